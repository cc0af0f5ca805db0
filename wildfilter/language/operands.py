"""One pattern or term, read from its text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import for_reader
from wildfilter.base.source import Source, Span
from wildfilter.language.block_lists import read_block_list
from wildfilter.language.regexes import read_regex
from wildfilter.model import nodes, urls
from wildfilter.model.blocklists.ip_ranges import is_ipv6_range, looks_like_range, read_range
from wildfilter.model.blocklists.site_list import Listing, sites, spellings
from wildfilter.model.measures import MEASURES
from wildfilter.model.reading import Reading
from wildfilter.model.terms import bound, query_has
from wildfilter.model.urls import is_extension, is_site_name
from wildfilter.regexes.charset import ascii_lower

COMMENT = re.compile(r"#[^\r\n]*")

_GAP = r"(?:\s++(?:#[^\r\n]*+)?+)++"
_QUERY_HAS = re.compile(rf"query{_GAP}has{_GAP}", re.IGNORECASE)
_PIECE = re.compile(r"\\(.)|([*?])|([^\\*?]+)", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)")
_ITEM = re.compile(r"(?:^|,(?P<gap>(?:\s|#[^\r\n]*+)*+))(?P<item>(?:[^,\\]+|\\.)*+)")
_WILDCARDS = {"?": nodes.Wild.ONE, "*": nodes.Wild.RUN}
_MAX_DIGITS = 9


@dataclass(frozen=True, slots=True)
class _Written:
    """An operand's text, as the function that reads its kind of term gets it."""

    whole: Span
    value: Span  # without the term's name and the quotes
    ignore_case: bool
    reading: Reading


def read_operand(span: Span, reading: Reading) -> nodes.Operand:
    """Read a pattern or a term, other than a comparison."""
    read: Callable[[_Written], nodes.Operand] = _pattern
    rest = span
    if found := _QUERY_HAS.match(span.text):
        reading.comments += span.part(0, found.end()).matches(COMMENT)
        read, rest = _query_has, span.part(found.end())
    opening = OPENING.match(rest.text)
    assert opening
    term, quote = opening.groups()
    if term and not found:
        read, rest = TERMS[term], rest.part(len(term) + 1)
        if not rest.text:
            raise ParseError(f"expected a value after '{term}:'", span, "write it without a space")
    elif term:  # a parameter's name that starts like a term
        quote = None
    value = rest.part(len(quote), -1) if quote else rest
    ignore_case = bool(reading.options.get("ignore_case")) or quote == 'i"'
    return read(_Written(span, value, ignore_case, reading))


def read_measure(span: Span, reading: Reading) -> nodes.Operand:
    """Read a comparison such as `depth > 8`."""
    reading.comments += span.matches(COMMENT)
    name, comparison, number = re.findall(r"[A-Za-z]+|[<>]=?|[0-9]+", COMMENT.sub("", span.text))
    if name.lower() not in MEASURES:
        hint = f"the measures are: {', '.join(MEASURES)}"
        raise ParseError(
            f"'{name}' cannot be compared with a number", span.part(0, len(name)), hint
        )
    if len(number) > _MAX_DIGITS:
        raise ParseError("this number is too large", span.part(-len(number)))
    return bound(name.lower(), comparison, int(number), span)


def _pattern(written: _Written) -> nodes.Operand:
    return nodes.Operand(
        nodes.glob(_pieces(written.value.text), written.ignore_case), nodes.URL, written.whole
    )


def _host(written: _Written) -> nodes.Operand:
    return nodes.Operand(
        nodes.glob(_pieces(urls.fold_case(written.value.text))), nodes.HOST, written.whole
    )


def _path(written: _Written) -> nodes.Operand:
    return nodes.Operand(_pattern(written).test, nodes.PATH, written.whole)


def _query(written: _Written) -> nodes.Operand:
    return nodes.Operand(_pattern(written).test, nodes.QUERY, written.whole)


def _regex(written: _Written) -> nodes.Operand:
    return nodes.Operand(read_regex(written.value, written.ignore_case), nodes.URL, written.whole)


def _ext(written: _Written) -> nodes.Operand:
    extensions = dict.fromkeys(map(_extension, _items(written)))
    return nodes.Operand(nodes.Ext(tuple(extensions)), nodes.PATH, written.whole)


def _query_has(written: _Written) -> nodes.Operand:
    return query_has(
        tuple(nodes.glob(_parameter(item), True) for item in _items(written)), written.whole
    )


def _site(written: _Written) -> nodes.Operand:
    listings: list[Listing] = []
    origins: list[nodes.Origin] = []
    for is_file, items in groupby(_items(written), lambda item: item.text.startswith("@")):
        if is_file:
            for source in (_list_file(item, written.reading) for item in items):
                listings.append(read_listing(source, written.reading))
                origins.append(source)
        else:
            entries = [(item, _site_entry(item)) for item in items]
            listings.append(Listing(tuple(e for _, entry in entries for e in spellings(entry))))
            origins += entries
    return sites(listings, written.whole, tuple(origins))


#: The terms that are written NAME:VALUE. The grammar lists the same names.
TERMS = {"site": _site, "ext": _ext, "host": _host, "path": _path, "query": _query, "re": _regex}
#: A term's name and an opening quote, both optional. A bare pattern starts with neither.
OPENING = re.compile(rf'(?:({"|".join(TERMS)}):)?(i?")?')


def _pieces(pattern: str) -> list[nodes.Piece]:
    return [_WILDCARDS[wild] if wild else char + run for char, wild, run in _PIECE.findall(pattern)]


def _items(written: _Written) -> Iterator[Span]:
    value = written.value
    for found in _ITEM.finditer(value.text):
        if found["gap"]:
            written.reading.comments += value.part(*found.span("gap")).matches(COMMENT)
        item = value.part(*found.span("item")).strip()
        if not item.text:
            raise ParseError(
                "expected an item of the list here", item, "add one, or remove the comma"
            )
        yield item


def _extension(item: Span) -> str:
    extension = _ESCAPE.sub(r"\1", item.text).removeprefix(".")
    if not is_extension(extension):
        hint = "write it like ext:gif,tar.gz; for wildcards, use path:"
        raise ParseError(f"'{item.text}' is not a file extension", item, hint)
    return ascii_lower(extension)


def _parameter(item: Span) -> list[nodes.Piece]:
    if found := re.search("[&#]", item.text):
        hint = "for either of two, write query has a=1,b; for both, query has a=1 and query has b"
        raise ParseError(f"a parameter cannot hold '{found[0]}'", item, hint)
    if item.text.startswith("="):
        hint = f"for any name, write *{item.text}"
        raise ParseError("expected a parameter's name before '='", item, hint)
    return _pieces(item.text)


def _site_entry(item: Span) -> nodes.SiteEntry:
    """Read a name or an IPv4 range, and the path, which is empty for the whole site."""
    if looks_like_range(item.text) or is_ipv6_range(item.text):
        try:
            return read_range(item.text), ""
        except ValueError as error:
            hint = r"if a path is meant, put a backslash before it, as in 10.0.0.1/\8"
            raise ParseError(str(error), item, hint) from None
    written_name, slash, rest = item.text.partition("/")
    name = urls.fold_case(written_name).removesuffix(".")
    if not is_site_name(name):
        raise ParseError(f"'{item.text}' is not a host name", item, _site_hint(item.text))
    if not rest:
        return name, ""
    if found := re.search(r"(?<!\\)\*|[?#\s\x00-\x1f]", rest):
        hint = "the path covers all that lies below it; for wildcards, add: and path:PATTERN"
        place = item.part(len(written_name) + 1).part(*found.span())
        raise ParseError(f"the path of a site cannot hold '{found[0]}'", place, hint)
    return name, slash + _ESCAPE.sub(r"\1", rest)


def _site_hint(text: str) -> str:
    """Suggest what to write instead, without turning a ban on a page into one on its site."""
    url = urls.with_scheme(text)
    name = "".join(urls.host(url)).lstrip("*.")
    if not is_site_name(name):
        return "site: takes names like example.com; for wildcards, use host:"
    if "?" in url:
        return f"site: takes no query; for one page, write site:{name} and path:... and query:..."
    if "#" in url:
        return "site: takes no fragment; for one page, write its URL as a pattern"
    path = "".join(urls.path(url))
    path = path[:-1] if path.endswith("/*") else path
    if "*" in path:
        return f"for wildcards in the path, write site:{name} and path:{path}"
    return f"write {name}{'' if path == '/' else path}, which covers its subdomains on any port"


def _list_file(item: Span, reading: Reading) -> Source:
    if reading.folder is None:
        hint = "save the filter as a .wf file"
        hint += for_reader("", ", or give the list's lines to wildfilter.sites()")
        raise ParseError("site:@FILE works only in a filter that is loaded from a file", item, hint)
    return reading.open_list(reading.folder / _ESCAPE.sub(r"\1", item.text[1:]))


def read_listing(source: Source, reading: Reading) -> Listing:
    """Read a block list, and record its warnings."""
    listing, findings = read_block_list(source)
    reading.findings += findings
    return listing
