"""What winprofile.ini, or the command line in doit.log, says about a project's scope."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wildfilter.base.errors import ParseError
from wildfilter.base.source import BOM, Span, excerpt
from wildfilter.formats.common.line_files import rule_lines
from wildfilter.formats.common.shell import literal
from wildfilter.formats.common.spelling import closest_key
from wildfilter.formats.httrack.rules import WORD
from wildfilter.model.reading import Reading

_IS_PROFILE = re.compile(r"(?<![^\r\n])(?:CurrentUrl|WildCardFilters|Near)=")
_COMMENT = re.compile(r"^([#;].*)", re.DOTALL)
_PROFILE_ESCAPE = re.compile(r"%(%|[0-7][0-9a-fA-F])")
#: For each key that holds a choice, the command line's option for 0, 1, 2 and so on.
_CHOICES = {
    "CurrentAction": ("", "", "g", "Y", "Y", "", ""),
    "Near": ("", "n"),
    "PrimaryScan": ("p0", "p1", "p2", "p3", "p7"),
    "Travel": ("S", "D", "U", "B"),
    "GlobalTravel": ("a", "d", "l", "e"),
}
_NUMBERS = {"Depth": "r", "ExtDepth": "%e"}
_KEYS = (*_CHOICES, *_NUMBERS, "CurrentUrl", "CurrentURLList", "WildCardFilters")

_ARGUMENT = re.compile(r'"(?:[^"\\]|\\.)*+"(?!\S)|"[^"]*"|\S+')
_QUOTED_ESCAPE = re.compile(r'\\(["\\])')
_OPTION = re.compile(r"([%&](?:mu|r[fscz]|Zs)|[%&#@]?[^0-9])([0-9]*)(?:[.,][0-9]*)?")
_WITH_VALUE = {*"OPFV", *(f"%{name}" for name in (*"wLbSAlaXFOUWREgCKYG", "mu", "rf", "rs", "Zs"))}
_WITHOUT_VALUE = {
    *"-gwWradletnxUDSBYqiQvfKcpGMmTJREHAjIXybNLsouCkzZ",
    *(f"%{name}" for name in (*"MkxqIceBhzfPnsujoyviNDT!pHdrZmt", "rc", "rz")),
    *(f"#{name}" for name in "XfpSKLFZTud"),
    "@i",
}
_PROGRAM = re.compile(r"(?:.*[/\\])?httrack(?:\.exe)?")
_START_URL = re.compile(r"\w+://|(?:[^/'\"]*@)?(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?:[:/?]|\Z)")
_REFUSED = {
    "U": ("going up but not down", "choose down (-D), or up and down (-B)"),
    "%L": ("a file of start URLs", "put its URLs among the project's own"),
    "%S": ("a file of scan rules", "put its rules among the project's own"),
    "%C": ("an alias for a host", "remove it, in a copy of the file"),
    "%g": ("stripping keys from queries", "remove it, in a copy of the file"),
}


@dataclass
class ProjectSettings:
    """What decides a project's scope. A span is the setting that switches its option on."""

    words: list[Span] = field(default_factory=list)  # start URLs and rules
    direction: str = "D"  # S: the same directory; D: down; B: up and down
    hosts: str = "a"  # a: the same address; d: domain; l: top-level domain; e: everywhere
    near: Span | None = None
    first_page: Span | None = None  # every site that a start page links to is mirrored
    external_depth: Span | None = None
    pages_only: Span | None = None
    no_links: Span | None = None
    depth: Span | None = None


def read_settings(reading: Reading) -> ProjectSettings:
    text = reading.text
    text = text.part(1) if text.text.startswith(BOM) else text
    settings = ProjectSettings()
    if _IS_PROFILE.search(text.text):
        _read_profile(text, settings, reading)
    else:  # doit.log's first line, which has HTTrack's own quoting and no program's name
        read_arguments(next(text.lines(), text).matches(_ARGUMENT), settings, reading)
    return settings


def _apply(option: str, number: str, span: Span, settings: ProjectSettings) -> None:
    if option in _REFUSED:
        what, hint = _REFUSED[option]
        raise ParseError(f"{what} ({excerpt(span.text)}) is unsupported", span, hint)
    match option:
        case "w" | "W":
            settings.direction, settings.hosts = "D", "a"
        case "S" | "D" | "B":
            settings.direction = option
        case "a" | "d" | "l" | "e":
            settings.hosts = option
        case "n":
            settings.near = span
        case "Y":
            settings.first_page = span
        case "%e":
            settings.external_depth = span if number.strip("0") else None
        case "p":
            settings.pages_only = span if number in ("0", "1", "4", "5") else None
        case "g" | "r":
            settings.no_links = span if option == "g" or number in ("0", "1") else None
            settings.depth = span if option == "r" and number else None


def read_arguments(written: Iterator[Span], settings: ProjectSettings, reading: Reading) -> None:
    """Read start URLs, rules and short options."""
    arguments = map(_unquoted, written)
    for argument in map(literal, arguments):
        if not _is_option(argument.text):
            _check_word(argument)
            # One argument is one rule or URL, since HTTrack escapes its spaces.
            settings.words += argument.sub(re.compile(" "), lambda _: "%20").matches(WORD)
        elif argument.text.startswith("--"):
            message = f"the long option {excerpt(argument.text)} is unsupported"
            reading.fail(ParseError(message, argument, "write its short form, as HTTrack does"))
        else:
            for found in _OPTION.finditer(argument.text, 1):
                option, number = found[1].replace("&", "%"), found[2]
                place = argument.part(*found.span())
                if option in _WITH_VALUE or argument.text == "-N":
                    next(arguments, None)
                elif option not in _WITHOUT_VALUE:
                    message = f"the option -{option} is unknown: it may change the scope"
                    raise ParseError(message, place, "remove it and its value, in a copy")
                with reading.recovering():
                    _apply(option, number, place, settings)


def _check_word(word: Span) -> None:
    """Refuse an argument that is no rule or start URL, such as part of a shell's command."""
    is_program = "://" not in word.text and _PROGRAM.fullmatch(word.text)
    if word.text[:1] not in "+-" and (is_program or not _START_URL.match(word.text)):
        message = f"{excerpt(word.text)} is no rule or start URL"
        hint = "quote a value with spaces; for a whole shell command, the format is command"
        raise ParseError(message, word, hint)


def _unquoted(argument: Span) -> Span:
    if len(argument.text) > 1 and argument.text[0] == argument.text[-1] == '"':
        return argument.part(1, -1).sub(_QUOTED_ESCAPE, lambda escape: escape[1])
    return argument


def _is_option(text: str) -> bool:
    """Tell an option from a rule as HTTrack does. Both start with a minus."""
    is_rule = "/" in text or "*" in text or ("." in text and "%" not in text)
    return text.startswith("-") and not is_rule


def _read_profile(text: Span, settings: ProjectSettings, reading: Reading) -> None:
    lines = _profile_lines(text, reading)
    values = {key: line.part(len(key) + 1) for key, line in lines.items()}
    _check_numbering(values)
    for key in ("CurrentUrl", "WildCardFilters"):
        if key in values:
            settings.words += values[key].sub(_PROFILE_ESCAPE, _unescaped).matches(WORD)
    for key, line in lines.items():
        if key in _KEYS and (value := values[key].text.strip()):
            with reading.recovering():
                if found := _OPTION.fullmatch(_option_for(key, value, line)):
                    _apply(found[1], found[2], line, settings)


def _profile_lines(text: Span, reading: Reading) -> dict[str, Span]:
    lines: dict[str, Span] = {}
    for line in rule_lines(text, reading, _COMMENT):
        key = line.text.partition("=")[0]
        if key in _KEYS and key in lines:
            message = f"WinHTTrack reads only the {key} of line {lines[key].line}, as is done here"
            reading.warn("repeated-key", line, message, "keep one of the two")
        elif key not in _KEYS and (meant := closest_key(key, _KEYS)):
            message = f"HTTrack has no key '{excerpt(key)}', and ignores this line"
            place = line.part(0, len(key))
            reading.warn("unknown-key", place, message, f"write {meant}=", replacement=meant)
        lines.setdefault(key, line)
    return lines


def _check_numbering(values: dict[str, Span]) -> None:
    """Refuse a profile by WebHTTrack whose choices may count from 1, as they long did."""
    is_web = "ParseAll" in values and next(iter(values)) == "CurrentUrl"
    choices = [values[key] for key in _CHOICES if key != "Near" and key in values]
    numbers = [each for each in choices if each.text]
    is_from_zero = "ProfileFormat" in values or any(each.text == "0" for each in numbers)
    if is_web and numbers and not is_from_zero:
        message = "WebHTTrack's versions number this choice differently"
        raise ParseError(message, numbers[0], "read the doit.log beside this file")


def _option_for(key: str, value: str, line: Span) -> str:
    """Return the command line's option that means the same, or an empty text."""
    if key in _CHOICES and value == "-1":  # nothing is chosen, so the default holds
        return ""
    if key in _NUMBERS and value.isdecimal():
        return _NUMBERS[key] + value
    if key in _CHOICES and value in map(str, range(len(_CHOICES[key]))):
        return _CHOICES[key][int(value)]
    if key in _NUMBERS or key in _CHOICES:
        raise ParseError(f"{key} cannot be '{excerpt(value)}'", line, "set it again in HTTrack")
    return "%L" if key == "CurrentURLList" else ""


def _unescaped(escape: re.Match[str]) -> str:
    return "%" if escape[1] == "%" else chr(int(escape[1], 16))
