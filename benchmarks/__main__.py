"""Prints the tables of docs/speed.md. Run `python -m benchmarks [PART...]` in a checkout."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import wildfilter
from benchmarks.columns import columns
from benchmarks.deciding import deciding
from benchmarks.linting import linting
from benchmarks.lists import lists
from benchmarks.measuring import (
    WILDFILTER,
    Meter,
    Row,
    cost_of,
    in_python,
    rates,
    sample_size,
    seconds,
)
from benchmarks.page import page
from benchmarks.survey import survey
from benchmarks.workloads import (
    CORPUS,
    names,
    pattern_list,
    site_rules,
    stock_rules,
    urls,
    workloads,
)
from tests.support.java import Java


def _in_java(java: Java, rules: str, size: int) -> Meter:
    return lambda: size / float(java.ask("time", rules, urls()[:size])[0])


def matching() -> Iterator[Row]:
    yield ["Filter", "URLs/s", "Against the Python loop", "Against Java"]
    java = Java() if shutil.which("javac") else None
    for work in workloads():
        size = sample_size(work.loop)
        assert [*map(work.scope.matches, urls()[:size])] == [*map(work.loop, urls()[:size])]
        seconds(work.scope.matches, urls())  # patterns compile when they are first needed
        meters = [_in_java(java, work.rules, size)] if java else []
        ours, loop, *theirs = rates(in_python(work.scope.matches), in_python(work.loop), *meters)
        against_java = f"{ours / theirs[0]:,.1f}x" if theirs else "no JDK"
        yield [work.name, f"{round(ours, -4):,.0f}", f"{ours / loop:,.0f}x", against_java]


def terms() -> Iterator[Row]:
    yield ["Time of a filter of terms", "Against its twin of wildcards"]
    text = "site:nasa.gov and not (ext:gif,css,js,pdf or */cgi-bin/*)"
    twin = "*nasa.gov* and not (*.gif or *.css or *.js or *.pdf or */cgi-bin/*)"
    ours, wildcards = rates(*(in_python(wildfilter.parse(each).matches) for each in (text, twin)))
    yield [f"`{text}`", f"{wildcards / ours:.1f}x"]


def exports() -> Iterator[Row]:
    yield ["File, in java.util.regex", "`--optimize` against the original"]
    if not shutil.which("javac"):
        return
    java = Java()
    for name, rules in [("Stock", stock_rules()), ("1,000 rules", site_rules(1000))]:
        optimised = wildfilter.loads(rules, "nutch-regex").dumps("nutch-regex", optimize=True)
        before, after = (java.verdicts("regex-file", text, urls()) for text in (rules, optimised))
        assert before == after
        fast, slow = rates(_in_java(java, optimised, 5000), _in_java(java, rules, 5000))
        yield [name, f"{fast / slow:,.0f}x"]


def _load_seconds(text: str) -> float:
    start = time.process_time()
    wildfilter.parse(text).matches("https://example.com/")
    return time.process_time() - start


def scale() -> Iterator[Row]:
    yield ["Measure", "Result"]
    few, many = (wildfilter.parse(f"site:{','.join(names(n))}").matches for n in (1000, 100_000))
    fast, slow = rates(in_python(few), in_python(many))
    yield ["Cost of a URL, 100,000 `site:` names against 1,000", f"{fast / slow:.1f}x"]
    texts = pattern_list(10_000), pattern_list(100_000)
    small, large = (min(_load_seconds(text) for _ in range(2)) for text in texts)
    result = f"{large / small:.1f}x ({large:.1f} s)"
    yield ["Time to load 100,000 patterns against 10,000", result]
    with tempfile.TemporaryDirectory() as folder:
        scope, rules, lines = (Path(folder, name) for name in ("a.wf", "regex-urlfilter.txt", "u"))
        scope.write_text(texts[1])
        rules.write_text(stock_rules())
        lines.write_text("\n".join(urls() * 10) + "\n")
        memory = cost_of(*WILDFILTER, "filter", scope, lines).megabytes
        yield ["Memory for 100,000 patterns", f"{memory:.0f} MB"]
        memory = cost_of(*WILDFILTER, "filter", rules, lines).megabytes
        with lines.open("a") as stream:
            stream.writelines(f"{url}\n" for _ in range(90) for url in urls())
        one, two = (cost_of(*WILDFILTER, "filter", rules, lines, "--jobs", n) for n in "12")
    yield ["Memory for 1 and for 10 million lines", f"{memory:.0f} MB, {one.megabytes:.0f} MB"]
    gain = f"{one.wall_seconds / two.wall_seconds:.1f}x ({two.wall_seconds:.0f} s)"
    yield ["`--jobs 2` against one job, 10 million lines", gain]


def proofs() -> Iterator[Row]:
    yield ["Question", "Seconds, with loading"]
    stock, sites = stock_rules(), site_rules(1001)
    fewer = sites.partition("\n")[2]
    for name, texts in [
        (
            "The stock file against one with `svg` added",
            [stock, stock.replace("gif|", "gif|svg|")],
        ),
        ("1,000 site rules against the same plus one", [sites, fewer]),
        ("Linting 1,000 site rules", [fewer]),
    ]:
        start = time.process_time()
        scopes = [wildfilter.loads(text, "nutch-regex") for text in texts]
        if len(scopes) == 2:
            assert wildfilter.compare(*scopes).relation == "wider"
        else:
            assert "not-checked" not in [each.code for each in wildfilter.lint(*scopes)]
        yield [name, f"{time.process_time() - start:.2f}"]


def startup() -> Iterator[Row]:
    yield ["Start-up, against importing Click, Lark and regex", "Time"]
    # Both sides have their bytecode, as an installed package does.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}

    def meter(*command: str) -> Meter:
        def runs_per_second() -> float:
            start = time.perf_counter()
            for _ in range(3):
                subprocess.run(command, stdout=subprocess.DEVNULL, env=environment, check=True)
            return 3 / (time.perf_counter() - start)

        return runs_per_second

    script = str(Path(sysconfig.get_path("scripts"), "wildfilter"))
    imports = meter(sys.executable, "-c", "import click, lark, regex")
    theirs, ours = rates(imports, meter(script, "explain", "-e", "*a*", "a"))
    yield ["`wildfilter explain -e '*a*' a`", f"{theirs / ours:.2f}x"]


PARTS = {
    part.__name__: part
    for part in (
        startup,
        proofs,
        matching,
        deciding,
        terms,
        exports,
        scale,
        lists,
        columns,
        linting,
        page,
        survey,
    )
}

if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    print("Real URLs" if CORPUS else "Generated URLs and stock file: WILDFILTER_CORPUS is not set")
    for chosen in sys.argv[1:] or PARTS:
        if chosen not in PARTS:
            sys.exit(f"The parts are: {', '.join(PARTS)}")
        heading, *rows = PARTS[chosen]()
        lines = [heading, ["---", *["--:"] * (len(heading) - 1)], *rows]
        print("", *(f"| {' | '.join(row)} |" for row in lines), sep="\n", flush=True)
