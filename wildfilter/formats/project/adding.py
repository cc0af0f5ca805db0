"""An addition to one table of a project: to its `match`, or to the file that it names."""

import re
from dataclasses import replace
from functools import reduce

from wildfilter.base.edits import TextEdit, edited, replace_span
from wildfilter.base.errors import TranslationError
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import Source, Span, printable
from wildfilter.formats.adding import Addition, edits_for, refusal
from wildfilter.formats.discovery import required_format
from wildfilter.formats.documents import opener_of, read_path, read_text, with_edits
from wildfilter.formats.expression.adding import extended
from wildfilter.formats.project.toml import QUOTES, KeyPath, Toml, read_toml
from wildfilter.formats.registry import EXPRESSION
from wildfilter.model.document import Document
from wildfilter.model.nodes import Named, children_of, operands_in
from wildfilter.model.reading import Reading


def add(document: Document, addition: Addition) -> list[TextEdit]:
    """Edit the chosen task's table, or else the one under `filters`, which all tasks build on."""
    task, kind = document.chosen.options["task"], document.chosen.options["kind"]
    table = ("filters", kind) if task is None else ("tasks", task, kind)
    toml = read_toml(document.sources[0].whole, Reading(document.format, {}))
    settings = reduce(lambda values, name: values.get(name, {}), table, toml.values)
    if "file" in settings:
        edits = edits_for(_named_file(document, settings), addition)
        _check_others(document, addition, edits, table)
        return edits
    if "match" in settings:
        return _in_match(document, toml.string((*table, "match"), settings["match"]), addition)
    if addition.accept:
        return []  # this table rejects nothing; the proof names the one that does
    return _new_match(document, addition, toml, table)


def _named_file(document: Document, settings: dict[str, str]) -> Document:
    assert document.folder
    path = document.folder / settings["file"]
    format = settings.get("format") or required_format(path).name
    return read_path(path, format, document.options, opener_of(document.sources))


def _check_others(
    document: Document, addition: Addition, edits: list[TextEdit], table: KeyPath
) -> None:
    """Refuse to edit a file that another table reads too, under whatever name."""
    files = {each.name: each.path.resolve() for each in document.sources if each.path}
    everywhere = [
        replace(edit, source=name)
        for edit in edits
        for name, path in files.items()
        if path == files[edit.source]
    ]
    before = _stages(document)
    after = _stages(with_edits(document, everywhere, addition.expression.sources))
    changed = [name for name in before if before[name] != after.get(name)]
    if others := [name for name in changed if name != ".".join(table)]:
        message = f"{edits[0].source} is shared, so this would also change {', '.join(others)}"
        hint = f"give {'.'.join(table)} its own copy, or name the file itself to change them all"
        raise TranslationError(printable(message), hint=printable(hint))


def _stages(document: Document) -> dict[str, list[str]]:
    """List each table's operands as written, since equal nodes may name different lists."""
    roots = [each.node for each in document.filters if "kind" in each.options]
    parts = (
        part
        for root in roots
        for part in ([root] if isinstance(root, Named) else children_of(root))
    )
    stages = (part for part in parts if isinstance(part, Named))
    return {stage.label: [each.span.text for each in operands_in(stage)] for stage in stages}


def _in_match(document: Document, value: Span, addition: Addition) -> list[TextEdit]:
    """Insert text in the string's own quoting. If that cannot hold it, quote the string anew."""
    inner = Source("match", value.text)
    expression = read_text(inner, EXPRESSION.name, document.options, document.folder)
    edits = extended(expression, addition, on_one_line="\n" not in value.text)
    quote = next((each for each in QUOTES if QUOTES[each] is value.quoting), None)
    if quote is None:
        where = "put the value in parentheses, and paste this at its end"
        reason = f"{value}: this form of key cannot be edited"
        raise refusal(reason, where, addition.clause(document.folder))
    insertions = [(edit.start, value.quoting.escape(edit.text)) for edit in edits]
    breaks_line = len(quote) == 1 and any("\n" in edit.text for edit in edits)
    if not breaks_line and all(text is not None for _, text in insertions):
        return [replace_span(value.part(at, at), text or "") for at, text in insertions]
    opening = value.source.text.rindex(quote, 0, value.start)
    whole = Span(value.source, opening, value.stop + len(quote))
    return [replace_span(whole, _quoted(edited(inner, edits)))]


def _new_match(
    document: Document, addition: Addition, toml: Toml, table: KeyPath
) -> list[TextEdit]:
    expression = addition.clause(document.folder, alone=True)
    source, line = document.sources[0], f"match = {_quoted(expression)}"
    header = ".".join(
        name if re.fullmatch(r"(?a)[\w-]+", name) else f'"{Quoting.DOUBLE.escape(name)}"'
        for name in table
    )
    if table in toml.keys:
        end = source.line(toml.keys[table].line).stop
        edit = replace_span(source.span_at(end, 0), f"\n{line}")
    else:
        text = f"\n[{header}]\n{line}"
        text = f"{text}\n" if source.text.endswith(("\n", "\r")) else f"\n{text}"
        edit = replace_span(source.span_at(len(source.text), 0), text)
    after = with_edits(document, [edit], addition.expression.sources)
    if after.errors or _stages(after).keys() - _stages(document).keys() != {".".join(table)}:
        reason = f"{source.name}: {header} cannot have a header of its own here"
        raise refusal(reason, "paste this into that table", line)
    return [edit]


def _quoted(text: str) -> str:
    """Write a TOML string, in the first kind of quotes that can hold the text."""
    if "\n" in text:
        forms, text = [("'''", "\n"), ('"""', "\n")], text.rstrip("\n") + "\n"
    else:
        forms = [("'", ""), ('"', "")]
    return next(
        f"{quote}{gap}{inside}{quote}"
        for quote, gap in forms
        if (inside := QUOTES[quote].escape(text)) is not None
    )
