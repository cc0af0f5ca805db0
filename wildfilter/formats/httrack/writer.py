"""Writes HTTrack's scan rules, for the option -%S."""

import re
from itertools import groupby
from typing import NamedTuple

from wildfilter.base.errors import Inexpressible, Obstacle
from wildfilter.engine.rewriting.logic import as_boolean, both, conjuncts, cut_at_catch_all
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.formats.base import Rewriting, WriteOptions, Writing
from wildfilter.formats.common.include_exclude import passes_the_web
from wildfilter.formats.httrack import patterns
from wildfilter.formats.httrack.rules import AS_HTTRACK_LEAVES_THEM, subjects
from wildfilter.model import nodes

_REWRITING = Rewriting("HTTrack", lambda url: subjects(url)[0], AS_HTTRACK_LEAVES_THEM)
_NARROWS = "give it to HTTrack with -%S; where no rule matches, HTTrack stays below the start URL"
_DECIDES = "give it to HTTrack with -%S; a + rule is followed on any host that it matches"
_CASE = "*(a) is a letter in that case alone; a pattern that ignores case gives shorter rules"
_WIDENS = "a + rule would lead HTTrack out of the start URL's scope, on which the source relies"


class _Rules(NamedTuple):
    """Verdicts with their patterns, of which the first that matches decides, and a default."""

    listed: list[tuple[bool, patterns.Pattern]]
    default: bool

    def negated(self) -> "_Rules":
        return _Rules([(not accept, pattern) for accept, pattern in self.listed], not self.default)


def write(node: nodes.Node, options: WriteOptions) -> Writing:
    if options.reaches and options.limits:  # the source's test of the scheme would need + rules
        node = both(part for part in conjuncts(node) if not passes_the_web(part))
    words, default = scan_rules(node)
    if options.reaches and any(word.startswith("+") for word in words):
        raise Inexpressible([Obstacle(reach.span, _WIDENS) for reach in options.reaches])
    notes = [_NARROWS if default else _DECIDES]
    if any(re.search(r"\*\([A-Za-z]\)", word) for word in words):
        notes.append(_CASE)
    # There is no +* to match -*, since that would open the whole web.
    text = "".join(f"{word}\n" for word in (words if default else ["-*", *words]))
    return Writing(text, (AS_HTTRACK_LEAVES_THEM,), tuple(notes), rewriting=_REWRITING)


def scan_rules(node: nodes.Node) -> tuple[list[str], bool]:
    """Return the signed rules in a file's order, and the verdict where none of them matches."""
    check_operands(node, lambda operand: patterns.spelled(patterns.patterns_of(operand)))
    listed, default = _rules(node)
    words = [
        ("+" if accept else "-") + word
        for accept, run in reversed([(a, list(run)) for a, run in groupby(listed, lambda r: r[0])])
        for word in patterns.spelled(pattern for _, pattern in run)
    ]
    return words, default


def _rules(node: nodes.Node) -> _Rules:
    match node:
        case nodes.Const(value):
            return _Rules([], value)
        case nodes.Operand() if matches_everything(node):
            return _Rules([], True)
        case nodes.Operand():
            return _Rules([(True, pattern) for pattern in patterns.patterns_of(node)], False)
        case nodes.Not(child):
            return _rules(child).negated()
        case nodes.Named(_, child):
            return _rules(child)
        case nodes.And(children):
            return _all([_rules(child) for child in children])
        case nodes.Or(children):
            return _all([_rules(child).negated() for child in children]).negated()
        case nodes.FirstMatch(rules, default):
            above, last, _ = cut_at_catch_all(rules, default, matches_everything)
            tests = [(rule.accept, _rules(rule.when)) for rule in above]
            if any(test.default or not all(a for a, _ in test.listed) for _, test in tests):
                return _rules(as_boolean(node))
            return _trimmed([(a, p) for a, test in tests for _, p in test.listed], last.accept)


def _all(parts: list[_Rules]) -> _Rules:
    """Join the lists with `and`. The rejections that open a list go first, and multiply nothing."""
    rejections, rest = [], _Rules([], True)
    for listed, default in parts:
        opening = next((at for at, (accept, _) in enumerate(listed) if accept), len(listed))
        rejections += listed[:opening]
        part = _Rules(listed[opening:], default)
        if part != _Rules([], True):
            rest = part if rest == _Rules([], True) else _both(rest, part)
    return _trimmed([*rejections, *rest.listed], rest.default)


def _both(first: _Rules, second: _Rules) -> _Rules:
    """Put the second list, narrowed to its pattern, in place of each accepting rule."""
    if first.default and not second.default:
        first, second = second, first
    maximum = patterns.MAX_RULES + 4 * (len(first.listed) + len(second.listed))
    listed = []
    for accept, pattern in first.listed:
        if accept:
            listed += [(a, p) for a, other in second.listed for p in patterns.both(pattern, other)]
        # A URL that the second list rejects by default is rejected by any later rule too.
        is_needed = not accept or second.default
        listed += [(accept, pattern)] * is_needed
        if len(listed) > maximum:
            raise Inexpressible(patterns.TOO_MANY)
    if first.default:
        listed += second.listed
    return _trimmed(listed, first.default and second.default)


def _trimmed(listed: list[tuple[bool, patterns.Pattern]], default: bool) -> _Rules:
    """Drop the last rules, as far as they only repeat the default."""
    end = len(listed)
    while end and listed[end - 1][0] == default:
        end -= 1
    return _Rules(listed[:end], default)
