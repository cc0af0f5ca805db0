"""Refuses an expression for `add` that would not block or allow what its author means."""

import re
from contextlib import suppress
from itertools import chain

from wildfilter.api.linting import findings_in
from wildfilter.base.errors import MatchTimeout, ParseError
from wildfilter.base.findings import Finding
from wildfilter.base.source import Span, excerpt
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving.lists import lists_in
from wildfilter.engine.proving.prover import EditProver, Undecided
from wildfilter.engine.proving.shapes import HOST_NAME, shape
from wildfilter.engine.rewriting.logic import disjuncts, push_not
from wildfilter.linting.fixes import fixes_for
from wildfilter.linting.places import Places
from wildfilter.linting.questions import new_questions
from wildfilter.linting.rewrites.probes import probes
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node, Not, operands_in
from wildfilter.model.normaliser import Malformed, Normaliser

_STEPS = 2_000_000
_MISTAKES = (
    "empty-list",
    "literal-choice",
    "matches-everything",
    "matches-no-url",
    "matches-nothing",
    "mistyped-term",
    "regex-in-pattern",
    "stray-character",
)
#: A pattern that ends with its host, as a crawled URL never does.
_NO_PATH = re.compile(
    r"(?:[A-Za-z*]+://(?:\*\.?)?|\*\.?(?=.+\.(?:com|org|net|edu|gov)$))"
    r"(?P<name>[\w-]+(?:\.[\w-]+)*)(?::[0-9]+)?"
)
_NO_SCHEME = re.compile(r"(?P<site>(?P<name>[\w.-]+)(?:/[^*?#]*)?)\*?")
_WEB_URL = r"^(?:https?|ftp)://[a-z0-9.-]+(?::[0-9]+)?/"


def check_expression(expression: Document, normaliser: Normaliser | None) -> None:
    """Raise a ParseError, with the right spelling where that is known."""
    node, source = expression.node, expression.sources[0]
    for span in (operand.span for operand in operands_in(node)):
        if found := _NO_PATH.fullmatch(span.text):
            message = f"{excerpt(span.text)} has no path, so it matches no page of that site"
            raise ParseError(message, span, f"write site:{found['name'].lower()}")
    places = Places(expression)
    for each in findings_in(expression, _STEPS):
        operand = places.operand(each)
        if operand and operand is not node and lists_in(operand):
            continue  # a list that is empty today may well be part of a larger expression
        if each.code in _MISTAKES and each.source == source.name:
            span = places.span(each) or source.whole
            raise ParseError(each.message, span, _advice(expression, each, span))
    with suppress(Undecided):  # it is refused only for what is proved
        prover = EditProver(_STEPS)
        if prover.find(node) is None:
            raise ParseError("this matches no URL", source.whole)
        if prover.find(Not(node), assumptions=[shape(_WEB_URL)]) is None:
            hint = "name the URLs that you mean, as in site:example.com"
            raise ParseError("this matches every URL", source.whole, hint)
    if normaliser:
        for part in disjuncts(push_not(node)):
            with suppress(Undecided, MatchTimeout, Malformed):  # a malformed URL is never fetched
                _check_normalised(part, normaliser)


def _advice(expression: Document, mistake: Finding, span: Span) -> str:
    found = _NO_SCHEME.fullmatch(span.text)
    if found and HOST_NAME.fullmatch(found["name"].lower()):
        return f"write site:{found['site'].removesuffix('/')}"
    for fix in fixes_for(expression, [mistake]):
        if fix.expected and mistake.code != "mistyped-term":  # whose own advice is the spelling
            return f"write {fix.expected}"
    return mistake.fix


def _with_value(part: Node, url: str) -> str:
    """Give a last parameter a value, as it has in real URLs, if the part still matches then."""
    return f"{url}=1" if re.search("[?&][^=&]+$", url) and evaluate(part, f"{url}=1") else url


def _check_normalised(part: Node, normaliser: Normaliser) -> None:
    """Refuse a part whose sample URLs all lose, in normalising, what it looks for."""
    if (example := new_questions(_STEPS).example(part)) is None:
        return
    example = _with_value(part, example)
    urls = chain([example], probes(part, ["https://example.com/"]))
    samples = (_with_value(part, url + tail) for url in urls for tail in ("", "a"))
    if not any(evaluate(part, url) and evaluate(part, normaliser(url)) for url in samples):
        message = (
            f"the filter would not see this: the crawler first normalises {excerpt(example)} "
            f"to {excerpt(normaliser(example))}"
        )
        hint = "write it for the normalised URL, or change the normaliser"
        raise ParseError(message, next(operands_in(part)).span, hint)
