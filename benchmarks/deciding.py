"""Finding the rule or list entry that decides a URL, against only matching it."""

from collections.abc import Iterator

import wildfilter
from benchmarks.measuring import Row, in_python, rates
from benchmarks.workloads import names, urls, workloads
from wildfilter.api.filter import node_of
from wildfilter.engine.explaining.decider import compile_decider


def deciding() -> Iterator[Row]:
    yield ["Finding what decides", "Time against `matches`"]
    sites, domains = ",".join(names(36_000)), "\n".join(names(3000))
    for name, scope in [
        *((work.name, work.scope) for work in workloads()),
        ("`not site:` with 36,000 names, to the entry", wildfilter.parse(f"not site:{sites}")),
        ("A Nutch list of 3,000 domains", wildfilter.loads(domains, "nutch-domain")),
    ]:
        decide = compile_decider(node_of(scope), entries=True)
        # This also compiles the patterns and locates the entries, which happens on first need.
        assert all(decide(url).accepted == scope.matches(url) for url in urls())
        matching, finding = rates(in_python(scope.matches), in_python(decide))
        yield [name, f"{matching / finding:.1f}x"]
