"""How the text of each format looks, for a file whose name tells nothing."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Signs:
    #: Regexes that, if all are found, make a text unmistakable. They see its lines without blank
    #: ones and comments. A JSON object is the line "{", and a line "key: value" for each member.
    certain: tuple[str, ...] = ()
    #: For a hint at a doubtful text: a regex that is found in one of its lines, and, if that
    #: alone is too weak a sign, one that matches the start of every line.
    telltale: str = ""
    every_line: str = ""


EXPRESSION = Signs(
    telltale=r"(?:^|[\s(])(?:(?:site|ext|host|path|query|re):\S|(?i:and|or|not) )", every_line=r"."
)
PROJECT = Signs(telltale=r"^\[(?:filters|tasks)[.\]]")
NUTCH_REGEX = Signs(telltale=r"^[+-]", every_line=r"[+-].|[<>]")
NUTCH_AUTOMATON = Signs(telltale=r"^\+\.\*$", every_line=r"[+-][^^]")
NUTCH_SUFFIX = Signs(telltale=r"^\.", every_line=r"[+-]I?$|\.[\w.]+$")
NUTCH_PREFIX = Signs(telltale=r"://", every_line=r"[a-z]+:[^\s*\\]*$")
NUTCH_DOMAIN = Signs(telltale=r"\.", every_line=r"[\w-]+(?:\.[\w-]+)*$")
NUTCH_FAST = Signs(
    certain=(r"\A(?:Host|Domain) \S+\n", r"^\s*DenyPath(?:Query)? "),
    telltale=r"^DenyPath(?:Query)? ",
)
NUTCH_CONF = Signs(telltale=r"^<configuration\b")
STORMCRAWLER = Signs(telltale=r"localhost\|127\\\.", every_line=r"[+-].")
STORMCRAWLER_JSON = Signs(
    certain=(r"\A\{\n", r"^[\w.]+\.stormcrawler\.filtering\.URLFilters: \["),
    telltale=r'stormcrawler\.filtering\.URLFilters"',
)
HTTRACK = Signs(telltale=r"^[+-]\*|^[+-][\w.:/-]+/\*(?: |$)|\*\[", every_line=r"[+-]\S")
HTTRACK_PROJECT = Signs(
    certain=(r"\A(?:\w+=.*\n)*CurrentUrl=|\A.+\nFile generated automatically on .*, do NOT edit",),
    telltale=r"^(?:WildCardFilters|CurrentUrl)=|^File generated automatically on ",
)
ROBOTS = Signs(
    certain=(
        r"(?i)\A\s*(?:user-agent|sitemap|host|crawl-delay|content-signal) *:",
        r"(?i)^\s*user-agent *:",
        r"(?i)^\s*(?:dis)?allow *:\s*(?:[/*]|$)",
    ),
    telltale=r"(?i)^user-agent *:",
)
IGNORE_LIST = Signs(
    certain=(r"\A\{\n", r'^type: "ignore_patterns"$'),
    telltale=r'\{(?:any_start_netloc|primary_netloc|primary_url)\}|"type": *"ignore_patterns"',
)
SCRAPY = Signs(
    certain=(
        r"""\A(?:import |from |class |\"{3}|'{3})""",
        r"^(?:from|import) scrapy\b",
        r"^class \w+\([\w., ]*Spider\b",
    ),
    telltale=r"^class \w+\((?:scrapy\.Spider|CrawlSpider)\)|^LinkExtractor\("
    r"|^(?:from|import) scrapy\b(?s:.*)^class \w+\([\w., ]*Spider\b",
)
WGET = Signs(
    certain=(
        r"\A(?:\s*[\w-]+\s*=.*\n)++\Z",
        r"(?i)^\s*(?:(?:accept|reject)[-_]?regex|(?:in|ex)clude[-_]?directories|reclevel"
        r"|span[-_]?hosts|no[-_]?parent|page[-_]?requisites|convert[-_]?links)\s*=\s*[^\s'\"\[]",
    ),
    telltale=r"(?i)^(?:(?:accept|reject|(?:in|ex)clude)(?:[-_]?(?:regex|directories|domains))?"
    r"|domains|regex[-_]?type|recursive|reclevel|span[-_]?hosts|no[-_]?parent) *=",
)
BROWSERTRIX = Signs(
    certain=(
        r"\A(?:\{\n|---\n|[\w-]+:\s)",
        # Brozzler has seeds too, beside keys of its own. The writer may give a lone exclude.
        r"^(?:scope-?(?i:type|(?:in|ex)clude-?rx)|seedFile|generateWACZ):"
        r"|\A(?!(?s:.*)^(?:[ -]*scope|id|[a-z]+_\w+):)(?s:.*)^seeds:(?:.*\n[ -])*?.*?https?://"
        r"|\Aexclude:\n(?:  - '.*'\n)+\Z",
    ),
    telltale=r"^(?:seeds|seedFile|scopeType|scope(?:In|Ex)cludeRx|(?:in|ex)clude):(?: |$)",
)
_IN_COMMAND = r"(?:[^|;&\n]|\\\r?\n){0,2000}?"
#: A line that may start a crawl, or hold its options. Only the reader can tell for sure.
_CRAWLS = (
    r"^(?!.*\binstall )[^#\n]{0,600}?(?:(?<![\w.-])(?:"
    rf"wget(?:2|\.exe)?(?=\s){_IN_COMMAND}\s(?:-[a-zA-Z]*[rm][a-zA-Z0-9]*|--recursive|--mirror)(?!\S)"
    r"""|httrack(?:\.exe)?\s+(?:[-"'$\\]|\S+[./])"""
    rf"|(?:crawl|zimit)(?=\s){_IN_COMMAND}\s(?:--url|--seed|--config|-u )"
    rf"|curl\s{_IN_COMMAND}/v[12]/crawl(?![\w/])"
    r""")|\w=["'(](?:-[^\n]{0,300}? )?--(?:recursive|mirror|no-parent)\b)"""
)
COMMAND = Signs(
    certain=(
        r"\A\s*(?:#!/.*sh\b|```|(?:\S*\$|%) |\w+=|(?:\S*/)?(?:wget|httrack|zimit|crawl|curl|docker"
        r"|podman|sudo|time|timeout|nohup|nice|env|cd|mkdir|set|export)[\s.-])",
        _CRAWLS,
    ),
    telltale=_CRAWLS,
)
FIRECRAWL = Signs(
    certain=(
        r"\A\{\n",
        r"^(?:url|regexOnFullURL): ",
        r"^(?:(?:in|ex)cludePaths|crawlEntireDomain|allowBackwardLinks|allowSubdomains"
        r"|allowExternalLinks|maxDiscoveryDepth|scrapeOptions): ",
    ),
    telltale=r'"(?:(?:in|ex)clude(?:P|_p)aths|crawlerOptions)" *:',
)
HERITRIX = Signs(
    certain=(
        r"\A\s*<(?:\?xml|!|beans)",
        r"""\b(?:id|name)=["']scope["'][^>]*class=|class=[^>]*id=["']scope["']""",
        r"org\.archive\.",
    ),
    telltale=r"^<beans\b|org\.archive\.(?:modules|crawler)\.",
)
SURT = Signs(telltale=r"^\+?[a-z]+://\([\w-]*(?:,|$)")
