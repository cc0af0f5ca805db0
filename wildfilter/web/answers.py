"""The answers to the page's questions about the filter and the URLs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from html import escape
from itertools import compress

from wildfilter.api.loading import parse
from wildfilter.api.surveying import survey_of
from wildfilter.api.translation import translate_document
from wildfilter.base.errors import MatchTimeout, ParseError
from wildfilter.base.source import encoded, printable
from wildfilter.formats.project.reader import tasks_in
from wildfilter.formats.registry import writable
from wildfilter.language.printer import print_expression
from wildfilter.model import urls as parts
from wildfilter.model.nodes import HOST, PATH, Operand, Wild, glob
from wildfilter.web.form import Answer, Form, Refusal, Values, value_in
from wildfilter.web.table import counts, narrowed, row
from wildfilter.web.texts import as_json
from wildfilter.web.tokens import tokens_of
from wildfilter.web.workbench import Workbench

_MAX_ROWS = 1000


def check(bench: Workbench, form: Form, values: Values) -> Answer:
    """Read the typed filter, and give its colours and its counts on the list."""
    table = bench.table(form)
    document = bench.draft(form).document
    return {
        "tasks": tasks_in(document.filters),
        "tokens": tokens_of(document),
        "can_normalize": document.normaliser is not None,
        **counts(table),
    }


def rows(bench: Workbench, form: Form, values: Values) -> Answer:
    """Give one page of the narrowed list."""
    table = bench.table(form)
    kept = narrowed(table, value_in(values, "narrow", {}))
    start = max(0, value_in(values, "offset", 0))
    limit = max(0, min(value_in(values, "limit", 100), _MAX_ROWS))
    if start >= len(kept):  # an edit has shortened the list
        start = 0
    page = [row(table, at) for at in kept[start : start + limit]]
    return {"total": len(kept), "offset": start, "rows": page}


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
    return {"html": html, "place": as_json(place), "block": list(_blocks(subject))}


def _blocks(url: str) -> Iterator[Answer]:
    """Offer to block the URL's site, and its folder. The `narrower` way leaves subdomains alone."""
    host, path = "".join(parts.host(url)), "".join(parts.path(url))
    if not host or not (host + path).isprintable():
        return
    site = only_host = print_expression(Operand(glob([host]), HOST))
    if host.replace(".", "").replace("-", "").isalnum():
        with suppress(ParseError):  # then it is no name that `site:` takes
            if parse(f"site:{host}").matches(url):
                site = f"site:{host}"
    yield {"name": host, "expression": site, "narrower": only_host}
    if folder := path.rpartition("/")[0]:
        inside = print_expression(Operand(glob([f"{folder}/", Wild.RUN]), PATH))
        expression, narrower = (f"{each} and {inside}" for each in (site, only_host))
        yield {"name": f"{host}{folder}/", "expression": expression, "narrower": narrower}


def survey(bench: Workbench, form: Form, values: Values) -> Answer:
    """Suggest rules against the traps among the accepted URLs."""
    table = bench.table(form)
    fetches = zip(table.now.subjects, table.list.statuses, strict=True)
    found = survey_of(compress(fetches, table.now.accepted))
    suggestions = [
        asdict(each) | {"commented": "\n".join([*found.comment_on(each), each.expression])}
        for each in found.suggestions
    ]
    return found.to_dict() | {"suggestions": suggestions}


def translate(bench: Workbench, form: Form, values: Values) -> Answer:
    """Translate the typed filter, as `wildfilter convert` does."""
    document = bench.draft(form).document
    target = writable(value_in(values, "target", ""))
    leave_out = value_in(values, "ignore_sizes", False)
    remedy = "tick 'Leave out size limits'"
    translation = translate_document(
        document, target.name, {}, ignore_sizes=leave_out, remedy=remedy
    )
    return {"text": translation.text, "notes": translation.remarks}
