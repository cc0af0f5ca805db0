import pytest

from wildfilter.formats.guessing import likely_format

TEXTS = [
    ("wildfilter", "site:a.com\nand not ext:pdf"),
    ("wildfilter", "*.pdf"),
    ("project", "[filters.link]\nmatch = 'a'"),
    ("nutch-regex", "# skip\n-^(file|ftp):\n-\\.gif$\n+."),
    ("nutch-automaton", "-(file|ftp):.*\n+.*"),
    ("nutch-suffix", "+I\n.gif"),
    ("nutch-prefix", "http://\nhttps://a.com/"),
    ("nutch-domain", "com\na.org"),
    ("nutch-fast", "Host a.com\n  DenyPath /a"),
    ("httrack", "-* +a.com/*"),
    ("robots", "\ufeffUser-Agent: *\r\nDisallow: /"),
    ("wget", "accept_regex = ^a\\.b"),
    ("surt", "http://(com,a,"),
    ("ignore-list", "^https?://{primary_netloc}/login"),
    (None, "[SERVER]\nDENY = \\.iso$"),
    ("heritrix", "<beans>\n<value>\n+http://(com,a,\n</value>"),
    (None, ""),
    (None, "Dear all,\nhello."),
    (None, '{"a": "this and that"}'),
]
SAMPLES = {
    "browsertrix-crawl-config.yaml": "browsertrix",
    "crawler-beans.cxml": "heritrix",
    "doit.log": "httrack-project",
    "winprofile.ini": "httrack-project",
    "grab-site-forums": None,
    "urlfilters.json": "stormcrawler-json",
    "sitemap.xml": None,
}


@pytest.mark.parametrize(("name", "text"), TEXTS)
def test_texts(name, text):
    assert likely_format(text) == name


@pytest.mark.parametrize("file", SAMPLES)
def test_real_files(corpus, file):
    assert likely_format((corpus / "samples" / file).read_text()) == SAMPLES[file]


def test_the_error_suggests_a_format_and_reads_nothing_by_it(write, run):
    result = run("explain", write("rules.txt", "-\\.gif$\n+."), "http://a.com/")
    assert result.exit_code == 2
    assert "it looks like nutch-regex" in result.output
