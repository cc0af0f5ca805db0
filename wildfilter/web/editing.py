"""Findings, and the edits that the page offers. An edit gives new texts, and saves nothing."""

from collections.abc import Sequence

from wildfilter.api.adding import Added, add_to
from wildfilter.api.fixing import fix_document
from wildfilter.api.linting import findings_in
from wildfilter.api.loading import parse
from wildfilter.api.saving import changes_between
from wildfilter.base.edits import edited
from wildfilter.base.errors import TranslationError
from wildfilter.base.findings import Finding
from wildfilter.linting.autofixes import Proposal, proposals
from wildfilter.linting.merging import merged
from wildfilter.model.document import Document
from wildfilter.web.form import Answer, Form, Refusal, Values, value_in
from wildfilter.web.texts import as_json, as_typed, place_of
from wildfilter.web.workbench import Workbench

_MAX_FINDINGS = 100
_STEPS = 1_000_000


def lint(bench: Workbench, form: Form, values: Values) -> Answer:
    """List the first findings in the typed filter, and say which have a fix."""
    findings, fixes = _linted(bench, bench.draft(form).document)
    shown = [
        {
            "id": _id(each),
            "code": each.code,
            "severity": each.severity,
            "message": each.message,
            "fix": each.fix,
            "example": each.example,
            "place": as_json(place_of(each.span)),
            "fixable": _safety(_fixes_of(each, fixes)),
        }
        for each in findings[:_MAX_FINDINGS]
    ]
    return {"findings": shown, "more": len(findings) - len(shown)}


def fix(bench: Workbench, form: Form, values: Values) -> Answer:
    """Give the texts with one finding fixed."""
    document, wanted = bench.draft(form).document, value_in(values, "finding", "")
    findings, fixes = _linted(bench, document)
    found = next((each for each in findings if _id(each) == wanted), None)
    if found is None:
        raise Refusal("the text has changed, and no longer has this finding")
    for each in _fixes_of(found, fixes):
        _check_named_files(bench, form, document, each)
    fixing = fix_document(document, found, unsafe=True, steps=_STEPS)
    if not fixing.fixes:
        raise Refusal(f"this cannot be fixed automatically here: {found.fix}")
    notes = [f"{each.summary}: {each.effect}" for each in fixing.fixes]
    return {"files": _changed(bench, document, fixing.document), "notes": notes}


def add(bench: Workbench, form: Form, values: Values) -> Answer:
    """Give the texts with some expressions blocked, as `wildfilter add` would write them.

    If the format cannot express them, a `narrower` one is blocked, and a note says so.
    """
    document = bench.draft(form).document

    def blocking(expressions: Sequence[object]) -> Added:
        ignore_case = document.options.get("ignore_case", False)
        return add_to(document, "block", [parse(str(each), ignore_case) for each in expressions])

    notes = []
    try:
        added = blocking(value_in(values, "block", [""]) or [""])
    except TranslationError:
        if not (narrower := value_in(values, "narrower", "")):
            raise
        added = blocking([narrower])
        notes.append(f"note: this format can block only {narrower}, and not its subdomains")
    if added.doubt:
        raise Refusal(f"not proved, so nothing was changed: {added.doubt}")
    return {"files": _changed(bench, document, added.document), "notes": added.remarks + notes}


def _linted(bench: Workbench, document: Document) -> tuple[list[Finding], list[Proposal]]:
    def give_way(done: int, total: int | None) -> None:
        with bench.judging:  # threads share one core, and the counts are wanted first
            pass

    findings = findings_in(document, _STEPS, give_way)
    return merged(findings), proposals(document, findings)


def _id(found: Finding) -> str:
    return f"{found.source}:{found.line}:{found.column}:{found.code}"


def _fixes_of(found: Finding, fixes: Sequence[Proposal]) -> list[Proposal]:
    return [each for each in fixes if each.finding in found.parts]


def _safety(fixes: Sequence[Proposal]) -> str | None:
    if not fixes:
        return None
    return "safe" if all(each.finding.has_safe_fix for each in fixes) else "unsafe"


def _check_named_files(bench: Workbench, form: Form, document: Document, made: Proposal) -> None:
    """Refuse a fix, as of `stie:@FILE`, whose result would read a file that is not served."""
    source = made.autofix.span.source
    if "@" in made.autofix.span.text or "@" in source.line(made.autofix.span.line).text:
        texts = form.files | {source.name: edited(source, made.autofix.edits)}
        bench.served.document(texts, document.format, document.options)


def _changed(bench: Workbench, before: Document, after: Document) -> dict[str, str]:
    """Give the new text of each file that changes."""
    texts = {}
    for source, text in changes_between(before, after):
        if bench.served.files[source.name].is_read_only:
            raise Refusal(f"{source.name} is read-only here: use the command line")
        texts[source.name] = as_typed(text)
    return texts
