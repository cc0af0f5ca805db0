"""Nodes as the text of an expression. Rule lists and foreign views must be rewritten first."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from wildfilter.base.errors import Inexpressible
from wildfilter.base.limits import MAX_NESTING
from wildfilter.language.operands import OPENING
from wildfilter.model import nodes
from wildfilter.model.as_regex import url_tree
from wildfilter.model.blocklists.site_list import SiteList, written_sites
from wildfilter.model.nodes import Node
from wildfilter.model.urls import name_spellings
from wildfilter.regexes.charset import has_no_controls
from wildfilter.regexes.dialects.writer import JAVA, write
from wildfilter.regexes.simplify import harden

_WIDTH = 88
_PREFIXES = {nodes.URL: "", nodes.HOST: "host:", nodes.PATH: "path:", nodes.QUERY: "query:"}
_OPERATORS = ("and", "or", "not")
_NEEDS_QUOTES = re.compile(r'[\s()"]|^[#\ufeff]|^$|^(?i:and|or|not)$')
_QUOTABLE = re.compile(r'(?:[^"\\\x00\r\n\ud800-\udfff]|\\[^\x00\r\n\ud800-\udfff])*+')


@dataclass(slots=True)
class Margin:
    """What is printed around an operand."""

    above: list[str] = field(default_factory=list)  # comments and blank lines
    after: str = ""  # a comment at the end of its line
    continues: bool = False  # whether it may share a line with the operand before it


@dataclass(frozen=True, slots=True)
class _Block:
    """A node's lines, with the margin around them all."""

    lines: list[str]
    margin: Margin
    has_inner_margins: bool = False


def print_expression(node: Node, margins: Iterable[Margin] = ()) -> str:
    """Print on one line if it fits, or else an operand to a line. Each operand takes a margin."""
    return "\n".join(_with_margin(_block(node, 0, iter(margins))))


def _block(node: Node, depth: int, margins: Iterator[Margin]) -> _Block:
    match node:
        case nodes.Const(value):
            return _Block(["*" if value else "not *"], Margin())
        case nodes.Operand(SiteList(has_exceptions=True) as listed):
            block = _grouped(listed.without_exceptions(node.span), depth, iter(()), wanted=True)
            return replace(block, margin=next(margins, block.margin))
        case nodes.Operand(nodes.Site(names)) if lone := _in_one_spelling(names):
            block = _grouped(_as_hosts(names, lone), depth, iter(()), wanted=True)
            return replace(block, margin=next(margins, block.margin))
        case nodes.Operand():
            return _Block(_spell(node), next(margins, Margin()))
        case nodes.Not(child):
            return _after(
                "not", _grouped(child, depth, margins, isinstance(child, nodes.And | nodes.Or))
            )
        case nodes.And(children) | nodes.Or(children):
            word = "and" if isinstance(node, nodes.And) else "or"
            blocks: list[_Block] = []
            for child in children:
                # `a or (b and c)` needs no parentheses, but reads better with them.
                wanted = isinstance(child, nodes.Or) or (
                    isinstance(child, nodes.And) and _has_room(child, depth)
                )
                block = _grouped(child, depth, margins, wanted)
                blocks.append(_after(word, block) if blocks else block)
            return _joined(blocks, _WIDTH - 2 * depth)
    raise TypeError(f"not an expression: {node}")


def _in_one_spelling(names: tuple[str, ...]) -> list[str]:
    """Return the international names to which `site:` would add a spelling that is not listed."""
    listed = set(names)
    return [name for name in names if not listed.issuperset(name_spellings(name))]


def _as_hosts(names: tuple[str, ...], lone: list[str]) -> Node:
    """Restate `site:` with `host:` patterns for the names that must match in one spelling only."""
    patterns = [
        each
        for name in lone
        for each in (nodes.glob([name]), nodes.glob([nodes.Wild.RUN, ".", name]))
    ]
    hosts = [nodes.Operand(pattern, nodes.HOST) for pattern in patterns]
    excluded = set(lone)
    others = tuple(name for name in names if name not in excluded)
    return nodes.any_of(
        [nodes.Operand(nodes.Site(others), nodes.HOST), *hosts] if others else hosts
    )


def _has_room(node: nodes.And, depth: int) -> bool:
    return depth < 10 and nodes.height(node) < 20


def _after(word: str, block: _Block) -> _Block:
    return replace(block, lines=[f"{word} {block.lines[0]}", *block.lines[1:]])


def _with_margin(block: _Block) -> list[str]:
    *lines, last = block.lines
    above, after = block.margin.above, block.margin.after
    return [*above, *lines, f"{last}  {after}" if after else last]


def _grouped(node: Node, depth: int, margins: Iterator[Margin], wanted: bool) -> _Block:
    """Print the node, in parentheses if those are `wanted`."""
    if not wanted:
        return _block(node, depth, margins)
    block = _block(node, depth + 1, margins)
    if depth >= MAX_NESTING:
        raise Inexpressible(f"it would be nested deeper than the limit of {MAX_NESTING}")
    if len(block.lines) == 1:
        return replace(block, lines=[f"({block.lines[0]})"])
    lines = _with_margin(block)
    outside = [] if lines[0] else [lines.pop(0)]  # a blank line goes before the parenthesis
    indented = (f"  {line}" if line else "" for line in lines)
    return _Block(["(", *indented, ")"], Margin(outside), block.has_inner_margins)


def _joined(blocks: list[_Block], width: int) -> _Block:
    first, last = blocks[0].margin, blocks[-1].margin
    lines = list(blocks[0].lines)
    has_margins = any(block.has_inner_margins for block in blocks)
    for before, block in pairwise(blocks):
        is_parted = bool(before.margin.after or block.margin.above)
        has_margins |= is_parted
        are_short = len(before.lines) == len(block.lines) == 1
        shared = f"{lines[-1]} {block.lines[0]}"
        if block.margin.continues and are_short and not is_parted and len(shared) < width:
            lines[-1] = shared
            continue
        if before.margin.after:
            lines[-1] += f"  {before.margin.after}"
        lines += [*block.margin.above, *block.lines]
    is_flat = not has_margins and not any(line.startswith(" ") for line in lines)
    if is_flat and sum(len(line) + 1 for line in lines) <= width:
        lines = [" ".join(lines)]
    return _Block(lines, replace(first, after=last.after), has_margins)


def _spell(operand: nodes.Operand) -> list[str]:
    """Print an operand on one line, or on several if it is a long list."""
    match operand.test:
        case nodes.Site(()):
            return ["not *"]
        case nodes.Site(names):
            return _listed("site:", written_sites([(name, "") for name in names]))
        case nodes.Term() as term:
            return _listed(*term.spelling())
        case nodes.Ext(extensions):
            return _listed("ext:", list(extensions))
        case nodes.Glob() as pattern if operand.view in _PREFIXES and _is_printable(pattern):
            return [_pattern(pattern, _PREFIXES[operand.view])]
        case nodes.Regex(java=str(java)) if operand.view == nodes.URL and _QUOTABLE.fullmatch(java):
            return [f're:"{java}"']
    return ['re:"{}"'.format(write(harden(url_tree(operand)), JAVA).replace('"', r"\""))]


def _listed(prefix: str, items: list[str]) -> list[str]:
    # An item such as `or` would be read as the operator if it stood alone after white space.
    if prefix.endswith(" ") and len(items) == 1 and items[0].lower() in _OPERATORS:
        return [f"{prefix}\\{items[0]}"]
    lines = [prefix + items[0]]
    for item in items[1:]:
        lines[-1] += ","
        fits = len(lines[-1]) + len(item) < _WIDTH - 9  # leaves room for "and not " and a comma
        if fits or item.lower() in _OPERATORS:
            lines[-1] += item
        else:
            lines.append(f"  {item}")
    return lines


def _is_printable(pattern: nodes.Glob) -> bool:
    literal = "".join(piece for piece in pattern.pieces if isinstance(piece, str))
    return has_no_controls(literal)


def _pattern(pattern: nodes.Glob, prefix: str) -> str:
    body = "".join(
        re.sub(r'[\\*?"]', r"\\\g<0>", piece)
        if isinstance(piece, str)
        else ("?" if piece is nodes.Wild.ONE else "*")
        for piece in pattern.pieces
    )
    if pattern.ignore_case:
        return f'{prefix}i"{body}"'
    opens_like_term = (opening := OPENING.match(body)) and opening[0]
    return f'{prefix}"{body}"' if opens_like_term or _NEEDS_QUOTES.search(body) else prefix + body
