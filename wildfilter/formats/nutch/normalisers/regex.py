"""Nutch's urlnormalizer-regex: Java regexes, each replaced wherever it is found."""

import re
from xml.parsers.expat import ExpatError

from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import BOM, Source, Span, implied
from wildfilter.formats.common.java_replace import replacing_step
from wildfilter.formats.common.java_text import decoded
from wildfilter.formats.xml_file import Element, parse_xml
from wildfilter.language.operands import InvalidRegex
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
                rewrites.append(replacing_step(_PLUGIN, pattern, replacement))
                continue
            except InvalidRegex as error:
                cause = error.message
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
