"""`wildfilter lint`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from wildfilter.api.fixing import fix_document, fixable
from wildfilter.api.linting import findings_in
from wildfilter.base.codes import CODES, FORMER_CODES
from wildfilter.base.errors import ParseError, WildfilterError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import plural
from wildfilter.base.styled import line_of
from wildfilter.base.wording import and_more
from wildfilter.cli.filters import Given, check_options, document_of, only_given, path
from wildfilter.cli.lint_report import STYLES, as_annotation, as_report, as_text
from wildfilter.cli.options import FilterOptions, filter_command, steps_option
from wildfilter.cli.output import progress_bar, show_json, write_text
from wildfilter.cli.terminal import Exit, say, say_error, show
from wildfilter.engine.proving import budgets
from wildfilter.formats.discovery import filters_below, is_filter
from wildfilter.formats.registry import format_of
from wildfilter.linting.merging import merged
from wildfilter.model.document import Document

_MAX_OF_A_CODE = 10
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
    fixable: Counter[str] = field(default_factory=Counter)  # by the option that would fix them
    fixed: int = 0
    unusable: int = 0


@filter_command("lint", "FILTER...")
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
    type=click.Choice([*CODES, *FORMER_CODES]),
    callback=lambda _context, _option, codes: tuple(FORMER_CODES.get(each, each) for each in codes),
    metavar="CODE",
    multiple=True,
    help="Leave out the findings with this code.",
)
@click.option("--search", is_flag=True, help="Treat each file as one that was found in a folder.")
@click.option("--all", "everything", is_flag=True, help="Show every finding, however many.")
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "json", "github"]),
    help="How to print findings; github annotates a pull request.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each finding.")
@steps_option(budgets.LINT)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    fail_on: str,
    layout: str | None,
    as_json: bool,
    search: bool,
    **settings: Any,
) -> Exit:
    """Find mistakes, each with a URL that shows it, and fix them.

    A folder that is no conf folder stands for the filters below it.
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
    action = _fix if run.fixes or run.unsafe or run.diff else _lint
    named = () if search and not options.formats else arguments
    if arguments and not (arguments := _searched(options, arguments, named)):
        return Exit.YES
    for given in _given(options, arguments, run):
        try:
            action(document_of(given, options), run)
        except (WildfilterError, OSError) as error:
            is_found = given.is_path and given.text not in named
            if isinstance(error, ParseError) and is_found and given.format.is_program:
                _pass_over(error, run)
            else:
                _refuse(error, run)
    if run.layout != "json" and (summary := _summary(run, len(arguments))):
        say(summary)
    if run.unusable:
        return Exit.UNUSABLE
    return Exit.NO if any(run.severities[each] for each in _FAILING[fail_on]) else Exit.YES


def _searched(
    options: FilterOptions, arguments: Sequence[str], named: Sequence[str]
) -> tuple[str, ...]:
    """Replace each folder by the filters below it, unless --from says how to read it.

    A script, or the like, that holds no filter is left out unless the user has named it.
    """
    names: list[str] = []
    for name in arguments:
        file = Path(name)
        if name not in named and file.is_file() and format_of(file) and not is_filter(file):
            continue
        found = filters_below(file) if not options.formats and file.is_dir() else []
        # A folder with no filter goes to the reader of conf folders, which says what it lacks.
        names += [str(each) for each in found] or [name]
    return tuple(names)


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
    say_error(error)
    if isinstance(error, ParseError) and run.layout == "github":
        advice = error.hint or "correct it, since the file does not load"
        found = finding("unusable", error.span, error.message, advice)
        show([line_of(as_annotation(found))])


def _pass_over(error: ParseError, run: _Run) -> None:
    """Note a program whose scope cannot be read. It may well be sound, so it fails no run."""
    advice = error.hint or "if the program runs, give its scope in a file of its own"
    place = error.span.part(0, 0)  # a finding quotes its word, which may hold a password
    note = finding("undecided", place, f"this file is not checked: {error.message}", advice)
    if note.code in run.ignored:
        return
    run.severities[note.severity] += 1
    if run.diff:
        say(str(note))
    else:
        _show([note], set(), run)


def _lint(document: Document, run: _Run) -> None:
    with progress_bar(str(document.path or "lint")) as progress:
        findings = findings_in(document, run.steps, progress, run.ignored)
    _show_findings(document, findings, run)


def _fix(document: Document, run: _Run) -> None:
    with progress_bar(str(document.path or "lint")) as progress:
        result = fix_document(
            document, unsafe=run.unsafe, ignored=run.ignored, steps=run.steps, progress=progress
        )
    if run.diff:
        write_text(result.diff)
    else:
        result.save()
    run.fixed += len(result.fixes)
    for each in result.fixes:
        say(as_report(each, "would fix" if run.diff else "fixed"))
    if run.diff:  # the file is as it was, so what would be fixed still counts
        run.severities.update(each.severity for each in merged(result.initial))
    else:
        _show_findings(result.document, result.remaining, run)


def _show_findings(document: Document, unmerged: Sequence[Finding], run: _Run) -> None:
    findings = merged(unmerged)
    run.severities.update(each.severity for each in findings)
    has_fixes = findings and run.layout == "text"
    _show(findings, fixable(document, unmerged, run.steps) if has_fixes else set(), run)


def _show(findings: list[Finding], with_fixes: set[Finding], run: _Run) -> None:
    if run.layout == "json":
        for each in findings:
            show_json(each.to_dict())
    elif run.layout == "github":
        for each in findings:
            show([line_of(as_annotation(each))])
    else:
        _show_text(findings, with_fixes, run)


def _show_text(findings: list[Finding], with_fixes: set[Finding], run: _Run) -> None:
    seen = Counter[str]()
    for each in findings:
        flag = None
        if parts := with_fixes.intersection(each.parts):
            flag = "--fix" if all(part.has_safe_fix for part in parts) else "--unsafe"
            run.fixable[flag] += 1
        seen[each.code] += 1
        if run.everything or seen[each.code] <= _MAX_OF_A_CODE:
            show(as_text(each, flag))
    for code, count in seen.items():
        if count > _MAX_OF_A_CODE and not run.everything:
            show([line_of(f"{and_more(count - _MAX_OF_A_CODE)} [{code}]")])


def _summary(run: _Run, files: int) -> str:
    parts = [", ".join(plural(run.severities[s], s) for s in STYLES if run.severities[s])]
    if not parts[0] and run.unusable < max(files, 1):
        parts = ["no findings"]
    if run.fixed:
        parts.append(f"{run.fixed:,} {'would be fixed' if run.diff else 'fixed'}")
    if safe := run.fixable["--fix"]:
        parts.append(f"--fix would fix {safe:,}")
    if unsafe := run.fixable["--unsafe"]:
        parts.append(f"--unsafe would fix {unsafe:,}{' more' if safe else ''}")
    if run.unusable and files > 1:
        parts.append(f"{plural(run.unusable, 'file')} could not be used")
    return "; ".join(filter(None, parts))
