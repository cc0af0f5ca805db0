"""Files with one rule or setting on each line."""

import re
from collections.abc import Iterator
from itertools import islice

from wildfilter.base.edits import replace_span
from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Autofix
from wildfilter.base.limits import MAX_OPERANDS, TOO_MANY_OPERANDS
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import Span
from wildfilter.language.typos import invisible_character
from wildfilter.model.reading import Reading

# Where a comment may start. Group 1 is the comment.
WHOLE_LINE_COMMENT = re.compile(r"^ *(#.*)", re.DOTALL)
UNINDENTED_COMMENT = re.compile(r"^(#.*)", re.DOTALL)
TRAILING_COMMENT = re.compile(r"(#.*)", re.DOTALL)

_RULE_LINE = re.compile(r"(?<![^\r\n])[ \t]*+[^\s#]")


def rule_lines(
    text: Span, reading: Reading, comment: re.Pattern[str] = WHOLE_LINE_COMMENT
) -> Iterator[Span]:
    """Record the comments, and yield each line without its comment, unless nothing is left."""
    if len(text.text) > 2 * MAX_OPERANDS:  # refuse at once, not after building a million rules
        rules = _RULE_LINE.finditer(text.text)
        if extra := next(islice(rules, MAX_OPERANDS, None), None):
            raise ParseError(TOO_MANY_OPERANDS, text.part(*extra.span()))
    for line in text.lines():
        if found := comment.search(line.text):
            reading.comments.append(line.part(*found.span(1)))
            line = line.part(0, found.start(1))
        if line.text:
            reading.findings += invisible_character(line)
            yield line


def move_comment_up(line: Span, start: int) -> Autofix | None:
    """Build the autofix that puts the comment from `start` on above its line.

    There is none for a line inside another file's value, or for a sign without a pattern.
    """
    rule, comment = line.text[:start].rstrip(), line.text[start:].lstrip()
    if line.quoting is not Quoting.NONE or line.value is not None or len(rule) < 2:
        return None
    edit = replace_span(line, f"{comment}\n{rule}")
    return Autofix("moved the comment above the rule", line, (edit,), comment)
