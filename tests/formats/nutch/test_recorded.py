"""Verdicts that were recorded from Nutch itself."""

import re

import pytest

import wildfilter
from tests.support.data import NUTCH_CASES, records

NORMAL = re.compile(r"https?://[a-z0-9.-]*[a-z](:\d+)?/[!-~]*$")


def load(case):
    """None if the file is refused as unsupported."""
    try:
        return wildfilter.loads(case["rules"], case["format"])
    except wildfilter.ParseError as error:
        if "unsupported" in str(error):
            return None
        raise


def assert_verdicts(scope, verdicts, explained=60):
    assert [[url, scope.matches(url)] for url, _ in verdicts] == verdicts
    sample = verdicts[:explained]
    assert [[url, scope.explain(url).accepted] for url, _ in sample] == sample


@pytest.mark.parametrize("case", NUTCH_CASES, ids=lambda case: case["id"])
def test_case(case):
    if not case["loads"]:
        with pytest.raises(wildfilter.ParseError):
            wildfilter.loads(case["rules"], case["format"])
    elif (scope := load(case)) is not None:
        assert_verdicts(scope, case["verdicts"])


def test_few_cases_are_unsupported():
    refused = [case["id"] for case in NUTCH_CASES if case["loads"] and load(case) is None]
    assert len(refused) <= 0.03 * len(NUTCH_CASES), refused


def test_real_files(corpus, is_thorough):
    for case in records(corpus / "nutch/real/verdicts.jsonl"):
        path = corpus / "nutch/real" / case["file"]
        if not case["loads"]:
            with pytest.raises(wildfilter.ParseError):
                wildfilter.load(path, case["format"])
            continue
        scope = wildfilter.load(path, case["format"])
        # An explanation tries every rule, and three of the lists have some 2,000.
        explained = 60 if is_thorough or path.stat().st_size < 20_000 else 2
        assert_verdicts(scope, case["verdicts"], explained)
        is_regex = case["format"] not in ("nutch-domain", "nutch-fast", "nutch-suffix")
        normal = [pair for pair in case["verdicts"] if is_regex or NORMAL.match(pair[0])]
        assert_verdicts(wildfilter.parse(str(scope)), normal, explained)


@pytest.mark.parametrize(
    ("format", "rules", "urls"),
    [
        *(
            (kind, f"{name}.rules", f"{name}.urls")
            for kind in ("regex", "automaton")
            for name in ("Benchmarks", "IntranetCrawling", "WholeWebCrawling")
        ),
        ("regex", "nutch1838.rules", "nutch1838.urls"),
        ("fast", "fast-urlfilter-test.txt", "test.urls"),
        ("fast", "fast-urlfilter-benchmark.txt", "Benchmarks.urls"),
    ],
)
def test_samples_from_nutch(corpus, format, rules, urls):
    folder = corpus / f"nutch/upstream/urlfilter-{format}"
    lines = (folder / urls).read_text().splitlines()
    verdicts = [[line[1:], line[0] == "+"] for line in lines if line.startswith(("+", "-"))]
    scope = wildfilter.load(folder / rules, f"nutch-{format}")
    assert verdicts
    assert_verdicts(scope, verdicts)
    assert_verdicts(wildfilter.parse(str(scope)), verdicts)
