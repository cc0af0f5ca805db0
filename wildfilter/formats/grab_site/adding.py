"""Adds to an ignore list, or to an ignore set in JSON."""

from wildfilter.base.edits import TextEdit
from wildfilter.formats.adding import Addition
from wildfilter.formats.common.line_adding import append_entries, comment_out_entries
from wildfilter.formats.common.values import parse_json
from wildfilter.formats.common.yaml_adding import YamlEditor
from wildfilter.formats.grab_site.ignore_list import is_ignore_set
from wildfilter.formats.grab_site.writer import ignore_lines
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch


def add(document: Document, addition: Addition) -> list[TextEdit]:
    """Edit the list. It can only reject, so the proof names any line that an allowed URL meets."""
    listed, source = document.node, document.sources[0]
    assert isinstance(listed, FirstMatch)
    if addition.accept:
        return [] if is_ignore_set(source.text) else comment_out_entries(listed, addition)
    lines = ignore_lines(addition.as_exclusion(document.format))
    if not is_ignore_set(source.text):
        return append_entries(listed, lines, addition.comment)
    root, present = parse_json(source.whole), {rule.span.text for rule in listed.rules}
    new = [line for line in lines if line not in present]
    return YamlEditor(root, ()).add_items(root, "patterns", new, ()) if new else []
