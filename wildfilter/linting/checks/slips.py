"""Slips that change what a whole pattern means, in any format. Each explains other findings."""

import re
from dataclasses import replace
from itertools import pairwise

from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import excerpt
from wildfilter.engine.explaining.hints import has_foreign_choice
from wildfilter.engine.proving.examples import typical_url
from wildfilter.language.typos import regex_literal
from wildfilter.linting.context import Pattern
from wildfilter.linting.regex_text import OTHER_HOST, as_path, masked
from wildfilter.model.nodes import Regex
from wildfilter.regexes import tree as rx
from wildfilter.regexes.samples import sample

_QUOTED = re.compile(r"""(?P<opening>r?(?P<quote>["']))(?P<inside>.+)(?P=quote),?""")
_LONE_QUOTE = re.compile(r'\A"(?=[\^.]|https?:)|(?<=[*$])"\Z')
_SPACE_AT_JOINT = re.compile(
    r"(?:\A|(?<=[|(])|(?<=\(\?:)) +(?=[^ |)?*+{])|(?<=[^ |(\\]) +(?=[|)]|\Z)"
)
_SPACE_IN_TEXT = re.compile(r"(?<=\w) (?=\w)")
#: A comma or a space between two things that each look like a pattern.
_SEPARATOR = re.compile(
    r"""(?<=[\w/*$]) (?: ,[ ]+(?=\S)                                # a, b
                       | [ ]+(?=[/^] | \*[./]\w | \\\. | \.\*[\w/]) # /a /b
                       | ,(?=\*\. | \\\.[a-z] | \^ | https?\??:) )  # *.gif,*.jpg
      | (?<=[\w*]/),(?=\*?/)                                        # /a/,/b/
      | (?<=[*$]),(?=\*?/ | \.\*[\w/])                              # /a*,/b*
      | (?:(?<=\w/) | (?<=[*$])),\Z                                 # /a/,
    """,
    re.VERBOSE,
)
_COMMA_CHOICE = re.compile(r"\((?:\?:)?[a-z]\w+(?P<comma>,)[a-z]\w+(?:,\w+)*\)")

_WORD = r"[\w-]+(?:\\?\.[a-z]+)*"
_LAST_BRANCH = re.compile(rf"(?P<lead>\\?/|\\\.|){_WORD}(?P<tail>[^|()]*\$|(?:\\?/)?(?:\.\*)?)")
_LOOKAHEAD = re.compile(
    r"(?P<flags>(?:\(\?\w+\))?)(?P<anchor>\^?)(?:\.\*)?\(\?!(?P<body>.+)\)(?:\.[*+])?"
)


def stray_character(pattern: Pattern) -> Finding | None:
    """Report a quote, a comma or a space that was meant as syntax, and that a URL must now hold."""
    text = pattern.regex or pattern.wildcards
    if not re.search("[ ,\"']", text) or has_foreign_choice(pattern.operand):
        return None
    if "(?x" in text or "\n" in text:
        return None  # its white space is layout, which the engine ignores or its reader reports
    plain = masked(text) if pattern.regex else text
    if not re.search(r"\w\w|/\w", plain):
        return None  # the rule is about that very character
    if pattern.regex and (quoted := _QUOTED.fullmatch(plain)):
        meant = text[slice(*quoted.span("inside"))]
        return _stray(pattern, text, quoted.span("opening"), "these quotes", meant)
    if pattern.regex and (lone := _LONE_QUOTE.search(plain)):
        return _stray(pattern, text, lone.span(), "this quote", text.strip('"'))
    if found := _SEPARATOR.search(plain):
        what = "this comma" if found[0][0] == "," else "this space"
        if found.end() == len(text):
            return _stray(pattern, text, found.span(), what, text[:-1])
        advice = "write each pattern on its own"
        if pattern.regex:
            advice = "to list patterns, put a bare | between them"
        return _stray(pattern, text, found.span(), what, advice=advice)
    is_regex = pattern.regex or (isinstance(pattern.operand.test, Regex) and "|" in text)
    return _stray_in_regex(pattern, text, plain) if is_regex else None


def _stray_in_regex(pattern: Pattern, text: str, plain: str) -> Finding | None:
    if choice := _COMMA_CHOICE.search(plain):
        meant = text.replace(choice[0], choice[0].replace(",", "|"))
        return _stray(pattern, text, choice.span("comma"), "this comma", meant)
    if "%20" in text:
        return None  # its author has thought of spaces
    if spaces := list(_SPACE_AT_JOINT.finditer(plain)):
        cut = {at for each in spaces for at in range(*each.span())}
        meant = "".join(char for at, char in enumerate(text) if at not in cut)
        return _stray(pattern, text, spaces[0].span(), "this space", meant)
    if (space := _SPACE_IN_TEXT.search(plain)) and pattern.is_in_rule:
        return _stray(pattern, text, space.span(), "this space", advice="a URL spells it %20")
    return None


def _stray(
    pattern: Pattern, text: str, at: tuple[int, int], what: str, meant: str = "", advice: str = ""
) -> Finding:
    """Word the finding, with the pattern that was `meant` if that is certain, or else `advice`."""
    message = f"a URL must contain {what} too, as part of the pattern"
    autofix = pattern.with_regex(meant) if meant and pattern.regex else None
    fix = advice or f"write {excerpt(meant)}"
    return finding("stray-character", pattern.place_in(text, *at), message, fix, autofix=autofix)


def between_slashes(pattern: Pattern) -> Finding | None:
    r"""Report `/\.jpg$/i`. Without an anchor or an escape, `/en/i` may well be a path."""
    regex = pattern.regex
    if not (regex.startswith("/") and re.search(r"\A/\^|\$/[gi]*\Z|\A/\\\..*/[gi]+\Z", regex)):
        return None
    return next(regex_literal(pattern.place_in(regex, 0, len(regex))), None)


def missing_group(pattern: Pattern) -> Finding | None:
    r"""Report a choice of like words, as in `\.gif|jpg$`, whose start or end was meant for all."""
    regex = pattern.regex
    if not isinstance(pattern.tree, rx.Alt) or not (bars := _outer_bars(regex)):
        return None
    first, *middle, last = (regex[a + 1 : b] for a, b in pairwise([-1, *bars, len(regex)]))
    if not (ending := _LAST_BRANCH.fullmatch(last)):
        return None
    word = re.compile(re.escape(ending["lead"]) + _WORD)
    dotted = "." in last[ending.end("lead") : ending.start("tail")]
    own = re.escape(ending["lead"]) + (r"[\w-]+(?:\\?\.[a-z]+)+" if dotted else r"[\w-]+")
    if not (opening := re.search(rf"{own}\Z", first)) or not all(map(word.fullmatch, middle)):
        return None
    head, tail = first[: opening.start()], ending["tail"]
    if "://" in head.replace("\\", "") or head.startswith("^") or head.endswith("\\."):
        shared, side = head, "first"
    elif tail.endswith("$"):
        shared, side = tail, "last"
    else:
        return None
    meant = f"{head}({regex[len(head) : len(regex) - len(tail)]}){tail}"
    loose = sample(pattern.tree.branches[1 if side == "first" else -2], ".").lstrip("/")
    example = f"https://{OTHER_HOST}/{as_path(loose)}"
    example = next(filter(pattern.matches, (f"{example}/a", example)), "")
    message = f"| splits the whole regex, so {excerpt(shared)} belongs to the {side} choice alone"
    place, fix = pattern.place_in(regex, bars[0], bars[0] + 1), f"write {excerpt(meant, 120)}"
    autofix = pattern.with_regex(meant)
    return finding("missing-group", place, message, fix, example or None, autofix=autofix)


def _outer_bars(regex: str) -> list[int]:
    """Return the offsets of the bars that lie in no group."""
    depth, bars = 0, []
    for at, char in enumerate(masked(regex)):
        depth += (char == "(") - (char == ")")
        if char == "|" and depth == 0:
            bars.append(at)
    return bars


def bare_lookahead(pattern: Pattern) -> Finding | None:
    r"""Report `(?!\.zip)`, which needs `^` and `.*` to keep out the URLs that hold the text."""
    found = _LOOKAHEAD.fullmatch(pattern.regex) if "(?!" in pattern.regex else None
    if not found or pattern.tree is None or not pattern.reads_whole_url:
        return None
    written = rx.branches_of(pattern.tree)[0]  # the reader may add a branch for a quirk of Java's
    items = (each for each in rx.items_of(written) if each is not rx.Anchor.START)
    looks = [each for each in items if not isinstance(each, rx.Repeat)]
    if len(looks) != 1 or not isinstance(looks[0], rx.Look) or _outer_bars(pattern.regex):
        return None
    text = sample(looks[0].body, ".")
    if found["anchor"] and not re.match(r"[\w-]*[./]", text):
        return None  # it may well be about the scheme
    example = typical_url(as_path(text))
    unwanted = replace(pattern.operand, test=Regex(looks[0].body))
    if not (pattern.matches(example) and replace(pattern, operand=unwanted).matches(example)):
        return None
    body = found["body"].removeprefix(".*")
    meant = f"{found['flags']}^(?!.*{f'(?:{body})' if _outer_bars(body) else body}).*"
    message = "this matches every URL: each has a place where the lookahead's text does not follow"
    autofix, fix = pattern.with_regex(meant), f"write {excerpt(meant, 120)}"
    return finding("matches-everything", pattern.span, message, fix, example, autofix=autofix)


def double_star(pattern: Pattern) -> Finding | None:
    """Report `/**/`, which in other tools also matches a single slash."""
    text = pattern.wildcards
    if (at := text.find("/**/")) < 0:
        return None
    message = "** is the same as * here, so this needs at least one folder between the slashes"
    fix = "write /* in the place of /**/, or add a pattern with a single slash"
    return finding("double-star", pattern.place_in(text, at + 1, at + 3), message, fix)


CHECKS = (stray_character, between_slashes, missing_group, bare_lookahead, double_star)
