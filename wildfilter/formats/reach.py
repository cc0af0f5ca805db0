"""Finds where a crawl starts and what limits it besides its rules, so that no export widens it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from wildfilter.base.errors import Obstacle, TranslationError
from wildfilter.base.source import Span
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.matching.index import required_by_test
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.logic import as_boolean, push_not, start_of
from wildfilter.engine.rewriting.portable import assumptions_of, restated
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.format import Format
from wildfilter.formats.registry import EXPRESSION
from wildfilter.model import nodes, urls
from wildfilter.model.comments import rule_spans
from wildfilter.model.document import Document, Reach
from wildfilter.model.host_names import hosts_in, is_public_suffix, registered_domain
from wildfilter.model.nodes import Node
from wildfilter.regexes import tree as rx
from wildfilter.regexes.expand import expand

_WEB = shape(r"^https?://[a-z0-9.-]+(?::[0-9]+)?/")
#: These stand for the hosts that no filter names. They share no letter, so that no pattern fits
#: both by chance.
_UNNAMED_HOSTS = ("q7.qq", "x9.zz")
_UNNAMED = r"^https?://[a-z0-9.-]*unnamed-7q[a-z0-9.-]*/"
_UNNAMED_SITE = shape(_UNNAMED)
#: A page on such a site. With no other dot it cannot quote a host's name, and it is no image or
#: download, which a crawler fetches but does not go on from.
_UNNAMED_PAGE = shape(
    _UNNAMED + r"[^.?#]*(?:\.(?:s?html?|php|aspx?|jsp|cgi|pl|cfm|do))?(?:\?[^.#]*)?$"
)
_WAY_ON = (
    f"convert it to {EXPRESSION.name}, add the hosts to crawl, as in `and site:example.com`, "
    "and convert that"
)


def with_reach(node: Node, options: WriteOptions) -> WriteOptions:
    """Add the source's start URLs and depth, and the limits that the node does not make up for."""
    start_urls: dict[Span, int | None] = {}
    depths: list[int | None] = []
    for document in options.documents:
        limits = [each for each in document.chosen.reaches if each.extent == "depth"]
        own = {start: _depth_from(start, limits) for start in _start_urls(node, document)}
        start_urls |= own
        depths += own.values() if own else [each.depth for each in limits]
    following = {each for each in depths if each != 0}  # a start URL at depth 0 opens nothing
    depth = following.pop() if len(following) == 1 else None
    reaches = _unstated_reaches(node, options.documents)
    return replace(options, reaches=tuple(reaches), start_urls=start_urls, depth=depth)


def _start_urls(node: Node, document: Document) -> Sequence[Span]:
    """List the document's start URLs. If its rules are only part of the node, those that pass."""
    if not document.start_urls or (node == document.node and not document.filters):
        return document.start_urls
    accepts, sources = compile_matcher(node), {span.source for span in rule_spans(node)}
    own = (start for start in document.start_urls if start.source in sources)
    return [start for start in own if accepts(urls.with_scheme(start.text))]


def _depth_from(start: Span, limits: Sequence[Reach]) -> int | None:
    own = (each for each in limits if not each.start_urls or start in each.start_urls)
    return min((each.depth for each in own if each.depth is not None), default=None)


def _unstated_reaches(node: Node, documents: Sequence[Document]) -> list[Reach]:
    """List the limits of the documents that the node itself does not make up for.

    A depth is listed only where nothing else bounds the crawl.
    """
    reaches = [each for document in documents for each in document.chosen.reaches]
    unstated = [each for each in reaches if each.extent != "depth" and not _is_stated(each, node)]
    bounded = {reach.sources for reach in unstated}
    depths = [r for r in reaches if r.extent == "depth" and r.depth != 0]
    depths = [each for each in depths if each.sources not in bounded]
    if depths and _takes_unnamed_pages(node):
        unstated += (each for each in depths if not _is_stated(each, node))
    return unstated


def check_reaches(options: WriteOptions, target: Format) -> None:
    """Raise TranslationError if a crawl with the target's text could go past a limit."""
    # A crawler's own scope can stand in for a folder or a host, but not for a page or a depth.
    lost = [
        Obstacle(reach.span, reach.reason)
        for reach in options.reaches
        if target.reach == "open"
        or (target.reach == "own" and reach.extent == "page")
        or (reach.extent == "depth" and not (target.has_depth and options.depth))
    ]
    if lost and target.reach != "no crawl":
        message = f"in {target.name} this would widen the crawl: it has a limit that no rule states"
        raise TranslationError(message, lost, _WAY_ON)


def takes_any_host(node: Node) -> bool:
    """Return whether the filter accepts the front page of hosts that it does not name."""
    return any(
        all(evaluate(node, f"{scheme}://{host}/") for host in _UNNAMED_HOSTS)
        for scheme in ("http", "https")
    )


def _is_stated(reach: Reach, node: Node) -> bool:
    """Return whether the rules bound the crawl without the limit.

    They do if another filter that is joined to them names the hosts, or only one host can pass.
    """
    prover = Prover(budgets.EXAMPLE)

    def names_hosts(part: Node) -> bool:
        match part:
            case nodes.And(children):
                return any(map(names_hosts, children))
            case nodes.Or(children):
                return all(map(names_hosts, children))
            case nodes.Operand() if part.span.source not in reach.sources:
                is_site = isinstance(part.test, nodes.Site)
                return is_site or _keeps_to_named_hosts(part, _UNNAMED_SITE, prover)
        return part == nodes.Const(False)

    try:
        if names_hosts(push_not(as_boolean(node))):
            return True
        return reach.extent in ("host", "wider", "depth") and _has_one_host(node, prover)
    except Undecided:
        return False


def _takes_unnamed_pages(node: Node) -> bool:
    """Return whether the filter may accept a page of a host that it does not name.

    No proof gets through hundreds of seeds at once, so each operand is first ruled out on its own.
    In doubt, the answer is yes.
    """
    if takes_any_host(node):
        return True
    prover = Prover(budgets.SEARCH)

    def unless_named(operand: nodes.Operand) -> Node:
        is_named = _domains_in(operand) and _keeps_to_named_hosts(operand, _UNNAMED_PAGE, prover)
        return nodes.Const(False) if is_named else operand

    try:
        rest = nodes.map_operands(restated(node), unless_named)
        return prover.find(rest, assumptions=[_UNNAMED_PAGE, *assumptions_of(node)]) is not None
    except Undecided:
        return True


def _keeps_to_named_hosts(operand: nodes.Operand, others: nodes.Assumption, prover: Prover) -> bool:
    """Return whether it matches those other URLs only in domains that it spells out.

    `*.a.org/*` does, but `*a.org*` also takes data.org.
    """
    if isinstance(operand.test, nodes.Site):
        return not any(map(is_public_suffix, operand.test.names))
    if all(re.search("://.+/", start) for start in _starts(operand)):
        return True  # this spares a proof for each of thousands of seeds
    named = (nodes.Operand(nodes.Site((each,)), nodes.HOST) for each in _domains_in(operand))
    return prover.find(operand, nodes.Not(nodes.any_of(named)), assumptions=[others]) is None


def _starts(operand: nodes.Operand) -> Iterator[str]:
    """Yield texts, of which every URL that the operand matches starts with one, in some case."""
    ways = expand(operand.test.tree) if isinstance(operand.test, nodes.Regex) else None
    if not ways or operand.view != nodes.URL:
        yield start_of(operand)
        return
    for first, *rest in (rx.items_of(way) or (way,) for way in ways):
        texts = takewhile(lambda item: isinstance(item, rx.Text), rest)
        is_anchored = first is rx.Anchor.START
        yield "".join(each.text for each in texts if is_anchored and isinstance(each, rx.Text))


def _domains_in(operand: nodes.Operand) -> list[str]:
    """List the registered domains in the text that the operand requires."""
    texts = (each.text.lower() for group in required_by_test(operand.test) for each in group)
    hosts = (found[0] for text in texts for found in hosts_in(text))
    return [registered_domain(host) for host in hosts if not is_public_suffix(host)]


def _has_one_host(node: Node, prover: Prover) -> bool:
    limits = [_WEB, *assumptions_of(node)]
    if (url := prover.find(node, assumptions=limits)) is None:
        return True
    same_host = nodes.Operand(nodes.glob(urls.host(url)), nodes.HOST)
    return prover.find(node, nodes.Not(same_host), assumptions=limits) is None
