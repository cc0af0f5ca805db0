"""Operands that load, but not as their author meant: mistyped terms and stray characters.

They keep their meaning, so each gets a warning. Quotes say that a pattern is meant as it stands.
"""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from wildfilter.base.findings import Finding, finding, rewrite
from wildfilter.base.source import BOM, Span, excerpt
from wildfilter.model.host_names import looks_like_host
from wildfilter.model.measures import MEASURES
from wildfilter.model.nodes import HOST, Ext, Operand, Site
from wildfilter.model.urls import INVISIBLE_IN_NAMES

#: Each term, and what people write for it. None of these words is a URL scheme.
_SPELLINGS = {
    "site:": "site sites domain domains tld",
    "ext:": "ext exts extension extensions suffix filetype",
    "host:": "host hosts hostname",
    "path:": "path paths",
    "query:": "query",
    "re:": "re regex regexp",
    "query has ": "param params parameter",
    "": "url inurl glob pattern",
}
_TERMS = {word: term for term, words in _SPELLINGS.items() for word in words.split()}
_GUESSABLE = ("site", "ext", "host", "path", "query", "domain", "regex", "extension")
_TERM = "(?:site|ext|host|path|query|re):"
_MISTYPED = re.compile(
    rf"""(?P<measure>(?i:{"|".join(MEASURES)})):?(?P<sign>[<>]=?|[=:])(?P<number>\d*)$
    | [!-](?P<negated>{_TERM}.+)
    | (?:(?:ext|host|path|query|re):)?@(?P<file>[\w./-]+)$
    | ext:.*?,\s*(?P<inner>{_TERM})
    | (?P<name>(?:[a-z0-9-]+\.)+[a-z]{{2,}})$
    | site:(?P<listing>[\w.-]+\.(?:txt|csv|list|lst|conf|gz|bz2|xz|zst))$
    | host:(?P<hosts>[^",]+,.*)
    | (?!{_TERM})(?P<word>[A-Za-z]{{2,12}})[:=](?!//)(?P<value>.*)""",
    re.VERBOSE,
)

# Slashes around a folder's name are usual. With a flag or an anchor, they were meant as quotes.
_REGEX_LITERAL = re.compile(r"/(.+)/(?:i|g|gi|ig)|/(\^.*|.*[^\\]\$|\\\..*|.*\\/.*)/")
_OPENING = re.compile(rf"(?:{_TERM})?")
_UNUSUAL = re.compile(r"[^\x00-\x7f]|['`]")
_QUOTES = "'`\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d"
_JOINERS = "\u200c\u200d"
_NAME_PUNCTUATION = "\u00b7\u05f3\u05f4\u0f0b\u30fb"  # which international host names may hold
_LOOKALIKES = {"\u3001": ",", "\u060c": ",", "\u3002": ".", "\uff61": "."}


def operand_warnings(operand: Operand) -> Iterator[Finding]:
    """Report the typos in an operand of an expression."""
    span = operand.span
    if (found := _MISTYPED.match(span.text)) and (warning := _mistyped_term(span, found)):
        yield warning
    if _UNUSUAL.search(span.text):
        holds_names = operand.view == HOST or isinstance(operand.test, Ext)
        yield from _stray_character(span, holds_names)
    if isinstance(operand.test, Site) and not operand.test.names:
        message = f"{excerpt(span.text, 60)} lists no names, so it matches nothing"
        yield finding("empty-list", span, message, "put one host name on each line of the file")


def list_warnings(line: Span) -> Iterator[Finding]:
    """Warn of an odd character in the names on a line of a block list. Paths are not checked."""
    start = 1 if line.text.startswith(BOM) else 0
    names = re.match(r"(?:[^#/]|(?<=[:=])//?)*", line.text)
    assert names
    return _stray_character(line.part(start, names.end()).strip(), True, INVISIBLE_IN_NAMES)


def invisible_character(rule: Span) -> Iterator[Finding]:
    """Warn of an invisible character in a crawler's rule, except a leading byte-order mark."""
    text = rule.text
    if not text.isascii():
        for at in range(len(text)):
            if _is_invisible(text, at) and (text[at] != BOM or rule.start + at > 0):
                yield _stray(rule, at)
                return


def regex_literal(regex: Span) -> Iterator[Finding]:
    """Warn of a regex that is written between slashes, as in JavaScript's source."""
    if found := _REGEX_LITERAL.fullmatch(regex.text):
        message = "the slashes around this regex, and any flag, are text that a URL must contain"
        fix = f"write {found[1] or found[2]}; to ignore case, write a letter as [aA]"
        yield finding("regex-literal", regex, message, fix)


def _mistyped_term(span: Span, found: re.Match[str]) -> Finding | None:
    effect, fix, meant = "is read as a pattern for the whole URL, not as a term", "", ""
    if found["measure"]:
        start = f"{found['measure'].lower()} {found['sign'] if found['sign'][0] in '<>' else '>'}"
        fix, meant = (
            ("", f"{start} {found['number']}") if found["number"] else (f"write {start} N", "")
        )
    elif found["negated"]:
        meant = f"not {found['negated']}"
    elif found["file"]:
        effect = "looks for this very text, and reads no file"
        fix = "only site:@FILE reads one: write the entries out, or put the text in quotes"
    elif found["inner"]:
        effect, fix = f"takes {found['inner']} as part of an extension", "join terms with 'or'"
    elif found["name"]:
        effect = "is a pattern for the whole URL, so it matches none"
        meant = ("site:" if looks_like_host(found["name"]) else "*/") + found["name"]
    elif found["listing"]:
        effect, meant = "names a site, and reads no file", f"site:@{found['listing']}"
    elif found["hosts"]:
        effect, fix = "is one pattern, not a list", "join host: terms with 'or', or use site:"
    elif found["word"].lower() in ("scheme", "protocol"):
        meant = f"{found['value']}://*"
    elif (term := _term_meant(word := found["word"].lower())) is not None:
        meant = term + (f"*{found['value']}*" if word == "inurl" else found["value"])
    else:
        return None
    message, fix = f"{excerpt(span.text, 60)} {effect}", fix or f"write {excerpt(meant)}"
    autofix = rewrite(span, meant) if meant else None
    return finding("mistyped-term", span, message, fix, autofix=autofix)


@lru_cache(maxsize=1024)
def _term_meant(word: str) -> str | None:
    """Return the term that the word resembles, or None, since it may then be a scheme."""
    if word in _TERMS:
        return _TERMS[word]
    close = get_close_matches(word, _GUESSABLE, 1, 0.75)
    return _TERMS[close[0]] if close else None


def _stray_character(span: Span, holds_names: bool, ignored: str = "") -> Iterator[Finding]:
    """Warn of the first odd character only, since a pair of quotes is one mistake."""
    for found in _UNUSUAL.finditer(span.text):
        char, at = found[0], found.start()
        is_stray = _is_foreign_to_names(char) if holds_names else _is_meant_as_syntax(span.text, at)
        if is_stray or _is_invisible(span.text, at):
            yield _stray(span, at, "ignored in" if char in ignored else "read as part of")
            return


def _stray(span: Span, at: int, effect: str = "read as part of") -> Finding:
    char = span.text[at]
    name = f"U+{ord(char):04X} {unicodedata.name(char, '')}".rstrip()
    message = f"the character {name} is {effect} {excerpt(span.text.strip(), 60)}"
    fix, replacement = _correction(char)
    return finding("stray-character", span.part(at, at + 1), message, fix, replacement=replacement)


def _is_invisible(text: str, at: int) -> bool:
    if text[at] in _JOINERS and not text[max(at - 1, 0) : at].isascii():
        return False  # Persian and Indic words are spelt with these
    return unicodedata.category(text[at]) == "Cf"


def _is_foreign_to_names(char: str) -> bool:
    is_punctuation = unicodedata.category(char)[0] == "P" and char not in _NAME_PUNCTUATION
    return is_punctuation or char in _QUOTES or "\uff01" <= char <= "\uff5e"


def _is_meant_as_syntax(text: str, at: int) -> bool:
    """Return whether the character stands where its ASCII lookalike would be syntax."""
    char = text[at]
    if char in _QUOTES:
        return _OPENING.fullmatch(text, 0, at) is not None or (at == 1 and text[0] == "i")
    if char == "\uff1a":  # a full-width colon
        return at < 12 and text[:at].lower() in (*_TERMS, "http", "https")
    if char == "\uff0c":  # a full-width comma, between two patterns
        return text[at - 1 : at].isascii() and text.startswith("*.", at + 1)
    return char == "\uff0a" or (char == "\uff08" and at == 0)  # a star, or an opening parenthesis


def _correction(char: str) -> tuple[str, str | None]:
    """Return the advice for a stray character, and its replacement, if that is certain."""
    if (category := unicodedata.category(char)) == "Cf":
        return "delete it: it is invisible, so retype the text around it", ""
    if char in _QUOTES:
        return 'remove the quotes, or use straight double quotes (")', None
    plain = "-" if category == "Pd" else _LOOKALIKES.get(char, unicodedata.normalize("NFKC", char))
    if not plain.isascii():
        return "remove it", None
    return f"write an ASCII '{plain}' in its place", plain if len(plain) == 1 else None
