"""Regexes as wildcards and terms, where those say the same on text without control characters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from wildfilter.base.source import NOWHERE
from wildfilter.engine.rewriting.logic import both, either
from wildfilter.engine.rewriting.portable import restated
from wildfilter.model import urls
from wildfilter.model.as_regex import (
    FINAL_DOT,
    PARTS,
    SEGMENT,
    authority_tree,
    site_and_folder,
    url_tree,
    within,
)
from wildfilter.model.nodes import (
    ANYTHING,
    HOST,
    PATH,
    QUERY,
    URL,
    Const,
    Ext,
    Glob,
    Node,
    Operand,
    Piece,
    Regex,
    Site,
    View,
    Wild,
    glob,
    map_operands,
    negation,
)
from wildfilter.model.terms import bound
from wildfilter.model.url_forms import ANY_STRING, UrlForm, end_of
from wildfilter.model.urls import is_extension, is_site_name
from wildfilter.regexes.charset import EVERYTHING, CharSet, chars, has_no_controls
from wildfilter.regexes.expand import expand
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import (
    ANY,
    EMPTY,
    Alt,
    Anchor,
    Atomic,
    Backref,
    Chars,
    Group,
    Look,
    Repeat,
    Text,
    Tree,
    branches_of,
    contains,
    has_letters,
    items_of,
    seq,
    transform,
    walk,
)

#: `.`, `^.`, `.$` and `^.+$`, which are found in every text that is not empty.
_SOME_CHARACTER = (
    ANY,
    seq(Anchor.START, ANY),
    seq(ANY, Anchor.END),
    seq(Anchor.START, Repeat(ANY, 1, None), Anchor.END),
)


def matches_everything(node: Node) -> bool:
    """Tell from its form, without a proof, whether the node is a catch-all such as `*` or `+.`.

    As in `recover`, the empty text and text with control characters do not count.
    """
    if isinstance(node, Operand):
        node = restated(node)
    if not isinstance(node, Operand):
        return node == Const(True)
    if node.view != URL and node.view not in PARTS:  # a URL may have no host
        return False
    if not isinstance(node.test, Regex):
        return node.test == ANYTHING
    tree = canonical(node.test.tree)
    return tree == EMPTY or (tree in _SOME_CHARACTER and node.view == URL)


def recover(node: Node) -> Node:
    """Replace every regex that wildcards or terms can say, and make catch-alls constants."""
    return map_operands(node, _recover_operand)


def _recover_operand(operand: Operand) -> Node:
    if operand.view == URL and matches_everything(operand):
        return Const(True, operand.span)
    if not isinstance(operand.test, Regex) or operand.view.restate:
        return operand
    tree = canonical(operand.test.tree)
    if operand.view == URL:
        node = recover_tree(tree, ANY_STRING)
    else:
        patterns = as_globs(tree) or []
        node = either([Operand(pattern, operand.view) for pattern in patterns] or [operand])
    if isinstance(node, Operand) and isinstance(node.test, Regex):
        return operand  # as its author wrote it
    return map_operands(node, lambda found: replace(found, span=operand.span))


def recover_tree(tree: Tree, form: UrlForm) -> Node:
    """Restate a canonical tree in wildcards and terms, which agree with it on URLs of the form."""
    if tree in (EMPTY, ANY):
        return Const(True)
    if term := _terms(tree, form):
        return term
    if patterns := as_globs(tree):
        return either([Operand(pattern) for pattern in patterns])
    return _taken_apart(tree, form) or Operand(Regex(tree))


def _taken_apart(tree: Tree, form: UrlForm) -> Node | None:
    """Read `^(?=a)(?!b)c` as `^a and not ^b and ^c`, and `a|b` as `a or b`."""

    def any_after(start: Tree, branches: Sequence[Tree]) -> Node:
        return either(recover_tree(canonical(seq(start, branch)), form) for branch in branches)

    def lookahead(look: Look) -> Node:
        branches = branches_of(look.body)
        node = any_after(Anchor.START, branches if _stand_alone(branches) else [look.body])
        return negation(node) if look.negated else node

    if isinstance(tree, Alt):
        return any_after(EMPTY, tree.branches) if _stand_alone(tree.branches) else None
    start, *items = items_of(tree)
    if start is not Anchor.START or not items:
        return None
    looks = list(takewhile(lambda item: isinstance(item, Look) and not item.behind, items))
    rest = seq(*items[len(looks) :])
    if not _stand_alone([*looks, rest]):
        return None
    if not looks:
        return any_after(start, rest.branches) if isinstance(rest, Alt) else None
    tests = [lookahead(look) for look in looks if isinstance(look, Look)]
    return both([*tests, any_after(start, [rest])])


def _stand_alone(trees: Sequence[Tree]) -> bool:
    return all(map(_has_own_groups, trees))


def _has_own_groups(tree: Tree) -> bool:
    """Return whether every backreference in the tree refers to a group in it."""
    groups = {node.number for node in walk(tree) if isinstance(node, Group)}
    return all(node.number in groups for node in walk(tree) if isinstance(node, Backref))


def as_globs(tree: Tree) -> list[Glob] | None:
    """Find patterns that together cover the texts in which the canonical tree is found."""
    patterns = [as_glob(canonical(way)) for way in expand(tree) or []]
    found = [pattern for pattern in patterns if pattern is not None]
    return list(dict.fromkeys(found)) if found and len(found) == len(patterns) else None


def as_glob(tree: Tree) -> Glob | None:
    items = list(items_of(tree))
    before, after = [Wild.RUN], [Wild.RUN]
    if items[:1] == [Anchor.START]:
        before, items = [], items[1:]
    if items[-1:] == [Anchor.END]:
        after, items = [], items[:-1]
    cases = {
        item.ignore_case for item in items if isinstance(item, Text) and has_letters(item.text)
    }
    pieces: list[Piece] = []
    for item in items:
        if isinstance(item, Text) and has_no_controls(item.text):
            pieces.append(item.text)
        elif item == ANY:
            pieces.append(Wild.ONE)
        elif isinstance(item, Repeat) and (item.body, item.least, item.most) == (ANY, 0, None):
            pieces.append(Wild.RUN)
        else:
            return None
    return glob([*before, *pieces, *after], True in cases) if len(cases) < 2 else None


def _terms(tree: Tree, form: UrlForm) -> Node | None:
    """Find the term that was written as this tree, or in a short form, the terms of a trie."""
    if form is ANY_STRING:
        return _term(tree, form) if contains(tree, Look, Alt, Atomic) else None
    if _between(tree, form.scheme, EMPTY) is None:
        return None
    if term := _term(tree, form):
        return term
    terms = []
    for branch in _first_fork(tree, form):
        if (found := _terms(canonical(branch), form)) is None:
            return None
        terms.append(found)
    return either(terms) if terms else None


def _first_fork(tree: Tree, form: UrlForm) -> list[Tree]:
    """Split the tree at its first choice that is not one of the form's own pieces."""
    items = items_of(tree)
    for at, item in enumerate(items):
        if item in (form.user, form.subdomains, FINAL_DOT, form.port, form.host_end):
            continue
        match item:
            case Alt(ways):
                return [seq(*items[:at], way, *items[at + 1 :]) for way in ways]
            case Repeat(body, 0, 1):
                return [seq(*items[:at], way, *items[at + 1 :]) for way in (body, EMPTY)]
    return []


def _term(tree: Tree, form: UrlForm) -> Node | None:
    if found := site_and_folder(tree, form):
        folder = Operand(within(found[1]), PATH)
        return both([Operand(Site(found[0]), HOST), _recover_operand(folder)])
    after = seq(FINAL_DOT, form.port, form.host_end)
    inside = _between(tree, seq(form.scheme, form.subdomains), after)
    names = _literals(inside) if inside else None
    if inside and names and all(map(is_site_name, names)) and _says_the_same(inside, names):
        return Operand(Site(tuple(names)), HOST)
    if form is not ANY_STRING and (depth := _depth(tree, form)):
        return bound("depth", ">", depth - 1, NOWHERE)
    guesses = _guesses(tree, form)
    return next((each for each in guesses if canonical(url_tree(each, form)) == tree), None)


def _depth(tree: Tree, form: UrlForm) -> int:
    """Count the segments that the tree requires, if it tests nothing else."""
    inside = _between(tree, seq(form.scheme, authority_tree(form)), EMPTY)
    match inside:
        case Repeat(body, count, _) if body == SEGMENT:
            return count
    return int(inside == seq(items_of(SEGMENT)[0], Chars(PARTS[PATH][1] - chars("/"))))


def _guesses(tree: Tree, form: UrlForm) -> Iterator[Operand]:
    """Yield the `host:`, `ext:`, `path:` and `query:` terms that the tree might stand for."""
    if inside := _between(tree, seq(form.scheme, form.user), seq(form.port, form.host_end)):
        items = items_of(_opened(branches_of(inside)[0], form.in_host))
        for ending in ([], [Wild.RUN], [Wild.ONE], [Wild.ONE, Wild.RUN]):
            if pattern := as_glob(seq(Anchor.START, *items[:-1], Anchor.END)):
                yield Operand(glob([*pattern.pieces, *ending]), HOST)
    if form is ANY_STRING:
        starts = [(view, PARTS[view][0]) for view in (PATH, QUERY)]
    else:
        to_path = seq(form.scheme, authority_tree(form))
        starts = [(PATH, start) for start in (seq(to_path, Text("/")), to_path, form.scheme)]
    for view, before in starts:
        members = PARTS[view][1]
        closed = _between(tree, before, end_of(members))
        if inside := closed or _between(tree, before, EMPTY):
            yield from _part_guesses(view, _opened(inside, members), closed is not None)


def _part_guesses(view: View, inside: Tree, closed: bool) -> Iterator[Operand]:
    patterns = as_globs(canonical(seq(Anchor.START, inside, Anchor.END if closed else EMPTY)))
    if not patterns:
        return
    if view == PATH:
        yield Operand(Ext(tuple(filter(None, map(_extension, patterns)))), PATH)
    yield Operand(patterns[0], view)


def _extension(pattern: Glob) -> str | None:
    """Return the extension, if the pattern is `*.extension` in any case."""
    match pattern.pieces:
        case [Wild.RUN, str(ending)] if ending[0] == "." and is_extension(ending[1:]):
            return ending[1:] if pattern.ignore_case or not has_letters(ending) else None
    return None


def _between(tree: Tree, before: Tree, after: Tree) -> Tree | None:
    """Return the middle of a tree that starts with `before` and ends with `after`."""
    items, head, tail = items_of(tree), items_of(before), items_of(after)
    if head and isinstance(last := head[-1], Text) and len(items) >= len(head):
        joined = items[len(head) - 1]  # texts that meet are one item
        if isinstance(joined, Text) and joined.text.startswith(last.text) and joined != last:
            rest = replace(joined, text=joined.text.removeprefix(last.text))
            items = (*items[: len(head) - 1], last, rest, *items[len(head) :])
    stop = len(items) - len(tail)
    if stop < len(head) or items[: len(head)] != head or items[stop:] != tail:
        return None
    return seq(*items[len(head) : stop])


def _opened(tree: Tree, members: CharSet) -> Tree:
    """Put "any character" in place of the class that keeps a wildcard inside one URL part."""
    return transform(tree, lambda node: Chars(EVERYTHING) if node == Chars(members) else node)


def _literals(tree: Tree) -> list[str] | None:
    """List the texts that the tree stands for, in lower case, if it stands for nothing else."""
    ways = expand(transform(tree, _lower_letter)) or [ANY]
    texts = [way.text for way in ways if isinstance(way, Text)]
    return texts if len(texts) == len(ways) else None


def _lower_letter(tree: Tree) -> Tree:
    if isinstance(tree, Chars) and 0 < len(tree.members) < 5:
        folded = set(urls.fold_case("".join(tree.members)))
        return Text(folded.pop()) if len(folded) == 1 else tree
    return tree


def _says_the_same(tree: Tree, names: list[str]) -> bool:
    """Return whether the tree takes the names in every case, as `site:` does."""
    for node in walk(tree):
        if isinstance(node, Text) and not node.ignore_case and has_letters(node.text):
            return False
        if isinstance(node, Text) and any(_has_cases(char) for char in node.text):
            return False
        if isinstance(node, Chars):
            letter = urls.fold_case(chr(node.members.bounds[0]))
            if letter.isascii() or set(node.members) != set(urls.cases_of(letter)):
                return False
    return all(name == urls.fold_case(name) for name in names)


def _has_cases(char: str) -> bool:
    return not char.isascii() and urls.cases_of(char) != char
