import subprocess
import sys

import pytest

from tests.support.data import ROOT
from tests.test_docs import BLOCK

# Polars is not analysed: that would be slow, and show nothing about this package.
CONFIG = "[mypy]\nstrict = True\nfollow_imports = silent\n[mypy-polars.*]\nfollow_imports = skip\n"
MISTAKE = "import wildfilter\nwildfilter.survey([]).total.upper()\n"


def test_strict_mypy_accepts_the_manuals_programs(write, tmp_path):
    pytest.importorskip("mypy", reason="needs mypy")
    pytest.importorskip("polars", reason="needs Polars")
    blocks = BLOCK.findall((ROOT / "docs/python.md").read_text("utf-8"))
    programs = [write(title, text) for language, title, text in blocks if language == "python"]
    assert len(programs) == 3
    files = [tmp_path / name for name in (*programs, write("mistake.py", MISTAKE))]
    options = ["--config-file", tmp_path / write("mypy.ini", CONFIG), "--no-error-summary"]
    options += ["--cache-dir", ".mypy_cache/manual"]
    command = [sys.executable, "-m", "mypy", *options, *files]
    errors = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    assert len(errors) == 1, errors
    assert 'mistake.py:2: error: "int" has no attribute "upper"' in errors[0]
