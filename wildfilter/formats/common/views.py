"""Helpers for a crawler's views, which say how it sees a URL and how to restate its tests."""

from dataclasses import replace

from wildfilter.model.nodes import ANYTHING, Const, Node, Operand, View


def restate_on(view: View, operand: Operand) -> Node:
    """Move the operand's test to another view, which reads the same text under the assumptions."""
    return Const(True, operand.span) if operand.test == ANYTHING else replace(operand, view=view)


def restate_as_false(operand: Operand) -> Node:
    """Restate an operand that matches only URLs which its view's assumptions rule out."""
    return Const(False, operand.span)
