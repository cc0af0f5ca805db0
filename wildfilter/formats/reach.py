"""Finds what a source leaves to its start URL, so that a translation never widens the crawl."""

import re
from collections.abc import Sequence

from wildfilter.base.errors import Obstacle, TranslationError
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.logic import as_boolean, push_not, start_of
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.formats.registry import EXPRESSION, Format
from wildfilter.model import urls
from wildfilter.model.document import Document, Reach
from wildfilter.model.nodes import HOST, And, Const, Node, Not, Operand, Or, Site, glob

_WEB = shape(r"^https?://[a-z0-9.-]+(?::[0-9]+)?/")
#: These stand for the hosts that no filter names. They share no letter, so that no pattern fits
#: both by chance.
_UNNAMED_HOSTS = ("q7.qq", "x9.zz")
_UNNAMED_SITE = shape(r"^https?://(?:www\.)?unnamed-7q\.(?:com|org|net)/")
_WAY_ON = (
    f"convert it to {EXPRESSION.name}, add the hosts to crawl, as in `and site:example.com`, "
    "and convert that"
)


def unstated_reaches(node: Node, documents: Sequence[Document]) -> list[Reach]:
    """List the limits of the node's documents that the node itself does not make up for."""
    reaches = (reach for document in documents for reach in document.chosen.reaches)
    return [reach for reach in reaches if not _is_stated(reach, node)]


def check_reaches(reaches: Sequence[Reach], target: Format) -> None:
    """Raise TranslationError if a crawl with the target's text could go past one of them."""
    lost = [
        Obstacle(reach.span, reach.reason)
        for reach in reaches
        if target.reach == "open" or (target.reach == "own" and reach.extent == "page")
    ]
    if lost:
        message = f"in {target.name} this would widen the crawl: its start URL sets a limit"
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
    if reach.extent == "depth" and not takes_any_host(node):
        return True
    prover = Prover(budgets.EXAMPLE)

    def names_hosts(part: Node) -> bool:
        match part:
            case And(children):
                return any(map(names_hosts, children))
            case Or(children):
                return all(map(names_hosts, children))
            case Operand() if part.span.source not in reach.sources:
                is_named = isinstance(part.test, Site) or re.search("://.+/", start_of(part))
                return bool(is_named) or prover.find(part, assumptions=[_UNNAMED_SITE]) is None
        return part == Const(False)

    try:
        if names_hosts(push_not(as_boolean(node))):
            return True
        return reach.extent in ("host", "wider", "depth") and _has_one_host(node, prover)
    except Undecided:
        return False


def _has_one_host(node: Node, prover: Prover) -> bool:
    limits = [_WEB, *assumptions_of(node)]
    if (url := prover.find(node, assumptions=limits)) is None:
        return True
    return prover.find(node, Not(Operand(glob(urls.host(url)), HOST)), assumptions=limits) is None
