"""A small file cannot stand for a huge filter."""

import json

import pytest

import wildfilter
from wildfilter.formats.common import reuse

RULES = "org.archive.modules.deciderules"
STAGES = "org.apache.stormcrawler.filtering"
PATTERNS = [f".*/p{at}" for at in range(20)]
SEEDS = "".join(f"http://s{at}.org/\n" for at in range(20))


def job(kind, properties):
    rule = f'<bean class="{RULES}.{kind}DecideRule">{properties}</bean>'
    return f"""<beans><bean id="scope" class="{RULES}.DecideRuleSequence">
    <property name="rules"><list>{rule * 20}</list></property></bean>
    <util:list id="shared"><value>{"</value><value>".join(PATTERNS)}</value></util:list>
    <bean class="org.archive.modules.seeds.TextSeedModule">
    <property name="textSource" value="{SEEDS.replace(chr(10), "&#10;")}"/></bean></beans>"""


FILES = {
    "regexes.cxml": job("MatchesListRegex", '<property name="regexList" ref="shared"/>'),
    "seeds.cxml": job("surt.SurtPrefixed", ""),
    "alias.yaml": f"x: &x {PATTERNS}\nseeds:\n"
    + "".join(f"- {{url: 'http://a.org/', include: a{at}, exclude: *x}}\n" for at in range(20)),
    "merge.yaml": f"x: &x {dict.fromkeys(PATTERNS, 1)}\nseeds:\n" + "- {<<: *x}\n" * 20,
    "urlfilters.json": json.dumps(
        {f"{STAGES}.URLFilters": [{"class": f"{STAGES}.regex.RegexURLFilter"}] * 20}
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_too_many_copies_are_refused(write, monkeypatch, name):
    monkeypatch.setattr(reuse, "_MAX_COPIES", 100)
    write("default-regex-filters.txt", "".join(f"-{each}\n" for each in PATTERNS))
    with pytest.raises(wildfilter.ParseError, match="reuses adds up to more than 100 rules"):
        wildfilter.load(write(name, FILES[name]), "browsertrix" if "yaml" in name else None)


def test_a_default_for_an_attribute_is_refused():
    with pytest.raises(wildfilter.ParseError, match="default for an attribute"):
        wildfilter.loads('<!DOCTYPE beans [<!ATTLIST bean id CDATA "a">]><beans/>', "heritrix")
