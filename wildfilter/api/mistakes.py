"""Refuses an expression for `add` that would not block or allow what its author means."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise

from wildfilter.api.linting import findings_in
from wildfilter.base.errors import MatchTimeout, ParseError
from wildfilter.base.findings import Finding
from wildfilter.base.option_names import for_reader
from wildfilter.base.source import Span, excerpt
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.examples import UrlFinder, guesses, sample_of
from wildfilter.engine.proving.prover import EditProver, Undecided
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.proving.site_lists import lists_in
from wildfilter.engine.rewriting.logic import disjuncts, push_not
from wildfilter.model.document import Document
from wildfilter.model.host_names import is_public_suffix, looks_like_host
from wildfilter.model.nodes import URL, Glob, Node, Not, Operand, operands_in
from wildfilter.model.normaliser import Malformed, Normaliser

#: A pattern that ends with its host, as a crawled URL never does, or with the home page.
_ONLY_A_HOST = re.compile(
    r"(?:(?P<scheme>[A-Za-z*]+)://(?:\*\.?)?|\*\.?)"
    r"(?P<name>[\w-]+(?:\.[\w-]+)*)(?::[0-9]+)?(?P<home>/?)"
)
_NO_SCHEME = re.compile(r"(?P<site>(?P<name>[\w.-]+)(?:/[^*?#]*)?)\*?")
_SCHEME_AND_HOST = re.compile(r"[^/?#]*://[^/?#@]*(?![^/?#])")
_WEB_URL = shape(r"^(?:https?|ftp)://[a-z0-9.-]+(?::[0-9]+)?/")


def check_expression(expression: Document, normaliser: Normaliser | None) -> None:
    """Raise a ParseError for a mistaken expression, with the right spelling if that is known."""
    node, whole = expression.node, expression.sources[0].whole
    for operand in operands_in(node):
        _check_path(operand.span)
        _check_case(operand)
        _check_commas(operand.span)
    for each in _serious_findings(expression):
        raise ParseError(each.message, each.span, _advice(each))
    with suppress(Undecided):  # it is refused only for what is proved
        prover = EditProver(budgets.SEARCH)
        if prover.find(node) is None:
            raise ParseError("this matches no URL", whole)
        if prover.find(Not(node), assumptions=[_WEB_URL]) is None:
            hint = "name the URLs that you mean, as in site:example.com"
            raise ParseError("this matches every URL", whole, hint)
    if normaliser:
        for part in disjuncts(push_not(node)):
            with suppress(Undecided, MatchTimeout, Malformed):  # a malformed URL is never fetched
                _check_normalised(part, normaliser)


def check_leaves_urls(old: Node, blocked: Sequence[Node], span: Span) -> None:
    """Raise a ParseError if the filter accepts web URLs now, and would accept none after this."""
    prover, limits = EditProver(budgets.EXAMPLE), [_WEB_URL]
    with suppress(Undecided):  # it is refused only for what is proved
        left = prover.find(old, *map(Not, blocked), assumptions=limits)
        if left is None and prover.find(old, assumptions=limits):
            message = "this blocks every URL that the filter accepts"
            raise ParseError(message, span, "check that it is not the wrong way round")


def _check_path(span: Span) -> None:
    """Refuse a pattern that names a site, but matches none of its pages or only the home page."""
    found = _ONLY_A_HOST.fullmatch(span.text)
    if found and (found["scheme"] or looks_like_host(found["name"].lower(), strict=True)):
        problem = "has no path, so it matches no page of that site"
        hint = f"write site:{found['name'].lower()}"
        if found["home"]:
            problem = "matches only the home page of that site"
            hint += f'; for that page alone, quote it: "{span.text}"'
        raise ParseError(f"{excerpt(span.text)} {problem}", span, hint)


def _check_case(operand: Operand) -> None:
    """Refuse a pattern whose scheme or host has to be in upper case."""
    url, span = sample_of(operand), operand.span
    start = _SCHEME_AND_HOST.match(url)
    if operand.view != URL or not start or "A-Z" in span.text or not evaluate(operand, url):
        return
    if not evaluate(operand, start[0].lower() + url[start.end() :]):
        hint = f"write it in lower case, as in {start[0].lower()}"
        if isinstance(operand.test, Glob) and (typed := _SCHEME_AND_HOST.match(span.text)):
            hint = f"write {typed[0].lower()}{span.text[typed.end() :]}"
        message = "crawlers put the scheme and the host in lower case, so this would match nothing"
        raise ParseError(message, span, hint)


def _check_commas(span: Span) -> None:
    """Refuse a `site:` list with a comma for a dot, which would name a whole top-level domain."""
    if not span.text.startswith("site:"):
        return
    for first, second in pairwise(span.text.removeprefix("site:").lower().split(",")):
        name, suffix = first.strip(), second.strip().partition("/")[0]
        if re.fullmatch(r"[\w.-]*[a-z][\w.-]*", name) and _is_one_name(name, suffix):
            hint = f"write site:{name}.{second.strip()}; if two names are meant, swap them"
            raise ParseError(f"{name},{suffix} is read as two sites", span, hint)


def _is_one_name(name: str, suffix: str) -> bool:
    """Tell whether two neighbours in a list are more likely the halves of one host name."""
    if name == "www" or not is_public_suffix(suffix):
        return name == "www"
    if "." in name:  # as in www.example,net and example.co,uk
        last = name.rpartition(".")[2]
        is_incomplete = not looks_like_host(name) or is_public_suffix(f"{last}.{suffix}")
        return is_incomplete or (_is_generic(suffix) and len(last) > 3)
    # Many brands are top-level domains themselves, as in google,com.
    is_brand = _is_generic(suffix) and len(name) > 2 and not _is_generic(name)
    return is_brand or not is_public_suffix(name)


def _is_generic(suffix: str) -> bool:
    return looks_like_host(f"a.{suffix}", strict=True)


def _serious_findings(expression: Document) -> Iterator[Finding]:
    """Yield the mistakes in the expression's own text, and the lines that its lists lose."""
    node = expression.node
    # A list that is empty today may well be part of a larger expression.
    lists = [each.span for each in operands_in(node) if each is not node and lists_in(each)]
    for each in findings_in(expression, budgets.SEARCH):
        if each.source != expression.sources[0].name:
            if each.code == "ignored-text":
                yield each
        elif each.kind.stops_add and not any(s.start <= each.span.start < s.stop for s in lists):
            yield each


def _advice(mistake: Finding) -> str:
    found = _NO_SCHEME.fullmatch(name := mistake.span.text)
    if found and os.path.isfile(name):  # Path.is_file would raise on a long text
        usage = for_reader(f"--require {name}", f'require=load("{name}")')
        return f"that is a file: for a filter, give {usage}; for a list of sites, site:@{name}"
    if found and looks_like_host(found["name"].lower()):
        return f"write site:{found['site'].removesuffix('/')}"
    if mistake.autofix and mistake.autofix.text and mistake.code != "mistyped-term":
        return f"write {mistake.autofix.text}"
    return mistake.fix


def _check_normalised(part: Node, normaliser: Normaliser) -> None:
    """Refuse a part whose sample URLs all lose, in normalising, what it looks for."""
    if (example := UrlFinder(budgets.SEARCH).example(part)) is None:
        return
    example = _with_value(part, example)
    urls = chain([example], guesses(part))
    samples = (_with_value(part, url + tail) for url in urls for tail in ("", "a"))
    if not any(evaluate(part, url) and evaluate(part, normaliser(url)) for url in samples):
        message = (
            f"the filter would not see this: the crawler first normalises {excerpt(example)} "
            f"to {excerpt(normaliser(example))}"
        )
        hint = "write it for the normalised URL, or change the normaliser"
        raise ParseError(message, next(operands_in(part)).span, hint)


def _with_value(part: Node, url: str) -> str:
    """Give a last parameter a value, as it has in real URLs, if the part still matches then."""
    return f"{url}=1" if re.search("[?&][^=&]+$", url) and evaluate(part, f"{url}=1") else url
