"""The operands that the examples suggest, and the examples that each one matches."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from wildfilter.base.source import NOWHERE
from wildfilter.model import urls
from wildfilter.model.blocklists.site_list import Listing, sites, spellings
from wildfilter.model.host_names import is_public_suffix
from wildfilter.model.measures import MEASURES
from wildfilter.model.nodes import PATH, URL, Ext, Operand, Wild, glob
from wildfilter.model.terms import bound, query_has
from wildfilter.regexes.charset import ascii_lower

_MAX_CANDIDATES = 1200
_MAX_COUNT = 12
_MAX_LABELS = 12
_MAX_PREFIX = 3  # in segments

_is_extension = re.compile(r"(?=\d*[a-z])[a-z0-9]{1,8}").fullmatch
_is_parameter = re.compile(r"[\w.%\[\]-]{1,40}", re.ASCII).fullmatch
#: A value that is a word, as in `action=edit`. Numbers and tokens say nothing of other URLs.
_is_named_choice = re.compile(r"[\w.%\[\]-]{1,40}=[a-z][a-z_-]{1,30}", re.ASCII).fullmatch
_is_segment = re.compile(r"[\w.%~+@:=!-]{1,60}").fullmatch


class OperandKind(Enum):
    """A sort of operand.

    `cost` is lower for what people write more often. `breadth` is higher for what tends to match
    more of the web. Those with the same `term` can share one list.
    """

    SUFFIX = (9, 2.0, "site")
    DOMAIN = (9, 0.0, "site")
    SUBDOMAIN = (11, -0.2, "site")
    SITE_PATH = (12, -0.6, "site")
    EXTENSION = (8, 0.5, "ext")
    PARAMETER = (10, 0.3, "query has")
    PARAMETER_VALUE = (14, -0.3, "query has")
    PREFIX = (11, 0.0, "")
    FOLDER = (11, 0.1, "")
    ANY_QUERY = (9, 1.0, "")
    SCHEME = (10, 2.0, "")
    DEPTH = (11, 2.0, "")
    PARAMS = (17, 1.0, "")

    def __init__(self, cost: int, breadth: float, term: str) -> None:
        self.cost, self.breadth, self.term = cost, breadth, term


@dataclass(frozen=True, slots=True)
class Candidate:
    kind: OperandKind
    text: str
    matched: int  # a set of examples: bit N stands for example N


def candidates_of(examples: Iterable[str]) -> list[Candidate]:
    """List the candidates, widest first. Omit those that repeat one example's path or value."""
    matches: dict[tuple[OperandKind, str], list[int]] = defaultdict(list)
    general = set()
    for index, url in enumerate(examples):
        for kind, text, is_whole in _matching_operands(url):
            matches[kind, text].append(index)
            if not is_whole:
                general.add((kind, text))
    keys = [
        key
        for key in matches
        if key in general and (key[0] is not OperandKind.PARAMETER_VALUE or len(matches[key]) > 1)
    ]
    keys.sort(key=lambda key: (-len(matches[key]), key[0].cost, key[1]))
    return [Candidate(*key, _as_bits(matches[key])) for key in _limited(keys, matches)]


def _limited(
    keys: list[tuple[OperandKind, str]], matches: dict[tuple[OperandKind, str], list[int]]
) -> list[tuple[OperandKind, str]]:
    """Keep at most the maximum, preferring those that are cheap and match many examples."""
    if len(keys) <= _MAX_CANDIDATES:
        return keys
    ranked = sorted(keys, key=lambda key: -len(matches[key]) / key[0].cost ** 4)
    kept = set(ranked[:_MAX_CANDIDATES])
    return [key for key in keys if key in kept]


def _as_bits(indexes: list[int]) -> int:
    bits = bytearray(indexes[-1] // 8 + 1)
    for index in indexes:
        bits[index // 8] |= 1 << index % 8
    return int.from_bytes(bits, "little")


def _matching_operands(url: str) -> Iterator[tuple[OperandKind, str, bool]]:
    """Yield each operand that matches the URL, and whether it spells out the URL's whole path."""
    path, query = urls.path(url)[0], urls.query(url)[0]
    names = [name for host in urls.host(url) for name in _site_names(host)]
    for kind, name in names:
        yield kind, name, False
    segments = path.split("/")
    if path.startswith("/"):
        for count, segment in enumerate(segments[1 : _MAX_PREFIX + 1], 1):
            if not _is_segment(segment):
                break
            prefix = "/".join(segments[: count + 1])
            is_whole = prefix == path.rstrip("/")
            if prefix != path:
                yield OperandKind.PREFIX, f"{prefix}/", is_whole
            for kind, name in names:
                if kind is not OperandKind.SUFFIX:
                    yield OperandKind.SITE_PATH, name + prefix, is_whole
    # A pattern looks at the whole URL, but only the path's texts are worth proposing.
    in_path, whole_path = set(segments), path.strip("/")
    for folder in dict.fromkeys(filter(_is_segment, url.split("/")[1:-1])):
        yield OperandKind.FOLDER, f"/{folder}/", folder not in in_path or folder == whole_path
    _, dot, extension = ascii_lower(path).rpartition(".")
    if dot and _is_extension(extension):
        yield OperandKind.EXTENSION, extension, False
    for scheme in urls.CRAWLED_SCHEMES:
        if url.startswith(f"{scheme}://"):
            yield OperandKind.SCHEME, f"{scheme}://", False
    for depth in range(min(MEASURES["depth"].count(path), _MAX_COUNT)):
        yield OperandKind.DEPTH, str(depth), False
    if query.strip("&"):
        yield OperandKind.ANY_QUERY, "", False
        names_in_query = (ascii_lower(each.partition("=")[0]) for each in query.split("&"))
        for name in dict.fromkeys(filter(_is_parameter, names_in_query)):
            yield OperandKind.PARAMETER, name, False
        for pair in dict.fromkeys(filter(_is_named_choice, ascii_lower(query).split("&"))):
            yield OperandKind.PARAMETER_VALUE, pair, False
        for count in range(1, min(MEASURES["params"].count(query), _MAX_COUNT)):
            yield OperandKind.PARAMS, str(count), False


def _site_names(host: str) -> Iterator[tuple[OperandKind, str]]:
    if host.startswith("[") or host.replace(".", "").isdigit():  # an address has no parents
        if urls.is_site_name(host):
            yield OperandKind.DOMAIN, host
        return
    kind = OperandKind.SUFFIX
    # A host of many labels has as many long parents, so only the last few are candidates.
    tail = ".".join(host.rsplit(".", _MAX_LABELS)[-_MAX_LABELS:])
    for name in reversed(urls.parent_names(tail)):
        if not urls.is_site_name(name):
            return
        if kind is OperandKind.DOMAIN:
            kind = OperandKind.SUBDOMAIN
        elif kind is OperandKind.SUFFIX and "." in name and not is_public_suffix(name):
            kind = OperandKind.DOMAIN
        yield kind, name


def operand_of(listed: Sequence[Candidate]) -> Operand:
    """Make an operand of one candidate, or of several that share a term."""
    kind, texts = listed[0].kind, sorted(each.text for each in listed)
    match kind:
        case OperandKind.EXTENSION:
            return Operand(Ext(tuple(texts)), PATH)
        case OperandKind.PARAMETER | OperandKind.PARAMETER_VALUE:
            return query_has(tuple(glob([text]) for text in texts), NOWHERE)
        case OperandKind.PREFIX:
            return Operand(glob([texts[0], Wild.RUN]), PATH)
        case OperandKind.FOLDER:
            return Operand(glob([Wild.RUN, texts[0], Wild.RUN]), URL)
        case OperandKind.SCHEME:
            return Operand(glob([texts[0], Wild.RUN]), URL)
        case OperandKind.ANY_QUERY:
            return query_has((glob([Wild.RUN]),), NOWHERE)
        case OperandKind.DEPTH | OperandKind.PARAMS:
            return bound(kind.name.lower(), ">", int(texts[0]), NOWHERE)
    parts = (text.partition("/") for text in texts)
    entries = [(name, slash + path) for name, slash, path in parts]
    spelled = tuple(each for entry in entries for each in spellings(entry))
    return sites([Listing(spelled)], NOWHERE, ())
