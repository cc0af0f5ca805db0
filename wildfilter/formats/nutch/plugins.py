"""Which plugins `plugin.includes` switches on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Finding, finding
from wildfilter.formats.nutch.properties import Properties, covers
from wildfilter.language.regexes import read_regex
from wildfilter.regexes.expand import expand
from wildfilter.regexes.tree import Backref, Text, Tree, branches_of, contains, items_of, ungrouped

_CORE = "nutch-extensionpoints"
_LIBRARIES = {f"urlfilter-{kind}": "lib-regex-filter" for kind in ("regex", "automaton", "fast")}
_EXEMPTIONS = "urlfilter-ignoreexempt"
_ID = re.compile(r"[\w.*-]+")
#: A name that starts as another kind of plugin comes of a misplaced bracket, and selects none.
_MISPLACED = re.compile("(?:index|indexer|parse|protocol|scoring)-url(?:filter|normalizer)-")
_ONE_LINE = "write the value on one line, without spaces, and with | between the plugins"


@dataclass(frozen=True, slots=True)
class _Choice:
    """One alternative of `plugin.includes`. In its name, `*` stands for what is not plain text."""

    name: str
    tree: Tree


def is_active(properties: Properties, plugin: str) -> bool:
    """Return whether Nutch loads the plugin: one that another requires may even be excluded."""
    is_required = plugin == "urlfilter-regex" and _is_included(properties, _EXEMPTIONS)
    if is_required and _activates_libraries(properties):
        return True
    return _is_included(properties, plugin) and not missing_library(properties, plugin)


def missing_library(properties: Properties, plugin: str) -> str | None:
    """Return the library for lack of which Nutch drops the plugin, if auto-activation is off."""
    library = _LIBRARIES.get(plugin)
    if library and not _activates_libraries(properties) and not _is_included(properties, library):
        return library
    return None


def check_startable(properties: Properties) -> None:
    """Raise an error if Nutch lacks its core plugin, which any other one activates."""
    if _is_included(properties, _CORE):
        return
    if not _activates_libraries(properties):
        message = f"Nutch stops: auto-activation is off, and plugin.includes leaves out {_CORE}"
        setting = properties.get("plugin.auto-activation")
        raise ParseError(message, setting, "set plugin.auto-activation to true")
    if not any(_selectable(properties)):
        message = "Nutch stops, because plugin.includes switches no plugin on"
        raise ParseError(message, properties.get("plugin.includes"), _ONE_LINE)


def unknown_plugins(properties: Properties, kind: str, known: tuple[str, ...]) -> list[str]:
    """List the included names that contain the regex `kind`, and select no known plugin."""
    includes = properties.get("plugin.includes")
    return [
        choice.name
        for choice in _selectable(properties)
        if re.search(kind, choice.name, re.IGNORECASE)
        and not _MISPLACED.match(choice.name)
        and not any(covers(choice.tree, includes, plugin) for plugin in known)
    ]


def mistyped_names(properties: Properties) -> Iterator[Finding]:
    """Warn of each name that is switched off by white space or a comma."""
    includes = properties.get("plugin.includes")
    for choice in _choices(properties):
        meant = "".join(choice.name.split())
        if properties.names("plugin.includes", meant) or properties.names("plugin.excludes", meant):
            continue
        if meant.strip("*") and (meant != choice.name or "," in meant):
            cause = "a comma" if "," in meant else "white space"
            message = f"{cause} in plugin.includes switches off {meant}"
            yield finding("unknown-filter", includes, message, _ONE_LINE)


def _is_included(properties: Properties, plugin: str) -> bool:
    is_excluded = properties.names("plugin.excludes", plugin)
    return properties.names("plugin.includes", plugin) and not is_excluded


def _activates_libraries(properties: Properties) -> bool:
    return properties.boolean("plugin.auto-activation", True)


def _selectable(properties: Properties) -> Iterator[_Choice]:
    """Yield the choices that can match a plugin's id, and are not excluded."""
    for choice in _choices(properties):
        if _ID.fullmatch(choice.name) and not properties.names("plugin.excludes", choice.name):
            yield choice


def _choices(properties: Properties) -> Iterator[_Choice]:
    for branch in branches_of(ungrouped(read_regex(properties.get("plugin.includes")).tree)):
        if contains(branch, Backref):
            continue
        for tree in expand(branch) or [branch]:
            parts = (item.text if isinstance(item, Text) else "*" for item in items_of(tree))
            yield _Choice("".join(parts), tree)
