"""Lines for a wgetrc file."""

from dataclasses import replace

from wildfilter.base.errors import Inexpressible
from wildfilter.engine.rewriting.combined import check_dialect
from wildfilter.formats.base import Rewriting, WriteOptions, Writing
from wildfilter.formats.common.include_exclude import as_lists
from wildfilter.formats.common.rule_comments import Comments, hashed
from wildfilter.formats.wget.views import LINK, PLAIN_LINKS
from wildfilter.model.as_regex import SEGMENT, form_assumptions
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import WELL_FORMED
from wildfilter.regexes.charset import between
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.dialects.sizes import fits_pcre
from wildfilter.regexes.tree import Backref, Chars, Repeat, Text, Tree, alt, children
from wildfilter.regexes.trie import LONG_LIST

_BYTES = writer.Dialect(
    "PCRE",
    boundary=None,
    has_varying_lookbehind=False,
    largest_count=65535,
    has_possessive_group=True,
)
_UTF = replace(
    _BYTES, has_case_flag=False, has_unicode_case_flag=True, shows_names=True, ascii_flag=None
)
_BEYOND_ASCII = between("\x80", "\U0010ffff")
_REWRITING = Rewriting("wget", lambda url: LINK.read(url)[0], PLAIN_LINKS)
_NOTE = (
    "wget tests ASCII links before it percent-encodes them, and redirect targets never; "
    "it stays on one host and stops at depth 5 unless given --span-hosts and --level"
)


def write(node: Node, options: WriteOptions) -> Writing:
    check_dialect(node, _UTF)
    lists = as_lists(node, WELL_FORMED, max_apart=LONG_LIST)  # PCRE limits a line's size
    comments = Comments(node, options.documents)
    lines = [*hashed(comments.heading), "regex_type = pcre"]
    if any(reach.extent == "folder" for reach in options.reaches):
        lines.append("no_parent = on")
    if options.depth:
        lines.append(f"reclevel = {options.depth}")
    for name, entries in (("accept_regex", lists.include), ("reject_regex", lists.exclude)):
        if entries:  # a second line of one name would replace the first
            lines += hashed(note for entry in entries for note in comments.above(entry.tests))
            lines.append(f"{name} = {_pattern(alt(*[entry.tree for entry in entries]))}")
    text = "\n".join([*lines, *hashed(comments.rest()), ""])
    assumptions = (PLAIN_LINKS, *form_assumptions(node, WELL_FORMED))
    return Writing(text, assumptions, (_NOTE,), rewriting=_REWRITING)


def _pattern(tree: Tree) -> str:
    is_utf = _counts_characters(tree)
    if not fits_pcre(tree, has_case_flag=not is_utf):
        raise Inexpressible("wget takes one regex, and this one would be too large for PCRE")
    if is_utf:
        return "(*UTF)" + writer.write(tree, _UTF)
    return writer.write(tree, _BYTES) or "."


def _counts_characters(tree: Tree) -> bool:
    """Return whether the tree could tell a character beyond ASCII from its bytes."""
    match tree:
        case Repeat(body) if body == SEGMENT:
            return False
        case Text(value):
            return not value.isascii()
        case Repeat(Chars(members), 0, None) if members >= _BEYOND_ASCII:
            return False
        case Chars(members):
            return bool(members & _BEYOND_ASCII)
    return isinstance(tree, Backref) or any(map(_counts_characters, children(tree)))
