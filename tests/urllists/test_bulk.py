import subprocess
import sys
from pathlib import Path

import pytest

from wildfilter.urllists import bulk

pytest.importorskip("pyarrow", reason="needs the extra 'columns'")

ODD = [
    *(b"", b"# note", b"\thttp://a.com/", b" http://a.com/ ", b"a.com", b"ftp://a.com/"),
    *(b"http://a.com/\xff.gif", b"http://a.com/a.gif\xc2\xa0", b"http://a.com/ #", b"http://"),
    *(b"http://a.com,1", b"https://a.com|/", b"http:///a.com", b"https://?", b"http://a.com?a;b"),
    *(b"http://a%2Ecom/", b"http://a.com(1)", b"http://a.com&b", "http://a\u3002com/".encode()),
    *(
        b"http:///",
        b"http://a",
        b"https://a.com:/",
        b"http://a.com../",
        b"http://a.com./",
        b"http://.a.com/",
        b"http://w..a.com",
        b"http://a.com..?",
    ),
    *(b"http://a.com:80/", b"http://u@a.com/", b"http://\\a.com/", b"http://a_b.a.com?"),
    *(b"http://a.com/,http://b.org/", b"http://a.com/a,b", b"\xef\xbb\xbfhttp://a.com/"),
    *(
        b"http://a.com/a.gif\tb",
        b"http://a.com/a.gif\r",
        b"http://a.com/a.gif\x1c",
        b"HTTP://A.com",
    ),
]
USUAL = [b"http://a.com/%d.gif", b"https://b.org/%d", b"http://www.a.com/%d/?a"]
LINES = b"\n".join([*ODD, *(url % at for at in range(200) for url in USUAL), *ODD, USUAL[0]])
FILTERS = {"a.wf": "site:a.com and not ext:gif", "regex-urlfilter.txt": "-\\.gif$\n-[?]\n+^h"}


@pytest.fixture
def both_ways(run, write, monkeypatch):
    """Runs a command line by line, and then in bulk, with a check that bulk was used."""
    from wildfilter.urllists import arrow_column as columns

    def results(command, name, *options):
        files = [write("1", LINES), write("2", LINES), write("3", b"http://a.com/\rb" + LINES)]
        made, column_of = [], columns.column_of
        monkeypatch.setattr(columns, "column_of", lambda x: made.append(column_of(x)) or made[-1])
        yield run(command, write(name, FILTERS[name]), *files, *options)
        assert not made
        monkeypatch.setattr(bulk, "_LARGE_INPUT", 0)
        monkeypatch.setattr(bulk, "_MIN_BYTES", 1)
        yield run(command, name, *files, *options)
        assert [column is not None for column in made] == [True, True, False]

    return results


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("options", [(), ("-v",), ("-c",), ("--sign",)])
def test_filter_writes_the_same_bytes(both_ways, name, options):
    slow, quick = (
        (each.stdout_bytes, each.stderr, each.exit_code, Path("out").read_bytes())
        for each in both_ways("filter", name, *options, "--rejected", "out")
    )
    assert quick == slow


@pytest.mark.parametrize(
    ("count", "jobs", "loaded"), [(10, 1, ["no"]), (700_000, 1, ["pyarrow"]), (700_000, 2, ["no"])]
)
def test_the_engine_loads_for_a_large_input_and_after_the_fork(write, count, jobs, loaded):
    program = (
        "import atexit, sys; from wildfilter.cli import main;"
        "atexit.register(lambda: print(*{'pyarrow', 'pandas'} & {*sys.modules} or ['no'])); main()"
    )
    urls = write("urls", "http://a.com/\n" * count)
    command = [sys.executable, "-c", program, "filter", "-ce", "site:a.com", urls, f"--jobs={jobs}"]
    assert subprocess.check_output(command, text=True).split() == [str(count), *loaded]
