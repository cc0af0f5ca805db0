"""Operands, groups and rule lists that match every URL, or none that the crawler tests."""

import re
from dataclasses import replace
from difflib import get_close_matches

from wildfilter.base.findings import Autofix, Finding, finding
from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.decider import short_name
from wildfilter.engine.explaining.hints import likely_fix
from wildfilter.engine.explaining.reason import listed
from wildfilter.engine.proving.atoms import is_long_list
from wildfilter.engine.proving.coverage import is_catch_all
from wildfilter.engine.proving.examples import EXAMPLE_SITE, UrlFinder, typical_url, witness
from wildfilter.engine.proving.probing import matches
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.linting.checks.wildcards import with_mark_escaped
from wildfilter.linting.context import Pattern
from wildfilter.model import nodes
from wildfilter.model.measures import MEASURES
from wildfilter.model.terms import Bound
from wildfilter.model.urls import CRAWLED_SCHEMES, SCHEMES_WITH_HOST, SCHEMES_WITHOUT_HOST
from wildfilter.regexes.tree import Text, is_anchored, items_of

_SCHEMES = f"^(?i:(?:{'|'.join(SCHEMES_WITH_HOST)})://|(?:{'|'.join(SCHEMES_WITHOUT_HOST)}):)"
_CUSTOM_SCHEME = re.compile(rf"(?!(?:{'|'.join(CRAWLED_SCHEMES)}):)[A-Za-z][A-Za-z0-9-]*:(?![0-9])")
_PLACEHOLDER = re.compile(r"(?:MY|YOUR)\\?[._-]?(?:DOMAIN|HOST|SITE)")
_HOST = re.compile(r"(?<=://)[^/?#]*")


def constant_operand(pattern: Pattern) -> Finding | None:
    """Report an operand that always or never matches, or else one that the crawler never sees."""
    return _constant(pattern) or _upper_case_host(pattern) or _removed_by_crawler(pattern)


def _constant(pattern: Pattern) -> Finding | None:
    operand, finder = pattern.operand, pattern.finder
    if is_catch_all(operand) or is_long_list(operand):
        return None
    if isinstance(operand.test, Bound):
        return _constant_bound(operand.test, operand.span)
    if witness(operand) and not pattern.matches(EXAMPLE_SITE):
        return None
    if (text := finder.find(operand, shape=shape(_SCHEMES))) is None:
        if (text := finder.find(operand)) is None:
            if operand.view.restate:  # it may match outside the view's assumptions
                return _starts_in_path(pattern)
            fix = likely_fix(operand) or "look for an anchor or a character out of place"
            return _never(operand.span, fix)
        if not _CUSTOM_SCHEME.match(text):
            return _starts_in_path(pattern) or _no_url(pattern)
        scheme = text.partition(":")[0]
        if get_close_matches(scheme, ("http", "https"), 1, 0.75):
            message = f"no URL can match this: there is no such scheme as {scheme}"
            return finding("matches-no-url", operand.span, message, "write http or https")
    if operand.view == nodes.PATH and not finder.find(operand, shape=shape(r"^\w+://[^\\]*\z")):
        return _no_url(pattern)
    if operand.view == nodes.HOST or finder.accepts_any(nodes.Not(operand)):
        return None
    if isinstance(operand.test, nodes.Glob) and nodes.Wild.ONE in operand.test.pieces:
        fix = r"? is any character: write \? for a question mark"
        return _always(operand.span, fix, with_mark_escaped(pattern))
    return _always(operand.span, "look for a stray |, or a * or ? that makes all of it optional")


def _constant_bound(bound: Bound, span: Span) -> Finding | None:
    """Report a comparison with the minimum. Every other count has a URL on both sides of it."""
    minimum = MEASURES[bound.name].minimum
    if bound.threshold > minimum:
        return None
    fix = f"{bound.name} is always at least {minimum}: check the comparison and the number"
    return _never(span, fix) if bound.is_upper else _always(span, fix)


def _never(span: Span, fix: str) -> Finding:
    return finding("matches-nothing", span, "this can never match", fix)


def _always(span: Span, fix: str, autofix: Autofix | None = None) -> Finding:
    message = "this matches every URL"
    return finding("matches-everything", span, message, fix, EXAMPLE_SITE, autofix=autofix)


def _no_url(pattern: Pattern) -> Finding:
    fix = likely_fix(pattern.operand) or "a URL starts with its scheme, such as https://"
    return finding("matches-no-url", pattern.span, "no absolute URL can match this", fix)


def _starts_in_path(pattern: Pattern) -> Finding | None:
    """Report a pattern for the whole URL that starts with a slash or a dot, as no URL does."""
    test = pattern.operand.test
    if not (isinstance(test, nodes.Regex) and is_anchored(test.tree) and pattern.reads_whole_url):
        return None
    first = next(iter(items_of(test.tree)[1:]), None)
    if not isinstance(first, Text) or first.text[0] not in "/.?":
        return None
    message = (
        f"this can never match: it is tried at the URL's start, which is never {first.text[0]}"
    )
    fix = "remove the ^" if pattern.regex.startswith("^") else "put * before it"
    return finding("matches-no-url", pattern.span, message, fix)


def _upper_case_host(pattern: Pattern) -> Finding | None:
    if not (pattern.is_in_rule and re.search(r"//.*[A-Z]", pattern.span.text)):
        return None
    url = witness(pattern.operand) or ""
    lowered = _HOST.sub(lambda host: host[0].lower(), url, count=1)
    if lowered == url or pattern.matches(lowered):
        return None
    if _PLACEHOLDER.search(pattern.span.text):
        message = "this is still the template's placeholder, so it matches no real site"
        place = pattern.part(_PLACEHOLDER.pattern)
        return finding("never-seen", place, message, "write your own domain, or remove the rule")
    message = "a crawler puts the host in lower case before it tests a URL, so this misses it"
    place = pattern.part(r"(?<![\\A-])[A-Z](?!-Z)")
    return finding("never-seen", place, message, "write the host in lower case", lowered)


def _removed_by_crawler(pattern: Pattern) -> Finding | None:
    """Report a pattern for something that the crawler takes out of a URL before it tests it."""
    operand, view = pattern.operand, pattern.operand.view
    if view == nodes.URL or not pattern.reads_whole_url:
        return None
    seen = view.read(url := typical_url(pattern.sample))
    if not seen or pattern.matches(url) or not matches(replace(operand, view=nodes.URL), url):
        return None
    if url.endswith("?") and pattern.matches(f"{url}a=1"):
        return None  # only an empty query is taken out
    message = f"this misses {excerpt(url)}, which the crawler tests as {excerpt(seen[0])}"
    fix = "write the pattern for the URL as it is tested, or remove it"
    return finding("never-seen", pattern.span, message, fix, url)


def constant_group(
    finder: UrlFinder,
    node: nodes.And | nodes.Or | nodes.FirstMatch,
    span: Span,
    is_open: bool = False,
) -> Finding | None:
    """Report a group or list with one verdict for all URLs. `is_open`: one is known to pass."""
    written = [operand for operand in nodes.operands_in(node) if operand.span.is_written]
    if written and all(map(is_catch_all, written)):
        return None
    names = listed([short_name(child) for child in nodes.children_of(node)] or [""], "and")
    limit = f" (checked on {urls})" if (urls := nodes.described(assumptions_of(node))) else ""
    if not (is_open or finder.accepts_any(node)):
        message, fix = f"no URL passes all of {names}", "did you mean 'or' between them?"
        if isinstance(node, nodes.FirstMatch):
            message, fix = "no URL is accepted", "list something to accept"
        elif any(isinstance(child, nodes.Named) for child in node.children):
            fix = "a URL must pass every one, so they have to overlap"
        return finding("matches-nothing", span, message + limit, fix)
    if written and not finder.accepts_any(nodes.Not(node)):
        message, fix = f"every URL passes one of {names}", "did you mean 'and' between them?"
        if not isinstance(node, nodes.Or):
            message, fix = "every URL is accepted", "list something to reject"
        return finding("matches-everything", span, message + limit, fix, EXAMPLE_SITE)
    return None
