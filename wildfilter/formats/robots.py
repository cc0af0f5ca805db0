"""robots.txt, as RFC 9309 defines it: of one agent's rules, the longest that matches decides."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from urllib.parse import quote

from wildfilter import urls
from wildfilter.errors import ParseError, WildfilterError
from wildfilter.files import NOT_UTF8
from wildfilter.findings import Finding, finding
from wildfilter.formats.base import Format, Reading, ReadOptions, rule_lines
from wildfilter.model import (
    ANYTHING,
    PATH,
    PATH_AND_QUERY,
    Const,
    FirstMatch,
    Form,
    Glob,
    Node,
    Operand,
    Piece,
    Rule,
    View,
    Wild,
    glob,
)
from wildfilter.regexes.java_reader import read_java
from wildfilter.source import Source, Span, implied

_FIELDS = ("user-agent", "allow", "disallow")
_RESERVED = ":/?[]@!$&'()*+,;=%"
#: The unreserved characters, and * and $, which a rule can only write as escapes.
_DECODED = "2[4ADE]|3[0-9]|[46][1-9A-F]|[57][0-9A]|5F|7E"
_CANONICAL = Form(
    "absolute URLs with a path, percent-encoded in upper case and only where they must be",
    read_java(
        r"^[a-z]+://[^/?#\\]*/(?:[\w.~:/?#\[\]@!$&'()*+,;=-]"
        rf"|%(?!{_DECODED})[0-9A-F]{{2}})*\z"
    ),
)


def _canonical(text: str) -> str:
    errors = (
        "surrogatepass" if re.search("[\ud800-\udc7f\udd00-\udfff]", text) else "surrogateescape"
    )
    text = re.sub("%[0-9a-fA-F]{2}", lambda e: e[0].upper(), quote(text, _RESERVED, errors=errors))
    return re.sub(f"%({_DECODED})", lambda escape: chr(int(escape[1], 16)), text)


def _target(url: str) -> tuple[str, ...]:
    return tuple(_canonical("/" + each.removeprefix("/")) for each in urls.path_and_query(url))


def _restated(operand: Operand) -> Node:
    match operand.test:
        case Glob([Wild.RUN]):
            return Const(True, operand.span)
        case Glob([str(start), Wild.RUN]) if "?" not in start:
            return replace(operand, view=PATH)
    return replace(operand, view=PATH_AND_QUERY)


_TARGET = View("canonical path and query", _target, False, _restated, (_CANONICAL,))


def read(source: Source, options: ReadOptions) -> Reading:
    if "\0" in source.text:
        raise ParseError(NOT_UTF8, source.span_at(source.text.index("\0")), "save it as UTF-8")
    if len(options.agent.split()) != 1:
        raise WildfilterError(f"the agent must be one word, such as Googlebot: '{options.agent}'")
    source = Source(source.name, source.text.removeprefix("\ufeff"))
    findings: list[Finding] = []
    groups = list(_groups(source, findings))
    agent = _token(options.agent)
    agent = agent if any(agent in agents for agents, _ in groups) else "*"
    ranked = [each for agents, rules in groups if agent in agents for each in rules]
    ranked.sort(key=lambda pair: (-pair[0], not pair[1].accept))
    itself = implied(source, "it is /robots.txt itself")
    rules = [Rule(True, Operand(glob(["/robots.txt"]), PATH, itself), itself)]
    rules += (rule for _, rule in ranked)
    default = implied(source, f"no rule for the agent {agent} matched")
    return Reading(FirstMatch(tuple(rules), True, default, "longest"), tuple(findings))


def _token(agent: str) -> str:
    return re.split(r"[\s/]", agent.strip().lower())[0]


def _groups(
    source: Source, findings: list[Finding]
) -> Iterator[tuple[set[str], list[tuple[int, Rule]]]]:
    """The agents of each group, and its rules with their lengths."""
    agents: set[str] = set()
    rules: list[tuple[int, Rule]] = []
    has_rules = False
    for whole in rule_lines(source):
        text = whole.text.partition("#")[0].rstrip(" \t")
        line = whole.part(len(text) - len(text.lstrip(" \t")), len(text))
        name, colon, value = (part.strip(" \t") for part in line.text.partition(":"))
        field = name.lower() if colon else ""
        if field == "user-agent":
            if has_rules:
                yield agents, rules
                agents, rules, has_rules = set(), [], False
            agents.add(_token(value))
        elif field in _FIELDS and not agents:
            findings.append(_ignored(line, "no User-agent line comes first", "add one above it"))
        elif field in _FIELDS:
            has_rules = True
            if value.startswith(("/", "*")):
                rules.append(
                    (len(_canonical(value)), Rule(field == "allow", _test(value, line), line))
                )
            elif value:
                findings.append(_ignored(line, "its path does not start with /", "start it with /"))
        elif meant := get_close_matches(re.split("[:/*]", line.text.lower())[0], _FIELDS, 1, 0.8):
            cause = "RFC 9309 does not know it, though some crawlers guess"
            findings.append(_ignored(line, cause, f"write {meant[0].capitalize()}: and the value"))
    yield agents, rules


def _ignored(line: Span, cause: str, fix: str) -> Finding:
    return finding("ignored-line", line, f"this line is ignored: {cause}", fix)


def _test(value: str, line: Span) -> Operand:
    pieces: list[Piece] = []
    for text in value.removesuffix("$").split("*"):
        pieces += [_canonical(text), Wild.RUN]
    pattern = glob(pieces[:-1] if value.endswith("$") else pieces)
    return Operand(ANYTHING if pattern == glob(["/", Wild.RUN]) else pattern, _TARGET, line)


FORMAT = Format("robots", "robots.txt, for one agent", read, file_names=("robots.txt",))
