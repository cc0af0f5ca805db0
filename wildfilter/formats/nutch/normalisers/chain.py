"""The chain of normalisers that a conf folder sets up for the injector."""

from collections.abc import Callable
from pathlib import Path

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import for_reader
from wildfilter.base.source import Span
from wildfilter.formats.common.java_text import read_rule_text
from wildfilter.formats.nutch.normalisers.basic import HostOptions, basic_step
from wildfilter.formats.nutch.normalisers.by_host import read_hosts, read_protocols, read_slashes
from wildfilter.formats.nutch.normalisers.order import running_plugins
from wildfilter.formats.nutch.normalisers.querystring import SORT_QUERY
from wildfilter.formats.nutch.normalisers.regex import default_rewrites, read_rewrites
from wildfilter.formats.nutch.properties import Properties
from wildfilter.formats.nutch.unused import switched_off
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Normalised, Normaliser, Step
from wildfilter.model.reading import Reading

#: For each plugin with rules by host: what its properties start with, its file, and its reader.
_BY_HOST: dict[str, tuple[str, str, Callable[[Span, Reading], Step]]] = {
    "urlnormalizer-host": ("urlnormalizer.hosts", "host-urlnormalizer.txt", read_hosts),
    "urlnormalizer-slash": ("urlnormalizer.slashes", "slashes.txt", read_slashes),
    "urlnormalizer-protocol": ("urlnormalizer.protocols", "protocols.txt", read_protocols),
}
_REGEX_FILE = "regex-normalize.xml"
_FILES = {
    "urlnormalizer-regex": ("urlnormalizer.regex", _REGEX_FILE),
    **{plugin: (prefix, name) for plugin, (prefix, name, _) in _BY_HOST.items()},
}
_LOOP_COUNT = "urlnormalizer.loop.count"
_MAX_ROUNDS = 100


def default_normaliser() -> Normaliser:
    return Normaliser((basic_step(HostOptions()), *default_rewrites()))


def with_default_normaliser(node: Node) -> Node:
    return Normalised("Nutch", node, normaliser=default_normaliser())


def read_normaliser(properties: Properties, reading: Reading) -> Normaliser:
    """Read the folder's normaliser, and record its warnings and errors."""
    if reading.options.get("no_normalize"):
        return Normaliser()
    try:
        scope = properties.get("crawldb.url.normalizers.scope", "inject").text
        rounds = properties.integer(_LOOP_COUNT, 1)
        if rounds > _MAX_ROUNDS:
            message = f"{_LOOP_COUNT} is over {_MAX_ROUNDS}, which is not supported"
            raise ParseError(message, properties.get(_LOOP_COUNT), "lower it with -D")
        plugins = running_plugins(properties, scope, reading)
        steps = [step for each in plugins for step in _steps(each, scope, properties, reading)]
    except ParseError as error:
        switch = for_reader("--no-normalize", "normalize=False")
        workaround = f"to judge URLs as they are, give {switch}"
        hint = f"{error.hint}; {workaround}" if error.hint else workaround
        reading.fail(ParseError(error.message, error.span, hint))
        return Normaliser()
    for plugin, (prefix, stock_name) in _FILES.items():
        if plugin not in plugins:
            path = properties.resource(properties.get(f"{prefix}.file", stock_name).text)
            setting = f"urlnormalizer.scope.{scope}"
            reading.findings += switched_off(plugin, path, setting, properties)
    return Normaliser(tuple(steps), rounds)


def _steps(plugin: str, scope: str, properties: Properties, reading: Reading) -> list[Step]:
    match plugin:
        case "urlnormalizer-pass":
            return []
        case "urlnormalizer-basic":
            return [basic_step(_host_options(properties))]
        case "urlnormalizer-querystring":
            return [SORT_QUERY]
        case "urlnormalizer-regex":
            return _scoped_rewrites(scope, properties, reading)
    return [_by_host(plugin, properties, reading)]


def _host_options(properties: Properties) -> HostOptions:
    idn = properties.get("urlnormalizer.basic.host.idn").text.lower()
    idna2008 = "urlnormalizer.basic.host.idna2008"
    if idn in ("toascii", "tounicode") and properties.boolean(idna2008):
        hint = f"use IDNA 2003 with -D {idna2008}=false"
        message = "urlnormalizer-basic: IDNA 2008 is unsupported"
        raise ParseError(message, properties.get(idna2008), hint)
    return HostOptions(idn, properties.boolean("urlnormalizer.basic.host.trim-trailing-dot"))


def _scoped_rewrites(scope: str, properties: Properties, reading: Reading) -> list[Step]:
    """Read the scope's own rules. If it has none, read the general ones."""
    if (name := properties.get(f"urlnormalizer.regex.file.{scope}")).text:
        if not (path := properties.resource(name.text)):
            _warn_missing(name, "urlnormalizer-regex uses its general rules", reading)
        elif steps := read_rewrites(reading.open(path).whole, reading):
            return steps
    return _rewrites(properties, reading)


def _rewrites(properties: Properties, reading: Reading) -> list[Step]:
    if (inline := properties.optional("urlnormalizer.regex.rules")) is not None:
        return read_rewrites(inline, reading)
    name = properties.get("urlnormalizer.regex.file", _REGEX_FILE)
    if path := properties.resource(name.text):
        return read_rewrites(reading.open(path).whole, reading)
    if name.text == _REGEX_FILE and not properties.resource("nutch-default.xml"):
        message = f"the folder has no nutch-default.xml and no {name.text}: stock rules are assumed"
        fix = f"put {name.text} in the folder; if Nutch has none, it applies no rules"
        reading.warn("missing-file", name, message, fix, severity="note")
        return default_rewrites()
    _warn_missing(name, "urlnormalizer-regex does nothing", reading)
    return []


def _by_host(plugin: str, properties: Properties, reading: Reading) -> Step:
    prefix, stock_name, read = _BY_HOST[plugin]
    text = properties.optional(f"{prefix}.rules")
    if text is None or (not text.text and plugin == "urlnormalizer-protocol"):
        name = properties.get(f"{prefix}.file", stock_name)
        if ":/" in name.text:
            hint = f"copy it into the folder, and give -D {prefix}.file=NAME"
            raise ParseError(f"{plugin}: a file's URI is not supported: {name.text}", name, hint)
        path = properties.resource(name.text) or Path(name.text)
        if not path.is_file():
            _warn_missing(name, f"{plugin} has no rules", reading)
            return read(name.holding(""), reading)  # it still drops URLs that Java cannot parse
        text = reading.open(path).whole
    try:
        return read(read_rule_text(text, reading), reading)
    except ParseError as error:
        raise error.within(plugin) from error


def _warn_missing(name: Span, outcome: str, reading: Reading) -> None:
    message = f"Nutch does not find {name.text}, so {outcome}"
    reading.warn("missing-file", name, message, "put the file in the folder")
