"""An entity is an error only where its text is needed and cannot be had safely."""

import pytest

import wildfilter

PLUGINS = "<property><name>plugin.includes</name><value>{}</value></property>"


@pytest.fixture
def conf(write):
    def load(declarations, plugins):
        write("conf/regex-urlfilter.txt", "-zip\n+.\n")
        body = f"<configuration>{PLUGINS.format(plugins)}</configuration>"
        write("conf/nutch-site.xml", f"<!DOCTYPE configuration [{declarations}]>\n{body}")
        return wildfilter.load("conf")

    return load


@pytest.mark.parametrize(
    ("declarations", "plugins"),
    [
        ('<!ENTITY a "b">', "urlfilter-regex"),
        ('<!ENTITY a SYSTEM "a.xml"><!ENTITY % b "c"><!ENTITY d "<e/>">', "urlfilter-regex"),
        ('<!ENTITY our.kind "regex">', "urlfilter-&our.kind;"),
    ],
)
def test_an_unused_or_plain_entity_is_read(conf, declarations, plugins):
    urls = ["http://a.org/", "http://a.org/zip"]
    assert list(conf(declarations, plugins).filter(urls)) == urls[:1]


@pytest.mark.parametrize("text", ['SYSTEM "a.xml"', '"<b/>"', '"&#38;a;"', repr("x" * 6000)])
def test_any_other_entity_is_refused(conf, text):
    with pytest.raises(wildfilter.ParseError, match="entity"):
        conf(f"<!ENTITY a {text}>", "&a;&a;")
