"""One entry of a wgetrc's lists, or one of its regexes, as a test."""

import re

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span, excerpt
from wildfilter.formats.common.spelling import intended_host
from wildfilter.formats.wget.views import DIRECTORY, FILE_NAME, LINK
from wildfilter.language.regexes import read_regex
from wildfilter.model import urls
from wildfilter.model.nodes import HOST, Const, Node, Operand, Regex, Site, Wild, glob
from wildfilter.model.reading import Reading
from wildfilter.regexes.charset import NOTHING, between, both_cases, chars
from wildfilter.regexes.tree import Anchor, Chars, Text, Tree, optional, seq, star, text

_IN_NAME = ~chars("/")
_NAME = star(Chars(_IN_NAME))
_WILDCARD = re.compile(r"[*?\[\]]")
_PIECE = re.compile(r"\[(?P<negated>[!^]?+)(?P<set>\]?+[^\]]*)\]|\\?(?P<char>.)", re.DOTALL)
_MEMBER = re.compile(r"(.)(?:-(.))?", re.DOTALL)
_ESCAPE = re.compile(r"\\.")


def domain(entry: Span, reading: Reading) -> Node:
    name = urls.fold_case(entry.text)
    if not urls.is_site_name(name.removeprefix(".")):
        meant = intended_host(name)
        fix = f"write {meant}" if meant else "list names, with commas between"
        message = f"'{excerpt(entry.text)}' is not a domain, so it matches no host"
        reading.warn("not-a-host", entry, message, fix)
        return Const(False, entry)
    return Operand(glob([Wild.RUN, name]) if name[0] == "." else Site((name,)), HOST, entry)


def file_name(entry: Span, ignore_case: bool, reading: Reading) -> Node:
    if "/" in entry.text or not entry.text:
        meaning = "matches no file: it has a slash" if entry.text else "is empty: all files match"
        fix = "test the URL with a regex" if entry.text else "remove the comma"
        reading.warn("literal-entry", entry, f"this entry {meaning}", fix)
        return Const(not entry.text, entry)
    if "|" in entry.text:
        message = "wget takes this | as part of the file's name"
        reading.warn("literal-entry", entry, message, "put commas between the entries")
    if not _WILDCARD.search(entry.text):
        return Operand(glob([Wild.RUN, entry.text], ignore_case), FILE_NAME, entry)
    tree = seq(Text("/"), _wildcards(entry.text, ignore_case, entry), Anchor.END)
    return Operand(Regex(tree), FILE_NAME, entry)


def directory(entry: Span, ignore_case: bool, reading: Reading) -> Node:
    if "://" in entry.text:
        message = "wget takes this URL for a directory's name"
        reading.warn("literal-entry", entry, message, "give the path alone")
    name = entry.text.removesuffix("/").removeprefix("/")
    if not entry.text:
        message = "this entry is empty: all directories match"
        reading.warn("literal-entry", entry, message, "remove the comma")
    if not name:
        return Const(True, entry)
    if not _WILDCARD.search(name):
        return Operand(glob([f"/{name}/", Wild.RUN], ignore_case), DIRECTORY, entry)
    folders = seq(_wildcards(name, ignore_case, entry), Text("/"))
    if not name.strip("*"):  # the top directory's name is empty
        folders = optional(folders)
    tree = seq(Anchor.START, Text("/"), folders, _NAME, Anchor.END)
    return Operand(Regex(tree), DIRECTORY, entry)


def regex(value: Span, syntax: str, reading: Reading) -> Node:
    if value.text.startswith("*"):
        hint = r"wget wants a regex here: any text is .* and a dot is \."
        raise ParseError("this is a wildcard pattern, not a regex", value, hint)
    for escape in value.matches(_ESCAPE):
        if syntax == "posix" and escape.text in (r"\d", r"\D"):
            message = f"in a POSIX regex, {escape.text} stands for the letter {escape.text[1]}"
            fix = "write [0-9] for a digit, or add regex_type = pcre"
            reading.warn("java-syntax", escape, message, fix)
    return Operand(read_regex(value, syntax=syntax), LINK, value)


def _wildcards(pattern: str, ignore_case: bool, entry: Span) -> Tree:
    """Read a shell pattern, in which no wildcard matches a slash."""
    items: list[Tree] = []
    for piece in _PIECE.finditer(pattern):
        if piece[0] in ("*", "?"):
            items.append(_NAME if piece[0] == "*" else Chars(_IN_NAME))
        elif piece["char"]:
            items.append(text(piece["char"], ignore_case))
        elif re.search(r"\[[:=.]|\\", piece["set"]):
            message = f"a class or backslash in the set {excerpt(piece[0])} is unsupported"
            raise ParseError(message, entry, "list the characters, as in [0-9]")
        else:
            members = NOTHING
            for first, last in _MEMBER.findall(piece["set"]):
                if first <= (last or first):
                    members |= between(first, last or first)
            members = both_cases(members) if ignore_case else members
            items.append(Chars(_IN_NAME - members if piece["negated"] else _IN_NAME & members))
    return seq(*items)
