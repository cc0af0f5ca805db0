"""Compiles wildcard patterns and regex trees to searches that stay within the time limit."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from wildfilter.base.errors import Inexpressible, MatchTimeout
from wildfilter.base.limits import MAX_REGEX_SECONDS
from wildfilter.base.source import Span, excerpt
from wildfilter.model.as_regex import subject_tree
from wildfilter.model.nodes import Glob
from wildfilter.regexes import tree as rx
from wildfilter.regexes.cost import safe_length
from wildfilter.regexes.dialects.writer import PYTHON, STDLIB, write
from wildfilter.regexes.simplify import harden
from wildfilter.regexes.trie import trie

#: Takes a subject, and optionally where to start. Gives a match object, or None.
Search = Callable[..., Any]

_MAX_IN_A_TRIE = 2500  # past this, compiling it takes seconds
_MAX_COPIED_RANGES = 2_000_000  # which take about 200 MB in the `regex` package


@lru_cache(maxsize=4096)
def glob_search(pattern: Glob) -> Search:
    """Compile a wildcard pattern. Once hardened it backtracks little, so it has no time limit."""
    return re.compile(write(harden(subject_tree(pattern)), STDLIB)).search


def trie_search(trees: list[rx.Tree]) -> tuple[int, Search] | None:
    """Compile one search for all the trees, and say up to what length of subject it is quick.

    It beats an index where the trees are anchored and their repeats stop at a slash: then it reads
    only the start of a URL. Return None for other trees.
    """
    nodes = [node for tree in trees for node in rx.walk(tree)]
    repeated = {node.body for node in nodes if isinstance(node, rx.Repeat) and node.maximum is None}
    if (
        len(trees) > _MAX_IN_A_TRIE
        or not all(map(rx.is_anchored, trees))
        or any(isinstance(node, rx.Group) for node in nodes)
        or any("/" in (rx.members_of(body) or "") for body in repeated)
    ):
        return None
    length, quick, _ = _engines(trie(trees))
    return (length, quick) if quick else None


def regex_search(tree: rx.Tree, span: Span) -> Search:
    """Compile a regex. A time limit is costly, so it is set only where a search could be slow."""
    quick_up_to, quick, timed = _engines(tree)

    def search(subject: str, start: int = 0) -> Any:
        if quick and len(subject) <= quick_up_to:
            return quick(subject, start)
        try:
            # The engine's clock counts the whole process, so other threads must not run meanwhile.
            return timed().search(subject, start, concurrent=False, timeout=MAX_REGEX_SECONDS)
        except (TimeoutError, MemoryError) as error:
            need = "memory" if isinstance(error, MemoryError) else f"{MAX_REGEX_SECONDS:g} s"
            rule = f"{span}: {excerpt(span.text, 200)}"
            raise MatchTimeout(f"{rule}: ran out of {need} on {excerpt(subject, 200)}") from None

    return search


@lru_cache(maxsize=4096)
def _engines(tree: rx.Tree) -> tuple[int, Search | None, Callable[[], Any]]:
    length, quick = safe_length(tree), None
    with suppress(Inexpressible):  # then the `regex` package runs it at every length
        quick = re.compile(write(tree, STDLIB)).search if length else None
    return length, quick, cache(lambda: _with_time_limit(tree))


def _with_time_limit(tree: rx.Tree) -> Any:
    import regex  # slow to load, and most filters never need it

    if _copied_ranges(tree) > _MAX_COPIED_RANGES:
        raise MemoryError
    return regex.compile(write(tree, PYTHON), cache_pattern=False)


def _copied_ranges(tree: rx.Tree) -> int:
    """Count the ranges in the tree's classes. `regex` copies a repeat's body `minimum` times."""
    if isinstance(tree, rx.Chars):
        return len(tree.members.bounds) // 2
    inner = sum(map(_copied_ranges, rx.children(tree)))
    return inner * max(tree.minimum, 1) if isinstance(tree, rx.Repeat) else inner
