"""The forms of URL that a regex may assume. The more it assumes, the shorter it can be."""

from dataclasses import dataclass, replace

from wildfilter.model import urls
from wildfilter.model.nodes import Assumption
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import DIGITS, LETTERS, WORD, CharSet, between, chars


@dataclass(frozen=True, slots=True)
class UrlForm:
    """The pieces of regex that lead to a URL's host and path, for URLs of one form."""

    scheme: rx.Tree  # from the start of the URL through the //
    user: rx.Tree  # what may stand between that and the host
    subdomains: rx.Tree  # what may stand between that and a site's name, user info included
    in_host: CharSet
    port: rx.Tree
    host_end: rx.Tree  # what follows the port
    #: The URLs of this form. It is None for the form that assumes nothing.
    assumption: Assumption | None = None
    has_lower_case_host: bool = False
    has_path: bool = False  # so a slash ends the authority


def end_of(members: CharSet) -> rx.Tree:
    """Match what ends a run of these characters: any other character, or the end of the URL."""
    return rx.alt(rx.one_of(~members), rx.Anchor.END)


def _some(members: CharSet) -> rx.Tree:
    return rx.Repeat(rx.Chars(members), 1, None)


_IN_AUTHORITY, _IN_HOST = ~chars(urls.AUTHORITY_ENDS), ~chars(urls.NOT_IN_HOST)
AUTHORITY = rx.star(rx.Chars(_IN_AUTHORITY))
SCHEME = rx.seq(
    rx.Chars(LETTERS),
    rx.star(rx.Chars(LETTERS | DIGITS | chars(urls.SCHEME_PUNCTUATION))),
    rx.Text(":"),
)
_USER = rx.optional(rx.seq(AUTHORITY, rx.Text("@")))
_PORT = rx.optional(rx.seq(rx.Text(":"), rx.star(rx.Chars(DIGITS))))
_ADDRESS = rx.seq(rx.Text("["), _some(chars(urls.ADDRESS_CHARACTERS)), rx.Text("]"))
_DOT_OR_AT = rx.Chars(chars(".@"))


def _urls_with(in_host: CharSet) -> rx.Tree:
    """Build a tree that is found in the well-formed URLs whose host is made of these characters."""
    scheme = rx.seq(
        rx.Anchor.START, rx.Chars(LETTERS), rx.star(rx.Chars(LETTERS | DIGITS)), rx.Text("://")
    )
    user = rx.optional(rx.seq(rx.star(rx.Chars(_IN_AUTHORITY - chars("@"))), rx.Text("@")))
    host = rx.alt(_some(in_host - chars("]")), _ADDRESS)
    return rx.seq(scheme, user, host, _PORT, end_of(~chars("/?#")))


ANY_STRING = UrlForm(
    scheme=rx.seq(rx.Anchor.START, SCHEME, rx.Text("//")),
    user=_USER,
    subdomains=rx.seq(_USER, rx.optional(rx.seq(rx.star(rx.Chars(_IN_HOST)), rx.Text(".")))),
    in_host=_IN_HOST,
    port=rx.optional(rx.seq(rx.Text(":"), rx.star(rx.Chars(~chars(urls.NOT_IN_PORT))))),
    host_end=end_of(_IN_AUTHORITY),
)

WELL_FORMED_URLS = Assumption("well-formed URLs", _urls_with(_IN_HOST))
#: A backslash ends the host here too, though no well-formed URL has one. So a disguised host, as
#: in `http://example.net\@example.com/`, neither passes for an allowed site nor evades a ban.
WELL_FORMED = replace(
    ANY_STRING,
    scheme=rx.seq(rx.Anchor.START, _some(WORD), rx.Text("://")),
    subdomains=rx.optional(rx.seq(AUTHORITY, _DOT_OR_AT)),
    port=_PORT,
    assumption=WELL_FORMED_URLS,
)

_ASCII = between("\0", "\x7f")
ASCII = Assumption(
    "URLs in ASCII", rx.seq(rx.Anchor.START, rx.star(rx.Chars(_ASCII)), rx.Anchor.END)
)
PARSED_URLS = Assumption(
    "well-formed URLs in ASCII with a lower-case host",
    rx.seq(rx.Look(ASCII.tree), _urls_with(_IN_HOST - between("A", "Z"))),
)
#: For an engine that cannot ignore case, behind a parser that leaves the host in lower case.
LOWER_CASE_HOST = replace(WELL_FORMED, assumption=PARSED_URLS, has_lower_case_host=True)


def normalised(scheme: rx.Tree, assumption: Assumption) -> UrlForm:
    """Build the form of a crawler whose URLs all have a lower-case host and a path."""
    authority = rx.star(rx.Chars(~chars("/")))
    return UrlForm(
        scheme=rx.seq(rx.Anchor.START, scheme, rx.Text("://")),
        user=rx.optional(rx.seq(authority, rx.Text("@"))),
        subdomains=rx.optional(rx.seq(authority, _DOT_OR_AT)),
        in_host=~chars("/:@"),
        port=rx.optional(rx.seq(rx.Text(":"), _some(DIGITS))),
        host_end=rx.Text("/"),
        assumption=assumption,
        has_lower_case_host=True,
        has_path=True,
    )
