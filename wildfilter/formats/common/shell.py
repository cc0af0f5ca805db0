"""The commands of a shell script, as words that keep their places. Nothing is run or expanded."""

import re
from array import array
from collections.abc import Iterator

from wildfilter.base.errors import ParseError
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import BOM, Span

#: Stands in a word for what the shell would compute. No argument can hold this character.
COMPUTED = "\0"

_JOINT = r"\\(?:\r\n?|\n)"  # a backslash that continues the line
_BETWEEN_WORDS = re.compile(
    rf"""(?:[ \t{BOM}]|{_JOINT}|\#[^\r\n]*)+
    | (?P<redirect>(?:[0-9]|&)?(?:<<<|<<-?|>>|[<>][&|]?)(?!\())
    | (?P<end>[\r\n;&|()])""",
    re.VERBOSE,
)
_EXPANSION = rf"\$(?:[\w@*#?$!-]|{_JOINT})\w*|`(?:[^`\\]|\\.)*+`"
_BARE = re.compile(
    rf"""(?P<group>\$[({{]) | (?P<computed>{_EXPANSION} | \$'(?:[^'\\]|\\.)*+'
    | \{{(?=[^\s{{}}]*(?:,|\.\.))[^\s{{}}]*\}} | [<>](?=\())
    | {_JOINT} | \\(?P<escaped>.) | '(?P<quoted>[^']*)' | \$?(?P<quote>")
    | (?P<plain>[^\s'"`;&|()<>]|[^\S \t\r\n])""",
    re.VERBOSE | re.DOTALL,
)
_IN_QUOTES = re.compile(
    rf"""(?P<group>\$[({{]) | (?P<computed>{_EXPANSION})
    | {_JOINT} | \\(?P<escaped>[$`"\\]) | (?P<quote>") | (?P<plain>.)""",
    re.VERBOSE | re.DOTALL,
)
_BRACKETS = re.compile(r"""\\.|'[^'\n]*'|(?P<open>[({])|(?P<close>[)}])""", re.DOTALL)
_NAME = re.compile(r"\$\{?(?:\w+|[@*#?$!-])|\$?.")
_QUOTINGS = {"'": Quoting.SHELL_SINGLE, '"': Quoting.SHELL_DOUBLE}


def commands(script: Span) -> Iterator[list[Span]]:
    """Yield each simple command's words, without quotes, redirections and here-documents."""
    text, at, redirect = script.text, 0, ""
    words: list[Span] = []
    delimiters: list[str] = []
    while at < len(text):
        if not (gap := _BETWEEN_WORDS.match(text, at)):
            word, at = _word(script, at)
            if redirect in ("<<", "<<-"):
                delimiters.append(word.text)
            elif not redirect:
                words.append(word)
            redirect = ""
            continue
        at, redirect = gap.end(), gap["redirect"] or redirect
        if gap["end"] and words:
            yield [*words, script.part(*gap.span())] if gap["end"] == "(" else words
            words = []
        while gap["end"] == "\n" and delimiters:
            last_line = re.compile(rf"(?m)^\t*{re.escape(delimiters.pop(0))}\r?$")
            at = found.end() if (found := last_line.search(text, at)) else len(text)
    if words:
        yield words


def _word(script: Span, at: int) -> tuple[Span, int]:
    """Read the word that starts here. Return it, and where the script goes on."""
    text, start, stop, syntax = script.text, at, at, _BARE
    value, offsets = [], array("L")
    places = script.offsets or range(script.start, script.stop + 1)
    while piece := syntax.match(text, at):
        kind, at = piece.lastgroup, piece.end()
        if kind == "quote":
            syntax = _IN_QUOTES if syntax is _BARE else _BARE
        elif kind:
            at = _end_of_group(script, at) if kind == "group" else at
            chars = COMPUTED if kind in ("group", "computed") else piece[kind]
            first, stop = piece.span(kind) if kind == "quoted" else (piece.start(), at)
            value.append(chars)
            offsets.extend(places[first : first + len(chars)])
    if syntax is _IN_QUOTES or text.startswith(("'", "`"), at):
        raise ParseError("a quote in this word is never closed", script.part(start, start + 1))
    offsets.append(places[stop])
    # An edit is safe where one pair of quotes holds the whole value. Elsewhere it must be plain.
    whole = re.fullmatch(r"""(?:[\w-]+=)?(['"])(?:(?!\1).)*\1""", text[start:at])
    is_nested = script.quoting is not Quoting.NONE
    quoting = _QUOTINGS[whole[1]] if whole and not is_nested else Quoting.SHELL_BARE
    return Span(script.source, offsets[0], offsets[-1], "".join(value), offsets, quoting), at


def _end_of_group(script: Span, at: int) -> int:
    depth = 1
    for found in _BRACKETS.finditer(script.text, at):
        depth += bool(found["open"]) - bool(found["close"])
        if depth == 0:
            return found.end()
    raise ParseError("this bracket is never closed", script.part(at - 2, at))


def literal(word: Span) -> Span:
    """Return a word that bears on the scope, unless only the shell could tell its text."""
    if (at := word.text.find(COMPUTED)) < 0:
        return word
    part = word.part(at, at + 1)
    place = next(part.through(part).matches(_NAME), part)  # the rest may hold a password
    name = place.text.replace("${", "$") if place.text[-1] not in "({`'" else f"{place.text}..."
    message = f"{name} could change the scope, and only the shell knows its value"
    raise ParseError(message, place, "write the value in its place, in a copy of the script")
