"""Approximates a regex that has backreferences, which no automaton can match exactly.

`widened` matches at least the texts that the regex does, and `narrowed` at most those.
"""

from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import NO_CONTROLS
from wildfilter.regexes.samples import LONGEST_SAMPLE, sample


def widened(tree: rx.Tree) -> rx.Tree:
    """Over-approximate: let each backreference match anything that its group could match."""
    if any(
        isinstance(node, rx.Look | rx.Atomic) and rx.contains(node, rx.Backref)
        for node in rx.walk(tree)
    ):
        return rx.EMPTY  # widening inside these can make the whole regex match less
    bodies = {node.number: node.body for node in rx.walk(tree) if isinstance(node, rx.Group)}

    def widen(node: rx.Tree) -> rx.Tree:
        if not isinstance(node, rx.Backref):
            return node
        body = bodies[node.number]
        return body if _is_context_free(body) and not node.ignore_case else rx.ANY_RUN

    return rx.transform(tree, widen)


def narrowed(tree: rx.Tree) -> rx.Tree:
    """Under-approximate: replace each group, and its backreferences, by one sample text."""
    texts = {
        item.number: sample(item.body, rounds=1)
        for item in rx.items_of(tree)  # only these are sure to have been set, and once
        if isinstance(item, rx.Group) and _is_context_free(item.body)
    }
    texts = {number: each for number, each in texts.items() if len(each) < LONGEST_SAMPLE}
    if any(isinstance(node, rx.Backref) and node.number not in texts for node in rx.walk(tree)):
        return rx.NEVER
    fixed = [
        rx.text(texts[item.number]) if isinstance(item, rx.Group) and item.number in texts else item
        for item in rx.items_of(tree)
    ]
    return rx.transform(
        rx.seq(*fixed),
        lambda node: (
            rx.text(texts[node.number], node.ignore_case) if isinstance(node, rx.Backref) else node
        ),
    )


def _is_context_free(tree: rx.Tree) -> bool:
    """Return whether the tree ignores the text around it, and so surely matches its own sample."""
    has_empty_class = any(
        isinstance(n, rx.Chars) and not n.members & NO_CONTROLS for n in rx.walk(tree)
    )
    return not has_empty_class and not rx.contains(tree, rx.Look, rx.Anchor, rx.Atomic, rx.Backref)
