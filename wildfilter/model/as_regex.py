"""Builds an operand's regex tree: over its subject, or over a whole URL of some form."""

from collections.abc import Sequence
from dataclasses import replace

from wildfilter.base.errors import Inexpressible
from wildfilter.model import urls
from wildfilter.model.measures import depth_required
from wildfilter.model.nodes import (
    HOST,
    PATH,
    PATH_AND_QUERY,
    QUERY,
    URL,
    Assumption,
    Ext,
    Glob,
    Node,
    Operand,
    Piece,
    Regex,
    Site,
    Term,
    Test,
    Wild,
    operands_in,
)
from wildfilter.model.url_forms import ANY_STRING, AUTHORITY, SCHEME, UrlForm, end_of
from wildfilter.regexes.charset import CharSet, ascii_lower, chars
from wildfilter.regexes.edges import consuming, split_by_start, union
from wildfilter.regexes.expand import expand, from_start
from wildfilter.regexes.simplify import canonical, for_search
from wildfilter.regexes.tree import (
    ANY,
    ANY_RUN,
    EMPTY,
    NEVER,
    Alt,
    Anchor,
    Atomic,
    Backref,
    Chars,
    Look,
    Repeat,
    Text,
    Tree,
    alt,
    contains,
    items_of,
    members_of,
    one_of,
    optional,
    seq,
    star,
    text,
    transform,
)
from wildfilter.regexes.trie import choice

_IN_ADDRESS = chars(urls.ADDRESS_CHARACTERS)
_IN_PATH, _IN_QUERY = ~chars(urls.PATH_ENDS), ~chars(urls.QUERY_ENDS)
_DOT, _SLASH = Text("."), Text("/")
_PATH_RUN = star(Chars(_IN_PATH))

FINAL_DOT = optional(_DOT)
SEGMENT = seq(Repeat(_SLASH, 1, None), Repeat(Chars(_IN_PATH - chars("/")), 1, None))
#: Atomic, so that backtracking cannot hand a piece of the scheme or host to the path.
_BEFORE_PATH = seq(
    Anchor.START, Atomic(optional(SCHEME)), Atomic(optional(seq(Text("//"), Atomic(AUTHORITY))))
)
_BEFORE_QUERY = seq(Anchor.START, _PATH_RUN)

PATHS = (PATH, PATH_AND_QUERY)
#: For each part of the URL: what precedes it in any string, and what it is made of.
PARTS = {
    PATH: (_BEFORE_PATH, _IN_PATH),
    PATH_AND_QUERY: (_BEFORE_PATH, _IN_QUERY),
    QUERY: (seq(_BEFORE_QUERY, Text("?")), _IN_QUERY),
}


def subject_tree(test: Test) -> Tree:
    """Build a tree that is found in exactly the subjects that pass the test."""
    match test:
        case Regex(tree):
            return tree
        case Glob(pieces, ignore_case):
            start = EMPTY if pieces[:1] == (Wild.RUN,) else Anchor.START
            end = EMPTY if pieces[-1:] == (Wild.RUN,) else Anchor.END
            return for_search(seq(start, *[_piece(piece, ignore_case) for piece in pieces], end))
        case Site(names):
            return seq(alt(Anchor.START, _DOT), choice([text(name) for name in names]), Anchor.END)
        case Ext(extensions):
            return seq(_DOT, choice([text(ending, True) for ending in extensions]), Anchor.END)
        case Term():
            raise Inexpressible("only the expansion of this term can be written as a regex")


def url_tree(operand: Operand, form: UrlForm = ANY_STRING) -> Tree:
    """Build a tree that is found in exactly those URLs of the form that the operand matches."""
    test, view = operand.test, operand.view
    if view == URL:
        found = _joined_site(operand) if form is not ANY_STRING else None
        return site_folder_tree(*found, form) if found else subject_tree(test)
    if view == HOST:
        return seq(form.scheme, _host(operand, form), form.port, form.host_end)
    if view not in PARTS:
        raise Inexpressible(f"no regex can test the {view.name}")
    if form is ANY_STRING or not _depends_on_form(operand):
        return part_tree(operand, PARTS[view][0])
    match items_of(part_tree(operand, EMPTY)):
        case [run, Text(start) as first, *rest] if run == _PATH_RUN and start.startswith("/"):
            return seq(form.scheme, run, first, *rest)  # the authority has no slash to match
    return seq(form.scheme, authority_tree(form), _path(operand, form))


def form_assumptions(node: Node, form: UrlForm) -> tuple[Assumption, ...]:
    """Return what the node's trees for this form assume. Wildcards and regexes assume nothing."""
    if form.assumption and any(map(_depends_on_form, operands_in(node))):
        return (form.assumption,)
    return ()


def authority_tree(form: UrlForm) -> Tree:
    """Match the user info, host and port of a URL of a form other than `ANY_STRING`."""
    return star(Chars(~_authority_ends(form)))


def host_and_path_tree(hosts: Sequence[Operand], paths: Sequence[Operand], form: UrlForm) -> Tree:
    """Build a tree for any of the hosts with any of the paths, which needs no lookahead."""
    host = alt(*[_host(operand, form) for operand in hosts])
    return seq(form.scheme, host, form.port, alt(*[_path(operand, form) for operand in paths]))


def address_tree(addresses: Tree) -> Tree:
    """Build a tree that is found in the URLs whose host is one of these IPv4 addresses."""
    form = ANY_STRING
    return seq(form.scheme, form.user, addresses, FINAL_DOT, form.port, form.host_end)


def within(folder: str) -> Regex:
    """Build the test for a path that is the folder, or lies below it."""
    end = EMPTY if folder.endswith("/") else alt(_SLASH, Anchor.END)
    return Regex(seq(Anchor.START, text(folder), end))


def site_folder_tree(names: tuple[str, ...], folder: str, form: UrlForm = ANY_STRING) -> Tree:
    """Build the tree of a term such as `site:a.com/docs`."""
    return host_and_path_tree([Operand(Site(names), HOST)], [Operand(within(folder), PATH)], form)


def site_and_folder(tree: Tree, form: UrlForm = ANY_STRING) -> tuple[tuple[str, ...], str] | None:
    """Find the names and the folder for which `site_folder_tree` gives this tree."""
    items, start = items_of(tree), items_of(seq(form.scheme, form.subdomains))
    if items[: len(start)] != start:
        return None
    match items[len(start) :]:
        case [listed, _, port, Text(folder), *_] if port == form.port and folder.startswith("/"):
            names = tuple(way.text for way in expand(listed) or [] if isinstance(way, Text))
            is_site = names and all(urls.is_site_name(name) for name in names)
            if is_site and urls.fold_case("".join(names)) == "".join(names):
                return (names, folder) if site_folder_tree(names, folder, form) == tree else None
    return None


def part_tree(operand: Operand, before: Tree) -> Tree:
    """Build the tree of an operand on the path or the query, to follow what `before` matches."""
    test, view = operand.test, operand.view
    members = PARTS[view][1]
    inner = canonical(test.tree) if isinstance(test, Regex) else subject_tree(test)
    tree = seq(before, _confined(from_start(inner), members))
    if view == QUERY and test in (Glob(()), Glob((Wild.RUN,))):
        return alt(tree, seq(_BEFORE_QUERY, end_of(_IN_QUERY)))
    return tree


def _depends_on_form(operand: Operand) -> bool:
    if operand.view in PATHS:
        # The prover knows a backreference only in the very tree that it came from.
        return not (isinstance(operand.test, Regex) and contains(operand.test.tree, Backref))
    return operand.view == HOST or _joined_site(operand) is not None


def _joined_site(operand: Operand) -> tuple[tuple[str, ...], str] | None:
    """Find the names and the folder of a `site:` term that has been joined into one regex."""
    match operand:
        case Operand(Regex(tree, None, None), view) if view == URL:
            return site_and_folder(tree)
    return None


def _authority_ends(form: UrlForm) -> CharSet:
    return chars("/" if form.has_path else "/?#")


def _path(operand: Operand, form: UrlForm) -> Tree:
    """Build a tree that matches from the end of the authority, and from no place inside it."""
    if operand.view == PATH and (depth := depth_required(operand.test)):
        return Repeat(SEGMENT, depth, depth) if depth > 1 else SEGMENT
    tree, ends = consuming(part_tree(operand, EMPTY)), _authority_ends(form)
    end = _SLASH if form.has_path else end_of(~ends)
    try:
        empty, longer = split_by_start(tree, ends)
    except Inexpressible:
        return seq(Look(end), tree)
    return end if empty == EMPTY else union(longer, empty)


def _host(operand: Operand, form: UrlForm) -> Tree:
    """Build a tree for the user info and the host of the URLs that the operand matches."""
    match operand.test:
        case Site(names):
            return _site(names, form)
        case Glob(pieces):
            address, name = _address(pieces, form), _name(pieces, form)
            return seq(form.user, name if address is None else alt(name, address))
    raise Inexpressible(f"no regex can test the {HOST.name}")


def _host_text(literal: str, form: UrlForm) -> Tree:
    """Match the spellings of a host's text that `urls.fold_case` turns into this one."""
    if form.has_lower_case_host:
        return text(ascii_lower(literal))
    if literal.isascii():
        return text(literal, True)
    return seq(
        *[text(c, True) if c.isascii() else one_of(chars(urls.cases_of(c))) for c in literal]
    )


def _piece(piece: Piece, ignore_case: bool) -> Tree:
    if isinstance(piece, str):
        return text(piece, ignore_case)
    return ANY if piece is Wild.ONE else ANY_RUN


def _confined(tree: Tree, members: CharSet) -> Tree:
    """Keep the tree within one part of the URL, where `$` is the end of that part."""

    def confine(node: Tree) -> Tree:
        if node in (Anchor.START, Anchor.BOUNDARY) or (isinstance(node, Look) and node.behind):
            raise Inexpressible(
                r"it looks backwards (\b, a lookbehind or an inner ^) in a URL's part"
            )
        if node is Anchor.END:
            return Look(Chars(members), negated=True)
        if isinstance(node, Text) and not all(char in members for char in node.text):
            return NEVER
        return Chars(node.members & members) if isinstance(node, Chars) else node

    match items_of(tree):
        case [*head, Anchor.END]:
            return seq(transform(seq(*head), confine), end_of(members))
        case [*head, Alt([last, Anchor.END])] if (separators := members_of(last)) is not None:
            return seq(transform(seq(*head), confine), end_of(members - separators))
    return transform(tree, confine)


def _site(names: tuple[str, ...], form: UrlForm) -> Tree:
    # Only in a string that is no URL could a subdomain stand before an IPv6 address.
    apart = [name for name in names if name.startswith("[")] if form is ANY_STRING else []
    domains = [_host_text(name, form) for name in names if name not in apart]
    ways = [seq(form.subdomains, choice(domains), FINAL_DOT)] if domains else []
    return alt(*ways, *[seq(form.user, _host_text(name, form)) for name in apart])


def _host_pieces(pieces: tuple[Piece, ...], members: CharSet, form: UrlForm) -> Tree | None:
    trees = []
    for piece in pieces:
        if isinstance(piece, Wild):
            trees.append(Chars(members) if piece is Wild.ONE else star(Chars(members)))
        elif all(char in members for char in piece):
            trees.append(_host_text(piece, form))
        else:
            return None
    return seq(*trees)


def _name(pieces: tuple[Piece, ...], form: UrlForm) -> Tree:
    """Match the host names that are not empty and fit the pattern, after losing a final dot."""
    char, no_dot = Chars(form.in_host), Chars(form.in_host - chars("."))
    more = Repeat(char, 1, None)
    match (Wild.ONE, Wild.RUN) if pieces == (Wild.RUN,) else pieces:
        case []:
            return NEVER
        case [*head, Wild.ONE, Wild.RUN]:
            ending = alt(seq(char, more), no_dot)
        case [*head, Wild.ONE]:
            ending = alt(seq(char, _DOT), no_dot)
        case [*head, Wild.RUN]:
            ending = replace(more, least=int(str(head[-1]).endswith(".")))
        case [*head]:
            ending = _DOT if str(head[-1]).endswith(".") else FINAL_DOT
    start = _host_pieces(tuple(head), form.in_host, form)
    return NEVER if start is None else seq(start, ending)


def _address(pieces: tuple[Piece, ...], form: UrlForm) -> Tree | None:
    """Match the bracketed IPv6 addresses that fit the pattern. Return None if none can."""
    match pieces:
        case [*head, str(last)] | [*head, str(last), Wild.RUN] if last.endswith("]"):
            inside = (*head, last[:-1])
        case [*head, Wild.ONE, Wild.RUN]:
            inside = (*head, Wild.RUN)
        case [*head, Wild.ONE]:
            inside = tuple(head)
        case [*_, Wild.RUN]:
            inside = pieces
        case _:
            return None
    tree = _host_pieces(inside, _IN_ADDRESS | chars("["), form)
    if tree is None or (isinstance(pieces[0], str) and not pieces[0].startswith("[")):
        return None
    if form is not ANY_STRING:  # no other host ends in a bracket
        return seq(tree, Text("]"))
    return seq(Look(seq(Text("["), star(Chars(_IN_ADDRESS)), Text("]"))), tree, Text("]"))
