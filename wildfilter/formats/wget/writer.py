"""Lines for a wgetrc file."""

import re
from dataclasses import replace

from wildfilter.base.errors import Inexpressible
from wildfilter.engine.rewriting.combined import check_dialect
from wildfilter.formats.base import Rewriting, WriteOptions, Writing
from wildfilter.formats.common.include_exclude import Entry, as_lists, as_written
from wildfilter.formats.common.rule_comments import Comments, hashed
from wildfilter.formats.wget.views import LINK, PLAIN_LINKS
from wildfilter.model.as_regex import form_assumptions
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import WELL_FORMED
from wildfilter.regexes.charset import between
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.dialects.sizes import fits_pcre
from wildfilter.regexes.tree import Backref, Chars, Repeat, Text, Tree, alt, contains, walk
from wildfilter.regexes.trie import LONG_LIST

_BYTES = writer.Dialect(
    "PCRE",
    boundary=None,
    has_varying_lookbehind=False,
    largest_count=65535,
    has_possessive_group=True,
    has_space=True,
)
_UTF = replace(_BYTES, has_case_flag=False, has_unicode_case_flag=True, ascii_flag=None)
_UTF_FLAG = "(*UTF)"
_BEYOND_ASCII = between("\x80", "\U0010ffff")
_REWRITING = Rewriting("wget", lambda url: LINK.read(url)[0], PLAIN_LINKS)
#: What would reach into the next regex of a line, be renumbered there, or be cut from the line.
_NOT_SELF_CONTAINED = re.compile(r"\s|\\[Q1-9gk]|\(\?(?![:=!]|i:)|\(\*")


def write(node: Node, options: WriteOptions) -> Writing:
    check_dialect(node, _UTF)
    lists = as_lists(node, WELL_FORMED, max_apart=LONG_LIST)  # PCRE limits a line's size
    comments = Comments(node, options.documents)
    lines = [*hashed(comments.heading), "regex_type = pcre"]
    extents = {reach.extent for reach in options.reaches}
    if "folder" in extents:
        lines.append("no_parent = on")
    if spans_hosts := bool(options.start_urls) and extents <= {"depth"}:
        lines.append("span_hosts = on")  # the source is a whole crawl, whose rules choose the hosts
    if options.depth:
        lines.append(f"reclevel = {options.depth}")
    for name, entries in (("accept_regex", lists.include), ("reject_regex", lists.exclude)):
        if entries:  # a second line of one name would replace the first
            lines += hashed(note for entry in entries for note in comments.above(entry.tests))
            lines.append(f"{name} = {_pattern(entries)}")
    text = "\n".join([*lines, *hashed(comments.rest()), ""])
    assumptions = (PLAIN_LINKS, *form_assumptions(node, WELL_FORMED))
    advice = []
    if not spans_hosts and extents <= {"depth"}:  # any other source has a limit like wget's own
        advice.append("--span-hosts to leave the start URL's host")
    if not options.depth and not extents:
        advice.append("--level to go past depth 5")
    notes = (f"give wget {', and '.join(advice)}",) if advice else ()
    return Writing(text, assumptions, notes, rewriting=_REWRITING)


def _pattern(entries: list[Entry]) -> str:
    tree = alt(*[entry.tree for entry in entries])
    is_utf = any(map(_names_other_characters, walk(tree)))
    if not fits_pcre(tree, has_case_flag=not is_utf):
        raise Inexpressible("wget takes one regex, and this one would be too large for PCRE")
    flags, dialect = (_UTF_FLAG, _UTF) if is_utf else ("", _BYTES)
    # People's spelling has more groups than ours, so it needs room to spare.
    if contains(tree, Backref) or not fits_pcre(Repeat(tree, 4, 4), has_case_flag=False):
        return flags + writer.write(tree, dialect)
    dialect = replace(dialect, has_plain_groups=True)
    parts = [_own(each, flags) or writer.write(each.tree, dialect) or "." for each in entries]
    if len(parts) > 1:  # a leading flag would apply to the later parts too
        parts = [f"(?i:{part[4:]})" if part.startswith("(?i)") else part for part in parts]
    return flags + "|".join(parts)


def _own(entry: Entry, flags: str) -> str | None:
    """Return the entry's own text, if it can share a line that starts with these flags."""
    text = (as_written(entry, "pcre", flags) or "").removeprefix(flags)
    return None if _NOT_SELF_CONTAINED.search(text.removeprefix("(?i)")) else text


def _names_other_characters(tree: Tree) -> bool:
    """Return whether the node names a character beyond ASCII. wget encodes those in a link."""
    if isinstance(tree, Chars):
        return bool(tree.members & _BEYOND_ASCII) and not tree.members >= _BEYOND_ASCII
    return isinstance(tree, Text) and not tree.text.isascii()
