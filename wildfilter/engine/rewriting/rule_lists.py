"""Turns expressions into first-match rules."""

from dataclasses import replace

from wildfilter.engine.rewriting.logic import (
    as_boolean,
    conjuncts,
    cut_at_catch_all,
    disjuncts,
    push_not,
)
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.model import nodes
from wildfilter.model.as_regex import PATHS, site_folder_tree, within
from wildfilter.model.nodes import Node
from wildfilter.regexes.tree import Anchor, Backref, Text, contains, items_of
from wildfilter.regexes.trie import LONG_LIST

#: Up to this many rules in a row are taken for hand-written, and stay one to a line.
MAX_BY_HAND = 200


def with_sites_joined(node: Node) -> Node:
    """Join the site and the path that `site:a.com/docs` has expanded to, into one operand."""
    match node:
        case nodes.Not(child) | nodes.Named(_, child):
            return replace(node, child=with_sites_joined(child))
        case nodes.Or(children):
            return replace(node, children=tuple(map(with_sites_joined, children)))
        case nodes.FirstMatch(rules):
            changed = (nodes.Rule(r.accept, with_sites_joined(r.when), r.span) for r in rules)
            return replace(node, rules=tuple(changed))
        case nodes.And(children):
            parts: list[Node] = []
            for child in children:
                if parts and (joined := _joined(parts[-1], child)):
                    parts[-1] = joined
                else:
                    parts.append(with_sites_joined(child))
            return nodes.all_of(parts)
    return node


def _joined(site: Node, path: Node) -> nodes.Operand | None:
    if not (isinstance(site, nodes.Operand) and isinstance(path, nodes.Operand)):
        return None
    if site.span != path.span or (site.view, path.view) != (nodes.HOST, nodes.PATH):
        return None
    if not (isinstance(site.test, nodes.Site) and isinstance(path.test, nodes.Regex)):
        return None
    names = site.test.names
    match items_of(path.test.tree):
        case [Anchor.START, Text(folder), *_] if folder[0] == "/" and path.test == within(folder):
            if len(names) <= LONG_LIST:
                label = "site:" + ",".join(name + folder for name in names)
                test = nodes.Regex(site_folder_tree(names, folder))
                return nodes.Operand(test, nodes.URL, site.span, label)
    return None


def hosts_and_paths(node: Node) -> tuple[list[nodes.Operand], list[nodes.Operand]] | None:
    """Take apart "any of these hosts and any of these paths", which needs no lookahead."""
    sides = [merge_lists(list(disjuncts(part))) for part in conjuncts(node)]
    if len(sides) != 2:
        return None
    hosts = [each for side in sides for each in _all_on(side, (nodes.HOST,))]
    paths = [each for side in sides for each in _all_on(side, PATHS)]
    regexes = (each.test.tree for each in paths if isinstance(each.test, nodes.Regex))
    if not hosts or not paths or any(contains(tree, Backref) for tree in regexes):
        return None
    return hosts, paths


def _all_on(tests: list[Node], views: tuple[nodes.View, ...]) -> list[nodes.Operand]:
    """Return the tests if all are operands on these views, and otherwise none."""
    operands = [test for test in tests if isinstance(test, nodes.Operand) and test.view in views]
    return operands if len(operands) == len(tests) else []


def reachable_rules(node: Node) -> tuple[list[nodes.Rule], bool]:
    """Turn the filter into rules without a catch-all, and the verdict on everything else."""
    listed = _peel(push_not(with_sites_joined(node)))
    rules, last, _ = cut_at_catch_all(listed.rules, listed.default, matches_everything)
    return rules, last.accept


def _peel(node: Node) -> nodes.FirstMatch:
    """Build rules whose tests are single operands wherever their order can do the job.

    All children of an OR but one become `+` rules, and those of an AND become `-` rules. The child
    left over is the one that gains most from being taken apart in turn.
    """
    if isinstance(node, nodes.Or) and hosts_and_paths(opposite := push_not(node, negate=True)):
        return nodes.FirstMatch((nodes.Rule(False, opposite),), True)
    match node:
        case nodes.Const(value):
            return nodes.FirstMatch((), value)
        case nodes.And() if hosts_and_paths(node):
            return nodes.FirstMatch((nodes.Rule(True, node),), False)
        case nodes.FirstMatch(rules, default):
            kept = [nodes.Rule(r.accept, push_not(as_boolean(r.when)), r.span) for r in rules]
            return nodes.FirstMatch(
                tuple(rule for rule in kept if rule.when != nodes.Const(False)), default
            )
        case nodes.Not(operand):
            return nodes.FirstMatch((nodes.Rule(False, operand),), True)
        case nodes.And(children) | nodes.Or(children):
            accept = isinstance(node, nodes.Or)
            early = [_deciding(child, accept) for child in children]
            final = [_peel(child) for child in children]
            gains = [_cost(a) - _cost(b.rules) for a, b in zip(early, final, strict=True)]
            last = max(reversed(range(len(children))), key=gains.__getitem__)
            before = [rule for at, rules in enumerate(early) if at != last for rule in rules]
            opens = any(e.accept and isinstance(e.when, nodes.Not) for e in final[last].rules)
            if not accept and opens and any(isinstance(e.when, nodes.And) for e in before):
                # Bans of several parts read best alike and in their order, so none is taken apart.
                return nodes.FirstMatch(tuple(rule for rules in early for rule in rules), True)
            return nodes.FirstMatch((*before, *final[last].rules), final[last].default)
    return nodes.FirstMatch((nodes.Rule(True, node),), False)


def _deciding(node: Node, accept: bool) -> tuple[nodes.Rule, ...]:
    """Build rules of one sign that match when the node has that value."""
    return tuple(
        nodes.Rule(accept, test) for test in disjuncts(push_not(as_boolean(node), not accept))
    )


def _cost(rules: tuple[nodes.Rule, ...]) -> int:
    """Count the operands that need lookahead."""
    compound = (
        rule.when for rule in rules if not isinstance(rule.when, nodes.Operand | nodes.Const)
    )
    return sum(1 for test in compound if not hosts_and_paths(test) for _ in nodes.operands_in(test))


def merge_lists(tests: list[Node]) -> list[Node]:
    """Merge the `site:` operands among the children of an OR, and likewise the `ext:` operands."""
    groups: dict[object, list[Node]] = {}
    for at, test in enumerate(tests):
        match test:
            case nodes.Operand(nodes.Site() | nodes.Ext() as listed, view):
                groups.setdefault((isinstance(listed, nodes.Site), view), []).append(test)
            case _:
                groups[at] = [test]
    return [group[0] if len(group) == 1 else _merged(group) for group in groups.values()]


def _merged(group: list[Node]) -> nodes.Operand:
    operands = [node for node in group if isinstance(node, nodes.Operand)]
    items: dict[str, None] = {}
    for operand in operands:
        match operand.test:
            case nodes.Site(listed) | nodes.Ext(listed):
                items.update(dict.fromkeys(listed))
    first = operands[0]
    kind = nodes.Site if isinstance(first.test, nodes.Site) else nodes.Ext
    return nodes.Operand(kind(tuple(items)), first.view, first.span)
