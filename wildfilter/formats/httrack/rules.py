"""HTTrack's scan rules: the last that matches decides, on the URL with or without its scheme."""

import re
from itertools import islice
from urllib.parse import quote, unquote

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.limits import MAX_OPERANDS, TOO_MANY_OPERANDS
from wildfilter.base.source import Span, excerpt, implied
from wildfilter.engine.rewriting.logic import starts_clash
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.formats.common.urls import (
    NO_DOT_SEGMENT,
    UNRESERVED,
    decode_escapes,
    split_link,
    without_dot_segments,
)
from wildfilter.formats.httrack.checks import bare_domains
from wildfilter.language.typos import invisible_character
from wildfilter.model import nodes
from wildfilter.model.document import Document, Reach
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import NOTHING, CharSet, between, chars
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.simplify import canonical

WORD = re.compile(r"[^ \t-\r]+")
_PIECE = re.compile(r"(?P<text>[^*]+)|\*\[(?!\[)(?P<run>[^\]]*)\]|\*\((?!\()(?P<one>[^)]*)\)|\*")
_MEMBER = re.compile(r"(.)(?:-(.?))?[,;]?")
_KEYWORDS = {
    "file": rx.star(rx.Chars(~chars("?/"))),
    "name": rx.star(rx.Chars(~chars("?/"))),
    "path": rx.star(rx.Chars(~chars("?"))),
    "param": rx.optional(rx.seq(rx.Text("?"), rx.ANY_RUN)),
}
_STOCK_MIME_RULE = "-mime:application/foobar"  # in every new project; no server sends that type
_SCHEMES = ("http://", "https://", "ftp://")
_ANY_SCHEME = read_java("https?://|ftp://")
_DECODED = f"2[089B]|{UNRESERVED}"  # in a path; so is valid UTF-8
DECODED_ESCAPE = re.compile(f"(?i)%(?:{_DECODED}|[89a-f][0-9a-f])")
AS_HTTRACK_LEAVES_THEM = nodes.Assumption(
    "ASCII URLs as HTTrack leaves them: no user, port 80, fragment or needless escape",
    read_java(
        f"^(?:https?|ftp)://(?:[a-z0-9-]+[.])*[a-z0-9-]+[.]?(?::(?!0*80/)[0-9]+)?{NO_DOT_SEGMENT}"
        rf"/(?:[!$&-/0-9:->@-\[\]-~]|%(?!(?i:{_DECODED})|[89A-Fa-f]))*(?:\?[!$-~]*)?\z"
    ),
)


def subjects(url: str) -> tuple[str, ...]:
    """Rewrite the URL as HTTrack does. Return it with its scheme and without."""
    if not (link := split_link(url)):
        return (url,)
    scheme, user, host, path, query, _ = link
    path = decode_escapes(path, _DECODED)
    path = re.sub("(?i)(?:%[89a-f][0-9a-f])+", _as_utf8, path).replace("\\", "/")
    query = re.sub("[^!#-~]", lambda char: quote(char[0], errors="surrogatepass").lower(), query)
    rest = re.sub(r":0*80\Z", "", host.lower()) + without_dot_segments(path) + query
    return f"{scheme.lower()}://{user}{rest}", rest


def _as_utf8(escapes: re.Match[str]) -> str:
    decoded = unquote(escapes[0])
    return escapes[0] if "\ufffd" in decoded else decoded


def _restated(operand: nodes.Operand) -> Node:
    assert isinstance(operand.test, nodes.Regex)
    tree = operand.test.tree
    _, first, *rest = rx.items_of(tree)
    start = first.text if isinstance(first, rx.Text) else ""
    if own := next(filter(start.startswith, _SCHEMES), None):
        tree = rx.seq(rx.Anchor.START, rx.Text(own), rx.text(start[len(own) :], True), *rest)
    elif first != rx.ANY_RUN:
        has_scheme = not all(starts_clash(start, each) for each in _SCHEMES)
        scheme = rx.optional(_ANY_SCHEME) if has_scheme else _ANY_SCHEME
        tree = rx.seq(rx.Anchor.START, scheme, first, *rest)
    return nodes.Operand(nodes.Regex(canonical(tree)), nodes.URL, operand.span)


_SEEN = nodes.View("URL as HTTrack sees it", subjects, False, _restated, (AS_HTTRACK_LEAVES_THEM,))


def read(reading: Reading) -> Document:
    text, source = reading.text, reading.text.source
    check_utf8(text)  # a byte-order mark stays, as it does for HTTrack
    if extra := next(islice(WORD.finditer(text.text), MAX_OPERANDS, None), None):
        raise ParseError(TOO_MANY_OPERANDS, text.part(*extra.span()))
    signed = []
    for word in text.matches(WORD):
        if word.text[0] in "+-":
            signed.append(word)
        else:
            message = f"'{excerpt(word.text)}' has no sign, so HTTrack takes it for a start URL"
            fix = "keep only +rules and -rules here: the file has no comments"
            reading.warn("ignored-text", word, message, fix)
    rules = read_rules(signed, reading)
    if not any(matches_everything(rule.when) for rule in rules):
        message = "where no rule matches, HTTrack stays below the start URL; here that is accepted"
        fix = "begin with -* or +*, so that the rules alone decide"
        reading.warn("no-default", implied(source), message, fix)
        reason = "where no rule matches, HTTrack stays below the start URL"
        reading.reaches.append(Reach(implied(source), reason, "folder"))
    default = implied(source, "no rule matched, which leaves it to the start URL")
    return reading.finish(nodes.FirstMatch(tuple(rules), True, default, "last"))


def read_rules(words: list[Span], reading: Reading, decode: bool = False) -> list[nodes.Rule]:
    """Read the rules that can judge a URL, and list the last one first.

    HTTrack decodes needless escapes in a rule on its command line, but not in a file of rules.
    """
    rules = []
    for word in words:
        reading.findings += invisible_character(word)
        if word.text == _STOCK_MIME_RULE:
            continue
        if unknown := _beyond_the_url(word.text[1:]):
            message = f"{excerpt(word.text)} is left out: a URL does not tell its {unknown}"
            fix = "nothing; HTTrack applies it once the server has answered"
            reading.warn("undecided", word, message, fix)
            continue
        pattern = word.text[1:]
        if decode:
            pattern = decode_escapes(pattern, f"(?!20)(?:{_DECODED})")
        with reading.recovering():
            rules.append(nodes.Rule(word.text[0] == "+", pattern_test(pattern, word), word))
    rules.reverse()
    reading.findings += bare_domains(rules)
    return rules


def _beyond_the_url(pattern: str) -> str | None:
    """Name what the pattern tests that only the server's answer tells. No link matches it."""
    if pattern.startswith("mime:"):
        return "MIME type"
    sets = (piece["run"] or piece["one"] or "" for piece in _PIECE.finditer(pattern))
    return "size" if any(re.fullmatch(r"(?:[<>][0-9]+[,;]?)+", each) for each in sets) else None


def pattern_test(pattern: str, word: Span) -> nodes.Operand:
    """Read a pattern. `word` is the rule that holds it, or the start URL that implies it."""
    if pattern == "*":
        return nodes.Operand(nodes.ANYTHING, nodes.URL, word)
    items: list[rx.Tree] = []
    for piece in _PIECE.finditer(pattern):
        inside = piece["run"] if piece["one"] is None else piece["one"]
        if piece["text"]:
            items.append(rx.text(piece["text"], ignore_case=True))
        elif inside == "":
            return nodes.Operand(
                nodes.Regex(rx.seq(rx.Anchor.START, *items, rx.Anchor.END)), _SEEN, word
            )
        elif inside is not None:
            items.append(_set(inside, piece["one"] is not None, word))
        elif re.match(r"\[(?!\[)|\((?!\()", pattern[piece.end() :]):
            raise _refused(word, "a set is never closed")
        else:
            items.append(rx.ANY_RUN)
    ending = [] if items[-1:] == [rx.ANY_RUN] else [rx.alt(rx.Anchor.END, rx.Text("?"))]
    return nodes.Operand(nodes.Regex(rx.seq(rx.Anchor.START, *items, *ending)), _SEEN, word)


def _set(inside: str, is_single: bool, word: Span) -> rx.Tree:
    keyword = next(
        (tree for name, tree in _KEYWORDS.items() if inside.lower().startswith(name)), None
    )
    if keyword and not is_single:
        return keyword
    if keyword or not inside.isascii() or "\\" in inside:
        raise _refused(word, "what this set matches depends on HTTrack's version, or on bytes")
    members: CharSet = NOTHING
    for found in _MEMBER.finditer(inside):
        first, last = found.groups()
        if first in "<>":
            raise _refused(word, "a set mixes < or > with characters")
        if last == "":
            raise _refused(word, "a range in a set has no end")
        if last is None:
            members |= chars(first)
        elif last > first:
            members |= between(first, last)
    return rx.Chars(members) if is_single else rx.star(rx.Chars(members))


def _refused(word: Span, reason: str) -> ParseError:
    hint = "change or remove it, in a copy of the file"
    return ParseError(f"the rule {excerpt(word.text)} is unsupported: {reason}", word, hint)
