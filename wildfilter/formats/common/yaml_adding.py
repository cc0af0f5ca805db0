"""Adds to a YAML or JSON file in its own style: block or flow, its indentation and its quotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wildfilter.base.edits import TextEdit, replace_span
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import BOM, Source, Span
from wildfilter.formats.common.values import Value

_FLOW = re.compile(r"(?:[&!]\S*\s+)*[\[{]")  # after any anchor or tag
_BLOCK_LIST = re.compile(r"(?m)^([ -]*)\w+:[ \t]*\r?\n(?:[ \t]*(?:#.*)?\r?\n)*( *)- ")
_DASH = re.compile(r"(?<![^\r\n]) *- +")


@dataclass(frozen=True, slots=True)
class YamlEditor:
    """Builds the edits for one file. A comment is written only in block style, as JSON has none."""

    root: Value
    comments: Sequence[Span]  # those in the file

    def add_items(
        self, mapping: Value, key: str, texts: Sequence[str], comment: Sequence[str]
    ) -> list[TextEdit]:
        """Add texts under a key that holds a list, one item or nothing, or that is missing."""
        old = mapping.as_mapping().get(key)
        items = [self._quoted(text, old) for text in texts]
        block = [*comment, *(f"- {item}" for item in items)]
        step = self._list_indent()
        if old is None:
            if _is_flow(mapping):
                return self._add_to_flow(mapping, [f"{self._key(key)}: [{', '.join(items)}]"])
            return self._add_members(mapping, [f"{key}:", *(step + line for line in block)])
        if isinstance(old.data, list):
            return self._add_to_list(old, items, comment)
        written, is_empty = _extent(old), old.data in (None, "")
        if _is_flow(mapping):
            kept = [] if is_empty else [written.text]
            return [replace_span(written, f"[{', '.join([*kept, *items])}]")]
        source, colon = written.source, written.source.text.index(":", old.key.stop) + 1
        # The further lines of a long item are indented only relative to the key.
        indent = _indent_of(old.key) + (
            step if source.position(_end(old))[0] == old.key.line else ""
        )
        if is_empty:
            first = replace_span(Span(source, colon, max(colon, written.stop)), "")
        else:
            first = replace_span(source.span_at(colon, 0), f"\n{indent}-")
        return [first, _below(source, _end(old), indent, block)]

    def set_word(self, mapping: Value, key: str, word: str) -> list[TextEdit]:
        """Add a key that is missing, with a value that needs no quotes in YAML."""
        if _is_flow(mapping):
            opening = mapping.span.part(mapping.span.text.index("{") + 1).part(0, 0)
            return [replace_span(opening, f"{self._key(key)}: {self._key(word)}, ")]
        return self._add_members(mapping, [f"{key}: {word}"])

    def _add_to_list(self, old: Value, items: list[str], comment: Sequence[str]) -> list[TextEdit]:
        if _is_flow(old):
            return self._add_to_flow(old, items)
        source = old.span.source
        dash = _DASH.search(source.text, source.line(old.span.line).start)
        indent, _, gap = (dash[0] if dash else "- ").partition("-")
        lines = [*comment, *(f"-{gap}{item}" for item in items)]
        return [_below(source, self._content_end(old.span), indent, lines)]

    def _add_members(self, mapping: Value, lines: list[str]) -> list[TextEdit]:
        last = max((each.key for each in mapping.as_mapping().values()), key=lambda key: key.start)
        indent = _indent_of(last) if last.start >= mapping.span.start else _indent_of(mapping.span)
        return [_below(last.source, self._content_end(mapping.span), indent, lines)]

    def _add_to_flow(self, collection: Value, entries: list[str]) -> list[TextEdit]:
        source, inner = collection.span.source, collection.span.part(0, -1)
        end = self._content_end(inner)
        last, line = source.text[end - 1], source.line(source.position(end)[0])
        comma = "" if last in "[{," else ","
        if line.stop >= inner.stop:  # it closes on this line
            text = f"{comma}{'' if last in '[{' else ' '}{', '.join(entries)}"
            return [replace_span(source.span_at(end, 0), text)]
        indent = line.text.removesuffix(line.text.lstrip())
        lines = [f"{each}," for each in entries[:-1]] + entries[-1:]
        return [replace_span(source.span_at(end, 0), comma), _below(source, end, indent, lines)]

    def _content_end(self, span: Span) -> int:
        """Find where a collection's last value ends. Its span takes in the comments below it."""
        text, starts = span.source.text, {each.stop: each.start for each in self.comments}
        end = span.stop
        while end in starts or text[end - 1].isspace():
            end = starts.get(end, end - 1)
        return end

    def _list_indent(self) -> str:
        """Return how much further than its key the file indents a list."""
        found = _BLOCK_LIST.search(self.root.span.source.text.removeprefix(BOM))
        return found[2][len(found[1]) :] if found else "  "

    def _key(self, key: str) -> str:
        return f'"{key}"' if _is_flow(self.root) else key

    def _quoted(self, text: str, old: Value | None) -> str:
        """Quote a text as its neighbour is quoted. It is never left bare."""
        neighbour = old.data[-1] if old and isinstance(old.data, list) and old.data else old
        is_double = _is_flow(self.root) or (neighbour and neighbour.span.quoting is Quoting.DOUBLE)
        single = None if is_double else Quoting.YAML_SINGLE.escape(text)
        return f'"{Quoting.DOUBLE.escape(text)}"' if single is None else f"'{single}'"


def _is_flow(collection: Value) -> bool:
    return bool(_FLOW.match(collection.span.text))


def _extent(scalar: Value) -> Span:
    """Return a scalar as it is written, with its quotes."""
    span = scalar.span
    quotes = span.quoting in (Quoting.DOUBLE, Quoting.YAML_SINGLE)
    return Span(span.source, span.start - quotes, span.stop + quotes)


def _end(scalar: Value) -> int:
    """Find where a member ends. The value of an alias lies above its key."""
    written = _extent(scalar)
    return max(scalar.key.stop, written.start + len(written.text.rstrip()))


def _indent_of(key: Span) -> str:
    return " " * (key.column - 1 - (key.quoting in (Quoting.DOUBLE, Quoting.YAML_SINGLE)))


def _below(source: Source, offset: int, indent: str, lines: Sequence[str]) -> TextEdit:
    """Build the edit that inserts lines below the one that holds this offset."""
    end = source.line(source.position(offset)[0]).stop
    return replace_span(source.span_at(end, 0), "".join(f"\n{indent}{line}" for line in lines))
