"""What the lines of a block list say: names, URLs, and hosts, adblock or dnsmasq lines."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from wildfilter.base.source import BOM, LINE, LINE_BREAK, Source, Span
from wildfilter.model.blocklists.ip_ranges import is_ipv6_range, looks_like_range, read_range
from wildfilter.model.blocklists.site_list import spellings
from wildfilter.model.nodes import SiteEntry
from wildfilter.model.urls import INVISIBLE_IN_NAMES, fold_case, is_site_name


class LineKind(Enum):
    BLANK = auto()  # nothing, or a `#` comment
    NAME = auto()  # a bare name
    NAME_OR_HIDING = auto()  # `a.com##.ad`: a name and a comment, or adblock's element hiding
    COMMENT = auto()  # in adblock's syntax
    SITES = auto()
    EXCEPTION = auto()
    # The kinds below are skipped, except for any entries that the line has besides.
    OTHER = auto()
    OTHER_EXCEPTION = auto()
    IPV6_RANGE = auto()
    MARKUP = auto()


class ListLine(NamedTuple):
    kind: LineKind
    entries: tuple[SiteEntry, ...] = ()


class Run(NamedTuple):
    """Lines in one layout, each with one whole site. `names` has a line feed after each."""

    kind: LineKind
    names: bytes


_BLOCK = 2**17  # characters that are read at a time
_MIN_RUN = 2**9
_MAX_NAMES_PER_LINE = 10_000

#: The addresses at which a name is blocked. Any other says where the site is.
_NOWHERE = ("0.0.0.0", "127.0.0.1", "0", "::", "::0", "::1")
_STOCK_NAMES = frozenset(
    {
        *("localhost", "localhost.localdomain", "local", "broadcasthost", "0.0.0.0"),
        *("localhost4", "localhost4.localdomain4", "localhost6", "localhost6.localdomain6"),
        *("ip6-localhost", "ip6-loopback", "ip6-localnet", "ip6-mcastprefix"),
        *("ip6-allnodes", "ip6-allrouters", "ip6-allhosts"),
    }
)
#: What stands before and after the name, in the layouts that are read in bulk.
_LAYOUTS = (
    *((f"{address}{gap}", "") for address in _NOWHERE for gap in ("  ", " ", "\t")),
    *(("address=/", f"/{address}") for address in (*_NOWHERE, "#", "")),
    *(("server=/", "/"), ("local=/", "/"), ("||", "^"), ("*.", ""), (".", "")),
)
#: Turns the characters of a label into `a`, what ends a label into `.`, and all else into `?`.
_SHAPES = bytes(
    ord("a" if char in "abcdefghijklmnopqrstuvwxyz0123456789-_" else "." if char in ".\n" else "?")
    for char in map(chr, range(256))
)
_ADDRESS_SPAN = re.compile(rb"\n[0-9.]++-[0-9.]++\n")  # it has the shape of a name, but is none
_STOCK_LINE = rf"\n(?:{'|'.join(map(re.escape, sorted(_STOCK_NAMES)))})\n"
_HIDING = r"[^#\s]+#@?[?$%]{0,2}#\S"
_ADBLOCK = r"(@@)?\|\|([^^]+)\^\|?(?:\$(?:important|all)(?:,(?:important|all))?)?"
_DNSMASQ = r"(address|server|local)=/(.+)/([^/]*)"
_URL = r"(?i:https?://)?(?:\*?\.)?([^/]+)(/[^?#*^|$\\\s\x00-\x1f]*)?"
#: One cell of a spreadsheet's row, perhaps in quotes, with only empty cells beside it.
_CELL = re.compile(r'(?:[,;\s]|"")*+(?:"([^"]*+)"|([^,;"]*+))(?:[,;\s]|"")*+')
_CSV_NAME = re.compile(r"\.[ct]sv(?:\.\w+)?$", re.IGNORECASE)
_WITHOUT_INVISIBLE = str.maketrans("", "", INVISIBLE_IN_NAMES)
_ADDRESS = r"[0-9A-Fa-f:.]+(?:%\w+)?"
#: Adblock rules and hosts lines, which hold separators too.
_NO_ROW = rf"^\s*[|@/]|^\S*(?:#@?[?$%]*#|\$[~a-z])|^\s*(?=\S*[.:]){_ADDRESS}\s+[\w-]+\.\w"


def is_csv(source: Source) -> bool:
    return _CSV_NAME.search(source.name) is not None


def read_line(line: str, in_csv: bool = False) -> ListLine:
    """Read one line. Raises ValueError for an address range that is not valid.

    A comma or semicolon in a path is part of it, unless the line is `in_csv` and has no quotes.
    """
    line = line.removeprefix(BOM).strip()
    found = _read_text(line)
    has_path = any(path for _, path in found.entries)
    is_row = has_path and (in_csv or looks_like_range(line.partition(",")[0]))
    if found.entries and not is_row:
        return found
    if cell := _CELL.fullmatch(line):
        return _read_text((cell[1] or cell[2] or "").strip())
    return ListLine(LineKind.OTHER) if is_row else found


def is_row(line: str) -> bool:
    """Check whether a line is a spreadsheet's row, with a site in one of its several cells."""
    cells = [cell for text in re.split("[,;\t|]", line, maxsplit=99) if (cell := text.strip(' "'))]
    if len(cells) < 2 or re.search(_NO_ROW, line):
        return False
    names = (re.fullmatch(_URL, cell.removeprefix(BOM)) for cell in cells)
    return any(found and "." in found[1] and _entries(found[1]) for found in names)


def _read_text(line: str) -> ListLine:
    content = line.partition("#")[0].rstrip()
    if not content:
        return ListLine(LineKind.BLANK)
    if looks_like_range(word := content.partition(";")[0].rstrip()):
        return ListLine(LineKind.SITES, ((read_range(word), ""),))
    if entries := _entries(content):
        is_hiding = content != line and re.match(_HIDING, line)
        return ListLine(LineKind.NAME_OR_HIDING if is_hiding else LineKind.NAME, entries)
    if line.startswith("!") or line.lower().startswith("[adblock"):
        return ListLine(LineKind.COMMENT)
    if is_ipv6_range(word):
        return ListLine(LineKind.IPV6_RANGE)
    found = _read_content(line, content)
    if found.kind is LineKind.OTHER and not found.entries:
        if line.startswith("@@"):
            return ListLine(LineKind.OTHER_EXCEPTION)
        if line.startswith("<") or line.endswith(">"):
            return ListLine(LineKind.MARKUP)
    return found


def _read_content(line: str, content: str) -> ListLine:
    """Read a line that is no bare name. `content` is the line up to its first `#`."""
    address, *names = content.split(None, _MAX_NAMES_PER_LINE)
    if names:
        names = [name for name in names if name.lower() not in _STOCK_NAMES]
        is_blocking = address in _NOWHERE or (not names and re.fullmatch(_ADDRESS, address))
        return _line(LineKind.SITES, names) if is_blocking else ListLine(LineKind.OTHER)
    # From here on, a `#` that touches the text is part of it, such as a URL's fragment.
    word, *comment = line.split(None, 1)
    if comment and not comment[0].startswith("#"):
        return ListLine(LineKind.OTHER)
    if found := re.fullmatch(_ADBLOCK, word):
        return _line(LineKind.EXCEPTION if found[1] else LineKind.SITES, [found[2]])
    if found := re.fullmatch(_DNSMASQ, word.lower() if word.isascii() else word):
        option, listed, target = found.groups()
        if target and not (option == "address" and target in (*_NOWHERE, "#")):
            return ListLine(LineKind.OTHER)
        names = listed.split("/", _MAX_NAMES_PER_LINE)
        return _line(LineKind.SITES, [name.removeprefix(".") for name in names])
    if found := re.fullmatch(_URL, word):
        return _line(LineKind.SITES, [found[1]], "" if found[2] == "/" else found[2] or "")
    return ListLine(LineKind.OTHER)


def _line(kind: LineKind, names: list[str], path: str = "") -> ListLine:
    """Build a line from its names. A bad name gets it reported, but the other names count."""
    by_name = [_entries(name, path) for name in names]
    return ListLine(kind if all(by_name) else LineKind.OTHER, tuple(chain.from_iterable(by_name)))


def _entries(written: str, path: str = "") -> tuple[SiteEntry, ...]:
    """Return the entry in each of its spellings, or nothing if this is not a host name."""
    if not written.isascii():
        written = written.translate(_WITHOUT_INVISIBLE)
    name = fold_case(written).removesuffix(".")
    return spellings((name, path)) if is_site_name(name) else ()


def blocks(text: str, size: int = _BLOCK) -> Iterator[tuple[int, str]]:
    """Yield the text in pieces of whole lines, each with its offset."""
    start = 0
    while start < len(text):
        found = LINE_BREAK.search(text, start + size)
        stop = found.end() if found else len(text)
        yield start, text[start:stop]
        start = stop


def lines_of(block: str, offset: int) -> Iterator[tuple[int, str]]:
    """Yield each line that is not empty, with its offset in the text that the block is from."""
    return ((offset + found.start(), found[0]) for found in LINE.finditer(block))


def runs_and_lines(
    text: str, offset: int = 0, size: int = _BLOCK
) -> Iterator[tuple[int, Run | str]]:
    """Yield the text as runs where it is regular, and as single lines around whatever is not."""
    for start, block in blocks(text, size):
        if run := _as_run(block):
            yield offset + start, run
        elif size > _MIN_RUN:
            yield from runs_and_lines(block, offset + start, size // 4)
        else:
            yield from lines_of(block, offset + start)


def _as_run(block: str) -> Run | None:
    """Find what `read_line` would make of each line, without a loop over them."""
    if not block.isascii():
        return None
    if "\r" in block:
        block = block.replace("\r\n", "\n")
    text = "\n" + block.lower().strip("\n") + "\n"
    kind, first = LineKind.NAME, text[1 : text.index("\n", 1)]
    for before, after in _LAYOUTS:
        if first.startswith(before) and first.endswith(after):
            # Each line break must have the layout on both sides of it.
            joint, inner = f"{after}\n{before}", text[1 + len(before) : -1 - len(after)]
            names = inner.replace(joint, "\n")
            is_regular = len(inner) - len(names) == names.count("\n") * (len(joint) - 1)
            if not is_regular or not text.endswith(f"{after}\n"):
                return None
            kind, text = LineKind.SITES, f"\n{names}\n"
            if before[-1].isspace() and re.search(_STOCK_LINE, text):
                return None
            break
    data = text.encode()
    shape = data.translate(_SHAPES)
    if b"?" in shape or b".." in shape or b"a" * 256 in shape:
        return None
    if b"-" in data and _ADDRESS_SPAN.search(data):
        return None
    return Run(kind, data[1:])


def line_at(source: Source, offset: int) -> Span:
    """Give the line that starts here, as an extract: `Source` would index millions of lines."""
    text, found = source.text, LINE.match(source.text, offset)
    breaks = text.count("\n", 0, offset)
    if text.find("\r", 0, offset) >= 0:
        breaks += text.count("\r", 0, offset) - text.count("\r\n", 0, offset)
    return Source(source.name, found[0] if found else "", source.path, breaks + 1).whole
