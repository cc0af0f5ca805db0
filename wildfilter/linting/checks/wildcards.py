"""Wildcard patterns in an expression, where their author probably meant something else."""

import re

from wildfilter.base.findings import Autofix, Finding, finding, rewrite
from wildfilter.engine.explaining.hints import has_foreign_choice, has_regex_syntax, likely_fix
from wildfilter.engine.proving.examples import as_url
from wildfilter.language.printer import print_expression
from wildfilter.linting.context import Pattern
from wildfilter.linting.tidying.idioms import as_ext
from wildfilter.linting.tidying.sites import as_site
from wildfilter.model.as_regex import subject_tree
from wildfilter.model.host_names import looks_like_host
from wildfilter.model.nodes import URL, Glob, Node, Operand, Piece, Wild
from wildfilter.regexes.samples import sample


def literal_choice(pattern: Pattern) -> Finding | None:
    """Report `*.{gif,jpg}` and other tools' ways to write a choice."""
    if pattern.is_in_rule or not has_foreign_choice(pattern.operand):
        return None
    message = "this is one pattern, not a choice"
    return finding("literal-choice", pattern.span, message, likely_fix(pattern.operand))


def regex_in_pattern(pattern: Pattern) -> Finding | None:
    """Report regex syntax, as in `*[0-9]*`."""
    if pattern.is_in_rule or not has_regex_syntax(pattern.operand):
        return None
    message = "in a pattern, only * and ? are special"
    return finding("regex-in-pattern", pattern.span, message, likely_fix(pattern.operand))


def unescaped_question_mark(pattern: Pattern) -> Finding | None:
    """Report a `?` that was meant to start a query, as in `*?sort=*`."""
    if not (pieces := _pieces(pattern)):
        return None
    if not (found := re.search(r"(?<![\\?])\?([A-Za-z_][\w-]*=)", pattern.span.text)):
        return None
    example = as_url(sample(subject_tree(Glob(pieces)), wildcard="x"))
    return finding(
        "unescaped-question-mark",
        pattern.part(rf"\?{found[1]}").part(0, 1),
        f"this ? is any character, so it matches x{found[1]} too",
        r"write \?",
        example if pattern.matches(example) else None,
        autofix=with_mark_escaped(pattern),
    )


def with_mark_escaped(pattern: Pattern) -> Autofix | None:
    """Build the autofix that escapes a wildcard pattern's only question mark."""
    operand, text = pattern.operand, pattern.span.text
    is_in_expression = not pattern.is_in_rule and not operand.view.restate
    if is_in_expression and isinstance(operand.test, Glob) and text.count("?") == 1:
        return rewrite(pattern.span, re.sub(r"(?<!\\)\?", r"\\?", text))
    return None


def prefer_ext(pattern: Pattern) -> Finding | None:
    """Report `*.css`, which misses a URL with a query."""
    match _pieces(pattern):
        case [Wild.RUN, str(end)] if re.fullmatch(r"\.\w{2,5}", end):
            if not looks_like_host(f"a{end}", strict=True):
                message = f"*{end} misses a URL that goes on with a query or a fragment"
                fix, example = f"write ext:{end[1:]}", f"https://example.com/a{end}?v=2"
                autofix = _as_term(pattern, as_ext(pattern.operand))
                return finding("prefer-ext", pattern.span, message, fix, example, autofix=autofix)
    return None


def prefer_site(pattern: Pattern) -> Finding | None:
    """Report `*example.com*`, which matches on other sites too, and `*.example.com`."""
    match _pieces(pattern):
        case [Wild.RUN, str(end)] if looks_like_host(f"a{end}", strict=True):
            name = end.removeprefix(".")
            message = f"a URL must end with {end}, so this misses the site's pages"
            fix, missed = f"write site:{name}", f"https://www.{name}/"
            return finding("prefer-site", pattern.span, message, fix, missed)
        case [*_, Wild.RUN, str(text), Wild.RUN] if _names_site(text):
            name = text.strip("./")
            urls = (f"{scheme}://other.net/?from=www{text}" for scheme in ("https", "http"))
            urls = (url.replace(f"www{name}", name) for url in urls)
            if example := next(filter(pattern.matches, urls), None):
                message = f"this also matches {name} in the path or query of any other site"
                fix, autofix = f"write site:{name}", _as_term(pattern, as_site(pattern.operand))
                return finding("prefer-site", pattern.span, message, fix, example, autofix=autofix)
    return None


def _names_site(text: str) -> bool:
    """Tell whether the text is a host name, or a whole domain such as `.edu/`."""
    name = text.strip("./")
    return looks_like_host(name) or (text == f".{name}/" and looks_like_host(f"a.{name}"))


def _pieces(pattern: Pattern) -> tuple[Piece, ...]:
    """Return the pieces of an expression's pattern for the whole URL. Other operands have none."""
    test, view = pattern.operand.test, pattern.operand.view
    return test.pieces if isinstance(test, Glob) and view == URL and not pattern.is_in_rule else ()


def _as_term(pattern: Pattern, term: Node | None) -> Autofix | None:
    return rewrite(pattern.span, print_expression(term)) if isinstance(term, Operand) else None


CHECKS = (literal_choice, regex_in_pattern, unescaped_question_mark, prefer_ext, prefer_site)
