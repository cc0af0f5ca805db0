"""The verdict's cause in one sentence, and the small changes that would let a URL pass."""

import re
from collections.abc import Callable, Iterator

from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.outcome import (
    Outcome,
    deciding,
    is_catch_all,
    matching_operand,
    overruled,
)
from wildfilter.engine.matching.reference import match_in
from wildfilter.model import urls
from wildfilter.model.nodes import FirstMatch, Named, Site, operands_in

_MOST_NAMED = 3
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
    """Each change that gets a rejected URL accepted, with the changed URL."""
    for description, change in _NEAR_MISSES.items():
        if (changed := change(url)) != url and accepts(changed):
            yield f"passes {description}", changed


def reason_for(outcome: Outcome) -> str:
    verdict = "Accepted" if outcome.value else "Rejected"
    if isinstance(outcome.node, FirstMatch):
        for leaf in deciding(outcome):
            rule, found = _rule_and_find(leaf)
            return f"{verdict} by {rule}, which {found}{_overruled(outcome, outcome.node)}."
    return f"{verdict} because {cause(outcome)}."


def cause(outcome: Outcome) -> str:
    matched: list[str] = []
    unmatched: list[str] = []
    clauses: list[str] = []
    pending = [outcome]
    while pending:
        outcome = pending.pop()
        if isinstance(outcome.node, Named):
            clauses.append(f"in {outcome.node.label}, {cause(outcome.children[0])}")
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
    if len(texts) > _MOST_NAMED + 1:
        texts = [*texts[:_MOST_NAMED], f"{len(texts) - _MOST_NAMED:,} others"]
    return f"{', '.join(texts[:-1])} {word} {texts[-1]}" if len(texts) > 1 else texts[0]


def place(span: Span, names_file: bool) -> str:
    file = f" of {excerpt(span.source.name, 200)}" if names_file else ""
    return f"line {span.line}{file}"


def describe(span: Span, names_file: bool = False) -> str:
    return f"{place(span, names_file)} ({excerpt(span.text, 60)})" if span.is_written else span.text


def default_cause(node: FirstMatch, names_file: bool) -> str:
    """Why a list in which no rule matches gives its verdict."""
    if not node.span.is_written or node.winner != "last":
        return node.span.text or "no rule matched"
    # Heritrix: the default is itself a rule, and the seeds and prefixes are the exceptions to it.
    accepting = (each for rule in node.rules if rule.accept for each in operands_in(rule.when))
    has_seeds = any(isinstance(each.test, Site) or "SURT" in each.view.name for each in accepting)
    lack = "no seed or prefix covers the URL" if has_seeds else "no later rule matched"
    if node.default:
        lack = "no later rule rejects the URL"
    return f"{lack}, so {describe(node.span, names_file)} stands"


def _list_cause(outcome: Outcome, node: FirstMatch) -> str:
    for leaf in deciding(outcome):
        return " ".join(_rule_and_find(leaf))
    return default_cause(node, outcome.names_file)


def _rule_and_find(leaf: Outcome) -> tuple[str, str]:
    """The name of a rule that matches, and what it found."""
    span = leaf.node.span
    if not span.is_written:
        return "a built-in rule", f"found that {span.text}"
    name = describe(span, leaf.names_file)
    if is_catch_all(leaf):
        return name, "catches every URL that no other rule decides"
    if not (operand := matching_operand(leaf)):
        return name, "matched"
    if len(span.text) > 60 and "|" in span.text:
        from wildfilter.engine.explaining.pointing import where_it_matches

        if (pointer := where_it_matches(operand, span, leaf.url)) and pointer.pattern:
            name = f"{place(span, leaf.names_file)} ({''.join(pointer.pattern.window(60))})"
            return name, f'matched "{excerpt(pointer.url.part, 60)}"'
    subject, start, stop = match_in(operand, leaf.url)
    return name, f'matched "{excerpt(subject[start:stop], 60)}"' if start < stop else "matched"


def why_it_lost(outcome: Outcome, rule: Span) -> str:
    """For a rule of this list that matches, but does not decide."""
    order = outcome.node.winner if isinstance(outcome.node, FirstMatch) else "first"
    if order != "longest":
        return "a later rule wins" if order == "last" else "an earlier rule wins"
    winner = deciding(outcome)[0].node.span
    if not winner.is_written:
        return "a built-in rule wins"
    lengths = {len(each.text.partition(":")[2].strip()) for each in (winner, rule)}
    if len(lengths) > 1:
        return "a longer rule wins"
    return f"{'an Allow' if outcome.value else 'a rule'} of the same length wins"


def _overruled(outcome: Outcome, node: FirstMatch) -> str:
    later = [rule.span for rule in overruled(outcome) if rule.span.is_written]
    if not later:
        return ""
    other = "rejected" if outcome.value else "accepted"
    noun, verb = ("lines", "were") if len(later) > 1 else ("line", "was")
    names = f"{noun} {listed([str(span.line) for span in later], 'and')}"
    if node.winner == "first":
        return f"; {names} would have {other} it but {verb} never reached"
    if node.winner == "last":
        names = listed([excerpt(span.text, 60) for span in later], "and")  # they may share a line
    return f"; {names} would have {other} it, but {why_it_lost(outcome, later[0])}"
