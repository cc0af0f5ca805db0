import json

import wildfilter


def test_the_result_has_a_text_a_filter_and_changes(run):
    scope = wildfilter.parse("not *.gif")
    result = wildfilter.tidy(scope)
    (change,) = result.changes
    assert (result.text, change.kind) == ("not ext:gif\n", "ext")
    assert result.filter.matches(change.url) == change.is_accepted != scope.matches(change.url)
    assert json.loads(run("tidy", "-e", "not *.gif", "--json").stdout) == result.to_dict()


def test_a_filter_that_has_no_text_of_its_own():
    assert wildfilter.tidy(~wildfilter.parse("*.gif")).text == "not ext:gif\n"
    assert wildfilter.tidy(wildfilter.sites(["a.org"])).text == "site:a.org\n"
