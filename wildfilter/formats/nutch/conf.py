"""A conf folder as one filter: the chain of its active plugins."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from wildfilter.base.errors import ParseError, WildfilterError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Source, Span, implied
from wildfilter.formats.common.java_views import (
    JAVA_PATH,
    JAVA_PATH_AND_QUERY,
    URL_IN_UNITS,
    in_units,
)
from wildfilter.formats.nutch import automaton, domain, fast, prefix, regex, suffix
from wildfilter.formats.nutch.normalisers.chain import read_normaliser
from wildfilter.formats.nutch.plugins import (
    check_startable,
    is_active,
    mistyped_names,
    unknown_plugins,
)
from wildfilter.formats.nutch.properties import Properties, read_properties
from wildfilter.formats.nutch.unused import switched_off
from wildfilter.formats.nutch.validator import validator
from wildfilter.formats.nutch.views import LISTED, SCOPE
from wildfilter.model import nodes
from wildfilter.model.document import Document, NamedFilter, Reach
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Normalised
from wildfilter.model.reading import Reader, Reading
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.tree import ANY, Anchor, Repeat, seq


@dataclass(frozen=True, slots=True)
class _Plugin:
    kind: str
    java_class: str
    read: Reader | None
    without_file: str | None = None  # what it does if its file is missing; None if Nutch stops

    @property
    def id(self) -> str:
        return f"urlfilter-{self.kind}"

    @property
    def full_class(self) -> str:
        return f"org.apache.nutch.urlfilter.{self.kind}.{self.java_class}"


_PLUGINS = (
    _Plugin("regex", "RegexURLFilter", regex.read),
    _Plugin("automaton", "AutomatonURLFilter", automaton.read),
    _Plugin("prefix", "PrefixURLFilter", prefix.read, "rejects every URL"),
    _Plugin("suffix", "SuffixURLFilter", suffix.read, "rejects every URL"),
    _Plugin("domain", "DomainURLFilter", domain.read_allowlist, "accepts every URL"),
    _Plugin("domaindenylist", "DomainDenylistURLFilter", domain.read_denylist, "denies no domain"),
    _Plugin("fast", "FastURLFilter", fast.read),
    _Plugin("validator", "UrlValidator", None),
)
# Despite its name, urlfilter-ignoreexempt filters no URLs itself.
_KNOWN_IDS = (*(plugin.id for plugin in _PLUGINS), "urlfilter-ignoreexempt")
_LENGTH_LIMITS = (
    ("url", URL_IN_UNITS, Anchor.START),
    ("url.path", in_units(JAVA_PATH, nodes.PATH), Anchor.START),
    ("url.query", in_units(JAVA_PATH_AND_QUERY, nodes.PATH_AND_QUERY), read_java(r"^[^?]*\?")),
)


def read(reading: Reading) -> Document:
    folder, overrides = reading.path, reading.options.get("properties")
    if folder is None:
        raise WildfilterError("nutch-conf is a folder: it can be loaded only from a path")
    source = Source(str(folder))
    if not overrides and not _is_conf(folder):
        inner = folder / "conf"
        hint = f"did you mean {inner}?" if inner.is_dir() else ""
        message = "this is no Nutch conf folder: it has no nutch-site.xml and no filter file"
        raise ParseError(message, implied(source), hint)
    properties = read_properties(folder, reading)
    check_startable(properties)
    active = [plugin for plugin in _PLUGINS if is_active(properties, plugin.id)]
    reading.findings += _naming_findings(properties, active)
    order = properties.get("urlfilter.order").text.split()
    by_class = {plugin.full_class: plugin for plugin in active}
    running = [by_class[name] for name in dict.fromkeys(order or by_class) if name in by_class]
    stages = {}
    for plugin in active:  # Nutch loads every enabled plugin, even one that urlfilter.order omits
        part = _stage(plugin, properties, reading)
        reading.include(part, plugin.id, findings=plugin in running)
        stages[plugin] = nodes.Named(plugin.id, part.node)
    normaliser = read_normaliser(properties, reading)
    reading.reaches += _reaches(properties)
    for plugin in (each for each in _PLUGINS if each.read and each not in running):
        path = _file(plugin, properties)
        reading.findings += switched_off(plugin.id, path, "urlfilter.order", properties)
    reading.findings += _unread(properties, overrides or {})
    chain = nodes.all_of([stages[plugin] for plugin in running])
    if not running:
        reason = "no URL filter is switched on"
        fix = "name one in plugin.includes, and in urlfilter.order if that is set"
        reading.warn("no-filter", implied(source), f"{reason}, so all URLs pass", fix)
        chain = nodes.Const(True, implied(source, reason))
    own_list = properties.resource("effective_tld_names.dat")
    if own_list and any(operand.view in (LISTED, SCOPE) for operand in nodes.operands_in(chain)):
        message = "a public suffix list of the folder's own is not supported"
        raise ParseError(message, implied(Source(str(own_list))))
    node = Normalised("Nutch", chain, implied(source), normaliser=normaliser)
    return reading.finish(node)


def _reaches(properties: Properties) -> Iterator[Reach]:
    name = "db.ignore.external.links"
    if properties.boolean(name):
        by_domain = properties.get(f"{name}.mode").text.lower() == "bydomain"
        reason = f"{name} keeps the crawl on the sites of its seeds"
        yield Reach(properties.get(name), reason, "wider" if by_domain else "host")


def _is_conf(folder: Path) -> bool:
    return any(re.search(r"^nutch-|urlfilter", path.name) for path in folder.iterdir())


def _stage(plugin: _Plugin, properties: Properties, reading: Reading) -> Document:
    """Read one plugin's rules, from its property or its file."""
    inline = properties.get(f"urlfilter.{plugin.kind}.rules")
    is_inline = plugin.kind != "fast" and f"urlfilter.{plugin.kind}.rules" in properties.values
    nested = reading.nested(f"nutch-{plugin.kind}", inline)

    def read_stage(nested: Reading) -> Document:
        if plugin.read is None:
            return nested.finish(validator(Source(plugin.id)))
        if not is_inline:
            if (path := _file(plugin, properties)) is None:
                warning = _missing_file(plugin, properties)
                return replace(plugin.read(nested), findings=(warning,))
            nested.given = nested.open(path).whole
        document = plugin.read(nested)
        if plugin.kind == "fast":
            return replace(document, chosen=NamedFilter(_with_limits(document.node, properties)))
        return document

    return nested.run(read_stage)


def _missing_file(plugin: _Plugin, properties: Properties) -> Finding:
    """Return the warning for a missing file. Raise an error if Nutch stops without it."""
    name = _file_name(plugin, properties)
    fix = "put the file in the folder, and name it without a path"
    if properties.resource(f"{name.text}.template"):
        fix = f"copy {name.text}.template to {name.text}"
    if plugin.without_file is None:
        raise ParseError(f"Nutch stops, because it does not find {name.text}", name, fix)
    message = f"Nutch does not find {name.text}, so {plugin.id} {plugin.without_file}"
    return finding("missing-file", name, message, fix)


def _unread(properties: Properties, overrides: Mapping[str, str]) -> Iterator[Finding]:
    """Warn of the overrides whose names look like misspellings."""
    for name in sorted(overrides.keys() - properties.asked):
        if meant := get_close_matches(name, properties.asked, 1, 0.9):
            message = f"no filter or normaliser here reads {name}"
            yield finding("unknown-key", properties.values[name], message, f"write {meant[0]}")


def _file_name(plugin: _Plugin, properties: Properties) -> Span:
    return properties.get(f"urlfilter.{plugin.kind}.file", f"{plugin.kind}-urlfilter.txt")


def _file(plugin: _Plugin, properties: Properties) -> Path | None:
    name = _file_name(plugin, properties)
    path = properties.resource(name.text)
    if plugin.kind.startswith("domain"):
        path = path or Path(name.text)
    elif plugin.kind == "fast" and name.text.startswith("file:/"):
        path = Path("/" + name.text.removeprefix("file:").lstrip("/"))
    elif plugin.kind == "fast" and "://" in name.text and is_active(properties, plugin.id):
        hint = "copy it into the folder, and give -D urlfilter.fast.file=NAME"
        raise ParseError(f"a remote file is not supported: {name.text}", name, hint)
    return path if path and path.is_file() else None


def _with_limits(node: Node, properties: Properties) -> Node:
    assert isinstance(node, nodes.FirstMatch)
    rules = []
    for part, view, before in _LENGTH_LIMITS:
        name = f"urlfilter.fast.{part}.max.length"
        if (limit := properties.integer(name, -1)) != -1:
            span = implied(properties.get(name).source, f"it is longer than {name} ({limit})")
            length = max(limit + 1, 0)
            too_long = nodes.Regex(seq(before, Repeat(ANY, length, length)))
            rules.append(nodes.Rule(False, nodes.Operand(too_long, view, span), span))
    return replace(node, rules=(*rules, *node.rules))


def _naming_findings(properties: Properties, active: list[_Plugin]) -> Iterator[Finding]:
    """Warn of names that select no filter. An unknown plugin is an error: it may be custom."""
    for name in unknown_plugins(properties, "url-?filter", _KNOWN_IDS):
        message = f"{name}: this plugin is unknown, so its verdicts are too"
        hint = f"fix the name, or leave the plugin out with -D plugin.excludes={name}"
        raise ParseError(message, properties.get("plugin.includes"), hint)
    yield from mistyped_names(properties)
    order, classes = properties.get("urlfilter.order"), [plugin.full_class for plugin in active]
    for name in (name for name in order.text.split() if name not in classes):
        if re.fullmatch(r"(?!org\.apache\.nutch\.)[\w$]+(?:\.[\w$]+)+", name):
            message = f"{name}: this filter is unknown, so its verdicts are too"
            raise ParseError(message, order, "fix the name, or leave it out of the order by -D")
        message = f"Nutch skips {name} in urlfilter.order: no active filter has that class"
        yield finding("unknown-filter", order, message, f"use one of: {' '.join(classes)}")
