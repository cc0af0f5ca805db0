"""Turns expressions into first-match rules."""

from dataclasses import replace

from wildfilter.engine.rewriting.logic import as_boolean, cut_at_catch_all, disjuncts, push_not
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.model.as_regex import site_folder_tree, within
from wildfilter.model.nodes import (
    HOST,
    PATH,
    URL,
    And,
    Const,
    Ext,
    FirstMatch,
    Named,
    Node,
    Not,
    Operand,
    Or,
    Regex,
    Rule,
    Site,
    all_of,
    operands_in,
)
from wildfilter.regexes.tree import Anchor, Text, items_of
from wildfilter.regexes.trie import LONG_LIST

#: Up to this many rules in a row are taken for hand-written, and stay one to a line.
MAX_BY_HAND = 200


def with_sites_joined(node: Node) -> Node:
    """Join the site and the path that `site:a.com/docs` has expanded to, into one operand."""
    match node:
        case Not(child) | Named(_, child):
            return replace(node, child=with_sites_joined(child))
        case Or(children):
            return replace(node, children=tuple(map(with_sites_joined, children)))
        case FirstMatch(rules):
            changed = (Rule(r.accept, with_sites_joined(r.when), r.span) for r in rules)
            return replace(node, rules=tuple(changed))
        case And(children):
            parts: list[Node] = []
            for child in children:
                if parts and (joined := _joined(parts[-1], child)):
                    parts[-1] = joined
                else:
                    parts.append(with_sites_joined(child))
            return all_of(parts)
    return node


def _joined(site: Node, path: Node) -> Operand | None:
    if not (isinstance(site, Operand) and isinstance(path, Operand) and site.span == path.span):
        return None
    if (site.view, path.view) != (HOST, PATH):
        return None
    if not (isinstance(site.test, Site) and isinstance(path.test, Regex)):
        return None
    names = site.test.names
    match items_of(path.test.tree):
        case [Anchor.START, Text(folder), *_] if folder[0] == "/" and path.test == within(folder):
            if len(names) <= LONG_LIST:
                label = "site:" + ",".join(name + folder for name in names)
                return Operand(Regex(site_folder_tree(names, folder)), URL, site.span, label)
    return None


def reachable_rules(node: Node) -> tuple[list[Rule], bool]:
    """Turn the filter into rules without a catch-all, and the verdict on everything else."""
    listed = _peel(push_not(with_sites_joined(node)))
    rules, last, _ = cut_at_catch_all(listed.rules, listed.default, matches_everything)
    return rules, last.accept


def _peel(node: Node) -> FirstMatch:
    """Build rules whose tests are single operands wherever their order can do the job.

    All children of an OR but one become `+` rules, and those of an AND become `-` rules. The child
    left over is the one that gains most from being taken apart in turn.
    """
    match node:
        case Const(value):
            return FirstMatch((), value)
        case FirstMatch(rules, default):
            kept = [Rule(r.accept, push_not(as_boolean(r.when)), r.span) for r in rules]
            return FirstMatch(tuple(rule for rule in kept if rule.when != Const(False)), default)
        case Not(operand):
            return FirstMatch((Rule(False, operand),), True)
        case And(children) | Or(children):
            accept = isinstance(node, Or)
            early = [_deciding(child, accept) for child in children]
            final = [_peel(child) for child in children]
            gains = [_cost(a) - _cost(b.rules) for a, b in zip(early, final, strict=True)]
            last = max(reversed(range(len(children))), key=gains.__getitem__)
            before = [rule for at, rules in enumerate(early) if at != last for rule in rules]
            return FirstMatch((*before, *final[last].rules), final[last].default)
    return FirstMatch((Rule(True, node),), False)


def _deciding(node: Node, accept: bool) -> tuple[Rule, ...]:
    """Build rules of one sign that match when the node has that value."""
    return tuple(Rule(accept, test) for test in disjuncts(push_not(as_boolean(node), not accept)))


def _cost(rules: tuple[Rule, ...]) -> int:
    """Count the operands that need lookahead."""
    compound = (rule.when for rule in rules if not isinstance(rule.when, Operand | Const))
    return sum(1 for test in compound for _ in operands_in(test))


def merge_lists(tests: list[Node]) -> list[Node]:
    """Merge the `site:` operands among the children of an OR, and likewise the `ext:` operands."""
    groups: dict[object, list[Node]] = {}
    for at, test in enumerate(tests):
        match test:
            case Operand(Site() | Ext() as listed, view):
                groups.setdefault((isinstance(listed, Site), view), []).append(test)
            case _:
                groups[at] = [test]
    return [group[0] if len(group) == 1 else _merged(group) for group in groups.values()]


def _merged(group: list[Node]) -> Operand:
    operands = [node for node in group if isinstance(node, Operand)]
    items: dict[str, None] = {}
    for operand in operands:
        match operand.test:
            case Site(listed) | Ext(listed):
                items.update(dict.fromkeys(listed))
    first = operands[0]
    kind = Site if isinstance(first.test, Site) else Ext
    return Operand(kind(tuple(items)), first.view, first.span)
