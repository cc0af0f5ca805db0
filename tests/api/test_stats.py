import pytest

import wildfilter


def test_a_term_of_several_lists_counts_by_list(write):
    write("ads.txt", "||a.org^\n@@||ok.a.org^\n")
    write("bets.txt", "a.org\nb.org\n")
    scope = wildfilter.load(write("f.wf", "not site:@ads.txt,c.org,@bets.txt"))
    urls = [f"https://{host}/" for host in ("a.org", "ok.a.org", "b.org", "c.org", "d.org")]
    counted = wildfilter.stats(scope, urls)
    hits = {each.label: each.count for each in counted.hits}
    assert hits == {"site:@ads.txt": 1, "site:@bets.txt": 3, "site:c.org": 1}
    assert (counted.total, counted.accepted, counted.rejected) == (5, 1, 4)


def test_lines_lose_their_ends_and_a_null_is_rejected():
    counted = wildfilter.stats(wildfilter.parse("*.html"), ["http://a.org/a.html\r\n", None])
    assert (counted.accepted, counted.rejected) == (1, 1)


def test_progress_counts_the_urls():
    calls = []
    urls = ["http://a.org/"] * 5000
    wildfilter.stats(wildfilter.parse("*"), urls, progress=lambda *call: calls.append(call))
    assert calls == [(4096, 5000), (5000, 5000)]


@pytest.mark.parametrize(
    "call", [wildfilter.lint, wildfilter.tidy, lambda scope: wildfilter.stats(scope, [])]
)
def test_a_path_does_not_pass_for_a_filter(call):
    with pytest.raises(TypeError, match=r"expected a Filter, not str.*load\(path\)"):
        call("scope.wf")
