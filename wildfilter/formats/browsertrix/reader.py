"""A crawl's YAML: a URL is accepted if any seed would follow a link to it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Cause, Finding, finding
from wildfilter.base.source import Span, excerpt, implied
from wildfilter.engine.matching.reference import evaluate
from wildfilter.formats.browsertrix.checks import block_rule_findings, cut_seeds, idle_includes
from wildfilter.formats.browsertrix.settings import (
    CrawlSeed,
    Settings,
    drop_seed,
    listed,
    number,
    read_seeds,
    top_settings,
)
from wildfilter.formats.browsertrix.views import SEEN, SEEN_WITH_FRAGMENT, normalised
from wildfilter.formats.common.reuse import Reuse
from wildfilter.formats.common.urls import UrlParts
from wildfilter.formats.common.values import Value
from wildfilter.formats.common.yaml_file import parse_yaml
from wildfilter.language.regexes import InvalidRegex, read_regex
from wildfilter.language.typos import regex_literal
from wildfilter.model import nodes
from wildfilter.model.document import Document, Extent, Reach, depth_limit
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.tree import Anchor, Text, alt, seq

_TYPES = ("page", "page-spa", "prefix", "host", "domain", "any", "custom")
_PATTERN_KEYS = ("include", "exclude")
_EXTENTS: dict[str, Extent] = {
    "page": "page",
    "page-spa": "page",
    "prefix": "folder",
    "host": "host",
    "domain": "wider",
}
_ANY_WWW = read_java(r"^https?://(?:www[0-9]*\.)?")
_ANY_SUBDOMAIN = read_java(r"^https?://(?:[^/]+\.)*")


@dataclass(frozen=True, slots=True, eq=False)
class _Scope:
    """What a seed's settings say. Seeds with the same settings share one."""

    type: str
    view: nodes.View
    includes: list[nodes.Operand]
    excludes: list[nodes.Operand]
    follows_links: bool
    has_extra_hops: bool
    invalid: list[ParseError]  # for such a regex, Browsertrix drops the seed


def read(reading: Reading) -> Document:
    return read_scope(top_settings(parse_yaml(reading.text, reading), reading), reading)


def read_scope(top: Settings, reading: Reading) -> Document:
    if rules := top.get("blockRules"):
        reading.findings += block_rule_findings(rules)
    if not listed(top.get("seeds")) and "seedFile" not in top:
        return reading.finish(_without_seeds(top, reading))
    groups: dict[frozenset[tuple[str, object]], list[CrawlSeed]] = {}
    for seed in read_seeds(top, reading):
        shared = frozenset(
            (name, value.span if name in _PATTERN_KEYS else _content(value))
            for name, value in seed.settings.items()
            if name != "url"
        )
        reading.start_urls.append(seed.span)
        groups.setdefault(shared, []).append(seed)
    if not groups and "seedFile" in reading.options.get("without", ()):
        return reading.finish(_without_seeds(top, reading))
    parts, invalid, patterns = [], {}, _Patterns(reading)
    for seeds in groups.values():
        patterns.count_use(seeds[0].settings)
        with reading.recovering():
            scope = _scope(seeds[0].settings, patterns, reading, [seed.span for seed in seeds])
            invalid.update({str(error): error for error in scope.invalid})
            if not scope.invalid:
                parts.append(
                    nodes.Named(_label(seeds), _rules(scope, seeds, reading), seeds[0].span)
                )
    for error in invalid.values():
        if parts:
            drop_seed(error.message, error.span, error.hint or "fix the regex", top, reading)
        else:
            reading.fail(error)
    if not parts and not reading.errors:
        place = (top.get("seeds") or top["seedFile"]).span
        message = "Browsertrix stops, because no seed is a valid URL"
        raise ParseError(message, place, "write each seed whole, with https://")
    return reading.finish(parts[0].child if len(parts) == 1 else nodes.any_of(parts))


def _content(value: Value) -> object:
    """Return a key that is equal for equal scalars, and for the aliases of one list or mapping."""
    return value.span if isinstance(value.data, list | dict) else repr(value.data)


def _label(seeds: list[CrawlSeed]) -> str:
    more = f" and {len(seeds) - 1:,} more" if len(seeds) > 1 else ""
    return f"seed {excerpt(seeds[0].span.text)}{more}"


def _without_seeds(top: Settings, reading: Reading) -> Node:
    """Read a file whose seeds come on the command line. Their scope is left open."""
    scope, place = _scope(top, _Patterns(reading), reading), implied(reading.text.source)
    for error in scope.invalid:
        reading.fail(error)
    if scope.type in ("custom", "any"):
        reading.note(place, "the file has no seeds; a seed itself is crawled in any case")
        return _rules(replace(scope, follows_links=True), [], reading)
    message = f"the file has no seeds, so their {scope.type} scope is not applied: only exclude is"
    reading.warn("no-default", place, message, "add the seeds to the file")
    reason = f"the {scope.type} scope comes from seeds that the file does not name"
    reading.reaches.append(Reach(place, reason, _EXTENTS[scope.type]))
    return _rules(replace(scope, type="any", includes=[], follows_links=True), [], reading)


def _scope(
    settings: Settings, patterns: "_Patterns", reading: Reading, seeds: Sequence[Span] = ()
) -> _Scope:
    kind = "custom" if listed(settings.get("include")) else "prefix"
    if (given := settings.get("scopeType")) and given.data:
        kind = given.as_text().text
        if kind not in _TYPES:
            message = f"Browsertrix stops: there is no scopeType '{excerpt(kind)}'"
            raise ParseError(message, given.span, f"use one of: {', '.join(_TYPES)}")
    hops, depth = number(settings, "extraHops", 0), number(settings, "depth", -1)
    if hops > 0:
        message = f"extraHops is {hops}, so any link on a page in scope is taken, unless excluded"
        reading.note(settings["extraHops"].key, message)
        reason = "extraHops ends the crawl a few links outside its scope"
        reading.reaches.append(Reach(settings["extraHops"].key, reason, "wider"))
    elif depth > 0 and kind != "page":
        message = f"depth is {depth}: a URL does not tell how many links lead to it from the seed"
        reading.note(settings["depth"].key, message)
        reading.reaches.append(depth_limit(settings["depth"].key, depth, seeds))
    if depth == 0 and (sitemap := settings.get("sitemap")) and sitemap.data:
        message = "the sitemap adds no page: its URLs are at depth 1, and depth is 0"
        reading.warn("no-effect", sitemap.key, message, "set depth to 1")
    allows_hash = "allowHash" in settings and settings["allowHash"].data is True
    view = SEEN_WITH_FRAGMENT if allows_hash or kind.startswith("page") else SEEN
    invalid: list[ParseError] = []
    includes = patterns.operands(settings.get("include"), view, invalid)
    excludes = patterns.operands(settings.get("exclude"), view, invalid)
    follows_links = hops > 0 or (depth != 0 and kind != "page")
    if not follows_links and seeds:
        reading.reaches.append(depth_limit(seeds[0], 0, seeds))
    return _Scope(kind, view, includes, excludes, follows_links, hops > 0, invalid)


@dataclass(frozen=True, slots=True)
class _Patterns:
    """Reads each pattern once, however many seeds inherit it or name it by an alias."""

    reading: Reading
    regexes: dict[Span, nodes.Regex] = field(default_factory=dict)
    reuse: Reuse = field(default_factory=Reuse)

    def count_use(self, settings: Settings) -> None:
        for name in _PATTERN_KEYS:
            for item in listed(settings.get(name)):
                self.reuse.count(item.span)

    def operands(
        self, setting: Value | None, view: nodes.View, invalid: list[ParseError]
    ) -> list[nodes.Operand]:
        """Read a setting's patterns. Add each that JavaScript refuses to `invalid`."""
        operands = []
        for item in listed(setting):
            try:
                span = _pattern_text(item)
                if span not in self.regexes:
                    self.reading.findings += _pattern_findings(span)
                    self.regexes[span] = read_regex(span, syntax="javascript")
                operands.append(nodes.Operand(self.regexes[span], view, span))
            except InvalidRegex as error:
                invalid.append(error)
            except ParseError as error:
                self.reading.fail(error)
        return operands


def _pattern_text(item: Value) -> Span:
    if item.data is None or isinstance(item.data, int):
        return item.span.holding(json.dumps(item.data))  # as JavaScript spells it
    if not isinstance(item.data, str):
        hint = "put the pattern in single quotes"
        raise ParseError("YAML does not read this pattern as text", item.span, hint)
    return item.span


def _pattern_findings(pattern: Span) -> Iterator[Finding]:
    yield from regex_literal(pattern)
    if pattern.text.endswith("\n"):
        message = "the block's last line break is part of the regex, so a URL must contain it too"
        yield finding("trailing-space", pattern, message, "start the block with |- or >-")


def _rules(scope: _Scope, seeds: list[CrawlSeed], reading: Reading) -> Node:
    source = reading.text.source
    if not scope.follows_links:
        reason = "its scopeType is page" if scope.type == "page" else "its depth is 0"
        reading.note(seeds[0].span, f"{_label(seeds)} is crawled, but not its links: {reason}")
        return nodes.Const(False, implied(source, f"no link is followed: {reason}"))
    reading.findings += idle_includes(scope.type, scope.includes, seeds)
    if scope.type == "prefix":
        reading.findings += cut_seeds(seeds)
    exempt, accepted = [], list(scope.includes)
    if scope.has_extra_hops or scope.type == "any":
        reason = "extraHops takes any link" if scope.has_extra_hops else "the scopeType is any"
        accepted.append(nodes.Operand(nodes.ANYTHING, scope.view, implied(source, reason)))
    generated: list[nodes.Rule] = []
    for seed in seeds:
        bare = seed.url._replace(host=re.sub(r"^www[0-9]*\.", "", seed.url.host))
        if scope.view == SEEN:
            bare = bare._replace(fragment="")
        own = list(_generated(scope, bare, seed.span))
        meaning = f"is a seed whose {_reach(scope, seed, bare)}" if own else ""
        generated += (nodes.Rule(True, each, each.span, meaning=meaning) for each in own)
        url = normalised(bare)
        if not _is_in_scope(url, own + accepted, scope):
            span = implied(source, f"it is the seed {url}")
            exempt.append(nodes.Operand(nodes.glob([url]), scope.view, span))
        _check_seed(seed, own + accepted, scope, reading)
    rules = [
        *(nodes.Rule(True, each, each.span) for each in exempt),
        *(nodes.Rule(False, each, each.span) for each in scope.excludes),
        *generated,
        *(nodes.Rule(True, each, each.span) for each in accepted),
    ]
    default = implied(source, _outside(scope))
    return nodes.FirstMatch(tuple(rules), False, default, allows_redundancy=True)


def _reach(scope: _Scope, seed: CrawlSeed, bare: UrlParts) -> str:
    """Name the seed's scopeType, and say how far that reaches."""
    folder, _, name = bare.path.rpartition("/")
    if scope.type == "domain":
        reach = f"{bare.host} and its subdomains"
    elif scope.type == "page-spa":
        reach = "that page, with any fragment"
    elif scope.type == "host" or not folder:
        reach = f"the whole host {bare.host}"
    else:
        reach = f"all of {folder}/"
    if scope.type == "prefix" and name and "." not in name:
        reach += ", for want of a closing slash"
    default = "" if "scopeType" in seed.settings else " by default"
    return f"scopeType is {scope.type}{default}, so it covers {reach}"


def _outside(scope: _Scope) -> str:
    if scope.type == "custom":
        return "no include matches it, and a custom scope takes nothing else"
    includes = ", and no include matches it" if scope.includes else ""
    return f"it is outside the {scope.type} scope{includes}"


def _generated(scope: _Scope, seed: UrlParts, span: Span) -> Iterator[nodes.Operand]:
    """Yield the include that the scopeType adds, for a seed without its www."""
    match scope.type:
        case "prefix":
            tree = seq(_ANY_WWW, Text(seed.host + seed.path[: seed.path.rindex("/") + 1]))
        case "host":
            tree = seq(_ANY_WWW, Text(f"{seed.host}/"))
        case "domain":
            tree = seq(_ANY_SUBDOMAIN, Text(f"{seed.host}/"))
        case "page-spa":
            page = normalised(seed._replace(fragment="")).partition("://")[2]
            tree = seq(_ANY_WWW, Text(page), alt(Anchor.END, Text("#")))
        case _:
            return
    yield nodes.Operand(
        nodes.Regex(tree), scope.view, span, f"the {scope.type} scope of {span.text}"
    )


def _is_in_scope(url: str, includes: list[nodes.Operand], scope: _Scope) -> bool:
    return evaluate(nodes.any_of(includes), url) and not evaluate(nodes.any_of(scope.excludes), url)


def _check_seed(
    seed: CrawlSeed, includes: list[nodes.Operand], scope: _Scope, reading: Reading
) -> None:
    """Warn of a seed that its own patterns reject."""
    if _is_in_scope(str(seed.url), includes, scope):
        return
    reason, cause = "no include matches it", None
    if exclude := next((each for each in scope.excludes if evaluate(each, str(seed.url))), None):
        reason, cause = f"the exclude on line {exclude.span.line} matches it", Cause(exclude.span)
    message = f"this seed is outside its own scope: {reason}"
    fix = "fix the pattern, unless the seed only leads to the pages that you want"
    reading.warn("seed-outside-scope", seed.span, message, fix, cause=cause)
