"""Splits a filter into its smallest patterns, in one spelling each, so that equal ones cancel."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from wildfilter.base.errors import Inexpressible
from wildfilter.engine.matching.index import required_in_url
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.rewriting.logic import start_of
from wildfilter.engine.rewriting.portable import portable
from wildfilter.engine.rewriting.recover import as_glob, recover
from wildfilter.model import nodes
from wildfilter.model.as_regex import url_tree
from wildfilter.model.blocklists.site_list import MAX_UNPACKED_ENTRIES, SiteList, size_of
from wildfilter.model.nodes import Node
from wildfilter.regexes import tree as rx
from wildfilter.regexes.automaton import Automaton, Budget
from wildfilter.regexes.bounds import narrowed, widened
from wildfilter.regexes.expand import expand
from wildfilter.regexes.samples import sample
from wildfilter.regexes.simplify import canonical


def atomised(operand: nodes.Operand) -> Node:
    """Rewrite the operand as a formula over atoms, which agrees within its assumptions."""
    if is_long_list(operand):
        return operand
    try:
        basic = portable(operand)
    except Inexpressible:  # such as too large a number; then only the matcher can judge it
        return operand
    return nodes.map_operands(recover(nodes.map_operands(basic, _on_whole_url)), _split)


def is_long_list(operand: nodes.Operand) -> bool:
    """Tell whether a list is so long that it stays one atom, which only the matcher can judge."""
    return isinstance(operand.test, SiteList) and size_of(operand.test) > MAX_UNPACKED_ENTRIES


def _on_whole_url(operand: nodes.Operand) -> nodes.Operand:
    """Restate an operand as its translation will read back, so that the two cancel in a proof.

    That is a regex on the whole URL where it tests path and query together, or has a backreference,
    since `recover` finds no term for those.
    """
    test = operand.test
    refers_back = isinstance(test, nodes.Regex) and rx.contains(test.tree, rx.Backref)
    if operand.view == nodes.PATH_AND_QUERY or (refers_back and operand.view != nodes.URL):
        with suppress(Inexpressible):  # then it stays as it is, and only the matcher knows it
            return nodes.Operand(nodes.Regex(url_tree(operand)), nodes.URL, operand.span)
    return operand


def _split(operand: nodes.Operand) -> Node:
    """Split a list into its items, and a regex into its ways: one for each choice of branches."""
    match operand.test:
        case nodes.Site(names):
            return nodes.any_of(replace(operand, test=nodes.Site((name,))) for name in names)
        case nodes.Ext() as test:
            return nodes.any_of(nodes.endings(operand, test))
        case nodes.Regex(tree):
            tree = canonical(tree)
            if _is_better_whole(tree):
                return _way(operand, tree)
            ways = [_renumbered(tree)] if rx.contains(tree, rx.Backref) else expand(tree)
            trees = [tree] if ways is None else map(canonical, ways)
            return nodes.any_of(_way(operand, way) for way in trees)
    return operand


def _is_better_whole(tree: rx.Tree) -> bool:
    """Tell whether it opens with a choice of schemes, and goes on with runs of limited sets.

    Its ways would be many, and none a wildcard pattern that cancels against another.
    """
    match rx.items_of(tree):
        case [
            rx.Anchor.START,
            (rx.Alt() as choice) | rx.Repeat(rx.Alt() as choice, 0, 1),
            *rest,
        ] if all(
            isinstance(way, rx.Text) and way.text.endswith("://")
            for way in expand(choice) or [choice]
        ):
            has_run = any(isinstance(each, rx.Repeat) and each != rx.ANY_RUN for each in rest)
            return has_run and not rx.contains(tree, rx.Backref)
    return False


def _renumbered(tree: rx.Tree) -> rx.Tree:
    """Count the groups from 1, as they are in a regex that was not joined to others."""
    old = dict.fromkeys(
        each.number for each in rx.walk(tree) if isinstance(each, rx.Group | rx.Backref)
    )
    new = {number: at for at, number in enumerate(old, 1)}

    def renumber(node: rx.Tree) -> rx.Tree:
        if isinstance(node, rx.Group | rx.Backref):
            return replace(node, number=new[node.number])
        return node

    return rx.transform(tree, renumber)


def _way(operand: nodes.Operand, tree: rx.Tree) -> Node:
    way = replace(operand, test=as_glob(tree) or nodes.Regex(_with_slash_moved(tree)))
    return recover(way) if rx.contains(tree, rx.Atomic) else way  # a trie can hide path: terms


def _with_slash_moved(tree: rx.Tree) -> rx.Tree:
    """Move a slash from the end of a cased text to the caseless one after it (it has no case)."""
    match rx.items_of(tree):
        case [rx.Anchor.START, rx.Text(head, False), rx.Text(tail, True), *rest] if head[-1] == "/":
            return rx.seq(rx.Anchor.START, rx.text(head[:-1]), rx.Text(f"/{tail}", True), *rest)
    return tree


class Anchoring(IntEnum):
    """Where in a URL an atom matches."""

    START = 0
    ANYWHERE = 1
    END = 2


class Bounds(NamedTuple):
    """Automata for a subset and a superset of an atom's matches. Mostly both are exact."""

    narrow: Automaton
    wide: Automaton


@dataclass(frozen=True)
class Atom:
    operand: nodes.Operand
    budget: Budget

    def holds(self, url: str) -> bool:
        """Ask the matcher, which is exact even where no automaton can follow the pattern."""
        return self._needed in url.casefold() and evaluate(self.operand, url)

    @cached_property
    def _needed(self) -> str:
        texts = [group[0].text for group in required_in_url(self.operand) if len(group) == 1]
        return max(texts, key=len, default="").casefold()

    @cached_property
    def tree(self) -> rx.Tree | None:
        try:
            tree = url_tree(self.operand)
        except Inexpressible:
            return None
        return tree if self.operand.view == nodes.URL else canonical(tree)

    @cached_property
    def start(self) -> str:
        """The text that every URL that it matches starts with."""
        return start_of(self.operand)

    @cached_property
    def sample(self) -> str:
        if isinstance(self.operand.test, SiteList):
            listing = self.operand.test.listings[0]
            name, path = (next(iter(listing.packed)), "") if listing.packed else listing.entries[0]
            return f"http://{name}{path or '/'}"
        text = sample(self.tree or rx.EMPTY, wildcard=".")
        return re.sub("^a://", "http://", text) if self.operand.view == nodes.HOST else text

    @cached_property
    def anchoring(self) -> Anchoring:
        tree = self.tree or rx.EMPTY
        if rx.is_anchored(tree):
            return Anchoring.START
        return Anchoring.END if rx.items_of(tree)[-1:] == (rx.Anchor.END,) else Anchoring.ANYWHERE

    @cached_property
    def bounds(self) -> Bounds:
        if self.tree is not None and not rx.contains(self.tree, rx.Backref):
            trees = [self.tree]
        else:
            trees = [narrowed(self.tree), widened(self.tree)] if self.tree else [rx.NEVER, rx.EMPTY]
        try:
            automata = [Automaton(tree, self.budget) for tree in trees]
        except Inexpressible:
            automata = [Automaton(tree, self.budget) for tree in (rx.NEVER, rx.EMPTY)]
        return Bounds(automata[0], automata[-1])
