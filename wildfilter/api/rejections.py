"""Names the rule, operand or list entry that rejects a URL."""

from collections.abc import Callable
from functools import cache

from wildfilter.base.source import excerpt
from wildfilter.engine.explaining.decider import Decision, compile_decider
from wildfilter.model.nodes import Node

_MAX_TEXT = 500  # characters; a group of operands may be as long as its file


def compile_rejecter(node: Node) -> Callable[[str], str | None]:
    """Compile a function that gives what rejects a URL, or None if the URL is accepted."""
    decide, describe = compile_decider(node, entries=True), cache(_described)
    return lambda url: None if (decision := decide(url)).accepted else describe(decision)


def _described(decision: Decision) -> str:
    """Write SOURCE:LINE: TEXT, or SOURCE: CAUSE for a default, which no line states."""
    span, entry = decision.span, decision.entry
    if entry and span.text != f"site:{entry.text}":  # a term with one name is no list
        return f"{entry.source}:{entry.line}: {entry.text}"
    if not span.is_written:
        return f"{span.source.name}: {span.text or 'no rule matched'}"
    text = " ".join(filter(None, map(str.strip, span.text.splitlines())))
    return f"{span.source.name}:{span.line}: {excerpt(text, _MAX_TEXT)}"
