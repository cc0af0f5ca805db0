"""What the author of a pattern probably meant, where it is unlikely to match any URL.

A mistyped term, such as `domain:`, gets its advice from the parser instead.
"""

import re

from wildfilter.model.host_names import looks_like_host
from wildfilter.model.nodes import HOST, PATH, URL, Glob, Operand, Site
from wildfilter.model.urls import CRAWLED_SCHEMES, SCHEMES_WITHOUT_HOST, punycode

#: The text before a pattern's first wildcard, if it could be the start of a URL.
_URL_START = (
    r"[A-Za-z][A-Za-z0-9+-]*://"  # no dot: that would more likely be a host
    rf"|(?i:{'|'.join(CRAWLED_SCHEMES)}|h):?$"
    rf"|(?:{'|'.join(SCHEMES_WITHOUT_HOST)}):"
)
#: The first that is found in the operand's text gives the hint.
_HINTS = (
    (r"^['`\u2018\u2019\u201c\u201d\u201e]", 'only straight double quotes (") quote a pattern'),
    (r"^[!-]", "to exclude a pattern, write 'not' before it"),
    (r"^\^|^\.\*", 'this looks like a regex: write it as re:"..."'),
    (r"^https?(?://|:/(?!/))", "the scheme must be followed by ://"),
    (r"^/", "a pattern covers the whole URL: put * before it, or use path:"),
    (r"^[^*:]+$|^[^*:]+\*", "a pattern covers the whole URL, from its scheme on: put * before it"),
)


def likely_fix(operand: Operand) -> str:
    """Advise on an operand that is probably a mistake. Return "" if nothing stands out."""
    if operand.test == Site(()):
        return "the file lists no names"
    if not isinstance(operand.test, Glob):
        return ""
    if has_foreign_choice(operand):
        return "| and { } are ordinary characters: join patterns with 'or', or use ext:gif,jpg"
    if has_regex_syntax(operand):
        return 'this looks like a regex: write it as re:"..."'
    if operand.view == HOST:
        has_more = any(re.search("[:/@]", p) for p in operand.test.pieces if isinstance(p, str))
        return "a host has no scheme, port or path" if has_more else ""
    start = operand.test.pieces[0] if operand.test.pieces else ""
    if not isinstance(start, str):
        return ""
    if operand.view == PATH:
        return "" if start.startswith("/") else "a path starts with /"
    if operand.view != URL or re.match(_URL_START, start):
        return ""
    text = operand.span.text.removeprefix('i"').strip('"')
    if looks_like_host(punycode(text.removesuffix("*").removesuffix("/").lower())):
        return "for a whole site, write site:NAME"
    return next((hint for pattern, hint in _HINTS if re.search(pattern, text)), "")


def has_foreign_choice(operand: Operand) -> bool:
    """Tell whether a pattern has another tool's choice, as in `*.gif|*.jpg` or `*.{gif,jpg}`."""
    choice = r"\w[|,;]\*\.|(?<!\\)\{[\w.]+(?:,[\w.]+)+\}"
    return isinstance(operand.test, Glob) and re.search(choice, operand.span.text) is not None


def has_regex_syntax(operand: Operand) -> bool:
    """Tell whether a wildcard pattern seems to have been meant as a regex."""
    syntax = r"\\\.\w+\$$|\[(?:0-9|a-z|A-Z)+\]|\\[dw][+{]"
    is_typed = isinstance(operand.test, Glob) and not operand.view.restate
    return is_typed and re.search(syntax, operand.span.text.rstrip('"')) is not None
