"""Operands that parse URLs as another program does, restated in the language's own terms."""

from collections.abc import Callable, Collection

from wildfilter.errors import Inexpressible, Obstacle, Refusal
from wildfilter.model import Form, Node, Operand, View, map_operands, operands_in


def portable(node: Node, keep: Collection[View] = ()) -> Node:
    """The same verdicts on the URLs in `forms_of(node)`, with no foreign view but those kept."""
    if all(operand.view.restate is None for operand in operands_in(node)):
        return node
    check_operands(node, lambda operand: operand.view in keep or restated(operand))
    return map_operands(
        node, lambda operand: operand if operand.view in keep else restated(operand)
    )


def restated(operand: Operand) -> Node:
    return operand.view.restate(operand) if operand.view.restate else operand


def forms_of(node: Node, keep: Collection[View] = ()) -> list[Form]:
    views = dict.fromkeys(operand.view for operand in operands_in(node))
    return list(dict.fromkeys(view.form for view in views if view.form and view not in keep))


def check_operands(node: Node, attempt: Callable[[Operand], object]) -> None:
    """Raise a Refusal that names every operand for which the attempt is Inexpressible."""
    obstacles = []
    for operand in operands_in(node):
        try:
            attempt(operand)
        except Inexpressible as error:
            obstacles.append(Obstacle(operand.span, str(error)))
    if obstacles:
        raise Refusal(obstacles)
