import wildfilter

SITE = """<configuration>
<property><name>plugin.includes</name><value>urlfilter-regex</value></property>
<property><name>urlfilter.regex.file</name><value>my-rules.txt</value></property>
</configuration>"""


def test_the_rules_own_comment():
    scope = wildfilter.loads("# licence\n\n# no <b>\n# images\n#-png\n-gif\n-jpg\n", "nutch-regex")
    assert "The comment on line 6: no <b> images" in str(scope.explain("a.gif"))
    assert "no &lt;b&gt; images" in scope.explain("a.gif")._repr_html_()
    assert "comment" not in str(scope.explain("a.jpg"))


def test_the_file_is_named_where_there_are_several(write):
    write("conf/nutch-site.xml", SITE)
    write("conf/my-rules.txt", "-gif\n+.\n")
    reason = wildfilter.load("conf").explain("http://a.org/a.gif").reason
    assert "line 1 of conf/my-rules.txt (-gif)" in reason


def test_each_normalisers_step(run, write):
    rules = write("regex-urlfilter.txt", "+.\n")
    output = run("explain", rules, "--normalize", "http://A.org/b?sid=1").output
    assert "urlnormalizer-basic made it http://a.org/b?sid=1\n" in output
    assert "urlnormalizer-regex made it http://a.org/b" in output


def test_the_group_of_a_robots_file(run, write):
    lines = "User-agent: *\nSitemap: /s\nUser-agent: bad\nAllow: /a\nDisallow: /a/b\n"
    output = run("explain", write("robots.txt", lines), "--agent", "x", "http://a.org/a/b").output
    assert "no User-agent line names x, so the rules that apply are those under line 1" in output
    assert "line 3 (User-agent: bad)" in output
    assert "a longer rule wins" in output
    assert "never reached" not in output


def test_robots_rules_are_as_long_as_their_reader_counts_them():
    rules = "User-agent: *\nDisallow: /%61\nAllow: /a\n"
    reason = wildfilter.loads(rules, "robots").explain("http://a.org/a").reason
    assert reason.endswith("but an Allow of the same length wins.")


def test_a_catch_all_is_called_one():
    reason = wildfilter.loads("+b\n-.\n", "nutch-regex").explain("http://a/").reason
    assert reason == "Rejected by line 2 (-.), which catches every URL that no other rule decides."


def test_a_negated_operand_reads_forwards():
    report = str(wildfilter.parse("not query has ver").explain("http://a/?ver=1"))
    assert "not query has ver  not met: the URL matches query has ver" in report


def test_a_url_outside_the_seeds(corpus):
    scope = wildfilter.load(corpus / "samples/crawler-beans.cxml")
    explanation = scope.explain("http://example.exmple/")
    assert "no seed or prefix covers the URL" in explanation.reason
    assert "  http://(example,example,)/*" in str(explanation)


def test_a_rule_that_is_far_off_says_how_far():
    scope = wildfilter.loads(r"+^http://abc\.xyz\.org/", "nutch-regex")
    assert 'is 5 characters off. It first expects ":"' in str(scope.explain("https://xyz.org/"))
