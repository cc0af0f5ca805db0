"""The project that callers hold."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from wildfilter.api.filter import Filter, documents_of
from wildfilter.api.loading import filter_of, filter_with_sizes
from wildfilter.base.errors import WildfilterError
from wildfilter.engine.explaining.explanation import Explanation
from wildfilter.formats.documents import read_path
from wildfilter.formats.project.reader import choose, tasks_in
from wildfilter.formats.registry import NO_NORMALIZE, PROJECT
from wildfilter.model.document import Document, raise_errors


@dataclass(frozen=True, repr=False)
class Project:
    """Filters by task and kind of URL, which `load_project` reads.

    It is immutable, picklable and safe to share between threads.
    """

    tasks: tuple[str, ...]
    _document: Document
    #: By task and kind, so that each is compiled once.
    _filters: dict[tuple[str | None, str], Filter] = field(compare=False, default_factory=dict)

    def matches(
        self, url: str, task: str | None = None, kind: str = "link", size: int | None = None
    ) -> bool:
        """Check whether both the project and the task accept the URL. An unknown size passes."""
        _check_size(size)
        scope = self.url_filter(task, kind)
        limits = documents_of(scope)[0].chosen.size_limits
        return all(limit.allows(size) for limit in limits) and scope.matches(url)

    def explain(
        self, url: str, task: str | None = None, kind: str = "link", size: int | None = None
    ) -> Explanation:
        """Say why `matches` accepts or rejects the URL."""
        _check_size(size)
        return filter_with_sizes(documents_of(self.url_filter(task, kind))[0], size).explain(url)

    def url_filter(self, task: str | None = None, kind: str = "link") -> Filter:
        """Give the filter for this task and kind, without the size limits."""
        if (task, kind) not in self._filters:
            chosen = choose(self._document.filters, task, kind)
            self._filters[task, kind] = filter_of(replace(self._document, chosen=chosen))
        return self._filters[task, kind]

    def _meaning(self) -> list[object]:
        return [
            (each.options, each.node, [(limit.key, limit.size) for limit in each.size_limits])
            for each in self._document.filters
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Project) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self.tasks)

    def __repr__(self) -> str:
        return f"<Project {self._document.path}, with the tasks: {', '.join(self.tasks) or 'none'}>"


def load_project(path: str | os.PathLike[str], *, normalize: bool = True) -> Project:
    """Read a project from its TOML file. The files that it names are relative to it.

    The normalisers of a Nutch conf folder among them run first, unless `normalize` is false.
    """
    document = read_path(Path(path), PROJECT.name, {NO_NORMALIZE.name: not normalize})
    raise_errors(document)
    return Project(tasks_in(document.filters), document)


def _check_size(size: int | None) -> None:
    if size is not None and (isinstance(size, str) or size < 0):
        raise WildfilterError(f"the size must be a number of bytes, or None if unknown: {size!r}")
