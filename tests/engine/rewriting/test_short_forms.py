"""An export's rules, read as terms again."""

from pathlib import Path

import pytest

import wildfilter

#: The rules that version 0.1 wrote.
LONG_RULES = {
    "site:a.com": (
        r"+(?i)^[a-z][a-z0-9+.-]*://(?:[^/?#\\]*@)?(?:[^/?#:@\[\\]*\.)?a\.com\.?"
        r"(?::[^/?#@\\]*)?(?:[/?#\\]|$)"
    ),
    "ext:gif,css": r"+(?i)^(?:[a-z][a-z0-9+.-]*:)?+(?://[^/?#\\]*+)?+[^?#]*\.(?:gif|css)(?:[?#]|$)",
    "path:/private/*": r"+^(?:[A-Za-z][A-Za-z0-9+.-]*:)?+(?://[^/?#\\]*+)?+/private/",
    "host:cdn*": r"+(?i)^[a-z][a-z0-9+.-]*://(?:[^/?#\\]*@)?cdn[^/?#:@\[\\]*(?::[^/?#@\\]*)?(?:[/?#\\]|$)",
}


def imported(text):
    return wildfilter.loads(text, "nutch-regex").translate("wildfilter")


@pytest.mark.parametrize(
    "expression",
    [
        *("site:a.com,b.org", "not ext:gif,css", "not path:/private/*", "path:*/x/*", "path:*a*b*"),
        *("host:cdn*", "not depth > 3", "depth > 0", "site:a.com and not (ext:gif or path:/x*)"),
    ],
)
def test_an_import_recovers_the_terms(expression):
    back = imported(wildfilter.parse(expression).dumps("nutch-regex"))
    assert "re:" not in back.text
    assert (back.proved, back.holds_on) == (True, "well-formed URLs")
    comparison = wildfilter.compare(wildfilter.parse(back.text), wildfilter.parse(expression))
    assert comparison.relation == "equivalent"


@pytest.mark.parametrize("term", LONG_RULES)
def test_a_rule_for_any_string_is_recovered_without_a_limit(term):
    back = imported(LONG_RULES[term] + "\n")
    assert (back.text.strip(), back.holds_on) == (term, None)


def test_a_trie_of_folders_and_paths_is_proved():
    terms = [f"path:/p{n}/*" for n in range(150)] + [f"site:s{n}.org/d" for n in range(150)]
    translation = wildfilter.parse(" or ".join(terms)).translate("nutch-regex")
    assert translation.proved
    assert len(translation.text.splitlines()) < 10


def test_a_regex_in_an_expression_stays_as_it_is():
    text = r're:"^\w+://[^/?#]*/private/"'
    assert str(wildfilter.parse(text)) == text


def test_add_writes_a_short_rule_once(run, write):
    name = write("regex-urlfilter.txt", "+.\n")
    for term in ("site:example.net", "site:www.example.net"):
        assert run("add", name, "--block", term).exit_code == 0
    rules = [line for line in Path(name).read_text().splitlines() if line.startswith("-")]
    assert rules == [r"-(?i)^\w+://([^/?#\\]*[@.])?example\.net\.?(:\d*)?([/?#\\]|$)"]
