"""Helpers for the checks that look inside a regex, or edit its text."""

import re
from collections.abc import Iterable, Iterator

from wildfilter.engine.proving.examples import as_url
from wildfilter.regexes.samples import sample
from wildfilter.regexes.tree import EMPTY, Seq, Text, Tree, transform, walk

#: Stands for something in a sample or a regex's text, where no real character may be taken for it.
MARK = "\0"
#: The host of an example that a rule was not meant for.
OTHER_HOST = "other.test"

_OPAQUE = re.compile(r"\\Q.*?(?:\\E|$)|\\[^./]|(?P<kept>\\[./])|\[\^?\]?(?:\\.|[^\]\\])*\]")


def masked(regex: str) -> str:
    """Put marks over classes, quotations, and escapes other than of a dot or a slash."""
    return _OPAQUE.sub(lambda found: found["kept"] or MARK * len(found[0]), regex)


def escaped_at(regex: str, offsets: Iterable[int]) -> str:
    """Put a backslash before the character at each offset."""
    chosen = set(offsets)
    return "".join(f"\\{char}" if at in chosen else char for at, char in enumerate(regex))


def neighbours(tree: Tree) -> Iterator[tuple[Tree, Tree, Tree]]:
    """Yield each item of each sequence, between the items before and after it."""
    for node in walk(tree):
        if isinstance(node, Seq):
            yield from zip((EMPTY, *node.items), node.items, (*node.items[1:], EMPTY), strict=False)


def as_path(text: str) -> str:
    """Give a file type such as `.gif` a name before it. Other text stays as it is."""
    return f"a{text}" if text.startswith(".") else text


def url_with(tree: Tree, old: Tree, new: str) -> str:
    """Make a URL from the tree's sample, with the text `new` in the place of one node."""
    return as_url(sample(transform(tree, lambda node: Text(new) if node == old else node), "."))
