"""The verdict's cause in one sentence."""

import re
from collections.abc import Iterable, Mapping

from wildfilter.base.source import Span, excerpt, printable
from wildfilter.engine.explaining.outcome import (
    Outcome,
    deciding,
    is_default_rule,
    matching_operand,
)
from wildfilter.engine.explaining.pointing import where_it_matches
from wildfilter.engine.matching.reference import match_in
from wildfilter.model.comments import Comment
from wildfilter.model.nodes import FirstMatch, Named, Node, Rule

TEXT_WIDTH = 60
_MAX_NAMED = 3
_HOST = re.compile(r"(?<![\w-])(?:[\w-]+\\?\.)+[a-z]{2,}")
#: A verb, and then an operand of the language. Prose has no colon or star in its second word.
_ADDED = re.compile(r"(?:Block|Allow|Require) (?:not )?(?:\S*[:*]|query has |\w+ [<>])")


def reason_for(outcome: Outcome, captions: Mapping[str, str]) -> str:
    """Write the verdict and its cause as one sentence. `captions` stand for rules' texts."""
    verdict = "Accepted" if outcome.value else "Rejected"
    if isinstance(outcome.node, FirstMatch):
        for leaf in deciding(outcome):
            if not leaf.node.span.is_written:
                return (
                    f"{verdict} because {leaf.node.span.text}{_overruled(outcome, outcome.node)}."
                )
            rule, found = _name_and_match(leaf, captions)
            return f"{verdict} by {rule}, which {found}{_overruled(outcome, outcome.node)}."
    return f"{verdict} because {_cause(outcome, captions)}."


def _cause(outcome: Outcome, captions: Mapping[str, str]) -> str:
    matched: list[str] = []
    unmatched: list[str] = []
    clauses: list[str] = []
    pending = [outcome]
    while pending:
        outcome = pending.pop()
        if isinstance(outcome.node, Named):
            clauses.append(f"in {outcome.node.label}, {_cause(outcome.children[0], captions)}")
        elif isinstance(outcome.node, FirstMatch):
            clauses.append(_list_cause(outcome, outcome.node, captions))
        elif (span := outcome.span) and not span.is_written:
            clauses.append(span.text or "no filter applies")
        elif span:
            text = captions.get(span.text) or shortened(span.text)
            if outcome.remark:
                text += f" ({outcome.remark})"
            elif outcome.names_file and span.source.path:
                text += f" ({place(span, True)})"
            (matched if outcome.value else unmatched).append(text)
        else:
            pending += reversed(deciding(outcome))
    findings = (("matches", matched, "and"), ("does not match", unmatched, "or"))
    if verbs := [f"{verb} {listed(texts, word)}" for verb, texts, word in findings if texts]:
        clauses.insert(0, "it " + (", and " if len(matched) > 1 else " and ").join(verbs))
    return "; ".join(clauses)


def listed(texts: list[str], word: str) -> str:
    """Join texts as in "a, b and c". Of a long list, name the first few and count the rest."""
    if len(texts) > _MAX_NAMED + 1:
        texts = [*texts[:_MAX_NAMED], f"{len(texts) - _MAX_NAMED:,} others"]
    return f"{', '.join(texts[:-1])} {word} {texts[-1]}" if len(texts) > 1 else texts[0]


def place(span: Span, names_file: bool) -> str:
    """Write "line 3", or "line 3 of FILE"."""
    file = f" of {excerpt(span.source.name, 200)}" if names_file else ""
    return f"line {span.line}{file}"


def shortened(text: str) -> str:
    """Leave out the middle of a long rule, but never a part of the host that it starts with."""
    head = TEXT_WIDTH - TEXT_WIDTH // 3 - len("...")
    host = next((each for each in _HOST.finditer(text, 0, 200) if each.end() > head), None)
    if not host or host.start() >= head:
        return excerpt(text, TEXT_WIDTH)
    start, rest = text[: host.end()], text[host.end() :]
    return printable(start + (rest if len(rest) <= 20 else f"...{rest[-10:]}"))


def captions_in(comments: Iterable[Comment]) -> dict[str, str]:
    """Map the text of each long rule that `add` wrote to the comment that it put above it."""
    above = (each for each in comments if each.position == "above")
    return {
        each.rule.text: excerpt(words, 200)
        for each in above
        if each.rule and len(each.rule.text) > TEXT_WIDTH
        if _ADDED.match(words := " ".join(each.lines).strip())
    }


def describe(span: Span, names_file: bool = False) -> str:
    """Name a rule by its place and text, as in "line 3 (-[?])"."""
    return f"{place(span, names_file)} ({shortened(span.text)})" if span.is_written else span.text


def default_cause(node: FirstMatch, names_file: bool) -> str:
    """Say why a list in which no rule matches gives its verdict."""
    if not node.span.is_written or node.winner != "last":
        return node.span.text or "no rule matched"
    lack = "no later rule rejects the URL" if node.default else node.no_match
    return f"{lack}, so {describe(node.span, names_file)} stands"


def _list_cause(outcome: Outcome, node: FirstMatch, captions: Mapping[str, str]) -> str:
    for leaf in deciding(outcome):
        span = leaf.node.span
        return " ".join(_name_and_match(leaf, captions)) if span.is_written else span.text
    return default_cause(node, outcome.names_file)


def _name_and_match(leaf: Outcome, captions: Mapping[str, str]) -> tuple[str, str]:
    """Return the name of a rule that matches, and a phrase for what it found."""
    span = leaf.node.span
    name = describe(span, leaf.names_file)
    if isinstance(leaf.node, Rule) and leaf.node.meaning:
        return name, printable(leaf.node.meaning)
    if caption := captions.get(span.text):
        name = f"{place(span, leaf.names_file)} ({caption})"
    if is_default_rule(leaf):
        return name, "catches every URL that no other rule decides"
    if not (operand := matching_operand(leaf)):
        return name, "matched"
    is_long_choice = len(span.text) > TEXT_WIDTH and "|" in span.text and not caption
    if is_long_choice and (found := where_it_matches(operand, span, leaf.url)) and found.pattern:
        name = f"{place(span, leaf.names_file)} ({''.join(found.pattern.window(60))})"
        return name, f'matched "{excerpt(found.url.part, 60)}"'
    subject, start, stop = match_in(operand, leaf.url)
    return name, f'matched "{excerpt(subject[start:stop], 60)}"' if start < stop else "matched"


def why_it_lost(outcome: Outcome, rule: Rule) -> str:
    """Say why a rule that matches does not decide its list, whose outcome is given."""
    node, winner = outcome.node, deciding(outcome)[0].node
    assert isinstance(node, FirstMatch)
    assert isinstance(winner, Rule)
    if not winner.span.is_written:
        return "the crawler's own rule wins"
    if node.winner != "longest":
        if _wins_by_place(winner, rule, node):
            return "a later rule wins" if node.winner == "last" else "an earlier rule wins"
        is_beside = winner.span.source is rule.span.source
        is_one_line = is_beside and winner.span.line == rule.span.line
        name = shortened(winner.span.text) if is_one_line else place(winner.span, not is_beside)
        return f"{name} takes precedence"
    if winner.length > rule.length:
        return "a longer rule wins"
    return f"{node.accepting_rule if winner.accept else 'a rule'} of the same length wins"


def _wins_by_place(winner: Node | Rule, loser: Rule, node: FirstMatch) -> bool:
    """Tell whether the file's order shows who wins. A seed has its turn wherever it is written."""
    if not winner.span.is_written or winner.span.source is not loser.span.source:
        return False
    return (winner.span.start > loser.span.start) == (node.winner == "last")


def _overruled(outcome: Outcome, node: FirstMatch) -> str:
    """Write a clause on the rules that match too, and would have given the other verdict."""
    winner, *others = (c.node for c in outcome.children if c.value and isinstance(c.node, Rule))
    losers = [rule for rule in others if rule.accept != outcome.value and rule.span.is_written]
    if not losers:
        return ""
    other = "rejected" if outcome.value else "accepted"
    noun, verb = ("lines", "were") if len(losers) > 1 else ("line", "was")
    names = f"{noun} {listed([str(rule.span.line) for rule in losers], 'and')}"
    if node.winner == "first" and all(_wins_by_place(winner, each, node) for each in losers):
        return f"; {names} would have {other} it but {verb} never reached"
    if node.winner == "last":  # such rules may share a line
        names = listed([shortened(rule.span.text) for rule in losers], "and")
    return f"; {names} would have {other} it, but {why_it_lost(outcome, losers[0])}"
