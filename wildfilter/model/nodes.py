"""The one model: every reader builds it, and everything else works on it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Literal

from wildfilter.base.limits import reserve_stack
from wildfilter.base.source import NOWHERE, Source, Span
from wildfilter.model import urls
from wildfilter.regexes.charset import ascii_lower
from wildfilter.regexes.tree import Tree, has_letters, tree_height


class Wild(IntEnum):
    """A wildcard: `?` for one character, or `*` for a run of any length."""

    ONE = 1
    RUN = 2


Piece = str | Wild
#: A name in lower case or an IPv4 range, and a path that is empty for the whole site.
SiteEntry = tuple[str, str]
#: Where entries were written: an item of a `site:` term with its entry, or a list file.
Origin = tuple[Span, SiteEntry] | Source


@dataclass(frozen=True, slots=True)
class Glob:
    """A wildcard pattern that covers its whole subject. `glob` builds the canonical form."""

    pieces: tuple[Piece, ...]
    ignore_case: bool = False


@dataclass(frozen=True, slots=True)
class Regex:
    """A regex that is searched for. `java` is its text, if it was written in Java's syntax."""

    tree: Tree
    java: str | None = field(default=None, compare=False)
    written: str | None = field(default=None, compare=False)  # its text, in whatever syntax
    #: The tree was simplified, and means what the author wrote only on URLs in ASCII.
    assumes_ascii: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Site:
    """The subject is one of these names, or ends in a dot and one of them."""

    names: tuple[str, ...]
    #: Where the names were written, so that an explanation can point at one.
    origins: tuple[Origin, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Ext:
    """The subject ends in a dot and one of these, in any ASCII case."""

    extensions: tuple[str, ...]


class Term(ABC):
    """A test that is shorthand for a formula over the four basic tests above.

    Matching, explaining and printing treat it as one operand. The prover and most writers see its
    expansion. The subclasses, in `model.terms`, are frozen dataclasses.
    """

    @abstractmethod
    def holds(self, subject: str) -> bool:
        """Return the verdict on the part of the URL that the operand's view reads."""

    @abstractmethod
    def expansion(self, span: Span) -> "Node":
        """Build the formula, whose operands all have this span. May raise Inexpressible."""

    @abstractmethod
    def spelling(self) -> tuple[str, list[str]]:
        """Return the term's opening, and the items that follow it with commas between them."""

    def remark(self, subject: str) -> str:
        """Return what an explanation adds to the verdict, such as "its depth is 11"."""
        return ""

    def required_texts(self) -> Sequence[str]:
        """Return texts of which every match has one, in some letter case, if any are known."""
        return ()


Test = Glob | Regex | Site | Ext | Term


@dataclass(frozen=True, slots=True)
class Assumption:
    """A limit on a translation or a proof: it holds only for URLs in which `tree` is found."""

    description: str
    tree: Tree = field(compare=False)


def described(assumptions: Iterable[Assumption]) -> str:
    """Word the assumptions so that they can follow "only on"."""
    return ", and only on ".join(each.description for each in assumptions)


@dataclass(frozen=True, slots=True)
class View:
    """What an operand looks at. It matches if its test holds for any subject that `read` gives.

    Another program's way of parsing URLs is a view with `restate`, which puts an operand in the
    language's own views. The two agree on the URLs that have all of its `assumptions`.
    """

    name: str
    read: Callable[[str], tuple[str, ...]] = field(compare=False)
    verbatim: bool = field(default=True, compare=False)  # each subject is a substring of the URL
    restate: Callable[["Operand"], "Node"] | None = field(default=None, compare=False)
    assumptions: tuple[Assumption, ...] = field(default=(), compare=False)


URL = View("URL", urls.whole)
HOST = View("host", urls.host)
PATH = View("path", urls.path)
QUERY = View("query", urls.query)
PATH_AND_QUERY = View("path and query", urls.path_and_query)


@dataclass(frozen=True, slots=True)
class Operand:
    test: Test
    view: View = URL
    span: Span = field(default=NOWHERE, compare=False)
    #: What it tests, where it is only a piece of the term that the span holds.
    label: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Const:
    value: bool
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class Not:
    child: "Node"
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class And:
    children: tuple["Node", ...]
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class Or:
    children: tuple["Node", ...]
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class Rule:
    accept: bool
    when: "Node"
    span: Span = field(default=NOWHERE, compare=False)
    length: int = field(default=0, compare=False)  # as counted where the longest rule wins
    #: For a seed or a setting, what it is and how far it reaches, in words that follow "which".
    meaning: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class FirstMatch:
    """The first rule that matches gives the verdict. `span` says why the default is what it is.

    Where a format lets the last or the longest rule win, its reader has put them in that order.
    """

    rules: tuple[Rule, ...]
    default: bool
    span: Span = field(default=NOWHERE, compare=False)
    winner: Literal["first", "last", "longest"] = field(default="first", compare=False)
    #: Whether files in this format often have rules that only repeat the default.
    allows_redundancy: bool = field(default=False, compare=False)
    #: Whether what no URL tells, such as an embed or a redirect, can overrule the default.
    has_open_default: bool = field(default=False, compare=False)
    removal_advice: str = field(default="", compare=False)  # what to mind when removing a rule
    note: str = field(default="", compare=False)  # why these are the rules that apply
    #: How explanations word two things: that no rule overrides a written default, and a rule that
    #: accepts.
    no_match: str = field(default="no later rule matched", compare=False)
    accepting_rule: str = field(default="an accepting rule", compare=False)


@dataclass(frozen=True, slots=True)
class Named:
    """A stage of a chain, or a part of a project."""

    label: str
    child: "Node"
    span: Span = field(default=NOWHERE, compare=False)


Node = Operand | Const | Not | And | Or | FirstMatch | Named


def glob(pieces: Iterable[Piece], ignore_case: bool = False) -> Glob:
    """Build a pattern in canonical form: adjacent texts are joined, and `*?*` becomes `?*`."""
    result: list[Piece] = []
    for piece in pieces:
        last = result[-1] if result else None
        if isinstance(piece, str) and isinstance(last, str):
            result[-1] = last + piece
        elif last is Wild.RUN and isinstance(piece, Wild):
            result[-1:] = [piece] if piece is Wild.RUN else [piece, last]
        elif piece:
            result.append(piece)
    if ignore_case and any(isinstance(piece, str) and has_letters(piece) for piece in result):
        return Glob(tuple(ascii_lower(p) if isinstance(p, str) else p for p in result), True)
    return Glob(tuple(result))


ANYTHING = glob([Wild.RUN])


def endings(operand: Operand, test: Ext) -> list[Operand]:
    """Restate an `ext:` operand as one wildcard pattern for each extension."""
    patterns = (glob([Wild.RUN, f".{each}"], ignore_case=True) for each in test.extensions)
    return [replace(operand, test=pattern) for pattern in patterns]


def all_of(nodes: Iterable[Node]) -> Node:
    return _join(And, nodes)


def any_of(nodes: Iterable[Node]) -> Node:
    return _join(Or, nodes)


def _join(kind: type[And | Or], nodes: Iterable[Node]) -> Node:
    flat: list[Node] = []
    for node in nodes:
        flat += node.children if isinstance(node, kind) else (node,)
    return kind(tuple(flat)) if len(flat) > 1 else flat[0] if flat else Const(kind is And)


def negation(node: Node) -> Node:
    if isinstance(node, Const):
        return replace(node, value=not node.value)
    return node.child if isinstance(node, Not) else Not(node)


def children_of(node: Node) -> tuple[Node, ...]:
    if isinstance(node, And | Or):
        return node.children
    if isinstance(node, FirstMatch):
        return tuple(rule.when for rule in node.rules)
    return (node.child,) if isinstance(node, Not | Named) else ()


def nodes_in(node: Node) -> Iterator[Node]:
    """Yield the node and everything under it, in source order."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children_of(node))


def height(node: Node) -> int:
    """Count the levels above the deepest operand."""
    levels, row = -1, [node]
    while row:
        levels, row = levels + 1, [child for parent in row for child in children_of(parent)]
    return levels


def reserve_stack_for(node: Node) -> None:
    """Make sure that the node and its regexes can be walked recursively."""
    trees = (each.test.tree for each in operands_in(node) if isinstance(each.test, Regex))
    reserve_stack(height(node) + max(map(tree_height, trees), default=0))


def operands_in(node: Node) -> Iterator[Operand]:
    return (found for found in nodes_in(node) if isinstance(found, Operand))


def map_operands(node: Node, change: Callable[[Operand], Node]) -> Node:
    """Rebuild the node with `change(operand)` in place of each operand."""
    match node:
        case Operand():
            return change(node)
        case Const():
            return node
        case Not(child) | Named(_, child):
            return replace(node, child=map_operands(child, change))
        case And(children) | Or(children):
            return _join(type(node), [map_operands(child, change) for child in children])
        case FirstMatch(rules):
            changed = [replace(rule, when=map_operands(rule.when, change)) for rule in rules]
            return replace(node, rules=tuple(changed))
