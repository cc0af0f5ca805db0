import subprocess
import sys

EXPLAIN = """
import sys
from wildfilter.cli import main
main(["explain", "-e", "*a*", "a"], standalone_mode=False)
print(*sys.modules)
"""
SLOW = ("wildfilter.engine.proving", "wildfilter.engine.matching.compiler")
SLOW += ("wildfilter.urllists.blocks", "wildfilter.formats.nutch", "pyarrow")


def test_explaining_one_url_loads_nothing_slow_that_it_does_not_need():
    command = [sys.executable, "-c", EXPLAIN]
    words = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "wildfilter.engine.explaining.explanation" in words
    assert [name for name in words if name.startswith(SLOW)] == []
