import gc
import gzip
import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tests.support.data import records
from tests.support.java import BRICS_JAR, SHORT_RUN, Java
from tests.support.page import FLAGS
from tests.support.site import served
from wildfilter.cli import main

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=50, derandomize=True, **_COMMON)
settings.register_profile("thorough", max_examples=4000, derandomize=False, **_COMMON)
settings.load_profile("quick")

#: Two of one project's three lists of some 2,000 sites. They are alike, and each takes seconds.
_THOROUGH_ONLY = {"galaxyeye__warps-nutch.txt", "galaxyeye__warps-nutch__5.txt"}


def pytest_configure():
    """Keep bytecode, or each of the many processes that tests start compiles the package anew."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False


def pytest_collection_modifyitems(items):
    """Put Spark's tests first, so that one worker runs them all and starts only one cluster."""
    items.sort(key=lambda item: "spark" not in item.fixturenames)


def pytest_collection_finish():
    """Keep the garbage collector from walking the imported libraries again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def java():
    if not shutil.which("javac"):
        pytest.skip("needs a JDK, version 17 or later")
    runner = Java(is_timed=False)
    yield runner
    runner.close()


@pytest.fixture(scope="session")
def brics(java):
    if not BRICS_JAR.exists():
        pytest.skip("needs dk.brics: install libautomaton-java, or set BRICS_JAR")
    return java


@pytest.fixture(scope="session")
def corpus():
    """The folder of public test files, which docs/contributing.md describes."""
    if not os.environ.get("WILDFILTER_CORPUS"):
        pytest.skip("needs the corpus: set WILDFILTER_CORPUS to its folder")
    return Path(os.environ["WILDFILTER_CORPUS"]).resolve()


@pytest.fixture(scope="session")
def corpus_urls(corpus):
    return gzip.decompress((corpus / "corpus/urls.txt.gz").read_bytes()).decode().split("\n")[:-1]


@pytest.fixture(scope="session")
def is_thorough(pytestconfig):
    return pytestconfig.getoption("hypothesis_profile") == "thorough"


@pytest.fixture(scope="session")
def sampled_urls(corpus_urls, is_thorough):
    """Every fifth URL of the corpus, or all of them in the thorough profile."""
    return corpus_urls if is_thorough else corpus_urls[::5]


@pytest.fixture(scope="session")
def real_files(corpus, is_thorough):
    """The real rule files that Nutch loads, each with its path, format and recorded verdicts."""
    folder = corpus / "nutch/real"
    left_out = () if is_thorough else _THOROUGH_ONLY
    cases = [case | {"path": folder / case["file"]} for case in records(folder / "verdicts.jsonl")]
    return [
        case
        for case in cases
        if case["loads"] and not (case["format"] == "nutch-regex" and case["path"].name in left_out)
    ]


@pytest.fixture(scope="session")
def real_regex_files(real_files):
    return [case for case in real_files if case["format"] == "nutch-regex"]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in the working directory, which is a new one, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write_file


@pytest.fixture
def run(write):
    """Runs the command line in this process."""

    def run_command(*arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    return run_command


@pytest.fixture(scope="session")
def spark(is_thorough):
    """A cluster on loopback with one executor process, or two in the thorough profile."""
    pyspark = pytest.importorskip("pyspark", reason="needs the extra 'spark'")
    if not shutil.which("java"):
        pytest.skip("needs Java, version 17 or later")
    os.environ.update(
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_SCALA_VERSION="2.13",
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.executor.memory": "512m",
        "spark.ui.enabled": "false",
        "spark.driver.extraJavaOptions": " ".join(SHORT_RUN),
        "spark.executor.extraJavaOptions": " ".join(SHORT_RUN),
        "spark.sql.execution.arrow.pyspark.enabled": "true",
    }
    executors = 2 if is_thorough else 1
    builder = pyspark.sql.SparkSession.builder.master(f"local-cluster[{executors},1,512]")
    with builder.config(map=settings).getOrCreate() as session:
        yield session


@pytest.fixture(scope="session")
def corpus_domains(corpus):
    return gzip.decompress((corpus / "corpus/domains.txt.gz").read_bytes()).decode().split()


@pytest.fixture
def site():
    with served() as running:
        yield running


@pytest.fixture(scope="session")
def program():
    """Gives the path of a program, or skips the test."""
    return lambda name: shutil.which(name) or pytest.skip(f"needs the program {name}")


@pytest.fixture(scope="module")
def browser(program):
    """Chromium. Its headless shell is much the cheaper, since it builds no window for each tab."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    path = shutil.which("chromium-headless-shell") or program("chromium")
    playwright.expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=FLAGS)
