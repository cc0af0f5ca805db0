"""Reduces a filter to what every writer knows: the basic tests, on the language's own views."""

from collections.abc import Callable

from wildfilter.base.errors import Inexpressible, Obstacle
from wildfilter.engine.rewriting.logic import as_boolean
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import normalising_assumptions


def portable(node: Node) -> Node:
    """Remove terms and foreign views. Raises Inexpressible for terms that cannot be expanded."""
    return expanded(restated(node))


def expanded(node: Node) -> Node:
    """Replace each term by the basic tests that it stands for."""
    if not any(isinstance(operand.test, nodes.Term) for operand in nodes.operands_in(node)):
        return node
    try:
        return nodes.map_operands(node, _expansion)
    except Inexpressible:
        check_operands(node, _expansion)  # names every term that is to blame
        raise


def _expansion(operand: nodes.Operand) -> Node:
    return operand.test.expansion(operand.span) if isinstance(operand.test, nodes.Term) else operand


def restated(node: Node) -> Node:
    """Remove foreign views, keeping the verdicts on the URLs in `assumptions_of(node)`."""
    if all(operand.view.restate is None for operand in nodes.operands_in(node)):
        return node
    return nodes.map_operands(
        node, lambda each: each.view.restate(each) if each.view.restate else each
    )


def assumptions_of(node: Node) -> list[nodes.Assumption]:
    views = dict.fromkeys(operand.view for operand in nodes.operands_in(node))
    of_views = dict.fromkeys(each for view in views for each in view.assumptions)
    return [*normalising_assumptions(node), *of_views]


def pruned(
    node: Node, objection: Callable[[nodes.Operand], str | None]
) -> tuple[Node, list[Obstacle]]:
    """Take out the operands that meet an objection, so that the rest can be checked."""
    obstacles = []

    def prune(node: Node) -> Node | None:
        match node:
            case nodes.Operand() if reason := objection(node):
                obstacles.append(Obstacle(node.span, reason))
                return None
            case nodes.Not(child):
                return nodes.negation(kept) if (kept := prune(child)) else None
            case nodes.And(children) | nodes.Or(children):
                others = [kept for child in children if (kept := prune(child))]
                join = nodes.all_of if isinstance(node, nodes.And) else nodes.any_of
                return join(others) if others else None
        return node

    return prune(as_boolean(node)) or nodes.Const(False), obstacles


def check_operands(node: Node, attempt: Callable[[nodes.Operand], object]) -> None:
    """Raise Inexpressible, naming every operand for which the attempt is Inexpressible."""
    obstacles: list[Obstacle] = []
    for operand in nodes.operands_in(node):
        try:
            attempt(operand)
        except Inexpressible as error:
            obstacles += error.blaming(operand.span)
    if obstacles:
        raise Inexpressible(obstacles)
