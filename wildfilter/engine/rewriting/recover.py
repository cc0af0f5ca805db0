"""Regexes as wildcards and terms, where those say the same on text without control characters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from wildfilter.base.source import NOWHERE
from wildfilter.engine.rewriting.logic import both, either
from wildfilter.engine.rewriting.portable import restated
from wildfilter.model import nodes, urls
from wildfilter.model.as_regex import (
    FINAL_DOT,
    PARTS,
    SEGMENT,
    authority_tree,
    site_and_folder,
    url_tree,
    within,
)
from wildfilter.model.nodes import Node
from wildfilter.model.terms import bound
from wildfilter.model.url_forms import ANY_STRING, UrlForm, end_of
from wildfilter.model.urls import is_extension, is_site_name
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import CharSet, chars, has_no_controls
from wildfilter.regexes.expand import expand
from wildfilter.regexes.simplify import canonical

#: `.`, `^.`, `.$` and `^.+$`, which are found in every text that is not empty.
_SOME_CHARACTER = (
    rx.ANY,
    rx.seq(rx.Anchor.START, rx.ANY),
    rx.seq(rx.ANY, rx.Anchor.END),
    rx.seq(rx.Anchor.START, rx.Repeat(rx.ANY, 1, None), rx.Anchor.END),
)


def matches_everything(node: Node) -> bool:
    """Tell from its form, without a proof, whether the node is a catch-all such as `*` or `+.`.

    As in `recover`, the empty text and text with control characters do not count.
    """
    if isinstance(node, nodes.Operand):
        node = restated(node)
    if not isinstance(node, nodes.Operand):
        return node == nodes.Const(True)
    if node.view != nodes.URL and node.view not in PARTS:  # a URL may have no host
        return False
    if not isinstance(node.test, nodes.Regex):
        return node.test == nodes.ANYTHING
    tree = canonical(node.test.tree)
    return tree == rx.EMPTY or (tree in _SOME_CHARACTER and node.view == nodes.URL)


def recover(node: Node) -> Node:
    """Replace every regex that wildcards or terms can say, and make catch-alls constants."""
    return nodes.map_operands(node, _recover_operand)


def _recover_operand(operand: nodes.Operand) -> Node:
    if operand.view == nodes.URL and matches_everything(operand):
        return nodes.Const(True, operand.span)
    if not isinstance(operand.test, nodes.Regex) or operand.view.restate:
        return operand
    tree = canonical(operand.test.tree)
    if operand.view == nodes.URL:
        node = recover_tree(tree, ANY_STRING)
    else:
        patterns = as_globs(tree) or []
        node = either([nodes.Operand(pattern, operand.view) for pattern in patterns] or [operand])
    if isinstance(node, nodes.Operand) and isinstance(node.test, nodes.Regex):
        return operand  # as its author wrote it
    return nodes.map_operands(node, lambda found: replace(found, span=operand.span))


def recover_tree(tree: rx.Tree, form: UrlForm) -> Node:
    """Restate a canonical tree in wildcards and terms, which agree with it on URLs of the form."""
    if tree in (rx.EMPTY, rx.ANY):
        return nodes.Const(True)
    if term := _terms(tree, form):
        return term
    if patterns := as_globs(tree):
        return either([nodes.Operand(pattern) for pattern in patterns])
    return _taken_apart(tree, form) or nodes.Operand(nodes.Regex(tree))


def _taken_apart(tree: rx.Tree, form: UrlForm) -> Node | None:
    """Read `^(?=a)(?!b)c` as `^a and not ^b and ^c`, and `a|b` as `a or b`."""

    def any_after(start: rx.Tree, branches: Sequence[rx.Tree]) -> Node:
        return either(recover_tree(canonical(rx.seq(start, branch)), form) for branch in branches)

    def lookahead(look: rx.Look) -> Node:
        branches = rx.branches_of(look.body)
        node = any_after(rx.Anchor.START, branches if _stand_alone(branches) else [look.body])
        return nodes.negation(node) if look.negated else node

    if isinstance(tree, rx.Alt):
        return any_after(rx.EMPTY, tree.branches) if _stand_alone(tree.branches) else None
    start, *items = rx.items_of(tree)
    if start is not rx.Anchor.START or not items:
        return None
    looks = list(takewhile(lambda item: isinstance(item, rx.Look) and not item.behind, items))
    rest = rx.seq(*items[len(looks) :])
    if not _stand_alone([*looks, rest]):
        return None
    if not looks:
        return any_after(start, rest.branches) if isinstance(rest, rx.Alt) else None
    tests = [lookahead(look) for look in looks if isinstance(look, rx.Look)]
    return both([*tests, any_after(start, [rest])])


def _stand_alone(trees: Sequence[rx.Tree]) -> bool:
    """Tell whether each tree has the groups that its backreferences refer to."""
    for tree in trees:
        groups = {node.number for node in rx.walk(tree) if isinstance(node, rx.Group)}
        if any(isinstance(n, rx.Backref) and n.number not in groups for n in rx.walk(tree)):
            return False
    return True


def as_globs(tree: rx.Tree) -> list[nodes.Glob] | None:
    """Find patterns that together cover the texts in which the canonical tree is found."""
    patterns = [as_glob(canonical(way)) for way in expand(tree) or []]
    found = [pattern for pattern in patterns if pattern is not None]
    return list(dict.fromkeys(found)) if found and len(found) == len(patterns) else None


def as_glob(tree: rx.Tree) -> nodes.Glob | None:
    """Find the one pattern that covers the texts in which the canonical tree is found."""
    items = list(rx.items_of(tree))
    before, after = [nodes.Wild.RUN], [nodes.Wild.RUN]
    if items[:1] == [rx.Anchor.START]:
        before, items = [], items[1:]
    if items[-1:] == [rx.Anchor.END]:
        after, items = [], items[:-1]
    cases = {
        item.ignore_case
        for item in items
        if isinstance(item, rx.Text) and rx.has_letters(item.text)
    }
    pieces: list[nodes.Piece] = []
    for item in items:
        if isinstance(item, rx.Text) and has_no_controls(item.text):
            pieces.append(item.text)
        elif item == rx.ANY:
            pieces.append(nodes.Wild.ONE)
        elif isinstance(item, rx.Repeat) and replace(item, lazy=False) == rx.ANY_RUN:
            pieces.append(nodes.Wild.RUN)
        else:
            return None
    return nodes.glob([*before, *pieces, *after], True in cases) if len(cases) < 2 else None


def _terms(tree: rx.Tree, form: UrlForm) -> Node | None:
    """Find the term that a writer spelt as this tree. A short form may be a trie of several."""
    if form is ANY_STRING:
        return _term(tree, form) if rx.contains(tree, rx.Look, rx.Alt, rx.Atomic) else None
    if _between(tree, form.scheme, rx.EMPTY) is None:
        return None
    if term := _term(tree, form) or _host_and_path(tree, form):
        return term
    terms = []
    for branch in _first_fork(tree, form):
        if (found := _terms(canonical(branch), form)) is None:
            return None
        terms.append(found)
    return either(terms) if terms else None


def _host_and_path(tree: rx.Tree, form: UrlForm) -> Node | None:
    """Find the terms of a tree that tests the host up to the port, and the path after it."""
    items = rx.items_of(tree)
    if form.port not in items[:-1]:
        return None
    at = items.index(form.port) + 1
    rest = rx.seq(*items[at:])
    is_path = all(isinstance(way, rx.Text) and way.text[0] == "/" for way in _starts(rest))
    if not is_path or rest == form.host_end:
        return None
    hosts = _terms(rx.seq(*items[:at], form.host_end), form)
    if not hosts or any(each.view != nodes.HOST for each in nodes.operands_in(hosts)):
        return None
    paths = _terms(canonical(rx.seq(form.scheme, authority_tree(form), rest)), form)
    return both([hosts, paths]) if paths else None


def _starts(tree: rx.Tree) -> list[rx.Tree]:
    """List the items with which a match of the tree can start."""
    match rx.items_of(tree):
        case [rx.Alt(branches), *_]:
            return [start for branch in branches for start in _starts(branch)]
        case [rx.Repeat(body, minimum), *_] if minimum:
            return _starts(body)
        case [first, *_]:
            return [first]
    return [tree]


def _first_fork(tree: rx.Tree, form: UrlForm) -> list[rx.Tree]:
    """Split the tree at its first choice that is not one of the form's own pieces."""
    items = rx.items_of(tree)
    own = (form.user, form.subdomains, FINAL_DOT, form.port, form.host_end)
    for at, item in enumerate(items):
        if item in own or at < len(rx.items_of(form.scheme)):
            continue
        match item:
            case rx.Alt(ways):
                return [rx.seq(*items[:at], way, *items[at + 1 :]) for way in ways]
            case rx.Repeat(body, 0, 1):
                return [rx.seq(*items[:at], way, *items[at + 1 :]) for way in (body, rx.EMPTY)]
    return []


def _term(tree: rx.Tree, form: UrlForm) -> Node | None:
    """Find the single term that a writer spelt as this tree, for URLs of the form."""
    if found := site_and_folder(tree, form):
        site = nodes.Operand(nodes.Site(found[0]), nodes.HOST)
        if form.has_path and found[1] == "/":
            return site
        return both([site, _recover_operand(nodes.Operand(within(found[1]), nodes.PATH))])
    after = rx.seq(FINAL_DOT, form.port, form.host_end)
    inside = _between(tree, rx.seq(form.scheme, form.subdomains), after)
    names = _literals(inside) if inside else None
    if inside and names and all(map(is_site_name, names)) and _says_the_same(inside, names):
        return nodes.Operand(nodes.Site(tuple(names)), nodes.HOST)
    if form is not ANY_STRING and (depth := _depth(tree, form)):
        return bound("depth", ">", depth - 1, NOWHERE)
    guesses = _guesses(tree, form)
    return next((each for each in guesses if canonical(url_tree(each, form)) == tree), None)


def _depth(tree: rx.Tree, form: UrlForm) -> int:
    """Count the segments that the tree requires, if it tests nothing else."""
    inside = _between(tree, rx.seq(form.scheme, authority_tree(form)), rx.EMPTY)
    match inside:
        case rx.Repeat(body, count, _) if body == SEGMENT:
            return count
    one_segment = rx.seq(rx.items_of(SEGMENT)[0], rx.Chars(PARTS[nodes.PATH][1] - chars("/")))
    return 1 if inside == one_segment else 0


def _guesses(tree: rx.Tree, form: UrlForm) -> Iterator[nodes.Operand]:
    """Yield the `host:`, `ext:`, `path:` and `query:` terms that the tree might stand for."""
    if inside := _between(tree, rx.seq(form.scheme, form.user), rx.seq(form.port, form.host_end)):
        items = rx.items_of(_opened(rx.branches_of(inside)[0], form.in_host))
        for ending in ([], [nodes.Wild.RUN], [nodes.Wild.ONE], [nodes.Wild.ONE, nodes.Wild.RUN]):
            if pattern := as_glob(rx.seq(rx.Anchor.START, *items[:-1], rx.Anchor.END)):
                yield nodes.Operand(nodes.glob([*pattern.pieces, *ending]), nodes.HOST)
    if form is ANY_STRING:
        starts = [(view, PARTS[view][0]) for view in (nodes.PATH, nodes.QUERY)]
    else:
        to_path = rx.seq(form.scheme, authority_tree(form))
        starts = [
            (nodes.PATH, start) for start in (rx.seq(to_path, rx.Text("/")), to_path, form.scheme)
        ]
    for view, before in starts:
        members = PARTS[view][1]
        closed = _between(tree, before, end_of(members))
        if inside := closed or _between(tree, before, rx.EMPTY):
            yield from _part_guesses(view, _opened(inside, members), closed is not None)


def _part_guesses(view: nodes.View, inside: rx.Tree, closed: bool) -> Iterator[nodes.Operand]:
    patterns = as_globs(
        canonical(rx.seq(rx.Anchor.START, inside, rx.Anchor.END if closed else rx.EMPTY))
    )
    if not patterns:
        return
    if view == nodes.PATH:
        yield nodes.Operand(nodes.Ext(tuple(filter(None, map(_extension, patterns)))), nodes.PATH)
    yield nodes.Operand(patterns[0], view)


def _extension(pattern: nodes.Glob) -> str | None:
    """Return the extension, if the pattern is `*.extension` in any case."""
    match pattern.pieces:
        case [nodes.Wild.RUN, str(ending)] if ending[0] == "." and is_extension(ending[1:]):
            return ending[1:] if pattern.ignore_case or not rx.has_letters(ending) else None
    return None


def _between(tree: rx.Tree, before: rx.Tree, after: rx.Tree) -> rx.Tree | None:
    """Return the middle of a tree that starts with `before` and ends with `after`."""
    items, head, tail = rx.items_of(tree), rx.items_of(before), rx.items_of(after)
    if head and isinstance(last := head[-1], rx.Text) and len(items) >= len(head):
        joined = items[len(head) - 1]  # texts that meet are one item
        if isinstance(joined, rx.Text) and joined.text.startswith(last.text) and joined != last:
            rest = replace(joined, text=joined.text.removeprefix(last.text))
            items = (*items[: len(head) - 1], last, rest, *items[len(head) :])
    stop = len(items) - len(tail)
    if stop < len(head) or items[: len(head)] != head or items[stop:] != tail:
        return None
    return rx.seq(*items[len(head) : stop])


def _opened(tree: rx.Tree, members: CharSet) -> rx.Tree:
    """Put "any character" in place of the class that keeps a wildcard inside one URL part."""
    return rx.transform(tree, lambda node: rx.ANY if node == rx.Chars(members) else node)


def _literals(tree: rx.Tree) -> list[str] | None:
    """List the texts that the tree stands for, in lower case, if it stands for nothing else."""
    ways = expand(rx.transform(tree, _lower_letter)) or [rx.ANY]
    texts = [way.text for way in ways if isinstance(way, rx.Text)]
    return texts if len(texts) == len(ways) else None


def _lower_letter(tree: rx.Tree) -> rx.Tree:
    if isinstance(tree, rx.Chars) and 0 < len(tree.members) < 5:
        folded = set(urls.fold_case("".join(tree.members)))
        return rx.Text(folded.pop()) if len(folded) == 1 else tree
    return tree


def _says_the_same(tree: rx.Tree, names: list[str]) -> bool:
    """Return whether the tree takes the names in every case, as `site:` does."""
    for node in rx.walk(tree):
        if isinstance(node, rx.Text) and not node.ignore_case and rx.has_letters(node.text):
            return False
        if isinstance(node, rx.Text) and any(map(_has_cases, node.text)):
            return False
        if isinstance(node, rx.Chars):
            letter = urls.fold_case(chr(node.members.bounds[0]))
            if letter.isascii() or set(node.members) != set(urls.cases_of(letter)):
                return False
    return all(name == urls.fold_case(name) for name in names)


def _has_cases(char: str) -> bool:
    return not char.isascii() and urls.cases_of(char) != char
