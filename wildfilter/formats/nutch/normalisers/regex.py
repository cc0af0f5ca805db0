"""Nutch's urlnormalizer-regex: Java regexes, each replaced wherever it is found."""

import re

from wildfilter.base.errors import ParseError
from wildfilter.base.source import BOM, Source, Span, implied
from wildfilter.formats.common.java_replace import replacing_step
from wildfilter.formats.common.java_text import decoded
from wildfilter.formats.common.xml_file import Element, InvalidXml, parse_xml
from wildfilter.language.regexes import InvalidRegex
from wildfilter.model.normaliser import Step
from wildfilter.model.reading import Reading

_PLUGIN = "urlnormalizer-regex"
_DEFAULT_RULES = (
    (r"(?i);?\b_?(?:l|j|bv_)?(?:sid|phpsessid|sessionid)=.*?([?&#]|$)", "$1"),
    (r"#.*?([?&]|$)", "$1"),
    (r"\?&", "?"),
    (r"&{2,}", "&"),
    (r"[?&.]$", ""),
    (r"^file://+", "file:/"),
    (r"(?<!:)/{2,}", "/"),
)
_ENCODING = re.compile(r"""\A(<\?xml\s[^>]*?)\sencoding\s*=\s*["'][\w.-]+["']""")
_FIELD = r"<(?:pattern|substitution)(?:\s[^<>/]*)?>"
_NODE = r"(?>[^<]+|<!\[CDATA\[.*?\]\]>|<!--.*?-->)"
_COMMENT_FIRST = re.compile(f"{_FIELD}<!--")
_SEVERAL_NODES = re.compile(f"({_FIELD}{_NODE}){_NODE}++(?=</(?:pattern|substitution))", re.DOTALL)


def default_rewrites() -> list[Step]:
    source = Source("the default normaliser")
    return [
        replacing_step(_PLUGIN, implied(source, rule), implied(source, by))
        for rule, by in _DEFAULT_RULES
    ]


def read_rewrites(text: Span, reading: Reading) -> list[Step]:
    """Read a regex-normalize.xml. Nutch goes on without rules if it cannot parse the file."""
    # Nutch decodes the file as UTF-8 before its XML parser sees it, whatever the file declares.
    text = decoded(text).sub(_ENCODING, lambda declaration: declaration[1])
    if text.text.startswith(BOM):
        return _no_rules(text.part(0, 1), "it starts with a byte-order mark", reading)
    try:
        root = parse_xml(text, reading)
    except InvalidXml as error:
        return _no_rules(error.span, error.message, reading)
    if field := next(text.matches(_COMMENT_FIRST), None):
        return _no_rules(field, "this element starts with a comment", reading)
    for field in text.matches(_SEVERAL_NODES):
        message = "Nutch reads this element only up to where a comment or CDATA starts or ends"
        reading.warn("dropped-rule", field, message, "put nothing else in the element")
    if _SEVERAL_NODES.search(text.text):
        root = parse_xml(text.sub(_SEVERAL_NODES, lambda field: field[1]), reading)
    return [step for rule in root.children if (step := _read_rule(rule, reading))]


def _read_rule(rule: Element, reading: Reading) -> Step | None:
    pattern, replacement = _fields(rule)
    cause = "it needs a <pattern> and a <substitution>"
    if pattern is not None and replacement is not None:
        try:
            return replacing_step(_PLUGIN, pattern, replacement)
        except InvalidRegex as error:
            cause = error.message
    message = f"Nutch skips this rule: {cause}"
    reading.warn("dropped-rule", rule.place, message, "fix it or remove it")
    return None


def _no_rules(place: Span, cause: str, reading: Reading) -> list[Step]:
    reading.warn("dropped-rule", place, f"Nutch uses no rule of this file: {cause}", "fix it")
    return []


def _fields(rule: Element) -> tuple[Span | None, Span | None]:
    """Return the pattern and the substitution, which an empty element of any name empties."""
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
