"""An edited document, shown as a diff or written over the files that it was read from."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from difflib import unified_diff
from io import StringIO

from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import opened, replacing_all
from wildfilter.base.locking import locked
from wildfilter.base.source import Source, encoded, printable
from wildfilter.model.document import Document

#: A source as it was read, and its new text.
Change = tuple[Source, str]


@dataclass(frozen=True, repr=False)
class Edit:
    """An edit of a filter's files. Nothing is written until `save` is called."""

    original: Document = field(repr=False)
    document: Document = field(repr=False)

    @property
    def changed(self) -> list[str]:
        """The names of the files whose text changes."""
        return [source.name for source, _ in changes_between(self.original, self.document)]

    @property
    def diff(self) -> str:
        """The edit as a unified diff."""
        return as_diff(changes_between(self.original, self.document))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: changes {', '.join(self.changed) or 'nothing'}>"

    def save(self) -> None:
        """Write the edited files: all of them, or none."""
        save(changes_between(self.original, self.document))


def changes_between(before: Document, after: Document) -> list[Change]:
    """List the sources whose text differs. `after` comes from `with_edits(before, ...)`."""
    texts = {source.name: source.text for source in after.sources}
    return [
        (source, texts[source.name])
        for source in before.sources
        if texts.get(source.name, source.text) != source.text
    ]


def as_diff(changes: Iterable[Change]) -> str:
    """Write a unified diff, which `patch -p0` applies."""
    lines = []
    for source, text in changes:
        old, new = (StringIO(each, newline="\n").readlines() for each in (source.text, text))
        for line in unified_diff(old, new, source.name, source.name):
            lines.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
    return "".join(lines)


def save(changes: Iterable[Change]) -> None:
    """Replace the files together. If one has changed since it was read, none is written."""
    files = []
    for source, text in changes:
        if source.path is None or not source.path.is_file():
            raise WildfilterError(printable(f"{source.name} is not a file, so it cannot be saved"))
        files.append((source.path, encoded(source.text), encoded(text)))
    with ExitStack() as stack:
        # One lock for each folder, in a fixed order, so that two updates cannot block each other.
        for _, path in sorted({path.resolve().parent: path for path, _, _ in files}.items()):
            stack.enter_context(locked(path))
        for path, old, _ in files:
            with opened(path) as stream:
                if stream.read(len(old) + 1) != old:
                    message = f"{path} has changed since it was read, so nothing was written"
                    raise WildfilterError(printable(message))
        with replacing_all(path for path, _, _ in files) as streams:
            for path, _, new in files:
                streams[path].write(new)
