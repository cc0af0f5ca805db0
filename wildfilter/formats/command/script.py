"""Finds the one crawl in a shell script, and hands its arguments to that program's module."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wildfilter.base.edits import TextEdit
from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.source import Span
from wildfilter.formats.adding import Addition, refusal
from wildfilter.formats.common.shell import COMPUTED, commands
from wildfilter.formats.registry import function_named
from wildfilter.model.document import Document
from wildfilter.model.reading import Reading

#: For each program: its module, and an argument that shows a crawl rather than some other use.
_PROGRAMS = {
    "wget": ("wget", r"-[a-zA-Z]*[rm][^/]*|--(?:rec|mir|conf).*|.*(?i:recursive|mirror) *=.*"),
    "httrack": ("httrack", r"[^-].*|--(?:add|list).*"),
    "crawl": ("browsertrix", r"--(?:url|seeds|config|(?:seed|url)(?:File|-file))(?:=.*)?"),
    "zimit": ("browsertrix", r"-u.*|--(?:url|seed|config).*"),
    "curl": ("firecrawl", r".*/v[12]/crawl/?"),
}
_NAMED = re.compile("|".join(_PROGRAMS))
_PROGRAM = re.compile(rf"(?:[^:=]*/bin/|\./)?({_NAMED.pattern})(?:\.exe)?")
_CONTAINER = re.compile(r"(?:.*/)?(?:docker|podman)(?:-compose)?")
#: What may stand before a program: a prompt, a keyword, a wrapper, or its option or setting.
_PREFIX = re.compile(
    rf".*[$%#]|.+@.+|[~!{{{COMPUTED}]|if|then|elif|else|do|while|until|exec|command|RUN"
    r"|-.*|[0-9.]+[smhd]?|\w+=.*|(?:.*/)?(?:time|sudo|doas|env|nohup|setsid|screen|nice|ionice"
    r"|timeout|torsocks|proxychains4?|xargs)"
)
_SHELL = re.compile(r"(?:.*[/=])?(?:(?:ba|da|z)?sh|su)")
_FENCE = re.compile(r"(?m)^[ \t]*```[\w-]*(?=\s*$)")
_PROMPT = re.compile(r"(?m)^[^\n\\]{0,80}?\$ \w")
_SECOND_PROMPT = re.compile(r"(?:(?<=\\\n)|(?<=\\\r\n))> ")
_CURLY_QUOTE = re.compile(r"(?:^|(?<==))[\u2018\u201c]")
_MORE_ARGUMENTS = re.compile(r"(?:^|(?<=^-e)|(?<=^--env=))(?:CRAWL_ARGS|(?:SYSTEM_)?WGETRC)\b")


class Command(NamedTuple):
    program: Span
    arguments: list[Span]
    before: list[Span]  # the words of any wrapper

    @property
    def module(self) -> str:
        return f"command.{_PROGRAMS[self.program.text][0]}"

    @property
    def is_crawl(self) -> bool:
        sign = _PROGRAMS[self.program.text][1]
        return any(re.fullmatch(sign, each.text) for each in self.arguments)

    def without_start(self) -> ParseError:
        hint = "write the URL that it gets into the command, in a copy of the script"
        return ParseError("this command has no start URL", self.program, hint)


def read(reading: Reading) -> Document:
    script = list(_commands(_as_script(reading.text)))
    command = _the_crawl(script, reading.text)
    _check_words(command, script)
    for place, message, fix in _slips(command, script):
        reading.warn("ignored-text", place.part(0, 0), message, fix)  # its word may be a password
    document: Document = function_named(f"{command.module}.read")(command, reading)
    return document


def add(document: Document, addition: Addition) -> list[TextEdit]:
    """Say what to paste. A script is a program, so it is never edited."""
    text = document.sources[0].whole
    command = _the_crawl(list(_commands(_as_script(text))), text)
    where, words = function_named(f"{command.module}.to_paste")(command, document, addition)
    raise refusal(f"{command.program}: add does not edit a script", where, words)


def _as_script(text: Span) -> Span:
    """Drop what a paste brings along: a code fence, and the prompts of continued lines."""
    if not text.text.startswith("#!") and _PROMPT.search(text.text):
        text = text.sub(_SECOND_PROMPT, lambda _: "")
    return text.sub(_FENCE, lambda _: "")


def _commands(text: Span) -> Iterator[list[Span]]:
    """Yield the commands, with those that `sh -c` gets, and without the contents of arrays."""
    is_array = False
    for words in commands(text):
        if not is_array:
            yield words
        is_array = [each.text[-1:] for each in words[-2:]] == ["=", "("]
        if any(_SHELL.fullmatch(each.text) for each in words):
            for option, value in pairwise(words):
                if re.fullmatch("-[a-z]*c", option.text) and _NAMED.search(value.text):
                    yield from _commands(value)


def _the_crawl(script: list[list[Span]], text: Span) -> Command:
    calls = [call for words in script for call in _call_in(words)]
    crawls = [each for each in calls if each.is_crawl]
    if len(crawls) > 1:
        lines = ", ".join(str(each.program.line) for each in crawls[:10])
        message = f"the script has {len(crawls)} crawls, on lines {lines}"
        raise ParseError(message, crawls[1].program, "give each in a file of its own")
    calls = crawls or [each for each in calls if each.program.text != "curl"]
    if not calls:
        check_utf8(text)
        message = "found no wget, httrack, Browsertrix crawl or zimit command, or curl to Firecrawl"
        hint = "give the command on a line of its own, outside any variable, array or quotes"
        raise ParseError(message, text.part(0, 0), hint)
    return calls[0]  # the reader says what such a call lacks


def _call_in(words: list[Span]) -> Iterator[Command]:
    """Yield the call of a crawler that a command makes, if it makes one."""
    in_container = False
    for at, word in enumerate(words[:-1]):
        previous = words[at - 1].text if at else ""
        is_name = in_container and previous in ("run", "exec", "pull", "--name", "--entrypoint")
        if (found := _PROGRAM.fullmatch(word.text)) and not is_name:
            if not _PROGRAM.fullmatch(words[at + 1].text):  # then this one names the image
                yield Command(word.part(*found.span(1)), words[at + 1 :], words[:at])
                return
        elif _CONTAINER.fullmatch(word.text):
            in_container = True
        elif not (in_container or _PREFIX.fullmatch(word.text) or previous.startswith("-")):
            return


def _check_words(command: Command, script: list[list[Span]]) -> None:
    """Refuse a command that is mistyped, or has arguments from elsewhere."""
    for word in command.arguments:
        written = word.through(word)
        check_utf8(written)
        if written.text in ("\\ ", "\\\t", "^"):
            hint = "end the line with \\, and nothing after it"
            raise ParseError("this does not continue the line, in a POSIX shell", written, hint)
        if written.text == "(":
            raise ParseError("the shell takes this bracket for its own", word, "quote the argument")
        if re.match(r"[\N{EN DASH}\N{EM DASH}]-?[a-zA-Z]", written.text):
            raise ParseError("no option starts with this dash", word.part(0, 1), "type - or --")
    found = [word for word in command.before if word.text.endswith("xargs")]
    found += (name for words in script for word in words for name in word.matches(_MORE_ARGUMENTS))
    if found:
        hint = "write what it adds into the command, in a copy of the script"
        raise ParseError(f"{found[0].text} could change the scope", found[0], hint)


def _slips(command: Command, script: list[list[Span]]) -> Iterator[tuple[Span, str, str]]:
    """Yield each place where the shell reads other than was meant, with a message and a fix."""
    for word in command.arguments:
        if quote := next(word.through(word).matches(_CURLY_QUOTE), None):
            yield quote, "the shell takes a curly quote for a letter", "type straight quotes"
    last = command.arguments[-1]
    message = f"{command.program.text} never gets the rest: its command has ended before this"
    for words, (following, *_) in pairwise(script):
        if words[-1] is last and following.text.startswith(("-", "+")):
            yield following, message, "end each line with \\, and put no comment between them"
        elif words[-1] is last and last.source.text[last.stop : following.start] == "&":
            yield following, message, "quote the argument that holds &"
