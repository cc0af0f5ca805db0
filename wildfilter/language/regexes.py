"""A regex in a filter's file, read into a test, with its errors placed in that file."""

from wildfilter.base.errors import ParseError, RegexError, UnsupportedRegex
from wildfilter.base.source import Span
from wildfilter.model import nodes
from wildfilter.regexes.dialects.java_reader import read_java


class UnreadableRegex(ParseError):
    """A regex in a filter is unsupported or invalid."""

    _is_in_rule = True


class InvalidRegex(UnreadableRegex):
    """A regex in a filter is invalid: its own engine refuses it too."""


def read_regex(span: Span, ignore_case: bool = False, syntax: str = "java") -> nodes.Regex:
    """Read a regex in the syntax of "java", "javascript", "python", "posix" or "pcre".

    Raises InvalidRegex if its own engine refuses it, and UnreadableRegex if it is unsupported.
    """
    java = f"(?i){span.text}" if ignore_case else span.text
    try:
        if syntax == "java":
            return nodes.Regex(read_java(span.text, ignore_case), java, span.text)
        # The other engines' syntaxes are slow to load, and most filters use none.
        from wildfilter.regexes.dialects.syntax_reader import read_syntax

        tree = read_syntax(span.text, syntax, ignore_case)
    except RegexError as error:
        raise regex_error(error, span) from error
    try:
        is_java_too = read_java(java) == tree
    except RegexError:
        is_java_too = False
    return nodes.Regex(tree, java if is_java_too else None, span.text)


def regex_error(error: RegexError, span: Span) -> ParseError:
    """Turn an error at an offset in a regex into one at a place in the regex's file."""
    hint = r"in a regex, any text is .* and a dot is \." if span.text.startswith("*") else ""
    place = span.part(error.offset, error.offset + 1)
    if isinstance(error, UnsupportedRegex):
        return UnreadableRegex(f"unsupported in a regex: {error}", place, hint)
    return InvalidRegex(f"invalid regex: {error}", place, hint)
