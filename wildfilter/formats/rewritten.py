"""Finds rules that can never match in a crawler, which rewrites each URL before it tests it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from wildfilter.base.errors import MatchTimeout, Obstacle, TranslationError
from wildfilter.base.source import printable
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.examples import UNNAMED_SITE, as_url, sample_of
from wildfilter.engine.proving.prover import Prover, Undecided, differing
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.logic import push_not, signed_operands
from wildfilter.engine.rewriting.portable import restated
from wildfilter.formats.base import Rewriting
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Malformed, Normaliser, normalisers_in

_MAX_NAMED = 5  # rules in one refusal, since each takes several proofs
_MAX_ORDERS = 8  # of query parameters, to rule out for one rule
# A rule is judged by the usual URLs that it matches, if there are any. Otherwise `*b=1&a=2*` would
# pass for matching a path, and `*://Example.com/*` for matching a URL inside a query.
_USUAL = (
    r"^(?!https://[^/]*:80/|http://[^/]*:443/)(?i:https?)://[^/?#:@=&]+(?::[0-9]+)?"
    r"(?!.*(?:://|:80/|:443/))(?:/[^?#&=]*)?(?:\?[^#&=]+=[^#&=]*(?:&[^#&=]+=[^#&=]*)*)?$"
)
_SHAPES = (shape(_USUAL), shape(r"^(?i:https?)://[^/?#]+(?:[/?#]|$)"))
_is_usual = re.compile(_USUAL).match
_has_rewritable_part = re.compile(r"[^a-z0-9/._-]|//|/\.|\./|utm_").search
#: A rule that rejects these asks only for what a crawler does by dropping that part.
_DROPPED = ("#", "#x", "?", "?utm_source=x&utm_medium=x&utm_campaign=x&utm_term=x&utm_content=x")
_ANY_PAGE = f"{UNNAMED_SITE}x"


def check_rewritten(node: Node, crawler: Rewriting) -> None:
    """Raise TranslationError, naming the first rules that the crawler's rewriting defeats."""
    if obstacles := list(islice(_obstacles(node, crawler), _MAX_NAMED)):
        message = f"{crawler.name} would not do what this filter says"
        hint = "later rules may have the same fault" if len(obstacles) == _MAX_NAMED else ""
        raise TranslationError(message, obstacles, hint)


def without_dropped_parts(node: Node, crawler: Rewriting) -> Node:
    """Leave out each ban on a part that the crawler drops before any test, such as a fragment."""
    dead = set()
    for operand, is_accepting, _ in signed_operands(node):
        is_ban = not is_accepting and isinstance(operand.test, nodes.Glob | nodes.Regex)
        if is_ban and _is_about_a_dropped_part(operand, crawler):
            with suppress(Undecided):
                if not Prover(budgets.QUICK).find(operand, assumptions=[crawler.seen]):
                    dead.add(operand)
    live = nodes.map_operands(node, lambda each: nodes.Const(False) if each in dead else each)
    return push_not(live) if dead else node  # which folds the constants away


def _obstacles(node: Node, crawler: Rewriting) -> Iterator[Obstacle]:
    portable, normalisers = restated(node), tuple(normalisers_in(node))
    for operand in dict.fromkeys(nodes.operands_in(portable)):
        if isinstance(operand.test, nodes.Site | nodes.Ext) or _matches_its_sample(
            operand, crawler
        ):
            continue
        if len(normalisers) == 1 and _rewrites_alike(operand, normalisers[0], crawler):
            continue
        # An undecided rule stays: the export's assumptions still say on which URLs it is exact.
        with suppress(Undecided):
            if not (url := _lost_url(operand, portable, crawler)):
                continue
            seen, is_accepted = crawler.rewrite(url), evaluate(node, url)
            if not seen or evaluate(operand, seen) or evaluate(node, seen) == is_accepted:
                continue
            if is_accepted or not _is_about_a_dropped_part(operand, crawler):
                reason = (
                    f"it can never match, because {crawler.name} turns {url} into {seen} "
                    "before it tests it; write the rule for that spelling"
                )
                yield Obstacle(operand.span, printable(reason))


def _matches_its_sample(operand: nodes.Operand, crawler: Rewriting) -> bool:
    """Return whether the operand's sample survives rewriting, which spares it a proof."""
    text = sample_of(operand)
    if isinstance(operand.test, nodes.Glob | nodes.Regex) and not _has_rewritable_part(text):
        return True
    if "&" in text:  # a wildcard before a parameter's name could make any order look sorted
        return False
    seen = map(crawler.rewrite, (as_url(text), f"{_ANY_PAGE}?{text.lstrip('?&')}"))
    return any(url and _is_usual(url) and evaluate(operand, url) for url in seen)


def _rewrites_alike(operand: nodes.Operand, source: Normaliser, crawler: Rewriting) -> bool:
    """Return whether the source's normaliser already does to the sample what the crawler does."""
    url = sample_of(operand)
    seen = crawler.rewrite(url)
    with suppress(Malformed, MatchTimeout):
        return seen not in ("", url) and source(url) == source(seen)
    return False


def _lost_url(operand: nodes.Operand, node: Node, crawler: Rewriting) -> str | None:
    """Find a URL whose verdict the operand decides, if it matches none that the crawler sees."""
    prover = Prover(budgets.EXAMPLE)
    form = next((each for each in _SHAPES if prover.find(operand, assumptions=[each])), None)
    if form is None or _can_match(operand, [form, crawler.seen], crawler, prover):
        return None
    without = nodes.map_operands(node, lambda each: nodes.Const(False) if each == operand else each)
    decides = differing(node, without)
    if evaluate(nodes.And((operand, decides)), url := sample_of(operand)) and _is_usual(url):
        return url  # it reads more like the rule than the prover's example
    try:
        return prover.example(operand, decides, assumptions=[form])
    except Undecided:
        return prover.example(operand, assumptions=[form])


def _can_match(
    operand: nodes.Operand, limits: list[nodes.Assumption], crawler: Rewriting, prover: Prover
) -> bool:
    """Return whether the operand may match a URL that the crawler sees.

    No regex can say that a query is sorted, so wrong orders are ruled out one at a time.
    """
    wrong = _wrong_orders(re.findall(r"([\w-]+)=[^&]*", sample_of(operand)), crawler)
    for _ in range(_MAX_ORDERS):
        limits = [*limits, *wrong]
        if (url := prover.find(operand, assumptions=limits)) is None:
            return False
        wrong = _wrong_orders(re.findall("(?:^|&)([^&=]+)", url.partition("?")[2]), crawler)
        if not wrong or evaluate(operand, crawler.rewrite(url)):
            break
    return True


def _wrong_orders(names: list[str], crawler: Rewriting) -> list[nodes.Assumption]:
    """Rule out each pair of neighbouring parameters that the crawler would swap."""
    return [
        shape(rf"^(?!.*\Q{first}\E(?:=.*)?&\Q{second}\E)")
        for first, second in pairwise(names)
        if crawler.rewrite(f"{_ANY_PAGE}?{first}=1&{second}=2").endswith("=1")
    ]


def _is_about_a_dropped_part(operand: nodes.Operand, crawler: Rewriting) -> bool:
    fragment = "#" + sample_of(operand).partition("#")[2]
    urls = (_ANY_PAGE + part for part in (*_DROPPED, fragment))
    return any(evaluate(operand, url) and crawler.rewrite(url) == _ANY_PAGE for url in urls)
