"""What the prefix and suffix writers share: a filter as a list of texts at one end of a subject."""

from collections.abc import Callable
from dataclasses import dataclass

from wildfilter.base.errors import Obstacle
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.rewriting.recover import recover
from wildfilter.model import nodes
from wildfilter.model.nodes import Node


@dataclass(frozen=True, slots=True)
class AffixList:
    """A filter as a list: a subject with one of the entries gets the opposite of `default`."""

    default: bool
    entries: dict[str, nodes.Operand]
    obstacles: list[Obstacle]


def as_patterns(node: Node) -> Node:
    """Put wildcard patterns in place of `ext:`, and of the regexes that allow it."""

    def patterns(operand: nodes.Operand) -> Node:
        return (
            nodes.any_of(nodes.endings(operand, operand.test))
            if isinstance(operand.test, nodes.Ext)
            else operand
        )

    return nodes.map_operands(recover(node), patterns)


def listing(node: Node, start_of: Callable[[nodes.Operand], str]) -> AffixList:
    """List the entries of a filter whose operands each test for a start, `start_of(operand)`.

    Such a filter judges a subject as it judges the longest of those starts that the subject has.
    """
    starts = {start_of(operand): operand for operand in nodes.operands_in(node)}
    accepts = compile_matcher(
        nodes.map_operands(node, lambda o: nodes.Operand(nodes.glob([start_of(o), nodes.Wild.RUN])))
    )
    default, entries, obstacles = accepts(""), {}, []
    covering = None
    for start in sorted(starts):  # each is followed by those that extend it
        if covering is None or not start.startswith(covering):
            covering = start if accepts(start) != default else None
            if covering:
                entries[start] = starts[start]
        elif accepts(start) == default:
            obstacles.append(Obstacle(starts[start].span, "the list can have no exceptions"))
    return AffixList(
        default, {start: starts[start] for start in starts if start in entries}, obstacles
    )
