import multiprocessing
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

WILDFILTER = [sys.executable, "-m", "wildfilter"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("convert -e '*' --to regex -o loop", "loop: Too many levels of symbolic links"),
        ("convert -e '*' --to regex >&-", "standard output: it is closed"),
        ("explain -e '*' a >&-", "standard output: it is closed"),
        ("filter -e '*' <&-", "standard input: it is closed"),
    ],
)
def test_an_unusable_stream_gets_one_line(write, line, message):
    os.symlink("loop", "loop")
    result = subprocess.run(f"{shlex.join(WILDFILTER)} {line}", shell=True, text=True, **PIPES)
    assert (result.returncode, result.stderr) == (2, f"error: {message}\n")


def test_a_closed_stream_that_is_not_needed_is_no_error(write):
    line = f"{shlex.join(WILDFILTER)} convert -e '*a*' --to wildfilter -o out <&- >&- 2>&-"
    assert subprocess.run(line, shell=True).returncode == 0
    assert Path("out").read_text() == "*a*\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["test", "-e", "*a*", "expected.txt"],
        ["diff", "-e", "*a*", "-e", "*b*"],
        ["explain", "-e", "*a*", "a", "b"],
        ["lint", "-e", "*?*"],
    ],
)
def test_a_closed_pipe_never_turns_a_no_into_a_yes(write, arguments):
    write("expected.txt", "+https://b.org/\n" * 1500)
    with subprocess.Popen([*WILDFILTER, *arguments], **PIPES) as process:
        process.stdout.close()
        assert (b"Traceback" in process.stderr.read(), process.wait()) == (False, 1)


def children_of(parent):
    found = subprocess.run(["pgrep", "-P", str(parent)], text=True, **PIPES).stdout
    return [int(pid) for pid in found.split()]


def workers_of(process):
    """Since Python 3.14, a server process forks the workers."""
    children = children_of(process.pid)
    if multiprocessing.get_start_method() == "forkserver":
        return [worker for child in children for worker in children_of(child)]
    return children


@pytest.mark.parametrize("victim", ["parent", "worker"])
def test_a_run_that_is_stopped_says_so_and_leaves_nothing(write, program, victim):
    program("pgrep")
    command = [*WILDFILTER, "filter", "-e", 're:"/(a|aa)+$"', "--jobs", "2", "--rejected", "r.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, **PIPES) as process:
        process.stdin.write(f"https://x.org/{'a' * 80}!\n")  # one block, which takes a second
        process.stdin.close()
        while not (workers := workers_of(process)):
            assert process.poll() is None
            time.sleep(0.01)
        if victim == "parent":
            process.terminate()
        else:
            os.kill(workers[-1], signal.SIGKILL)
        # The workers hold this pipe too, so its end shows that they are gone.
        assert (len(process.stderr.read().splitlines()), process.wait()) == (1, 2)
    assert list(Path().iterdir()) == []
