"""The answers to the page's questions about the files and the URLs."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from html import escape
from typing import Any

from wildfilter.api.loading import parse
from wildfilter.api.surveying import survey as surveyed
from wildfilter.api.translation import translate_document
from wildfilter.base.errors import MatchTimeout, ParseError, WildfilterError
from wildfilter.base.source import encoded, printable
from wildfilter.formats.project.reader import tasks_in
from wildfilter.formats.registry import KINDS, WRITABLE, writable
from wildfilter.language.printer import print_expression
from wildfilter.model import urls as parts
from wildfilter.model.nodes import HOST, PATH, Operand, Wild, glob
from wildfilter.urllists.layout import KINDS as INPUTS
from wildfilter.web.form import Form, Refusal, value_in
from wildfilter.web.table import counts, narrowed, row
from wildfilter.web.texts import as_json
from wildfilter.web.tokens import tokens_of
from wildfilter.web.workbench import Workbench

Values = Mapping[str, Any]
Answer = dict[str, Any]

_MAX_ROWS = 1000


def opening(bench: Workbench) -> Answer:
    """Read the files afresh, and give all that the page needs to open."""
    served = bench.reopen()
    files, path = served.files.copy(), served.path
    identity = os.fsencode(path.resolve()) if path else repr(served.versions).encode()
    texts = {name: file.shown for name, file in files.items()}
    can_normalize = False
    with suppress(WildfilterError, OSError):  # `check` reports it
        can_normalize = bench.draft(bench.form).document.normaliser is not None
    return {
        "title": printable(str(path)) if path else "",
        "key": hashlib.sha256(identity).hexdigest()[:32],
        "form": asdict(bench.form) | {"files": texts, "list": bench.urls and bench.urls.id},
        "order": list(files),
        "versions": served.versions,
        "read_only": [name for name, file in files.items() if file.is_read_only],
        "is_folder": bench.is_folder,
        "can_normalize": can_normalize or bench.is_folder,
        "can_write": bench.can_write,
        "choices": {"format": bench.formats, "target": WRITABLE, "kind": KINDS, "input": [*INPUTS]},
        "urls": bench.urls and bench.urls.summary(),
    }


def check(bench: Workbench, form: Form, values: Values) -> Answer:
    """Read the typed filter, and give its colours and its counts on the list."""
    table = bench.table(form)
    document = bench.draft(form).document
    return {
        "tasks": tasks_in(document.filters),
        "tokens": tokens_of(document),
        "new_files": bench.new_files(document, form),
        "new_versions": bench.served.versions,
        "can_normalize": document.normaliser is not None,
        **counts(table),
    }


def rows(bench: Workbench, form: Form, values: Values) -> Answer:
    """Give one page of the narrowed list."""
    table = bench.table(form)
    kept = narrowed(table, value_in(values, "narrow", {}))
    start = max(0, value_in(values, "offset", 0))
    limit = max(0, min(value_in(values, "limit", 100), _MAX_ROWS))
    return {"total": len(kept), "rows": [row(table, at) for at in kept[start : start + limit]]}


def download(bench: Workbench, form: Form, values: Values) -> bytes:
    """Give all of the narrowed list, one URL to a line."""
    table = bench.table(form)
    kept = narrowed(table, value_in(values, "narrow", {}))
    return encoded("".join(f"{table.list.urls[at]}\n" for at in kept))


def explain(bench: Workbench, form: Form, values: Values) -> Answer:
    """Explain one row, and offer expressions that would block it."""
    table, draft, at = bench.table(form), bench.draft(form), value_in(values, "index", 0)
    if not 0 <= at < len(table.list.urls):
        raise Refusal("the list has no such row", 400)
    url, subject = table.list.urls[at], table.now.subjects[at]
    try:
        html = draft.scope.explain(url).html()
    except MatchTimeout as error:
        html = f"<p>It cannot be explained: {escape(printable(str(error)))}</p>"
    place = table.now.causes[table.now.numbers[at]].place
    offers = _blocks(subject)
    block = [{"label": label, "expression": expression} for label, expression in offers]
    return {"html": html, "place": as_json(place), "block": block}


def _blocks(url: str) -> Iterator[tuple[str, str]]:
    """Yield a label and an expression for the URL's site, and for its folder."""
    host, path = "".join(parts.host(url)), "".join(parts.path(url))
    if not host or not (host + path).isprintable():
        return
    site = print_expression(Operand(glob([host]), HOST))
    if host.replace(".", "").replace("-", "").isalnum():
        with suppress(ParseError):  # then it is no name that `site:` takes
            if parse(f"site:{host}").matches(url):
                site = f"site:{host}"
    yield "Block this site", site
    if folder := path.rpartition("/")[0]:
        inside = Operand(glob([f"{folder}/", Wild.RUN]), PATH)
        yield "Block this folder", f"{site} and {print_expression(inside)}"


def survey(bench: Workbench, form: Form, values: Values) -> Answer:
    """Suggest rules against the traps among the accepted URLs."""
    now = bench.table(form).now
    pairs = zip(now.subjects, now.accepted, strict=True)
    found = surveyed(url for url, accepted in pairs if accepted)
    return {"suggestions": [asdict(each) for each in found.suggestions], "notes": found.notes}


def translate(bench: Workbench, form: Form, values: Values) -> Answer:
    """Translate the typed filter, as `wildfilter convert` does."""
    document = bench.draft(form).document
    target = writable(value_in(values, "target", ""))
    leave_out = value_in(values, "ignore_sizes", False)
    remedy = "tick 'Leave out size limits'"
    translation = translate_document(
        document, target.name, {}, ignore_sizes=leave_out, remedy=remedy
    )
    file_name = target.file_names[0].replace("*", "filter") if target.file_names else None
    return {
        "text": translation.text,
        "notes": translation.remarks,
        "file_name": file_name or f"filter-{target.name}.txt",
    }


def save(bench: Workbench, form: Form, values: Values) -> Answer:
    """Write the typed texts to the served files."""
    with bench.saving:
        old = bench.served
        saved = old.save(form.files, value_in(values, "versions", {}))
        served = bench.reopen()
        for name, file in old.files.items():  # the page may still have one that is no longer named
            if name not in served.files and file.source.path:
                with suppress(OSError):
                    served.read(file.source.path)
        return {"versions": served.versions, "saved": saved}
