"""The edits that would mend findings. They are proposals: `api/fixing.py` checks each one."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from html import escape

from wildfilter.base.edits import Edit, replace_span
from wildfilter.base.findings import Autofix, Finding
from wildfilter.base.source import BOM, Source, Span
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving.prover import Undecided
from wildfilter.language.printer import print_expression
from wildfilter.linting.places import Places
from wildfilter.linting.questions import STEPS_IN_ALL, new_questions
from wildfilter.linting.rewrites import repairs
from wildfilter.linting.rewrites.hosts import as_site
from wildfilter.linting.rewrites.idioms import as_ext
from wildfilter.model.document import Document
from wildfilter.model.nodes import (
    And,
    FirstMatch,
    Glob,
    Node,
    Not,
    Operand,
    Or,
    Regex,
    Rule,
    children_of,
    negation,
)

_REPAIRS: dict[str, Callable[[str], str]] = {
    "http-only": repairs.allow_https,
    "literal-choice": repairs.group_choices,
    "subdomain-hyphen": repairs.allow_hyphens,
    "unescaped-dot": repairs.escape_dots,
    "unescaped-question-mark": repairs.escape_question_marks,
    "wildcard-in-regex": repairs.spell_out_subdomains,
}
_TERMS = {"prefer-ext": as_ext, "prefer-site": as_site}
_EXPRESSIONS = ("wildfilter", "project")
_STRING = re.compile(
    r"""'''.*?'''|'[^'\r\n]*'|\"\"\"(?:\\.|[^\\])*?\"\"\"|"(?:\\.|[^"\\])*"|#[^\r\n]*""", re.DOTALL
)
_DEAD = "# never fires: "
#: A rule is too broad if it hides more rules than this, or matches a URL that nobody would name.
_MOST_HIDDEN = 2
_UNNAMED = "https://zz.zz/"


@dataclass(frozen=True, slots=True)
class Fix:
    finding: Finding  # it carries the edits
    span: Span  # what they change
    summary: str
    #: Whether it is meant to change no verdict. That is still to be proved.
    is_safe: bool = False
    #: The text of an operand or comment that the edited document must have.
    expected: str | None = None
    moved: Node | None = None  # the test of a rule that changes its place


def fixes_for(document: Document, findings: Sequence[Finding]) -> list[Fix]:
    """At most one for each finding. The findings must not have been merged."""
    if not findings:
        return []
    fixer = _Fixer(document, findings)
    return [
        fix
        for each in findings
        if (fix := fixer.fix(each)) and fix.finding.autofix and fix.finding.autofix.edits
    ]


def _fix(
    found: Finding, span: Span, edits: Iterable[Edit], summary: str, expected: str | None = None
) -> Fix:
    return Fix(
        replace(found, autofix=Autofix(summary, span, tuple(edits))),
        span,
        summary,
        expected=expected,
    )


class _Fixer:
    def __init__(self, document: Document, findings: Sequence[Finding]) -> None:
        self.document, self.findings = document, findings
        self.places = Places(document)
        self.questions = new_questions(STEPS_IN_ALL)

    def fix(self, found: Finding) -> Fix | None:
        if (span := self.places.span(found)) is None:
            return None
        match found.code:
            case "dead-rule" if found.severity == "warning":
                return self._commented_out(found)
            case "dead-rule" | "nothing-to-reject":
                return self._moved_up(found)
            case "no-effect":
                return self._removed(found, span)
            case "inline-comment":
                return self._comment_moved(found, span)
        if found.autofix:  # the reader's own
            return Fix(found, span, f"fixed as advised: {found.fix}")
        if (text := _without_stray_text(found, span)) is not None:
            summary = f"replaced {span.text!r} with {text!r}"
            return _fix(found, span, self._respelt(span, text), summary)
        operand = self.places.operand(found)
        if operand and (text := self._meant(found, operand)):
            edits = self._respelt(operand.span, text)
            return _fix(found, operand.span, edits, f"now {text}", text.removeprefix("not "))
        return None

    def _meant(self, found: Finding, operand: Operand) -> str | None:
        """The operand's text as its author meant it."""
        test, text = operand.test, operand.span.text
        if isinstance(test, Regex) and found.code in _REPAIRS:
            regex = test.written or test.java or ""
            return text.replace(regex, _REPAIRS[found.code](regex), 1)
        if self.document.format not in _EXPRESSIONS:
            return None
        if found.code in _TERMS:
            term = _TERMS[found.code](operand)
            return print_expression(term) if isinstance(term, Operand) else None
        if found.code == "mistyped-term":
            # The advice is the new text, unless it is shortened or leaves a number open.
            advice = re.fullmatch(r"write (?!.*(?:\.\.\.| N$))(.+)", found.fix)
            return advice[1] if advice else None
        is_about_marks = found.code in ("matches-everything", "unescaped-question-mark")
        if is_about_marks and isinstance(test, Glob) and text.count("?") == 1:
            return re.sub(r"(?<!\\)\?", r"\\?", text)
        return None

    def _respelt(self, span: Span, text: str) -> Iterator[Edit]:
        """Only the characters that differ are touched, so the author's own escapes stay."""
        if span.value is not None and span.offsets is None:
            return
        for kind, start, stop, first, last in SequenceMatcher(None, span.text, text).get_opcodes():
            if kind != "equal":
                yield replace_span(span.part(start, stop), self._escaped(text[first:last], span))

    def _escaped(self, text: str, span: Span) -> str:
        container = self._container(span.source)
        if container == "xml":
            return escape(text, quote=False)
        for string in _STRING.finditer(span.source.text) if container else ():
            if string.start() < span.start < string.end() and string[0].startswith('"'):
                return json.dumps(text, ensure_ascii=False)[1:-1]
        return text

    def _container(self, source: Source) -> str | None:
        """What the filter's text is embedded in: XML, or the strings of TOML, YAML or JSON."""
        if source.text.lstrip(f"{BOM} \t\r\n").startswith(("<?xml", "<!", "<beans", "<conf")):
            return "xml"
        has_strings = self.document.format in ("project", "browsertrix", "stormcrawler-json")
        if (has_strings and source is self.document.sources[0]) or source.name.endswith(".json"):
            return "strings"
        return None

    def _comment_moved(self, found: Finding, span: Span) -> Fix | None:
        line = span.source.line(span.line)
        parts = re.fullmatch(r"(?P<rule>.{2,}?)[ \t]+(?P<comment>#.*)", line.text)
        if not parts or self._container(span.source) or line.text.startswith(BOM):
            return None
        edit = replace_span(line, f"{parts['comment']}\n{parts['rule']}")
        return _fix(found, line, [edit], "moved the comment above the rule", parts["comment"])

    def _commented_out(self, found: Finding) -> Fix | None:
        rule = self._rule(found)
        if rule is None or not rule.span.starts_line or self._is_good_but_hidden(found):
            return None
        match self.places.member(found):
            case FirstMatch(allows_redundancy=True, winner="first" | "last"), _:
                return None  # these come from settings, where a line may be a start URL too
        line = rule.span.source.line(rule.span.line)
        edit = replace_span(rule.span.part(0, 0), _DEAD)
        comment = _DEAD + rule.span.text.strip()
        fix = _fix(found, line, [edit], f"commented out {rule.span.text}", comment)
        return replace(fix, is_safe=True)

    def _removed(self, found: Finding, span: Span) -> Fix | None:
        """The operand goes with the operator that joins it. Comments between them stay."""
        member = self.places.member(found)
        if not member or self.document.format not in _EXPRESSIONS:
            return None
        if self._is_good_but_hidden(found):
            return None
        word = "and" if isinstance(member[0], And) else "or"
        source, gap = span.source, r"(?:\s|#[^\r\n]*+)++"
        before = rf"(?i)(?P<word>[ \t]*\b{word}){gap}(?P<sign>not\s+)?\Z"
        after = re.compile(rf"(?i){gap}(?P<word>{word}\b[ \t]*)")
        opening = max(0, span.start - 1000)
        if joint := re.compile(before).search(source.text, opening, span.start):
            start = joint.start("sign") if joint["sign"] else span.start
        elif joint := after.match(source.text, span.stop):
            sign = re.compile(r"(?i)\bnot\s+\Z").search(source.text, opening, span.start)
            start = sign.start() if sign else span.start
        else:
            return None
        (first, one), (other, last) = sorted([joint.span("word"), (start, span.stop)])
        kept = source.text[one:other] if "#" in source.text[one:other] else ""
        whole = Span(source, first, last)
        if not kept and whole.starts_line and source.text[last : last + 1] in ("\r", "\n"):
            whole = _with_line_end(whole)
        edit = Edit(source.name, whole.start, whole.stop, kept)
        return replace(_fix(found, whole, [edit], f"removed {span.text}"), is_safe=True)

    def _moved_up(self, found: Finding) -> Fix | None:
        """The rule, with its comment, goes above the broader rule that was taking its URLs."""
        rule, member, above = self._rule(found), self.places.member(found), self._hider(found)
        if not (rule and member and isinstance(listing := member[0], FirstMatch)) or above is None:
            return None
        rival = listing.rules[above]
        if listing.allows_redundancy:  # settings, in a fixed order
            return None
        if listing.winner != "first" or above >= member[1] or self._container(rule.span.source):
            return None
        for each in (rule, rival):  # a rule in a host's scope is no operand, and must stay there
            if not (isinstance(each.when, Operand) and each.span.starts_line):
                return None
        with suppress(Undecided):
            if self.questions.find(rival.when, Not(rule.when)) is not None:
                block, target = _with_comment(rule.span), _with_comment(rival.span)
                text = block.text.rstrip("\r\n")
                edits = [replace_span(target.part(0, 0), f"{text}\n"), replace_span(block, "")]
                summary = f"moved {rule.span.text} above {rival.span.text}"
                return replace(_fix(found, block, edits, summary), moved=rule.when)
        return None

    def _rule(self, found: Finding) -> Rule | None:
        match self.places.member(found):
            case FirstMatch(rules), at:
                return rules[at]
        return None

    def _hider(self, found: Finding) -> int | None:
        """The index of the first other rule or operand that decides the finding's example."""
        if (member := self.places.member(found)) is None or found.example is None:
            return None
        tests = enumerate(_deciding(member[0]))
        return next((n for n, t in tests if n != member[1] and evaluate(t, found.example)), None)

    @cached_property
    def _hidden(self) -> dict[Finding, tuple[Node, int]]:
        """For each redundant rule or operand that is no mere copy, the test that hides it."""
        hidden = {}
        for each in self.findings:
            if each.code in ("dead-rule", "no-effect") and (member := self.places.member(each)):
                tests, at = _deciding(member[0]), member[1]
                if tests[at] not in tests[:at] and (hider := self._hider(each)) is not None:
                    hidden[each] = (tests[hider], id(member[0]))
        return hidden

    @cached_property
    def _hidden_counts(self) -> Counter[tuple[Node, int]]:
        return Counter(self._hidden.values())

    def _is_good_but_hidden(self, found: Finding) -> bool:
        """Then the fault lies in the broad rule, and its owner will want this one back."""
        if (hider := self._hidden.get(found)) is None:
            return False
        return self._hidden_counts[hider] > _MOST_HIDDEN or evaluate(hider[0], _UNNAMED)


def _deciding(group: FirstMatch | And | Or) -> Sequence[Node]:
    """For each member, the test under which it gives the group's verdict."""
    children = children_of(group)
    return [negation(child) for child in children] if isinstance(group, And) else children


def _without_stray_text(found: Finding, span: Span) -> str | None:
    match found.code:
        case "leading-space" | "trailing-space" if span.text.strip() and "\n" not in span.text:
            return span.text.strip()
        case "byte-order-mark":
            return span.text.removeprefix(BOM)
        case "stray-character" if found.fix.startswith("delete it"):
            return ""
        case "stray-character" if plain := re.match(r"write an ASCII '(.)'", found.fix):
            return plain[1]
    return None


def _with_line_end(span: Span) -> Span:
    source = span.source
    last = source.position(span.stop)[0]
    stop = source.line(last + 1).start if last < source.line_count else len(source.text)
    return Span(source, source.line(span.line).start, stop)


def _with_comment(rule: Span) -> Span:
    """The rule's line, and the comment right above it, unless that opens the file."""
    source, first = rule.source, rule.line
    while first > 1 and source.line(first - 1).text.startswith("#"):
        first -= 1
    return _with_line_end(source.line(first).through(rule) if first > 1 else rule)
