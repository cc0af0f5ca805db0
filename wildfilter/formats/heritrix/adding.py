"""Adds regexes to a job's scope: to a list that has the last word, or as a new rule."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import takewhile

from wildfilter.base.edits import TextEdit, replace_span
from wildfilter.base.source import Span
from wildfilter.formats.adding import Addition, refusal, reread
from wildfilter.formats.common.rule_comments import in_xml
from wildfilter.formats.common.xml_file import Element
from wildfilter.formats.heritrix.beans import Bean, Beans, RawValue
from wildfilter.formats.heritrix.job import Job
from wildfilter.formats.heritrix.regexes import built_in
from wildfilter.formats.heritrix.rules import PACKAGE
from wildfilter.formats.heritrix.writer import excludes
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node, operands_in

_LIST_RULE = "MatchesListRegexDecideRule"
_REJECT_BY_DEFAULT = ("Reject", "TooMany", "PathologicalPath", "SchemeNotInSet")
#: Guards against a runaway crawl: those that judge the URL, and those that judge something else.
_URL_GUARDS = ("TooManyPathSegments", "PathologicalPath", "SchemeNotInSet")
_GUARDS = (*_URL_GUARDS, "TooManyHops", "HopsPath", "ContentType")
_ANY_SCHEME = "[^:]+://"
#: These accept what a crawl cannot do without, so they stay below the rules that reject.
_EXEMPTING = ("PrerequisiteAcceptDecideRule", "SeedAcceptDecideRule")
_TO_END_TAG = re.compile(r"(?:<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|[^<]+)*+(</[^>]*>)", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]*<!--.*?-->)*[ \t]*(?=[\r\n])|")


def add(document: Document, addition: Addition) -> list[TextEdit]:
    job = Job(reread(document))
    beans, decision = job.beans, "ACCEPT" if addition.accept else "REJECT"
    patterns = excludes(addition.as_exclusion(document.format))
    if _is_for_the_web(patterns, addition):
        patterns = [each.replace(_ANY_SCHEME, "https?://", 1) for each in patterns]
    scope = beans.bean(beans.named["scope"])
    rules = beans.followed(scope.properties.get("rules", scope.place))
    step = _step(beans)
    if isinstance(rules, Span) or rules.tag != "list" or not rules.children:
        reason = f"{scope.place}: the scope has no <list> of rules"
        new = _rule(decision, _values(patterns, addition), step)
        raise refusal(reason, "make it a DecideRuleSequence, and end it with this", "\n".join(new))
    items = [each for each in rules.children if each.tag in ("bean", "ref")]
    if addition.accept:  # below a guard, the patterns would lift it
        items = list(takewhile(lambda each: not any(_guards_in(job, each)), items))
    # The last opinion wins, so the patterns go below every rule that could decide otherwise.
    rivals = [at for at, each in enumerate(items) if _may_overrule(beans, each, decision)]
    below = items[rivals[-1] + 1 :] if rivals else items
    for item in reversed(below):
        if (edits := _add_to_rule(beans, item, patterns, addition, step)) is not None:
            return edits
    exempting = (each for each in below if beans.bean(each).kind in _EXEMPTING)
    index = items.index(first) if (first := next(exempting, None)) else len(items)
    new = _rule(decision, _values(patterns, addition), step)
    if index == 0:
        return [_insert(rules.place, _indent_of(rules.children[0].place), new)]
    return [_insert(_end_tag(items[index - 1]), _indent_of(items[index - 1].place), new)]


def guards(document: Document, addition: Addition) -> Iterator[Node]:
    """Yield tests for the URLs that stay rejected, though the addition allows them."""
    job = Job(reread(document))
    kept = _guards_in(job, job.beans.named["scope"])
    places = {(b.place.source.name, b.place.start) for b in kept if b.kind.startswith(_URL_GUARDS)}
    for operand in operands_in(document.node):
        if (operand.span.source.name, operand.span.start) in places:
            yield operand
    if _is_for_the_web(excludes(addition.as_exclusion(document.format)), addition):
        yield built_in("^(?!https?:)", addition.expression.node.span)


def _is_for_the_web(patterns: Sequence[str], addition: Addition) -> bool:
    """Return whether terms are allowed. Like a seed, they then stand for http and https alone."""
    return addition.accept and all(each.startswith(_ANY_SCHEME) for each in patterns)


def _guards_in(job: Job, item: RawValue) -> Iterator[Bean]:
    if not job.visit(bean := job.beans.bean(item)):
        return
    if bean.kind == "DecideRuleSequence":
        for each in job.beans.list_of(bean, "rules"):
            yield from _guards_in(job, each)
    elif bean.kind.startswith(_GUARDS) and _decision(job.beans, bean) == "REJECT":
        yield bean


def _may_overrule(beans: Beans, item: RawValue, decision: str) -> bool:
    bean = beans.bean(item)
    if bean.kind in _EXEMPTING:
        return False
    return bean.kind == "DecideRuleSequence" or _decision(beans, bean) not in (decision, "NONE")


def _decision(beans: Beans, bean: Bean) -> str:
    default = "REJECT" if bean.kind.startswith(_REJECT_BY_DEFAULT) else "ACCEPT"
    return beans.choice(bean, "decision", default, ("ACCEPT", "REJECT", "NONE"))


def _add_to_rule(
    beans: Beans, item: Element, patterns: list[str], addition: Addition, step: str
) -> list[TextEdit] | None:
    """Add values to a rule. Return None if it is not in force, or may share its list."""
    bean, element = beans.bean(item), beans.followed(item)
    left_out = beans.reading.options.get("without", ())
    if (
        bean.kind != _LIST_RULE
        or _decision(beans, bean) == "NONE"
        or not all(beans.flag(bean, name, True) for name in ("enabled", "listLogicalOr"))
        or {bean.name, bean.kind, bean.class_name}.intersection(left_out)
        or isinstance(element, Span)
        or "parent" in element.attributes
    ):
        return None
    present = {beans.text(each).text for each in beans.list_of(bean, "regexList")}
    if not (patterns := [each for each in patterns if each not in present]):
        return []
    values = _values(patterns, addition)
    match bean.properties.get("regexList"):
        case None:
            return [_append(element, _regex_list(values, step), step)]
        case Element("list") as own:
            return [_append(own, values, step)]
    return None  # other beans may share that list


def _values(patterns: Sequence[str], addition: Addition) -> list[str]:
    comments = (f"<!--{in_xml(line[1:])}-->" for line in addition.comment)
    lines = [*comments, *(f"<value>{escape(each, quote=False)}</value>" for each in patterns)]
    # The file may be in any encoding that extends ASCII.
    return [line.encode("ascii", "xmlcharrefreplace").decode() for line in lines]


def _regex_list(values: list[str], step: str) -> list[str]:
    return _nested('<property name="regexList">', _nested("<list>", values, step), step)


def _rule(decision: str, values: list[str], step: str) -> list[str]:
    inner = [f'<property name="decision" value="{decision}"/>', *_regex_list(values, step)]
    return _nested(f'<bean class="{PACKAGE}.{_LIST_RULE}">', inner, step)


def _nested(start_tag: str, lines: list[str], step: str) -> list[str]:
    return [start_tag, *(step + line for line in lines), f"</{start_tag[1:-1].split()[0]}>"]


def _append(parent: Element, lines: list[str], step: str) -> TextEdit:
    """Build the edit that adds lines after an element's last child."""
    if parent.children:
        last = parent.children[-1]
        return _insert(_end_tag(last), _indent_of(last.place), lines)
    outer, start = _indent_of(parent.place), parent.place
    if not start.text.endswith("/>"):
        return _insert(start, outer + step, lines)
    opened = _nested(start.text[:-2].rstrip() + ">", lines, step)
    return replace_span(start, f"\n{outer}".join(opened))


def _insert(after: Span, indent: str, lines: list[str]) -> TextEdit:
    """Build the edit that adds lines after a tag, and after any comment beside it."""
    rest = _REST_OF_LINE.match(after.source.text, after.stop)
    place = after.source.span_at(rest.end() if rest else after.stop, 0)
    return replace_span(place, "".join(f"\n{indent}{line}" for line in lines))


def _end_tag(element: Element) -> Span:
    start = element.place
    if start.text.endswith("/>"):
        return start
    last = _end_tag(element.children[-1]) if element.children else start
    found = _TO_END_TAG.match(start.source.text, last.stop)
    assert found, "the XML has been parsed"
    return Span(start.source, *found.span(1))


def _indent_of(tag: Span) -> str:
    line = tag.source.line(tag.line).text
    return line.removesuffix(line.lstrip())


def _step(beans: Beans) -> str:
    """Return the file's unit of indentation, as the scope shows it."""
    scope = beans.named["scope"]
    inner = _indent_of(scope.children[0].place) if scope.children else ""
    return inner.removeprefix(_indent_of(scope.place)) or "  "
