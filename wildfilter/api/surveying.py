"""Surveys the URLs of lists."""

from collections.abc import Iterable, Iterator

from wildfilter.api.filter import Filter
from wildfilter.mining.survey import Survey, survey
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.entries import Batch, Report


def survey_lists(batches: Iterable[Batch], report: Report, scope: Filter | None = None) -> Survey:
    """Survey the URLs that `scope` accepts, or all of them."""

    def accepted() -> Iterator[str]:
        for batch in batches:
            problems: list[Problem] = []
            judged = batch.judged(bool if scope is None else scope.matches, problems)
            yield from (url for (_, _, url), verdict in judged if verdict)
            for problem in problems:
                report(problem)

    return survey(accepted())
