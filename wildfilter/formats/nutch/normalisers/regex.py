"""Nutch's urlnormalizer-regex: Java regexes, each replaced wherever it is found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from xml.parsers.expat import ExpatError

from wildfilter.base.errors import MatchTimeout, ParseError, UnsupportedRegex
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import BOM, Source, Span, excerpt, implied
from wildfilter.engine.matching.search import Search, regex_search
from wildfilter.formats.nutch.text import decoded
from wildfilter.formats.xml_file import Element, parse_xml
from wildfilter.language.operands import read_regex
from wildfilter.model.nodes import URL, Node, Operand, Regex, Wild, all_of, any_of, glob
from wildfilter.model.normaliser import Malformed, Step
from wildfilter.model.reading import Reading
from wildfilter.regexes.cost import required_texts
from wildfilter.regexes.tree import (
    Anchor,
    Chars,
    Group,
    Look,
    Tree,
    contains,
    items_of,
    members_of,
    seq,
    walk,
)

_DEFAULT_RULES = (
    (r"(?i);?\b_?(?:l|j|bv_)?(?:sid|phpsessid|sessionid)=.*?([?&#]|$)", "$1"),
    (r"#.*?([?&]|$)", "$1"),
    (r"\?&", "?"),
    (r"&{2,}", "&"),
    (r"[?&.]$", ""),
    (r"^file://+", "file:/"),
    (r"(?<!:)/{2,}", "/"),
)
_MAX_GROWTH = 8192  # characters; without a limit, a few rules can multiply a URL beyond any memory
_ENCODING = re.compile(r"""\A(<\?xml\s[^>]*?)\sencoding\s*=\s*["'][\w.-]+["']""")
_FIELD = r"<(?:pattern|substitution)(?:\s[^<>/]*)?>"
_NODE = r"(?>[^<]+|<!\[CDATA\[.*?\]\]>|<!--.*?-->)"
_COMMENT_FIRST = re.compile(f"{_FIELD}<!--")
_SEVERAL_NODES = re.compile(f"({_FIELD}{_NODE}){_NODE}++(?=</(?:pattern|substitution))", re.DOTALL)
_PIECE = re.compile(r"\\(?P<char>.)|\$(?P<digits>[0-9]+)|(?P<text>[^\\$]+)|.", re.DOTALL)


def default_rewrites() -> list[Step]:
    source = Source("the default normaliser")
    return [rewrite(implied(source, rule), implied(source, by)) for rule, by in _DEFAULT_RULES]


def read_rewrites(text: Span, reading: Reading) -> tuple[list[Step], list[Finding]]:
    """From a regex-normalize.xml. Nutch goes on without rules if it cannot parse the file."""
    # Nutch decodes the file as UTF-8 before its XML parser sees it, whatever the file declares.
    text = decoded(text).sub(_ENCODING, lambda declaration: declaration[1])
    if text.text.startswith(BOM):
        return [], [_unused(text.part(0, 1), "it starts with a byte-order mark")]
    try:
        root = parse_xml(text, reading)
    except ParseError as error:
        if not isinstance(error.__cause__, ExpatError):
            raise
        return [], [_unused(error._span, error.message)]
    if field := next(text.matches(_COMMENT_FIRST), None):
        return [], [_unused(field, "this element starts with a comment")]
    rewrites, findings = [], []
    for field in text.matches(_SEVERAL_NODES):
        message = "Nutch reads this element only up to where a comment or CDATA starts or ends"
        findings.append(finding("dropped-rule", field, message, "put nothing else in the element"))
    if findings:
        root = parse_xml(text.sub(_SEVERAL_NODES, lambda field: field[1]), reading)
    for element in root.children:
        pattern, replacement = _fields(element)
        if pattern is None or replacement is None:
            cause = "it needs a <pattern> and a <substitution>"
        else:
            try:
                rewrites.append(rewrite(pattern, replacement))
                continue
            except ParseError as error:
                if error.__cause__ is None or isinstance(error.__cause__, UnsupportedRegex):
                    raise
                cause = f"its regex is invalid: {error.__cause__}"
        message = f"Nutch skips this rule: {cause}"
        findings.append(finding("dropped-rule", element.place, message, "mend it or remove it"))
    return rewrites, findings


def _unused(place: Span, cause: str) -> Finding:
    return finding("dropped-rule", place, f"Nutch uses no rule of this file: {cause}", "mend it")


def _fields(rule: Element) -> tuple[Span | None, Span | None]:
    """The pattern and the substitution. An empty element of any name empties the substitution."""
    pattern = replacement = None
    for field in rule.children:
        if field.children and field.tag in ("pattern", "substitution"):
            message = f"urlnormalizer-regex: an element inside <{field.tag}> is not supported"
            raise ParseError(message, field.children[0].place, "write < as &lt;")
        if field.tag == "substitution" or not (field.text.text or field.children):
            replacement = field.text
        elif field.tag == "pattern":
            pattern = field.text
    return pattern, replacement


def rewrite(pattern: Span, replacement: Span) -> Step:
    tree = read_regex(pattern).tree
    pieces = tuple(_pieces(replacement, sum(isinstance(node, Group) for node in walk(tree))))
    apply = _Replacement(tree, pieces, pattern)
    return Step("urlnormalizer-regex", (tree, pieces), apply, _trigger(tree, pattern), pattern)


def _trigger(tree: Tree, pattern: Span) -> Node:
    """A test for the regex, in a form that is quick for one URL and for a column."""
    trees = [tree]
    match items_of(tree):  # columns cannot look behind, and (?<!:)// would suspect every URL
        case [Look(body, negated=True, behind=True), *rest] if members := members_of(body):
            if not contains(body, Group):
                trees = [seq(Anchor.START, *rest), seq(Chars(~members), *rest)]
    texts = (group[0] for group in required_texts(tree) if len(group) == 1)
    guards = [glob([Wild.RUN, each.text, Wild.RUN], True) for each in texts if each.ignore_case]
    found = any_of(Operand(Regex(each), URL, pattern) for each in trees)
    return all_of([*map(Operand, guards), found])


@dataclass(frozen=True)
class _Replacement:
    """Java's `replaceAll`, which unlike Python's `sub` moves on after an empty match."""

    tree: Tree
    pieces: tuple[str | int | None, ...]
    pattern: Span

    @cached_property
    def _search(self) -> Search:
        return regex_search(self.tree, self.pattern)

    def __call__(self, url: str) -> str:
        parts, copied, start, growth = [], 0, 0, 0
        while start <= len(url) and (found := self._search(url, start)):
            if None in self.pieces:
                rule = f"the rule at {self.pattern}, whose substitution is broken"
                raise Malformed(f"a match for {rule}")
            new = [each if isinstance(each, str) else found[each] or "" for each in self.pieces]
            growth += sum(map(len, new)) - len(found[0])
            if growth > _MAX_GROWTH:
                problem = f"this rule adds more than {_MAX_GROWTH:,} characters"
                raise MatchTimeout(f"{self.pattern}: {problem} to {excerpt(url, 200)}")
            parts += [url[copied : found.start()], *new]
            copied = found.end()
            start = copied if found[0] else copied + 1
        return "".join(parts) + url[copied:]

    def __reduce__(self) -> tuple[Any, ...]:
        """The compiled search cannot be pickled."""
        return _Replacement, (self.tree, self.pieces, self.pattern)


def _pieces(replacement: Span, groups: int) -> Iterator[str | int | None]:
    """The replacement as texts and group numbers. None if Java would throw on using it."""
    for piece in _PIECE.finditer(replacement.text):
        if digits := piece["digits"]:
            length = 1
            while length < len(digits) and int(digits[: length + 1]) <= groups:
                length += 1
            yield int(digits[:length]) if int(digits[:length]) <= groups else None
            yield digits[length:]
        elif replacement.text.startswith("${", piece.start()):
            message = "a group's name in a substitution is unsupported"
            raise ParseError(message, replacement, "use the group's number, as in $1")
        else:
            yield piece["char"] or piece["text"]
