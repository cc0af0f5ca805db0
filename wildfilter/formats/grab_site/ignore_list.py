"""The ignores of grab-site and ArchiveBot: a Python regex a line, which rejects what it finds."""

import re
from collections.abc import Iterator

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.findings import Finding, finding
from wildfilter.base.option_names import for_reader
from wildfilter.base.source import BOM, Span, implied
from wildfilter.formats.common.line_files import UNINDENTED_COMMENT, rule_lines
from wildfilter.formats.common.values import parse_json
from wildfilter.language.regexes import read_regex
from wildfilter.model.document import Document, Reach
from wildfilter.model.nodes import URL, FirstMatch, Node, Operand, Rule, any_of
from wildfilter.model.reading import Reading
from wildfilter.regexes.tree import Backref, Tree, contains

_PLACEHOLDER = re.compile(r"\{(any_start_netloc|primary_netloc|primary_url)\}")
_NUMBERED_REFERENCE = re.compile(r"(?<!\\)(?:\\\\)*\\[1-9]")
_GLOBAL_FLAGS = re.compile(r"\(\?[a-z]+\)")
#: ArchiveBot keeps its ignore sets as JSON objects, with the regexes under "patterns".
is_ignore_set = re.compile(rf'{BOM}?\s*\{{\s*"').match


def read(reading: Reading) -> Document:
    text = reading.text
    check_utf8(text)
    rules = []
    if is_ignore_set(text.text):
        for item in parse_json(text).required("patterns").as_list():
            with reading.recovering():
                pattern = item.as_text()
                rules.append(Rule(False, _pattern(pattern, reading, is_joined=False), pattern))
    else:
        for line in rule_lines(text, reading, UNINDENTED_COMMENT):
            with reading.recovering():
                reading.findings += _misreadings(line)
                rules.append(Rule(False, _pattern(line, reading, is_joined=True), line))
    reason = "an ignore list only narrows a crawl that stays below its start URL"
    reading.reaches.append(Reach(implied(text.source), reason, "folder"))
    return reading.finish(FirstMatch(tuple(rules), True, implied(text.source, "no rule matched")))


def _pattern(line: Span, reading: Reading, *, is_joined: bool) -> Node:
    """Read a line once for each start URL's host, as grab-site does."""
    given = dict(reading.options.get("properties") or {})
    patterns = []
    for netloc in given.get("any_start_netloc", "").split(","):
        pattern = _filled_in(line, {**given, "any_start_netloc": netloc.strip()})
        regex = read_regex(pattern, syntax="python")
        if is_joined:
            reading.findings += _changed_by_joining(line, regex.tree)
        patterns.append(Operand(regex, URL, line))
    return any_of(dict.fromkeys(patterns))


def _filled_in(line: Span, values: dict[str, str]) -> Span:
    def filling(found: re.Match[str]) -> str:
        if value := values.get(found[1]):
            return re.escape(value)
        example = "https://example.com/" if found[1] == "primary_url" else "example.com"
        flag, keyword = f"-D {found[1]}={example}", f'properties={{"{found[1]}": "{example}"}}'
        hint = f"give its value: {for_reader(flag, keyword)}"
        message = f"{found[0]} depends on the crawl's start URL"
        raise ParseError(message, line.part(*found.span()), hint)

    return line.sub(_PLACEHOLDER, filling)


def _changed_by_joining(line: Span, tree: Tree) -> Iterator[Finding]:
    """Warn of what breaks when grab-site joins the lines, in an order that varies between runs."""
    joins = "grab-site joins all lines into one regex"
    if contains(tree, Backref) and _NUMBERED_REFERENCE.search(line.text):
        message = f"{joins}, which renumbers the groups, so this backreference misses its own"
        fix = "name the group: (?P<name>...) and (?P=name)"
        yield finding("joined-lines", line, message, fix)
    if flags := _GLOBAL_FLAGS.match(line.text):
        message = f"{joins}, where {flags[0]} may apply to every line, or be an error"
        yield finding("joined-lines", line, message, f"write {flags[0][:-1]}:...) around the line")


def _misreadings(line: Span) -> Iterator[Finding]:
    if line.text.startswith(BOM):
        message = "the byte-order mark is part of this regex, which therefore matches no URL"
        fix = "save the file as UTF-8 without one"
        yield finding("byte-order-mark", line, message, fix, replacement=line.text[1:])
    elif line.text[0].isspace():
        message = "the white space that starts this line is part of a regex"
        yield finding("leading-space", line, message, "remove it", replacement=line.text.strip())
    elif line.text[-1].isspace():
        message = "the white space that ends this line is part of the regex"
        yield finding("trailing-space", line, message, "remove it", replacement=line.text.strip())
