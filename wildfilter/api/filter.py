"""The filter that callers hold.

The matcher, the explainer and the prover are each imported on first use. They are slow to load, and
most runs need only one.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, overload

from wildfilter.api.columns import Masker, is_text, refuse_table
from wildfilter.api.format_options import check_write_options
from wildfilter.base.errors import WildfilterError
from wildfilter.base.findings import Finding
from wildfilter.base.limits import MAX_HEIGHT
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import plural
from wildfilter.formats.registry import EXPRESSION, WRITE_OPTIONS, writable
from wildfilter.model import nodes
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node

if TYPE_CHECKING:
    from wildfilter.api.translation import Translation
    from wildfilter.engine.explaining.explanation import Explanation

Row = TypeVar("Row")


@dataclass(frozen=True, repr=False)
class Filter:
    """Accepts or rejects URLs. It is immutable, picklable and safe to share between threads.

    `parse`, `load` and `loads` make one.
    """

    _node: Node
    _documents: tuple[Document, ...] = field(default=(), compare=False)  # it was read from these

    @cached_property
    def matches(self) -> Callable[[str], bool]:
        """`matches(url)`: whether the filter accepts the URL. Any `str` gets a verdict."""
        from wildfilter.engine.matching.compiler import compile_method

        return compile_method(self._node, self)

    @cached_property
    def _masker(self) -> Masker:
        return Masker(self._node, self.matches)

    @property
    def format(self) -> str | None:
        """The format that the filter was read as, or None for a combination of several formats."""
        formats = {each.format for each in self._documents}
        return formats.pop() if len(formats) == 1 else None

    @property
    def warnings(self) -> tuple[Finding, ...]:
        """The places that the file's own program reads in a way that would surprise its author."""
        findings = dict.fromkeys(each for part in self._documents for each in part.findings)
        return tuple(each for each in findings if each.severity != "note")

    @overload
    def filter(self, urls: Iterable[str], *, key: None = None) -> Iterator[str]: ...

    @overload
    def filter(self, urls: Iterable[Row], *, key: Callable[[Row], str | None]) -> Iterator[Row]: ...

    def filter(
        self, urls: Iterable[Any], *, key: Callable[[Any], str | None] | None = None
    ) -> Iterator[Any]:
        """Yield the accepted URLs, lazily and in order. A line is judged without its line end.

        With `key`, the items are rows and `key(row)` is the URL. A null is dropped.
        """
        if isinstance(urls, str):
            raise TypeError("filter() takes an iterable of URLs; for one URL, use matches()")
        refuse_table(urls, "filter")
        matches = self.matches
        if key is None:
            return (url for url in urls if is_text(url) and matches(url.rstrip("\r\n")))
        return (row for row in urls if is_text(url := key(row)) and matches(url.rstrip("\r\n")))

    def mask(self, column: Any) -> Any:
        """Judge each URL of a column, and give booleans of the same kind. A null gives False.

        The column is a list or, with the extra `columns`, a pandas or Polars Series, a Polars
        expression, or an Arrow or NumPy array.
        """
        return self._masker.mask(column)

    def rejected_by(self, column: Any) -> Any:
        """Say what rejects each URL of a column, which may be of any kind that `mask` takes.

        The result is of the same kind. It has "SOURCE:LINE: TEXT" for the rule, operand or list
        entry, "SOURCE: CAUSE" where a default decides, and null for an accepted URL or a null.
        """
        return self._masker.rejected_by(column)

    def explain(self, url: str) -> "Explanation":
        """Say why the URL passes or fails, operand by operand."""
        from wildfilter.engine.explaining.explanation import explain

        return explain(self._node, url, self._documents)

    def translate(
        self,
        format: str,
        *,
        optimize: bool = False,
        url_column: str = "url",
        steps: int | None = None,
        progress: Progress = no_progress,
    ) -> "Translation":
        """Write the filter in another format, and try to prove that the text is exact.

        Raises TranslationError if the format cannot express the filter. `steps` limits the proof.
        `progress(done, total)` counts two stages: writing and proving.
        """
        from wildfilter.api.translation import translate
        from wildfilter.engine.proving import budgets
        from wildfilter.formats.base import WriteOptions

        values = _write_values(format, optimize, url_column)
        steps = budgets.TRANSLATION if steps is None else steps
        return translate(
            self._node, format, WriteOptions(values, self._documents), steps, progress=progress
        )

    def dumps(
        self, format: str = EXPRESSION.name, *, optimize: bool = False, url_column: str = "url"
    ) -> str:
        """Give the text of `translate`, without the time that its proof takes."""
        values = _write_values(format, optimize, url_column)
        return _written(self._node, format, values, self._documents)

    def to_regex(self) -> str:
        """Write one pattern, for which `regex.search(pattern, url)` is the verdict."""
        return self.dumps("regex").removesuffix("\n")

    def __and__(self, other: "Filter") -> "Filter":
        return self._joined(nodes.all_of, other) if isinstance(other, Filter) else NotImplemented

    def __or__(self, other: "Filter") -> "Filter":
        return self._joined(nodes.any_of, other) if isinstance(other, Filter) else NotImplemented

    def __invert__(self) -> "Filter":
        return Filter(nodes.negation(self._node), self._documents)

    def _joined(self, join: Callable[[list[Node]], Node], other: "Filter") -> "Filter":
        node = join([self._node, node_of(other)])
        for part in (self._node, node_of(other)):
            if type(part) is not type(node):  # else it was flattened, and is no deeper
                _check_height(part)
        return Filter(node, self._documents + documents_of(other))

    def __bool__(self) -> NoReturn:
        """Refuse, because Python's `a and b` would silently drop `a`."""
        raise TypeError("a Filter is neither true nor false: combine filters with &, | and ~")

    def __str__(self) -> str:
        """Write the expression without comments, so that it can stand inside another."""
        return _written(self._node, EXPRESSION.name, {}, ()).removesuffix("\n")

    def __repr__(self) -> str:
        count = sum(1 for _ in nodes.operands_in(self._node))
        return f"<Filter of {plural(count, 'operand')}: {_outline(self._node)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._node, self._documents)


def node_of(scope: Filter) -> Node:
    """Give the filter's tree. Code below `api` takes nodes and documents, never a Filter."""
    return _checked(scope)._node  # noqa: SLF001


def documents_of(scope: Filter) -> tuple[Document, ...]:
    """Give the documents that the filter was read from: several, if it is a combination."""
    return _checked(scope)._documents  # noqa: SLF001


def _checked(scope: object) -> Filter:
    if not isinstance(scope, Filter):
        advice = "make one with load(path) or parse(expression)"
        raise TypeError(f"expected a Filter, not {type(scope).__name__}: {advice}")
    return scope


def _write_values(format: str, optimize: bool, url_column: str) -> dict[str, Any]:
    """Collect the options for writing, and refuse one that would do nothing in this format."""
    given = {"optimize": optimize, "url_column": url_column != "url"}
    check_write_options(writable(format), [each for each in WRITE_OPTIONS if given.get(each.name)])
    return {"optimize": optimize, "url_column": url_column}


def _written(
    node: Node, format: str, values: dict[str, Any], documents: tuple[Document, ...]
) -> str:
    from wildfilter.formats.base import WriteOptions
    from wildfilter.formats.writing import write

    return write(node, format, WriteOptions(values, documents)).text


def _outline(node: Node) -> str:
    """Name the first operands of the filter, with their operator."""
    from wildfilter.engine.explaining.decider import short_name

    if not isinstance(node, nodes.And | nodes.Or):
        return short_name(node)
    names = [short_name(child) for child in node.children[:2]] + ["..."] * (len(node.children) > 2)
    return (" and " if isinstance(node, nodes.And) else " or ").join(names)


def _check_height(part: Node) -> None:
    """Refuse a part that would be too deep under one more operator, or reserve stack for it."""
    if nodes.height(part) + 1 > MAX_HEIGHT:
        raise WildfilterError(f"combined filters are nested past the limit of {MAX_HEIGHT} levels")
    nodes.reserve_stack_for(part)


def _unpickled(node: Node, documents: tuple[Document, ...]) -> Filter:
    nodes.reserve_stack_for(node)
    return Filter(node, documents)
