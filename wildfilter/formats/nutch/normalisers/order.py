"""Which normalisers run in a scope, and in which order."""

from collections.abc import Iterator

from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Span
from wildfilter.formats.nutch.plugins import is_active, unknown_plugins
from wildfilter.formats.nutch.properties import Properties
from wildfilter.model.reading import Reading

#: In the order in which Nutch runs those that `urlnormalizer.order` leaves out.
_KINDS = ("pass", "regex", "basic", "querystring", "host", "ajax", "protocol", "slash")
_PLUGIN_OF_CLASS = {
    f"org.apache.nutch.net.urlnormalizer.{kind}.{kind.title()}URLNormalizer": (
        f"urlnormalizer-{kind}"
    )
    for kind in _KINDS
}


def running_plugins(properties: Properties, scope: str, reading: Reading) -> list[str]:
    """List the ids of the normalisers that run. Refuse one whose results are unknown."""
    only = properties.get(f"urlnormalizer.scope.{scope}")
    order = properties.optional(f"urlnormalizer.order.{scope}")
    if order is None:
        order = properties.get("urlnormalizer.order")
    allowed = only.text.split()
    if not allowed:
        known = tuple(_PLUGIN_OF_CLASS.values())
        for plugin in unknown_plugins(properties, "normali[sz]er", known):
            raise _unsupported(plugin, properties)
    reading.findings += _skipped_names(only if allowed else order)
    classes = [
        name
        for name, plugin in _PLUGIN_OF_CLASS.items()
        if is_active(properties, plugin) and (name in allowed or not allowed)
    ]
    named = [name for name in dict.fromkeys(order.text.split()) if name in classes]
    others = [name for name in classes if name not in named]
    plugins = [_PLUGIN_OF_CLASS[name] for name in named + others]
    if {"urlnormalizer-basic", "urlnormalizer-querystring"} <= set(plugins[len(named) :]):
        message = "it is not known whether urlnormalizer-basic or -querystring runs first"
        raise ParseError(message, order, "name their classes in urlnormalizer.order")
    if "urlnormalizer-ajax" in plugins:
        raise _unsupported("urlnormalizer-ajax", properties)
    return plugins


def _unsupported(plugin: str, properties: Properties) -> ParseError:
    message = f"{plugin}: this normaliser is not supported, so its results are unknown"
    hint = f"leave it out with -D plugin.excludes={plugin}"
    return ParseError(message, properties.get("plugin.includes"), hint)


def _skipped_names(setting: Span) -> Iterator[Finding]:
    """Warn of names that Nutch skips. Refuse an unknown class, which may be the user's own."""
    fix = f"a normaliser goes by its class, such as {list(_PLUGIN_OF_CLASS)[2]}"
    for name in setting.text.split():
        if name in _PLUGIN_OF_CLASS:
            continue
        if "." in name and "," not in name:
            message = f"{name}: this normaliser is unknown, so its results are too"
            hint = "fix the name, or set the property without it by -D"
            raise ParseError(message, setting, hint)
        message = f"Nutch skips {name}: no normaliser has that class"
        yield finding("unknown-filter", setting, message, fix)
