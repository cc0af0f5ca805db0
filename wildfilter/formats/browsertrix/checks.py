"""Seeds and settings that do not give the scope that their author meant."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from wildfilter.base.errors import MatchTimeout, ParseError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import excerpt, plural
from wildfilter.engine.matching.reference import evaluate
from wildfilter.formats.browsertrix.settings import CrawlSeed, listed
from wildfilter.formats.common.values import Value
from wildfilter.language.regexes import InvalidRegex, read_regex
from wildfilter.model.nodes import Node, Operand, Regex, any_of
from wildfilter.regexes.tree import Alt

#: In an include without its backslashes: the text up to the host, the host, and what follows.
_LOCATION = re.compile(
    r"\^?(?:\.\*)?(?:[\w?]+://)?(?:\((?:\?:)?www\.\)\?|www\.)?(?P<host>[\w.:-]+)(?P<rest>/.*)"
)
_LOOKS_LIKE_FOLDER = re.compile(r"(.*/)[^/.]+")


def cut_seeds(seeds: Sequence[CrawlSeed]) -> Iterator[Finding]:
    """Report the seeds of a prefix scope that name a folder, but lack its closing slash."""
    cut = [
        (seed, found[1])
        for seed in seeds
        if not seed.url.query and (found := _LOOKS_LIKE_FOLDER.fullmatch(seed.url.path))
    ]
    if cut:
        (seed, folder), others = cut[0], len(cut) - 1
        reach = f"the whole host {seed.url.host}" if folder == "/" else f"all of {folder}"
        message = f"{excerpt(seed.span.text)} has no closing slash, so its scope is {reach}"
        if others:
            message += f" (and {plural(others, 'other seed')} like it)"
        fix = "if it is a folder, end it with a slash; for that page alone, set scopeType to page"
        example = f"{seed.url.scheme}://{seed.url.host}{folder}other"
        yield finding("seed-prefix", seed.span, message, fix, example, "note")


def idle_includes(
    kind: str, includes: Sequence[Operand], seeds: Sequence[CrawlSeed]
) -> Iterator[Finding]:
    """Report the includes that name a part of what the scopeType takes anyway."""
    if not includes or kind not in ("prefix", "host", "domain"):
        return
    folders: dict[str, set[str]] = {}
    for seed in seeds:
        folder = seed.url.path.rpartition("/")[0] if kind == "prefix" else ""
        folders.setdefault(seed.url.host.removeprefix("www."), set()).add(f"{folder}/")
    for include in includes:
        found = _LOCATION.fullmatch(include.span.text.replace("\\", ""))
        if not found or (isinstance(include.test, Regex) and isinstance(include.test.tree, Alt)):
            continue
        labels, rest = found["host"].split("."), found["rest"].removesuffix(".*")
        hosts = (".".join(labels[at:]) for at in range(len(labels) if kind == "domain" else 1))
        scopes = (folder for host in hosts for folder in folders.get(host, ()))
        if any(rest.startswith(folder) and rest != folder for folder in scopes):
            message = f"an include adds to the {kind} scope, and cannot narrow it"
            fix = "to crawl only what the includes match, set scopeType to custom"
            yield finding("idle-include", include.span, message, fix)


def block_rule_findings(rules: Value) -> Iterator[Finding]:
    """Report the regexes of `blockRules` that JavaScript refuses, and note that pages pass."""
    blocked = []
    for rule in listed(rules):
        members = rule.data if isinstance(rule.data, dict) else {"url": rule}
        for name in ("url", "frameTextMatch", "inFrameUrl"):
            if name in members and isinstance(members[name].data, str):
                span = members[name].span
                try:
                    regex = read_regex(span, syntax="javascript")
                except InvalidRegex as error:
                    message = f"Browsertrix cannot build this block rule: {error.message}"
                    fix = error.hint or "write a regex, with .* for any text"
                    yield finding("dropped-rule", error.span, message, fix)
                except ParseError:
                    continue  # it is valid, but of a kind that wildfilter does not model
                else:
                    blocked += [Operand(regex, span=span)] if name == "url" else []
    message = "blockRules are not applied: they judge a page's resources"
    note = finding("undecided", rules.key, message, "to keep a page out, use exclude")
    yield replace(note, bears_on=partial(_may_match, any_of(blocked)))


def _may_match(node: Node, url: str) -> bool:
    try:
        return evaluate(node, url)
    except MatchTimeout:  # a block rule decides no verdict, so it must not prevent one
        return True
