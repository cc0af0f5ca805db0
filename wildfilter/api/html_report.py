"""Gathers many explanations in one HTML report."""

from collections.abc import Sequence

from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import plural
from wildfilter.engine.explaining import html_report
from wildfilter.engine.explaining.decider import compile_decider
from wildfilter.engine.explaining.explanation import Explanation


class HtmlReport:
    """Gathers the explanations of one filter. Each is rendered at once, which frees its tree."""

    def __init__(self, scope: Filter) -> None:
        self.rows: list[html_report.ReportRow] = []
        self._scope = scope
        self._decide = compile_decider(node_of(scope))

    def add(self, url: str, result: Explanation | MatchTimeout) -> None:
        self.rows.append(html_report.row_of(url, result, self._decide))

    def text(self, expression: str | None, options: Sequence[str], bad_lines: int) -> str:
        """Write the report. Its head shows the filter's file, or the expression if it has one."""
        document = documents_of(self._scope)[0]
        name = expression or str(document.path or "standard input")
        files = dict.fromkeys(source.name for source in document.sources if source.path)
        head = {
            "Filter": [name],
            "Format": [document.format],
            "Files": [file for file in files if file != name],
            "Options": options or ["none"],
            "Warnings": [str(each).partition("\n")[0] for each in self._scope.warnings],
            "Left out": [f"{plural(bad_lines, 'unusable line')} of input"] if bad_lines else [],
        }
        return html_report.report(head, self.rows)
