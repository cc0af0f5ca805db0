"""What every operand and rule made of one URL."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.list_entries import ListEntry
from wildfilter.engine.explaining.shortcuts import holds, index_of
from wildfilter.engine.matching.reference import remark_on
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.model import nodes
from wildfilter.model.blocklists.site_list import SiteList
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Malformed, Normalised, drop_cause

_SHORT = 60  # an operand of this length is quoted whole, so its entry is in plain sight


@dataclass(frozen=True, slots=True)
class Outcome:
    """A node's value. It `favours` the URL if that value counts towards acceptance."""

    node: Node | nodes.Rule
    url: str  # as the node saw it, which is normalised below a stage that normalises
    value: bool
    favours: bool
    children: tuple["Outcome", ...] = ()
    remark: str = ""  # what a term measured or found, such as "its depth is 11"
    entry: ListEntry | None = None
    names_file: bool = False  # the filter has several files, so a line number is not enough

    @property
    def span(self) -> Span | None:
        """The span of a leaf, which is an operand, a constant or a rule. None for other nodes."""
        is_leaf = isinstance(self.node, nodes.Operand | nodes.Const | nodes.Rule)
        return self.node.span if is_leaf else None


def outcome_of(node: Node, url: str, names_file: bool = False, positive: bool = True) -> Outcome:
    """Evaluate every operand and rule. `positive` is false under an odd number of `not`s."""
    if isinstance(node, Normalised):
        try:
            return outcome_of(node.child, node.normaliser(url), names_file, positive)
        except Malformed as error:
            node = nodes.Const(False, drop_cause(node, error))
    if isinstance(node, nodes.FirstMatch):
        children = tuple(_rule_outcome(rule, url, names_file, positive) for rule in node.rules)
        pairs = zip(node.rules, children, strict=True)
        value = next((rule.accept for rule, child in pairs if child.value), node.default)
        return Outcome(node, url, value, value == positive, children, names_file=names_file)
    inner = positive != isinstance(node, nodes.Not)
    children = tuple(
        [outcome_of(child, url, names_file, inner) for child in nodes.children_of(node)]
    )
    if children:
        join = any if isinstance(node, nodes.Or) else all
        value = join(child.value for child in children) != isinstance(node, nodes.Not)
        return Outcome(node, url, value, value == positive, children)
    value = holds(node, url)
    if not isinstance(node, nodes.Operand):
        return Outcome(node, url, value, value == positive)
    entry, remark = _entry_for(node, url)
    remark = remark or remark_on(node, url)
    return Outcome(node, url, value, value == positive, (), remark, entry, names_file)


def _entry_for(operand: nodes.Operand, url: str) -> tuple[ListEntry | None, str]:
    """Return the entry that matched, or the exception that overrode it, and a remark on it."""
    if not isinstance(operand.test, nodes.Site | SiteList):
        return None, ""
    index = index_of(operand.test)
    is_a_list = index.files or len(operand.test.origins) > 1
    if not is_a_list or not (hit := index.sites.hit(url)):
        return None, ""
    found = index.locator.locate(hit)
    if found is None or (not index.files and len(operand.span.text) <= _SHORT):
        return found, ""
    _, is_exception = hit
    noun = "the exception" if is_exception else "the entry"
    place = f"line {found.line} of {excerpt(found.source, 200)}"
    return found, f"by {noun} {excerpt(found.text, 60)}, {place}"


def _rule_outcome(rule: nodes.Rule, url: str, names_file: bool, positive: bool) -> Outcome:
    matched = holds(rule.when, url)
    return Outcome(rule, url, matched, (matched == rule.accept) == positive, names_file=names_file)


def matching_operand(leaf: Outcome) -> nodes.Operand | None:
    """Return the leaf's last matching operand. Earlier ones only say where a rule applies."""
    node = leaf.node.when if isinstance(leaf.node, nodes.Rule) else leaf.node
    last_first = reversed([*nodes.operands_in(node)])
    return next((each for each in last_first if holds(each, leaf.url)), None)


def is_default_rule(leaf: Outcome) -> bool:
    """Tell whether the leaf is a rule that matches every URL."""
    return isinstance(leaf.node, nodes.Rule) and matches_everything(leaf.node.when)


def deciding(outcome: Outcome) -> tuple[Outcome, ...]:
    """Return the children whose values are enough to force this one."""
    if isinstance(outcome.node, nodes.FirstMatch):
        return tuple(child for child in outcome.children if child.value)[:1]
    if isinstance(outcome.node, nodes.Or if outcome.value else nodes.And):
        return tuple(child for child in outcome.children if child.value == outcome.value)[:1]
    return outcome.children


def decisive(outcome: Outcome) -> Iterator[Outcome]:
    """Yield the outcome and everything decisive under it, in source order."""
    pending = [outcome]
    while pending:
        outcome = pending.pop()
        yield outcome
        pending += reversed(deciding(outcome))


def leaves(outcome: Outcome) -> Iterator[Outcome]:
    """Yield every operand and rule in source order. Implied rules count only where they decide."""
    pending = [outcome]
    while pending:
        outcome = pending.pop()
        if outcome.span:
            yield outcome
        children = shown_children(outcome)
        is_reordered = isinstance(outcome.node, nodes.FirstMatch) and outcome.node.winner != "first"
        pending += reversed(sorted(children, key=_place) if is_reordered else children)


def _place(outcome: Outcome) -> tuple[int, int]:
    return (outcome.span.line, outcome.span.column) if outcome.span else (0, 0)


def shown_children(outcome: Outcome) -> Sequence[Outcome]:
    """Return the children that reports show. They hide implied rules that do not decide."""
    if not isinstance(outcome.node, nodes.FirstMatch):
        return outcome.children
    winner = next(iter(deciding(outcome)), None)
    return [each for each in outcome.children if each.node.span.is_written or each is winner]
