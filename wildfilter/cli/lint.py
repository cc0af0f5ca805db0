"""`wildfilter lint`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import click

from wildfilter.api.fixing import Mended, available_fixes, fix
from wildfilter.api.linting import findings_in
from wildfilter.api.saving import as_diff, changes_between, save
from wildfilter.base.codes import CODES
from wildfilter.base.errors import ParseError, WildfilterError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import encoded, plural, printable
from wildfilter.base.styled import line_of
from wildfilter.cli import say_errors
from wildfilter.cli.filters import Given, check_options, document_of, only_given, path
from wildfilter.cli.findings import STYLES, as_annotation, as_text, progress_bar
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import Exit, Output, say, show, show_json, steps_option
from wildfilter.linting.merging import merged
from wildfilter.linting.places import Places
from wildfilter.linting.questions import STEPS_IN_ALL
from wildfilter.model.document import Document

_MOST_OF_A_CODE = 10
_FAILING = {
    "error": ("error",),
    "warning": ("error", "warning"),
    "note": ("error", "warning", "note"),
    "never": (),
}


@dataclass(slots=True)
class _Run:
    """What the options ask for, and the totals over all the files."""

    ignored: tuple[str, ...]
    everything: bool
    layout: str
    fixes: bool
    unsafe: bool
    diff: bool
    steps: int
    severities: Counter[str] = field(default_factory=Counter)
    fixable: Counter[str] = field(default_factory=Counter)  # by the option that would mend them
    mended: int = 0
    unusable: int = 0


@click.command("lint")
@click.argument("arguments", nargs=-1, metavar="FILTER...")
@takes_filter
@click.option("--fix", "fixes", is_flag=True, help="Make the fixes that change no verdict.")
@click.option("--unsafe", is_flag=True, help="Like --fix, and also make those that do.")
@click.option("--diff", is_flag=True, help="Print the fixes as a diff, and write nothing.")
@click.option(
    "--fail-on",
    type=click.Choice(list(_FAILING)),
    default="warning",
    show_default=True,
    help="The least severe finding that makes the exit status 1.",
)
@click.option(
    "--ignore",
    "ignored",
    type=click.Choice(list(CODES)),
    metavar="CODE",
    multiple=True,
    help="Leave out the findings with this code.",
)
@click.option("--all", "everything", is_flag=True, help="Show every finding, however many.")
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "json", "github"]),
    help="How to print findings; github annotates a pull request.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each finding.")
@steps_option(STEPS_IN_ALL)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    fail_on: str,
    layout: str | None,
    as_json: bool,
    **settings: Any,
) -> Exit:
    """Find mistakes, each with a URL that shows it, and mend them.

    Exits 1 if an error or a warning remains, and 2 if a file cannot be used.

    \b
    Examples:
      wildfilter lint conf/regex-urlfilter.txt
      wildfilter lint scope.wf --unsafe --diff
      wildfilter lint *.wf --fail-on error --format github
    """
    if as_json and layout not in (None, "json"):
        raise click.UsageError("give --json or --format, not both")
    run = _Run(layout="json" if as_json else layout or "text", **settings)
    if run.diff and run.layout != "text":
        raise click.UsageError("--diff prints only a diff: leave out --json and --format")
    if (run.fixes or run.unsafe) and not run.diff and (options.expressions or "-" in arguments):
        raise click.UsageError("only a file can be fixed; --diff shows the fixes")
    for given in _given(options, arguments, run):
        try:
            _check(document_of(given, options), run)
        except (WildfilterError, OSError) as error:
            _refuse(error, run)
    if run.layout != "json" and (summary := _summary(run, len(arguments))):
        say(summary)
    if run.unusable:
        return Exit.UNUSABLE
    return Exit.NO if any(run.severities[each] for each in _FAILING[fail_on]) else Exit.YES


def _given(options: FilterOptions, arguments: Sequence[str], run: _Run) -> list[Given]:
    if options.expressions or len(arguments) < 2:
        return [only_given(options, arguments)]
    if len(options.formats) > 1:
        raise click.UsageError("give --from once: it applies to every file")
    filters = []
    for name in dict.fromkeys(arguments):
        try:
            filters.append(path(name, options.format))
        except (WildfilterError, OSError, click.UsageError) as error:
            _refuse(error, run)
    if filters:
        check_options(options, filters)
    return filters


def _refuse(error: Exception, run: _Run) -> None:
    run.unusable += 1
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        say_errors([printable(f"{place}{error.strerror or error}")])
    else:
        say_errors([str(error), *getattr(error, "__notes__", ())])
    if isinstance(error, ParseError) and run.layout == "github":
        advice = error.hint or "correct it, since the file does not load"
        found = finding("unusable", error.span, error.message, advice, severity="error")
        show([line_of(as_annotation(found))])


def _check(document: Document, run: _Run) -> None:
    progress_name = str(document.path or "lint")
    if not (run.fixes or run.unsafe or run.diff):
        with progress_bar(progress_name) as progress:
            findings = findings_in(document, run.steps, progress, run.ignored)
        _show_findings(document, findings, run)
        return
    with progress_bar(progress_name) as progress:
        result = fix(
            document, unsafe=run.unsafe, ignored=run.ignored, steps=run.steps, progress=progress
        )
    changes = changes_between(document, result.document)
    if run.diff:
        Output().write(encoded(as_diff(changes)))
    else:
        save(changes)
    run.mended += len(result.mended)
    for each in result.mended:
        say(_described(each, "would fix" if run.diff else "fixed"))
    if run.diff:  # the file is as it was, so what would be mended still counts
        run.severities.update(each.severity for each in merged(result.initial))
    else:
        _show_findings(result.document, result.remaining, run)


def _described(mended: Mended, verb: str) -> str:
    found = mended.finding
    first = f"{found.source}:{found.line}: {verb}: {mended.summary} [{found.code}]"
    return f"{printable(first)}\n  {printable(mended.effect)}"


def _show_findings(document: Document, unmerged: Sequence[Finding], run: _Run) -> None:
    findings = merged(unmerged)
    run.severities.update(each.severity for each in findings)
    if run.layout == "json":
        for each in findings:
            show_json(each.to_dict())
    elif run.layout == "github":
        for each in findings:
            show([line_of(as_annotation(each))])
    elif findings:
        _show_text(document, findings, _flags(document, unmerged, run.steps), run)


def _flags(document: Document, findings: Sequence[Finding], steps: int) -> dict[Finding, str]:
    fixes = available_fixes(document, findings, steps)
    return {each.finding: "--fix" if each.is_safe else "--unsafe" for each in fixes}


def _show_text(
    document: Document, findings: list[Finding], flags: dict[Finding, str], run: _Run
) -> None:
    places, seen = Places(document), Counter[str]()
    for each in findings:
        needed = {flags[part] for part in each.parts if part in flags}
        flag = "--unsafe" if "--unsafe" in needed else next(iter(needed), None)
        if flag:
            run.fixable[flag] += 1
        seen[each.code] += 1
        if run.everything or seen[each.code] <= _MOST_OF_A_CODE:
            show(as_text(each, places.span(each), flag))
    for code, count in seen.items():
        if count > _MOST_OF_A_CODE and not run.everything:
            show([line_of(f"... and {count - _MOST_OF_A_CODE:,} more [{code}], which --all lists")])


def _summary(run: _Run, files: int) -> str:
    parts = [", ".join(plural(run.severities[s], s) for s in STYLES if run.severities[s])]
    if not parts[0] and run.unusable < max(files, 1):
        parts = ["no findings"]
    if run.mended:
        parts.append(f"{run.mended:,} {'would be fixed' if run.diff else 'fixed'}")
    if safe := run.fixable["--fix"]:
        parts.append(f"--fix would mend {safe:,}")
    if unsafe := run.fixable["--unsafe"]:
        parts.append(f"--unsafe would mend {unsafe:,}{' more' if safe else ''}")
    if run.unusable and files > 1:
        parts.append(f"{plural(run.unusable, 'file')} could not be used")
    return "; ".join(filter(None, parts))
