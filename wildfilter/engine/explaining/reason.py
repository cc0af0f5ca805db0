"""The verdict's cause in one sentence, and the small changes that would let a URL pass."""

import re
from collections.abc import Callable, Iterator

from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.outcome import (
    Outcome,
    deciding,
    is_default_rule,
    matching_operand,
)
from wildfilter.engine.explaining.pointing import where_it_matches
from wildfilter.engine.matching.reference import match_in
from wildfilter.model import urls
from wildfilter.model.nodes import FirstMatch, Named, Rule

_MAX_NAMED = 3
_NEAR_MISSES: dict[str, Callable[[str], str]] = {
    "with https://": lambda url: (
        re.sub("^http://", "https://", url) if urls.has_scheme(url) else f"https://{url}"
    ),
    "with http://": lambda url: (
        re.sub("^https://", "http://", url) if urls.has_scheme(url) else f"http://{url}"
    ),
    "with www.": lambda url: re.sub(r"^(\w+://)(?!www\.)", r"\1www.", url),
    "without www.": lambda url: re.sub(r"^(\w+://)www\.", r"\1", url),
    "without its query": lambda url: re.sub(r"^([^?#]*)\?[^#]*", r"\1", url),
    "without its fragment": lambda url: url.partition("#")[0],
    "with a closing slash": lambda url: re.sub(r"^(\w+://[^/?#]+)\Z", r"\1/", url),
    "in lower case": str.lower,
    "without the white space around it": str.strip,
}


def near_misses(url: str, accepts: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Yield each change that gets a rejected URL accepted, with the changed URL."""
    for description, change in _NEAR_MISSES.items():
        if (changed := change(url)) != url and accepts(changed):
            yield f"passes {description}", changed


def reason_for(outcome: Outcome) -> str:
    """Write the verdict and its cause as one sentence."""
    verdict = "Accepted" if outcome.value else "Rejected"
    if isinstance(outcome.node, FirstMatch):
        for leaf in deciding(outcome):
            rule, found = _name_and_match(leaf)
            return f"{verdict} by {rule}, which {found}{_overruled(outcome, outcome.node)}."
    return f"{verdict} because {_cause(outcome)}."


def _cause(outcome: Outcome) -> str:
    matched: list[str] = []
    unmatched: list[str] = []
    clauses: list[str] = []
    pending = [outcome]
    while pending:
        outcome = pending.pop()
        if isinstance(outcome.node, Named):
            clauses.append(f"in {outcome.node.label}, {_cause(outcome.children[0])}")
        elif isinstance(outcome.node, FirstMatch):
            clauses.append(_list_cause(outcome, outcome.node))
        elif (span := outcome.span) and not span.is_written:
            clauses.append(span.text or "no filter applies")
        elif span:
            text = excerpt(span.text, 60)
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


def describe(span: Span, names_file: bool = False) -> str:
    """Name a rule by its place and text, as in "line 3 (-[?])"."""
    return f"{place(span, names_file)} ({excerpt(span.text, 60)})" if span.is_written else span.text


def default_cause(node: FirstMatch, names_file: bool) -> str:
    """Say why a list in which no rule matches gives its verdict."""
    if not node.span.is_written or node.winner != "last":
        return node.span.text or "no rule matched"
    lack = "no later rule rejects the URL" if node.default else node.no_match
    return f"{lack}, so {describe(node.span, names_file)} stands"


def _list_cause(outcome: Outcome, node: FirstMatch) -> str:
    for leaf in deciding(outcome):
        return " ".join(_name_and_match(leaf))
    return default_cause(node, outcome.names_file)


def _name_and_match(leaf: Outcome) -> tuple[str, str]:
    """Return the name of a rule that matches, and a phrase for what it found."""
    span = leaf.node.span
    if not span.is_written:
        return "a built-in rule", f"found that {span.text}"
    name = describe(span, leaf.names_file)
    if is_default_rule(leaf):
        return name, "catches every URL that no other rule decides"
    if not (operand := matching_operand(leaf)):
        return name, "matched"
    is_long_choice = len(span.text) > 60 and "|" in span.text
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
    if node.winner != "longest":
        return "a later rule wins" if node.winner == "last" else "an earlier rule wins"
    if not winner.span.is_written:
        return "a built-in rule wins"
    if winner.length > rule.length:
        return "a longer rule wins"
    return f"{node.accepting_rule if winner.accept else 'a rule'} of the same length wins"


def _overruled(outcome: Outcome, node: FirstMatch) -> str:
    """Write a clause on the rules that match too, and would have given the other verdict."""
    _, *others = (c.node for c in outcome.children if c.value and isinstance(c.node, Rule))
    losers = [rule for rule in others if rule.accept != outcome.value and rule.span.is_written]
    if not losers:
        return ""
    other = "rejected" if outcome.value else "accepted"
    noun, verb = ("lines", "were") if len(losers) > 1 else ("line", "was")
    names = f"{noun} {listed([str(rule.span.line) for rule in losers], 'and')}"
    if node.winner == "first":
        return f"; {names} would have {other} it but {verb} never reached"
    if node.winner == "last":  # such rules may share a line
        names = listed([excerpt(rule.span.text, 60) for rule in losers], "and")
    return f"; {names} would have {other} it, but {why_it_lost(outcome, losers[0])}"
