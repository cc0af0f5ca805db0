"""The bean `scope` of a job, as it judges an ordinary link on a seed page."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Severity, finding
from wildfilter.base.source import Span, excerpt, implied
from wildfilter.engine.matching.reference import evaluate
from wildfilter.formats.heritrix import sources, surts
from wildfilter.formats.heritrix.beans import Bean, Beans
from wildfilter.formats.heritrix.regexes import PRESETS, built_in, whole, whole_url
from wildfilter.formats.heritrix.views import MAX_URL_LENGTH, OVERLONG
from wildfilter.model.document import Document, Reach
from wildfilter.model.nodes import (
    ANYTHING,
    Const,
    FirstMatch,
    Node,
    Operand,
    Rule,
    all_of,
    any_of,
    negation,
)
from wildfilter.model.reading import Reading

PACKAGE = "org.archive.modules.deciderules"

_DEEPEST = 50
_PRESELECTOR = "org.archive.crawler.prefetch.Preselector"
_SCHEMES = ("http", "https", "ftp", "sftp", "dns", "whois")
_HOP_LIMITS = ("maxHops", "maxTransHops", "maxSpeculativeHops")
_PROPERTIES = {
    *("enabled", "decision", "comment", "rules", "logToFile", "logExtraInfo", "loggerModule"),
    *("regex", "regexList", "listLogicalOr", "timeoutPerRegexSeconds", "usePreset", "schemes"),
    *("seeds", "seedsAsSurtPrefixes", "surtsSource", "surtsSourceFile", "surtsDumpFile"),
    *("alsoCheckVia", "maxRepetitions", "maxPathDepth", "serverCache", *_HOP_LIMITS),
}
_ALWAYS = {"Accept": "ACCEPT", "Reject": "REJECT"}
_REJECTING = ("TooManyHops", "TooManyPathSegments", "PathologicalPath", "SchemeNotInSet")
#: Rules that have no opinion on an ordinary link, and what they do judge.
_NOT_FOR_LINKS = {
    "Transclusion": "embeds and redirects",
    "PrerequisiteAccept": "prerequisites such as robots.txt",
    "SeedAccept": "seeds",
}
_WIDENINGS = {"OnHosts": surts.as_host, "OnDomains": surts.as_domain}
_EXTENTS: dict[str, Literal["folder", "host", "wider"]] = {
    "SurtPrefixed": "folder",
    "OnHosts": "host",
    "OnDomains": "wider",
}
_NEGATED = (
    *("NotMatchesRegex", "NotMatchesListRegex", "NotMatchesFilePattern"),
    *("NotSurtPrefixed", "NotOnHosts", "NotOnDomains", "ContentTypeNotMatchesRegex"),
)


def read(reading: Reading) -> Document:
    beans = Beans(reading)
    if "scope" not in beans.named:
        hint = "give the job's whole crawler-beans.cxml"
        raise ParseError("there is no bean named 'scope'", beans.root.place, hint)
    scope, bean = _Scope(beans), beans.bean(beans.named["scope"])
    scope.add(bean)
    scope.add_preselectors()
    scope.check_sheets()
    scope.add_notes(bean.place)
    rules, default = scope.rules, False
    reason = implied(reading.text.source, "no rule has an opinion, and only ACCEPT is crawled")
    if rules and rules[0].when == Const(True):
        rules, default, reason = rules[1:], rules[0].accept, rules[0].span
    if default and scope.hop_limit and not reading.reaches:
        why = "only the number of hops keeps this crawl from the whole web"
        reading.reaches.append(Reach(scope.hop_limit, why, "wider"))
    overlong = implied(reading.text.source, f"it has over {MAX_URL_LENGTH:,} characters")
    rules.append(Rule(False, Operand(ANYTHING, OVERLONG, overlong), overlong))
    # An error in what several rules share has been met once for each of them.
    reading.errors = list({str(error): error for error in reading.errors}.values())
    listing = FirstMatch(tuple(reversed(rules)), default, reason, "last", allows_redundancy=True)
    return reading.finish(surts.with_sites(listing))


class _Scope:
    """Collects the rules in their order. Since the last opinion wins, sequences are flattened."""

    def __init__(self, beans: Beans) -> None:
        self.beans, self.reading = beans, beans.reading
        self.without: tuple[str, ...] = self.reading.options.get("without", ())
        self.rules: list[Rule] = []
        self.visited: set[Bean] = set()
        self.hop_limit: Span | None = None
        self.left_out: set[str] = set()  # the names in `without` that were found
        self.undecided: list[str] = []  # what the rules judge that a URL does not tell

    def add(self, scope: Bean) -> None:
        for bean in reversed(list(self._last_first(scope, ()))):
            with self.reading.recovering():
                self._add_rule(bean)

    def _last_first(self, bean: Bean, around: tuple[Bean, ...]) -> Iterator[Bean]:
        """The rules in force, last first. A repeated rule decides only at its last place."""
        if bean in around or len(around) > _DEEPEST:
            raise ParseError("this sequence contains itself, or is nested too deeply", bean.place)
        if bean in self.visited or not self._is_in_force(bean):
            return
        if bean.class_name != f"{PACKAGE}.DecideRuleSequence":
            yield bean
            return
        self._check_properties(bean)
        for item in reversed(self.beans.list_of(bean, "rules")):
            with self.reading.recovering():
                yield from self._last_first(self.beans.bean(item), (*around, bean))

    def add_preselectors(self) -> None:
        """A Preselector drops URLs that the scope let in, just before they are fetched."""
        chains = self.beans.of_kind("FetchChain")
        processors = [item for chain in chains for item in self.beans.list_of(chain, "processors")]
        for item in processors if chains else self.beans.root.children:
            if self.beans.class_of(item) == _PRESELECTOR:
                bean = self.beans.bean(item)
                if bean not in self.visited and self._is_in_force(bean):
                    self.rules += self._blocks(bean)

    def _blocks(self, bean: Bean) -> list[Rule]:
        rules = []
        if self.beans.flag(bean, "blockAll", False):
            rules.append(Rule(False, Const(True, bean.place), bean.place))
        if (block := self.beans.text_of(bean, "blockByRegex")) and block.text:
            rules.append(Rule(False, whole_url(block, self.reading), block))
        if (allow := self.beans.text_of(bean, "allowByRegex")) and allow.text:
            rules.append(Rule(False, negation(whole_url(allow, self.reading)), allow))
        if rules and "shouldProcessRule" in bean.properties:
            hint = f"leave it out with --without {bean.name or bean.kind}"
            raise ParseError("a Preselector's shouldProcessRule is unsupported", bean.place, hint)
        return rules

    def _is_in_force(self, bean: Bean) -> bool:
        self.visited.add(bean)
        return not self._is_left_out(bean) and self.beans.flag(bean, "enabled", True)

    def check_sheets(self) -> None:
        """A sheet changes settings for some sites. Refuse one in use that changes a rule."""
        names = {bean.name for bean in self.visited}
        sheets = dict.fromkeys(
            self.beans.text(item).text.strip()
            for association in self.beans.of_kind("SheetAssociation")
            for item in self.beans.list_of(association, "targetSheetNames")
        )
        for sheet in sheets:
            if element := self.beans.named.get(sheet):
                with self.reading.recovering():
                    self._check_sheet(self.beans.bean(element), names)

    def add_notes(self, place: Span) -> None:
        if self.undecided:
            message = (
                "this judges an ordinary link on a seed page; the scope also has rules for what "
                f"a URL does not tell: {'; '.join(dict.fromkeys(self.undecided))}"
            )
            self._say("undecided", place, message, "check those in the crawl's log", "note")
        for name in self.without:
            if name not in self.left_out and self.reading.parent is None:
                message = f"--without {name} leaves out nothing: no rule has that class or name"
                self._say("unread-property", place, message, "check its spelling")

    def _check_sheet(self, sheet: Bean, rule_names: set[str]) -> None:
        table = self.beans.followed(sheet.properties.get("map", sheet.place))
        for entry in [] if isinstance(table, Span) else table.children:
            key = entry.attributes.get("key")
            if not key or key.text.partition(".")[0] not in rule_names:
                continue
            if key.text.endswith(_HOP_LIMITS):
                self.undecided.append(f"hops, which the sheet {sheet.name} changes")
            elif not key.text.endswith(".recheckScope") and not self._is_left_out(sheet):
                message = f"the sheet {sheet.name} changes the scope for some URLs: unsupported"
                hint = f"leave it out with --without {sheet.name}, or say it with rules"
                raise ParseError(message, key, hint)

    def _is_left_out(self, bean: Bean) -> bool:
        return self._leaves_out(bean.place, bean.name, bean.kind, bean.class_name)

    def _leaves_out(self, place: Span, *known_as: str) -> bool:
        names = set(known_as).intersection(self.without)
        if names:
            self.left_out |= names
            message = f"{min(names)} is left out, so the crawl may decide otherwise"
            self._say("undecided", place, message, "check its effect by hand", "note")
        return bool(names)

    def _add_rule(self, bean: Bean) -> None:
        kind = bean.kind.removesuffix("DecideRule")
        is_negated = kind in _NEGATED
        plain_kind = kind.replace("Not", "") if is_negated else kind
        reader = _READERS.get(plain_kind)
        if not reader or not bean.class_name.startswith(PACKAGE):
            hint = f"leave it out with --without {bean.name or bean.kind}"
            message = f"the rule {excerpt(bean.class_name)} is of a class that is unsupported"
            raise ParseError(message, bean.place, hint)
        self._check_properties(bean)
        if kind == "NotMatchesRegex" and not bean.arguments:
            message = "Heritrix cannot build a NotMatchesRegexDecideRule without a constructor-arg"
            raise ParseError(message, bean.place, 'add <constructor-arg value="any name"/>')
        if (decision := self._decision(bean)) == "NONE":
            return
        conditions = list(reader(self, bean, plain_kind))
        if is_negated:
            if not conditions and kind != "ContentTypeNotMatchesRegex":
                message = f"{bean.kind} has nothing to match, so it applies to every URL"
                self._say("empty-list", bean.place, message, "give it entries, or remove it")
            conditions = [negation(any_of(conditions))]
        for when in conditions:
            place = when.span if isinstance(when, Operand) else bean.place
            self.rules.append(Rule(decision == "ACCEPT", when, place))

    # Each of the readers below yields the conditions under which a rule gives its decision.

    def _always(self, bean: Bean, kind: str) -> Iterator[Node]:
        yield Const(True, bean.place)

    def _never(self, bean: Bean, kind: str) -> Iterator[Node]:
        self.undecided.append(_NOT_FOR_LINKS[kind])
        yield from ()

    def _hops(self, bean: Bean, kind: str) -> Iterator[Node]:
        most = self.beans.number(bean, "maxHops", 20)
        self.undecided.append(f"hops past {most}")
        self.hop_limit = bean.place
        if most < 1:
            yield Const(True, bean.place)

    def _regex_on_link(self, bean: Bean, kind: str) -> Iterator[Node]:
        """Every link on a seed page has the hop path L, and no content type yet."""
        is_hops = kind.startswith("Hops")
        self.undecided.append("the path of hops" if is_hops else "the content type")
        pattern = self.beans.text_of(bean, "regex") or bean.place.holding(".")
        if evaluate(Operand(whole(pattern)), "L" if is_hops else "unknown"):
            yield Const(True, bean.place)

    def _regexes(self, bean: Bean, kind: str) -> Iterator[Node]:
        right, wrong = ("regexList", "regex") if "List" in kind else ("regex", "regexList")
        if wrong in bean.properties:
            raise ParseError(f"{bean.kind} has no property {wrong}", bean.place, f"use {right}")
        written = self.beans.list_of(bean, "regexList")
        if "regex" in bean.properties:
            written = [bean.properties["regex"]]
        operands = []
        for each in written:
            with self.reading.recovering():
                operands.append(whole_url(self.beans.text(each), self.reading))
        if operands and "decision" not in bean.properties:
            message = f"{bean.kind} has no decision, so it accepts, on any site"
            self._say("implied-decision", bean.place, message, "set decision to REJECT or ACCEPT")
        if self.beans.flag(bean, "listLogicalOr", True):
            yield from operands
        elif operands:
            yield all_of(operands)

    def _file_pattern(self, bean: Bean, kind: str) -> Iterator[Node]:
        preset = self.beans.choice(bean, "usePreset", "ALL", (*PRESETS, "CUSTOM"))
        if preset == "CUSTOM":
            yield from self._regexes(bean, kind)
            return
        if unread := self.beans.text_of(bean, "regex"):
            message = f"the preset is {preset}, so this regex is never used"
            self._say("unread-property", unread, message, "set usePreset to CUSTOM")
        yield built_in(rf"(?i)\.(?:{PRESETS[preset]})\z", bean.place)

    def _repetitions(self, bean: Bean, kind: str) -> Iterator[Node]:
        most = self.beans.number(bean, "maxRepetitions", 2, least=1)
        if most < MAX_URL_LENGTH:  # a higher limit switches the rule off
            yield built_in("/(.*?/)" + r"\1" * most, bean.place)

    def _segments(self, bean: Bean, kind: str) -> Iterator[Node]:
        most = self.beans.number(bean, "maxPathDepth", 20, least=0)
        if most < MAX_URL_LENGTH:
            yield built_in(rf"^[^/?]*//(?:[^/?]*/){{{most + 1}}}", bean.place)

    def _schemes(self, bean: Bean, kind: str) -> Iterator[Node]:
        names = [self.beans.text(item).text for item in self.beans.list_of(bean, "schemes")]
        schemes = map(re.escape, names if "schemes" in bean.properties else _SCHEMES)
        yield built_in(f"^(?!(?:{'|'.join(schemes)}):)", bean.place)

    def _prefixes(self, bean: Bean, kind: str) -> Iterator[Node]:
        if self.beans.flag(bean, "alsoCheckVia", False):
            message = "alsoCheckVia is unsupported: it judges a link by the page that it is on"
            raise ParseError(message, bean.place, "set it to false, to judge the URL itself")
        accepts = self._decision(bean) == "ACCEPT"
        is_negated = bean.kind.startswith("Not")
        prefixes = self._listed_prefixes(bean)
        if self.beans.flag(bean, "seedsAsSurtPrefixes", True):
            if accepts != is_negated:  # lying below a seed lets a URL in
                self.undecided.append("a seed's redirect target, which by default becomes a seed")
                if self._leaves_out(self.beans.root.place, "seeds"):
                    extent = "wider" if prefixes else _EXTENTS[kind]
                    reason = "the scope comes from the seeds, which are left out"
                    self.reading.reaches.append(Reach(bean.place, reason, extent))
                    yield Const(True, bean.place)
                    return
            elif self._seeds.implied and not accepts:
                message = "this rule also rejects all that lies below the seeds"
                self._say("seed-prefix", bean.place, message, "set seedsAsSurtPrefixes to false")
            prefixes = self._seeds.implied + prefixes
        if kind in _WIDENINGS:
            prefixes = [_WIDENINGS[kind](each) for each in prefixes]
        # The marked lines of the seeds arrive later, and are never widened.
        prefixes += self._seeds.accepted if accepts else self._seeds.rejected
        for prefix in prefixes:
            self.beans.reuse.count(prefix.span)
        # Several seeds often give one prefix, and the first stands for all. The order does not
        # matter, so they go in backwards, to be shown in the file's order.
        first_of_each = {prefix.text: prefix for prefix in reversed(prefixes)}
        yield from map(surts.operand_of, first_of_each.values())

    def _listed_prefixes(self, bean: Bean) -> list[surts.Prefix]:
        is_file = "surtsSourceFile" in bean.properties
        if not (written := bean.properties.get("surtsSourceFile" if is_file else "surtsSource")):
            return []
        text, is_path = sources.source_of(self.beans, written, is_file)
        if is_path:
            if self._leaves_out(text, text.text):
                return []
            way_round = f"count it as empty with --without {excerpt(text.text)}"
            text = sources.file_text(text, way_round, self.reading)
            self.beans.reuse.count(text)
        return surts.read_prefixes(text, self.reading)

    @cached_property
    def _seeds(self) -> surts.Seeds:
        if self._leaves_out(self.beans.root.place, "seeds"):
            return surts.Seeds()
        return surts.read_seeds(sources.seeds_text(self.beans), self.reading)

    def _check_properties(self, bean: Bean) -> None:
        for name in bean.properties:
            if name not in _PROPERTIES and not name.startswith("surtsDumpFile."):
                message = f"the property '{excerpt(name)}' of {bean.kind} is unknown"
                raise ParseError(message, bean.place, "check its spelling")

    def _decision(self, bean: Bean) -> str:
        kind = bean.kind.removesuffix("DecideRule")
        default = "REJECT" if kind in _REJECTING else _ALWAYS.get(kind, "ACCEPT")
        return self.beans.choice(bean, "decision", default, ("ACCEPT", "REJECT", "NONE"))

    def _say(
        self, code: str, place: Span, message: str, fix: str, severity: Severity = "warning"
    ) -> None:
        self.reading.findings.append(finding(code, place, message, fix, severity=severity))


#: By the name of a rule's class, without "DecideRule" and without the "Not" of a negated twin.
_READERS: dict[str, Callable[[_Scope, Bean, str], Iterator[Node]]] = {
    **dict.fromkeys(_ALWAYS, _Scope._always),
    **dict.fromkeys(_NOT_FOR_LINKS, _Scope._never),
    **dict.fromkeys(("SurtPrefixed", *_WIDENINGS), _Scope._prefixes),
    "MatchesRegex": _Scope._regexes,
    "MatchesListRegex": _Scope._regexes,
    "MatchesFilePattern": _Scope._file_pattern,
    "HopsPathMatchesRegex": _Scope._regex_on_link,
    "ContentTypeMatchesRegex": _Scope._regex_on_link,
    "PathologicalPath": _Scope._repetitions,
    "TooManyPathSegments": _Scope._segments,
    "TooManyHops": _Scope._hops,
    "SchemeNotInSet": _Scope._schemes,
}
