"""Regexes that can make a crawler's engine backtrack for a long time. These are heuristics."""

from collections.abc import Iterator
from itertools import combinations

from wildfilter.base.findings import Finding, finding
from wildfilter.engine.proving.probing import matches
from wildfilter.linting.context import Pattern, without_groups
from wildfilter.linting.regex_text import MARK, url_with
from wildfilter.model.nodes import Operand, Regex
from wildfilter.regexes import tree as rx
from wildfilter.regexes.samples import sample

_MAX_RUNS = 4  # of .* in a row: each multiplies the work by the length of the URL
_MAX_BRANCHES = 20  # of a choice, to compare in pairs
_RUNS = (rx.ANY_RUN, rx.Repeat(rx.ANY, 1, None))


def slow_regex(pattern: Pattern) -> Finding | None:
    """Report nested repeats, many runs of `.*`, or a `.*` before a backreference's group."""
    test = pattern.operand.test
    if not (isinstance(test, Regex) and pattern.regex):
        return None
    tree = pattern.tree or without_groups(test.tree)
    found = _slow_repeats(pattern, _part_that_can_fail(tree)) if _may_be_slow(tree) else None
    return found or (None if pattern.tree else _slow_loop(pattern, test.tree))


def _slow_loop(pattern: Pattern, tree: rx.Tree) -> Finding | None:
    """Report a leading `.*` before a group of any text, which a backreference then compares."""
    bodies = (node.body for node in rx.walk(tree) if isinstance(node, rx.Group))
    if not any(_is_any_run(each) for body in bodies for each in rx.walk(body)):
        return None
    if not any(map(_opens_with_run, rx.branches_of(tree))):
        return None
    message = "this loop regex is slow on long URLs: it tries every piece of the URL as its group"
    fix = "write [^/]+ in the group, so that it holds one segment"
    if _is_any_run(rx.items_of(tree)[0]):
        fix += "; the leading .* can go, since the regex is searched for"
    return finding("slow-regex", pattern.part(r"\.\*"), message, fix)


def _opens_with_run(tree: rx.Tree) -> bool:
    first = next((each for each in rx.items_of(tree) if each is not rx.Anchor.START), rx.EMPTY)
    if isinstance(first, rx.Alt):
        return any(map(_opens_with_run, first.branches))
    return _is_any_run(first)


def _is_any_run(node: rx.Tree) -> bool:
    return (
        isinstance(node, rx.Repeat)
        and node.maximum is None
        and without_groups(node.body) in (rx.ANY, rx.DOT)
    )


def _may_be_slow(tree: rx.Tree) -> bool:
    """Rule out most regexes quickly."""
    repeats = [node for node in rx.walk(tree) if isinstance(node, rx.Repeat)]
    return len(repeats) > _MAX_RUNS or any(rx.members_of(each.body) is None for each in repeats)


def _part_that_can_fail(tree: rx.Tree) -> rx.Tree:
    """Remove the repeats at the end, since nothing after them can force a retry."""
    plain: dict[rx.Tree, rx.Tree] = {rx.DOT: rx.ANY, rx.Anchor.LINE_END: rx.Anchor.END}
    items = list(rx.items_of(rx.transform(tree, lambda node: plain.get(node, node))))
    while items and isinstance(items[-1], rx.Repeat) and items[-1].minimum < 2:
        items.pop()
    return rx.seq(*items)


def _slow_repeats(pattern: Pattern, tree: rx.Tree) -> Finding | None:
    fix = "make the repeats unable to match the same text, as in (?:[^/]+/)*"
    for repeat in _open_repeats(tree):
        takes_the_rest = repeat.body in _RUNS and rx.items_of(tree)[-2:] == (repeat, rx.Anchor.END)
        if not takes_the_rest and (ambiguous := _ambiguous_text(repeat.body)):
            message = "a repeat inside a repeat can backtrack exponentially on a URL that fails"
            example = url_with(tree, repeat, MARK).partition(MARK)[0] + ambiguous * 12 + "!"
            return finding("slow-regex", pattern.span, message, fix, example)
    if (runs := rx.items_of(tree).count(rx.ANY_RUN)) > _MAX_RUNS:
        message = f"{runs} runs of .* in a row can backtrack for minutes on a long URL that fails"
        return finding("slow-regex", pattern.span, message, "use [^/]* where no slash can occur")
    return None


def _open_repeats(tree: rx.Tree) -> Iterator[rx.Repeat]:
    """Yield the repeats that an engine can backtrack into."""
    if isinstance(tree, rx.Repeat) and tree.maximum is None and rx.members_of(tree.body) is None:
        yield tree
    if not isinstance(tree, rx.Atomic):
        for child in rx.children(tree):
            yield from _open_repeats(child)


def _ambiguous_text(body: rx.Tree) -> str:
    """Find a text that the repeated body matches in two ways, so that n copies have 2**n."""
    if rx.contains(body, rx.Backref, rx.Atomic):
        return ""

    def covers(tree: rx.Tree, text: str) -> bool:
        whole = Regex(rx.seq(rx.Anchor.START, tree, rx.Anchor.END))
        return bool(text) and matches(Operand(whole), text)

    texts = (sample(body), sample(body, rounds=1))
    doubling = [text for text in texts if covers(body, text) and covers(body, 2 * text)]
    branches = body.branches[:_MAX_BRANCHES] if isinstance(body, rx.Alt) else ()
    shared = [
        text
        for pair in combinations(branches, 2)
        for text in map(sample, pair)
        if all(covers(branch, text) for branch in pair)
    ]
    return next(iter(doubling + shared), "")


CHECKS = (slow_regex,)
