"""Jobs are read as Heritrix reads them, with their own lines, or are refused by name."""

import pytest

import wildfilter
from tests.support.data import CONFIG_CASES
from wildfilter import ParseError

CASES = [case for case in CONFIG_CASES if case["format"] == "heritrix"]
SEEDS = """<bean id="seeds" class="org.archive.modules.seeds.TextSeedModule">
<property name="textSource"><bean class="org.archive.spring.ConfigFile">
<property name="path" value="seeds.txt"/></bean></property></bean>"""


def rule(kind, name="", **values):
    body = "".join(f'<property name="{key}" value="{value}"/>' for key, value in values.items())
    class_name = f"org.archive.modules.deciderules.{kind}DecideRule"
    return f'<bean id="{name}" class="{class_name}">{body}</bean>\n'


@pytest.fixture
def job(write):
    def write_job(*rules, seeds="https://a.org/\n", beside=""):
        if seeds is not None:
            write("seeds.txt", seeds)
        return write(
            "job.cxml",
            '<beans><bean id="scope" class="org.archive.modules.deciderules.DecideRuleSequence">'
            f'<property name="rules"><list>\n{"".join(rules)}</list></property></bean>'
            f"{SEEDS}{beside}</beans>",
        )

    return write_job


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_recorded_verdicts_hold_also_after_translation(case, write):
    for name, text in case["files"].items():
        write(name, text)
    scope = wildfilter.load(case["main"])
    copy = wildfilter.parse(scope.dumps("wildfilter"))
    for url, verdict in case["verdicts"]:
        assert scope.matches(url) == scope.explain(url).accepted == verdict, url
        assert copy.matches(url) == verdict, url


def test_the_stock_job_loads_and_its_stock_rules_get_no_note(corpus):
    scope = wildfilter.load(corpus / "samples/crawler-beans.cxml")
    explanation = scope.explain("http://example.example/a")
    assert explanation.accepted
    assert [each.code for each in wildfilter.lint(scope)] == ["seed-prefix"]


def test_an_explanation_points_into_the_seeds(job):
    path = job(rule("surt.SurtPrefixed"), seeds="\ufeff# ours\r\nb.org\r\n  +a.org # all\r\n")
    explanation = wildfilter.load(path).explain("https://www.a.org/")
    decisive = [each for each in explanation.operands if each.decisive and each.matched]
    assert [(e.source, e.line, e.column, e.text) for e in decisive] == [
        ("seeds.txt", 3, 3, "+a.org")
    ]


@pytest.mark.parametrize(
    ("kind", "accepted"),
    [("SurtPrefixed", "1"), ("OnHosts", "12"), ("OnDomains", "123"), ("NotOnDomains", "4")],
)
def test_how_far_a_seed_reaches(job, kind, accepted):
    scope = wildfilter.load(job(rule(f"surt.{kind}"), seeds="https://www.a.org/x/"))
    urls = ["http://www.a.org/x/1", "http://www.a.org/2", "http://b.a.org/3", "http://b.org/4"]
    assert "".join(url[-1] for url in scope.filter(urls)) == accepted


def test_missing_seeds_are_an_error(job):
    with pytest.raises(ParseError, match=r"(?s)seeds.txt is missing.*without=..seeds"):
        wildfilter.load(job(rule("surt.SurtPrefixed"), seeds=None))


@pytest.mark.parametrize(
    "scope",
    [
        [rule("Reject"), rule("surt.SurtPrefixed"), rule("surt.OnHosts", decision="REJECT")],
        [rule("Accept"), rule("surt.NotOnDomains", decision="REJECT")],
    ],
)
def test_without_seeds_the_other_rules_judge(job, run, scope):
    path = job(*scope, rule("MatchesRegex", decision="REJECT", regex=".*zip"), seeds=None)
    result = run("filter", path, "--without", "seeds", input="http://b.org/\nhttp://b.org/zip\n")
    assert result.stdout == "http://b.org/\n"


def test_a_missing_list_of_prefixes_is_an_error_until_it_is_left_out(job, run):
    banned = {"decision": "REJECT", "seedsAsSurtPrefixes": "false", "surtsSourceFile": "no.txt"}
    path = job(rule("Accept"), rule("surt.SurtPrefixed", **banned))
    with pytest.raises(ParseError, match=r"without=..no\.txt"):
        wildfilter.load(path)
    result = run("filter", path, "--without", "no.txt", input="http://b.org/\n")
    assert result.stdout == "http://b.org/\n"


def test_an_empty_query_is_dropped(job):
    rules = [rule("MatchesRegex", decision="REJECT", regex=x) for x in (".*eot", r".*php\?.*")]
    scope = wildfilter.load(job(rule("Accept"), *rules))
    urls = [f"http://a.org/{path}" for path in ("f.eot?#iefix", "f.eot?", "a.php?", "a.php?b")]
    assert list(scope.filter(urls)) == ["http://a.org/a.php?"]


def test_a_url_that_is_too_long_once_escaped_is_rejected(job):
    scope = wildfilter.load(job(rule("Accept")))
    longest = "http://a.org/".ljust(2083, "a")
    assert list(scope.filter([longest, f"{longest}a", f"{longest[:-1]}é"])) == [longest]


@pytest.mark.parametrize(
    ("setting", "processors", "accepted"),
    [
        ("blockByRegex=.*/1", '<ref bean="early"/>', "2 12"),
        ("allowByRegex=.*/1", '<ref bean="early"/>', "1"),
        ("allowByRegex=", '<ref bean="early"/>', "1 2 12"),
        ("blockAll=true", '<ref bean="early"/>', ""),
        ("blockAll=true\nearly.enabled=false", '<ref bean="early"/>', "1 2 12"),
        ("blockAll=true", "", "1 2 12"),
    ],
)
def test_a_preselector_in_the_fetch_chain_is_applied(job, setting, processors, accepted):
    beside = f"""<bean id="early" class="org.archive.crawler.prefetch.Preselector"/>
    <bean class="org.archive.modules.FetchChain">
    <property name="processors"><list>{processors}</list></property></bean>
    <bean class="org.springframework.beans.factory.config.PropertyOverrideConfigurer">
    <property name="properties"><value>early.{setting}</value></property></bean>"""
    scope = wildfilter.load(job(rule("surt.SurtPrefixed"), beside=beside))
    paths = [path for path in ("1", "2", "12") if scope.matches(f"http://a.org/{path}")]
    assert paths == accepted.split()


def test_a_rule_that_is_referred_to_many_times_decides_at_its_last_place(job):
    sequence = """<bean id="s{}" class="org.archive.modules.deciderules.DecideRuleSequence">
    <property name="rules"><list><ref bean="s{before}"/><ref bean="all"/><ref bean="s{before}"/>
    </list></property></bean>"""
    beside = rule("Accept", "all") + rule("MatchesRegex", "s0", decision="REJECT", regex=".*zip")
    beside += "".join(sequence.format(at + 1, before=at) for at in range(30))
    scope = wildfilter.load(job('<ref bean="s30"/>', beside=beside))
    assert list(scope.filter(["http://a.org/", "http://a.org/zip"])) == ["http://a.org/"]


@pytest.mark.parametrize("regex", ["/login", "cart.*", r"\.pdf$", ".*/tmp/", "https://a/b"])
def test_a_regex_that_does_not_cover_the_url(job, regex):
    scope = wildfilter.load(job(rule("MatchesRegex", decision="REJECT", regex=regex)))
    assert [each.code for each in scope.warnings] == ["partial-regex"]


@pytest.mark.parametrize("regex", [r".*\.pdf", "(?i)HTTPS?://a/.*", "https://a/$", "^dns:.*"])
def test_a_regex_that_covers_the_url(job, regex):
    assert not wildfilter.load(job(rule("MatchesRegex", decision="REJECT", regex=regex))).warnings


@pytest.mark.parametrize(
    ("bean", "words"),
    [
        (rule("Scripted"), 'without=["ScriptedDecideRule"]'),
        (rule("MatchesRegex", regex="a#{2}"), "Spring evaluates"),
        (rule("MatchesRegex", regexp="a"), "'regexp' of MatchesRegexDecideRule is unknown"),
        (rule("MatchesListRegex", regex="a"), "use regexList"),
        (rule("NotMatchesRegex", regex="a"), "constructor-arg"),
        (rule("MatchesRegex", decision="reject"), "must be one of"),
        (rule("surt.SurtPrefixed", alsoCheckVia="true"), "alsoCheckVia"),
        ('<ref bean="scope"/>', "contains itself"),
        ('<ref bean="nobody"/>', "no bean named 'nobody'"),
    ],
)
def test_refusals_name_the_cause_and_reading_goes_on(job, bean, words):
    with pytest.raises(ParseError) as raised:
        wildfilter.load(job(bean, rule("MatchesRegex", regex="(")))
    assert words in str(raised.value)
    assert len(raised.value.__notes__) == 1


def test_rules_are_left_out_by_class_or_name_also_through_a_project(job, run, write):
    path = job(rule("Accept"), rule("Scripted"), rule("Custom", "mine"))
    project = write("wildfilter.toml", f"[filters.link]\nfile = '{path}'\n")
    without = ["--without", "ScriptedDecideRule", "--without", "mine"]
    for name in (path, project):
        assert run("filter", name, *without[:2], input="http://a.org/\n").exit_code == 2
        assert run("filter", name, *without, input="http://a.org/\n").output == "http://a.org/\n"


def test_a_sheet_that_changes_a_rule_is_refused(job):
    sheet = """<bean id="lax" class="org.archive.spring.Sheet"><property name="map"><map>
    <entry key="all.enabled" value="false"/></map></property></bean>
    <bean class="org.archive.crawler.spring.SurtPrefixesSheetAssociation">
    <property name="targetSheetNames"><list><value>lax</value></list></property></bean>"""
    with pytest.raises(ParseError, match=r"without=..lax"):
        wildfilter.load(job(rule("Accept", "all"), beside=sheet))


@pytest.mark.parametrize("expression", ["site:a.org and not ext:pdf", "*a* or not *b*", "not *"])
def test_a_written_bean_is_read_back_and_proved(expression):
    assert wildfilter.parse(expression).translate("heritrix").proved


IMPORTING = rule("Accept"), '<ref bean="deny"/>'
HOPS = "#{systemEnvironment['HOPS'] ?: 20}"


def denying(ending):
    return rule("MatchesRegex", "deny", decision="REJECT", regex=f".*{ending}")


def test_an_import_is_sought_from_the_file_that_has_it(job, write):
    write("more/all.xml", '<beans><import resource="/deny.xml"/></beans>')
    write("more/deny.xml", f"<beans>\n{denying('zip')}</beans>")
    scope = wildfilter.load(job(*IMPORTING, beside='<import resource="more/all.xml"/>'))
    assert scope.matches("http://a.org/a")
    assert "line 2 of more/deny.xml" in str(scope.explain("http://a.org/a.zip"))


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_of_two_beans_with_one_name_wins(job, write, order):
    write("deny.xml", f"<beans>{denying('zip')}{SEEDS}</beans>")
    beside = "".join([denying("pdf"), '<import resource="deny.xml"/>'][::order])
    scope = wildfilter.load(job(rule("surt.SurtPrefixed"), IMPORTING[1], beside=beside))
    verdicts = [scope.matches(f"http://a.org/a.{ending}") for ending in ("pdf", "zip")]
    assert verdicts == [True, False][::order]


@pytest.mark.parametrize(
    ("resource", "words"),
    [("job.cxml", "twice"), ("no.xml", "missing"), ("${A:a.xml}", "scope"), ("file:/a", "scope")],
)
def test_an_import_that_cannot_be_followed_is_refused(job, resource, words):
    with pytest.raises(ParseError, match=words):
        wildfilter.load(job(rule("Accept"), beside=f'<import resource="{resource}"/>'))


@pytest.mark.parametrize(
    "bean",
    [
        rule("TooManyHops", maxHops=HOPS),
        rule("TooManyHops", maxHops="${hops}"),
        rule("TooManyHops", enabled="#{a}"),
        rule("Transclusion", enabled="#{a}", maxTransHops=HOPS),
    ],
)
def test_a_computed_value_that_decides_no_url_is_no_error_and_no_depth(job, bean):
    placeholders = '<bean class="a.PropertyPlaceholderConfigurer"/>'
    scope = wildfilter.load(job(rule("surt.SurtPrefixed"), bean, beside=placeholders))
    assert list(scope.filter(["http://a.org/a", "http://b.org/"])) == ["http://a.org/a"]
    assert "depth" not in scope.dumps("browsertrix")


def test_a_crawl_that_only_a_computed_depth_bounds_is_not_translated(job):
    scope = wildfilter.load(job(rule("Accept"), rule("TooManyHops", maxHops=HOPS)))
    with pytest.raises(wildfilter.TranslationError, match="widen"):
        scope.dumps("browsertrix")


@pytest.mark.parametrize(
    "values", [{"maxHops": HOPS.replace("20", "0")}, {"maxHops": 0, "enabled": "#{a}"}]
)
def test_a_computed_value_that_may_forbid_every_link_is_refused(job, values):
    with pytest.raises(ParseError, match="Spring evaluates"):
        wildfilter.load(job(rule("Accept"), rule("TooManyHops", **values)))


def test_an_export_has_no_template_comment_and_no_disabled_seed(job):
    seeds = "# URLS HERE\n# http://old.org/\nhttp://a.org/\n# Our partner\nhttp://b.org/\n"
    text = wildfilter.load(job(rule("surt.SurtPrefixed"), seeds=seeds)).dumps("browsertrix")
    assert [line.strip() for line in text.splitlines() if "#" in line] == ["# Our partner"]
