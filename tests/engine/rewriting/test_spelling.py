"""A person's regex keeps its spelling wherever the target reads it alike."""

import pytest

import wildfilter
from wildfilter.engine.rewriting.spelling import for_whole_match

JOB = """\
<beans><bean id="scope" class="{0}.DecideRuleSequence"><property name="rules"><list>
<bean class="{0}.AcceptDecideRule"/><bean class="{0}.MatchesRegexDecideRule">
<property name="decision" value="REJECT"/><property name="regex" value="{1}"/>
</bean></list></property></bean></beans>"""
REPEATS = r".*(/[^/]+)/[^/]+\1/[^/]+\1/"


def job(pattern):
    return wildfilter.loads(JOB.format("org.archive.modules.deciderules", pattern), "heritrix")


@pytest.mark.parametrize(
    ("target", "rule"),
    [
        ("wildfilter", r're:"/posts/\d+$"'),
        ("browsertrix", r"- '/posts/\d+$'"),
        ("heritrix", r">.*/posts/\d+<"),
        ("javascript", r'"/posts/\\d+$"'),
        ("re2", r'"/posts/\\d+$"'),
        ("scrapy", r'r"/posts/\d+$"'),
        ("wget", r"= /posts/\d+$"),
    ],
)
def test_pythons_digits_stay_short_on_urls_in_ascii(target, rule):
    translation = wildfilter.loads(r"/posts/\d+$", "ignore-list").translate(target)
    assert rule in translation.text
    assert "ASCII" in translation.holds_on


@pytest.mark.parametrize(
    ("pattern", "rule"),
    [
        (r"^.*\.zip$", r"-\.zip$"),
        (r"(?i).*\.(avi|mp4)$", r"-(?i)\.(avi|mp4)$"),
        (r".*/cal/[\S]*", r"-/cal/[\S]*$"),
        (r"https?://a\.com/\d{4}/.*", r"-^https?://a\.com/\d{4}/"),
    ],
)
def test_a_whole_match_becomes_a_search(pattern, rule):
    assert rule in job(pattern).dumps("nutch-regex").splitlines()


@pytest.mark.parametrize("target", ["re2", "ignore-list", "heritrix", "wget", "scrapy"])
def test_whitespace_keeps_its_shorthand(target):
    assert r"\S" in job(r".*/cal/[\S]*").dumps(target)


@pytest.mark.parametrize(
    ("search", "whole"),
    [
        (r"\.zip$", r".*\.zip"),
        (r"(?i)/login", r"(?i).*/login.*"),
        (r"^http://a/.*", r"^http://a/.*"),
        (r"cost\$", r".*cost\$.*"),
        (r"a|b", None),
        (r"a\Q", None),
        (r"a\.*", None),
    ],
)
def test_a_search_becomes_a_whole_match_only_if_that_is_the_same(search, whole):
    assert for_whole_match(search) == whole


@pytest.mark.parametrize(("pattern", "is_kept"), [(REPEATS, True), (r"/([^/]+)\1", False)])
def test_javascript_needs_surrogate_pairs_only_if_a_group_could_split_one(pattern, is_kept):
    text = wildfilter.parse(f'not re:"{pattern}"').dumps("javascript")
    assert ("ud800" not in text) == is_kept
