"""Regex syntax that does not mean what its author thought. The matcher confirms each example."""

import re

from wildfilter.base.findings import Finding, Severity, finding
from wildfilter.engine.proving.examples import as_url
from wildfilter.linting.context import Pattern
from wildfilter.linting.regex_text import escaped_at, masked, neighbours, url_with
from wildfilter.regexes.samples import sample
from wildfilter.regexes.tree import EMPTY, Anchor, Repeat, Text, items_of

_CHOICE = re.compile(r"(?<!\\)\[((?:\\?\.)?\w{2,}(?:\|(?:\\?\.)?\w{2,})+)\]")
_NEGATED_CHOICE = re.compile(r"(?<!\\)\[\^(?:(?:\\?\.)?\w{2,}\|)+(?:\\?\.)?\w\w[^\]]*\]")
_QUERY_START = re.compile(r"(?:(?<=\w\w)|(?<=\w/))\?(?=[A-Za-z_]\w*=)")
_END_OF_PATH = re.compile(r"(?:/[\w-]*|\.(?:php|aspx?|jsp|cgi|html?))$")
_ENDINGS = re.compile(r"(?:\(\?i\))?(?:\.[*+])?\\\.\((?:\?:)?(\w+(?:\|\w+)+)\)")
_FILE_TYPES = frozenset(["css", "exe", "gif", "ico", "jpg", "js", "mp3", "pdf", "png", "zip"])


def wildcard_in_regex(pattern: Pattern) -> Finding | None:
    """Report a `*` that was meant as any text, as in `://*.example.org`."""
    if (tree := pattern.tree) is None:
        return None
    for before, node, after in neighbours(tree):
        match before, node:
            case Text(start), Repeat(Text(char), 0, None) if after != Anchor.LINE_END:
                ends_word = char.isalpha() and start[-1].isalpha() and not start.endswith("http")
                if char not in ("/", "=") and not ends_word:
                    continue
                message = f"{char}* means any number of '{char}', even none, and not any text"
                run = "" if after == EMPTY else "[^/]*" if start.endswith(":/") else ".*"
                ends_host = after == EMPTY and "/" not in sample(tree).rpartition("//")[2]
                missed = url_with(tree, node, f"{char}anything")
                extra = url_with(tree, node, ".other.net" if ends_host else "")
                example = extra if pattern.matches(extra) else None
                if not pattern.matches(missed):
                    example = missed
                place, fix = pattern.part(rf"(?<={re.escape(char)})\*"), f"write {char}{run}"
                meant = re.sub(r"(?<=://)\*\\?\.(?=\w)", r"[^/]*\\.", pattern.regex)
                autofix = pattern.with_regex(meant)
                return finding("wildcard-in-regex", place, message, fix, example, autofix=autofix)
    return None


def unescaped_question_mark(pattern: Pattern) -> Finding | None:
    """Report a `?` that was meant to start a query, as in `index.php?id=`."""
    if (tree := pattern.tree) is None:
        return None
    for before, node, after in neighbours(tree):
        match node:
            case Repeat(Text(char), 0, 1) if len(char) == 1 and char not in "?&;":
                is_script = (sample(before) + char).endswith(("php", "jsp", "cgi"))
                opens_query = isinstance(after, Text) and re.match(r"\w+=", after.text)
                if isinstance(after, Text) and not opens_query:  # as in find?from=*
                    typed = re.escape(f"{char}?{after.text}=")
                    opens_query = after.text.isalnum() and re.search(typed, pattern.span.text)
                example = url_with(tree, node, f"{char}?") if is_script or opens_query else ""
                if example and not pattern.matches(example):
                    return finding(
                        "unescaped-question-mark",
                        pattern.part(rf"(?<={re.escape(char)})\?(?!:)"),
                        f"this ? makes the '{char}' optional, and matches no question mark",
                        rf"write {char}\?",
                        example,
                        autofix=pattern.with_regex(escape_question_marks(pattern.regex)),
                    )
    return None


def escape_question_marks(regex: str) -> str:
    """Escape each `?` that ends a path. The one in `[?&]colou?r=` is a real quantifier."""
    text = masked(regex)
    marks = (found.start() for found in _QUERY_START.finditer(text))
    return escaped_at(regex, (at for at in marks if _END_OF_PATH.search(text, 0, at)))


def empty_value(pattern: Pattern) -> Finding | None:
    """Report `name=$`. After `?` or `&`, an empty value is more likely meant: that is a note."""
    if (tree := pattern.tree) is None:
        return None
    match items_of(tree)[-2:]:
        case Text(text), Anchor.LINE_END if name := re.search(r"[\w-]+=\Z", text):
            whole = sample(tree, ".")
            is_precise = whole.removesuffix(name[0]).endswith(("?", "&"))
            example = as_url(f"?{whole}1" if whole == name[0] else f"{whole}1")
            if not pattern.matches(example):
                message = f"only an empty value of {name[0][:-1]} matches, at the end of the URL"
                severity: Severity = "note" if is_precise else "warning"
                place, fix = pattern.part(r"(?<==)\$"), "remove the $ to match any value"
                return finding("empty-value", place, message, fix, example, severity)
    return None


def literal_choice(pattern: Pattern) -> Finding | None:
    """Report `[gif|jpg]`, which was meant as `(gif|jpg)`, and `[^gif|jpg]`."""
    if found := _NEGATED_CHOICE.search(pattern.regex):
        message = "this class excludes each of its characters, and not the words"
        fix = "reject the words with a pattern of their own"
        return finding("literal-choice", pattern.part(re.escape(found[0])), message, fix)
    if not (found := _CHOICE.search(regex := pattern.regex)):
        return None
    message = f"{found[0]} matches any one of its characters"
    # A new group would renumber the backreferences.
    autofix = pattern.with_regex(_CHOICE.sub(r"(\1)", regex)) if pattern.tree else None
    place = pattern.part(re.escape(found[0]))
    return finding("literal-choice", place, message, f"write ({found[1]})", autofix=autofix)


def open_ending(pattern: Pattern) -> Finding | None:
    """Report a list of rejected file endings that nothing ties to the end of the URL."""
    found = None if pattern.is_accepting else _ENDINGS.fullmatch(pattern.regex)
    endings = found[1].lower().split("|") if found else []
    if _FILE_TYPES.isdisjoint(endings):
        return None
    if not pattern.matches(example := f"https://www.{min(endings, key=len)}shop.com/"):
        return None
    message = "these file endings are found anywhere in the URL, even in its host"
    fix = "write ([?#]|$) after the list"
    return finding("open-ending", pattern.part(r"\)\Z"), message, fix, example)


CHECKS = (wildcard_in_regex, unescaped_question_mark, empty_value, literal_choice, open_ending)
