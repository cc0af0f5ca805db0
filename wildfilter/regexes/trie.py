"""Merges many regexes into a trie, so that an engine matches their common prefixes only once."""

from collections.abc import Iterable

from wildfilter.regexes.tree import EMPTY, Text, Tree, alt, items_of, optional, seq, text

#: A list with more alternatives than this is worth merging into a trie.
LONG_LIST = 24
_MAX_DEPTH = 30  # deeper branches stay flat, to spare the engine's stack

#: An edge of the trie: `(character, ignore_case)`, which is cheap to hash, or a non-text node.
_Step = tuple[str, bool] | Tree


def choice(trees: list[Tree]) -> Tree:
    """Match any of the trees: by an alternation for a short list, and by a trie for a long one."""
    return trie(trees) if len(trees) > LONG_LIST else alt(*trees)


def trie(trees: Iterable[Tree]) -> Tree:
    """Build a trie that matches any of the trees. They must have no backreferences."""
    paths = list(dict.fromkeys(map(_steps, trees)))
    if not paths:
        return alt()
    ending = _shared([path[::-1] for path in paths], 0)
    stop = len(paths[0]) - ending
    beginnings = [path[: len(path) - ending] for path in paths]
    return seq(_branch(beginnings, 0, 0), _tree(paths[0][stop:]))


def _steps(tree: Tree) -> tuple[_Step, ...]:
    steps: list[_Step] = []
    for item in items_of(tree):
        if isinstance(item, Text):
            steps += [(char, item.ignore_case and "a" <= char <= "z") for char in item.text]
        else:
            steps.append(item)
    return tuple(steps)


def _tree(steps: tuple[_Step, ...]) -> Tree:
    return seq(*[text(*step) if isinstance(step, tuple) else step for step in steps])


def _shared(paths: list[tuple[_Step, ...]], start: int) -> int:
    """Return the first index at which the paths differ, given that they agree before `start`."""
    first, shortest = paths[0], min(map(len, paths))
    while start < shortest and all(path[start] == first[start] for path in paths):
        start += 1
    return start


def _branch(paths: list[tuple[_Step, ...]], start: int, depth: int) -> Tree:
    if len(paths) == 1 or depth == _MAX_DEPTH:
        return alt(*[_tree(path[start:]) for path in paths])
    fork = _shared(paths, start)
    groups: dict[_Step, list[tuple[_Step, ...]]] = {}
    for path in paths:
        groups.setdefault(path[fork] if fork < len(path) else EMPTY, []).append(path)
    may_stop = groups.pop(EMPTY, None) is not None
    choice = alt(*[_branch(group, fork, depth + 1) for group in groups.values()])
    return seq(_tree(paths[0][start:fork]), optional(choice) if may_stop else choice)
