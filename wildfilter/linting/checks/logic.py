"""Mistakes in how `and`, `or` and `not` combine the operands of an expression."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise, takewhile

from wildfilter.base.edits import TextEdit
from wildfilter.base.findings import Autofix, Finding, finding
from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.reason import listed
from wildfilter.engine.proving.coverage import cover, is_catch_all
from wildfilter.engine.proving.examples import UrlFinder
from wildfilter.engine.proving.probing import all_matching, matches
from wildfilter.linting.checks.constants import constant_group
from wildfilter.linting.checks.rules import whole_lines
from wildfilter.linting.context import Context
from wildfilter.linting.shadowing import Redundancy, keeping_shadowed
from wildfilter.model import nodes
from wildfilter.model.nodes import Node

_GAP = r"(?:\s|#[^\r\n]*+)++"  # white space and comments
_MAX_GAP = 1000
_MAX_GUESSED = 200  # each guess is matched against every condition
_MAX_OPERANDS_TRIED = 3


def logic_findings(context: Context, node: Node, given: tuple[Node, ...] = ()) -> Iterator[Finding]:
    """Report constant groups, and operands without effect on the URLs that pass all of `given`."""
    if isinstance(node, nodes.Not):
        yield from logic_findings(context, node.child, given)
    if isinstance(node, nodes.Named):  # stages and tasks overlap by design
        yield from logic_findings(context, node.child)
    first = next(nodes.operands_in(node), None)
    if not (first and isinstance(node, nodes.And | nodes.Or)):
        return
    with context.checking(first.span):
        is_open = isinstance(node, nodes.And) and _passes_by_guess(context.finder, node.children)
        if constant := constant_group(context.finder, node, first.span, is_open):
            if not _has_closed_stage(context.finder, node):
                yield constant
            return
    yield from _member_findings(context, node, given)


def _has_closed_stage(finder: UrlFinder, node: nodes.And | nodes.Or) -> bool:
    """Tell whether one stage of a chain accepts nothing by itself, which has its own finding."""
    stages = (child.child for child in node.children if isinstance(child, nodes.Named))
    lists = (
        each for each in stages if isinstance(each, nodes.FirstMatch) and not each.allows_redundancy
    )
    return isinstance(node, nodes.And) and any(
        constant_group(finder, each, each.span) and not finder.accepts_any(each) for each in lists
    )


def _member_findings(
    context: Context, node: nodes.And | nodes.Or, given: tuple[Node, ...]
) -> Iterator[Finding]:
    """Report the operands of a group that decide no URL, because its other members do."""
    # For each member, the test under which it gives the group's verdict.
    deciding = [
        nodes.negation(child) if isinstance(node, nodes.And) else child for child in node.children
    ]
    matching = all_matching(deciding)
    guards = _count_guards(node)
    found: list[Redundancy] = []
    removed: set[int] = set()  # of two operands that repeat each other, only one is reported

    def rival(at: int, url: str) -> int | None:
        stop = at if at < guards else len(deciding)
        return next((n for n in matching(url) if n < stop and n != at and n not in removed), None)

    for at, child in reversed(list(enumerate(node.children))):
        operand = child.child if isinstance(child, nodes.Not) else child
        if not isinstance(operand, nodes.Operand):
            others = (
                nodes.negation(t) for n, t in enumerate(deciding) if n != at and n not in removed
            )
            yield from logic_findings(context, child, () if at < guards else (*given, *others))
        elif operand.span.is_written and not is_catch_all(operand):
            with context.checking(operand.span):
                wanted = [deciding[at]] if at < guards else [deciding[at], *given]
                if _passes_by_guess(context.finder, wanted, partial(rival, at)):
                    continue
                rivals = cover(context.finder, wanted, deciding, partial(rival, at))
                if rivals is not None:
                    removed.add(at)
                    found.append((_no_effect(context.finder, node, operand, rivals), at, rivals))
    yield from keeping_shadowed(found, deciding)


def _count_guards(node: nodes.And | nodes.Or) -> int:
    """Count the exclusions that open an `and`.

    Like the `-` rules at the top of a rule list, they are there in case what follows lets too much
    through. So one is at fault only if those before it have excluded all of its URLs.
    """
    if isinstance(node, nodes.Or):
        return 0
    return len(list(takewhile(lambda child: isinstance(child, nodes.Not), node.children)))


def _passes_by_guess(
    finder: UrlFinder, wanted: Sequence[Node], rival: Callable[[str], int | None] = lambda url: None
) -> bool:
    """Tell whether a text for each wanted node, joined together, passes them all and has no rival.

    The proof that this spares can take a number of steps that is exponential in the nodes.
    """
    if not 1 < len(wanted) <= _MAX_GUESSED:
        return False
    url = finder.find(wanted[0]) or ""
    for node in wanted[1:]:
        if not matches(node, url):
            longer = _extensions(finder, url, node)
            url = next((each for each in longer if matches(node, each) and rival(each) is None), "")
            if not url:
                return False
    return all(matches(node, url) for node in wanted) and rival(url) is None


def _extensions(finder: UrlFinder, url: str, node: Node) -> Iterator[str]:
    """Yield the URL with a text for one of the node's operands added to its path or its query."""
    for operand in islice(nodes.operands_in(node), _MAX_OPERANDS_TRIED):
        text = finder.find(operand) or ""
        yield from (url + text, f"{url}/{text}")
        yield f"{url.partition('#')[0]}&{text.rpartition('?')[2]}"


def _no_effect(
    finder: UrlFinder, group: nodes.And | nodes.Or, operand: nodes.Operand, rivals: list[int]
) -> Finding:
    span = operand.span
    texts = [
        excerpt(each.span.text, 60) for n in rivals for each in nodes.operands_in(group.children[n])
    ]
    cause = listed(texts, "and") if texts else "the rest of the filter"
    message = f"{excerpt(span.text, 60)} has no effect, given {cause}"
    fix = "remove it, or check the operators and parentheses around it"
    autofix = _removal(span, "and" if isinstance(group, nodes.And) else "or")
    return finding("no-effect", span, message, fix, finder.example(operand), autofix=autofix)


def _removal(span: Span, operator: str) -> Autofix | None:
    """Remove an operand with the operator that joins it. Comments between them stay."""
    source, opening = span.source, max(0, span.start - _MAX_GAP)
    before = re.compile(rf"(?i)(?P<word>[ \t]*\b{operator}){_GAP}(?P<sign>not\s+)?\Z")
    after = re.compile(rf"(?i){_GAP}(?P<word>{operator}\b[ \t]*)")
    if joint := before.search(source.text, opening, span.start):
        start = joint.start("sign") if joint["sign"] else span.start
    elif joint := after.match(source.text, span.stop):
        sign = re.compile(r"(?i)\bnot\s+\Z").search(source.text, opening, span.start)
        start = sign.start() if sign else span.start
    else:
        return None
    (first, gap_start), (gap_stop, last) = sorted([joint.span("word"), (start, span.stop)])
    gap = source.text[gap_start:gap_stop]
    kept, whole = gap if "#" in gap else "", Span(source, first, last)
    if not kept and whole.starts_line and source.text[last : last + 1] in ("\r", "\n"):
        whole = whole_lines(whole)
    edit = TextEdit(source.name, whole.start, whole.stop, kept)
    return Autofix(f"removed {span.text}", whole, (edit,))


def precedence(finder: UrlFinder, node: nodes.Or) -> Iterator[Finding]:
    """Report `a or b and not c`, where a and b are alike: the exclusion was likely for both."""
    for left, right in pairwise(node.children):
        for group, alone in ((right, left), (left, right)):
            if not isinstance(group, nodes.And) or not isinstance(alone, nodes.Operand):
                continue
            nearest, *rest = group.children if group is right else reversed(group.children)
            if not _are_alike(nearest, alone) or not _lacks_parentheses(group.span, alone.span):
                continue
            if example := finder.example(alone, nodes.Not(nodes.And(tuple(rest)))):
                name = excerpt(alone.span.text, 60)
                message = f"'and' binds before 'or', so {name} passes whatever the 'and' demands"
                fix = "put parentheses around the 'or', or around the 'and' if this is meant"
                yield finding("precedence", group.span, message, fix, example)
                return


def _are_alike(node: Node, other: nodes.Operand) -> bool:
    if not isinstance(node, nodes.Operand):
        return False
    return node.view == other.view and type(node.test) is type(other.test)


def _lacks_parentheses(group: Span, neighbour: Span) -> bool:
    """Tell whether only `or` stands between them, on one line. Else the layout shows the intent."""
    if not group.is_written or group.source is not neighbour.source or group.line != neighbour.line:
        return False
    start, stop = min(group.stop, neighbour.stop), max(group.start, neighbour.start)
    return group.source.text[start:stop].strip().lower() == "or"
