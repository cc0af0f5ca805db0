"""Files in a conf folder that hold the user's own rules, though their plugin does not run."""

import re
from collections.abc import Iterator
from pathlib import Path

from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Source, implied
from wildfilter.formats.nutch.plugins import is_active, missing_library
from wildfilter.formats.nutch.properties import Properties

#: The rules of the files that Nutch ships, joined by spaces. Those of other plugins have none.
_STOCK = {
    "urlfilter-automaton": r"-\(file\|ftp\|mailto\)\S+ -\S+gif\|GIF\S+ -\.\*\[\?\*!@=]\.\* \+\.\*",
    "urlfilter-prefix": r"http:// https:// ftp:// file://",
    "urlfilter-suffix": r"\+I (?:\+P )?\.gif .* \.iso \.bin",
    "urlnormalizer-host": r"www\.apache\.org apache\.org \*\.example\.org example\.org",
}


def switched_off(
    plugin: str, path: Path | None, setting: str, properties: Properties
) -> Iterator[Finding]:
    """Report the file of a plugin that does not run, unless it is empty or as Nutch ships it.

    `setting` is the property that leaves the plugin out, if it is active.
    """
    if path is None or not _has_own_rules(plugin, path):
        return
    if is_active(properties, plugin):
        cause = f"{setting} leaves out {plugin}"
    elif not properties.names("plugin.includes", plugin):
        cause = f"plugin.includes leaves out {plugin}"
    elif library := missing_library(properties, plugin):
        cause = f"plugin.auto-activation is off, and plugin.includes leaves out {library}"
    else:
        cause = f"plugin.excludes names {plugin}"
    message, span = f"{path.name} is switched off: {cause}", implied(Source(str(path)))
    yield finding("switched-off", span, message, "switch it on to use it")


def _has_own_rules(plugin: str, path: Path) -> bool:
    try:
        text = path.read_text("utf-8-sig", errors="replace")
    except OSError:
        return True  # Nutch does not open it either, so this is no error
    rules = " ".join(re.sub(r"(?m)^\s*#.*", "", text).split())
    return bool(rules) and not re.fullmatch(_STOCK.get(plugin, ""), rules)
