"""The forms of URL that a regex may assume. The more it assumes, the shorter it can be."""

from dataclasses import dataclass, replace

from wildfilter.model import urls
from wildfilter.model.nodes import Assumption
from wildfilter.regexes.charset import DIGITS, LETTERS, WORD, CharSet, between, chars
from wildfilter.regexes.tree import (
    Anchor,
    Chars,
    Look,
    Repeat,
    Text,
    Tree,
    alt,
    one_of,
    optional,
    seq,
    star,
)


@dataclass(frozen=True, slots=True)
class UrlForm:
    """The pieces of regex that lead to a URL's host and path, for URLs of one form."""

    scheme: Tree  # from the start of the URL through the //
    user: Tree  # what may stand between that and the host
    subdomains: Tree  # what may stand between that and a site's name, user info included
    in_host: CharSet
    port: Tree
    host_end: Tree  # what follows the port
    #: The URLs of this form. It is None for the form that assumes nothing.
    assumption: Assumption | None = None
    has_lower_case_host: bool = False
    has_path: bool = False  # so a slash ends the authority


def end_of(members: CharSet) -> Tree:
    """Match what ends a run of these characters: any other character, or the end of the URL."""
    return alt(one_of(~members), Anchor.END)


def _some(members: CharSet) -> Tree:
    return Repeat(Chars(members), 1, None)


_IN_AUTHORITY, _IN_HOST = ~chars(urls.AUTHORITY_ENDS), ~chars(urls.NOT_IN_HOST)
AUTHORITY = star(Chars(_IN_AUTHORITY))
SCHEME = seq(
    Chars(LETTERS), star(Chars(LETTERS | DIGITS | chars(urls.SCHEME_PUNCTUATION))), Text(":")
)
_USER = optional(seq(AUTHORITY, Text("@")))
_PORT = optional(seq(Text(":"), star(Chars(DIGITS))))
_ADDRESS = seq(Text("["), _some(chars(urls.ADDRESS_CHARACTERS)), Text("]"))
_DOT_OR_AT = Chars(chars(".@"))


def _urls_with(in_host: CharSet) -> Tree:
    """Build a tree that is found in the well-formed URLs whose host is made of these characters."""
    scheme = seq(Anchor.START, Chars(LETTERS), star(Chars(LETTERS | DIGITS)), Text("://"))
    user = optional(seq(star(Chars(_IN_AUTHORITY - chars("@"))), Text("@")))
    host = alt(_some(in_host - chars("]")), _ADDRESS)
    return seq(scheme, user, host, _PORT, end_of(~chars("/?#")))


ANY_STRING = UrlForm(
    scheme=seq(Anchor.START, SCHEME, Text("//")),
    user=_USER,
    subdomains=seq(_USER, optional(seq(star(Chars(_IN_HOST)), Text(".")))),
    in_host=_IN_HOST,
    port=optional(seq(Text(":"), star(Chars(~chars(urls.NOT_IN_PORT))))),
    host_end=end_of(_IN_AUTHORITY),
)

WELL_FORMED_URLS = Assumption("well-formed URLs", _urls_with(_IN_HOST))
#: A backslash ends the host here too, though no well-formed URL has one. So a disguised host, as
#: in `http://example.net\@example.com/`, neither passes for an allowed site nor evades a ban.
WELL_FORMED = replace(
    ANY_STRING,
    scheme=seq(Anchor.START, _some(WORD), Text("://")),
    subdomains=optional(seq(AUTHORITY, _DOT_OR_AT)),
    port=_PORT,
    assumption=WELL_FORMED_URLS,
)

_ASCII = between("\0", "\x7f")
#: For an engine that cannot ignore case, behind a parser that leaves the host in lower case.
LOWER_CASE_HOST = replace(
    WELL_FORMED,
    assumption=Assumption(
        "well-formed URLs in ASCII with a lower-case host",
        seq(
            Look(seq(Anchor.START, star(Chars(_ASCII)), Anchor.END)),
            _urls_with(_IN_HOST - between("A", "Z")),
        ),
    ),
    has_lower_case_host=True,
)


def normalised(scheme: Tree, assumption: Assumption) -> UrlForm:
    """Build the form of a crawler whose URLs all have a lower-case host and a path."""
    authority = star(Chars(~chars("/")))
    return UrlForm(
        scheme=seq(Anchor.START, scheme, Text("://")),
        user=optional(seq(authority, Text("@"))),
        subdomains=optional(seq(authority, _DOT_OR_AT)),
        in_host=~chars("/:@"),
        port=optional(seq(Text(":"), _some(DIGITS))),
        host_end=Text("/"),
        assumption=assumption,
        has_lower_case_host=True,
        has_path=True,
    )
