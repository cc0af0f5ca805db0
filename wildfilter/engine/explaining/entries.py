"""The entry of a list of sites that decided on a URL, and where it was written."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wildfilter.base.source import BOM, Source, excerpt
from wildfilter.model import urls
from wildfilter.model.nodes import Operand, Site, Term

if TYPE_CHECKING:  # a filter without site: does not import these
    from wildfilter.model.site_list import Entry, Origin, SiteList

_SHORT = 60  # an operand of this length is quoted whole, so its entry is in plain sight


@dataclass(frozen=True, slots=True)
class ListEntry:
    """An entry of a list as it was written: an item of the term, or a line of a file."""

    text: str
    source: str
    line: int


def entry_for(operand: Operand, url: str) -> tuple[ListEntry | None, str]:
    """The entry that matched, or else the exception that kept one from it; and a remark on it."""
    test = operand.test
    if not isinstance(test, Site | Term):
        return None, ""
    from wildfilter.model.site_list import SiteList

    if not isinstance(test, Site | SiteList) or not (hosts := urls.host(url)):
        return None, ""
    has_file = any(isinstance(origin, Source) for origin in test.origins)
    if len(test.origins) < 2 and not has_file:  # one name is not a list
        return None, ""
    wanted, is_exception = _deciding(test, hosts[0], urls.path(url)[0])
    found = _written(test.origins, wanted, is_exception) if wanted else None
    if found is None or (not has_file and len(operand.span.text) <= _SHORT):
        return found, ""
    noun = "the exception" if is_exception else "the entry"
    place = f"line {found.line} of {excerpt(found.source, 200)}"
    return found, f"by {noun} {excerpt(found.text, 60)}, {place}"


def _deciding(test: "Site | SiteList", host: str, path: str) -> tuple["Entry | None", bool]:
    """The entry, and whether it is an exception."""
    if isinstance(test, Site):
        names = [name for name in test.names if host == name or host.endswith(f".{name}")]
        return ((max(names, key=len), "") if names else None), False
    saving = None
    for listing in test.listings:
        if entry := listing.covering(host, path):
            if not (name := listing.excepting(host)):
                return entry, False
            saving = saving or (name, "")
    return saving, True


def _written(
    origins: tuple["Origin", ...], wanted: "Entry", is_exception: bool
) -> ListEntry | None:
    from wildfilter.model.site_list import spellings

    for origin in origins:
        if isinstance(origin, Source):
            if found := _in_file(origin, wanted, is_exception):
                return found
        elif not is_exception and wanted in spellings(origin[1]):
            return ListEntry(origin[0].text, origin[0].source.name, origin[0].line)
    return None


def _in_file(source: Source, wanted: "Entry", is_exception: bool) -> ListEntry | None:
    """No line numbers are kept, so the lines that could hold the entry are read again."""
    from wildfilter.model.list_lines import Kind, blocks, is_csv, line_at, lines_of, read_line

    name, fallback = wanted[0].partition("/")[0], None  # a range may be written with a netmask
    encoded = urls.punycode(name)

    def may_hold(text: str) -> bool:
        return not text.isascii() or encoded in text.lower()

    for start, block in blocks(source.text):
        for offset, text in lines_of(block, start) if may_hold(block) else ():
            if may_hold(text) and wanted in (line := read_line(text, is_csv(source))).entries:
                if (line.kind is Kind.EXCEPTION) != is_exception:
                    continue
                if line.kind is not Kind.NAME_OR_HIDING:
                    return _entry_at(line_at(source, offset).source)
                fallback = fallback or _entry_at(line_at(source, offset).source)
    return fallback


def _entry_at(extract: Source) -> ListEntry:
    text = extract.text.removeprefix(BOM).replace("\t#", " #").partition(" #")[0].strip()
    return ListEntry(text, extract.name, extract.first_line)
