"""Shows where a crawl's fetches went, and proposes rules against its traps."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import chain, groupby
from operator import itemgetter
from textwrap import wrap
from typing import Any

from wildfilter.api.filter import Filter
from wildfilter.api.given_urls import checked_url, given_items
from wildfilter.api.loading import parse
from wildfilter.api.url_lists import ListedUrls
from wildfilter.base.progress import Progress, no_progress, reporting
from wildfilter.base.source import plural
from wildfilter.model.urls import host
from wildfilter.surveying.breakdown import Tables, tables_of
from wildfilter.surveying.evidence import grouped
from wildfilter.surveying.sample import sample_of
from wildfilter.surveying.suggestions import Suggestion, propose
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.records import Batch, Report
from wildfilter.urllists.statuses import Fetch, fetches_of, status_in


@dataclass(frozen=True, slots=True, repr=False)
class Survey:
    """A list's largest groups of URLs, and the rules that would block its traps.

    Each of the `suggestions` has an `expression` to block, a `count`, a `why` and `examples`.
    """

    total: int
    is_estimate: bool  # whether every count but the total comes from a sample
    tables: Tables
    suggestions: tuple[Suggestion, ...]
    blocked: int  # by all the suggestions together
    notes: tuple[str, ...]

    @property
    def filter(self) -> Filter:
        """Return the filter that accepts whatever no suggestion matches."""
        return parse(self.text)

    def __repr__(self) -> str:
        rules = plural(len(self.suggestions), "suggestion")
        return f"<Survey of {plural(self.total, 'URL')}: {rules} would block {self.blocked:,}>"

    def to_dict(self) -> dict[str, Any]:
        """Return what `survey --json` prints."""
        return {
            "total": self.total,
            "estimated": self.is_estimate,
            **{
                title: [{"name": name, "count": count} for name, count in rows]
                for title, rows in self.tables.items()
            },
            "suggestions": [
                {**asdict(each), "examples": list(each.examples)} for each in self.suggestions
            ],
            "blocked": self.blocked,
            "notes": list(self.notes),
        }

    @property
    def text(self) -> str:
        """Return the text of a `.wf` file that accepts whatever no suggestion matches."""
        if not self.suggestions:
            return "*\n"
        lines = ["not ("]
        for at, each in enumerate(self.suggestions):
            lines += [f"  {line}" for line in self.comment_on(each)]
            lines.append(f"  {'or ' if at else ''}{each.expression}")
        return "\n".join([*lines, ")\n"])

    def comment_on(self, suggestion: Suggestion) -> list[str]:
        """Return the lines of the comment that gives a suggestion's reason in a filter."""
        count = f"{'about ' if self.is_estimate else ''}{plural(suggestion.count, 'URL')}"
        why = f"{suggestion.why} ({count})"
        lines = wrap(why, 96, break_long_words=False, break_on_hyphens=False)
        return [f"# {line}" for line in lines]


def survey(
    urls: Iterable[str | tuple[str, object] | None], *, progress: Progress = no_progress
) -> Survey:
    """Find where a crawl's fetches went, and propose rules against its traps.

    HTTP statuses count as evidence: give `read_urls(path)` itself, or pairs of URL and status.
    The URLs are read once, in bounded memory, and nulls are left out. `progress(done, total)` is
    called with counts of URLs.
    """
    if isinstance(urls, ListedUrls):
        batches = groupby(urls.records, itemgetter(0))
        by_batch = (fetches_of(batch, map(itemgetter(1), pairs)) for batch, pairs in batches)
        return survey_of(reporting(chain.from_iterable(by_batch), progress))
    items = given_items(urls, "survey", progress)
    pairs = (item if isinstance(item, tuple) else (item, 0) for item in items)
    checked = ((checked_url(url, "survey"), status_in(status)) for url, status in pairs)
    return survey_of(fetch for fetch in checked if fetch[0])


def survey_of(fetches: Iterable[Fetch]) -> Survey:
    sample = sample_of(fetches)
    by_host = grouped(sample.fetches, lambda url: "".join(host(url)))
    suggestions, blocked, notes = propose(by_host, sample)
    tables, count = tables_of(by_host, sample, blocked), sample.count(blocked)
    return Survey(sample.total, sample.step > 1, tables, tuple(suggestions), count, tuple(notes))


def accepted_fetches(
    batches: Iterable[Batch], report: Report, scope: Filter | None
) -> Iterator[Fetch]:
    """Yield the URLs that `scope` accepts, or all of them, with their statuses."""
    for batch in batches:
        if scope is None:
            yield from fetches_of(batch, batch.records(report))
            continue
        problems: list[Problem] = []
        judged = batch.judged(scope.matches, problems)
        yield from fetches_of(batch, (record for record, verdict in judged if verdict))
        for problem in problems:
            report(problem)
