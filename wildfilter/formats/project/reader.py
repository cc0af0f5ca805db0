"""A project file as a document, with one named filter for each task and kind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wildfilter.base.errors import ParseError, WildfilterError
from wildfilter.base.files import check_utf8
from wildfilter.base.source import implied, printable
from wildfilter.formats.discovery import required_format
from wildfilter.formats.documents import read as read_nested
from wildfilter.formats.project.toml import KeyPath, Toml, read_toml
from wildfilter.formats.registry import EXPRESSION, KINDS, PROJECT, readable
from wildfilter.model.document import Document, NamedFilter, Reach
from wildfilter.model.nodes import Const, Named, all_of
from wildfilter.model.reading import Reading
from wildfilter.model.size_limits import SizeLimit, read_size

_TEXT_KEYS = ("match", "file", "format")
_SIZE_KEYS = ("min_size", "max_size")


@dataclass(frozen=True, slots=True)
class _Section:
    """One table of the file. Without a task, it holds for every task."""

    task: str | None
    kind: str
    stage: Named | None
    reaches: tuple[Reach, ...]
    limits: tuple[SizeLimit, ...]


def read(reading: Reading) -> Document:
    check_utf8(reading.text)
    reader = _Reader(read_toml(reading.text, reading), reading)
    top = reader.table((), reader.toml.values, "key", ("filters", "tasks"))
    tasks = reader.table(("tasks",), top.get("tasks", {}), "task", None)
    sections = list(reader.sections(("filters",), top.get("filters", {}), None))
    for task, kinds in tasks.items():
        sections += reader.sections(("tasks", task), kinds, task)
    if not any(section.stage or section.limits for section in sections):
        message = "the project has no filter and no size limit, so it accepts every URL"
        fix = 'restore the file, or write match = "*" under [filters.link] if that is meant'
        reading.warn("no-filter", implied(reading.text.source), message, fix)
    by_key = {(section.task, section.kind): section for section in sections}
    has_choice = bool(tasks) or any(section.kind != KINDS[0] for section in sections)
    reading.filters += (
        _filter(reading, by_key, task, kind, _name(task, kind, bool(tasks)) if has_choice else "")
        for task in (None, *tasks)
        for kind in KINDS
    )
    options = reading.options
    return reading.finish(choose(reading.filters, options.get("task"), options.get("kind", "link")))


def choose(filters: Sequence[NamedFilter], task: str | None, kind: str) -> NamedFilter:
    if kind not in KINDS:
        raise WildfilterError(_unknown("kind", kind, KINDS))
    for each in filters:
        if each.options == {"task": task, "kind": kind}:
            return each
    raise WildfilterError(_unknown("task", task, tasks_in(filters)))


def tasks_in(filters: Sequence[NamedFilter]) -> tuple[str, ...]:
    tasks = (each.options.get("task") for each in filters)
    return tuple(dict.fromkeys(task for task in tasks if task is not None))


def _filter(
    reading: Reading,
    sections: dict[tuple[str | None, str], _Section],
    task: str | None,
    kind: str,
    name: str,
) -> NamedFilter:
    keys = dict.fromkeys([(None, kind), (task, kind)])
    applying = [sections[key] for key in keys if key in sections]
    stages = [section.stage for section in applying if section.stage]
    nothing = Const(True, implied(reading.text.source, f"no filter applies to the kind {kind}"))
    limits = tuple(limit for section in applying for limit in section.limits)
    node = all_of(stages) if stages else nothing
    reaches = tuple(reach for section in applying for reach in section.reaches)
    return NamedFilter(node, name, {"task": task, "kind": kind}, limits, reaches)


def _name(task: str | None, kind: str, has_tasks: bool) -> str:
    if task is not None:
        return printable(f"the kind {kind} in the task {task}")
    return f"the kind {kind} outside any task" if has_tasks else f"the kind {kind}"


def _unknown(what: str, name: Any, known: tuple[str, ...]) -> str:
    listing = f"the {what}s are: {', '.join(known)}" if known else "there are none"
    return printable(f"unknown {what} '{name}'; {listing}")


@dataclass(frozen=True, slots=True)
class _Reader:
    toml: Toml
    reading: Reading
    files: dict[tuple[str, str], Document] = field(default_factory=dict)  # by name and format

    def error(self, key: KeyPath, message: str) -> ParseError:
        return ParseError(f"{'.'.join(key)}: {message}", self.toml.place(key))

    def table(
        self, key: KeyPath, value: Any, what: str, known: tuple[str, ...] | None
    ) -> dict[str, Any]:
        """Return the entries of a table, after reporting and dropping the unknown ones."""
        if not isinstance(value, dict):
            self.reading.fail(self.error(key, f"expected a table, as in [{'.'.join(key)}]"))
            return {}
        if known is None:
            return value
        for name in value:
            if name not in known:
                self.reading.fail(self.error((*key, name), _unknown(what, name, known)))
        return {name: entry for name, entry in value.items() if name in known}

    def sections(self, key: KeyPath, kinds: Any, task: str | None) -> Iterator[_Section]:
        for kind, value in self.table(key, kinds, "kind", KINDS).items():
            inner = (*key, kind)
            settings = self.table(inner, value, "key", _TEXT_KEYS + _SIZE_KEYS)
            with self.reading.recovering():
                names = [name for name in _SIZE_KEYS if name in settings]
                limits = [self._limit((*inner, name), settings[name]) for name in names]
                if limits and limits[0].size > limits[-1].size:
                    raise self.error((*inner, "min_size"), "it is larger than max_size")
                yield _Section(task, kind, *self._stage(inner, settings), tuple(limits))

    def _limit(self, key: KeyPath, value: Any) -> SizeLimit:
        try:
            size = read_size(str(value))
        except WildfilterError as error:
            raise self.error(key, str(error)) from None
        written = " ".join(str(value).split())
        if written[-1].isdigit():
            written += " bytes"
        span = self.toml.place(key).holding(written)
        return SizeLimit(".".join(key), key[-1] == "max_size", size, span)

    def _stage(
        self, table: KeyPath, settings: dict[str, Any]
    ) -> tuple[Named | None, tuple[Reach, ...]]:
        for name in _TEXT_KEYS:
            if not isinstance(settings.get(name, ""), str):
                raise self.error((*table, name), "expected text in quotes")
        if "match" in settings and "file" in settings:
            raise self.error((*table, "file"), "give match or file, not both")
        if "format" in settings and "file" not in settings:
            raise self.error((*table, "format"), "it tells the format of file, and there is none")
        if "match" not in settings and "file" not in settings:
            return None, ()
        key = (*table, "match" if "match" in settings else "file")
        file = (settings.get("file", ""), settings.get("format", ""))
        if "match" in settings or not (part := self.files.get(file)):
            part = self.files[file] = self._part(key, settings)
        return Named(".".join(table), part.node, self.toml.place(table)), part.chosen.reaches

    def _part(self, key: KeyPath, settings: dict[str, Any]) -> Document:
        try:
            part = read_nested(self._nested(key, settings))
        except ValueError as error:
            raise self.error(key, str(error)) from None
        context = ".".join(key)
        if "file" in settings:
            context = f"{self.toml.text.source.name}: {context}"
        self.reading.include(part, context)
        return part

    def _nested(self, key: KeyPath, settings: dict[str, Any]) -> Reading:
        if "match" in settings:
            return self.reading.nested(EXPRESSION.name, self.toml.string(key, settings["match"]))
        if self.reading.folder is None:
            raise WildfilterError("this works only in a project that is loaded from a file")
        path = self.reading.folder / settings["file"]
        format = readable(settings["format"]) if settings.get("format") else required_format(path)
        if format is PROJECT:
            raise WildfilterError(f"{path} is a project, not one filter")
        return self.reading.nested(format.name, path)
