"""The regexes of decide rules, which must match the whole URL."""

import re
from collections.abc import Iterator

from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Span
from wildfilter.engine.rewriting.logic import starts_clash
from wildfilter.formats.heritrix.views import SEEN_URL
from wildfilter.language.regexes import read_regex
from wildfilter.model.nodes import Operand, Regex
from wildfilter.model.reading import Reading
from wildfilter.model.urls import SCHEMES_WITH_HOST, SCHEMES_WITHOUT_HOST
from wildfilter.regexes import tree as rx
from wildfilter.regexes.dialects.java_reader import read_java

_SCHEMES = [f"{each}:" for each in (*SCHEMES_WITH_HOST, *SCHEMES_WITHOUT_HOST, "whois")]
_IMAGES = "bmp|gif|jpe?g|png|svg|tiff?"
_AUDIO = "aac|aiff?|m3u|m4a|midi?|mp2|mp3|mp4|mpa|ogg|ra|ram|wav|wma"
_VIDEO = "asf|asx|avi|flv|mov|mp4|mpeg|mpg|qt|ram|rm|smil|wmv"
_MISC = "doc|pdf|ppt|swf"
#: The extensions behind each `usePreset` of MatchesFilePatternDecideRule.
PRESETS = {
    "ALL": f"{_IMAGES}|{_AUDIO}|{_VIDEO}|{_MISC}",
    "IMAGES": _IMAGES,
    "AUDIO": _AUDIO,
    "VIDEO": _VIDEO,
    "MISC": _MISC,
}


def built_in(pattern: str, place: Span) -> Operand:
    """Build the test that a rule's class has built in, from a regex to search for."""
    return Operand(Regex(read_java(pattern)), SEEN_URL, place)


def whole(pattern: Span) -> Regex:
    return Regex(
        rx.seq(rx.Anchor.START, read_regex(pattern).tree, rx.Anchor.END), written=pattern.text
    )


def whole_url(pattern: Span, reading: Reading) -> Operand:
    reading.findings += _pitfalls(pattern)
    return Operand(whole(pattern), SEEN_URL, pattern)


def _pitfalls(pattern: Span) -> Iterator[Finding]:
    if re.search(r"\A\s|\s\Z", pattern.text) and "(?x" not in pattern.text:
        code = "leading-space" if pattern.text[0].isspace() else "trailing-space"
        message = "the white space around this regex is part of it, and no URL has any"
        fix = "remove the white space"
        yield finding(code, pattern, message, fix, replacement=pattern.text.strip())
        return
    tree = read_regex(pattern).tree
    branches = rx.branches_of(rx.ungrouped(tree))
    if any(map(_misses_the_start, branches)):
        message = "Heritrix matches the whole URL, and this regex cannot match from its start"
        fix = "put .* before it, and after it unless the URL must end there"
        if isinstance(tree, rx.Alt):
            fix = "put it in brackets, with .* before and after them"
        yield finding("partial-regex", pattern, message, fix)
    elif any(map(_stops_early, branches)):
        message = "Heritrix matches the whole URL, so this regex misses any URL that goes on"
        fix = "end it with .*, or with $ if the URL must end there"
        yield finding("partial-regex", pattern, message, fix)


def _misses_the_start(tree: rx.Tree) -> bool:
    first = next((item for item in rx.items_of(tree) if item is not rx.Anchor.START), None)
    if isinstance(first, rx.Text) and all(starts_clash(first.text, each) for each in _SCHEMES):
        return True
    return not any(
        (isinstance(node, rx.Text) and ":" in node.text)
        or (isinstance(node, rx.Chars) and ":" in node.members)
        for node in rx.walk(tree)
    )


def _stops_early(tree: rx.Tree) -> bool:
    """Return whether it ends like a prefix: in a folder or a parameter, or as a literal URL."""
    last = rx.items_of(tree)[-1]
    is_open = any(isinstance(node, rx.Repeat) and node.maximum is None for node in rx.walk(tree))
    return isinstance(last, rx.Text) and (last.text[-1] in "/=?" or not is_open)
