"""Runs every check on a filter, and drops the findings that another finding explains."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import count

from wildfilter.base.findings import Finding, Position, position_of
from wildfilter.base.progress import Progress, no_progress
from wildfilter.engine.explaining.reason import listed
from wildfilter.engine.proving.examples import UrlFinder
from wildfilter.engine.proving.probing import verdicts_of
from wildfilter.engine.rewriting.logic import signed_operands
from wildfilter.linting.checks import (
    backtracking,
    constants,
    hosts,
    logic,
    regexes,
    slips,
    wildcards,
)
from wildfilter.linting.checks.rules import rule_findings
from wildfilter.linting.context import Context, Pattern
from wildfilter.model import nodes
from wildfilter.model.document import Document, NamedFilter
from wildfilter.model.nodes import Node

#: The checks that look at one operand, where it has no slip. Each module lists its own.
PATTERN_CHECKS: tuple[Callable[[Pattern], Finding | None], ...] = (
    *regexes.CHECKS,
    *hosts.CHECKS,
    *backtracking.CHECKS,
    *wildcards.CHECKS,
)


def lint_node(
    node: Node, documents: Sequence[Document], steps: int, progress: Progress = no_progress
) -> list[Finding]:
    """Check a filter, and every other filter of the documents that it came from.

    The findings are in source order, and not merged. `progress` counts rules.
    """
    filters = [each for document in documents for each in document.filters if each.name]
    if all(each.node is not node for each in filters):
        filters.insert(0, NamedFilter(node))
    operands = (operand for each in filters for operand in nodes.operands_in(each.node))
    total = len({id(operand) for operand in operands if operand.span.is_written})
    checks = count(1)  # a rule is checked twice: alone, and among the others
    context = Context(
        UrlFinder(steps),
        {start for document in documents for start in document.start_urls},
        {reach.span for document in documents for reach in document.chosen.reaches},
        [comment for document in documents for comment in document.attached],
        lambda: progress(min(next(checks) // 2, total), total),
    )
    warnings = [each for document in documents for each in document.findings]
    findings = [*warnings, *_pattern_findings(context, filters)]
    structural = list(_for_all_filters(_structural_findings(context, filters, findings)))
    findings = _drop_consequences(warnings, findings, structural) + context.unchecked
    progress(total, total)
    return sorted(dict.fromkeys(findings), key=lambda each: each.position)


def _pattern_findings(context: Context, filters: list[NamedFilter]) -> Iterator[Finding]:
    """Run the checks on how the operands are written."""
    seen: set[int] = set()
    for each in filters:
        context.finder.use_normalisers_of(each.node)
        accepts = verdicts_of(each.node)
        operands = [found for found in signed_operands(each.node) if found[0].span.is_written]
        accepting = [operand for operand, is_accepting, _ in operands if is_accepting]
        keeps_to_hosts = cache(partial(hosts.keeps_to_hosts, accepting, accepts))
        for node in nodes.nodes_in(each.node):
            if isinstance(node, nodes.Or):
                with context.checking(node.span):
                    yield from logic.precedence(context.finder, node)
        for operand, is_accepting, is_in_rule in operands:
            if id(operand) in seen or operand.span in context.start_urls:
                continue
            seen.add(id(operand))
            pattern = Pattern(
                operand, is_accepting, is_in_rule, accepts, context.finder, keeps_to_hosts
            )
            with context.checking(operand.span):
                for found in _findings_on(pattern):
                    yield _with_normalised_example(found, pattern)


def _findings_on(pattern: Pattern) -> Iterator[Finding]:
    """Check one operand. A slip is reported alone, since the rest may follow from it."""
    slip = next(filter(None, (check(pattern) for check in slips.CHECKS)), None)
    constant = None if slip and slip.kind.is_constant else constants.constant_operand(pattern)
    if slip and constant and constant.kind.is_constant:
        message = f"{constant.message}: {slip.message}"
        yield replace(constant, message=message, fix=slip.fix, autofix=slip.autofix)
    elif slip:
        yield slip
    else:
        yield from filter(None, [constant])
        if not (constant and constant.code == "never-seen"):
            yield from filter(None, (check(pattern) for check in PATTERN_CHECKS))


def _with_normalised_example(found: Finding, pattern: Pattern) -> Finding:
    """Normalise the example, or drop it if it then no longer shows the mistake."""
    if found.example is None or (url := pattern.finder.normalised(found.example)) == found.example:
        return found
    holds = url is not None and pattern.matches(url) == pattern.matches(found.example)
    return replace(found, example=url if holds else None)


def _structural_findings(
    context: Context, filters: list[NamedFilter], known: list[Finding]
) -> dict[NamedFilter, list[Finding]]:
    """Run the checks on how each filter combines its operands and rules."""
    constant = {f.position for f in known if f.code in ("matches-everything", "matches-nothing")}
    by_list: dict[int, list[Finding]] = {}  # several filters may share one rule list
    results = {}
    for each in filters:
        context.finder.use_normalisers_of(each.node)
        has_constant = bool(constant and constant & _positions_in(each.node))
        findings = [] if has_constant else list(logic.logic_findings(context, each.node))
        for node in nodes.nodes_in(each.node):
            if isinstance(node, nodes.FirstMatch):
                if id(node) not in by_list:
                    by_list[id(node)] = _list_findings(context, node, known)
                findings += by_list[id(node)]
        results[each] = findings
    return results


def _list_findings(
    context: Context, listing: nodes.FirstMatch, known: list[Finding]
) -> list[Finding]:
    """Check a list's rules, and then the list as a whole, unless a known mistake explains it."""
    findings, source = list(rule_findings(context, listing)), listing.span.source
    own = (each for each in known + findings if each.source == source.name)
    has_error = any(each.severity == "error" or each.kind.is_misreading for each in own)
    has_no_file = not listing.rules and source.path is None
    is_missing = has_no_file and any(each.code == "missing-file" for each in known)
    # A list that allows redundancy may well accept everything.
    if not (has_error or is_missing or listing.allows_redundancy):
        with context.checking(listing.span):
            constant = constants.constant_group(context.finder, listing, listing.span)
            if constant and (constant.code == "matches-nothing" or not findings):
                findings.append(constant)
    return findings


def _positions_in(node: Node) -> set[Position]:
    """Collect the places of a filter's written operands and rules."""
    lists = (each for each in nodes.nodes_in(node) if isinstance(each, nodes.FirstMatch))
    spans = [operand.span for operand in nodes.operands_in(node)]
    spans += (rule.span for each in lists for rule in each.rules)
    return {position_of(span) for span in spans if span.is_written}


def _for_all_filters(results: dict[NamedFilter, list[Finding]]) -> Iterator[Finding]:
    """Join the findings of filters that share a rule. One that is true of only some names them."""
    claims: dict[tuple[str, Position], dict[Finding, list[NamedFilter]]] = {}
    for named, findings in results.items():
        for each in findings:
            claims.setdefault((each.code, each.position), {}).setdefault(each, []).append(named)
    places = {named: _positions_in(named.node) for named in results} if len(results) > 1 else {}
    for (_, place), versions in claims.items():
        affected = {named for filters in versions.values() for named in filters}
        holds_for_all = all(named in affected or place not in places[named] for named in places)
        for each, filters in versions.items():
            if holds_for_all and len(versions) == 1:
                yield each
            elif holds_for_all or not each.kind.is_redundancy:
                names = [named.name for named in filters if named.name]
                prefix = f"for {listed(names, 'and')}, " if names else ""
                cause = each.cause and replace(each.cause, message=prefix + each.cause.message)
                yield replace(each, message=prefix + each.message, cause=cause)


def _drop_consequences(
    warnings: list[Finding], findings: list[Finding], structural: list[Finding]
) -> list[Finding]:
    """Join the findings, less those that a constant operand or a misread line explains."""
    constant = {each.position for each in findings if each.kind.is_constant}
    misread = {(each.source, each.line) for each in warnings if each.kind.is_misreading}
    broad = {(each.source, each.line) for each in warnings if each.kind.is_too_broad}
    from_reader = set(warnings)
    said = {(each.code, each.source, each.line) for each in warnings}
    warned = {each.position for each in warnings if each.kind.is_misreading}

    def is_explained(found: Finding) -> bool:
        if found in from_reader and not found.cause:
            return False
        if found.cause and position_of(found.cause.span) in constant:
            return True
        if found.cause and found.severity != "error" and position_of(found.cause.span)[:2] in broad:
            return True
        if found.code == "matches-no-url" and found.position in warned:
            return True
        is_minor = found.severity != "error" and found not in from_reader
        place = (found.source, found.line)
        return is_minor and (place in misread or (found.code, *place) in said)

    findings = findings + [each for each in structural if each.position not in constant]
    return [each for each in findings if not is_explained(each)]
