"""Files of `+regex` and `-regex` lines, as Nutch and StormCrawler read them."""

import re

from wildfilter.base.source import Source, Span, implied
from wildfilter.formats.common.line_files import move_comment_up
from wildfilter.language.regexes import read_regex
from wildfilter.model.nodes import URL, FirstMatch, Operand, Rule
from wildfilter.model.reading import Reading


def regex_rule(line: Span) -> Operand:
    return Operand(read_regex(line.part(1)), URL, line)


def rule_list(rules: list[Rule], source: Source) -> FirstMatch:
    return FirstMatch(tuple(rules), False, implied(source, "no rule matched"))


def check_indent(line: Span, reading: Reading) -> None:
    """Warn of a rule that is ignored because it starts with a space."""
    if line.text[0] == " " and line.text.lstrip()[:1] not in ("", "#"):
        message = "this line is ignored, because it starts with a space"
        fix = "remove the space, or comment the line out"
        reading.warn("leading-space", line, message, fix, replacement=line.text.strip())


def check_line(line: Span, reading: Reading) -> None:
    """Warn of white space or a comment that changes what a rule means."""
    check_indent(line, reading)
    text = line.text
    if text[0] not in "+-" or (" " not in text and "\t" not in text) or "(?x" in text:
        return
    if comment := re.search(r"[ \t]+#", text):
        message = "this is part of the pattern: a comment cannot follow a rule"
        place, moved = line.part(comment.start()), move_comment_up(line, comment.start())
        reading.warn("inline-comment", place, message, "give it its own line", autofix=moved)
    elif text[-1] in " \t":
        message = "the trailing white space is part of the pattern, so a URL must contain it too"
        space = line.part(len(text.rstrip()))
        reading.warn("trailing-space", space, message, "remove it", replacement="")
    elif text[1] in " \t":
        message = "the space after the sign is part of the pattern, so a URL must contain it too"
        pattern = line.part(1)
        reading.warn("leading-space", pattern, message, "remove it", replacement=text[1:].strip())
