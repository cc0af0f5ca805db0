"""A list's verdicts beside those of the filter as it was opened: counted, and narrowed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from wildfilter.api.loading import parse
from wildfilter.web.form import Refusal, value_in
from wildfilter.web.texts import as_json
from wildfilter.web.url_lists import UrlList
from wildfilter.web.verdicts import ListVerdicts, RowCause

_MAX_HOSTS = 50
#: The pairs of an earlier and a present verdict that each name stands for.
_VERDICTS: dict[str, set[tuple[bool | None, bool | None]]] = {
    "accepted": {(True, True), (False, True), (None, True)},
    "rejected": {(True, False), (False, False), (None, False)},
    "undecided": {(True, None), (False, None), (None, None)},
    "newly_accepted": {(False, True)},
    "newly_rejected": {(True, False)},
}


@dataclass(frozen=True, slots=True)
class Table:
    """A list with its verdicts. `before` is None if the filter did not load when opened."""

    list: UrlList
    now: ListVerdicts
    before: ListVerdicts | None

    @property
    def earlier(self) -> Sequence[bool | None]:
        return (self.before or self.now).accepted


def counts(table: Table) -> dict[str, Any]:
    """Count the URLs by verdict, by cause and by host."""
    now, hosts = table.now, table.list.hosts
    pairs = Counter(zip(table.earlier, now.accepted, strict=True))
    decided = Counter(now.numbers).most_common()
    sizes, accepted = Counter(hosts), Counter(compress(hosts, now.accepted))
    undecided = Counter(compress(hosts, [verdict is None for verdict in now.accepted]))
    return {
        "total": len(hosts),
        **{name: sum(pairs[pair] for pair in wanted) for name, wanted in _VERDICTS.items()},
        "compared": table.before is not None,
        "rules": [_rule(now.causes[number], count) for number, count in decided],
        "passed": [_rule(cause, len(indexes)) for cause, indexes in now.passed.items()],
        "hosts": [
            {
                "host": host,
                "accepted": accepted[host],
                "undecided": undecided[host],
                "rejected": size - accepted[host] - undecided[host],
            }
            for host, size in sizes.most_common(_MAX_HOSTS)
        ],
        "host_count": len(sizes),
    }


def _rule(cause: RowCause, count: int) -> dict[str, Any]:
    return {**cause._asdict(), "id": cause.id, "place": as_json(cause.place), "count": count}


def narrowed(table: Table, narrow: Mapping[str, Any]) -> Sequence[int]:
    """Return the indexes of the URLs that meet every condition. A search ignores case."""
    now, earlier, urls = table.now, table.earlier, table.list.urls
    kept: Sequence[int] = range(len(urls))
    if verdict := value_in(narrow, "verdict", ""):
        if verdict not in _VERDICTS:
            raise Refusal(f"the verdicts are {', '.join(_VERDICTS)}", 400)
        kept = [at for at in kept if (earlier[at], now.accepted[at]) in _VERDICTS[verdict]]
    if rule := value_in(narrow, "rule", ""):
        numbers = {number for number, cause in enumerate(now.causes) if cause.id == rule}
        passed = {at for cause, indexes in now.passed.items() if cause.id == rule for at in indexes}
        kept = [at for at in kept if now.numbers[at] in numbers or at in passed]
    if expression := value_in(narrow, "matching", ""):
        matches = parse(expression).matches
        kept = [at for at in kept if matches(now.subjects[at])]
    if narrow.get("host") is not None:
        host, hosts = value_in(narrow, "host", ""), table.list.hosts
        kept = [at for at in kept if hosts[at] == host]
    if search := value_in(narrow, "search", "").lower():
        kept = [at for at in kept if search in urls[at].lower()]
    return kept


def row(table: Table, at: int) -> dict[str, Any]:
    """Describe the URL at this index, for the page's list."""
    url, subject, accepted = table.list.urls[at], table.now.subjects[at], table.now.accepted[at]
    return {
        "index": at,
        "url": url,
        "accepted": accepted,
        "cause": table.now.causes[table.now.numbers[at]].label,
        "changed": {table.earlier[at], accepted} == {True, False},
        "normalized": subject if isinstance(subject, str) and subject != url else None,
    }
