"""Every check on a filter, with each mistake reported once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from wildfilter.base.findings import Finding, finding, position_of
from wildfilter.engine.explaining.reason import listed
from wildfilter.linting.merging import Place, merged, place_of
from wildfilter.linting.notes import precedence_note, scope_notes, term_notes
from wildfilter.linting.operands import constant_filter, constant_operand, logic_findings
from wildfilter.linting.probing import verdicts_of
from wildfilter.linting.questions import Questions, new_questions
from wildfilter.linting.reach import any_host, never_seen, open_ending
from wildfilter.linting.regexes import regex_findings
from wildfilter.linting.rules import rule_findings
from wildfilter.model.document import Document, NamedFilter
from wildfilter.model.nodes import (
    FirstMatch,
    Node,
    Not,
    Operand,
    Or,
    Regex,
    children_of,
    nodes_in,
    operands_in,
)

_NOTHING_PASSES = ("no URL passes", "no URL is accepted")
_ADVISING_REMOVAL = ("dead-rule", "no-effect", "nothing-to-reject", "pointless-accept")
#: A rule that is misread in one of these ways explains the lesser findings on its line.
_MISREADINGS = (
    "automaton-operator",
    "byte-order-mark",
    "inline-comment",
    "java-syntax",
    "leading-space",
    "literal-entry",
    "mode-line",
    "not-a-host",
    "partial-regex",
    "trailing-space",
    "unclosed-scope",
)


def lint_node(
    node: Node,
    documents: Sequence[Document],
    steps: int,
    progress: Callable[[int, int], None] | None = None,
    merge: bool = True,
) -> list[Finding]:
    """The findings for a filter, and for every other filter of the documents that it came from.

    `progress` is told how many rules are done, and how many there are. Without `merge`, each place
    keeps its own finding, and the caller may apply `merged` later.
    """
    questions = new_questions(steps)
    filters = [each for document in documents for each in document.filters if each.name]
    if all(each.node is not node for each in filters):
        filters.insert(0, NamedFilter(node))
    if progress:
        questions.on_check = _counter(filters, progress)
    from_reader = [each for document in documents for each in document.findings]
    findings = [*from_reader, *_operand_findings(questions, filters)]
    # An operand that always or never matches causes the other findings at its place.
    constants = {place_of(each) for each in findings if each.code.startswith("matches-")}
    structural = _for_all_filters(_structural_findings(questions, filters, findings))
    findings += (
        each
        for each in structural
        if constants.isdisjoint([place_of(each), position_of((each.cause or each).span)])
    )
    findings = _unexplained(findings, set(from_reader))
    for span, reason in dict.fromkeys(questions.unanswered):
        fix = "check it by hand"
        if reason.endswith(" steps"):
            fix = f"allow more with --steps, or {fix}"
        findings.append(finding("not-checked", span, f"not checked: {reason}", fix, None, "note"))
    findings = sorted(dict.fromkeys(findings), key=place_of)
    if progress:
        progress(_count_rules(filters), _count_rules(filters))
    return merged(findings) if merge else findings


def _count_rules(filters: list[NamedFilter]) -> int:
    return len({id(operand) for each in filters for operand, _, _ in _operands(each.node)})


def _counter(
    filters: list[NamedFilter], progress: Callable[[int, int], None]
) -> Callable[[], None]:
    """A rule is checked twice, alone and among the others, so each check is half of a rule."""
    total, checks = _count_rules(filters), count(1)
    return lambda: progress(min(next(checks) // 2, total), total)


def _places_in(node: Node) -> set[Place]:
    spans = [operand.span for operand in operands_in(node)]
    spans += (r.span for each in nodes_in(node) if isinstance(each, FirstMatch) for r in each.rules)
    return {(span.source.name, span.line, span.column) for span in spans}


def _structural_findings(
    questions: Questions, filters: list[NamedFilter], known: list[Finding]
) -> dict[NamedFilter, list[Finding]]:
    """For each filter, the findings that depend on how its operands and rules are combined."""
    constants = {
        place_of(each) for each in known if each.code in ("matches-everything", "matches-nothing")
    }
    by_list: dict[int, list[Finding]] = {}  # several filters may share one rule list
    results = {}
    for each in filters:
        has_constant = bool(constants and constants & _places_in(each.node))
        findings = [] if has_constant else list(logic_findings(questions, each.node))
        for node in nodes_in(each.node):
            if isinstance(node, FirstMatch):
                if id(node) not in by_list:
                    by_list[id(node)] = _list_findings(questions, node, known)
                findings += by_list[id(node)]
        results[each] = findings
    return results


def _for_all_filters(results: dict[NamedFilter, list[Finding]]) -> Iterator[Finding]:
    """Merge the findings of filters that share a rule. One that is true of some names them."""
    claims: dict[tuple[str, Place], dict[Finding, list[NamedFilter]]] = {}
    for named, findings in results.items():
        for each in findings:
            claims.setdefault((each.code, place_of(each)), {}).setdefault(each, []).append(named)
    places = {named: _places_in(named.node) for named in results} if len(results) > 1 else {}
    for (code, place), versions in claims.items():
        affected = {named for filters in versions.values() for named in filters}
        holds_for_all = all(named in affected or place not in places[named] for named in places)
        if holds_for_all and len(versions) == 1:
            yield from versions
        elif holds_for_all or code not in _ADVISING_REMOVAL:
            for each, filters in versions.items():
                names = [named.name for named in filters if named.name]
                prefix = f"for {listed(names, 'and')}, " if names else ""
                cause = each.cause and replace(each.cause, message=prefix + each.cause.message)
                yield replace(each, message=prefix + each.message, cause=cause)


def _unexplained(findings: list[Finding], from_reader: set[Finding]) -> list[Finding]:
    """Drop what a reader's warning causes: the rest on a misread line, and a closed chain."""
    misread = {(each.source, each.line) for each in from_reader if each.code in _MISREADINGS}
    if any(each.code == "missing-file" and "rejects" in each.message for each in from_reader):
        findings = [each for each in findings if not each.message.startswith(_NOTHING_PASSES)]
    for line in [each.line for each in findings if each.code == "matches-everything"]:
        blame = f"the exclude on line {line} matches it"  # said of each seed
        findings = [each for each in findings if not each.message.endswith(blame)]
    return [
        each
        for each in findings
        if each in from_reader or each.severity == "error" or place_of(each)[:2] not in misread
    ]


def _operand_findings(questions: Questions, filters: list[NamedFilter]) -> Iterator[Finding]:
    seen: set[int] = set()
    for each in filters:
        accepts = verdicts_of(each.node)
        for node in nodes_in(each.node):
            if isinstance(node, FirstMatch):
                with questions.about(node.span):
                    yield from any_host(node, accepts)
            elif isinstance(node, Or):
                with questions.about(node.span):
                    yield from filter(None, [precedence_note(questions, node)])
        for operand, favours, is_in_rule in _operands(each.node):
            if id(operand) in seen:
                continue
            seen.add(id(operand))
            with questions.about(operand.span):
                if constant := constant_operand(questions, operand):
                    yield constant
                elif unseen := never_seen(operand, is_in_rule):
                    yield unseen
                test = operand.test
                if isinstance(test, Regex) and (test.written or test.java):
                    yield from regex_findings(operand, test.tree)
                if favours:
                    yield from scope_notes(operand, accepts)
                elif ending := open_ending(operand):
                    yield ending
                if not is_in_rule:
                    yield from term_notes(operand)


def _operands(
    node: Node, favours: bool = True, is_in_rule: bool = False
) -> Iterator[tuple[Operand, bool, bool]]:
    """Each written operand, whether a match counts for the URL, and whether it is in a rule."""
    if isinstance(node, Operand) and node.span.is_written:
        yield node, favours, is_in_rule
    elif isinstance(node, FirstMatch):
        for rule in node.rules:
            yield from _operands(rule.when, favours == rule.accept, True)
    else:
        for child in children_of(node):
            yield from _operands(child, favours != isinstance(node, Not), is_in_rule)


def _list_findings(
    questions: Questions, listing: FirstMatch, known: list[Finding]
) -> list[Finding]:
    findings = list(rule_findings(questions, listing))
    if listing.allows_redundancy:  # such a list may well accept everything
        return findings
    name = listing.span.source.name
    if not any(each.source == name and each.severity == "error" for each in known + findings):
        with questions.about(listing.span):
            constant = constant_filter(questions, listing, listing.span)
            if constant and (constant.code == "matches-nothing" or not findings):
                findings.append(constant)
    return findings
