"""Nutch's configuration: core-site.xml, then nutch-default.xml, then nutch-site.xml, then `-D`."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_size
from wildfilter.base.source import Source, Span, implied
from wildfilter.engine.matching.search import regex_search
from wildfilter.formats.common.java_text import BLANKS
from wildfilter.formats.common.xml_file import Element, parse_xml
from wildfilter.language.regexes import read_regex
from wildfilter.model.reading import Reading
from wildfilter.regexes.tree import Anchor, Tree, seq

_FILES = ("core-site.xml", "nutch-default.xml", "nutch-site.xml")
_DEFAULT_PLUGINS = "protocol-http|urlfilter-regex|urlnormalizer-(pass|regex|basic)"
#: What stands in for a missing nutch-default.xml.
_DEFAULTS = {
    "plugin.includes": _DEFAULT_PLUGINS,
    "urlnormalizer.order": "org.apache.nutch.net.urlnormalizer.basic.BasicURLNormalizer "
    "org.apache.nutch.net.urlnormalizer.regex.RegexURLNormalizer",
}
_ENVIRONMENT = re.compile(r"env\.(?P<name>[^-]+?)(?:(?P<colon>:?)-(?P<default>.*))?", re.DOTALL)
_VARIABLE = re.compile(r"\$\{([^}$ ]+)\}")
_INTEGER = re.compile(r"[+-]?\d{1,10}|-?0[xX][0-9A-Fa-f]{1,8}")
_MAX_SUBSTITUTIONS = 20
_MAX_INCLUDES = 100


@dataclass(frozen=True, slots=True)
class Properties:
    """The properties in force, each with the place where it was set. Values are not trimmed."""

    folder: Path
    values: Mapping[str, Span]
    asked: set[str] = field(default_factory=set)  # to notice an unused override

    def get(self, name: str, default: str = "") -> Span:
        self.asked.add(name)
        value = self.values.get(name) or implied(Source(str(self.folder)), default)
        text = value.text
        for _ in range(_MAX_SUBSTITUTIONS):
            found = _VARIABLE.search(text)
            if not found or (filling := self._variable(found[1])) is None:
                return value.holding(text)
            text = text[: found.start()] + filling + text[found.end() :]
            check_size(len(text), value.source.name)
        raise ParseError(f"the variables in {name} never stop expanding", value)

    def optional(self, name: str) -> Span | None:
        """Return the value, or None if it is not set. Only `-D` can set an empty one."""
        value = self.get(name)
        return value if name in self.values else None

    def _variable(self, name: str) -> str | None:
        """Look up a variable. `env.X-a` is `a` if X is unset, and `env.X:-a` also if empty."""
        if parts := _ENVIRONMENT.fullmatch(name):
            text = os.environ.get(parts["name"])
            if text is None or (not text and parts["colon"]):
                text = parts["default"]
            if text is not None:
                return text
        if name not in self.values:
            return None
        self.asked.add(name)
        return self.values[name].text

    def integer(self, name: str, default: int) -> int:
        value = self.get(name, str(default))
        text = value.text.strip(BLANKS)
        if not _INTEGER.fullmatch(text):
            raise ParseError(f"{name} must be an integer, not '{value.text}'", value)
        return int(text, 16 if "x" in text.lower() else 10)

    def boolean(self, name: str, default: bool = False) -> bool:
        text = self.get(name).text.strip(BLANKS).lower()
        return {"true": True, "false": False}.get(text, default)

    def resource(self, name: str) -> Path | None:
        """Find a file on Nutch's class path, which here is the conf folder."""
        return _resource(self.folder, name)

    def names(self, name: str, plugin: str) -> bool:
        """Return whether the regex in this property matches the plugin's whole id."""
        return covers(read_regex(self.get(name)).tree, self.get(name), plugin)


def covers(tree: Tree, span: Span, plugin: str) -> bool:
    return bool(regex_search(seq(Anchor.START, tree, Anchor.END), span)(plugin))


def read_properties(folder: Path, reading: Reading) -> Properties:
    built_in = Source(str(folder))
    values = {"plugin.includes": implied(built_in, _DEFAULT_PLUGINS)}
    final = set()
    present = {path.name for path in folder.iterdir()}
    for file in _FILES:
        if file in present:
            for setting in _settings(folder / file, reading):
                if "name" not in setting or (key := setting["name"].text.strip(BLANKS)) in final:
                    continue
                if "value" in setting:
                    values[key] = setting["value"]
                if "final" in setting and setting["final"].text == "true":
                    final.add(key)
        elif file == "nutch-default.xml":
            values |= {key: implied(built_in, _DEFAULTS[key]) for key in _DEFAULTS.keys() - final}
    for name, text in reading.options.get("properties", {}).items():
        values[name] = Source(f"-D {name}", text).whole
    return Properties(folder, values)


def _settings(path: Path, reading: Reading) -> Iterator[dict[str, Span]]:
    """Yield the fields of each property, in this file and in those that it includes.

    Hadoop reads the tags as a stream, so a property inside another one takes its place.
    """
    fields: dict[str, Span] = {}
    includes = 0
    pending: list[Element | None] = [parse_xml(reading.open(path).whole, reading)]
    while pending:
        element = pending.pop()
        if element is None:  # the end of a property
            yield dict(fields)
            continue
        tag = _local_name(element)
        if tag == "property":
            fields = dict(element.attributes)
            pending.append(None)
        elif tag in ("name", "value", "final") and element.text.text:
            fields[tag] = element.text
        pending += reversed(element.children)  # Hadoop reads a fallback even if it is not needed
        if tag == "include" and (included := _included(element, path.parent)):
            includes += 1
            if includes > _MAX_INCLUDES:
                message = f"more than {_MAX_INCLUDES} XIncludes are not supported"
                raise ParseError(message, element.place, "check that no file includes itself")
            pending.append(parse_xml(reading.open(included).whole, reading))


def _included(include: Element, folder: Path) -> Path | None:
    """Find the file that an XInclude names. Return None if it is missing but has a fallback."""
    href = include.attributes.get("href")
    if href is None or not href.text:
        raise ParseError("this XInclude names no file", include.place, 'add href="FILE"')
    if ":" in href.text or not _stays_inside(href.text):
        message = f"an XInclude by URL, absolute path or .. is not supported: {href.text}"
        raise ParseError(message, href, "put the file in the folder, and name it without a path")
    path = _resource(folder, href.text)
    if path is None and all(_local_name(child) != "fallback" for child in include.children):
        message = f"Nutch stops, because it does not find {href.text}"
        raise ParseError(message, href, "put the file in the folder, or add <xi:fallback/>")
    return path


def _local_name(element: Element) -> str:
    return element.tag.rpartition(":")[2]


def _resource(folder: Path, name: str) -> Path | None:
    return folder / name if _stays_inside(name) and (folder / name).is_file() else None


def _stays_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts
