"""The constants in a Python file, each with its exact place. Nothing is run."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import BOM, Span
from wildfilter.model.reading import Reading

_STRING_OR_COMMENT = re.compile(
    r"""(?s)#[^\r\n]*|(?P<raw>[rR]?)(?P<quote>'''|\"\"\"|'|")(?P<body>(?:\\.|[^\\])*?)(?P=quote)"""
)
_ESCAPE = re.compile(r"""\\(?:\r?\n|[\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x..|u.{4}|U.{8}|N\{.*?\})""")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_MUTATORS = ("add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "update")
_MAX_LOOKUPS = 20_000  # constants that double each other could fill any memory


class PythonFile:
    """A parsed file. Its methods raise ParseError for a value that only running it would give."""

    def __init__(self, reading: Reading) -> None:
        check_utf8(reading.text)
        self.whole = reading.text.part(reading.text.text.startswith(BOM))
        self._lines = [0, *(each.end() for each in re.finditer(r"\r\n?|\n", self.whole.text))]
        try:
            with warnings.catch_warnings(action="ignore"):  # of escapes such as "\d"
                self.tree = ast.parse(self.whole.text)
        except SyntaxError as error:
            line = self._lines[min(error.lineno or 1, len(self._lines)) - 1]
            start = line + max(error.offset or 1, 1) - 1
            place = self.whole.part(start, start + 1)
            raise ParseError(f"invalid Python: {error.msg}", place) from None
        every = list(ast.walk(self.tree))
        self._parents = {child: each for each in every for child in ast.iter_child_nodes(each)}
        self._imports = dict(chain.from_iterable(map(_imported, every)))
        self._mutations = {name: at for each in every for name, at in _mutated(each) if name}
        for each in reversed(every):  # a list also changes through another name for it
            if isinstance(each, ast.Assign) and last_name(each.targets[0]) in self._mutations:
                self._mutations.setdefault(last_name(each.value) or "?", each)
        self._bound: dict[ast.AST, set[str]] = {}
        self._lookups = 0

    def span(self, node: ast.AST) -> Span:
        assert isinstance(node, ast.expr | ast.stmt | ast.keyword)
        start = self._offset(node.lineno, node.col_offset)
        return self.whole.part(start, self._offset(node.end_lineno or 1, node.end_col_offset or 0))

    def _offset(self, line: int, utf8_bytes: int) -> int:
        start = self._lines[line - 1]
        return start + len(
            self.whole.part(start, start + utf8_bytes).text.encode()[:utf8_bytes].decode()
        )

    def computed(self, node: ast.AST, what: str) -> ParseError:
        message = f"{what} is computed here, and a spider is never run"
        start = self.span(node).part(0, 1)  # the rest may hold a password
        return ParseError(message, start, "write it as a literal, or a constant of one")

    def origin(self, node: ast.AST) -> str:
        """Return the dotted name under which something was imported, or else as it is written."""
        if isinstance(node, ast.Attribute):
            return f"{self.origin(node.value)}.{node.attr}"
        return self._imports.get(node.id, node.id) if isinstance(node, ast.Name) else "?"

    def defines(self, name: str) -> bool:
        return any(name in self._bound_by(each) for each in self.tree.body)

    def _bound_by(self, node: ast.AST) -> set[str]:
        if node not in self._bound:
            self._bound[node] = set(bound_names(node))
        return self._bound[node]

    def assigned(self, name: str, statements: Sequence[ast.stmt], what: str) -> ast.expr | None:
        """Return the value that the statements leave in the name, or None if none sets it."""
        for each in reversed(statements):
            if name not in self._bound_by(each):
                continue
            if name in self._mutations:
                raise self.computed(self._mutations[name], what)
            match each:
                case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value) if value:
                    return value
                case ast.Import() | ast.ImportFrom() if self._imports[name].startswith("scrapy"):
                    return None
            raise self.computed(each, what)
        return None

    def resolved(self, node: ast.expr, what: str) -> ast.expr:
        """Follow a name to the value that it has where it is used."""
        self._lookups += isinstance(node, ast.Name)
        if self._lookups > _MAX_LOOKUPS:
            raise self.computed(node, what)
        if not isinstance(node, ast.Name):
            return node
        part: ast.AST = node
        is_in_function = False
        while scope := self._parents.get(part):
            if isinstance(scope, _FUNCTIONS):
                is_in_function = True
                if any(node.id in self._bound_by(each) for each in ast.iter_child_nodes(scope)):
                    raise self.computed(node, what)
            elif isinstance(scope, ast.Module | ast.ClassDef) and isinstance(part, ast.stmt):
                earlier = scope.body[: scope.body.index(part) + 1]
                if isinstance(part, ast.Assign | ast.AnnAssign | ast.ClassDef):
                    earlier.pop()
                if is_in_function:  # it runs later, and does not see its class's names
                    earlier = scope.body if scope is self.tree else []
                if value := self.assigned(node.id, earlier, what):
                    return self.resolved(value, what)
            elif any(node.id in self._bound_by(each) for each in getattr(scope, "generators", ())):
                raise self.computed(node, what)
            part = scope
        return node

    def items(self, node: ast.expr, what: str) -> list[ast.expr] | None:
        """List the items of a list, tuple or set, or return None for any other value."""
        match self.resolved(node, what):
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [item for each in items for item in self._items_at(each, what)]
            case ast.BinOp(left, ast.Add(), right):
                first, second = self.items(left, what), self.items(right, what)
                if first is not None or second is not None:
                    return [
                        *self._unpacked(left, first, what),
                        *self._unpacked(right, second, what),
                    ]
            case ast.Call(ast.Name("list" | "tuple" | "set"), [inner], []):
                return self.items(inner, what)
        return None

    def _items_at(self, item: ast.expr, what: str) -> list[ast.expr]:
        if isinstance(item, ast.Starred):
            return self._unpacked(item.value, self.items(item.value, what), what)
        return [self.resolved(item, what)]

    def _unpacked(self, value: ast.expr, items: list[ast.expr] | None, what: str) -> list[ast.expr]:
        """Return a list's items. A list from Scrapy itself stays whole, under its name."""
        if items is None and not self.origin(value).startswith("scrapy."):
            raise self.computed(value, what)
        return [value] if items is None else items

    def text(self, node: ast.expr, what: str) -> Span:
        """Return a string's value. One that is built from parts has the place of them all."""
        match found := self.resolved(node, what):
            case ast.Constant(str(value)):
                pieces = self.pieces(found)
                is_exact = len(pieces) == 1 and pieces[0].text == value
                return pieces[0] if is_exact else self.span(found).holding(value)
            case ast.BinOp(left, ast.Add(), right):
                parts = [left, right]
            case ast.JoinedStr(values):
                parts = values
            case ast.FormattedValue(value, -1, None):
                return self.text(value, what)
            case _:
                raise self.computed(found, what)
        texts = (
            str(each.value) if isinstance(each, ast.Constant) else self.text(each, what).text
            for each in parts
        )
        if len(joined := "".join(texts)) > len(self.whole.text):  # only doubling gets this far
            raise self.computed(found, what)
        return self.span(found).holding(joined)

    def pieces(self, string: ast.expr) -> list[Span]:
        """List the literals that stand side by side in a string, which Python joins."""
        if not isinstance(string, ast.Constant):
            return []
        whole, pieces = self.span(string), []
        for found in _STRING_OR_COMMENT.finditer(whole.text):
            body = whole.part(*found.span("body"))
            if found["raw"]:
                pieces.append(body)
            elif found["quote"]:
                pieces.append(body.quoted(Quoting.DOUBLE).sub(_ESCAPE, _unescaped))
        return pieces

    def comments(self, node: ast.expr) -> Iterable[Span]:
        tokens = self.span(node).matches(_STRING_OR_COMMENT)
        return (each for each in tokens if each.text.startswith("#"))


def last_name(node: ast.AST) -> str:
    """Return the name of a variable or an attribute, and an empty text for anything else."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def is_none(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and value.value is None


def is_empty(value: ast.expr) -> bool:
    if isinstance(value, ast.Constant):
        return not value.value
    return isinstance(value, ast.List | ast.Tuple) and not value.elts


def bound_names(node: ast.AST) -> Iterator[str]:
    """Yield the names that the node sets or deletes in its own scope."""
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
            yield name
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.AnnAssign(value=None) | ast.Lambda():
            pass
        case _:
            yield from (name for name, _ in _imported(node))
            for child in ast.iter_child_nodes(node):
                yield from bound_names(child)


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Yield each name that an import sets, with the dotted name of what it stands for."""
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        yield from ((each.asname or each.name, f"{module}.{each.name}") for each in node.names)
    elif isinstance(node, ast.Import):
        yield from ((each.asname or each.name, each.name) for each in node.names)


def _mutated(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Yield the names of the values that the node may change in place."""
    match node:
        case ast.Call(ast.Attribute(value, method)) if method in _MUTATORS:
            yield last_name(value), node
        case ast.Subscript(value, _, ast.Store() | ast.Del()) | ast.AugAssign(value):
            yield last_name(value), node
        case ast.Expr(ast.Call(ast.Name(function), arguments)) if function != "print":
            yield from ((last_name(each), node) for each in arguments)
        case ast.Global(names):
            yield from ((name, node) for name in names)


def _unescaped(escape: re.Match[str]) -> str:
    return str(ast.literal_eval(f'"{escape[0]}"'))
