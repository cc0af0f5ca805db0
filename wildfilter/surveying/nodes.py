"""Builds the parts of a rule. Text from the log stays text."""

import re
from collections.abc import Collection, Iterable
from os.path import commonprefix

from wildfilter.base.source import NOWHERE, Source
from wildfilter.language.regexes import read_regex
from wildfilter.model import terms
from wildfilter.model.nodes import PATH, Node, Operand, Piece, glob
from wildfilter.surveying.evidence import Link

#: Names and values that mean themselves in a list of `query has`.
is_plain = re.compile(r"[\w%\[\]][\w%\[\].-]{0,80}", re.ASCII).fullmatch
_WORD = re.compile(r"(?:\\.|\w+|.)[+?]?")  # of a regex, with its quantifier


def path_is(*pieces: Piece) -> Node:
    return Operand(glob(pieces), PATH)


def regex(text: str) -> Node:
    """Build a search of the whole URL. Text from the log must have gone through `escaped`."""
    return Operand(read_regex(Source("<survey>", text).whole))


def query_has(items: Iterable[str], links: Iterable[Link] = ()) -> Node:
    """Test for names or `name=value` pairs, by a regex if these links separate them with `;`."""
    if any(";" in link.url.partition("?")[2] for link in links):
        return regex(rf"(?i)[?&;]{either(map(escaped, items))}([=&;#]|$)")
    return terms.query_has(tuple(glob([item]) for item in sorted(items)), NOWHERE)


def escaped(text: str) -> str:
    """Escape text for use in a regex. A character that cannot be printed becomes a dot."""
    text = re.sub(r'[\\.^$*+?()\[\]{}|"]', r"\\\g<0>", text)
    return "".join(each if each.isprintable() else "." for each in text)


def either(regexes: Iterable[str]) -> str:
    """Join alternatives, which have no groups. What all start or end with is written once."""
    words = [_WORD.findall(each) for each in sorted(set(regexes))]
    start = commonprefix(words)  # noqa: RUF071 (no paths)
    backwards = [each[len(start) :][::-1] for each in words]
    end = commonprefix(backwards)  # noqa: RUF071
    middles = ["".join(reversed(each[len(end) :])) for each in backwards]
    group = f"({'|'.join(filter(None, middles))}){'?' * ('' in middles)}" if any(middles) else ""
    return "".join([*start, group, *reversed(end)])


def common_folder(paths: Collection[str]) -> str:
    return commonprefix(list(paths)).rpartition("/")[0] + "/"  # noqa: RUF071 (cut to a segment)
