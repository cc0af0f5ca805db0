"""Every operand as a regex tree: over its subject, and over the whole URL."""

from dataclasses import replace

from wildfilter.base.errors import Inexpressible
from wildfilter.model import urls
from wildfilter.model.nodes import (
    HOST,
    PATH,
    PATH_AND_QUERY,
    QUERY,
    URL,
    Ext,
    Glob,
    Operand,
    Piece,
    Regex,
    Site,
    Term,
    Test,
    Wild,
)
from wildfilter.regexes.charset import DIGITS, LETTERS, CharSet, chars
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
    Chars,
    Look,
    Repeat,
    Text,
    Tree,
    alt,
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

_SCHEME = seq(
    Chars(LETTERS), star(Chars(LETTERS | DIGITS | chars(urls.SCHEME_PUNCTUATION))), Text(":")
)
AFTER_AUTHORITY = chars(urls.AUTHORITY_ENDS)
_AUTHORITY = star(Chars(~AFTER_AUTHORITY))
_IN_ADDRESS = chars(urls.ADDRESS_CHARACTERS)
_IN_PATH, _IN_QUERY = ~chars(urls.PATH_ENDS), ~chars(urls.QUERY_ENDS)
_DOT = Text(".")

IN_HOST = ~chars(urls.NOT_IN_HOST)
BEFORE_HOST = seq(Anchor.START, _SCHEME, Text("//"), optional(seq(_AUTHORITY, Text("@"))))
SUBDOMAINS = optional(seq(star(Chars(IN_HOST)), _DOT))
_PORT = optional(seq(Text(":"), star(Chars(~chars(urls.NOT_IN_PORT)))))
AFTER_HOST = seq(_PORT, alt(Chars(AFTER_AUTHORITY), Anchor.END))
#: Atomic, so that backtracking cannot hand a piece of the scheme or host to the path.
BEFORE_PATH = seq(
    Anchor.START,
    Atomic(optional(_SCHEME)),
    Atomic(optional(seq(Text("//"), Atomic(_AUTHORITY)))),
)
#: For URLs that have an authority. What follows must start with a character that ends one.
UP_TO_PATH = seq(Anchor.START, _SCHEME, Text("//"), _AUTHORITY)
_BEFORE_QUERY = seq(Anchor.START, star(Chars(_IN_PATH)))

#: For each part of the URL: what precedes it, and what it is made of.
PARTS = {
    PATH: (BEFORE_PATH, _IN_PATH),
    PATH_AND_QUERY: (BEFORE_PATH, _IN_QUERY),
    QUERY: (seq(_BEFORE_QUERY, Text("?")), _IN_QUERY),
}


def subject_tree(test: Test) -> Tree:
    """A tree that is found in exactly the subjects that pass the test."""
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


def url_tree(operand: Operand) -> Tree:
    """A tree that is found in exactly the URLs that the operand matches."""
    test, view = operand.test, operand.view
    if view == URL:
        return subject_tree(test)
    if view == HOST:
        return seq(BEFORE_HOST, host_tree(operand), AFTER_HOST)
    if view not in PARTS:
        raise Inexpressible(f"no regex can test the {view.name}")
    return part_tree(operand, PARTS[view][0])


def host_tree(operand: Operand) -> Tree:
    """A tree that covers the hosts that the operand matches, as they stand in a URL."""
    match operand.test:
        case Site(names):
            return _site(names)
        case Glob(pieces):
            address, name = _address(pieces), _name(pieces)
            return name if address is None else alt(name, address)
    raise Inexpressible(f"no regex can test the {HOST.name}")


def address_tree(addresses: Tree) -> Tree:
    """Build a tree that is found in the URLs whose host is one of these IPv4 addresses."""
    return seq(BEFORE_HOST, addresses, optional(_DOT), AFTER_HOST)


def within(folder: str) -> Regex:
    """The test for a path that is the folder, or lies below it."""
    end = EMPTY if folder.endswith("/") else alt(Text("/"), Anchor.END)
    return Regex(seq(Anchor.START, text(folder), end))


def folder_tree(folder: str) -> Tree:
    """Matches from the end of the authority, if the path is `within` the folder."""
    return part_tree(Operand(within(folder), PATH), EMPTY)


def site_folder_tree(names: tuple[str, ...], folder: str) -> Tree:
    """`site:a.com/docs` needs no lookahead, because the path starts where the port ends."""
    return seq(BEFORE_HOST, _site(names), _PORT, folder_tree(folder))


def site_and_folder(tree: Tree) -> tuple[tuple[str, ...], str] | None:
    """The arguments for which `site_folder_tree` gives this tree, if there are any."""
    items, start = items_of(tree), (*items_of(BEFORE_HOST), SUBDOMAINS)
    if items[: len(start)] != start:
        return None
    match items[len(start) :]:
        case [listed, _, port, Text(folder), *_] if port == _PORT and folder.startswith("/"):
            names = tuple(way.text for way in expand(listed) or [] if isinstance(way, Text))
            is_site = names and all(urls.is_site_name(name) for name in names)
            if is_site and urls.fold_case("".join(names)) == "".join(names):
                return (names, folder) if site_folder_tree(names, folder) == tree else None
    return None


def part_tree(operand: Operand, before: Tree) -> Tree:
    """For an operand on the path or the query, which follows what `before` matches."""
    test, view = operand.test, operand.view
    members = PARTS[view][1]
    inner = canonical(test.tree) if isinstance(test, Regex) else subject_tree(test)
    tree = seq(before, _confined(from_start(inner), members))
    if view == QUERY and test in (Glob(()), Glob((Wild.RUN,))):
        return alt(tree, seq(_BEFORE_QUERY, end_of(_IN_QUERY)))
    return tree


def end_of(members: CharSet) -> Tree:
    return alt(one_of(~members), Anchor.END)


def any_case(literal: str) -> Tree:
    """The texts that `urls.fold_case` turns into this one."""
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
    """The tree, kept within one part of the URL, where `$` is the end of that part."""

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


def _site(names: tuple[str, ...]) -> Tree:
    domains = [any_case(name) for name in names if not name.startswith("[")]
    addresses = [any_case(name) for name in names if name.startswith("[")]
    if not domains:
        return alt(*addresses)
    return alt(seq(SUBDOMAINS, choice(domains), optional(_DOT)), *addresses)


def _host_pieces(pieces: tuple[Piece, ...], members: CharSet) -> Tree | None:
    trees = []
    for piece in pieces:
        if isinstance(piece, Wild):
            trees.append(Chars(members) if piece is Wild.ONE else star(Chars(members)))
        elif all(char in members for char in piece):
            trees.append(any_case(piece))
        else:
            return None
    return seq(*trees)


def _name(pieces: tuple[Piece, ...]) -> Tree:
    """Host names that match once they have lost a trailing dot, and are not empty."""
    char, no_dot = Chars(IN_HOST), Chars(IN_HOST - chars("."))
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
            ending = _DOT if str(head[-1]).endswith(".") else optional(_DOT)
    start = _host_pieces(tuple(head), IN_HOST)
    return NEVER if start is None else seq(start, ending)


def _address(pieces: tuple[Piece, ...]) -> Tree | None:
    """IPv6 addresses that match, with their brackets. None if there can be none."""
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
    tree = _host_pieces(inside, _IN_ADDRESS | chars("["))
    if tree is None or (isinstance(pieces[0], str) and not pieces[0].startswith("[")):
        return None
    return seq(Look(seq(Text("["), star(Chars(_IN_ADDRESS)), Text("]"))), tree, Text("]"))
