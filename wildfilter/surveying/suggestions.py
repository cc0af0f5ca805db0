"""Runs the signals on each host, and chooses the rules that lose next to nothing."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field, replace

from wildfilter.base.source import NOWHERE, excerpt, plural
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.language.printer import print_expression
from wildfilter.model import urls
from wildfilter.model.blocklists.site_list import Listing, sites, spellings
from wildfilter.model.nodes import HOST, Node, Operand, Wild, all_of, any_of, glob
from wildfilter.model.terms import QueryHas, query_has
from wildfilter.surveying import calendars, parameters, paths, statuses, twins
from wildfilter.surveying.evidence import MIN_URLS, Host, Suspect
from wildfilter.surveying.names import REASONS
from wildfilter.surveying.sample import Sample

_SIGNALS = (
    *(calendars.in_paths, calendars.in_queries, parameters.scripts),
    *(parameters.parameters, paths.shapes, paths.endings, paths.loops),
    *(statuses.families, statuses.menus, twins.twins),
)
_MAX_RULES = 12  # and as many tests in one rule, besides its list of parameters
_MAX_LOSS = 0.01  # of the log's pages, by all rules together
_EXAMPLES = 3
_MIN_SHARE = 0.001  # of the log; a smaller trap is not worth a rule
_CLEAN_SHARE = 0.005  # a log whose traps together are smaller is clean
#: Every site has some of these, so it takes ten times as many to make a log unclean.
_EVERYDAY = ("gone", "redirect", "variant", "jump", "stray")
_LAST = ("variant", "twin", "doubt")  # a known name explains a URL better
_NOTED = ("session", "tracking", "view", "print", "jump", "twin", "doubt")  # if there is no rule
_MORE_TRAPS = "There are smaller traps too: survey again, with these rules as filter."
_is_site = re.compile(r"[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})+").fullmatch


@dataclass(frozen=True, slots=True)
class Suggestion:
    expression: str  # what to block
    count: int  # of the fetches that it matches, whether or not another suggestion does too
    why: str
    examples: tuple[str, ...]


@dataclass(slots=True)
class _Rule:
    kind: str
    why: str
    hosts: list[str]
    tests: list[Node] = field(default_factory=list)
    matched: set[str] = field(default_factory=set)
    lost: set[str] = field(default_factory=set)


def propose(
    by_host: dict[str, list[str]], sample: Sample
) -> tuple[list[Suggestion], set[str], list[str]]:
    """Return the suggestions, the URLs that they block together, and notes on other traps."""
    notes: dict[str, str] = {}
    rules: dict[tuple[Node, str], _Rule] = {}
    least = max(MIN_URLS, _MIN_SHARE / 4 * len(sample.fetches))
    taken: set[str] = set()
    hosts = {x: Host(own, sample, taken) for x, own in by_host.items() if x and len(own) >= least}
    allowance = max(1, _MAX_LOSS * sum(len(host.spellings) for host in hosts.values()))
    for name, host in sorted(hosts.items(), key=lambda each: (-len(each[1].links), each[0])):
        for rule in _rules(name, host, min(allowance, 1 + len(host.spellings) / 20), notes):
            allowance -= len(rule.lost)
            if (shared := rules.setdefault((any_of(rule.tests), rule.why), rule)) is not rule:
                shared.hosts.append(name)
                shared.matched |= rule.matched
                shared.lost |= rule.lost
    parents = {parent for name in by_host for parent in urls.parent_names(name[-255:])[1:]}
    chosen: list[Suggestion] = []
    blocked, weight = set[str](), 0.0
    for rule in sorted(rules.values(), key=lambda rule: -sample.count(rule.matched)):
        new = rule.matched - blocked
        if len(new) < MIN_URLS or sample.count(new) < _MIN_SHARE * sample.total:
            continue
        if len(chosen) == _MAX_RULES:
            notes[""] = _MORE_TRAPS
            break
        chosen.append(_suggestion(rule, parents, sample))
        blocked |= new
        weight += sample.count(new) / (10 if rule.kind in _EVERYDAY else 1)
    is_clean = weight < _CLEAN_SHARE * sample.total
    return ([], set(), [*notes.values()]) if is_clean else (chosen, blocked, [*notes.values()])


def _rules(name: str, host: Host, allowance: float, notes: dict[str, str]) -> Iterator[_Rule]:
    """Take the host's suspects, largest first, as long as its pages keep a spelling."""
    suspects = [each for signal in _SIGNALS for each in signal(host)]
    # Once the forms are gone, no other rule is held back by their URLs.
    suspects.sort(key=lambda x: (x.kind in _LAST, any(x.pages.values()), -len(x.pages)))
    rules: dict[str, _Rule] = {}
    refused: list[tuple[Suspect, set[str]]] = []
    for suspect in suspects:
        why = suspect.why or REASONS[suspect.kind]
        rule = rules.get(why) or _Rule(suspect.kind, why, [name])
        new = [link for link in suspect.pages if link.url not in host.blocked]
        is_full = sum(not _listed(test) for test in rule.tests) >= _MAX_RULES
        if len(new) < (1 if _listed(suspect.test) else 4) or is_full:
            continue
        worth = min(len(new) / 10, len({*suspect.pages.values()}) / 2)
        limit = 0 if suspect.kind == "twin" else min(allowance, worth)
        if len(lost := host.lost(suspect, new)) > limit or suspect.kind == "doubt":
            refused += [(suspect, lost)] if suspect.kind in _NOTED else []
            continue
        matches = compile_matcher(suspect.test)
        matched = {link for link in host.links if matches(link.url)}
        if matched and len(lost := host.lost(suspect, matched)) <= limit:
            host.block(matched)
            allowance -= len(lost)
            rules[why] = rule
            rule.tests.append(suspect.test)
            rule.matched |= {link.url for link in matched}
            rule.lost |= lost
    for suspect, lost in refused:
        left = sum(not {x.url, page} & host.blocked for x, page in suspect.pages.items())
        if left >= max(MIN_URLS, len(host.sample.fetches) / 50, len(suspect.pages) / 2):
            notes.setdefault(f"{name} {suspect.kind}", _note(name, suspect, lost))
    return (replace(rule, tests=_merged(rule.tests, host)) for rule in rules.values())


def _listed(test: Node) -> list[str]:
    """Give the items of a `query has`, and none for any other test."""
    term = test.test if isinstance(test, Operand) else None
    return [str(each.pieces[0]) for each in term.patterns] if isinstance(term, QueryHas) else []


def _merged(tests: list[Node], host: Host) -> list[Node]:
    """Join the lists of parameters. Three names with one stem become `stem*`, if none is left."""
    items = sorted({item for test in tests for item in _listed(test)})
    for stem in sorted({re.split(r"[_\[%-]", name)[0] for name in items}):
        alike = {name for name in host.uses if name.startswith(stem)}
        if len(stem) > 2 and len(alike) > 2 and alike <= set(items):
            items = [f"{stem}*", *(item for item in items if item not in alike)]
    patterns = (glob([x[:-1], Wild.RUN] if x[-1] == "*" else [x]) for x in sorted(items))
    joined: list[Node] = [query_has(tuple(patterns), NOWHERE)] if items else []
    return joined + [test for test in tests if not _listed(test)]


def _suggestion(rule: _Rule, parents: set[str], sample: Sample) -> Suggestion:
    # `site:` takes in subdomains, so it serves only where the log has none.
    whole = [name for name in rule.hosts if _is_site(name) and name not in parents]
    listing = Listing(tuple(entry for name in whole for entry in spellings((name, ""))))
    exact = [Operand(glob([name]), HOST) for name in rule.hosts if name not in whole]
    hosts = any_of([sites([listing], NOWHERE), *exact] if whole else exact)
    why = f"{rule.why}. {_seen_only(rule.lost)}." if rule.lost else f"{rule.why}."
    examples = tuple(sorted(rule.matched)[:: len(rule.matched) // _EXAMPLES + 1])
    expression = _on_one_line(all_of([hosts, any_of(rule.tests)]))
    return Suggestion(expression, sample.count(rule.matched), why, examples)


def _on_one_line(node: Node) -> str:
    """Print a node without line breaks. Only a break before an operator leaves a space."""
    first, *others = map(str.lstrip, print_expression(node).split("\n"))
    return first + "".join(f" {x}" if x.startswith(("and ", "or ")) else x for x in others)


def _seen_only(pages: Set[str]) -> str:
    verb, example = "was" if len(pages) == 1 else "were", excerpt(min(pages), 100)
    return f"{plural(len(pages), 'page')} {verb} seen only with this, such as {example}"


def _note(name: str, suspect: Suspect, lost: set[str]) -> str:
    why = suspect.why or REASONS[suspect.kind]
    note = f"No rule for {excerpt(_on_one_line(suspect.test), 100)} on {excerpt(name)}. {why}."
    if suspect.kind in ("session", "tracking"):
        note += " Have the crawler's normaliser remove them instead."
    return note if suspect.kind == "doubt" else f"{note} {_seen_only(lost)}."
