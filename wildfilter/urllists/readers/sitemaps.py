"""Reads a sitemap or a sitemap index, keeping the text of each entry as it is."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from xml.parsers import expat

from wildfilter.base.errors import ParseError
from wildfilter.base.limits import MAX_NESTING
from wildfilter.base.source import Source, excerpt
from wildfilter.urllists.blocks import CHUNK, blocks_in, checked_opening
from wildfilter.urllists.readers.lines import plain_batches
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.records import Batch, Frame, Record

_TAG = re.compile(rb"""<(?:"[^"]*"|'[^']*'|[^>"'])*+>""")
_MAX_ENTRY_BYTES = 2**22  # parsing may take a hundred times as much memory


def read(file: ListFile) -> Iterator[Batch]:
    opening = checked_opening(file.stream.read(CHUNK), file.source)
    rest = iter(partial(file.stream.read, CHUNK), b"")
    markup = opening.lstrip()  # crawlers forgive blank lines above the XML declaration
    if not markup.startswith(b"<"):  # the protocol also allows a plain list
        yield from plain_batches(
            blocks_in(chain([opening], rest), file.source, file.problems.append)
        )
        return
    sitemap = _Sitemap(file, opening.count(b"\n", 0, len(opening) - len(markup)))
    for chunk in chain([markup], rest, [b""]):
        records = sitemap.feed(chunk)
        if sitemap.frame:
            yield file.batch(records, sitemap.frame)


class _Sitemap:
    """Expat tells where each element is, so an entry's bytes are cut from the input itself."""

    def __init__(self, file: ListFile, lines_above: int) -> None:
        self.frame: Frame | None = None
        self._file, self._lines_above = file, lines_above
        self._data, self._offset = bytearray(), 0  # what is still needed, and where that starts
        self._path: list[str] = []
        self._encoding = "utf-8"
        self._start = self._line = 0  # of the current entry
        self._locations: list[list[str]] = []
        self._is_in_location = False
        self._entries: list[Record] = []
        self._parser = parser = expat.ParserCreate()
        parser.XmlDeclHandler = self._declared
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler = self._opened
        parser.EndElementHandler = self._closed
        parser.CharacterDataHandler = self._text

    def feed(self, chunk: bytes) -> list[Record]:
        """Return the entries that this chunk completes. An empty chunk ends the file."""
        self._data += chunk
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            hint = "in a URL, write & as &amp;" if "invalid token" in cause else ""
            raise self._error(f"not valid XML: {cause}", hint) from error
        except ParseError:  # a handler raised it, and it is a ValueError too
            raise
        except (LookupError, ValueError) as error:  # an encoding that Expat does not have
            raise self._error(f"cannot be read: {error}", "save it as UTF-8") from error
        if len(self._data) > _MAX_ENTRY_BYTES:
            raise self._error(f"the entry is longer than the limit of {_MAX_ENTRY_BYTES >> 20} MiB")
        entries, self._entries = self._entries, []
        return entries

    def _declared(self, version: str, encoding: str | None, standalone: int) -> None:
        self._encoding = (encoding or "utf-8").lower()

    def _refuse_doctype(self, *_: object) -> None:
        raise self._error("a sitemap has no DOCTYPE", "check that this is not a web page")

    def _opened(self, name: str, attributes: dict[str, str]) -> None:
        self._path.append(name)
        if len(self._path) > MAX_NESTING:
            raise self._error(f"the tags are nested deeper than the limit of {MAX_NESTING}")
        if len(self._path) == 1:
            self._open_root(name, attributes)
        elif len(self._path) == 2:
            self._start, self._line, self._locations = self._here(), self._line_here(), []
        elif len(self._path) == 3 and name == "".join(self._path[1].rpartition(":")[:2]) + "loc":
            self._locations.append([])
            self._is_in_location = True

    def _open_root(self, name: str, attributes: dict[str, str]) -> None:
        if name.rpartition(":")[2] not in ("urlset", "sitemapindex"):
            message = f"expected <urlset> or <sitemapindex>, but found <{excerpt(name)}>"
            raise self._error(message)
        opening = self._take(0, self._tag_end())
        if opening.endswith("/>"):
            opening = opening.removesuffix("/>") + ">"
        prefixes = [f'{key}="{uri}"' for key, uri in attributes.items() if key.startswith("xmlns:")]
        declares = frozenset({f"<{name}>", f"the encoding {self._encoding}", *prefixes})
        self.frame = Frame(opening, "", f"\n</{name}>\n", declares)

    def _text(self, text: str) -> None:
        if self._is_in_location:
            self._locations[-1].append(text)

    def _closed(self, name: str) -> None:
        self._path.pop()
        self._is_in_location = False
        if len(self._path) != 1:
            return
        if len(self._locations) == 1 and (url := "".join(self._locations[0]).strip()):
            indent_start = len(self._data[: self._start].rstrip())
            self._entries.append((self._line, self._take(indent_start, self._tag_end()), url))
        else:
            message = f"the <{excerpt(name)}> needs one <loc> with a URL"
            self._file.report(self._line, message)
            self._take(0, self._here())

    def _here(self) -> int:
        return self._parser.CurrentByteIndex - self._offset

    def _line_here(self) -> int:
        return self._parser.CurrentLineNumber + self._lines_above

    def _tag_end(self) -> int:
        tag = _TAG.match(self._data, self._here())
        assert tag, "Expat has just read this tag"
        return tag.end()

    def _take(self, start: int, end: int) -> str:
        """Give this part of the data, and forget all before its end."""
        text = self._data[start:end].decode("utf-8", "surrogateescape")
        del self._data[:end]
        self._offset += end
        return text

    def _error(self, message: str, hint: str = "") -> ParseError:
        return ParseError(
            message, Source(self._file.source, first_line=self._line_here()).whole, hint
        )
