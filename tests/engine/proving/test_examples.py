import pytest

from wildfilter import loads, parse
from wildfilter.api.filter import node_of
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.examples import UrlFinder
from wildfilter.engine.proving.prover import Undecided
from wildfilter.model.nodes import Const
from wildfilter.model.normaliser import Normalised, Normaliser, Step

_NO_FRAGMENT = Step("cut", (), lambda url: url.partition("#")[0], node_of(parse("*#*")))
_CRAWLER = Normalised("A crawler", Const(True), normaliser=Normaliser((_NO_FRAGMENT,)))


@pytest.mark.parametrize("expression", ["*/a#b or */a/long/path/to/a/page", "*/a/*"])
def test_an_example_survives_the_normalisers(expression):
    scope = parse(expression)
    url = UrlFinder(budgets.SEARCH, _CRAWLER).example(node_of(scope))
    assert scope.matches(url)
    assert "#" not in url


def test_what_the_normalisers_remove_has_no_example():
    node = node_of(parse("*#top"))
    assert UrlFinder(budgets.SEARCH).example(node).endswith("#top")
    assert UrlFinder(budgets.SEARCH, _CRAWLER).example(node) is None


@pytest.mark.parametrize(
    ("rest", "changes"), [("*", True), ("site:a.org and */x/y/*", True), (r"not *\?*", False)]
)
def test_a_change_is_shown_or_ruled_out(rest, changes):
    old, new = "*.gif", r"(*.gif or *.gif\?*)"
    before, after = parse(f"{rest} and {old}"), parse(f"{rest} and {new}")
    url = UrlFinder(budgets.SEARCH).changed(
        node_of(parse(old)),
        node_of(parse(new)),
        [(node_of(before), node_of(after))],
        lambda url: before.matches(url) != after.matches(url),
    )
    assert (url is not None) == changes
    assert url is None or (after.matches(url) and not before.matches(url))


@pytest.mark.parametrize(
    ("steps", "rules", "kind"),
    [(20, "-a\n+b", "steps"), (budgets.SEARCH, "-(.)\\1\n+(..)\\1\\1b{40}(.)\\2", "inexact")],
)
def test_an_open_question_says_why(steps, rules, kind):
    with pytest.raises(Undecided) as raised:
        UrlFinder(steps).find(node_of(loads(rules, "nutch-regex")))
    assert raised.value.kind == kind
