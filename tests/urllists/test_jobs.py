import subprocess
import sys

import pytest

SIGNAL_AT_EACH_FORK = """
import multiprocessing, os, signal
from wildfilter.urllists.jobs import in_order

multiprocessing.set_start_method("fork")
signal.signal(signal.SIGINT, signal.default_int_handler)
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGINT))
try:
    print(list(in_order(abs, [-1, -2], jobs=2)))
except KeyboardInterrupt:
    print("stopped", multiprocessing.active_children())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_signal_that_arrives_while_the_workers_start_stops_them():
    command = [sys.executable, "-c", SIGNAL_AT_EACH_FORK]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.stdout, result.stderr) == ("stopped []\n", "")
