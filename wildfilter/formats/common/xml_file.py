"""An XML file as elements whose text and attributes know their exact place."""

import html
import re
from array import array
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NoReturn
from xml.parsers import expat

from wildfilter.base.errors import ParseError
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import Span, encoded
from wildfilter.model.reading import Reading

_START_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""([^\s=<]++)\s*=\s*("[^"]*"|'[^']*')""")
_ESCAPE = re.compile(r"&#?[\w.:-]+;|\r\n|[\r\n\t]")
_MAX_EXPANSION = 10_000  # characters, for all the uses of entities in a file
_LISTS = ("list", "set", "props")


class InvalidXml(ParseError):
    """Text that no XML parser reads, as opposed to XML that we refuse."""


@dataclass(slots=True)
class Element:
    tag: str
    place: Span  # of its start tag
    attributes: dict[str, Span]
    text: Span  # what stands directly in it, with references resolved
    children: list["Element"] = field(default_factory=list)

    def value(self, name: str) -> Span | None:
        """Return the text of the last child with this tag, or else of this attribute."""
        for child in reversed(self.children):
            if child.tag == name:
                return child.text
        return self.attributes.get(name)


def parse_xml(text: Span, reading: Reading) -> Element:
    """Return the root element, and record comments and settings."""
    builder = _Builder(text, reading)
    try:
        builder.parser.Parse(builder.data, True)
    except ParseError:
        raise
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InvalidXml(f"invalid XML: {cause}", builder.here()) from error
    except (ValueError, LookupError) as error:
        raise ParseError(f"the XML's encoding cannot be read: {error}", builder.here()) from error
    return builder.top.children[0]


class _Builder:
    def __init__(self, text: Span, reading: Reading) -> None:
        self.span, self.text, self.data = text, text.text, encoded(text.text)
        self.reading = reading
        self.top = Element("", text, {}, text)
        #: The open elements, each with the pieces of its text and where each piece starts.
        self.open: list[tuple[Element, list[tuple[int, str]]]] = [(self.top, [])]
        self.bytes_done = self.characters_done = self.expanded = 0
        self.references = Counter(re.findall(r"[&%]([^\s&%;]++);", self.text))
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._characters
        self.parser.CommentHandler = self._comment
        self.parser.EntityDeclHandler = self._entity
        self.parser.SkippedEntityHandler = self._refuse_entity
        self.parser.ExternalEntityRefHandler = self._refuse_entity
        self.parser.AttlistDeclHandler = self._refuse_default

    def here(self) -> Span:
        offset = self._offset()
        return self.span.part(offset, offset + 1)

    def _offset(self) -> int:
        """Return the parser's position in characters. The parser itself counts bytes."""
        index = max(self.parser.CurrentByteIndex, self.bytes_done)
        passed = self.data[self.bytes_done : index].decode("utf-8", "surrogateescape")
        self.bytes_done, self.characters_done = index, self.characters_done + len(passed)
        return self.characters_done

    def _start(self, tag: str, values: dict[str, str]) -> None:
        found = _START_TAG.match(self.text, self._offset())
        place = self.span.part(*found.span()) if found else self.here()
        quoted = place.quoted(Quoting.XML_ATTRIBUTE)
        written = {
            each[1]: quoted.part(*each.span(2)).part(1, -1).sub(_ESCAPE, _resolved)
            for each in _ATTRIBUTE.finditer(place.text)
        }
        attributes = {name: written.get(name, place).holding(values[name]) for name in values}
        element = Element(tag, place, attributes, place.part(len(place.text)))
        self.open[-1][0].children.append(element)
        self.open.append((element, []))

    def _characters(self, content: str) -> None:
        start = self._offset()
        # Each character of an entity's text stands where the entity is named.
        pieces = [content] if self.text.startswith(content, start) else list(content)
        self.open[-1][1].extend((start, piece) for piece in pieces)

    def _end(self, tag: str) -> None:
        element, pieces = self.open.pop()
        if len(self.open) == 2 or self.open[-1][0].tag in _LISTS:  # in the root, or in a list
            self.reading.settings.append(element.place.through(self.span.part(0, self._offset())))
        if not pieces:
            return
        start, content = pieces[-1]
        # The parser reports each reference and each line end as a piece of one character.
        escape = _ESCAPE.match(self.text, start) if len(content) == 1 else None
        stop = escape.end() if escape else start + len(content)
        indexes = [at + step for at, content in pieces for step in range(len(content))]
        is_cdata = self.text.find("<![CDATA[", element.place.stop - self.span.start, stop) >= 0
        quoting = Quoting.XML_CDATA if is_cdata else Quoting.XML_TEXT
        whole = self.span.part(indexes[0], stop).quoted(quoting)
        value = "".join(content for _, content in pieces)
        if value == whole.text:
            element.text = whole
        else:
            offsets = array("L", [self.span.part(at, at).start for at in [*indexes, stop]])
            element.text = replace(whole, value=value, offsets=offsets)

    def _comment(self, content: str) -> None:
        start = self._offset()
        stop = self.text.find("-->", start + len("<!--")) + len("-->")
        self.reading.comments.append(self.span.part(start, stop))

    def _entity(self, name: str, is_parameter: int, value: str | None, *details: object) -> None:
        """Allow an entity that is never used, or that stands for a little plain text."""
        is_a_file = value is None and not is_parameter  # refused where it is used
        if (uses := self.references[name]) and not is_a_file:
            self.expanded += uses * len(value or "")
            is_plain = not is_parameter and value is not None and not re.search("[<&]", value)
            if not is_plain or self.expanded > _MAX_EXPANSION:
                self._refuse_entity()

    def _refuse_entity(self, *details: object) -> NoReturn:
        message = "this XML entity is unsupported: it is no short plain text that the file declares"
        raise ParseError(message, self.here(), "write the text out in place")

    def _refuse_default(
        self, tag: str, name: str, kind: str, default: str | None, required: int
    ) -> None:
        """Refuse a default, which like an entity could be copied into any number of elements."""
        if default is not None:
            message = "a DTD's default for an attribute is not supported"
            raise ParseError(message, self.here(), "write the attribute out in place")


def _resolved(escape: re.Match[str]) -> str:
    return html.unescape(escape[0]) if escape[0].startswith("&") else " "
