"""Saying why, and changing one rule, against only matching. All figures are CPU time."""

import random
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import wildfilter
from benchmarks.measuring import WILDFILTER, Row, best, cost_of
from benchmarks.workloads import mixed_site_rules, names, urls
from wildfilter.api.filter import node_of
from wildfilter.web.verdicts import judged

_UNLISTED = "https://www.unlisted-example.org/news/?page=2"
_RULES = 10_000


def deciding() -> Iterator[Row]:
    yield ["Work", "Against", "Time", "At most"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _rejected_by(folder)
        yield from _explain_sites(folder)
        yield from _long_file(folder)
        yield _against_ripgrep(folder)


def _row(work: str, against: str, ours: float, theirs: float, limit: str) -> Row:
    return [work, against, f"{ours / theirs:.1f}x", limit]


def _cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _command(*arguments: str | Path, status: int = 0) -> Callable[[], float]:
    return lambda: cost_of(*WILDFILTER, *arguments, status=status).cpu_seconds


def _site_file(folder: Path, term: str, count: int) -> Path:
    (folder / f"{count}.txt").write_text("\n".join(names(count)) + "\n", "utf-8")
    (path := folder / f"{term.replace(' ', '-')}-{count}.wf").write_text(f"{term}:@{count}.txt")
    return path


def _on_new_filter(path: Path, work: Callable[[wildfilter.Filter], object]) -> float:
    """Time the work on a filter just loaded, so that compiling and locating entries count."""
    return _cpu(partial(work, wildfilter.load(path)))


def _rejected_by(folder: Path) -> Iterator[Row]:
    (domains := folder / "domaindenylist-urlfilter.txt").write_text("\n".join(names(3000)), "utf-8")
    sample = urls() * 3
    columns = {"a list": sample}
    if find_spec("pyarrow"):
        import pyarrow

        columns["Arrow"] = pyarrow.array(sample)
    for name, path in [
        ("36,000 sites", _site_file(folder, "not site", 36_000)),
        ("a Nutch list of 3,000 domains", domains),
    ]:
        works = [lambda scope: [*map(scope.matches, sample)]]
        works += [lambda scope, each=each: scope.rejected_by(each) for each in columns.values()]
        matching, *times = best(*(partial(_on_new_filter, path, work) for work in works))
        for kind, ours in zip(columns, times, strict=True):
            yield _row(f"`rejected_by`, {name}, on {kind}", "`matches`", ours, matching, "3x")
    (lines := folder / "urls.txt").write_text("\n".join(urls()) + "\n", "utf-8")
    page = partial(_on_new_filter, domains, lambda scope: judged(node_of(scope), urls()))
    times = best(page, _command("filter", "-c", domains, lines))
    yield _row("The page's verdicts on 100,000 URLs, those domains", "`filter -c`", *times, "1x")


def _explain_sites(folder: Path) -> Iterator[Row]:
    listed = [f"http://www.{name}/a?b=1" for name in names(10)]
    misspelt = [url.replace("www.", "www.q") for url in listed]
    for term, kind, sample in [
        ("not site", "rejected", listed * 20),
        ("not site", "accepted", misspelt * 20),
        ("site", "rejected, with the closest name", misspelt),
    ]:
        scopes = [wildfilter.load(_site_file(folder, term, count)) for count in (36_000, 10)]
        times = best(*(partial(_cpu, partial(_reports, scope, sample)) for scope in scopes))
        yield _row(f"`explain`, `{term}:` with 36,000 names: {kind}", "10 names", *times, "3x")


def _reports(scope: wildfilter.Filter, sample: list[str]) -> list[str]:
    return [scope.explain(url).report() for url in sample]


def _long_file(folder: Path) -> Iterator[Row]:
    rules = mixed_site_rules(_RULES + 1).splitlines(keepends=True)
    before, after, edited = (folder / f"regex-urlfilter-{n}.txt" for n in range(3))
    after.write_text("".join(rules), "utf-8")
    del rules[random.Random(0).randrange(0, _RULES, 4)]  # a rule that accepts
    before.write_text("".join(rules), "utf-8")
    shutil.copy(before, edited)
    (line := folder / "url.txt").write_text(f"{_UNLISTED}\n")
    nutch = ("--from", "nutch-regex")
    [loading] = best(_command("filter", *nutch, before, line))
    for name, command, limit in [
        ("`explain`, one URL", _command("explain", *nutch, before, _UNLISTED, status=1), "2x"),
        ("`diff`, one rule more", _command("diff", *nutch, before, after, status=1), "4x"),
        ("`add`", _command("add", *nutch, edited, "--block", f"site:{names(1)[0]}"), "4x"),
    ]:
        work = f"{name}, {_RULES:,} Nutch site rules"
        yield _row(work, "`filter` on one URL", command(), loading, limit)


def _against_ripgrep(folder: Path) -> Row:
    work = "`filter -c`, 3 million lines, 1,000 sites"
    if not (shutil.which("rg") and find_spec("pyarrow")):
        return [work, "ripgrep", "needs `rg` and the extra `columns`", "2x"]
    choices = "|".join(re.escape(site).replace(r"\-", "-") for site in names(1000))
    regex, lines = folder / "regex", folder / "lines.txt"
    regex.write_text(rf"^[a-z]+://(?:[^/?#]*[.@])?(?:{choices})\.?(?:[:/?#]|$)", "utf-8")
    lines.write_text(("\n".join(urls()) + "\n") * 30, "utf-8")
    times = best(
        _command("filter", "-c", _site_file(folder, "site", 1000), lines),
        lambda: cost_of("rg", "--no-config", "-c", "-j1", "-f", regex, lines).cpu_seconds,
        rounds=5,
    )
    return _row(work, "ripgrep", *times, "2x")
