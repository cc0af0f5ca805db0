from hypothesis import given
from hypothesis import strategies as st

import wildfilter
from tests.support.data import DATA, records
from tests.support.java import JavaError
from wildfilter.base.source import Source, implied
from wildfilter.formats.common.java_replace import replacing_step
from wildfilter.formats.nutch.normalisers.chain import default_normaliser
from wildfilter.model.normaliser import Malformed


def attempt(change, text):
    try:
        return change(text)
    except Malformed:
        return None


def test_recorded_results():
    normalise, cases = default_normaliser(), records(DATA / "nutch-normalize.jsonl")
    results = {case["url"]: attempt(normalise, case["url"]) for case in cases}
    assert results == {case["url"]: case["normalized"] for case in cases}


@given(
    st.sampled_from(["a*", "(a)|b", "|a", "^", "(a)(b)?", "a??", "$", r"(?<=a)(.)"]),
    st.lists(st.sampled_from(["$1", "$2", "$0", "0", r"\$", "\\", "x", "$"]), max_size=3),
    st.text("ab/", max_size=5),
)
def test_replacing_agrees_with_java(java, pattern, pieces, subject):
    replacement = "".join(pieces)
    try:
        expected = java.ask("replace", pattern, [subject, replacement])[0]
    except JavaError:
        expected = None
    change = replacing_step(
        "", implied(Source(""), pattern), implied(Source(""), replacement)
    ).apply
    assert attempt(change, subject) == expected


def test_a_folder_has_its_own_rules_and_options(write, tmp_path):
    rule = "<regex><pattern>{}</pattern><substitution>{}</substitution></regex>"
    rules = rule.format(r"/index\.(html)$", "/$1") + rule.format("(", "")
    write("regex-normalize.xml", f"<regex-normalize>{rules}</regex-normalize>")
    options = {"idn": "toAscii", "trim-trailing-dot": "true"}
    write("regex-urlfilter.txt", "+.")
    properties = {f"urlnormalizer.basic.host.{name}": value for name, value in options.items()}
    scope = wildfilter.load(tmp_path, properties=properties)
    assert scope.explain("http://É.com./sid=1/index.html").url == "http://xn--9ca.com/sid=1/html"
    assert [warning.code for warning in scope.warnings] == ["dropped-rule"]


def test_a_name_from_a_misplaced_bracket_is_no_normaliser(write, tmp_path):
    write("regex-urlfilter.txt", "+.")
    includes = "urlfilter-regex|indexer-(solr|urlnormalizer-pass)"
    scope = wildfilter.load(tmp_path, properties={"plugin.includes": includes})
    assert scope.explain("HTTP://A.org/./b").url == "HTTP://A.org/./b"
