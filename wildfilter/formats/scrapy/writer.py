"""The arguments of Scrapy's LinkExtractor."""

import re
from dataclasses import replace
from urllib.parse import quote

from wildfilter.engine.rewriting.combined import check_dialect
from wildfilter.formats.base import Rewriting, WriteOptions, Writing
from wildfilter.formats.common.include_exclude import Entry, as_lists, as_written
from wildfilter.formats.common.rule_comments import Comments, hashed
from wildfilter.formats.common.urls import split_link
from wildfilter.model import urls
from wildfilter.model.as_regex import form_assumptions
from wildfilter.model.nodes import Assumption, Node
from wildfilter.model.url_forms import WELL_FORMED
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.dialects.java_reader import read_java

_DIALECT = replace(
    writer.STDLIB_RULES, escaped='"', shorthand_flag="(?a)", case_flag="ai", ascii_flag=""
)
_REACH = "set the spider's allowed_domains: the source relies on its start URL to limit the crawl"
_SEEN = Assumption(
    "links as Scrapy leaves them", read_java(r"^[a-z]+://(?:[^/@]*@)?[a-z0-9._:\[\]-]+/[!-~]*\z")
)
_LEFT_UNENCODED = "".join(map(chr, range(0x21, 0x7F)))


def write(node: Node, options: WriteOptions) -> Writing:
    check_dialect(node, _DIALECT)
    lists = as_lists(node, WELL_FORMED)
    comments = Comments(node, options.documents)
    reach = [_REACH] if options.reaches else []
    lines = ["LinkExtractor(", *hashed([*comments.heading, *reach], " " * 4)]
    for name, entries in (("allow", lists.include), ("deny", lists.exclude)):
        if entries:
            lines.append(f"    {name}=[")
            for entry in entries:
                pattern = _pattern(entry)
                lines += hashed(comments.above(entry.tests, pattern), " " * 8)
                lines.append(f'        r"{pattern}",')
            lines.append("    ],")
    lines += hashed(comments.rest(), " " * 4)
    lines += ["    deny_extensions=[],  # or Scrapy drops its own list of file types", ")", ""]
    rewriting = Rewriting("Scrapy", _as_extracted, _SEEN)
    assumptions = form_assumptions(node, WELL_FORMED)
    return Writing("\n".join(lines), assumptions, tuple(reach), rewriting=rewriting)


def _as_extracted(url: str) -> str:
    """Give the link a lower-case host, a path, and no space or character beyond ASCII."""
    if not (link := split_link(url)):
        return url
    scheme, user, host, path, query, fragment = link
    rest = quote((path or "/") + query + fragment, _LEFT_UNENCODED, errors="replace")
    return f"{scheme.lower()}://{user}{urls.punycode(host.lower())}{rest}"


def _pattern(entry: Entry) -> str:
    text = as_written(entry, "python") or as_written(entry, "python", flags="(?a)")
    if text and '"' not in text:
        return re.sub(r"^\(\?a\)\(\?i\)", "(?ai)", text)
    return writer.write(entry.tree, _DIALECT) or "."
