"""Conf folders, with what Nutch's injector made of each URL."""

import json
import pickle

import pytest

import wildfilter
from tests.support.data import DATA, records

CASES = records(DATA / "nutch-conf-cases.jsonl")
REFUSED = {
    "normaliser-ajax": "urlnormalizer-ajax",
    "normalize-idna2008": "IDNA 2008",
    "includes-old-domainblacklist": "urlfilter-domainblacklist",
    "includes-misspelt-filter": "urlfilter-domian",
}
LOADABLE = [case for case in CASES if not case["nutch_stops"] and case["name"] not in REFUSED]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_recorded_folder(case, write, run):
    for name, text in case["files"].items():
        write(f"conf/{name}", text)
    results = case["results"]
    urls = [result["url"] for result in results] or ["http://example.com/"]
    explained = run("explain", "conf", "--json", *urls)
    injected = run("seeds", "conf", write("seeds.txt", "\n".join(urls)))
    filtered = run("filter", "conf", "--input", "list", "seeds.txt")
    if case["nutch_stops"] or case["name"] in REFUSED:
        for outcome in (explained, injected, filtered):
            assert (outcome.exit_code, outcome.stdout) == (2, "")
            assert REFUSED.get(case["name"], "error") in outcome.stderr
        return
    answers = [json.loads(line) for line in explained.stdout.splitlines()]
    assert [(answer["url"], answer["accepted"]) for answer in answers] == [
        (result["normalized"] or result["url"], result["accepted"]) for result in results
    ]
    kept = dict.fromkeys(result["normalized"] for result in results if result["accepted"])
    assert injected.stdout.splitlines() == list(kept)
    assert filtered.stdout.splitlines() == [each["url"] for each in results if each["accepted"]]
    scope, verdicts = wildfilter.load("conf"), [result["accepted"] for result in results]
    assert [*map(pickle.loads(pickle.dumps(scope)).matches, urls)] == verdicts


@pytest.mark.parametrize("case", LOADABLE, ids=lambda case: case["name"])
def test_a_recorded_folder_on_a_column(case, write):
    pyarrow = pytest.importorskip("pyarrow", reason="needs the extra 'columns'")
    for name, text in case["files"].items():
        write(f"conf/{name}", text)
    urls = pyarrow.array([result["url"] for result in case["results"]])
    verdicts = [result["accepted"] for result in case["results"]]
    assert wildfilter.load("conf").mask(urls).to_pylist() == verdicts
