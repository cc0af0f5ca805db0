import pytest

from wildfilter.formats.guessing import likely_format, unmistakable_format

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
UNMISTAKABLE = [
    ("browsertrix", "# a crawl\nworkers: 2\nseeds:\n  - url: https://a.com/\n"),
    ("browsertrix", "---\nseeds:\n- depth: 1\n  url: 'https://a.com/'\n"),
    ("browsertrix", "seeds: [https://a.com/]"),
    ("browsertrix", "scopeType: custom\ninclude: a"),
    ("browsertrix", "exclude:\n  # *.gif\n  - '\\.gif$'\n"),
    ("browsertrix", '{"seeds": [{"url": "https://a.com/"}],\n"exclude": ["a"]}'),
    ("ignore-list", '{\n"name": "blogs", "patterns": ["a"], "type": "ignore_patterns"}'),
    ("stormcrawler-json", '{"org.apache.stormcrawler.filtering.URLFilters": []}'),
    ("heritrix", '<?xml version="1.0"?>\n<beans><bean id="scope"\nclass="org.archive.A"/></beans>'),
    ("robots", "# hello\nSitemap: https://a.com/s.xml\n\nUser-agent: *\nDisallow:\n"),
    ("wget", "recursive = on\n# no PHP\nreject-regex = php\n"),
    ("httrack-project", "Near=0\nCurrentUrl=https://a.com/\nWildCardFilters=-*.gif"),
    ("nutch-fast", "Host a.com\n  DenyPath /a"),
    ("firecrawl", '{"url": "https://a.com/", "excludePaths": ["^/blog/"]}'),
    ("command", "$ wget -r -np \\\n  https://a.com/docs/"),
    ("command", "#!/bin/sh\ncd out\nhttrack https://a.com/"),
]
DOUBTFUL = [
    "-\\.gif$\n+.",  # Nutch and StormCrawler read it differently
    "-*.gif\n+*",  # HTTrack's rules, or a mistake in Nutch's
    "a.com\nb.org",  # to allow, or to block
    "+http://(com,a,",
    "^https?://{primary_netloc}/login",
    "name: shop\nseeds:\n  shop:\n    +schema: raw\nhomepage: https://a.com/",  # dbt
    "id: job\nseeds:\n- url: https://a.com/\n  scope:\n    max_hops: 1",  # Brozzler
    "exclude: '^docs/'\nrepos:\n  - repo: https://a.com/",
    "wget https://a.com/a.zip",
    "include:\n  - local: ci.yml",
    "An example:\n\nseeds:\n  - https://a.com/",
    "GET / HTTP/1.1\nUser-Agent: curl\nAllow: /",
    "recursive = true\nexclude = build",
    '{"url": "https://a.com/", "title": "A"}',
    '{"job": {"seeds": ["https://a.com/"]}}',
    '{"scopeType": "host", "type": "ignore_patterns"}',
    '<beans><bean id="scope" class="com.example.Scope"/></beans>',
    '{"a":' * 5000,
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


@pytest.mark.parametrize(("name", "text"), UNMISTAKABLE)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_unmistakable_texts(name, text, saved):
    assert unmistakable_format(saved(text)).name == name


@pytest.mark.parametrize("text", DOUBTFUL)
def test_doubtful_texts(text):
    assert unmistakable_format(text) is None
