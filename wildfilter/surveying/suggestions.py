"""Runs the detectors on each host, and chooses the rules that are worth proposing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass

from wildfilter.base.source import NOWHERE, excerpt, plural
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.language.printer import print_expression
from wildfilter.model import urls
from wildfilter.model.blocklists.site_list import Listing, sites, spellings
from wildfilter.model.nodes import HOST, Node, all_of, any_of
from wildfilter.surveying.calendars import path_calendars, query_calendars
from wildfilter.surveying.detours import forum_jumps, item_detours
from wildfilter.surveying.evidence import MIN_URLS, Host, LogUrl, Trap, pattern
from wildfilter.surveying.parameters import parameter_traps
from wildfilter.surveying.paths import action_endings, endless_pages, forms, loops, wiki_tools
from wildfilter.surveying.sample import Sample

_DETECTORS = (
    parameter_traps,
    path_calendars,
    query_calendars,
    loops,
    endless_pages,
    forms,
    item_detours,
    forum_jumps,
    action_endings,
    wiki_tools,
)
_MAX_RULES = 12
_EXAMPLES = 3
_MIN_SHARE = 0.001  # of the log; a smaller trap is not worth a rule
_CLEAN_SHARE = 0.005  # a log whose traps together are smaller is clean
_MAX_LENGTH = 8_000  # a longer URL is counted, but is no evidence
_MORE_TRAPS = "There are smaller traps too: survey again, with these rules as filter."
_is_site = re.compile(r"[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})+").fullmatch


@dataclass(frozen=True, slots=True)
class Suggestion:
    expression: str  # what to block
    count: int  # of the fetches that it matches, whether or not another suggestion does too
    why: str
    examples: tuple[str, ...]


def propose(
    by_host: dict[str, list[LogUrl]], sample: Sample
) -> tuple[list[Suggestion], int, list[str]]:
    """Return the suggestions, the fetches that they block together, and notes on other traps."""
    found: dict[tuple[Node, str], dict[str, Trap]] = defaultdict(dict)
    notes = []
    for name, trap in _traps(by_host, sample):
        if not trap.is_costly:
            found[trap.test, trap.why][name] = trap
        elif sample.scaled(len(by_host[name])) >= _CLEAN_SHARE * sample.total:
            notes.append(_withheld(name, trap))
    parents = {parent for name in by_host for parent in urls.parent_names(name[-255:])[1:]}
    rules = [_rule(traps, by_host, parents, sample) for traps in found.values()]
    rules.sort(key=lambda rule: (-rule[0].count, rule[0].expression))
    chosen: list[Suggestion] = []
    blocked: set[str] = set()
    for suggestion, matched in rules:
        new = matched - blocked
        if len(new) < MIN_URLS or sample.count(new) < _MIN_SHARE * sample.total:
            continue
        if len(chosen) == _MAX_RULES:
            notes.append(_MORE_TRAPS)
            break
        chosen.append(suggestion)
        blocked |= new
    count = sample.count(blocked)
    return (chosen, count, notes) if count >= _CLEAN_SHARE * sample.total else ([], 0, notes)


def _traps(by_host: dict[str, list[LogUrl]], sample: Sample) -> Iterator[tuple[str, Trap]]:
    for name, links in sorted(by_host.items()):
        if name and len(links) >= MIN_URLS:
            host = Host(name, [link for link in links if len(link.url) <= _MAX_LENGTH], sample)
            yield from ((name, trap) for detector in _DETECTORS for trap in detector(host))


def _rule(
    traps: dict[str, Trap], by_host: dict[str, list[LogUrl]], parents: set[str], sample: Sample
) -> tuple[Suggestion, set[str]]:
    """Make one rule for the hosts that share a trap. Return it with the URLs that it matches."""
    trap = next(iter(traps.values()))
    node = all_of([_hosts_test(list(traps), parents), trap.test])
    matches = compile_matcher(node)
    matched = sorted(link.url for name in traps for link in by_host[name] if matches(link.url))
    why = f"{trap.why}."
    if only := {page for each in traps.values() for page in each.only}:
        why += f" {_seen_only(only)}."
    examples = tuple(matched[:: len(matched) // _EXAMPLES + 1])
    return Suggestion(_on_one_line(node), sample.count(matched), why, examples), set(matched)


def _hosts_test(names: list[str], parents: set[str]) -> Node:
    # `site:` takes in subdomains, so it serves only where the log has none.
    whole = [name for name in names if _is_site(name) and name not in parents]
    listing = Listing(tuple(entry for name in whole for entry in spellings((name, ""))))
    exact = [pattern(HOST, name) for name in names if name not in whole]
    return any_of([sites([listing], NOWHERE), *exact] if whole else exact)


def _on_one_line(node: Node) -> str:
    """Print a node without line breaks. Only a break before an operator leaves a space."""
    first, *others = map(str.lstrip, print_expression(node).split("\n"))
    return first + "".join(f" {x}" if x.startswith(("and ", "or ")) else x for x in others)


def _seen_only(pages: Set[str]) -> str:
    verb = "was" if len(pages) == 1 else "were"
    example = excerpt(min(pages), 100)
    return f"{plural(len(pages), 'page')} {verb} seen only with this, such as {example}"


def _withheld(name: str, trap: Trap) -> str:
    return (
        f"No rule for {_on_one_line(trap.test)} on {excerpt(name)}, since it would lose content. "
        f"{trap.why}. {_seen_only(trap.only)}. Have the crawler's normaliser remove it instead."
    )
