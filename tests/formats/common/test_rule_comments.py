"""An export can be reviewed: it has the author's comments, and names as they were typed."""

import re

import pytest

import wildfilter

SCOPE = """\
# The scope

# Ours
(site:example.com or site:shop.net/docs)  # the manual
# No media
and not ext:gif
"""
WITH_COMMENTS = ["nutch-regex", "nutch-automaton", "stormcrawler", "scrapy", "wget"]
WITH_COMMENTS += ["browsertrix", "heritrix", "sql-spark", "sql-duckdb"]


@pytest.mark.parametrize("target", WITH_COMMENTS)
def test_each_comment_stands_once_above_its_operand(target):
    text = wildfilter.parse(SCOPE).dumps(target)
    notes = re.findall(r"^ *(?:#|--|<!--) (.*?)(?: -->)?$", text, re.MULTILINE)
    notes = [re.sub(r"^From (.*):$", r"\1", note) for note in notes]  # an operand written in parts
    pairs = {"Ours": "site:example.com", "the manual": "site:shop.net/docs", "No media": "ext:gif"}
    assert {note: notes[notes.index(note) + 1] for note in pairs} == pairs
    assert [notes.count(note) for note in ["The scope", *pairs]] == [1, 1, 1, 1]
    assert notes.index("The scope") < min(map(notes.index, pairs))


@pytest.mark.parametrize(
    "target", [*sorted({*WITH_COMMENTS} - {"nutch-automaton"}), "regex", "javascript", "re2"]
)
def test_a_name_can_be_found_in_its_rule(target):
    text = wildfilter.parse(SCOPE).dumps(target).replace("\\\\", "\\")
    assert r"example\.com" in text
    assert r"shop\.net" in text


@pytest.mark.parametrize(
    ("target", "expression", "lines"),
    [
        ("nutch-prefix", "# why\nhttp://a/*", "# why\n# http://a/*\nhttp://a/\n"),
        ("nutch-suffix", "not ext:a,b # why", "# why\n# ext:a,b\n.a\n.b\n"),
        ("nutch-domain", "site:a.com # why", "# why\n# site:a.com\na.com\n"),
        ("nutch-fast", "not site:a.com # why", "# why\n# site:a.com\nDomain a.com\n"),
    ],
)
def test_nutchs_other_files_keep_comments(target, expression, lines):
    assert lines in wildfilter.parse(expression).dumps(target)


def test_nutch_to_nutch_is_the_authors_file():
    rules = "# Licence\n\n# skip\n#-old\n-^ftp:\n-\\.gif$\n\n# the rest\n+.\n\n# end\n"
    assert wildfilter.loads(rules, "nutch-regex").dumps("nutch-regex") == rules


def test_hand_written_rules_stay_one_to_a_line():
    scope = wildfilter.parse(" or ".join(f"*/n{number}/*" for number in range(40)))
    assert scope.dumps("nutch-regex").count("\n+") == 40
    assert scope.dumps("nutch-regex", optimize=True).count("\n+") == 1


def test_a_comment_cannot_reach_into_sql():
    text = wildfilter.parse("# ${a} \\\n*a*\n# last").dumps("sql-spark")
    assert text == "-- last\n-- $ {a} \\ \n-- *a*\ncontains(`url`, 'a')\n"


JOB = """\
<!-- other: the file -->
<beans>
<!-- other: above -->
<bean id="metadata" class="Metadata"> <!-- other: inside --> </bean> <!-- other: beside -->
<!-- ours: above -->
<bean id="scope" class="org.archive.modules.deciderules.DecideRuleSequence">
<property name="rules"><list> <!-- ours: inside -->
<bean class="org.archive.modules.deciderules.MatchesRegexDecideRule">
<property name="regex" value=".*a.*"/></bean></list></property></bean> <!-- ours: beside -->
<!-- other: below -->
</beans>
"""
CRAWL = """\
# other: above
workers: 2  # other: beside
# ours: above
seeds:
  # ours: inside
  - https://a.org/  # ours: beside
# other: below
behaviors: autoscroll
"""
WGETRC = """\
# other
#tries = 3

# ours: above
reject = gif
span_hosts = on
# other
wait = 1
reclevel = inf
"""


@pytest.mark.parametrize("target", ["wildfilter", "nutch-regex"])
@pytest.mark.parametrize(
    ("text", "format"), [(JOB, "heritrix"), (CRAWL, "browsertrix"), (WGETRC, "wget")]
)
def test_the_comments_of_other_settings_stay_behind(text, format, target):
    written = wildfilter.loads(text, format).dumps(target)
    assert "other" not in written
    assert sorted(re.findall(r"ours: \w+", written)) == sorted(re.findall(r"ours: \w+", text))


BEAN = '<bean class="org.archive.modules.deciderules.{}DecideRule">{}</bean>'.format
REJECT = '<property name="decision" value="REJECT"/><property name="regex" value=".*{}.*"/>'.format
BEANS = f"""<beans>
<bean id="scope" class="org.archive.modules.deciderules.DecideRuleSequence">
<property name="rules"><list>
<!-- other: start by accepting -->
{BEAN("Accept", "")}
<!-- about aaa -->
{BEAN("MatchesRegex", REJECT("aaa"))}
<!-- other: always accept prerequisites -->
{BEAN("PrerequisiteAccept", "")}
<!-- <bean class="other"/> -->
{BEAN("MatchesRegex", REJECT("bbb") + chr(10) + "<!-- about bbb -->")}
<!-- other: the end of the list -->
</list></property></bean></beans>
"""
SEEDS = """\
seeds:
  - url: https://a.org/
    # other: be gentle
    sitemap: false
    exclude:
      # about aaa
      - aaa
      - bbb  # about bbb
"""


@pytest.mark.parametrize("target", ["wildfilter", "nutch-regex", "heritrix"])
@pytest.mark.parametrize(("text", "format"), [(BEANS, "heritrix"), (SEEDS, "browsertrix")])
def test_a_comment_stays_with_its_rule_or_goes_with_it(text, format, target):
    written = wildfilter.loads(text, format).dumps(target)
    assert "other" not in written
    for name in ("aaa", "bbb"):
        assert re.search(rf"{name}.*# about {name}|about {name}.*\n.*{name}", written), written


def test_a_rule_that_is_left_out_is_quoted_below_its_comment():
    text = wildfilter.loads("-a\n+.\n# why\n-late\n", "nutch-regex").dumps("nutch-regex")
    assert text.endswith("+.\n\n# why\n# -late\n")


def test_the_comments_of_another_agent_stay_behind():
    text = "User-agent: x\n# other\nDisallow: /x\n\nUser-agent: *\n# ours\nDisallow: /a\n"
    written = wildfilter.loads(text, "robots", agent="us").dumps()
    assert re.findall("# .*", written) == ["# ours"]
