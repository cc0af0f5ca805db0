"""Adds patterns to a crawl's YAML or JSON, for each seed that needs them."""

from collections.abc import Iterator

from wildfilter.base.edits import TextEdit
from wildfilter.base.source import Span
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import EditProver
from wildfilter.formats.adding import Addition, reread
from wildfilter.formats.browsertrix.settings import Settings, listed, top_settings
from wildfilter.formats.browsertrix.writer import excludes
from wildfilter.formats.common.values import Value
from wildfilter.formats.common.yaml_adding import YamlEditor
from wildfilter.formats.common.yaml_file import parse_yaml
from wildfilter.model import nodes
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node

#: The other names of these keys, at the top level.
_ALIASES = {
    "include": ("scopeIncludeRx", "scope-include-rx"),
    "exclude": ("scopeExcludeRx", "scope-exclude-rx"),
}


def add(document: Document, addition: Addition) -> list[TextEdit]:
    reading = reread(document)
    root = parse_yaml(reading.text, reading)
    top, editor = top_settings(root, reading), YamlEditor(root, reading.comments)
    patterns = excludes(addition.as_exclusion(document.format))

    def add_to(mapping: Value, name: str) -> list[TextEdit]:
        members = mapping.as_mapping()
        aliases = _ALIASES[name] if mapping is root else ()
        key = next((each for each in aliases if each in members), name)
        present = {item.span.text for item in listed(members.get(key))}
        new = [pattern for pattern in patterns if pattern not in present]
        return editor.add_items(mapping, key, new, addition.comment) if new else []

    scopes = list(_scopes(document, top))
    if not addition.accept:
        # A seed's own list replaces the one at the top level.
        holders = dict.fromkeys(
            seed if seed and "exclude" in seed.as_mapping() else root
            for seed, scope in scopes
            if _may_accept(scope, addition.expression.node)
        )
        # The last seed may end where the file does, and its new lines must come first there.
        ordered = sorted(holders, key=lambda holder: holder is root)
        return [edit for holder in ordered for edit in add_to(holder, "exclude")]
    if not scopes:
        return []
    seed = scopes[0][0]  # one seed's scope is enough to let a URL in
    own = seed.as_mapping() if seed else {}
    holder = seed if seed and ("include" in own or "include" not in top) else root
    edits, settings = add_to(holder, "include"), top | own
    if "scopeType" not in settings and not listed(settings.get("include")):
        edits += editor.set_word(holder, "scopeType", "prefix")  # or the include replaces it
    return edits


def _scopes(document: Document, top: Settings) -> Iterator[tuple[Value | None, Node]]:
    """Yield each scope that follows links, after its first seed if that has settings of its own."""
    own = {
        each.required("url").span: each
        for each in listed(top.get("seeds"))
        if isinstance(each.data, dict)
    }
    parts = [(n.span, n.child) for n in nodes.nodes_in(document.node) if isinstance(n, nodes.Named)]
    dropped = [each.span for each in document.findings if each.code == "dropped-rule"]
    invalid = [at for at, seed in own.items() if any(_has_pattern_at(seed, e) for e in dropped)]
    starts = (url for url in document.start_urls if not any(_holds(at, url) for at in invalid))
    for url, scope in parts or [(next(starts, document.node.span), document.node)]:
        if not isinstance(scope, nodes.Const):
            yield next((own[at] for at in own if _holds(at, url)), None), scope


def _has_pattern_at(seed: Value, place: Span) -> bool:
    settings = seed.as_mapping()
    return any(_holds(each.span, place) for key in _ALIASES for each in listed(settings.get(key)))


def _holds(outer: Span, inner: Span) -> bool:
    return outer.source.name == inner.source.name and outer.start <= inner.start <= outer.stop


def _may_accept(scope: Node, urls: Node) -> bool:
    return not EditProver(budgets.SEARCH).proves_equal(nodes.And((scope, urls)), nodes.Const(False))
