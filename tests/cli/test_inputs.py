import sys
import threading

from wildfilter.bulk.entries import Layout
from wildfilter.cli.inputs import read_batches


def test_a_terminal_gets_a_bar_and_no_thread_for_jobs_to_fork(write, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    threads = threading.active_count()
    for _ in read_batches([write("urls.txt", "https://example.com/\n")], Layout()):
        assert threading.active_count() == threads
    assert "100%" in capsys.readouterr().err
