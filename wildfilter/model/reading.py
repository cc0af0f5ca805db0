"""The state of a reader: its input, and the files, comments and errors that it has met."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Concatenate, ParamSpec

from wildfilter.base.errors import ParseError
from wildfilter.base.files import read_source
from wildfilter.base.findings import Finding, finding
from wildfilter.base.ignoring import without_ignored
from wildfilter.base.source import Source, Span
from wildfilter.model.blocklists.list_files import read_list_file
from wildfilter.model.document import Document, NamedFilter, Options, Reach
from wildfilter.model.nodes import Const, Node, reserve_stack_for

#: Gives a file's text. The page, and a check of edits that are not saved yet, bring their own.
Opener = Callable[[Path], Source]
Reader = Callable[["Reading"], Document]

_MAX_ERRORS = 50  # past this the file is in another format, and more errors would not help
_P = ParamSpec("_P")


def _recording(build: Callable[_P, Finding]) -> Callable[Concatenate["Reading", _P], None]:
    """Make a method that takes the arguments of `build`, and records its finding."""

    def record(reading: "Reading", /, *args: _P.args, **kwargs: _P.kwargs) -> None:
        reading.findings.append(build(*args, **kwargs))

    return record


@dataclass(eq=False)
class Reading:
    """The input is `path`, or else the `given` text. Without a `folder`, it may name no file."""

    format: str
    options: Options
    path: Path | None = None
    given: Span | None = None
    folder: Path | None = None
    opener: Opener = read_source
    has_settings: bool = False  # whether the files that it opens hold more than rules
    sources: list[Source] = field(default_factory=list)
    filters: list[NamedFilter] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    settings: list[Span] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    errors: list[ParseError] = field(default_factory=list)
    reaches: list[Reach] = field(default_factory=list)
    start_urls: list[Span] = field(default_factory=list)
    parent: "Reading | None" = None  # the reading that this one is nested in

    @property
    def text(self) -> Span:
        """The text to read. The reader of a folder never asks for it."""
        if self.given is None:
            assert self.path
            self.given = self.open(self.path).whole
        if self.given.source not in self.sources:
            self.sources.append(self.given.source)
        return self.given

    def open(self, path: Path, only_rules: bool = False) -> Source:
        """Read a file once, and make it one of the document's sources.

        `only_rules` says that it may be quoted freely, even if this format's own files may not.
        """
        for source in self.sources:
            if source.path == path:
                return source
        self.sources.append(self._load(path, self.has_settings and not only_rules))
        return self.sources[-1]

    def _load(self, path: Path, has_settings: bool) -> Source:
        if self.parent:  # a format that nests others has settings, so the nested one decides
            return self.parent.open(path, only_rules=not has_settings)
        source = self.opener(path)
        return replace(source, has_settings=True) if has_settings else source

    def open_list(self, path: Path) -> Source:
        """Open a block list, whose file has size limits of its own."""
        if self.parent:
            self.parent.open_list(path)
        elif self.opener is read_source and all(each.path != path for each in self.sources):
            self.sources.append(read_list_file(path))
        return self.open(path, only_rules=True)

    #: Record a finding. The arguments are those of `finding`.
    warn = _recording(finding)

    def note(self, span: Span, message: str) -> None:
        """Record a way in which the crawl depends on more than a URL tells."""
        self.warn("undecided", span, message, "mind this when you compare verdicts with a crawl")

    def fail(self, error: ParseError) -> None:
        """Record an error, after which the reader goes on."""
        if len(self.errors) >= _MAX_ERRORS:
            raise error
        self.errors.append(error)

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """Record an error in the block, which reads one rule, and go on after it."""
        try:
            yield
        except ParseError as error:
            self.fail(error)

    def nested(self, format: str, what: Path | Span) -> "Reading":
        """Start reading a file that this one names, or a text inside it, for `include`."""
        if isinstance(what, Path):
            return Reading(format, self.options, what, None, what.parent, parent=self)
        return Reading(format, self.options, None, what, self.folder, parent=self)

    def include(self, part: Document, context: str, findings: bool = True) -> None:
        """Take in a nested document. `context` says, in each of its errors, which part it is."""
        self.filters += part.filters
        self.comments += part.comments
        self.settings += part.settings
        self.start_urls += part.start_urls
        if findings:
            self.findings += part.findings
        for error in part.errors:
            self.fail(error.within(context))

    def finish(self, chosen: Node | NamedFilter, findings: Iterable[Finding] = ()) -> Document:
        if not isinstance(chosen, NamedFilter):
            chosen = NamedFilter(chosen)
        if self.reaches:
            reaches = tuple(replace(each, sources=tuple(self.sources)) for each in self.reaches)
            chosen = replace(chosen, reaches=reaches)
        reserve_stack_for(chosen.node)
        warnings = without_ignored([*self.findings, *findings], self.sources)
        return Document(
            self.format,
            self.options,
            self.path,
            self.folder,
            tuple(self.sources),
            chosen,
            tuple(self.filters),
            tuple(dict.fromkeys(self.comments)),
            tuple(dict.fromkeys(self.settings)),
            tuple(dict.fromkeys(warnings)),
            tuple({str(each): each for each in self.errors}.values()),  # rules may share a cause
            tuple(self.start_urls),
        )

    def run(self, reader: Reader) -> Document:
        """Run a reader. An error that stops it is recorded in the document, like the others."""
        try:
            return reader(self)
        except ParseError as error:
            self.errors.append(error)
            return self.finish(Const(False))
