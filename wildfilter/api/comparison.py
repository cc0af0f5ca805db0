"""Compares two filters."""

from wildfilter.api.filter import Filter, node_of
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.comparison import Comparison, compare_nodes

__all__ = ["Comparison", "compare"]


def compare(left: Filter, right: Filter, *, steps: int = budgets.PROOF) -> Comparison:
    """Prove that two filters accept the same URLs, or find a URL that tells them apart.

    This is a proof, not a test on samples. Each direction may take `steps` steps.
    """
    return compare_nodes(node_of(left), node_of(right), steps)
