"""The files that a command names."""

from pathlib import PurePosixPath

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span, excerpt
from wildfilter.formats.command.script import Command
from wildfilter.formats.common.shell import literal
from wildfilter.model.reading import Reading


def on_host(path: Span, command: Command) -> Span:
    """Return the name of the file that a container's volume puts at this path, if one does."""
    for word in command.before:
        outside, _, inside = word.text.partition(":")
        if inside.partition(":")[0] == path.text:
            start = max(outside.rfind("/"), outside.rfind("=")) + 1
            return literal(word.part(start, len(outside)))
    return literal(path)


def named_file(path: Span, command: Command, reading: Reading) -> Span:
    """Return the text of a file beside the script. Of an absolute path, only the name counts."""
    if path.text in ("-", "stdin", "/dev/stdin"):
        hint = "save it beside the script, and write that file's name here, in a copy"
        raise ParseError("standard input could change the scope", path, hint)
    written = PurePosixPath(on_host(path, command).text)
    local = written.name if written.is_absolute() or ":" in path.text else str(written)
    if reading.folder is None or not (reading.folder / local).is_file():
        message = f"the file {excerpt(local)} could change the scope, and is not found"
        raise ParseError(message, path, "save it beside the script")
    return reading.open(reading.folder / local).whole
