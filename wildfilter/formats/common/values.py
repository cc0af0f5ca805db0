"""The values in a JSON or YAML file, each with its exact place."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import BOM, NOWHERE, Span

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]|[\w.+-]+')
_JSON_ESCAPES = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")


@dataclass(frozen=True, slots=True, eq=False)
class Value:
    """A value and its place. The span of a string has no quotes, and its escapes are resolved."""

    data: "str | int | float | bool | list[Value] | dict[str, Value] | None"
    span: Span
    key: Span = NOWHERE  # where it stands under a key

    def as_text(self) -> Span:
        if not isinstance(self.data, str):
            raise self._expected("a string")
        return self.span

    def as_integer(self) -> int:
        """Return a whole number. Digits in quotes count as one, as they do for the crawlers."""
        if isinstance(self.data, str) and re.fullmatch(r"-?[0-9]{1,9}", self.data):
            return int(self.data)
        if not isinstance(self.data, int) or isinstance(self.data, bool):
            raise self._expected("a whole number")
        return self.data

    def as_boolean(self) -> bool:
        if not isinstance(self.data, bool):
            raise self._expected("true or false")
        return self.data

    def as_list(self) -> list["Value"]:
        if not isinstance(self.data, list):
            raise self._expected("a list")
        return self.data

    def as_mapping(self) -> dict[str, "Value"]:
        if not isinstance(self.data, dict):
            raise self._expected("keys with values")
        return self.data

    def required(self, key: str) -> "Value":
        if key not in self.as_mapping():
            raise ParseError(f"the key {key} is missing here", self.span)
        return self.as_mapping()[key]

    def _expected(self, kind: str) -> ParseError:
        where = f"for {self.key.text}" if self.key.is_written else "here"
        has_parts = isinstance(self.data, list | dict)  # which may be other settings
        place = self.span.part(0, 1) if has_parts else self.span
        return ParseError(f"expected {kind} {where}", place)


def parse_json(text: Span) -> Value:
    """Parse the text's first value. Of two equal keys the later wins, as in Java's Jackson."""
    check_utf8(text)
    text = text.part(len(text.text) - len(text.text.removeprefix(BOM).lstrip(" \t\r\n")))
    try:
        json.JSONDecoder().raw_decode(text.text)  # it checks the syntax, but keeps no places
        tokens = text.matches(_JSON_TOKEN)
        return _json_value(next(tokens), tokens)
    except json.JSONDecodeError as error:
        place = text.part(error.pos, error.pos + 1)
        hints = {"\\": r"write each backslash twice: \\.", "/": "JSON has no comments"}
        message = f"invalid JSON: {error.msg.removesuffix(' at')}"
        raise ParseError(message, place, hints.get(place.text, "")) from error
    except (RecursionError, ValueError) as error:
        message = "this JSON is nested too deeply, or has too long a number"
        raise ParseError(message, text.part(0, 1)) from error


def _json_value(first: Span, tokens: Iterator[Span], key: Span = NOWHERE) -> Value:
    if first.text == "[":
        items = []
        while (token := next(tokens)).text != "]":
            items.append(_json_value(token, tokens))
        return Value(items, first.through(token), key)
    if first.text == "{":
        members = {}
        while (token := next(tokens)).text != "}":
            name = _json_string(token)
            members[name.text] = _json_value(next(tokens), tokens, name)
        return Value(members, first.through(token), key)
    if first.text.startswith('"'):
        string = _json_string(first)
        return Value(string.text, string, key)
    return Value(json.JSONDecoder().raw_decode(first.text)[0], first, key)


def _json_string(token: Span) -> Span:
    content = token.part(1, -1).quoted(Quoting.DOUBLE)
    return content.sub(_JSON_ESCAPES, lambda escape: str(json.loads(f'"{escape[0]}"')))
