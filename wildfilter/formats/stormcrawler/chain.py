"""urlfilters.json: stages that each rewrite or drop a URL, with the files that they name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wildfilter.base.errors import ParseError
from wildfilter.base.limits import MAX_REGEX_COPIES
from wildfilter.base.option_names import option, without_option
from wildfilter.base.source import Span, implied
from wildfilter.formats.common.java_views import URL_IN_UNITS
from wildfilter.formats.common.reuse import Reuse
from wildfilter.formats.common.rule_files import check_line, regex_rule, rule_list
from wildfilter.formats.common.values import Value, parse_json
from wildfilter.formats.common.xml_file import parse_xml
from wildfilter.formats.stormcrawler import regex
from wildfilter.formats.stormcrawler.fast import read_fast
from wildfilter.formats.stormcrawler.normalisers import (
    BasicSettings,
    after,
    basic_step,
    regex_step,
)
from wildfilter.model import nodes
from wildfilter.model.document import Document, Extent, Reach, depth_limit
from wildfilter.model.measures import MEASURES
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Step
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java

# The project had two other package names before it moved to Apache.
_PACKAGE = re.compile(r"^(?:org\.apache\.storm|com\.digitalpebble\.storm\.?)crawler\.filtering\.")
_UNDECIDED = {
    "metadata.MetadataFilter": "drops links by the linking page's metadata",
    "robots.RobotsFilter": "drops what the site's robots.txt forbids",
    "sitemap.SitemapFilter": "drops links on pages of a site that has a sitemap",
}
_MAX_STAGES = 100  # each applies all the normalisers before it
_FIVE_PIECES = nodes.Regex(read_java(r"^(?:[^/]*/){4}/*[^/]"))


@dataclass(frozen=True, slots=True)
class _Stage:
    name: str
    java_class: Span
    reading: Reading
    params: dict[str, Value]
    reuse: Reuse

    @property
    def workaround(self) -> str:
        return f"leave the stage out with {without_option(self.name)}"

    def number(self, key: str, default: int) -> int:
        return self.params[key].as_integer() if key in self.params else default

    def limit(self, key: str, default: int) -> int:
        """Return a number that is small enough to be a regex's repeat count."""
        if (number := self.number(key, default)) > MAX_REGEX_COPIES:
            message = f"a {key} above {MAX_REGEX_COPIES:,} is unsupported"
            raise ParseError(message, self.place(key), "write -1 for no limit")
        return number

    def switch(self, key: str, default: bool) -> bool:
        return self.params[key].as_boolean() if key in self.params else default

    def place(self, key: str) -> Span:
        """Return where the parameter is set, or the class if it is not."""
        return self.params[key].span if key in self.params else self.java_class

    def undecided(self, effect: str) -> None:
        message = f"{self.name} also {effect}, which a URL does not tell"
        self.reading.warn("undecided", self.java_class, message, "mind that a crawl may take less")

    def file(self, key: str, default: str) -> Span:
        """Read the file that a parameter names."""
        name = self.params[key].as_text().text if key in self.params else default
        folder = self.reading.folder
        if not folder or not (path := folder / name.lstrip("/")).is_file():
            hint = f"put it beside this file, or {self.workaround}"
            raise ParseError(f"{self.name} needs {name}, which is not found", self.place(key), hint)
        text = self.reading.open(path, only_rules=True).whole
        self.reuse.count(text, text.text.count("\n"))
        return text

    def stays_within(self, part: str, extent: Extent) -> None:
        self.undecided(f"drops links that leave the linking page's {part}")
        reason = f"{self.name} keeps the crawl on the {part} of each seed"
        self.reading.reaches.append(Reach(self.java_class, reason, extent))


def read(reading: Reading) -> Document:
    stages: list[Node] = []
    steps: tuple[Step, ...] = ()
    items, reuse = _items(parse_json(reading.text)), Reuse()
    if len(items) > _MAX_STAGES:
        raise ParseError(f"more stages than the limit of {_MAX_STAGES}", items[_MAX_STAGES].span)
    for item in items:
        with reading.recovering():
            if not (stage := _stage(item, reading, reuse)):
                continue
            if added := tuple(_normalising_steps(stage)):
                steps += added
                kept = nodes.Operand(
                    nodes.ANYTHING, nodes.URL, implied(item.span.source, "it can be normalised")
                )
                stages.append(nodes.Named(stage.name, after(steps, kept)))
            elif node := _filter(stage):
                stages.append(nodes.Named(stage.name, after(steps, node)))
    is_any_left_out = any(each.code == "switched-off" for each in reading.findings)
    if reading.options.get("without") and reading.parent is None and not is_any_left_out:
        message = f"{option('without')} leaves out nothing: no stage has that class or name"
        place = implied(reading.text.source)
        reading.warn("unknown-key", place, message, "check its spelling")
    if not stages:
        place = implied(reading.text.source, "no stage judges a URL by its text")
        reading.warn("no-filter", place, f"{place.text}, so all URLs pass", "add a filter")
        return reading.finish(nodes.Const(True, place))
    return reading.finish(nodes.all_of(stages))


def _items(root: Value) -> list[Value]:
    for key, value in root.as_mapping().items():
        if _PACKAGE.match(key) and key.endswith(".filtering.URLFilters"):
            return value.as_list()
    message = "the key org.apache.stormcrawler.filtering.URLFilters is missing"
    raise ParseError(message, root.span.part(0, 1), "the list of stages goes under it")


def _stage(item: Value, reading: Reading, reuse: Reuse) -> _Stage | None:
    """Read a stage's class, name and parameters. Return None if the user leaves it out."""
    members, java_class = item.as_mapping(), item.required("class").as_text().strip()
    short = java_class.text.rpartition(".")[2]
    name = members["name"].as_text().text if "name" in members else short
    params = members["params"].as_mapping() if "params" in members else {}
    stage = _Stage(name, java_class, reading, params, reuse)
    if {name, short, java_class.text}.isdisjoint(reading.options.get("without", ())):
        return stage
    reading.warn("switched-off", java_class, f"{name} is left out", "stop leaving it out")
    return None


def _kind(stage: _Stage) -> str:
    """Return the class's name within StormCrawler's package, or an empty text for another's."""
    found = _PACKAGE.match(stage.java_class.text)
    return stage.java_class.text[found.end() :] if found else ""


def _filter(stage: _Stage) -> Node | None:
    """Return the stage's test, or None if it drops no URL by its text."""
    match _kind(stage):
        case "regex.RegexURLFilter":
            return _regex_filter(stage)
        case "regex.FastURLFilter":
            return read_fast(stage.file("file", "fast.urlfilter.json"), stage.reading)
        case "basic.BasicURLFilter":
            return _basic_filter(stage)
        case "depth.MaxDepthFilter":
            if (depth := stage.number("maxDepth", -1)) == 0:
                return nodes.Const(
                    False, implied(stage.java_class.source, "maxDepth 0 follows no link")
                )
            if depth > 0:
                stage.undecided(f"drops what lies over {depth} links from a seed")
                stage.reading.reaches.append(depth_limit(stage.java_class, depth))
        case "host.HostURLFilter":
            if stage.switch("ignoreOutsideHost", False):
                stage.stays_within("host", "host")
            elif stage.switch("ignoreOutsideDomain", False):
                stage.stays_within("domain", "wider")
        case "basic.SelfURLFilter":
            pass  # it drops only a page's links to itself, and that page has been fetched
        case kind if kind in _UNDECIDED:
            stage.undecided(_UNDECIDED[kind])
        case "regex.RegexURLNormalizer":
            pass  # it has no rules
        case _:
            message = f"the class {stage.java_class.text} is unknown, so its verdicts are too"
            raise ParseError(message, stage.java_class, stage.workaround)
    return None


def _regex_filter(stage: _Stage) -> Node:
    reading, inline = stage.reading, stage.params.get("urlFilters")
    if inline and isinstance(inline.data, list):
        if "regexFilterFile" in stage.params:
            message = "StormCrawler does not read this file: urlFilters takes its place"
            reading.warn("ignored-text", stage.place("regexFilterFile"), message, "keep one")
        return rule_list(list(_inline_rules(inline.data, stage)), inline.span.source)
    text = stage.file("regexFilterFile", "default-regex-filters.txt")
    part = reading.nested("stormcrawler", text).run(regex.read)
    reading.include(part, stage.name)
    return part.node


def _inline_rules(items: list[Value], stage: _Stage) -> Iterator[nodes.Rule]:
    for item in items:
        with stage.reading.recovering():
            line = item.as_text()
            if not line.text:
                raise ParseError("StormCrawler stops at an empty rule", line, "remove it")
            check_line(line, stage.reading)
            if line.text[0] in "+-":
                yield nodes.Rule(line.text[0] == "+", regex_rule(line), line)
            elif line.text[0] == "#":
                stage.reading.comments.append(line)
            elif line.text[0] != " ":
                message = f"StormCrawler skips this rule: it starts with '{line.text[0]}'"
                stage.reading.warn("dropped-rule", line, message, "start a rule with + or -")


def _basic_filter(stage: _Stage) -> Node | None:
    source, rules = stage.java_class.source, []
    if (length := stage.limit("maxLength", -1)) > 0:
        span = implied(source, f"it is longer than maxLength ({length})")
        too_long = nodes.Regex(MEASURES["length"].at_least(length + 1))
        rules.append(nodes.Rule(False, nodes.Operand(too_long, URL_IN_UNITS, span), span))
    if (times := stage.limit("maxPathRepetition", 3)) > 1:
        span = implied(source, f"a piece between slashes occurs maxPathRepetition ({times}) times")
        repeats: Node = nodes.Operand(
            nodes.Regex(MEASURES["repeats"].at_least(times)), nodes.URL, span
        )
        if times < 4:  # a URL with at most one segment is spared
            deep = nodes.Operand(
                _FIVE_PIECES, nodes.URL, implied(source, "its path has two segments or more")
            )
            repeats = nodes.And((deep, repeats))
        rules.append(nodes.Rule(False, repeats, span))
    default = implied(source, "it is within the limits")
    return nodes.FirstMatch(tuple(rules), True, default) if rules else None


def _normalising_steps(stage: _Stage) -> Iterator[Step]:
    if _kind(stage) == "basic.BasicURLNormalizer":
        removed = stage.params.get("queryElementsToRemove")
        settings = BasicSettings(
            stage.switch("removeAnchorPart", True),
            stage.switch("unmangleQueryString", True),
            stage.switch("checkValidURI", True),
            stage.switch("removeHashes", False),
            stage.switch("hostIDNtoASCII", False),
            frozenset(each.as_text().text for each in (removed.as_list() if removed else [])),
        )
        yield basic_step(stage.name, settings)
    elif _kind(stage) == "regex.RegexURLNormalizer":
        for pattern, substitution in _substitutions(stage):
            with stage.reading.recovering():
                yield regex_step(stage.name, pattern, substitution)


def _substitutions(stage: _Stage) -> Iterator[tuple[Span, Span]]:
    if inline := stage.params.get("urlNormalizers"):
        for item in inline.as_list():
            pattern, by = item.required("pattern").as_text(), item.as_mapping().get("substitution")
            if pattern.text.strip():
                yield pattern, by.as_text() if by else pattern.part(0, 0)
    else:
        text = stage.file("regexNormalizerFile", "default-regex-normalizers.xml")
        for element in parse_xml(text, stage.reading).children:
            found, replacement = element.value("pattern"), element.value("substitution")
            if found and found.text and replacement:
                yield found, replacement
            else:
                message = "StormCrawler skips this rule: it needs a <pattern> and a <substitution>"
                stage.reading.warn("dropped-rule", element.place, message, "fix it or remove it")
