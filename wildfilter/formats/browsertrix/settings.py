"""The seeds of a crawl, each with the settings that decide its scope."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import without_option
from wildfilter.base.privacy import without_password
from wildfilter.base.source import BOM, Span, excerpt
from wildfilter.formats.browsertrix.views import web_url
from wildfilter.formats.common.spelling import closest_key
from wildfilter.formats.common.urls import UrlParts
from wildfilter.formats.common.values import Value
from wildfilter.model.reading import Reading

#: Values by the name that they have in a seed.
Settings = dict[str, Value]

_SHARED_KEYS = ("scopeType", "include", "exclude", "depth", "extraHops")
_SEED_KEYS = (*_SHARED_KEYS, "url", "allowHash", "sitemap")
TOP_KEYS = {
    **{name: name for name in (*_SHARED_KEYS, "seeds", "seedFile", "blockRules")},
    "failOnFailedSeed": "failOnFailedSeed",
    "url": "seeds",
    "urlFile": "seedFile",
    "scopeIncludeRx": "include",
    "scopeExcludeRx": "exclude",
    "allowHashUrls": "allowHash",
    "useSitemap": "sitemap",
    "sitemap": "sitemap",
}
#: What people write for a key, where the spelling is not close.
_SYNONYMS = {"type": "scopeType", "scope": "scopeType", "maxDepth": "depth", "hops": "extraHops"}
_LOOKALIKES = ("blockAds", "failOnFailedLimit", "sitemapTo")  # real keys, so no misspellings


@dataclass(frozen=True, slots=True)
class CrawlSeed:
    url: UrlParts
    span: Span
    settings: Settings


def top_settings(root: Value, reading: Reading) -> Settings:
    settings: Settings = {}
    for key, value in (root.data if isinstance(root.data, dict) else {}).items():
        name = TOP_KEYS.get(camel_case(key))
        if name in settings:
            message = f"{key} and {settings[name].key.text} are two names for one setting"
            reading.fail(ParseError(message, value.key, "keep one of them"))
        elif name:
            settings[name] = value
        elif camel_case(key) not in _LOOKALIKES:
            _warn_misspelt(value.key, closest_key(key, TOP_KEYS), reading)
    if not settings:
        message = (
            "this is no Browsertrix crawl: it has no seeds, include or exclude at the top level"
        )
        raise ParseError(message, root.span.part(0, 1))
    return {
        name: value for name, value in settings.items() if value.data is not None or name == "depth"
    }


def camel_case(key: str) -> str:
    return re.sub("-(.)", lambda dashed: dashed[1].upper(), key)


def read_seeds(top: Settings, reading: Reading) -> Iterator[CrawlSeed]:
    for item in listed(top.get("seeds")):
        with reading.recovering():
            own = _own_settings(item, reading) if isinstance(item.data, dict) else {"url": item}
            yield from _seed(own["url"].as_text(), top | own, reading)
    if name := top.get("seedFile"):
        with reading.recovering():
            for line in _seed_lines(name.as_text(), reading):
                yield from _seed(line, top, reading)


def listed(value: Value | None) -> list[Value]:
    """Return the items of a setting that takes one or a list, without repeated aliases."""
    if value is None or value.data in (None, ""):
        return []
    return list(dict.fromkeys(value.data)) if isinstance(value.data, list) else [value]


def number(settings: Settings, name: str, default: int) -> int:
    """Return a setting's whole number. As in JavaScript, null counts as 0."""
    if name not in settings:
        return default
    return 0 if settings[name].data is None else settings[name].as_integer()


def drop_seed(cause: str, place: Span, fix: str, settings: Settings, reading: Reading) -> None:
    if (strict := settings.get("failOnFailedSeed")) and strict.as_boolean():
        raise ParseError(f"Browsertrix stops, because of failOnFailedSeed: {cause}", place, fix)
    message = f"Browsertrix drops the seed: {cause}"
    reading.warn("dropped-rule", place, message, fix)


def _own_settings(seed: Value, reading: Reading) -> Settings:
    seed.required("url")
    members = seed.as_mapping()
    for key in (key for key in members if key not in _SEED_KEYS):
        meant = TOP_KEYS[key] if TOP_KEYS.get(key) in _SEED_KEYS else closest_key(key, _SEED_KEYS)
        _warn_misspelt(members[key].key, meant, reading)
    return {key: value for key, value in members.items() if key in _SEED_KEYS}


def _warn_misspelt(key: Span, meant: str | None, reading: Reading) -> None:
    if meant := _SYNONYMS.get(camel_case(key.text), meant):
        message = f"Browsertrix ignores the key {excerpt(key.text)} here"
        reading.warn("unknown-key", key, message, f"write {meant}", replacement=meant)


def _seed(written: Span, settings: Settings, reading: Reading) -> Iterator[CrawlSeed]:
    span = written.strip().strip(BOM)
    if re.fullmatch(r"""(["']).*\1""", span.text):
        span = span.part(1, -1)
    url, span = web_url(span.text), without_password(span)
    if url:
        yield CrawlSeed(url._replace(user=""), span, settings)
    else:
        cause = f"'{excerpt(span.text)}' is not an http or https URL"
        drop_seed(cause, span, "write the whole URL, with https://", settings, reading)


def _seed_lines(name: Span, reading: Reading) -> Iterator[Span]:
    if "seedFile" in reading.options.get("without", ()):
        message = f"the seeds in {name.text} are left out"
        reading.warn("switched-off", name, message, "stop leaving it out")
        return
    written = PurePosixPath(name.text)
    # An absolute path lies in the crawler's container, and a URL is never fetched.
    local = written.name if written.is_absolute() or "://" in name.text else name.text
    if reading.folder is None or not (reading.folder / local).is_file():
        without = without_option("seedFile")
        hint = f"save it as {local} beside this file, or leave it out with {without}"
        raise ParseError(f"the seed file {name.text} is not found", name, hint)
    for line in reading.open(reading.folder / local).whole.lines():
        content = line.strip(f"{BOM} \t")
        if content.text.startswith("#"):
            reading.comments.append(content)
        elif content.text:
            yield content
