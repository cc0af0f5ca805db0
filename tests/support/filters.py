"""Filters that are hard on a writer, each with URLs on both sides of it."""

import wildfilter
from tests.support.strategies import AWKWARD

AWKWARD_TEXTS = [*AWKWARD, "a'b", "${x}", "#{2}", "\\%", "\\u0041", "''", "]]>", "--", " #", "\\'"]
AWKWARD_URLS = [f"http://a.com/x{text}y" for text in [*AWKWARD_TEXTS, "", "z", "ab", "A", "2"]]


def awkward_filters():
    for text in AWKWARD_TEXTS:
        escaped = "".join(f"\\{char}" for char in text)
        yield wildfilter.parse(f'"*x{escaped}y"')
        yield wildfilter.parse(f'not (i"http*X{escaped}?" and *a*) or *z*')


def crawl_filters(domains):
    """For real URLs."""
    yield wildfilter.parse(r"*'* or *%2* and *_* or *\\* or site:wikipedia.org and not ext:svg,png")
    yield wildfilter.parse("not (path:/*/*/*.htm* or query:*id=* or host:www.*.org)")
    yield wildfilter.parse("site:" + ",".join(domains[:3000]))
    yield wildfilter.parse(" or ".join(f"*://*.{name}/*" for name in domains[:1200]))
    rules = [rf"+^https?://([a-z0-9-]+\.)*{name}/" for name in domains[:100]]
    yield wildfilter.loads("\n".join([r"-(?i)\.(?:gif|css)$", "-[?*!@=]", *rules]), "nutch-regex")
