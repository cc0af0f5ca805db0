"""A TOML file's values, and the places of its keys and strings, which `tomllib` does not tell."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from wildfilter.base.errors import ParseError
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import BOM, Span, implied
from wildfilter.model.reading import Reading

KeyPath = tuple[str, ...]

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+\'"""
_LONG_STRING = r"""\"\"\"(?:[^\\]|\\[\s\S])*?\"{3,5}|'''[\s\S]*?'{3,5}"""
_PART = rf"[ \t]*+(?:[\w-]++|{_STRING})[ \t]*+"
_TOKEN = re.compile(
    rf"^[ \t]*+\[(?P<table>{_PART}(?:\.{_PART})*+)\]"
    rf"|(?:^|(?<=[{{,]))(?P<key>{_PART}(?:\.{_PART})*+)="
    rf"|(?P<string>{_LONG_STRING}|{_STRING})|(?P<comment>#.*)|(?P<open>\{{)|(?P<close>\}})",
    re.MULTILINE,
)
_ESCAPE = re.compile(r"\\(?:u\w{4}|U\w{8}|\s+|.)")
_CARRIAGE_RETURN = re.compile(r"\r\n?")
_MAX_KEY_PARTS = 100

QUOTES = {
    "'''": Quoting.TOML_TRIPLE_SINGLE,
    '"""': Quoting.TOML_TRIPLE_DOUBLE,
    "'": Quoting.TOML_SINGLE,
    '"': Quoting.DOUBLE,
}


@dataclass(frozen=True, slots=True)
class Toml:
    text: Span
    values: dict[str, Any]
    keys: dict[KeyPath, Span]
    strings: dict[KeyPath, Span]

    def place(self, key: KeyPath) -> Span:
        """Return the place of the key, or else of the nearest table that holds it."""
        while key and key not in self.keys:
            key = key[:-1]
        return self.keys.get(key, self.text.part(0, 0))

    def string(self, key: KeyPath, value: str) -> Span:
        """Return the key's text, with the places of its characters."""
        return self.strings.get(key, self.place(key)).holding(value)


def read_toml(text: Span, reading: Reading) -> Toml:
    if text.text.startswith(BOM):
        text = text.part(1)
    text = text.sub(_CARRIAGE_RETURN, lambda _: "\n")
    tokens = list(_TOKEN.finditer(text.text))
    for token in tokens:
        # tomllib takes quadratic time and memory on a long dotted key.
        if (token["table"] or token["key"] or "").count(".") > _MAX_KEY_PARTS:
            raise ParseError("the key is nested too deeply", text.part(token.start()).part(0, 1))
    toml = Toml(text, _values(text), {}, {})
    tables: list[KeyPath] = [()]  # the table, and the inline tables that are open in it
    key: KeyPath = ()
    for token in tokens:
        kind = token.lastgroup or ""
        span = text.part(*token.span(kind)).strip()
        if kind == "table":
            key = _key(span)
            tables = [key]
        elif kind == "key":
            key = tables[-1] + _key(span)
        elif kind == "open":
            tables.append(key)
        elif kind == "close" and len(tables) > 1:
            tables.pop()
        elif kind == "string":
            toml.strings.setdefault(key, _content(span))
        elif kind == "comment":
            reading.comments.append(span)
        for length in range(1, len(key) + 1):
            toml.keys.setdefault(key[:length], span)
    return toml


def _key(written: Span) -> KeyPath:
    return tuple(part.strip(" \t\"'") for part in re.findall(_PART, written.text))


def _content(string: Span) -> Span:
    """Remove a string's quotes, and resolve its escapes."""
    quote = next(each for each in QUOTES if string.text.startswith(each))
    opening = len(quote) + (string.text[len(quote)] == "\n")  # TOML drops a first line break
    content = string.part(opening, -len(quote)).quoted(QUOTES[quote])
    if string.text.startswith("'"):
        return content
    return content.sub(_ESCAPE, lambda escape: tomllib.loads(f'x = """{escape[0]}"""')["x"])


def _values(text: Span) -> dict[str, Any]:
    try:
        return tomllib.loads(text.text)
    except RecursionError:
        raise ParseError("the values are nested too deeply", implied(text.source)) from None
    except ValueError as error:
        message, place = str(error), text.part(len(text.text))
    if found := re.search(r" \(at line (\d+), column (\d+)\)$", message):
        line, column = map(int, found.groups())
        above = text.text.split("\n")[: line - 1]
        offset = sum(len(each) + 1 for each in above) + column - 1
        message, place = message[: found.start()], text.part(offset, offset)
    hint = "put text with backslashes in 'single quotes'" if "\\" in message else ""
    raise ParseError(f"invalid TOML: {message}", place, hint)
