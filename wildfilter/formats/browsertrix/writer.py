"""A YAML file for Browsertrix Crawler: the scope, and the seeds and depth if there are any."""

import re
from collections.abc import Mapping

from wildfilter.base.privacy import SECRET_PARAMETER
from wildfilter.base.source import Span
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.formats.base import Rewriting, WriteOptions, Writing
from wildfilter.formats.browsertrix.views import AS_BROWSERTRIX_LEAVES_THEM, SEEN, web_url
from wildfilter.formats.common.include_exclude import Entry, as_lists, as_written, replaces_scope
from wildfilter.formats.common.rule_comments import Comments, hashed
from wildfilter.formats.common.start_scope import with_start_scope
from wildfilter.formats.engines.javascript import check_operand
from wildfilter.formats.idle_rules import without_idle_rules
from wildfilter.formats.rewritten import without_dropped_parts
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import normalised
from wildfilter.model.urls import with_scheme
from wildfilter.regexes.dialects.javascript import write_javascript_for_ascii
from wildfilter.regexes.tree import Text, optional, seq

_FORM = normalised(seq(Text("http"), optional(Text("s"))), AS_BROWSERTRIX_LEAVES_THEM)
_REWRITING = Rewriting(
    "Browsertrix", lambda url: "".join(SEEN.read(url)), AS_BROWSERTRIX_LEAVES_THEM
)
_IS_PLAIN = re.compile(r"[\w:/.?=&%~+-]*[\w/]")  # in YAML, it needs no quotes
_LOGIN = re.compile(r"\w+://[^/?#]*@")
_NO_WEB_PAGE = re.compile(r"(?i)(?:dns|whois|mailto):")
_INCLUDES = "keep the seeds inside the includes, and set no other scopeType or extraHops"
_NO_INCLUDES = "this narrows the seeds' own scope, which still applies"


def write(node: Node, options: WriteOptions) -> Writing:
    node = without_idle_rules(node, [AS_BROWSERTRIX_LEAVES_THEM])
    node = without_dropped_parts(node, _REWRITING)
    check_operands(node, check_operand)
    seeds = {_seed(start): depth for start, depth in options.start_urls.items()}
    usable = {seed: depth for seed, depth in seeds.items() if seed}
    # With its seeds and depth the crawl is whole, so its rules may take it as far as they did.
    is_whole = bool(usable) and all(reach.extent == "depth" for reach in options.reaches)
    includes = is_whole or replaces_scope(node, options)
    lists = as_lists(with_start_scope(node, _FORM, options), _FORM, includes=includes)
    comments = Comments(node, options.documents, options.start_urls if usable else ())
    rules = []
    if lists.include:
        rules.append("scopeType: custom")  # any other type adds an include of its own
        rules += _listed("include", lists.include, comments)
    if lists.exclude or not lists.include:
        rules += _listed("exclude", lists.exclude, comments)
    start = _start(usable, options.depth)
    if is_whole and not lists.include:
        start.append("scopeType: any")
    text = "\n".join([*hashed(comments.heading), *start, *rules, *hashed(comments.rest()), ""])
    notes = [] if is_whole else [_INCLUDES if lists.include else _NO_INCLUDES]
    if None in seeds:
        notes.append(
            "left out start URLs that are not http(s), or have a password or key in the query"
        )
    if any(_LOGIN.match(with_scheme(each.text)) for each in options.start_urls):
        notes.append("left out the logins in start URLs: give each such seed its auth")
    # The rules are read back alone, since a crawler fetches its seeds whatever they say.
    assumptions = (AS_BROWSERTRIX_LEAVES_THEM,)
    return Writing(text, assumptions, tuple(notes), "\n".join([*rules, ""]), _REWRITING, _FORM)


def _seed(start: Span) -> str | None:
    """Return the start URL without its login, or None if it cannot be a seed."""
    url = None if _NO_WEB_PAGE.match(start.text) else web_url(with_scheme(start.text))
    return str(url._replace(user="")) if url and not SECRET_PARAMETER.search(url.query) else None


def _start(seeds: Mapping[str, int | None], depth: int | None) -> list[str]:
    """Write the seeds and the depth. A seed whose depth differs gets its own."""
    lines = ["seeds:"] if seeds else []
    for seed, own in seeds.items():
        url = seed if _IS_PLAIN.fullmatch(seed) else _quoted(seed)
        lines += (
            [f"  - {url}"] if own in (depth, None) else [f"  - url: {url}", f"    depth: {own}"]
        )
    return [*lines, f"depth: {depth}"] if depth else lines


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def excludes(node: Node) -> list[str]:
    """Return the patterns that, between them, are found in the URLs that the node rejects."""
    return [_pattern(entry) for entry in as_lists(node, _FORM, includes=False).exclude]


def _pattern(entry: Entry) -> str:
    return as_written(entry, "javascript") or write_javascript_for_ascii(entry.tree) or "."


def _listed(name: str, entries: list[Entry], comments: Comments) -> list[str]:
    lines = [f"{name}:" if entries else f"{name}: []"]
    for entry in entries:
        pattern = _pattern(entry)
        lines += hashed(comments.above(entry.tests, pattern), "  ")
        lines.append(f"  - {_quoted(pattern)}")
    return lines
