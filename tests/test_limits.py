"""Past a limit: a refusal, in a process with little memory. Just below it: everything works."""

import gzip
import pickle
import subprocess
import sys

import pytest

import wildfilter
from wildfilter.formats.registry import WRITABLE

resource = pytest.importorskip("resource", reason="needs POSIX resource limits")

GROUPS, COUNTS = "(" * 5000 + "a" + ")" * 5000, "((a{1000}){1000}){1000}"
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (500 * 2**20, 500 * 2**20))

    command = [sys.executable, "-m", "wildfilter", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False), result.stderr
    return result.stderr


_TOO_MUCH = {
    "parentheses": ("wildfilter", lambda: "(" * 200_000 + "a" + ")" * 200_000, "limit of 100"),
    "nots": ("wildfilter", lambda: "not " * 200_000 + "a", "limit of 100"),
    "operands": ("wildfilter", lambda: "a or " * 1_000_000 + "a", "limit of 1,000,000"),
    "bytes": ("wildfilter", lambda: "a" * 70_000_000, "limit of 64 MiB"),
    "re groups": ("wildfilter", lambda: f're:"{GROUPS}"', "limit of 100"),
    "regex counts": ("nutch-regex", lambda: f"+{COUNTS}", "limit of 100,000"),
    "nested pluses": ("nutch-regex", lambda: f"+{'(b' * 40}a{')+' * 40}c", "limit of 100,000"),
    "stacked pluses": ("nutch-automaton", lambda: "-" + "+" * 40, "limit of 100,000"),
    "automaton groups": ("nutch-automaton", lambda: f"+{GROUPS}", "limit of 100"),
    "automaton counts": ("nutch-automaton", lambda: f"+{COUNTS}", "limit of 100,000"),
    "fast groups": ("nutch-fast", lambda: f"Host a\nDenyPath {GROUPS}", "limit of 100"),
    "domains": ("nutch-domain", lambda: "a\n" * 1_000_001, "limit of 1,000,000"),
    "scan rules": ("httrack", lambda: "+a " * 1_000_001, "limit of 1,000,000"),
    "toml arrays": ("project", lambda: "a = " + "[" * 200_000, "too deeply"),
    "toml keys": ("project", lambda: "a." * 200_000 + "b = 1", "too deeply"),
}


@pytest.mark.parametrize("name", _TOO_MUCH)
def test_a_filter_past_a_limit(write, name):
    format, text, words = _TOO_MUCH[name]
    assert words in capped("explain", write("filter", text()), "--from", format, "a")


def test_a_compressed_endless_line(write):
    name = write("urls.gz", gzip.compress(b"a" * 2**20) * 600)
    assert "urls.gz:1: error: the line is longer" in capped("filter", "-e", "*", name)


def test_entity_expansion(write):
    write("conf/nutch-site.xml", f'<!DOCTYPE c [<!ENTITY e0 "a">{ENTITIES}]><c>&e12;</c>')
    assert "entity" in capped("explain", "conf", "a")


def nested(template, core, depth):
    for level in range(depth):
        core = template.format(level, core)
    return core


_DEEPEST = {
    "nots": "not " * 100 + "*a*",
    "parentheses": nested("(*x{0}* or *a* and not *y{0}* and {1})", "*a*", 100),
    "groups": f're:"{nested("(x{0}|{1}b?)", "a", 100)}"',
    "both": nested("(*x{0}* or *a* and {1})", f're:"{nested("(x{0}|{1}b?)", "a", 100)}"', 100),
}


@pytest.mark.parametrize("name", _DEEPEST)
def test_just_below_the_nesting_limit(name):
    scope = pickle.loads(pickle.dumps(wildfilter.parse(_DEEPEST[name])))
    for copy in (scope, wildfilter.parse(str(scope))):
        assert (copy.matches("a"), copy.matches("b")) == (True, False)
    explanation = scope.explain("a")
    assert "ACCEPTED" in explanation.report(everything=True)
    assert "Accepted" in explanation._repr_html_()
    for format in set(WRITABLE) - {"nutch-automaton"}:
        try:
            assert scope.dumps(format)
        except wildfilter.TranslationError:
            assert format.startswith("nutch-") or format in ("re2", "firecrawl")
            assert format != "nutch-regex"


def test_a_slow_regex_names_its_rule_and_the_run_goes_on(run):
    result = run("filter", "-e", 're:"^(a|aa)+$"', "--input", "list", input="a" * 80 + "!\naa\n")
    assert (result.exit_code, result.stdout) == (2, "aa\n")
    assert '<stdin>:1: error: <expression>:1:1: re:"^(a|aa)+$": ran out of 1 s' in result.stderr
