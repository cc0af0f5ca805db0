"""The matcher for columns: a plan, run on many URLs at once. Needs the extra `columns`.

Each part of the plan says which rows surely pass it, and which possibly do. The rows that are
still in doubt at the end go to the per-call matcher, so the verdicts of the two are the same.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from wildfilter.base.errors import Inexpressible
from wildfilter.engine.matching.arrow.arrays import Answers, Flags, Texts, Urls, np, positions_of
from wildfilter.engine.matching.arrow.searches import Searches, searches_for
from wildfilter.engine.matching.compiler import Matcher, compile_matcher
from wildfilter.engine.matching.plan import All, AnyOf, Choice, Negated, Plan, Tests, plan
from wildfilter.model import nodes
from wildfilter.model import urls as grammar
from wildfilter.model.as_regex import subject_tree
from wildfilter.model.blocklists.site_list import SiteList
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Normalised
from wildfilter.model.terms import Bound, QueryHas

# Past these, the per-call matcher's index is quicker.
_MAX_PARTS = 40  # each of which is a pass over the column
_MAX_TESTS = 2500  # in one regex

_PARTS: dict[nodes.View, Callable[[Urls], Texts]] = {
    nodes.URL: attrgetter("texts"),
    nodes.PATH: attrgetter("path"),
    nodes.PATH_AND_QUERY: attrgetter("path_and_query"),
    nodes.QUERY: attrgetter("query"),
}


class _Bounds(NamedTuple):
    """The rows that surely pass a test, and those that possibly do."""

    sure: Flags
    possible: Flags  # true wherever `sure` is


Judge = Callable[[Urls], _Bounds]
ColumnMatcher = Callable[[Urls], Flags]


def compile_columns(node: Node, matches: Matcher) -> ColumnMatcher:
    """Compile a function that gives a column the verdicts of `matches`, the node's matcher."""
    judge = _judge(plan(node))

    def mask(urls: Urls) -> Flags:
        sure, possible = judge(urls)
        in_doubt = possible & ~sure
        verdicts = sure.copy()
        if in_doubt.any():
            verdicts[in_doubt] = list(map(matches, urls.where(in_doubt).strings()))
        return verdicts

    return mask


def _judge(part: Plan) -> Judge:
    match part:
        case nodes.Const(value):
            return _first_of([], value)
        case Normalised(_, child):
            return _in_doubt_where(_judge(plan(part.normaliser.trigger)), _judge(plan(child)))
        case Negated(inner):
            return _negated(_judge(inner))
        case All(parts):
            return _choice([(False, Negated(each)) for each in parts], True)
        case AnyOf(parts):
            return _choice([(True, each) for each in parts], False)
        case Choice(runs, default):
            return _choice(runs, default)
        case Tests(view, operands) if view == nodes.HOST:
            return _by_origin(compile_matcher(nodes.any_of(operands)))
        case Tests(view) if view in _PARTS:
            return _any_test(part)
    return _undecided


def _undecided(urls: Urls) -> _Bounds:
    return _Bounds(np.zeros(len(urls), bool), np.ones(len(urls), bool))


def _negated(judge: Judge) -> Judge:
    def negated(urls: Urls) -> _Bounds:
        sure, possible = judge(urls)
        return _Bounds(~possible, ~sure)

    return negated


def _in_doubt_where(trigger: Judge, judge: Judge) -> Judge:
    """Leave each row that may pass the trigger to the per-call matcher."""

    def in_doubt_where(urls: Urls) -> _Bounds:
        triggered = trigger(urls).possible
        sure, possible = _on_rows(judge, urls, ~triggered)
        return _Bounds(sure & ~triggered, possible | triggered)

    return in_doubt_where


def _choice(runs: Sequence[tuple[bool, Plan]], default: bool) -> Judge:
    if len(runs) > _MAX_PARTS:
        return _undecided
    return _first_of([(verdict, _judge(part)) for verdict, part in runs], default)


def _first_of(runs: Sequence[tuple[bool, Judge]], default: bool) -> Judge:
    """Join judges, so that the first run that a row passes gives its verdict."""

    def first_of(urls: Urls) -> _Bounds:
        is_open = np.ones(len(urls), bool)
        may_be = {True: ~is_open, False: ~is_open}
        for verdict, judge in runs:
            sure, possible = _on_rows(judge, urls, is_open)
            may_be[verdict] |= is_open & possible
            is_open &= ~sure
        may_be[default] |= is_open
        return _Bounds(~may_be[False], may_be[True])

    return first_of


def _on_rows(judge: Judge, urls: Urls, wanted: Flags) -> _Bounds:
    """Judge at least the wanted rows. Copying those out pays only if they are few."""
    if 2 * np.count_nonzero(wanted) > len(wanted):
        return judge(urls)
    sure, possible = _undecided(urls)
    if wanted.any():
        sure[wanted], possible[wanted] = judge(Urls(urls.where(wanted)))
    return _Bounds(sure, possible)


def _by_origin(verdict_on: Callable[[str], bool | None]) -> Judge:
    """Ask once about each distinct origin, such as `https://example.com`. None means doubt."""

    def rank(origin: bytes) -> int:
        is_plain = origin.isascii() and origin.startswith((b"http://", b"https://"))
        verdict = verdict_on(origin.decode()) if is_plain else None
        return 1 if verdict is None else 2 if verdict else 0

    answers = Answers(rank)

    def by_origin(urls: Urls) -> _Bounds:
        ranks = urls.by_origin(answers)
        return _Bounds(ranks == 2, ranks > 0)

    return by_origin


def _any_test(tests: Tests) -> Judge:
    if len(tests.operands) > _MAX_TESTS:
        return _undecided
    groups = tests.groups
    operands = [*(each for group in groups.affixes.values() for each in group), *groups.others]
    terms = [each for each in operands if isinstance(each.test, nodes.Term)]
    basic = [each.test for each in operands if not isinstance(each.test, nodes.Term)]
    if groups.names:
        basic.append(nodes.Site(tuple(groups.names)))
    if len(terms) > _MAX_PARTS or len(basic) + len(groups.names) > _MAX_TESTS:
        return _undecided
    judges = [_term(each) for each in terms]
    if basic:
        judges.append(_search(tests.view, searches_for([*map(subject_tree, basic)])))
    return _first_of([(True, judge) for judge in judges], False)


def _term(operand: nodes.Operand) -> Judge:
    match term := operand.test:
        case SiteList():
            return _by_origin(lambda origin: _listed(term, origin))
        case Bound() | QueryHas():
            try:
                return _judge(plan(term.expansion(operand.span)))
            except Inexpressible:
                return _undecided
    return _undecided


def _listed(sites: SiteList, origin: str) -> bool | None:
    hosts = grammar.host(origin)
    return sites.verdict_on_host(hosts[0]) if hosts else None


def _search(view: nodes.View, searches: Searches) -> Judge:
    def search(urls: Urls) -> _Bounds:
        subjects = _PARTS[view](urls)
        sure = _found(searches, subjects)
        possible = sure | _suspects(searches, subjects, ~sure)
        sure[urls.texts.unprintable], possible[urls.texts.unprintable] = False, True
        if view == nodes.URL:
            return _Bounds(sure, possible)
        return _Bounds(sure & urls.is_web, possible | ~urls.is_web)

    return search


def _found(searches: Searches, subjects: Texts) -> Flags:
    if searches.any_character:
        return subjects.ends > subjects.starts
    found = np.zeros(len(subjects), bool)
    if searches.characters:
        found[subjects.rows_at(positions_of(subjects.data, searches.characters))] = True
    if searches.prefixes:
        rows = subjects.have_at(subjects.starts, "".join(each[0] for each in searches.prefixes))
        candidates = subjects.where(rows)
        found[rows] |= np.any([candidates.start_with(each) for each in searches.prefixes], axis=0)
    if searches.pattern is not None and searches.last_characters:
        rows = ~found
        for back, characters in enumerate(searches.last_characters, 1):
            rows &= subjects.have_at(subjects.ends - back, characters)
        found[rows] = subjects.where(rows).search(searches.pattern)
    elif searches.pattern is not None:
        found |= subjects.search(searches.pattern)
    return found


def _suspects(searches: Searches, subjects: Texts, among: Flags) -> Flags:
    if searches.suspect is None:
        return np.zeros(len(subjects), bool)
    suspects = among & subjects.may_have(*searches.needs) if searches.needs else among.copy()
    if searches.suspect:
        suspects[suspects.copy()] = subjects.where(suspects).search(searches.suspect)
    return suspects
