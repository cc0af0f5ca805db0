"""The bean `scope` of a job, as it judges an ordinary link on a seed page."""

from collections.abc import Iterator
from dataclasses import replace

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import without_option
from wildfilter.base.source import Span, implied
from wildfilter.formats.heritrix import surts
from wildfilter.formats.heritrix.beans import MAX_DEPTH, Bean
from wildfilter.formats.heritrix.job import Job
from wildfilter.formats.heritrix.regexes import whole_url
from wildfilter.formats.heritrix.rules import HOP_LIMITS, PACKAGE, check_properties, read_rule
from wildfilter.formats.heritrix.views import MAX_URL_LENGTH, OVERLONG, SURT
from wildfilter.model.document import Document
from wildfilter.model.nodes import ANYTHING, Const, FirstMatch, Operand, Rule, negation, operands_in
from wildfilter.model.reading import Reading

_PRESELECTOR = "org.archive.crawler.prefetch.Preselector"


def read(reading: Reading) -> Document:
    job = Job(reading)
    if "scope" not in job.beans.named:
        hint = "give the job's whole crawler-beans.cxml"
        raise ParseError("there is no bean named 'scope'", job.beans.root.place, hint)
    scope = job.beans.bean(job.beans.named["scope"])
    rules: list[Rule] = []
    for bean in reversed(list(_rule_beans(scope, (), job))):
        with reading.recovering():
            own = list(read_rule(bean, job))
            if any(rule.accept for rule in own):
                # It overrules the earlier hop limits, so those cannot travel as a depth.
                job.hop_limits = [replace(each, depth=None) for each in job.hop_limits]
            rules += own
    for bean in _preselectors(job):
        rules += _preselector_rules(bean, job)
    _check_sheets(job)
    if not reading.errors:
        job.record_seeds()
    _add_notes(scope.place, job)
    reading.reaches += job.hop_limits
    return reading.finish(surts.with_sites(_rule_list(rules, reading)))


def _rule_beans(bean: Bean, parents: tuple[Bean, ...], job: Job) -> Iterator[Bean]:
    """Yield the rules in force, last first.

    The last opinion wins, so sequences are flattened, and a repeated rule counts only at the end.
    """
    if bean in parents or len(parents) > MAX_DEPTH:
        raise ParseError("this sequence contains itself, or is nested too deeply", bean.place)
    if not job.visit(bean):
        return
    if bean.class_name != f"{PACKAGE}.DecideRuleSequence":
        yield bean
        return
    check_properties(bean)
    for item in reversed(job.beans.list_of(bean, "rules")):
        with job.reading.recovering():
            yield from _rule_beans(job.beans.bean(item), (*parents, bean), job)


def _rule_list(rules: list[Rule], reading: Reading) -> FirstMatch:
    """Build the list in which the last rule wins. An opening catch-all becomes its default."""
    source, default = reading.text.source, False
    reason = implied(source, "no rule has an opinion, and only ACCEPT is crawled")
    if rules and rules[0].when == Const(True):
        rules, default, reason = rules[1:], rules[0].accept, rules[0].span
    overlong = implied(source, f"it has over {MAX_URL_LENGTH:,} characters")
    rules = [Rule(False, Operand(ANYTHING, OVERLONG, overlong), overlong), *reversed(rules)]
    listing = FirstMatch(
        tuple(rules), default, reason, "last", allows_redundancy=True, has_open_default=True
    )
    if any(each.view == SURT for rule in rules if rule.accept for each in operands_in(rule.when)):
        return replace(listing, no_match="no seed or prefix covers the URL")
    return listing


def _preselectors(job: Job) -> Iterator[Bean]:
    """Yield the Preselectors in force. They drop URLs in scope, just before those are fetched."""
    chains = job.beans.of_kind("FetchChain")
    processors = [item for chain in chains for item in job.beans.list_of(chain, "processors")]
    for item in processors if chains else job.beans.declared:
        if job.beans.class_of(item) == _PRESELECTOR and job.visit(bean := job.beans.bean(item)):
            yield bean


def _preselector_rules(bean: Bean, job: Job) -> list[Rule]:
    rules = []
    if job.beans.flag(bean, "blockAll", False):
        rules.append(Rule(False, Const(True, bean.place), bean.place))
    if (block := job.beans.text_of(bean, "blockByRegex")) and block.text:
        rules.append(Rule(False, whole_url(block, job.reading), block))
    if (allow := job.beans.text_of(bean, "allowByRegex")) and allow.text:
        rules.append(Rule(False, negation(whole_url(allow, job.reading)), allow))
    if rules and "shouldProcessRule" in bean.properties:
        hint = f"leave it out with {without_option(bean.name or bean.kind)}"
        raise ParseError("a Preselector's shouldProcessRule is unsupported", bean.place, hint)
    return rules


def _check_sheets(job: Job) -> None:
    """Refuse a sheet in use that changes a rule. A sheet overrides settings for some sites."""
    names = {bean.name for bean in job.visited}
    sheets = dict.fromkeys(
        job.beans.text(item).text.strip()
        for association in job.beans.of_kind("SheetAssociation")
        for item in job.beans.list_of(association, "targetSheetNames")
    )
    for sheet in sheets:
        if element := job.beans.named.get(sheet):
            with job.reading.recovering():
                _check_sheet(job.beans.bean(element), names, job)


def _check_sheet(sheet: Bean, rule_names: set[str], job: Job) -> None:
    table = job.beans.followed(sheet.properties.get("map", sheet.place))
    for entry in [] if isinstance(table, Span) else table.children:
        key = entry.attributes.get("key")
        if not key or key.text.partition(".")[0] not in rule_names:
            continue
        if key.text.endswith(HOP_LIMITS):
            job.undecided.append(f"hops, which the sheet {sheet.name} changes")
            if key.text.endswith("maxHops"):
                job.hop_limits = [replace(each, depth=None) for each in job.hop_limits]
        elif not key.text.endswith(".recheckScope") and not job.is_left_out(sheet):
            message = f"the sheet {sheet.name} changes the scope for some URLs: unsupported"
            hint = f"leave it out with {without_option(sheet.name)}, or say it with rules"
            raise ParseError(message, key, hint)


def _add_notes(place: Span, job: Job) -> None:
    if job.undecided:
        limits = "; ".join(dict.fromkeys(job.undecided))
        message = f"the scope also has rules for what a URL does not tell: {limits}"
        job.reading.warn("undecided", place, message, "check those in the crawl's log")
    for name in job.without:
        if name not in job.left_out and job.reading.parent is None:
            message = f"{without_option(name)} leaves out nothing: no rule has that class or name"
            job.reading.warn("unknown-key", place, message, "check its spelling")
