"""Rules that never fire, or whose firing changes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from wildfilter.base.edits import replace_span
from wildfilter.base.findings import Autofix, Cause, Finding, finding
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.reason import describe, listed
from wildfilter.engine.proving.coverage import Coverage, cover, is_catch_all
from wildfilter.engine.proving.examples import sample_of, witness
from wildfilter.engine.proving.prover import Undecided
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.logic import start_of, starts_clash
from wildfilter.linting.context import Context
from wildfilter.linting.shadowing import Redundancy, keeping_shadowed
from wildfilter.model.as_regex import subject_tree
from wildfilter.model.comments import with_comment
from wildfilter.model.host_names import hosts_in
from wildfilter.model.nodes import FirstMatch, Glob, Node, Not, Operand, Regex
from wildfilter.regexes.samples import sample
from wildfilter.regexes.tree import EMPTY, Repeat, Tree, transform

_DEAD = "# never fires: "


def rule_findings(context: Context, listing: FirstMatch) -> Iterator[Finding]:
    """Report the dead and the pointless rules of a list."""
    checker = _RuleChecker(context, listing)
    found: list[Redundancy] = []
    for at, rule in enumerate(listing.rules):
        if rule.span.is_written:
            with context.checking(rule.span):
                # An empty cover means that the rule matches nothing, which is another finding.
                if earlier := checker.coverage.cover_of(at):
                    if dead := checker.dead_rule(at, earlier):
                        found.append((dead, at, earlier))
                elif pointless := checker.pointless_rule(at):
                    yield pointless
    yield from keeping_shadowed(found, checker.tests)


class _RuleChecker:
    """Checks the rules of one list, by index."""

    def __init__(self, context: Context, listing: FirstMatch) -> None:
        self.finder, self.start_urls = context.finder, context.start_urls
        self.limits, self.comments = context.limits, context.comments
        self.listing, self.rules = listing, listing.rules
        self.coverage = Coverage(context.finder, listing)
        self.tests = self.coverage.tests
        self.starts = [start_of(test) for test in self.tests]
        self.catch_alls = [at for at, test in enumerate(self.tests) if is_catch_all(test)]

    @cached_property
    def is_from_settings(self) -> bool:
        """Whether the rules come from settings, whose order is not the author's to choose."""
        return self.listing.allows_redundancy and self.listing.winner != "longest"

    def dead_rule(self, at: int, earlier: list[int]) -> Finding | None:
        """Report a rule whose URLs are all taken by the `earlier` ones."""
        rule = self.rules[at]
        is_agreed = all(self.rules[other].accept == rule.accept for other in earlier)
        is_seed = rule.span in self.start_urls
        sources = {self.rules[each].span.source for each in (at, *earlier)}
        if is_agreed and (is_seed or sources != {self.listing.span.source}):
            return None  # a seed starts the crawl too, and another file may hold others tomorrow
        if any(self.rules[each].span in self.limits for each in (at, *earlier)):
            return None  # a depth of 0 is meant to overrule the rest
        names_file = len({each.name for each in sources}) > 1
        names = listed([_name(self.rules[other].span, names_file) for other in earlier], "and")
        verb = "matches" if len(earlier) == 1 else "together match"
        fix = f"remove it ({hint})" if (hint := self.listing.removal_advice) else "remove it"
        if is_seed:
            fix = f"narrow {describe(self.rules[earlier[0]].span, names_file)}"
        elif not is_agreed:
            fix = f"{self._promotion(earlier[0])}, or {fix}"
        return finding(
            "dead-rule",
            rule.span,
            f"this rule can never fire: {names} {verb} all of its URLs first",
            fix,
            self.finder.example(rule.when),
            "warning" if is_agreed else "error",
            autofix=self._commented_out(at) if is_agreed else self._moved_up(at, earlier[0]),
            cause=self._cause(earlier[0], at) if len(earlier) == 1 else None,
        )

    def _cause(self, at: int, hidden: int) -> Cause | None:
        """Word the finding for a rule that leaves others dead.

        It is certain to be the mistake if it accepts a named host's URLs only by accident.
        """
        rule, victim = self.rules[at], self.rules[hidden]
        if not rule.span.is_written:
            return None
        message = f"this rule, {excerpt(rule.span.text, 60)}, hides"
        fix = "narrow it, or, if it is meant, remove the rules that it hides"
        if victim.span in self.start_urls:
            fix = "narrow it, so that the crawl can go on from its start URLs"
        if at in self.catch_alls and self.listing.winner != "longest":
            fix = f"move it to the {'end' if self.listing.winner == 'first' else 'start'}"
            if all(
                self.rules[n].accept for n in range(at, len(self.rules)) if n not in self.catch_alls
            ):
                fix = "to accept only what the other rules name, remove it" if rule.accept else fix
        if not (rule.accept and victim.accept and (host := _host_in(victim.when))):
            return Cause(rule.span, message, fix)
        own = _host_in(rule.when)
        if own and host.endswith(own) and host != own and not host.endswith(f".{own}"):
            fix = f"it takes any name that ends in {own}: demand a dot or a slash before that"
            return Cause(rule.span, message, fix, is_certain=True)
        is_hostless = not own and isinstance(rule.when, Operand) and bool(sample_of(rule.when))
        return Cause(rule.span, message, fix, is_hostless or at in self.catch_alls)

    def pointless_rule(self, at: int) -> Finding | None:
        """Report a rule that gives the verdict that its URLs would get without it."""
        if at in self.catch_alls or self.listing.allows_redundancy:
            return None
        rule = self.rules[at]
        end = next((self.rules[later] for later in self.catch_alls if later > at), None)
        default = end.accept if end else self.listing.default
        if default != rule.accept or self.coverage.has_effect(at):
            return None
        if not rule.accept:
            return self._nothing_to_reject(at)
        if end is None or not self.finder.find(rule.when):
            return None
        message = f"this rule is pointless: {_name(end.span)} accepts its URLs, and all others"
        fix = f"to accept only what is listed, make line {end.span.line} reject"
        example = self.finder.example(self.listing, Not(rule.when))
        return finding("pointless-accept", rule.span, message, fix, example)

    def _nothing_to_reject(self, at: int) -> Finding | None:
        test, find = self.tests[at], self.finder.find
        for other, rule in enumerate(self.rules[:at]):
            if not rule.accept or starts_clash(self.starts[other], self.starts[at]):
                continue
            first = FirstMatch(self.rules[: other + 1], False)
            # A rule that spells out a web URL meets another scheme only inside a contrived URL.
            limit = shape("^https?://") if witness(rule.when) else None
            if not find(rule.when, test, shape=limit) or self._is_exception(other, at):
                continue
            if find(rule.when, test, first):
                return finding(
                    "nothing-to-reject",
                    self.rules[at].span,
                    f"this rule has nothing to reject: {_name(rule.span)} accepts first, "
                    "and what gets past the rules above is rejected anyway",
                    self._promotion(other),
                    self.finder.example(rule.when, test, first),
                    autofix=self._moved_up(at, other),
                )
        return None

    def _is_exception(self, accepting: int, rejecting: int) -> bool:
        """Tell whether the accept rule lies wholly inside reject rules, this one among them.

        That is deliberate, and moving them all above it would leave it dead.
        """

        def rejecter(url: str) -> int | None:
            found = [n for n in self.coverage.matching(url) if not self.rules[n].accept]
            narrow = (n for n in found if n not in self.catch_alls)
            return rejecting if rejecting in found else next(narrow, None)

        rejecters = cover(self.finder, [self.tests[accepting]], self.tests, rejecter)
        return rejecters is not None and rejecting in rejecters

    def _promotion(self, rival: int) -> str:
        """Advise how to make a rule win over its rival."""
        span, winner = self.rules[rival].span, self.listing.winner
        if winner != "first":
            way = "move it after" if winner == "last" else "make it longer than"
            return f"{way} {describe(span)}"
        if self.is_from_settings:
            return f"narrow {describe(span)}, which is always tried first"
        return f"move it above line {span.line}"

    def _commented_out(self, at: int) -> Autofix | None:
        span = self.rules[at].span
        if self.is_from_settings or not span.starts_line:
            return None
        edit, comment = replace_span(span.part(0, 0), _DEAD), _DEAD + span.text.strip()
        return Autofix(f"commented out {span.text}", span.source.line(span.line), (edit,), comment)

    def _moved_up(self, at: int, above: int) -> Autofix | None:
        """Move a rule, with its comment, above a rival, unless that would leave the rival dead."""
        rule, rival = self.rules[at], self.rules[above]
        if self.listing.allows_redundancy or self.listing.winner != "first":
            return None
        for each in (rule, rival):  # a rule in a host's scope is no operand, and must stay there
            is_own_line = each.span.starts_line and each.span.quoting is Quoting.NONE
            if not (is_own_line and isinstance(each.when, Operand)):
                return None
        with suppress(Undecided):  # the finding stands without its fix
            if self.finder.find(rival.when, Not(rule.when)) is not None:
                block = whole_lines(with_comment(rule.span, self.comments))
                target = with_comment(rival.span, self.comments).part(0, 0)
                text, gap = block.text.rstrip("\r\n"), _blank_line_after(block)
                edits = (
                    replace_span(target, f"{text}\n\n" if gap else f"{text}\n"),
                    replace_span(block.through(gap or block), ""),
                )
                summary = f"moved {rule.span.text} above {rival.span.text}"
                return Autofix(summary, block, edits, is_move=True)
        return None


def _name(span: Span, names_file: bool = False) -> str:
    """Name a rule as a noun. One that a format implies has a whole sentence for its text."""
    name = describe(span, names_file)
    return name if span.is_written else f"the crawler's own rule ({name})"


def _host_in(test: Node) -> str:
    """Return the first host name that a pattern spells out, without its runs, or else ""."""
    if not (isinstance(test, Operand) and isinstance(test.test, Glob | Regex)):
        return ""
    text = sample(transform(subject_tree(test.test), _without_run), ".")
    return next((found[0] for found in hosts_in(text)), "")


def _without_run(tree: Tree) -> Tree:
    return EMPTY if isinstance(tree, Repeat) and tree.maximum is None else tree


def whole_lines(span: Span) -> Span:
    """Widen a span to the lines that it touches, with the last one's line end."""
    source = span.source
    last = source.position(span.stop)[0]
    stop = source.line(last + 1).start if last < source.line_count else len(source.text)
    return Span(source, source.line(span.line).start, stop)


def _blank_line_after(block: Span) -> Span | None:
    """Return the blank line below a block that also has one above it."""
    source, after = block.source, block.source.position(block.stop)[0]
    if block.line == 1 or block.stop == len(source.text):
        return None
    is_parted = not (source.line(block.line - 1).text.strip() or source.line(after).text.strip())
    return whole_lines(source.line(after)) if is_parted else None
