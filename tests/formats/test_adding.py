"""Edits of the crawlers' own files. In an expected text, @ stands for one generated pattern."""

import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import wildfilter

PDF, BLOCKED = "ext:pdf", "https://a.org/x.pdf"
PACKAGE = "org.archive.modules.deciderules"


@pytest.fixture
def edit(write):
    """Edits a file twice, checks that the second run changes nothing, and gives the text."""

    def edit_file(format, text, **given):
        wildfilter.add(write("file", text), format=format, **given).save()
        assert not wildfilter.add("file", format=format, **given).changed
        return Path("file").read_bytes().decode()

    return edit_file


def fits(text, expected):
    return re.fullmatch(r"[^\s'\"]+".join(map(re.escape, expected.split("@"))), text)


SEED = "seeds:\n  - https://a.org/\n"
NEWS, NEW = "*/news/*", "# Block */news/*"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f"exclude:\n  {NEW}\n  - '@'\n"),
        ("exclude: # none\ndepth: 3\n", f"exclude: # none\n  {NEW}\n  - '@'\ndepth: 3\n"),
        ("exclude: ''\n", f"exclude:\n  {NEW}\n  - '@'\n"),
        ("exclude: /x # why", f"exclude:\n  - /x # why\n  {NEW}\n  - '@'"),
        ("exclude: |-\n  /x\n", f"exclude:\n- |-\n  /x\n{NEW}\n- '@'\n"),
        (
            'exclude:\n-   "/x" # why\n\n# end\n',
            f'exclude:\n-   "/x" # why\n{NEW}\n-   "@"\n\n# end\n',
        ),
        ("scopeExcludeRx: []\n", "scopeExcludeRx: ['@']\n"),
        ("exclude: [/x, /y] # why\n", "exclude: [/x, /y, '@'] # why\n"),
        ("exclude: [\n  /x # why\n]\n", "exclude: [\n  /x, # why\n  '@'\n]\n"),
    ],
)
def test_browsertrix_keeps_the_style_of_its_list(edit, before, after):
    text = edit("browsertrix", SEED + before, block=NEWS)
    assert fits(text, SEED + after), text


def test_browsertrix_keeps_a_byte_order_mark_and_crlf(edit):
    text = edit("browsertrix", "\ufeffseeds:\r\n- https://a.org/\r\n", block=NEWS)
    assert fits(text, f"\ufeffseeds:\r\n- https://a.org/\r\nexclude:\r\n{NEW}\r\n- '@'\r\n"), text


def test_only_the_seeds_that_need_it_are_edited(edit):
    seeds = [
        {"url": "https://a.org/", "exclude": ["/x"]},
        {"url": "https://b.org/", "exclude": ["/y"]},
        {"url": "https://a.org/docs/"},
    ]
    text = edit("browsertrix", yaml.dump({"seeds": seeds}), block="site:a.org and ext:pdf")
    crawl = yaml.safe_load(text)
    assert [seed.get("exclude") for seed in crawl["seeds"]] == [
        ["/x", *crawl["exclude"]],
        ["/y"],
        None,
    ]


@pytest.mark.parametrize("own", [" /x\n", "\n      - /x\n", "\n      - /x", "\r      - /x\r"])
def test_the_last_seed_and_the_top_level_are_both_edited(edit, own):
    text = edit("browsertrix", f"{SEED}  - url: https://b.org/\n    exclude:{own}", block=NEWS)
    crawl = yaml.safe_load(text)
    assert (crawl["seeds"][1]["exclude"], crawl["exclude"]) == (["/x", "/news/"], ["/news/"])


def test_a_list_with_aliases_is_edited_once(edit):
    text = "seeds:\n- url: https://a.org/\n  exclude: &x\n  - /x\n"
    text += "- url: https://b.org/\n  exclude: *x\n"
    assert edit("browsertrix", text, block=NEWS).count(NEW) == 1


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("verb", ["block", "allow"])
def test_json_stays_json(edit, indent, verb):
    text = json.dumps({"seeds": [{"url": "https://a.org/d/"}]}, indent=indent)
    crawl = json.loads(edit("browsertrix", text, **{verb: PDF}))
    (pattern,) = crawl["exclude"] if verb == "block" else crawl["seeds"][0]["include"]
    assert re.search(pattern, BLOCKED)


@pytest.mark.parametrize("empty", ["", "include:\n"])
def test_an_include_leaves_the_seeds_their_own_scope(edit, empty):
    text = edit("browsertrix", SEED + empty, allow="site:b.org")
    assert fits(text, f"{SEED}include:\n  # Allow site:b.org\n  - '@'\nscopeType: prefix\n"), text


def test_a_blocked_seed_is_named(write):
    path = write("a.yaml", "seeds: [https://a.org/, https://b.org/]\nscopeType: page\n")
    notes = wildfilter.add(path, format="browsertrix", block="site:b.org").notes
    assert "a.yaml:1:25: the start URL https://b.org/ is still fetched; remove it" in notes


def test_a_seed_that_no_rule_can_block_is_named(write):
    path = write("a.yaml", "seeds: [https://a.org/, https://b.org/]\n")
    with pytest.raises(wildfilter.TranslationError, match="1:25: no rule can block the start URL"):
        wildfilter.add(path, format="browsertrix", block="site:b.org")


def bean(kind, inner=""):
    return f'  <bean class="{PACKAGE}.{kind}DecideRule">{inner}</bean>\n'


def job(*rules):
    scope = f'<bean id="scope" class="{PACKAGE}.DecideRuleSequence">\n <property name="rules">'
    return f"<beans>\n{scope}<list>\n{''.join(rules)} </list></property>\n</bean>\n</beans>\n"


def regexes(text):
    """The kind of each rule, with the number of its regexes."""
    rules = ElementTree.fromstring(text).find("bean/property/list")
    return [(r.get("class").split(".")[-1][:-10], len(r.findall(".//value"))) for r in rules]


REJECT = '<property name="decision" value="REJECT"/>'
LIST = "MatchesListRegex"


@pytest.mark.parametrize(
    ("values", "count"),
    [(None, 1), ("<list/>", 1), ("<list><value><![CDATA[.*</x>]]></value><!-- </a> --></list>", 2)],
)
def test_heritrix_gets_a_value_in_the_list_that_is_there(edit, values, count):
    listed = f'<property name="regexList">{values}</property>' if values else ""
    text = edit("heritrix", job(bean("Accept"), bean(LIST, REJECT + listed)), block=PDF)
    assert regexes(text) == [("Accept", 0), (LIST, count)]


def test_a_ban_in_heritrix_covers_embeds_but_not_prerequisites(edit):
    kinds = ["Reject", LIST, "Transclusion", "PrerequisiteAccept"]
    text = job(*(bean(kind, REJECT * (kind == LIST)) for kind in kinds))
    edited = regexes(edit("heritrix", text, block="site:b.org"))
    assert edited == [*regexes(text)[:3], (LIST, 1), ("PrerequisiteAccept", 0)]


GUARDS = ["TooManyHops", "Transclusion", "PathologicalPath", "TooManyPathSegments"]


@pytest.mark.parametrize("nested", [False, True])
def test_what_heritrix_allows_stays_under_its_guards(edit, nested):
    guards = "".join(map(bean, GUARDS))
    if nested:
        rules = f'<property name="rules"><list>{guards}</list></property>'
        guards = f'<bean class="{PACKAGE}.DecideRuleSequence">{rules}</bean>'
    text = edit("heritrix", job(bean("Reject"), guards), allow="site:b.org")
    assert text.index(LIST) < text.index("TooManyHops")
    urls = ["https://w.b.org/x", "https://b.org/a/a/a/a/", "ftp://b.org/x", "https://a.org/"]
    assert list(wildfilter.load("file", format="heritrix").filter(urls)) == urls[:1]
    with pytest.raises(wildfilter.TranslationError, match="would still reject"):
        wildfilter.add("file", format="heritrix", allow=urls[1])


def test_a_site_is_allowed_in_a_job_whose_seeds_are_left_out(write):
    path = write("a.cxml", job(*map(bean, ["Reject", "SurtPrefixed", "TooManyHops"])))
    for expected in (["a.cxml"], []):
        edit = wildfilter.add(path, allow="site:b.org", without=["seeds"])
        edit.save()
        assert edit.changed == expected


LOGIN = f'{REJECT}<property name="regexList"><list><value>.*/login</value></list></property>'


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("browsertrix", f"{SEED}exclude: /login\n"),
        ("heritrix", job(bean("Reject"), bean("TooManyHops"), bean(LIST, LOGIN))),
        ("wget", "domains = a.org\nreject_regex = /login\n"),
    ],
)
def test_a_site_is_allowed_partly_if_its_owner_keeps_the_exclusions(edit, format, text):
    with pytest.raises(wildfilter.TranslationError, match="the rest with partly=True"):
        edit(format, text, allow="site:b.org")
    with pytest.raises(wildfilter.TranslationError, match=r"remove that part first$"):
        edit(format, text, allow="https://b.org/login", partly=True)
    edit(format, text, allow="site:b.org", partly=True)
    urls = ["https://b.org/x", "https://b.org/login", "https://c.org/x"]
    assert list(wildfilter.load("file", format=format).filter(urls)) == urls[:1]


def test_a_seed_that_browsertrix_drops_gets_no_include(edit):
    text = "seeds:\n- {url: 'https://a.org/', include: '('}\n- https://b.org/\n"
    assert edit("browsertrix", text, allow="site:c.org").startswith(text)


@pytest.mark.parametrize("format", ["heritrix", "browsertrix"])
def test_users_text_stays_text(edit, format):
    expression = '# --> <b> & ${x} #{y} é\n"*/it\'s/*&b=*"'
    edit(format, job(bean("Accept")) if format == "heritrix" else SEED, block=expression)
    urls = ["https://a.org/it's/?a=1&b=2", "https://a.org/its/?a=1&b=2"]
    assert list(wildfilter.load("file", format=format).filter(urls)) == urls[1:]


@pytest.mark.parametrize(
    ("before", "given", "after"),
    [
        ("tries = 2", {"block": "site:b.org"}, "tries = 2\nexclude_domains = b.org\n"),
        (
            "exclude-domains = c.org, d.org\r\n",
            {"block": "site:b.org"},
            "exclude-domains = c.org, d.org, b.org\r\n",
        ),
        ("exclude_domains = b.org\n", {"allow": "site:b.org"}, "# exclude_domains = b.org\n"),
        (
            "exclude_domains = w.b.org, ab.org, b.org",
            {"allow": "site:b.org"},
            "exclude_domains = ab.org",
        ),
        ("domains = a.org\n", {"allow": "site:b.org"}, "domains = a.org,b.org\n"),
        ("", {"block": NEWS}, f"{NEW}\nreject_regex = @\nregex_type = pcre\n"),
        (
            "reject_regex = /x\n",
            {"block": NEWS},
            f"{NEW}\nreject_regex = /x|@\nregex_type = pcre\n",
        ),
        (
            "regex_type = pcre\nreject_regex = (?i)/x\n",
            {"block": "*/Y/*"},
            "regex_type = pcre\n# Block */Y/*\nreject_regex = (?i:/x)|/Y/\n",
        ),
    ],
)
def test_wget(edit, before, given, after):
    text = edit("wget", before, **given)
    assert fits(text, after), text


@pytest.mark.parametrize(
    ("format", "text", "shown"),
    [
        ("wget", "reject_regex = /\\d\n", "\n  reject_regex = "),
        ("httrack-project", "https://a.org/ +*.png\n", "\n  -*"),
    ],
)
def test_a_refusal_shows_the_crawlers_own_syntax(write, format, text, shown):
    with pytest.raises(wildfilter.TranslationError, match=re.escape(shown)):
        wildfilter.add(write("file", text), format=format, block=PDF)


PROFILE = "CurrentUrl=https://a.org/\r\n"


@pytest.mark.parametrize(
    ("format", "before", "given", "after"),
    [
        ("httrack", "+*.png\n", {"block": "*/1/*"}, "+*.png\n-*/1/*\n"),
        ("httrack", "+*.png +*.js\r\n", {"allow": "*/1/*"}, "+*.png +*.js +*/1/*\r\n"),
        ("httrack-project", PROFILE, {"block": "*/1/*"}, f"{PROFILE}WildCardFilters=-*/1/*\r\n"),
        (
            "httrack-project",
            f"WildCardFilters=+*.png%0d%0a+*.js\r\n{PROFILE}",
            {"block": "*/1%25*"},
            f"WildCardFilters=+*.png%0d%0a+*.js%0d%0a-*/1%%25*\r\n{PROFILE}",
        ),
        ("ignore-list", "/x", {"block": "*/y/*"}, "/x\n\n# Block */y/*\n/y/\n"),
        ("ignore-list", "/x/\n/y/z\n", {"allow": "*/y/*"}, None),
        ("ignore-list", "/y/z\n", {"allow": "*/y/*"}, "# /y/z\n"),
        ("ignore-list", '{"patterns": ["/x"]}', {"block": "*/y/*"}, '{"patterns": ["/x", "/y/"]}'),
        ("nutch-domaindenylist", "a.org\r\n", {"block": "site:b.org"}, "a.org\r\nb.org\r\n"),
        ("nutch-domaindenylist", "a.org\nb.org\n", {"allow": "site:a.org"}, "# a.org\nb.org\n"),
        ("nutch-domain", "a.org", {"allow": "site:b.org"}, "a.org\nb.org\n"),
        ("nutch-domain", "a.org\nb.org\n", {"block": "site:a.org"}, "# a.org\nb.org\n"),
        ("nutch-domain", "a.org\n", {"block": PDF}, None),
        ("nutch-suffix", "+IP\n.gif\n", {"block": PDF}, "+IP\n.gif\n.pdf\n"),
        ("nutch-suffix", "+\n.gif\n", {"block": PDF}, None),
    ],
)
def test_lists(edit, format, before, given, after):
    if after is None:
        with pytest.raises(wildfilter.TranslationError):
            edit(format, before, **given)
    else:
        assert edit(format, before, **given) == after


@pytest.mark.parametrize(
    ("plugins", "block", "stage"),
    [
        ("regex|domaindenylist", "site:b.org", "domaindenylist"),
        ("regex|domaindenylist", "site:www.b.org", "regex"),  # an entry would miss its subdomains
        ("regex|suffix", "site:b.org", "regex"),
        ("regex|suffix", PDF, "suffix"),
        ("regex|suffix", "*.pdf", "regex"),  # the file ignores case, and tests the path
    ],
)
def test_a_conf_folder_is_edited_where_a_person_would(write, plugins, block, stage):
    setting = f"<name>plugin.includes</name><value>urlfilter-({plugins})</value>"
    write("conf/nutch-site.xml", f"<configuration><property>{setting}</property></configuration>")
    for kind, text in {
        "regex": "+.\n",
        "suffix": "+IP\n.gif\n",
        "domaindenylist": "# None\n",
    }.items():
        write(f"conf/{kind}-urlfilter.txt", text)
    edit = wildfilter.add("conf", block=block)
    assert edit.changed == [f"conf/{stage}-urlfilter.txt"]
    edit.save()
    assert not wildfilter.add("conf", block=block).changed


@pytest.mark.parametrize(
    ("format", "text"),
    [("browsertrix", SEED), ("heritrix", job(bean("Accept"))), ("ignore-list", "")],
)
def test_each_required_rule_goes_under_its_own_reason(edit, format, text):
    required = wildfilter.parse("# Large\nnot ext:pdf\n# Sorted\nand not *sort=*\n")
    words = re.findall("Large|Sorted|Block ext|Block \\*sort", edit(format, text, require=required))
    assert words == ["Large", "Block ext", "Sorted", "Block *sort"]


def test_real_wget_fetches_what_the_edit_says(program, site, edit):
    edit("wget", "reject_regex = /old/\n", block=["ext:gif", "query has page"])
    command = [program("wget"), "--config=file", "-qr", "--no-proxy", site.url + "/"]
    subprocess.run(command, check=True, timeout=60)
    meant = wildfilter.parse("not (*/old/* or ext:gif or query has page)")
    assert site.fetched == site.accepted_by(meant)


def test_real_httrack_fetches_what_the_edit_says(program, site, edit):
    edit("httrack", "-*/old/* +*.gif\n", block=["ext:gif", "path:/blog/*"])
    options = ["-O", "mirror", "-q", "-s0", "-c4", "-%!", "-%c0", "-A0", "-u0", "-%S", "file"]
    command = [program("httrack"), site.url + "/", *options]
    subprocess.run(command, capture_output=True, check=True, timeout=120, env={})
    meant = wildfilter.parse("not (*/old/* or ext:gif or path:/blog/*)")
    assert site.fetched == site.accepted_by(meant)


@pytest.mark.parametrize(("kind", "entry"), [("domain", "a.org"), ("prefix", "https://a.org/")])
def test_an_allow_list_says_why_it_cannot_block_a_folder(kind, entry, write):
    path = write(f"{kind}-urlfilter.txt", f"{entry}\n")
    with pytest.raises(wildfilter.TranslationError, match=r"(?s)a part of an entry.*regex rules"):
        wildfilter.add(path, block="site:a.org/private")
