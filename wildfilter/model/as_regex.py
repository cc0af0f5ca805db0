"""Builds an operand's regex tree: over its subject, or over a whole URL of some form."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from wildfilter.base.errors import Inexpressible
from wildfilter.model import nodes, urls
from wildfilter.model.measures import depth_required
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import ANY_STRING, AUTHORITY, SCHEME, UrlForm, end_of
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import CharSet, ascii_lower, chars
from wildfilter.regexes.edges import consuming, split_by_start, union
from wildfilter.regexes.expand import expand, from_start
from wildfilter.regexes.simplify import canonical, for_search
from wildfilter.regexes.trie import choice

_IN_ADDRESS = chars(urls.ADDRESS_CHARACTERS)
_IN_PATH, _IN_QUERY = ~chars(urls.PATH_ENDS), ~chars(urls.QUERY_ENDS)
_DOT, _SLASH = rx.Text("."), rx.Text("/")
_PATH_RUN = rx.star(rx.Chars(_IN_PATH))

FINAL_DOT = rx.optional(_DOT)
SEGMENT = rx.seq(rx.Repeat(_SLASH, 1, None), rx.Repeat(rx.Chars(_IN_PATH - chars("/")), 1, None))
#: Atomic, so that backtracking cannot hand a piece of the scheme or host to the path.
_BEFORE_PATH = rx.seq(
    rx.Anchor.START,
    rx.Atomic(rx.optional(SCHEME)),
    rx.Atomic(rx.optional(rx.seq(rx.Text("//"), rx.Atomic(AUTHORITY)))),
)
_BEFORE_QUERY = rx.seq(rx.Anchor.START, _PATH_RUN)

PATHS = (nodes.PATH, nodes.PATH_AND_QUERY)
#: For each part of the URL: what precedes it in any string, and what it is made of.
PARTS = {
    nodes.PATH: (_BEFORE_PATH, _IN_PATH),
    nodes.PATH_AND_QUERY: (_BEFORE_PATH, _IN_QUERY),
    nodes.QUERY: (rx.seq(_BEFORE_QUERY, rx.Text("?")), _IN_QUERY),
}


def subject_tree(test: nodes.Test) -> rx.Tree:
    """Build a tree that is found in exactly the subjects that pass the test."""
    match test:
        case nodes.Regex(tree):
            return tree
        case nodes.Glob(pieces, ignore_case):
            start = rx.EMPTY if pieces[:1] == (nodes.Wild.RUN,) else rx.Anchor.START
            end = rx.EMPTY if pieces[-1:] == (nodes.Wild.RUN,) else rx.Anchor.END
            return for_search(rx.seq(start, *[_piece(piece, ignore_case) for piece in pieces], end))
        case nodes.Site(names):
            listed = choice([rx.text(name) for name in names])
            return rx.seq(rx.alt(rx.Anchor.START, _DOT), listed, rx.Anchor.END)
        case nodes.Ext(extensions):
            listed = choice([rx.text(ending, True) for ending in extensions])
            return rx.seq(_DOT, listed, rx.Anchor.END)
        case nodes.Term():
            raise Inexpressible("only the expansion of this term can be written as a regex")


def pieces_tree(
    pieces: Sequence[nodes.Piece], members: CharSet, text: Callable[[str], rx.Tree]
) -> rx.Tree:
    """Match a pattern within a part of the URL that is made of `members`. `text` builds a text."""
    if any(char not in members for piece in pieces if isinstance(piece, str) for char in piece):
        return rx.NEVER
    wildcards = {nodes.Wild.ONE: rx.Chars(members), nodes.Wild.RUN: rx.star(rx.Chars(members))}
    return rx.seq(*[text(each) if isinstance(each, str) else wildcards[each] for each in pieces])


def url_tree(operand: nodes.Operand, form: UrlForm = ANY_STRING) -> rx.Tree:
    """Build a tree that is found in exactly those URLs of the form that the operand matches."""
    test, view = operand.test, operand.view
    if view == nodes.URL:
        found = _joined_site(operand) if form is not ANY_STRING else None
        return site_folder_tree(*found, form) if found else subject_tree(test)
    if view == nodes.HOST:
        return rx.seq(form.scheme, _host(operand, form), form.port, form.host_end)
    if view not in PARTS:
        raise Inexpressible(f"no regex can test the {view.name}")
    if form is ANY_STRING or not _depends_on_form(operand):
        return part_tree(operand, PARTS[view][0])
    match rx.items_of(part_tree(operand, rx.EMPTY)):
        case [run, rx.Text(start) as first, *rest] if run == _PATH_RUN and start.startswith("/"):
            return rx.seq(form.scheme, run, first, *rest)  # the authority has no slash to match
    return rx.seq(form.scheme, authority_tree(form), path_tree(operand, form))


def form_assumptions(node: Node, form: UrlForm) -> tuple[nodes.Assumption, ...]:
    """Return what the node's trees for this form assume. Wildcards and regexes assume nothing."""
    if form.assumption and any(map(_depends_on_form, nodes.operands_in(node))):
        return (form.assumption,)
    return ()


def authority_tree(form: UrlForm) -> rx.Tree:
    """Match the user info, host and port of a URL of a form other than `ANY_STRING`."""
    return rx.star(rx.Chars(~_authority_ends(form)))


def host_and_path_tree(
    hosts: Sequence[nodes.Operand], paths: Sequence[nodes.Operand], form: UrlForm
) -> rx.Tree:
    """Build a tree for any of the hosts with any of the paths, which needs no lookahead."""
    host = rx.alt(*[_host(operand, form) for operand in hosts])
    return rx.seq(
        form.scheme, host, form.port, rx.alt(*[path_tree(operand, form) for operand in paths])
    )


def address_tree(addresses: rx.Tree) -> rx.Tree:
    """Build a tree that is found in the URLs whose host is one of these IPv4 addresses."""
    form = ANY_STRING
    return rx.seq(form.scheme, form.user, addresses, FINAL_DOT, form.port, form.host_end)


def within(folder: str) -> nodes.Regex:
    """Build the test for a path that is the folder, or lies below it."""
    end = rx.EMPTY if folder.endswith("/") else rx.alt(_SLASH, rx.Anchor.END)
    return nodes.Regex(rx.seq(rx.Anchor.START, rx.text(folder), end))


def site_folder_tree(names: tuple[str, ...], folder: str, form: UrlForm = ANY_STRING) -> rx.Tree:
    """Build the tree of a term such as `site:a.com/docs`."""
    return host_and_path_tree(
        [nodes.Operand(nodes.Site(names), nodes.HOST)],
        [nodes.Operand(within(folder), nodes.PATH)],
        form,
    )


def site_and_folder(
    tree: rx.Tree, form: UrlForm = ANY_STRING
) -> tuple[tuple[str, ...], str] | None:
    """Find the names and the folder for which `site_folder_tree` gives this tree."""
    items, start = rx.items_of(tree), rx.items_of(rx.seq(form.scheme, form.subdomains))
    if items[: len(start)] != start:
        return None
    match items[len(start) :]:
        case [listed, _, port, rx.Text(folder), *_] if port == form.port and folder.startswith("/"):
            names = tuple(way.text for way in expand(listed) or [] if isinstance(way, rx.Text))
            is_site = names and all(urls.is_site_name(name) for name in names)
            if is_site and urls.fold_case("".join(names)) == "".join(names):
                return (names, folder) if site_folder_tree(names, folder, form) == tree else None
    return None


def part_tree(operand: nodes.Operand, before: rx.Tree) -> rx.Tree:
    """Build the tree of an operand on the path or the query, to follow what `before` matches."""
    test, view = operand.test, operand.view
    members = PARTS[view][1]
    inner = canonical(test.tree) if isinstance(test, nodes.Regex) else subject_tree(test)
    tree = rx.seq(before, _confined(from_start(inner), members))
    if view == nodes.QUERY and test in (nodes.Glob(()), nodes.Glob((nodes.Wild.RUN,))):
        return rx.alt(tree, rx.seq(_BEFORE_QUERY, end_of(_IN_QUERY)))
    return tree


def _depends_on_form(operand: nodes.Operand) -> bool:
    if operand.view in PATHS:
        # The prover knows a backreference only in the very tree that it came from.
        return not (
            isinstance(operand.test, nodes.Regex) and rx.contains(operand.test.tree, rx.Backref)
        )
    return operand.view == nodes.HOST or _joined_site(operand) is not None


def _joined_site(operand: nodes.Operand) -> tuple[tuple[str, ...], str] | None:
    """Find the names and the folder of a `site:` term that has been joined into one regex."""
    match operand:
        case nodes.Operand(nodes.Regex(tree, None, None), view) if view == nodes.URL:
            return site_and_folder(tree)
    return None


def _authority_ends(form: UrlForm) -> CharSet:
    return chars("/" if form.has_path else "/?#")


def path_tree(operand: nodes.Operand, form: UrlForm) -> rx.Tree:
    """Build a tree that matches from the end of the authority, and from no place inside it."""
    if operand.view == nodes.PATH and (depth := depth_required(operand.test)):
        return rx.Repeat(SEGMENT, depth, depth) if depth > 1 else SEGMENT
    tree, ends = consuming(part_tree(operand, rx.EMPTY)), _authority_ends(form)
    end = _SLASH if form.has_path else end_of(~ends)
    try:
        empty, longer = split_by_start(tree, ends)
    except Inexpressible:
        return rx.seq(rx.Look(end), tree)
    return end if empty == rx.EMPTY else union(longer, empty)


def _host(operand: nodes.Operand, form: UrlForm) -> rx.Tree:
    """Build a tree for the user info and the host of the URLs that the operand matches."""
    match operand.test:
        case nodes.Site(names):
            return _site(names, form)
        case nodes.Glob(pieces):
            address, name = _address(pieces, form), _name(pieces, form)
            return rx.seq(form.user, name if address is None else rx.alt(name, address))
    raise Inexpressible(f"no regex can test the {nodes.HOST.name}")


def _host_text(literal: str, form: UrlForm) -> rx.Tree:
    """Match the spellings of a host's text that `urls.fold_case` turns into this one."""
    if form.has_lower_case_host:
        return rx.text(ascii_lower(literal))
    if literal.isascii():
        return rx.text(literal, True)
    return rx.seq(
        *[rx.text(c, True) if c.isascii() else rx.one_of(chars(urls.cases_of(c))) for c in literal]
    )


def _piece(piece: nodes.Piece, ignore_case: bool) -> rx.Tree:
    if isinstance(piece, str):
        return rx.text(piece, ignore_case)
    return rx.ANY if piece is nodes.Wild.ONE else rx.ANY_RUN


def _confined(tree: rx.Tree, members: CharSet) -> rx.Tree:
    """Keep the tree within one part of the URL, where `$` is the end of that part."""

    def confine(node: rx.Tree) -> rx.Tree:
        if node in (rx.Anchor.START, rx.Anchor.BOUNDARY) or (
            isinstance(node, rx.Look) and node.behind
        ):
            raise Inexpressible(
                r"it looks backwards (\b, a lookbehind or an inner ^) in a URL's part"
            )
        if node is rx.Anchor.END:
            return rx.Look(rx.Chars(members), negated=True)
        if isinstance(node, rx.Text) and not all(char in members for char in node.text):
            return rx.NEVER
        return rx.Chars(node.members & members) if isinstance(node, rx.Chars) else node

    match rx.items_of(tree):
        case [*head, rx.Anchor.END]:
            return rx.seq(rx.transform(rx.seq(*head), confine), end_of(members))
        case [*head, rx.Alt([last, rx.Anchor.END])] if (
            separators := rx.members_of(last)
        ) is not None:
            return rx.seq(rx.transform(rx.seq(*head), confine), end_of(members - separators))
    return rx.transform(tree, confine)


def _site(names: tuple[str, ...], form: UrlForm) -> rx.Tree:
    # Only in a string that is no URL could a subdomain stand before an IPv6 address.
    apart = [name for name in names if name.startswith("[")] if form is ANY_STRING else []
    domains = [_host_text(name, form) for name in names if name not in apart]
    ways = [rx.seq(form.subdomains, choice(domains), FINAL_DOT)] if domains else []
    return rx.alt(*ways, *[rx.seq(form.user, _host_text(name, form)) for name in apart])


def _name(pieces: tuple[nodes.Piece, ...], form: UrlForm) -> rx.Tree:
    """Match the host names that are not empty and fit the pattern, after losing a final dot."""
    char, no_dot = rx.Chars(form.in_host), rx.Chars(form.in_host - chars("."))
    more = rx.Repeat(char, 1, None)
    match (nodes.Wild.ONE, nodes.Wild.RUN) if pieces == (nodes.Wild.RUN,) else pieces:
        case []:
            return rx.NEVER
        case [*head, nodes.Wild.ONE, nodes.Wild.RUN]:
            ending = rx.alt(rx.seq(char, more), no_dot)
        case [*head, nodes.Wild.ONE]:
            ending = rx.alt(rx.seq(char, _DOT), no_dot)
        case [*head, nodes.Wild.RUN]:
            ending = replace(more, minimum=int(str(head[-1]).endswith(".")))
        case [*head]:
            ending = _DOT if str(head[-1]).endswith(".") else FINAL_DOT
    start = pieces_tree(head, form.in_host, partial(_host_text, form=form))
    return rx.NEVER if start == rx.NEVER else rx.seq(start, ending)


def _address(pieces: tuple[nodes.Piece, ...], form: UrlForm) -> rx.Tree | None:
    """Match the bracketed IPv6 addresses that fit the pattern. Return None if none can."""
    match pieces:
        case [*head, str(last)] | [*head, str(last), nodes.Wild.RUN] if last.endswith("]"):
            inside = (*head, last[:-1])
        case [*head, nodes.Wild.ONE, nodes.Wild.RUN]:
            inside = (*head, nodes.Wild.RUN)
        case [*head, nodes.Wild.ONE]:
            inside = tuple(head)
        case [*_, nodes.Wild.RUN]:
            inside = pieces
        case _:
            return None
    tree = pieces_tree(inside, _IN_ADDRESS | chars("["), partial(_host_text, form=form))
    if tree == rx.NEVER or (isinstance(pieces[0], str) and not pieces[0].startswith("[")):
        return None
    if form is not ANY_STRING:  # no other host ends in a bracket
        return rx.seq(tree, rx.Text("]"))
    is_address = rx.Look(rx.seq(rx.Text("["), rx.star(rx.Chars(_IN_ADDRESS)), rx.Text("]")))
    return rx.seq(is_address, tree, rx.Text("]"))
