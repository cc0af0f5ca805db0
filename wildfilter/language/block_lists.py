"""A block list's text as a listing, with warnings about the lines that are not used."""

import re
from collections import Counter
from dataclasses import dataclass, field

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Source, excerpt, plural
from wildfilter.language.typos import list_warnings
from wildfilter.model.blocklists.ip_ranges import is_range
from wildfilter.model.blocklists.list_files import check_list_size
from wildfilter.model.blocklists.list_lines import (
    LineKind,
    ListLine,
    Run,
    is_csv,
    is_row,
    line_at,
    read_line,
    runs_and_lines,
)
from wildfilter.model.blocklists.packed_names import Packer
from wildfilter.model.blocklists.site_list import MAX_UNPACKED_ENTRIES, Listing, spellings
from wildfilter.model.nodes import SiteEntry

_FORMS = "a line may be example.com, example.com/docs, 0.0.0.0 example.com or ||example.com^"
#: For each kind of skipped line: what to call it, why it is skipped, and the fix.
_SKIPPED = {
    LineKind.OTHER: ("line", "that a list of sites cannot express", _FORMS),
    LineKind.OTHER_EXCEPTION: (
        "exception",
        "that a list of sites cannot express, so the list may block more than it means to",
        "write @@||example.com^ to exempt a whole site",
    ),
    LineKind.IPV6_RANGE: ("IPv6 range", "since only IPv4 ranges are read", "use a host: pattern"),
    LineKind.MARKUP: ("line", "of markup", "save the list as plain text"),
}
#: Several of these words are top-level domains, which the header must not block.
_HEADER = re.compile(
    r'(?i)\ufeff?[\s,;]*+"?(?:domain|host|hostname|link|name|site|url|website)s?[ ,;"]*+[\r\n]'
)
_MAX_WARNINGS = 20  # each warning costs a count of the lines before it


def read_block_list(source: Source) -> tuple[Listing, list[Finding]]:
    """Read a block list. Return its listing, and the warnings about its lines."""
    builder = _Builder(source, is_csv(source))
    start = header.end() if builder.in_csv and (header := _HEADER.match(source.text)) else 0
    for offset, piece in runs_and_lines(source.text[start:], start):
        if isinstance(piece, Run):
            builder.add_run(piece)
        else:
            builder.add_line(offset, piece)
    return builder.finish()


@dataclass(slots=True)
class _Builder:
    source: Source
    in_csv: bool
    count: int = 0
    kinds: Counter[LineKind] = field(default_factory=Counter)  # how many lines are of each
    entries: list[SiteEntry] = field(default_factory=list)
    unpacked: list[SiteEntry] = field(default_factory=list)  # paths and ranges cannot be packed
    exceptions: list[str] = field(default_factory=list)
    packer: Packer = field(default_factory=Packer)
    hiding: list[tuple[int, ListLine]] = field(default_factory=list)
    first: dict[LineKind, int] = field(default_factory=dict)  # the offset of its first line
    rows: int = 0  # skipped lines that have a site in one cell of several
    first_row: int = 0
    findings: list[Finding] = field(default_factory=list)

    def add_run(self, run: Run) -> None:
        lines = run.names.count(b"\n")
        self.kinds[run.kind] += lines
        self._count(lines)
        if self.count > MAX_UNPACKED_ENTRIES:
            self.packer.add(run.names)
        else:
            self.entries += [(name, "") for name in run.names.decode().split()]

    def add_line(self, offset: int, text: str) -> None:
        try:
            line = read_line(text, self.in_csv)
        except ValueError as error:
            hint = "if a path is meant, write it as a URL, with http://"
            raise ParseError(str(error), line_at(self.source, offset), hint) from None
        if "\x00" in text or not text.isascii():
            self._check_characters(offset, text, line)
        if line.kind is LineKind.OTHER and not line.entries and is_row(text):
            self.first_row = self.first_row if self.rows else offset
            self.rows += 1
        self.kinds[line.kind] += 1
        self.first.setdefault(line.kind, offset)
        self._count(len(line.entries))
        if line.kind is LineKind.NAME_OR_HIDING:
            self.hiding.append((offset, line))
        elif line.kind is LineKind.EXCEPTION:
            self.exceptions += [name for name, _ in line.entries]
        else:
            self.entries += line.entries
            if len(self.entries) > MAX_UNPACKED_ENTRIES:
                self._pack_entries()

    def finish(self) -> tuple[Listing, list[Finding]]:
        self._settle_hiding()
        if self.count > MAX_UNPACKED_ENTRIES:
            self._pack_entries()
        entries = dict.fromkeys(each for e in self.unpacked + self.entries for each in spellings(e))
        exceptions = dict.fromkeys(self.exceptions)
        listing = Listing(tuple(entries), tuple(exceptions), self.packer.finish())
        self._check_is_a_list(listing)
        for kind, (noun, reason, fix) in _SKIPPED.items():
            if count := self.kinds[kind]:
                first = line_at(self.source, self.first[kind])
                shown = excerpt(first.text.strip(), 60)
                message = f"skipped {plural(count, noun)} {reason}; the first is: {shown}"
                self.findings.append(finding("ignored-text", first, message, fix))
        return listing, self.findings

    def _check_is_a_list(self, listing: Listing) -> None:
        read = self.kinds[LineKind.NAME] + self.kinds[LineKind.SITES]
        if self.rows and (self.in_csv or self.rows >= read):
            place = line_at(self.source, self.first_row)
            hint = "save the column of sites alone, or write what follows a site as a # comment"
            raise ParseError("this is a table of several columns, not a list of sites", place, hint)
        if self.kinds[LineKind.MARKUP] > read:
            place = line_at(self.source, self.first[LineKind.MARKUP])
            hint = "a download may have saved an error page: fetch the list again, as plain text"
            raise ParseError("this is HTML or XML, not a list of sites", place, hint)
        if not listing and self.kinds.keys() - {LineKind.BLANK, LineKind.COMMENT}:
            offset = min((at for kind, at in self.first.items() if kind in _SKIPPED), default=0)
            place = line_at(self.source, offset)
            raise ParseError("no line of this list names a site to match", place, _FORMS)

    def _settle_hiding(self) -> None:
        """Read `a.com##x` as a name and a comment among bare names, else as an adblock rule."""
        bare = {LineKind.BLANK, LineKind.NAME, LineKind.NAME_OR_HIDING}
        if self.hiding and self.kinds.keys() - bare:
            offset = self.hiding[0][0]
            self.kinds[LineKind.OTHER] += len(self.hiding)
            self.first[LineKind.OTHER] = min(offset, self.first.get(LineKind.OTHER, offset))
        elif self.hiding:
            self.entries += [entry for _, line in self.hiding for entry in line.entries]
            first = line_at(self.source, self.hiding[0][0])
            message = f"{excerpt(first.text, 60)} is read as a whole site and a comment"
            fix = "if it is an adblock rule, remove it; if not, put a space before the #"
            self.findings.append(finding("inline-comment", first, message, fix))

    def _count(self, more: int) -> None:
        self.count += more
        check_list_size(self.source.name, 0, self.count)

    def _pack_entries(self) -> None:
        lines = []
        for name, path in self.entries:
            if path or is_range(name):
                self.unpacked.append((name, path))
            else:
                lines.append(f"{name}\n")
        self.packer.add("".join(lines).encode())
        self.entries = []

    def _check_characters(self, offset: int, text: str, line: ListLine) -> None:
        """Check for bad bytes and odd characters. Only a fault costs a count of the lines."""
        alone = Source(self.source.name, text).whole
        try:
            check_utf8(alone)
        except ParseError:
            check_utf8(line_at(self.source, offset))
        if line.entries and len(self.findings) < _MAX_WARNINGS and any(list_warnings(alone)):
            self.findings += list_warnings(line_at(self.source, offset))
