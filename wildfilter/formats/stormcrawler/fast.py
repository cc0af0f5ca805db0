"""FastURLFilter's JSON: for each host or domain, the paths to allow and to deny."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span, excerpt, implied
from wildfilter.formats.common.java_text import name_findings, trimmed
from wildfilter.formats.common.java_views import (
    JAVA_HOST,
    JAVA_PATH,
    JAVA_PATH_AND_QUERY,
    unparseable_rule,
)
from wildfilter.formats.common.values import Value, parse_json
from wildfilter.language.regexes import read_regex
from wildfilter.model.nodes import FirstMatch, Node, Not, Operand, Rule, Site, all_of, any_of, glob
from wildfilter.model.reading import Reading

_KEYWORD = re.compile(r"(allow|deny)path(query)? ", re.IGNORECASE)


def _domain(url: str) -> tuple[str, ...]:
    return tuple(host.rstrip(".") for host in JAVA_HOST.read(url))


_DOMAIN = replace(JAVA_HOST, name="Java's host, less a trailing dot", read=_domain)


def read_fast(text: Span, reading: Reading) -> Node:
    """Read the scopes. A URL is dropped if any denies it: an Allow ends only its own."""
    root = parse_json(text)
    if isinstance(root.data, dict) and len(root.data) == 1:
        [root] = root.data.values()
    scopes: dict[str, tuple[Span, list[Rule]]] = {}
    for item in root.as_list():
        with reading.recovering():
            name = trimmed(item.required("scope").as_text())
            if name.text.startswith("metadata:"):
                message = f"the scope {name.text} is not applied: it depends on the linking page"
                fix = "mind that its rules may drop more"
                reading.warn("undecided", name, message, fix)
                continue
            rules = list(_denials(_hosts(name, reading), item.required("patterns"), reading))
            if name.text in scopes:
                message = f"StormCrawler drops this scope: line {name.line} names it again"
                fix = "join the two lists of patterns"
                reading.warn("dropped-rule", scopes[name.text][0], message, fix)
            scopes[name.text] = name, rules
    rules = [unparseable_rule(text.source), *(r for _, each in scopes.values() for r in each)]
    return FirstMatch(tuple(rules), True, implied(text.source, "no rule denies it"))


def _hosts(scope: Span, reading: Reading) -> list[Node]:
    if scope.text == "GLOBAL":
        return []
    kind, colon, name = scope.text.partition(":")
    if kind not in ("host", "domain") or not colon:
        hint = "write GLOBAL, host:NAME, domain:NAME or metadata:KEY=VALUE"
        raise ParseError(f"StormCrawler stops: '{excerpt(scope.text)}' is no scope", scope, hint)
    reading.findings += name_findings(scope.part(len(kind) + 1))
    if kind == "host":
        return [Operand(glob([name]), JAVA_HOST, scope)]
    return [Operand(Site((name,)), _DOMAIN, scope)]


def _denials(hosts: list[Node], patterns: Value, reading: Reading) -> Iterator[Rule]:
    allowed: list[Node] = []
    for item in patterns.as_list():
        with reading.recovering():
            line = item.as_text()
            if not (keyword := _KEYWORD.match(line.text)):
                message = (
                    "this rule's keyword is unknown: by its version, StormCrawler stops, "
                    "or lets every URL that reaches the rule skip all later filters"
                )
                hint = "start it with AllowPath, DenyPath, AllowPathQuery or DenyPathQuery"
                raise ParseError(message, line, hint)
            view = JAVA_PATH_AND_QUERY if keyword[2] else JAVA_PATH
            test = Operand(read_regex(trimmed(line.part(keyword.end()))), view, line)
            if keyword[1].lower() == "allow":
                allowed.append(test)
            else:
                spared = [Not(any_of(allowed))] if allowed else []
                yield Rule(False, all_of([*hosts, test, *spared]), line)
