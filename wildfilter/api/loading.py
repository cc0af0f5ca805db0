"""Filters from text and from files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from wildfilter.api.columns import refuse_table, values_of
from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.api.format_options import inapplicable
from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import check_size
from wildfilter.base.source import Source
from wildfilter.formats.discovery import check_named, opening_of, required_format
from wildfilter.formats.documents import read_path, read_text
from wildfilter.formats.format import Format
from wildfilter.formats.registry import EXPRESSION, READ_OPTIONS, SEEDING, function_named, readable
from wildfilter.language.operands import read_listing
from wildfilter.language.typos import operand_warnings
from wildfilter.model.blocklists import site_list
from wildfilter.model.blocklists.list_files import check_list_size
from wildfilter.model.document import Document, Options, raise_errors
from wildfilter.model.normaliser import normalisers_in
from wildfilter.model.reading import Reading
from wildfilter.model.size_limits import read_size, with_size_checks

_SITES = "<sites>"
_BATCH = 4096


def parse(expression: str, ignore_case: bool = False) -> Filter:
    """Make a filter from an expression. With `ignore_case`, patterns ignore ASCII case."""
    return _from_text(expression, "<expression>", EXPRESSION, {"ignore_case": ignore_case})


def loads(
    text: str,
    format: str = EXPRESSION.name,
    *,
    ignore_case: bool = False,
    agent: str = "*",
    properties: Mapping[str, str] | None = None,
    without: Iterable[str] = (),
    normalize: bool = True,
    spider: str | None = None,
) -> Filter:
    """Make a filter from a file's text. No file is read. The keywords are those of `load`."""
    options = _options(ignore_case, agent, properties, without, normalize, spider)
    return _from_text(text, "<string>", readable(format), options)


def load(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    ignore_case: bool = False,
    agent: str = "*",
    properties: Mapping[str, str] | None = None,
    without: Iterable[str] = (),
    normalize: bool = True,
    spider: str | None = None,
) -> Filter:
    """Read a filter from a file or a conf folder. Without `format`, name or content must tell it.

    `agent` chooses a robots.txt group, `properties` act as `-D` does, and `without` names rules of
    the crawler to leave out. A conf folder's normalisers run first, unless `normalize` is false.
    `spider` chooses one of the spiders in a Python file.
    """
    found = readable(format) if format else required_format(Path(path))
    options = _options(ignore_case, agent, properties, without, normalize, spider)
    _check_request(str(path), found, options)
    if format:
        check_named(str(path), opening_of(Path(path)), found)
    return filter_of(read_path(Path(path), found.name, options))


def sites(names: Iterable[str], name: str | None = None) -> Filter:
    """Make a `site:` filter. Each entry may have any form that a line of a block list may have.

    Warnings, explanations and `rejected_by` call the list `name`, and give an entry's position,
    from 1, as its line.
    """
    if isinstance(names, str | bytes | os.PathLike):
        raise TypeError("sites() takes an iterable of names; for a file, pass its lines")
    refuse_table(names, "sites")
    source = Source(name or _SITES, _as_lines(iter(values_of(names)), name or _SITES))
    reading = Reading(EXPRESSION.name, {}, sources=[source])
    listing = read_listing(source, reading)
    term = Source(_SITES, f"site:@{name}" if name else "site:...")
    operand = site_list.sites([listing], term.whole, (source,))
    return filter_of(reading.finish(operand, operand_warnings(operand)))


def _as_lines(names: Iterator[str], source: str) -> str:
    """Join the names into lines, checking the size as it grows, since they may be endless."""
    blocks: list[str] = []
    size = count = 0
    while batch := list(islice(names, _BATCH)):
        try:
            block = "\n".join(batch)
        except TypeError as error:
            raise TypeError(f"sites() takes text only, so drop any nulls first: {error}") from None
        if "\r" in block or block.count("\n") >= len(batch):  # lines of a file, with their ends
            block = "\n".join(name.rstrip("\r\n") for name in batch)
        blocks.append(block)
        size, count = size + len(block) + 1, count + len(batch)
        check_list_size(source, size, count)
    return "\n".join(blocks)


def filter_of(document: Document) -> Filter:
    """Give the document's chosen filter, without its size limits, or raise its errors."""
    raise_errors(document)
    return Filter(document.node, (document,))


def filter_with_sizes(document: Document, size: int | None) -> Filter:
    """Like `filter_of`, with each size limit checked against this size."""
    raise_errors(document)
    return Filter(with_size_checks(document.node, document.chosen.size_limits, size), (document,))


def sized_filter(document: Document) -> Filter:
    """Give the document's filter, with its limits checked against the size in its options."""
    size = document.options.get("size")
    return filter_with_sizes(document, None if size is None else round(read_size(size)))


def normalising(scope: Filter) -> Filter:
    """Put the default normalisers before a filter that has none of its own."""
    if normalisers_in(node_of(scope)):
        return scope
    return Filter(function_named(SEEDING.normalising)(node_of(scope)), documents_of(scope))


def _options(
    ignore_case: bool,
    agent: str,
    properties: Mapping[str, str] | None,
    without: Iterable[str],
    normalize: bool,
    spider: str | None,
) -> Options:
    """Collect the options that differ from their defaults, by the formats' names for them."""
    values = {
        "ignore_case": ignore_case,
        "properties": dict(properties or {}),
        "without": (without,) if isinstance(without, str) else tuple(without),
        "no_normalize": not normalize,
        "spider": spider,
    }
    given = {name: value for name, value in values.items() if value}
    return given if agent == "*" else given | {"agent": agent}


def _from_text(text: str, name: str, format: Format, options: Options) -> Filter:
    if not isinstance(text, str):
        raise TypeError(f"expected the filter as a str, not {type(text).__name__}")
    check_size(len(text) if text.isascii() else len(text.encode("utf-8", "replace")), name)
    _check_request(name, format, options)
    if format != EXPRESSION:
        check_named(name, text, format)
    return filter_of(read_text(Source(name, text), format.name, options))


def _check_request(name: str, format: Format, options: Options) -> None:
    if format.loader:
        raise WildfilterError(
            f"{name} is a {format.name}, not one filter: {format.loader}() reads it"
        )
    for option in READ_OPTIONS:
        if options.get(option.name) and option not in format.read_options:
            raise WildfilterError(inapplicable(option))
