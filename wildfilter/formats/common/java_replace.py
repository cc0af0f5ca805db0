"""A normaliser's step that replaces each match of a regex, as Java's `replaceAll` does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wildfilter.base.errors import MatchTimeout, ParseError
from wildfilter.base.source import Span, excerpt
from wildfilter.engine.matching.search import Search, regex_search
from wildfilter.language.regexes import read_regex
from wildfilter.model.nodes import URL, Node, Operand, Regex, Wild, all_of, any_of, glob
from wildfilter.model.normaliser import Malformed, Step
from wildfilter.regexes import tree as rx
from wildfilter.regexes.cost import required_texts

_MAX_GROWTH = 8192  # characters; without a limit, a few rules can multiply a URL beyond any memory
_PIECE = re.compile(r"\\(?P<char>.)|\$(?P<digits>[0-9]+)|(?P<text>[^\\$]+)|.", re.DOTALL)


def replacing_step(name: str, pattern: Span, replacement: Span) -> Step:
    tree = read_regex(pattern).tree
    pieces = tuple(_pieces(replacement, sum(isinstance(node, rx.Group) for node in rx.walk(tree))))
    apply = _Replacement(tree, pieces, pattern)
    return Step(name, (tree, pieces), apply, _trigger(tree, pattern), pattern)


def _trigger(tree: rx.Tree, pattern: Span) -> Node:
    """Return a test for the regex, in a form that is quick for one URL and for a column."""
    trees = [tree]
    match rx.items_of(tree):  # columns cannot look behind, and (?<!:)// would suspect every URL
        case [rx.Look(body, negated=True, behind=True), *rest] if members := rx.members_of(body):
            if not rx.contains(body, rx.Group):
                trees = [rx.seq(rx.Anchor.START, *rest), rx.seq(rx.Chars(~members), *rest)]
    texts = (group[0] for group in required_texts(tree) if len(group) == 1)
    guards = [glob([Wild.RUN, each.text, Wild.RUN], True) for each in texts if each.ignore_case]
    found = any_of(Operand(Regex(each), URL, pattern) for each in trees)
    return all_of([*map(Operand, guards), found])


@dataclass(frozen=True)
class _Replacement:
    """Java's `replaceAll`, which unlike Python's `sub` moves on after an empty match."""

    tree: rx.Tree
    pieces: tuple[str | int | None, ...]
    pattern: Span

    @cached_property
    def _search(self) -> Search:
        return regex_search(self.tree, self.pattern)

    def __call__(self, url: str) -> str:
        parts, copied, start, growth = [], 0, 0, 0
        while start <= len(url) and (found := self._search(url, start)):
            if None in self.pieces:
                rule = f"the rule at {self.pattern}, whose substitution is broken"
                raise Malformed(f"a match for {rule}")
            new = [each if isinstance(each, str) else found[each] or "" for each in self.pieces]
            growth += sum(map(len, new)) - len(found[0])
            if growth > _MAX_GROWTH:
                problem = f"this rule adds more than {_MAX_GROWTH:,} characters"
                raise MatchTimeout(f"{self.pattern}: {problem} to {excerpt(url, 200)}")
            parts += [url[copied : found.start()], *new]
            copied = found.end()
            start = copied if found[0] else copied + 1
        return "".join(parts) + url[copied:]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the compiled search, which cannot be pickled."""
        return _Replacement, (self.tree, self.pieces, self.pattern)


def _pieces(replacement: Span, groups: int) -> Iterator[str | int | None]:
    """Split the replacement into texts and group numbers. None marks where Java would throw."""
    for piece in _PIECE.finditer(replacement.text):
        if digits := piece["digits"]:
            length = 1
            while length < len(digits) and int(digits[: length + 1]) <= groups:
                length += 1
            yield int(digits[:length]) if int(digits[:length]) <= groups else None
            yield digits[length:]
        elif replacement.text.startswith("${", piece.start()):
            message = "a group's name in a substitution is unsupported"
            raise ParseError(message, replacement, "use the group's number, as in $1")
        else:
            yield piece["char"] or piece["text"]
