"""The file that `explain --html` writes: what was tested, a summary, and each URL folded."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import excerpt, plural
from wildfilter.engine.explaining.decider import Decider
from wildfilter.engine.explaining.explanation import Explanation
from wildfilter.engine.explaining.html import escaped, stylesheet

_STYLES = {"Accepted": "wf-good", "Rejected": "wf-bad", "No verdict": "wf-undecided"}


@dataclass(frozen=True, slots=True)
class ReportRow:
    """One URL of the report, as it was given. Only `detail` is HTML."""

    url: str
    verdict: str
    cause: str
    detail: str


def row_of(url: str, result: Explanation | MatchTimeout, decide: Decider) -> ReportRow:
    if isinstance(result, MatchTimeout):
        detail = f'<article class="wf"><p class="wf-reason">{escaped(str(result))}</p></article>'
        return ReportRow(url, "No verdict", "a regex timed out", detail)
    verdict = "Accepted" if result.accepted else "Rejected"
    try:
        cause = decide(url).cause
    except MatchTimeout:  # a regex that just met its time limit may miss it on a second run
        cause = result.reason
    return ReportRow(url, verdict, cause, result.html())


def report(tested: Mapping[str, Sequence[str]], rows: Sequence[ReportRow]) -> str:
    """Write a file that needs nothing else, and may load nothing else.

    `tested` has the lines to show under each label. A label without lines is left out.
    """
    title = f"Verdicts on {plural(len(rows), 'URL')}"
    folds = "\n".join(_fold(row, is_open=len(rows) == 1) for row in rows)
    return (
        '<!doctype html>\n<html lang="en" class="wf-page"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" '
        """content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"<title>wildfilter: {title}</title>\n<style>\n{stylesheet()}</style></head>\n"
        f'<body><main class="wf wf-report"><h1>{title}</h1>\n{_tested(tested)}\n'
        f"<h2>Summary</h2>{_summary(rows)}\n<h2>Each URL</h2>\n{folds}</main></body></html>\n"
    )


def _tested(tested: Mapping[str, Sequence[str]]) -> str:
    parts = []
    for label, lines in tested.items():
        if lines:
            items = "".join(f"<div>{escaped(line)}</div>" for line in lines)
            parts.append(f"<dt>{escaped(label)}</dt><dd>{items}</dd>")
    return f'<dl class="wf-tested">{"".join(parts)}</dl>'


def _summary(rows: Sequence[ReportRow]) -> str:
    verdicts = Counter(row.verdict for row in rows)
    totals = " ".join(
        f'<span class="{style}">{verdicts[verdict]:,} {verdict.lower()}</span>'
        for verdict, style in _STYLES.items()
        if verdicts[verdict]
    )
    causes = Counter((row.verdict, row.cause) for row in rows)
    body = "".join(
        f"<tr><td>{count:,}</td><td>{_badge(verdict)}</td><td>{escaped(cause)}</td></tr>"
        for (verdict, cause), count in causes.most_common()
    )
    head = "<tr><th>URLs</th><th>Verdict</th><th>Decided by</th></tr>"
    table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return f'<p class="wf-totals">{totals}</p>{table}'


def _fold(row: ReportRow, is_open: bool) -> str:
    return (
        f"<details{' open' if is_open else ''}><summary>{_badge(row.verdict)} "
        f'<span class="wf-url">{escaped(excerpt(row.url, 300))}</span>'
        f'<span class="wf-cause">{escaped(row.cause)}</span></summary>{row.detail}</details>'
    )


def _badge(verdict: str) -> str:
    return f'<span class="wf-verdict {_STYLES[verdict]}">{verdict}</span>'
