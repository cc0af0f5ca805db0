"""Each class of decide rule, as the conditions under which it gives its decision on a link."""

import re
from collections.abc import Callable, Iterator

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import without_option
from wildfilter.base.source import Span, excerpt
from wildfilter.engine.matching.reference import evaluate
from wildfilter.formats.heritrix import surts
from wildfilter.formats.heritrix.beans import Bean
from wildfilter.formats.heritrix.job import Job
from wildfilter.formats.heritrix.regexes import PRESETS, built_in, whole, whole_url
from wildfilter.formats.heritrix.views import MAX_URL_LENGTH, domain_of
from wildfilter.model.document import Extent, Reach, depth_limit
from wildfilter.model.nodes import Const, Glob, Node, Operand, Rule, all_of, any_of, negation

PACKAGE = "org.archive.modules.deciderules"
HOP_LIMITS = ("maxHops", "maxTransHops", "maxSpeculativeHops")

_SCHEMES = ("http", "https", "ftp", "sftp", "dns", "whois")
_PROPERTIES = {
    *("enabled", "decision", "comment", "rules", "logToFile", "logExtraInfo", "loggerModule"),
    *("regex", "regexList", "listLogicalOr", "timeoutPerRegexSeconds", "usePreset", "schemes"),
    *("seeds", "seedsAsSurtPrefixes", "surtsSource", "surtsSourceFile", "surtsDumpFile"),
    *("alsoCheckVia", "maxRepetitions", "maxPathDepth", "serverCache", *HOP_LIMITS),
}
_ALWAYS = {"Accept": "ACCEPT", "Reject": "REJECT"}
_REJECTING = ("TooManyHops", "TooManyPathSegments", "PathologicalPath", "SchemeNotInSet")
#: Rules for embeds, prerequisites and seeds, which have no opinion on an ordinary link.
_NOT_FOR_LINKS = ("Transclusion", "PrerequisiteAccept", "SeedAccept")
_STOCK_HOPS = 20
_WIDENINGS = {"OnHosts": surts.as_host, "OnDomains": surts.as_domain}
_NEGATED = (
    *("NotMatchesRegex", "NotMatchesListRegex", "NotMatchesFilePattern"),
    *("NotSurtPrefixed", "NotOnHosts", "NotOnDomains", "ContentTypeNotMatchesRegex"),
)
_EXTENTS: dict[str, Extent] = {"SurtPrefixed": "folder", "OnHosts": "host", "OnDomains": "wider"}
#: What the rules that have no pattern to show find in a URL.
_MEANINGS = {
    "PathologicalPath": "found a path segment that repeats more often than maxRepetitions allows",
    "TooManyPathSegments": "found more path segments than maxPathDepth allows",
    "SchemeNotInSet": "found a scheme that is not among its schemes",
}


def read_rule(bean: Bean, job: Job) -> Iterator[Rule]:
    """Yield a rule of the model for each condition of a decide rule."""
    kind = bean.kind.removesuffix("DecideRule")
    is_negated = kind in _NEGATED
    plain_kind = kind.replace("Not", "") if is_negated else kind
    reader = _READERS.get(plain_kind)
    if not reader or not bean.class_name.startswith(PACKAGE):
        hint = f"leave it out with {without_option(bean.name or bean.kind)}"
        message = f"the rule {excerpt(bean.class_name)} is of a class that is unsupported"
        raise ParseError(message, bean.place, hint)
    check_properties(bean)
    if kind == "NotMatchesRegex" and not bean.arguments:
        message = "Heritrix cannot build a NotMatchesRegexDecideRule without a constructor-arg"
        raise ParseError(message, bean.place, 'add <constructor-arg value="any name"/>')
    if (decision := _decision(bean, job)) == "NONE":
        return
    conditions = list(reader(bean, plain_kind, job))
    if is_negated:
        if not conditions and kind != "ContentTypeNotMatchesRegex":
            message = f"{bean.kind} has nothing to match, so it applies to every URL"
            job.reading.warn("empty-list", bean.place, message, "give it entries, or remove it")
        conditions = [negation(any_of(conditions))]
    seeds = {each.span for each in job.seeds.implied} if plain_kind in _EXTENTS else set()
    for when in conditions:
        place = when.span if isinstance(when, Operand) else bean.place
        meaning = _MEANINGS.get(kind, "")
        if plain_kind in _EXTENTS:
            meaning = _prefix_meaning(when, bean, seeds)
        yield Rule(decision == "ACCEPT", when, place, meaning=meaning)


def _prefix_meaning(when: Node, bean: Bean, seeds: set[Span]) -> str:
    """Say whether an entry is a seed, and how far its prefix reaches."""
    if not isinstance(when, Operand) or not isinstance(when.test, Glob):
        is_negated = bean.kind.startswith("Not")
        return "applies to all that its seeds and prefixes do not cover" if is_negated else ""
    start, closed, path = str(when.test.pieces[0]).partition(")")
    if not (host := domain_of(start.partition("://(")[2])):
        return ""
    reach = f"{host} and its subdomains"
    if closed:
        reach = f"the whole host {host}" if path in ("", "/") else f"all of {excerpt(path)}"
    if bean.kind.startswith("On"):
        reach += f", under {bean.kind}"
    elif surts.CUT_SHORT.fullmatch(when.span.text):
        reach += ", for want of a closing slash"
    return f"is a {'seed' if when.span in seeds else 'prefix'} that covers {reach}"


def check_properties(bean: Bean) -> None:
    """Refuse a property that no decide rule has."""
    for name in bean.properties:
        if name not in _PROPERTIES and not name.startswith("surtsDumpFile."):
            message = f"the property '{excerpt(name)}' of {bean.kind} is unknown"
            raise ParseError(message, bean.place, "check its spelling")


def _decision(bean: Bean, job: Job) -> str:
    kind = bean.kind.removesuffix("DecideRule")
    default = "REJECT" if kind in _REJECTING else _ALWAYS.get(kind, "ACCEPT")
    return job.beans.choice(bean, "decision", default, ("ACCEPT", "REJECT", "NONE"))


def _always(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    yield Const(True, bean.place)


def _never(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    yield from ()


def _hops(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    """Record the limit. Only one below 1 decides a link on a seed page."""
    depth = None
    if job.beans.is_computed(bean, "maxHops") and not _may_allow_no_hop(bean, job):
        job.undecided.append("hops past a limit that Spring works out")
    else:
        depth = max(job.beans.number(bean, "maxHops", _STOCK_HOPS), 0)
        if depth != _STOCK_HOPS:
            job.undecided.append(f"hops past {depth}")
    if job.beans.is_computed(bean, "enabled"):
        if depth == 0:
            job.beans.text_of(bean, "enabled")  # now it decides, so this refuses it
        depth = None
    if _decision(bean, job) == "REJECT":
        job.hop_limits.append(depth_limit(bean.place, depth))
    if depth == 0:
        yield Const(True, bean.place)


def _may_allow_no_hop(bean: Bean, job: Job) -> bool:
    """Return whether a computed limit falls back to less than 1, as in `${hops:0}`."""
    value = job.beans.followed(bean.properties["maxHops"])
    return isinstance(value, Span) and bool(re.search(r"[:{]\s*'?(?:0+|-\d+)'?\s*\}", value.text))


def _regex_on_link(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    """Test the hop path or the content type. For a link on a seed page, they are L and unknown."""
    is_hops = kind.startswith("Hops")
    job.undecided.append("the path of hops" if is_hops else "the content type")
    pattern = job.beans.text_of(bean, "regex") or bean.place.holding(".")
    if evaluate(Operand(whole(pattern)), "L" if is_hops else "unknown"):
        yield Const(True, bean.place)


def _regexes(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    right, wrong = ("regexList", "regex") if "List" in kind else ("regex", "regexList")
    if wrong in bean.properties:
        raise ParseError(f"{bean.kind} has no property {wrong}", bean.place, f"use {right}")
    written = job.beans.list_of(bean, "regexList")
    if "regex" in bean.properties:
        written = [bean.properties["regex"]]
    operands = []
    for each in written:
        with job.reading.recovering():
            operands.append(whole_url(job.beans.text(each), job.reading))
    if operands and "decision" not in bean.properties:
        message = f"{bean.kind} has no decision, so it accepts, on any site"
        fix = "set decision to REJECT or ACCEPT"
        job.reading.warn("implied-decision", bean.place, message, fix)
    if job.beans.flag(bean, "listLogicalOr", True):
        yield from operands
    elif operands:
        yield all_of(operands)


def _file_pattern(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    preset = job.beans.choice(bean, "usePreset", "ALL", (*PRESETS, "CUSTOM"))
    if preset == "CUSTOM":
        yield from _regexes(bean, kind, job)
        return
    if unread := job.beans.text_of(bean, "regex"):
        message = f"the preset is {preset}, so this regex is never used"
        job.reading.warn("unknown-key", unread, message, "set usePreset to CUSTOM")
    yield built_in(rf"(?i)\.(?:{PRESETS[preset]})\z", bean.place)


def _repetitions(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    maximum = job.beans.number(bean, "maxRepetitions", 2, minimum=1)
    if maximum < MAX_URL_LENGTH:  # a higher limit switches the rule off
        yield built_in("/(.*?/)" + r"\1" * maximum, bean.place)


def _segments(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    maximum = job.beans.number(bean, "maxPathDepth", 20, minimum=0)
    if maximum < MAX_URL_LENGTH:
        yield built_in(rf"^[^/?]*//(?:[^/?]*/){{{maximum + 1}}}", bean.place)


def _schemes(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    names = [job.beans.text(item).text for item in job.beans.list_of(bean, "schemes")]
    schemes = map(re.escape, names if "schemes" in bean.properties else _SCHEMES)
    yield built_in(f"^(?!(?:{'|'.join(schemes)}):)", bean.place)


def _prefixes(bean: Bean, kind: str, job: Job) -> Iterator[Node]:
    if job.beans.flag(bean, "alsoCheckVia", False):
        message = "alsoCheckVia is unsupported: it judges a link by the page that it is on"
        raise ParseError(message, bean.place, "set it to false, to judge the URL itself")
    accepts = _decision(bean, job) == "ACCEPT"
    is_negated = bean.kind.startswith("Not")
    prefixes = job.listed_prefixes(bean)
    if job.beans.flag(bean, "seedsAsSurtPrefixes", True):
        if accepts != is_negated:  # lying below a seed lets a URL in
            if job.leaves_out_seeds():
                extent = "wider" if prefixes else _EXTENTS[kind]
                reason = "the scope comes from the seeds, which are left out"
                job.reading.reaches.append(Reach(bean.place, reason, extent))
                yield Const(True, bean.place)
                return
        elif job.seeds.implied and not accepts:
            message = "this rule also rejects all that lies below the seeds"
            job.reading.warn("seed-prefix", bean.place, message, "set seedsAsSurtPrefixes to false")
        prefixes = job.seeds.implied + prefixes
    if kind in _WIDENINGS:
        prefixes = [_WIDENINGS[kind](each) for each in prefixes]
    # The marked lines of the seeds arrive later, and are never widened.
    prefixes += job.seeds.accepted if accepts else job.seeds.rejected
    if kind not in _WIDENINGS:
        job.reading.findings += surts.cut_prefixes(prefixes, is_ban=accepts == is_negated)
    for prefix in prefixes:
        job.beans.reuse.count(prefix.span)
    # Several seeds often give one prefix, and the first stands for all. The order does not
    # matter, so they go in backwards, to be shown in the file's order.
    first_of_each = {prefix.text: prefix for prefix in reversed(prefixes)}
    yield from map(surts.operand_of, first_of_each.values())


#: By the name of a rule's class, without "DecideRule" and without the "Not" of a negated twin.
_READERS: dict[str, Callable[[Bean, str, Job], Iterator[Node]]] = {
    **dict.fromkeys(_ALWAYS, _always),
    **dict.fromkeys(_NOT_FOR_LINKS, _never),
    **dict.fromkeys(("SurtPrefixed", *_WIDENINGS), _prefixes),
    "MatchesRegex": _regexes,
    "MatchesListRegex": _regexes,
    "MatchesFilePattern": _file_pattern,
    "HopsPathMatchesRegex": _regex_on_link,
    "ContentTypeMatchesRegex": _regex_on_link,
    "PathologicalPath": _repetitions,
    "TooManyPathSegments": _segments,
    "TooManyHops": _hops,
    "SchemeNotInSet": _schemes,
}
