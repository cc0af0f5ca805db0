"""Finds the limits on a crawl that its rules do not state, so that no translation widens it."""

import re
from collections.abc import Sequence
from contextlib import suppress

from wildfilter.base.errors import Obstacle, TranslationError
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.logic import as_boolean, push_not, start_of
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.formats.registry import EXPRESSION, Format
from wildfilter.model import nodes, urls
from wildfilter.model.blocklists.site_list import size_of
from wildfilter.model.document import Document, Reach
from wildfilter.model.host_names import hosts_in
from wildfilter.model.nodes import Node

_WEB = shape(r"^https?://[a-z0-9.-]+(?::[0-9]+)?/")
#: These stand for the hosts that no filter names. They share no letter, so that no pattern fits
#: both by chance.
_UNNAMED_HOSTS = ("q7.qq", "x9.zz")
_UNNAMED_SITE = shape(r"^https?://(?:www\.)?unnamed-7q\.(?:com|org|net)/")
#: A page on such a site, in any top-level domain. With no other dot it cannot quote a host's name,
#: and it is no image or download, which a crawler fetches but does not go on from.
_UNNAMED_PAGE = shape(
    r"^https?://(?:www\.)?unnamed-7q\.[a-z]{2,3}/[^.?#]*"
    r"(?:\.(?:s?html?|php|aspx?|jsp))?(?:\?[^.#]*)?$"
)
_MAX_TO_PROVE = 100  # patterns
_WAY_ON = (
    f"convert it to {EXPRESSION.name}, add the hosts to crawl, as in `and site:example.com`, "
    "and convert that"
)


def unstated_reaches(node: Node, documents: Sequence[Document]) -> list[Reach]:
    """List the limits of the node's documents that the node itself does not make up for.

    A depth is listed only where nothing else bounds the crawl.
    """
    reaches = (reach for document in documents for reach in document.chosen.reaches)
    unstated = [reach for reach in reaches if not _is_stated(reach, node)]
    bounded = {reach.sources for reach in unstated if reach.extent != "depth"}
    return [each for each in unstated if each.extent != "depth" or each.sources not in bounded]


def check_reaches(reaches: Sequence[Reach], target: Format) -> None:
    """Raise TranslationError if a crawl with the target's text could go past one of them."""
    # A crawler's own scope can stand in for a folder or a host, but not for a page or a depth.
    lost = [
        Obstacle(reach.span, reach.reason)
        for reach in reaches
        if target.reach == "open" or (target.reach == "own" and reach.extent in ("page", "depth"))
    ]
    if lost:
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
    In place of a depth, it is enough that they take no page of a host that they do not name.
    """
    if reach.extent == "depth" and not _takes_unnamed_pages(node):
        return True
    prover = Prover(budgets.EXAMPLE)

    def names_hosts(part: Node) -> bool:
        match part:
            case nodes.And(children):
                return any(map(names_hosts, children))
            case nodes.Or(children):
                return all(map(names_hosts, children))
            case nodes.Operand() if part.span.source not in reach.sources:
                is_named = isinstance(part.test, nodes.Site) or re.search("://.+/", start_of(part))
                return bool(is_named) or prover.find(part, assumptions=[_UNNAMED_SITE]) is None
        return part == nodes.Const(False)

    try:
        if names_hosts(push_not(as_boolean(node))):
            return True
        return reach.extent in ("host", "wider", "depth") and _has_one_host(node, prover)
    except Undecided:
        return False


def _takes_unnamed_pages(node: Node) -> bool:
    """Return whether the filter may accept a page of a host that it does not name.

    No proof gets through hundreds of seeds, so in a long filter a rule that is written with a
    host's name is taken to match only there.
    """
    if takes_any_host(node):
        return True
    limits = [_UNNAMED_PAGE, *assumptions_of(node)]
    rest = nodes.map_operands(
        node, lambda each: nodes.Const(False) if _has_host_name(each) else each
    )
    is_long = sum(size_of(each.test) for each in nodes.operands_in(node)) > _MAX_TO_PROVE
    for attempt in [rest] if is_long else [node, rest]:
        with suppress(Undecided):
            return Prover(budgets.EXAMPLE).find(attempt, assumptions=limits) is not None
    return True


def _has_host_name(operand: nodes.Operand) -> bool:
    written = operand.span.text.replace("\\", "").lower()
    return isinstance(operand.test, nodes.Site) or any(hosts_in(written))


def _has_one_host(node: Node, prover: Prover) -> bool:
    limits = [_WEB, *assumptions_of(node)]
    if (url := prover.find(node, assumptions=limits)) is None:
        return True
    return (
        prover.find(
            node,
            nodes.Not(nodes.Operand(nodes.glob(urls.host(url)), nodes.HOST)),
            assumptions=limits,
        )
        is None
    )
