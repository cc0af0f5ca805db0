"""The scope of a crawl request, with patterns that JavaScript and Rust both compile."""

import json
import re
from typing import Any

from wildfilter.base.errors import Inexpressible, Obstacle
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.logic import both, conjuncts
from wildfilter.formats.base import Rewriting, WriteOptions, Writing
from wildfilter.formats.common.include_exclude import Entry, as_lists, as_written
from wildfilter.formats.common.start_scope import with_start_scope
from wildfilter.formats.firecrawl.links import FILE_TYPES, LINK, PARSED, first_unshared, parsed
from wildfilter.formats.idle_rules import without_idle_rules
from wildfilter.model import nodes
from wildfilter.model.host_names import registered_domain
from wildfilter.model.url_forms import normalised
from wildfilter.model.urls import with_scheme
from wildfilter.regexes import tree as rx
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.dialects.javascript import write_javascript_for_ascii
from wildfilter.regexes.edges import consuming

_FOLLOWED = nodes.Assumption(
    "links that Firecrawl can follow: http and https URLs as a browser leaves them, with no user "
    "or fragment, and none of the file types that it skips",
    rx.seq(rx.Look(read_java(rf"^(?![^?]*{FILE_TYPES}(?:\?|\z))")), PARSED.tree),
)
_FORM = normalised(read_java("https?"), _FOLLOWED)
_REWRITING = Rewriting("Firecrawl", lambda url: "".join(LINK.read(url)), PARSED)
_ANY_START = read_java("^https?://.*")
_WEB = shape(r"^https?://[a-z0-9_.:-]+/[!$-~]*$")
_NAMED_HOST = shape(r"^https?://[a-z0-9_-]+(?:\.[a-z0-9_-]+)+(?::[0-9]+)?/[!$-~]*$")
_UNNAMED_SITE = shape(r"^https?://unnamed-7q\.com/[^.]*$")
_MAX_PATTERNS, _MAX_LENGTH, _MAX_TOTAL = 1000, 2000, 100_000  # the API refuses more
_NO_SHAPE = "Firecrawl has no lookaround or backreference, which this would need"


def write(node: nodes.Node, options: WriteOptions) -> Writing:
    parts = conjuncts(without_idle_rules(node, [_FOLLOWED]))
    node = both([each for each in parts if not _always_passes(each)])
    lists = as_lists(with_start_scope(node, _FORM, options), _FORM, max_apart=_MAX_PATTERNS)
    includes = [_pattern(each) for each in lists.include]
    excludes = [_pattern(_off_paths(each)) for each in lists.exclude]
    lengths = [len(each) for each in includes + excludes] or [0]
    if len(lengths) > _MAX_PATTERNS or max(lengths) > _MAX_LENGTH or sum(lengths) > _MAX_TOTAL:
        raise Inexpressible("the patterns would be too many or too long for Firecrawl")
    request: dict[str, Any] = {"regexOnFullURL": True}
    request |= {"includePaths": includes, "excludePaths": excludes}
    extents = {each.extent for each in options.reaches}
    wanted = nodes.any_of(test for each in lists.include for test in each.tests)
    names_hosts = bool(includes) and _never(wanted, _UNNAMED_SITE)
    if "folder" not in extents and (extents or names_hosts):
        request["crawlEntireDomain"] = True
    if names_hosts and not extents:  # the includes bound the crawl
        request["allowSubdomains"] = True
    rules = json.dumps(request)  # read back alone, since the url narrows the scope further
    if options.depth:  # a sitemap's pages would count as start URLs
        request |= {"maxDiscoveryDepth": options.depth, "sitemap": "skip"}
    notes = ["add the url to start from; a request crawls one site"]
    starts = [with_scheme(each.text) for each in options.start_urls]
    if extents.isdisjoint(("folder", "host")) and (starts or "depth" in extents):
        _check_one_site(node, starts)
    if len(starts) == 1 and not re.search("[@?]", starts[0]):  # either may hold a password
        request = {"url": starts[0], **request}
        notes = ["a request crawls only the site of its url"]
    text = json.dumps(request, indent=2, ensure_ascii=False) + "\n"
    return Writing(text, (_FOLLOWED,), tuple(notes), rules, _REWRITING)


def _check_one_site(node: nodes.Node, starts: list[str]) -> None:
    """Refuse a crawl that leaves the sites of its start URLs, since a request would not."""
    domains = {registered_domain(url.hostname) for each in starts if (url := parsed(each))}
    own = (nodes.Operand(nodes.Site((each,)), nodes.HOST) for each in sorted(domains))
    elsewhere = nodes.Not(nodes.any_of(own))
    if not _never(nodes.all_of([node, elsewhere]), _NAMED_HOST):
        raise Inexpressible("a request keeps to the site of its url, and this crawl may leave it")


def _pattern(entry: Entry) -> str:
    text = as_written(entry, "javascript")
    if text is None or not text.strip() or first_unshared(text) is not None:
        text = write_javascript_for_ascii(consuming(entry.tree)).replace(" ", r"\x20") or "."
    if first_unshared(text) is not None:
        raise _refusal(entry, _NO_SHAPE)
    return text


def _off_paths(entry: Entry) -> Entry:
    """Keep an exclude from matching a path alone, on which Firecrawl tries it too."""
    starts_with_scheme = isinstance(entry.tree, rx.Seq) and _pattern(entry).startswith("^http")
    if starts_with_scheme or not rx.contains(entry.tree, rx.Anchor):
        return entry
    on_url, on_path = (nodes.Operand(nodes.Regex(entry.tree), v) for v in (nodes.URL, nodes.PATH))
    if _never(nodes.all_of([on_path, nodes.Not(on_url)]), _WEB):
        return entry
    tree = rx.seq(_ANY_START, entry.tree)
    if _never(nodes.all_of([on_url, nodes.Not(nodes.Operand(nodes.Regex(tree)))]), _WEB):
        return Entry([nodes.Named("", nodes.any_of(entry.tests))], tree, entry.is_ascii)
    raise _refusal(entry, "Firecrawl would also find this exclude in the paths of other URLs")


def _always_passes(node: nodes.Node) -> bool:
    """Spot a test of the scheme, which would need a lookahead beside another requirement."""
    return isinstance(node, nodes.Operand) and _never(nodes.Not(node), _WEB)


def _never(node: nodes.Node, among: nodes.Assumption) -> bool:
    """Return whether the node is proved to match none of these URLs."""
    try:
        return Prover(budgets.EXAMPLE).find(node, assumptions=[among]) is None
    except Undecided:
        return False


def _refusal(entry: Entry, reason: str) -> Inexpressible:
    spans = dict.fromkeys(each.span for each in nodes.operands_in(nodes.any_of(entry.tests)))
    return Inexpressible([Obstacle(span, reason) for span in spans])
