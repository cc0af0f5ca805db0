"""The lines by which each crawler's log is recognised, and those that it logs for a fetch."""

import re

HTTRACK_HEADER = "date\tsize"
#: A request as a web server logs it. It has only a path, so a URL after it is the referrer.
ACCESS = re.compile(r"\b(?:GET|HEAD|POST|PUT|DELETE|OPTIONS|PATCH)[ \t]/\S*[ \t]")

_HERITRIX_TIME = r"^\s*\d[\dT:.Z+-]{13,}[ \t]+"
# Heritrix's statuses for a URL that it never requested: unattempted, unsupported, waiting for or
# failed by a prerequisite, too many hops away, out of scope or blocked, deleted, or robots.txt.
_NOT_REQUESTED = r"(?:0|-(?:[67]|50|6[0-3]|400[0-2]|500[0-4]|6000|9998))[ \t]"

#: A pattern's last group to match is the URL.
FETCHES = {
    # The time, the status, the size and the URL.
    "heritrix-log": re.compile(
        rf"{_HERITRIX_TIME}(?!{_NOT_REQUESTED})-?\d+[ \t]+(?:\d+|-)[ \t]+([^ \t\r\n]+)"
    ),
    # The time, and the URL in the eighth cell.
    "httrack-log": re.compile(r"^\s*\d\d?:\d\d:\d\d\t(?:[^\t]*\t){6}([^\t\r\n]+)"),
    # Old versions do not give the delay.
    "nutch-log": re.compile(
        r"(?:^| )[Ff]etching (\w+:/[^\r\n]*?)(?: \(queue crawl delay=|[ \t]?\r?$)"
    ),
    "scrapy-log": re.compile(r"\bCrawled \(\d+\) <[A-Z]+ ([^ >]+)>"),
    # Wget translates its words, such as the "(try: 2)" before a URL, but not these shapes.
    # With --no-verbose, it logs a fetch after "URL:", and a failure as the URL and a colon.
    "wget-log": re.compile(
        r"--(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d--  (?:.{1,40}? )??(\w+://[^ \t\r\n]+)"
        r"|^\s*(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d URL ?: ?(\w+://[^ \t\r\n]+)"
        r"|^(\w+://[^ \t\r\n]+):\s*$"
    ),
}
#: Nutch logs `fetching` before it asks robots.txt, and this soon after if it makes no request.
NUTCH_DENIAL = re.compile(rb"Denied by robots\.txt: (\S+)")
#: Lines that no other program writes.
SIGNATURES = {
    "browsertrix-log": re.compile(
        r'\{(?:"(?:timestamp|logLevel)": ?"[^"]*", ?){2}"context": ?"\w+", ?"message":'
    ),
    "heritrix-log": re.compile(rf"{_HERITRIX_TIME}-?\d+ +(?:\d+|-) +\w+:\S+ +(?:[A-Z\d+]+|-) "),
    "httrack-log": re.compile(rf"^{HTTRACK_HEADER}(?:'|\s*$)|^\d\d:\d\d:\d\d\t-?\d+/-?\d+\t"),
    "nutch-log": re.compile(
        r"^[\d-]+ [\d:]+,\d+ +[A-Z]+ +\[?(?:org\.apache\.(?:nutch|hadoop)\.|o\.a\.[nh]\."
        r"|fetcher\.Fetcher|FetcherThread|crawl\.(?:Injector|Generator|CrawlDb|LinkDb)"
        r"|parse\.Parse|plugin\.PluginRepository|mapred(?:uce)?\.|util\.NativeCodeLoader)"
        r"|^(?:Fetcher|Injector|Generator): |\(queue crawl delay=\d"
    ),
    "scrapy-log": re.compile(r"^[\d-]+ [\d:+-]+ \[scrapy[.\]]|\bCrawled \(\d+\) <[A-Z]+ "),
    "wget-log": re.compile(
        r"^--(?:[\d-]+ )?\d\d:\d\d:\d\d--  "
        r'|^(?:[\d-]+ )?\d\d:\d\d:\d\d (?:URL ?: ?\w+://\S+ (?:\[\d.*-> "|\d{3} ))'
        r"|^[\d-]+ \d\d:\d\d:\d\d ERROR \d{3}: [\w ]+\.\s*$"
    ),
}
