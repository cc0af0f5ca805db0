import pickle

import pytest

import wildfilter
from wildfilter.model.normaliser import normalisers_in

FILES = {"host": "host-urlnormalizer.txt", "slash": "slashes.txt", "protocol": "protocols.txt"}


@pytest.fixture
def normaliser(write, tmp_path):
    def load(kinds, properties=()):
        write("regex-urlfilter.txt", "+.")
        settings = {"plugin.includes": f"urlfilter-regex|urlnormalizer-({kinds})"}
        scope = wildfilter.load(tmp_path, properties=settings | dict(properties))
        return normalisers_in(scope._node)[0]

    return load


@pytest.mark.parametrize(
    ("kind", "rules", "url", "result", "line"),
    [
        ("host", "a.org b.org\nb.org c.org", "http://a.org/a.org", "http://b.org/a.org", 1),
        ("host", "*.b.a.org x.org\n*.a.org y.org", "http://c.b.a.org:8/", "http://y.org:8/", 2),
        ("host", "a.org b.org\r\na.org c.org\r\n", "http://a.org/", "http://c.org/", 2),
        ("host", "*.org b.org\n*.a.org b.org", "http://a.org/", None, None),
        ("slash", "# +\na.org\t+", "http://a.org:8/b?c#d", "http://a.org/b/?c", 2),
        ("slash", "a.org +", "http://a.org/b.html", None, None),
        ("slash", "a.org +", "http://a.org/b.js", "http://a.org/b.js/", 1),
        ("slash", "a.org -", "http://a.org/b/", "http://a.org/b", 1),
        ("slash", "a.org -", "http://a.org/", None, None),
        ("protocol", "*.a.org https", "http://u@a.org/b?c#d", "https://a.org/b?c", 1),
        ("protocol", "*.org ftp\n*.a.org https", "http://b.a.org/", "https://b.a.org/", 2),
        ("protocol", "a.org https", "http://a.org:80/", None, None),
        ("protocol", "*.a.org https", "http://ba.org/", None, None),
    ],
)
def test_the_rule_that_acts_on_a_host(normaliser, write, kind, rules, url, result, line):
    write(FILES[kind], rules)
    changes = pickle.loads(pickle.dumps(normaliser(kind))).changes(url)
    expected = [(f"urlnormalizer-{kind}", line, result)] if result else []
    assert [(step.name, step.rule.line, after) for step, after in changes] == expected


def test_a_whole_chain_pickles(normaliser):
    chain = pickle.loads(pickle.dumps(normaliser("basic|regex|querystring|pass")))
    changes = chain.changes("HTTP://a.org/?b=1&sid=2&a=3")
    assert changes[-1][1] == "http://a.org/?a=3&b=1"
    assert changes[-1][0].name == "urlnormalizer-querystring"


@pytest.mark.parametrize(
    ("kinds", "properties", "named"),
    [
        ("basic|ours", {}, "urlnormalizer-ours"),
        (".*", {}, "urlnormalizer-ajax"),
        ("basic", {"urlnormalizer.order": "org.example.Tidy"}, "org.example.Tidy"),
        ("basic|querystring", {"urlnormalizer.order": ""}, "runs first"),
        ("host", {"urlnormalizer.hosts.rules": "a.org\tb.org"}, "urlnormalizer-host: Nutch stops"),
    ],
)
def test_an_unusable_normaliser_is_an_error(normaliser, kinds, properties, named):
    with pytest.raises(wildfilter.ParseError, match=named) as raised:
        normaliser(kinds, properties)
    assert "normalize=False" in str(raised.value)


def test_the_way_round_an_unknown_normaliser(normaliser):
    chain = normaliser("basic|ours", {"plugin.excludes": "urlnormalizer-ours"})
    assert chain("HTTP://a.org") == "http://a.org/"
