"""fast-urlfilter.txt: under each host or domain, the paths to deny."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from wildfilter.base.errors import Inexpressible, Obstacle, ParseError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Span, implied
from wildfilter.engine.rewriting.combined import combined
from wildfilter.engine.rewriting.logic import both, disjuncts, push_not
from wildfilter.engine.rewriting.portable import check_operands, pruned
from wildfilter.engine.rewriting.recover import recover
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.java_text import name_findings, read_rule_text, trimmed
from wildfilter.formats.common.java_views import (
    JAVA_HOST,
    JAVA_PATH,
    JAVA_PATH_AND_QUERY,
    NORMALISED,
    unparseable_rule,
)
from wildfilter.formats.common.line_files import TRAILING_COMMENT, rule_lines
from wildfilter.formats.common.rule_comments import Comments, hashed
from wildfilter.language.regexes import InvalidRegex, read_regex
from wildfilter.model import nodes
from wildfilter.model.as_regex import PARTS, part_tree, subject_tree
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.model.url_forms import WELL_FORMED
from wildfilter.model.urls import is_site_name
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.tree import Anchor

_WORD = re.compile(r"[^ \t-\r]+")
_DIALECT = replace(writer.JAVA, escaped="#")  # it starts a comment anywhere
_MAX_COMBINATIONS = 1_000_000


def read(reading: Reading) -> Document:
    text = read_rule_text(reading.text, reading)
    rules = [unparseable_rule(text.source)]
    scope: list[Node] | None = None
    for line in map(trimmed, rule_lines(text, reading, TRAILING_COMMENT)):
        words = list(line.matches(_WORD))
        if line.text.startswith(("Host", "Domain")):
            with reading.recovering():
                scope = _scope(line, words)
                reading.findings += name_findings(words[1]) if scope else []
        elif words:
            with reading.recovering():
                rule = _rule(line, words, scope)
                if isinstance(rule, Finding):
                    reading.findings.append(rule)
                    continue
                rules.append(rule)
        reading.findings += _ignored_rest(words, reading)
    default = implied(text.source, "no rule denies it")
    return reading.finish(nodes.FirstMatch(tuple(rules), True, default))


def _scope(line: Span, words: list[Span]) -> list[Node]:
    if len(words) < 2:
        raise ParseError("Nutch refuses this file: a scope has no name", line, "write Host NAME")
    name = words[1].text
    if line.text.startswith("Host"):
        return [nodes.Operand(nodes.glob([name]), JAVA_HOST, line)]
    return [nodes.Operand(nodes.Site((name,)), JAVA_HOST, line)] if name != "." else []


def _rule(line: Span, words: list[Span], scope: list[Node] | None) -> nodes.Rule | Finding:
    def dropped(cause: str, fix: str) -> Finding:
        return finding("dropped-rule", line, f"Nutch skips this line: {cause}", fix)

    if not line.text.startswith("DenyPath"):
        return dropped("its keyword is unknown", "use Host, Domain, DenyPath or DenyPathQuery")
    if scope is None:
        return dropped("no Host or Domain line is above it", "for every host, write Domain . first")
    if len(words) < 2:
        return dropped("it has no pattern", "add a regex; .* denies everything")
    if words[1].text in (".*", ".?") and scope:
        return nodes.Rule(False, scope[0], line)
    try:
        pattern = read_regex(words[1])
    except InvalidRegex as error:
        return dropped(error.message, r"fix it; a # is written \x23")
    view = JAVA_PATH_AND_QUERY if line.text.startswith("DenyPathQuery") else JAVA_PATH
    return nodes.Rule(False, nodes.all_of([*scope, nodes.Operand(pattern, view, line)]), line)


def _ignored_rest(words: list[Span], reading: Reading) -> Iterator[Finding]:
    """Warn of a third word, and of a comment that starts inside the second."""
    if len(words) < 2:
        return
    comment = reading.comments[-1] if reading.comments else None
    if words[2:]:
        place = words[1].part(len(words[1].text)).through(words[-1])
    elif comment and comment.start == words[1].stop:
        place = comment
    else:
        return
    message = "Nutch ignores the line from here on: a space or a # ends the second word"
    fix = r"give each name its own line; in a regex, write \x20 and \x23"
    yield finding("ignored-text", place, message, fix)


@dataclass(frozen=True, slots=True)
class _Scope:
    """A Host or Domain line. Without a name, it covers every host."""

    name: str = ""
    has_subdomains: bool = True
    origin: nodes.Operand | None = field(default=None, compare=False)

    def covers(self, other: "_Scope") -> bool:
        is_above = not self.name or f".{other.name}".endswith(f".{self.name}")
        return self == other or (self.has_subdomains and is_above)

    def __str__(self) -> str:
        return f"{'Domain' if self.has_subdomains else 'Host'} {self.name or '.'}"


def write(node: Node, options: WriteOptions) -> Writing:
    comments = Comments(node, options.documents)
    node, obstacles = pruned(recover(node), _objection)
    blocks: dict[_Scope, dict[str, Node]] = {}
    for scope, paths in _denials(push_not(node, negate=True), obstacles):
        blocks.setdefault(scope, {}).update({_denial(test): test for test in disjuncts(paths)})
    if obstacles:
        raise Inexpressible(obstacles)
    lines = hashed(comments.heading or [" Accept every URL that is not denied here"])
    for scope, denials in blocks.items():
        notes = comments.above([scope.origin], str(scope)) if scope.origin else []
        lines += ["", *hashed(notes), str(scope)]
        for rule, test in denials.items():
            lines += [*hashed(comments.above([test], rule), "  "), f"  {rule}"]
    return Writing("\n".join([*lines, *hashed(comments.rest()), ""]), (NORMALISED,))


def _objection(operand: nodes.Operand) -> str | None:
    if operand.view in PARTS or _scopes(operand):
        return None
    return "it tests neither the path, the query, a site nor one host"


def _scopes(operand: nodes.Operand) -> list[_Scope]:
    match operand.test if operand.view == nodes.HOST else None:
        case nodes.Site(names):
            return [_Scope(name, origin=operand) for name in names]
        case nodes.Glob([str(name)]) if is_site_name(name):
            return [_Scope(name, has_subdomains=False, origin=operand)]
    return []


def _denials(node: Node, obstacles: list[Obstacle]) -> list[tuple[_Scope, Node]]:
    """Split the node into scopes, each with a test of the path and query."""
    if all(operand.view != nodes.HOST for operand in nodes.operands_in(node)):
        return [(_Scope(), node)] if node != nodes.Const(False) else []
    if isinstance(node, nodes.Operand):
        return [(scope, nodes.Const(True)) for scope in _scopes(node)]
    if isinstance(node, nodes.Or):
        return [denial for child in node.children for denial in _denials(child, obstacles)]
    if not isinstance(node, nodes.And):
        reason = "the file can deny a host, but cannot exempt one"
        obstacles += [Obstacle(operand.span, reason) for operand in nodes.operands_in(node)]
        return []
    denials: list[tuple[_Scope, Node]] = [(_Scope(), nodes.Const(True))]
    for factor in [_denials(child, obstacles) for child in node.children]:
        if len(denials) * len(factor) > _MAX_COMBINATIONS:
            raise Inexpressible("its hosts and paths combine into too many rules")
        denials = [
            (inner if outer.covers(inner) else outer, both([first, second]))
            for outer, first in denials
            for inner, second in factor
            if outer.covers(inner) or inner.covers(outer)
        ]
    return denials


def _denial(test: Node) -> str:
    if test == nodes.Const(True):
        return "DenyPath .*"
    has_query = any(operand.view != nodes.PATH for operand in nodes.operands_in(test))

    def on_subject(operand: nodes.Operand) -> nodes.Operand:
        if operand.view != nodes.QUERY and (operand.view != nodes.PATH) == has_query:
            return nodes.Operand(nodes.Regex(subject_tree(operand.test)), span=operand.span)
        before = PARTS[nodes.QUERY][0] if operand.view == nodes.QUERY else Anchor.START
        return nodes.Operand(nodes.Regex(part_tree(operand, before)), span=operand.span)

    check_operands(test, on_subject)
    tree = combined(nodes.map_operands(test, on_subject), WELL_FORMED)
    pattern = writer.write(tree, _DIALECT)
    return f"{'DenyPathQuery' if has_query else 'DenyPath'} {pattern or '.*'}"
