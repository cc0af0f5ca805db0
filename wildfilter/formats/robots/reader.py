"""robots.txt: of one agent's rules, the longest that matches decides.

It follows RFC 9309, except that a reserved character never equals its escape. So a rule that
holds `https://` misses `https%3A%2F%2F`, which the RFC's figure 4 would have it match.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from urllib.parse import quote

from wildfilter.base.errors import ParseError, WildfilterError
from wildfilter.base.files import NOT_UTF8
from wildfilter.base.source import BOM, Source, Span, excerpt, implied, printable
from wildfilter.formats.common.line_files import TRAILING_COMMENT, rule_lines
from wildfilter.formats.common.urls import UNRESERVED, normalise_escapes
from wildfilter.formats.robots.checks import file_findings
from wildfilter.model import nodes, urls
from wildfilter.model.document import Document, NamedFilter, Reach
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java

#: A group's agents, each with its User-agent line.
_Agents = dict[str, Span]

_MAX_NAMED = 4
_FIELDS = ("user-agent", "allow", "disallow")
_RULE_ON_SAME_LINE = re.compile(r"(?i)\b(?:dis)?allow\s*:")
_RESERVED = ":/?[]@!$&'()*+,;=%"
#: The unreserved characters, and * and $, which a rule can only write as escapes.
_DECODED = f"2[4A]|{UNRESERVED}"
_CANONICAL = nodes.Assumption(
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
    return normalise_escapes(quote(text, _RESERVED, errors=errors), _DECODED)


def _target(url: str) -> tuple[str, ...]:
    return tuple(_canonical("/" + each.removeprefix("/")) for each in urls.path_and_query(url))


def _restated(operand: nodes.Operand) -> Node:
    match operand.test:
        case nodes.Glob([nodes.Wild.RUN]):
            return nodes.Const(True, operand.span)
        case nodes.Glob([str(start), nodes.Wild.RUN]) if "?" not in start:
            return replace(operand, view=nodes.PATH)
    return replace(operand, view=nodes.PATH_AND_QUERY)


_TARGET = nodes.View("canonical path and query", _target, False, _restated, (_CANONICAL,))


def read(reading: Reading) -> Document:
    text, agent = reading.text, reading.options.get("agent", "*")
    if (at := text.text.find("\0")) >= 0:
        raise ParseError(NOT_UTF8, text.part(at, at + 1), "save it as UTF-8")
    if len(agent.split()) != 1:
        raise WildfilterError(f"the agent must be one word, such as Googlebot: '{agent}'")
    reading.findings += file_findings(text)
    groups = list(_groups(text.part(1) if text.text.startswith(BOM) else text, reading))
    applying: dict[str, list[int]] = {"*": []}
    for number, (agents, _) in enumerate(groups):
        for each in sorted(agents):
            applying.setdefault(each, []).append(number)
    # A file may name thousands of agents in one group, and they share one filter.
    sharing: dict[tuple[int, ...], list[str]] = {}
    for each, numbers in applying.items():
        sharing.setdefault(tuple(numbers), []).append(each)
    token = _token(agent) if _token(agent) in applying else "*"
    for shared, names in sharing.items():
        name = token if token in names else names[0]
        node = _rule_list([rule for at in shared for rule in groups[at][1]], name, text.source)
        if name == token and (len(applying) > 1 or token != _token(agent) or not shared):
            node = replace(node, note=_group_note([groups[at][0] for at in shared], agent, token))
        label = f"the agent {printable(name)}" if len(applying) > 1 else ""
        reading.filters.append(NamedFilter(node, label, {"agent": name}))
    reason = "a robots.txt speaks only for the host that serves it"
    reading.reaches.append(Reach(implied(text.source), reason, "host"))
    return reading.finish(next(f for f in reading.filters if f.options["agent"] == token))


def _group_note(groups: list[_Agents], agent: str, token: str) -> str:
    """Say which User-agent lines apply to the agent, and which others share their rules."""
    if not groups:
        return f"no User-agent line applies to the agent {agent}, so everything is allowed"
    note = f"the rules that apply are those under {_lines([each[token] for each in groups])}"
    if token != _token(agent):
        note = f"no User-agent line names {agent}, so {note}"
    if others := [line for each in groups for name, line in each.items() if name != token]:
        note += f"; the group also has {_lines(others)}, since only an Allow or Disallow ends one"
    return note


def _lines(lines: list[Span]) -> str:
    named = [f"line {line.line} ({excerpt(line.text, 60)})" for line in lines[:_MAX_NAMED]]
    more = f" and {len(lines) - len(named):,} more" if len(lines) > len(named) else ""
    return ", ".join(named) + more


def _rule_list(rules: list[nodes.Rule], agent: str, source: Source) -> nodes.FirstMatch:
    """Rank the rules: the longest first, and of two equally long ones the Allow."""
    ranked = sorted(rules, key=lambda rule: (-rule.length, not rule.accept))
    itself = implied(source, "it is /robots.txt itself")
    always = nodes.Rule(
        True, nodes.Operand(nodes.glob(["/robots.txt"]), nodes.PATH, itself), itself
    )
    return nodes.FirstMatch(
        (always, *ranked),
        True,
        implied(source, f"no rule for the agent {agent} matched"),
        winner="longest",
        accepting_rule="an Allow",
        allows_redundancy=True,
        removal_advice="a group left with no rule joins the next: give it an empty Disallow:",
    )


def _token(agent: str) -> str:
    """Return the agent's name without what follows it, as in `Adbot*` or `Adbot/2.1`.

    Google's parser also stops at a digit or a dot, which would cut MJ12bot and archive.org_bot.
    """
    word = re.split(r"[\s/]", agent.strip().lower())[0]
    name = re.match(r"[\w-]+(?:\.[\w-]+)*", word)
    return name[0] if name else word


def _groups(text: Span, reading: Reading) -> Iterator[tuple[_Agents, list[nodes.Rule]]]:
    """Yield the agents of each group, and its rules."""
    agents: _Agents = {}
    rules: list[nodes.Rule] = []
    has_rules = False
    for whole in rule_lines(text, reading, TRAILING_COMMENT):
        line = whole.strip(" \t")
        name, colon, value = (part.strip(" \t") for part in line.text.partition(":"))
        field = name.lower() if colon else ""
        if field == "user-agent":
            if has_rules:
                yield agents, rules
                agents, rules, has_rules = {}, [], False
            agents.setdefault(_token(value), line)
            if rule := _RULE_ON_SAME_LINE.search(line.text):
                message = "this rule is lost: it is read as part of the User-agent line"
                place = line.part(rule.start())
                reading.warn("ignored-text", place, message, "give it its own line")
        elif field in _FIELDS and not agents:
            _ignore(line, reading, "no User-agent line comes first", "add one above it")
        elif field in _FIELDS:
            has_rules = True
            if value.startswith(("/", "*")):
                length = len(_canonical(value))
                rules.append(nodes.Rule(field == "allow", _test(value, line), line, length=length))
            elif value:
                _ignore(line, reading, "its path does not start with /", "start it with /")
        elif meant := get_close_matches(re.split("[:/*]", line.text.lower())[0], _FIELDS, 1, 0.8):
            cause = "RFC 9309 does not know it, though some crawlers guess"
            _ignore(line, reading, cause, f"write {meant[0].capitalize()}: and the value")
    yield agents, rules


def _ignore(line: Span, reading: Reading, cause: str, fix: str) -> None:
    reading.warn("ignored-text", line, f"this line is ignored: {cause}", fix)


def _test(value: str, line: Span) -> nodes.Operand:
    pieces: list[nodes.Piece] = []
    for text in value.removesuffix("$").split("*"):
        pieces += [_canonical(text), nodes.Wild.RUN]
    pattern = nodes.glob(pieces[:-1] if value.endswith("$") else pieces)
    return nodes.Operand(
        nodes.ANYTHING if pattern == nodes.glob(["/", nodes.Wild.RUN]) else pattern, _TARGET, line
    )
