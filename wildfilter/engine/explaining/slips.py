"""The slips that keep a pattern from a URL, and how to tell one from a likeness by chance."""

import re
from collections.abc import Callable, Iterator

from wildfilter.base.source import excerpt
from wildfilter.engine.explaining.alignment import Alignment, Slip
from wildfilter.model import urls
from wildfilter.regexes.tree import Text, Tree, transform
from wildfilter.regexes.tree import text as literal

_RESPELLINGS: dict[str, Callable[[str], str]] = {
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
    # A last segment with a dot in it is a file's name, which takes no slash.
    "with a closing slash": lambda url: re.sub(
        r"^(\w+://[^/?#]+(?:/(?:[^?#]*/)?[^/?#.]+)?)(?=[?#]|\Z)", r"\1/", url
    ),
    "without its closing slash": lambda url: re.sub(r"^(\w+://[^?#]+)/(?=[?#]|\Z)", r"\1", url),
    "in lower case": str.lower,
    "without the white space around it": str.strip,
}
#: Every crawl is full of these, so an exclusion that is a letter away is about something else.
_PAGE_WORDS = re.compile(r"(?i)[sx]?html?|php|aspx?|jsp|cfm|cgi|pl|do|xml|rss")
_OPENING = re.compile(r"\A(?:\w+://)?(?:www\.)?")
_STRAY_NAMES = {",": "comma", '"': "quote", "'": "quote"}
#: How many characters must be right: in a word, and in a whole pattern.
_SHORT_WORD, _LONG_WORD, _LONG_PATTERN = 3, 4, 9


def respellings(url: str) -> Iterator[tuple[str, str]]:
    """Yield the other usual spellings of a URL, each after the words that describe it."""
    for description, change in _RESPELLINGS.items():
        if (changed := change(url)) != url:
            yield description, changed


def is_slip(found: Alignment, text: str, host: str) -> bool:
    """Tell whether enough is right around the alignment's one edit to blame a slip.

    The limits are heuristics, tuned so that real filters seldom get a near miss by chance.
    """
    slip, at, taken, new = found.changes[0]
    hits = {index for index in range(len(text)) if found.hits >> index & 1}
    # A scheme, "www." and punctuation are in nearly every URL, so hits on them are no evidence.
    opening = len(text) - len(_OPENING.sub("", text))
    telling = {index for index in hits if index >= opening and text[index] not in "/.:"}
    if slip is Slip.OTHER or (new and new in "?&=#"):  # a pattern's query is never a slip
        return False
    if is_list(found):
        return len(telling) >= 2
    if slip is Slip.STRAY:
        return bool(telling) or sum(index >= opening for index in hits) >= _LONG_WORD
    if at < opening:
        return bool(telling)
    if not taken and not new.isalnum() and not text[at - 1 : at].isalnum():
        return len(telling) >= _LONG_WORD and at - 1 in hits  # as with a second slash
    start, stop = _word_around(text, at, at + taken)
    word, in_word = text[start:stop], set(range(start, stop))
    right = sum(text[index].isalpha() for index in in_word & hits)
    if not in_word <= hits.union(range(at, at + taken)):
        # The pattern has only a part of the word, as /tag/ has of /tagesschau.
        is_inside = {at - 1, at + taken} <= hits
        return right >= _LONG_WORD and (is_inside or slip is not Slip.TYPO)
    if any(char.isdigit() for char in text[at : at + taken]):
        return False  # another year, page or address
    if slip is not Slip.TYPO:
        return right >= 2
    if taken and new and right < _SHORT_WORD:
        return False  # most such words are a letter from another, as "png" is from "pkg"
    if _PAGE_WORDS.fullmatch(word) and (taken or right <= 2):
        return False
    if word.lower() in host.split("."):  # the short names of other sites are often a letter apart
        return right > _LONG_WORD or (right >= 2 and len(telling) >= _LONG_PATTERN)
    sides = (start - 1 in hits or start == 0) + (stop in hits or stop == len(text))
    return right >= 2 and right + sides >= _LONG_WORD


def is_list(found: Alignment) -> bool:
    """Tell whether the alignment reads a separator as a choice."""
    return any(each.slip is Slip.LIST for each in found.changes)


def is_in_rule(found: Alignment) -> bool:
    """Tell whether the slip is a stray character or a separator, which only the rule can mend."""
    return found.changes[0].slip <= Slip.LIST


def without_strays(found: Alignment, tree: Tree) -> Tree:
    """Return the pattern without the characters that the alignment found astray."""
    strays = dict.fromkeys(ord(each.new) for each in found.changes)
    return transform(
        tree,
        lambda node: (
            literal(node.text.translate(strays), node.ignore_case)
            if isinstance(node, Text)
            else node
        ),
    )


def changed(found: Alignment, text: str) -> str:
    """Return the text with the alignment's changes made."""
    for _, at, taken, new in reversed(found.changes):
        text = text[:at] + new + text[at + taken :]
    return text


def remedy_for(
    found: Alignment, text: str, url: str, is_rejected: Callable[[str], bool]
) -> tuple[str, str]:
    """Word the change that makes up for a slip, and give the URL after it.

    `text` is the rule's view of the URL. Where no URL would do, the change is to the rule.
    """
    first, last = found.changes[0], found.changes[-1]
    if is_list(found):
        return "if each item were an alternative", url
    if first.slip is Slip.STRAY:
        return f"but for a {_STRAY_NAMES.get(first.new, 'space')} in the pattern", url
    start, stop = _word_around(text, first.at, last.at + last.taken)
    if start and not text[start : first.at + first.taken].isalnum():
        start = _word_around(text, start - 1, stop)[0]  # a sign alone would be hard to place
    whole = changed(found, text)
    old, new = text[start:stop], whole[start : stop + len(whole) - len(text)]
    quoted_old, quoted_new = f'"{excerpt(old, 40)}"', f'"{excerpt(new, 40)}"'
    for place in re.finditer(re.escape(old), url, re.IGNORECASE):
        if is_rejected(other := url[: place.start()] + new + url[place.end() :]):
            return f"with {quoted_new} for {quoted_old}", other
    return f"if the pattern had {quoted_old} for {quoted_new}", url


def _word_around(text: str, start: int, stop: int) -> tuple[int, int]:
    while start and text[start - 1].isalnum():
        start -= 1
    while stop < len(text) and text[stop].isalnum():
        stop += 1
    return start, stop
