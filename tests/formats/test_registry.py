import subprocess
import sys

from wildfilter.formats.registry import FORMATS, function_named


def test_every_declared_reader_writer_and_adder_exists():
    for format in FORMATS.values():
        for name in filter(None, [format.read, format.write, format.add]):
            assert callable(function_named(name))


def test_a_format_loads_only_when_it_is_named():
    program = "import sys, wildfilter; wildfilter.loads('', 'robots'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    names = (name for format in FORMATS.values() for name in (format.read, format.write) if name)
    modules = {f"wildfilter.formats.{name.rpartition('.')[0]}" for name in names}
    assert modules.intersection(loaded) == {"wildfilter.formats.robots.reader"}
