"""Every format, with its options and the names of its files. Its code loads when first needed."""

from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from wildfilter.base.errors import WildfilterError

KINDS = ("link", "image", "file", "embed")
FOLDER = "*/"  # as a pattern of file names, it matches any folder


@dataclass(frozen=True, slots=True)
class Option:
    """A format's option. The command line offers it as `flags`, and its value is under `name`."""

    name: str
    flags: tuple[str, ...]
    help: str
    metavar: str = ""  # a switch has none; NAME=VALUE collects a mapping
    choices: tuple[str, ...] = ()
    repeatable: bool = False  # its value is a tuple of all that were given


@dataclass(frozen=True, slots=True)
class Format:
    """All that the rest of wildfilter knows about a format."""

    name: str
    summary: str
    # Its functions, by their dotted names within this package.
    read: str = ""
    write: str = ""
    add: str = ""
    guards: str = ""  # gives the URLs that stay rejected when `add` allows more
    file_names: tuple[str, ...] = ()  # shell patterns; a folder's name ends in a slash
    read_options: tuple[Option, ...] = ()
    write_options: tuple[Option, ...] = ()
    loader: str = ""  # the public function for it, where that is not `load`
    #: Where its text is only part of a configuration: a regex for the lines of the other parts.
    other_settings: str = ""
    #: How far a crawl with its text goes: to every URL that the text accepts, or only as far as
    #: the crawler's own scope around its start URLs. Some formats describe no crawl.
    reach: Literal["open", "own", "no crawl"] = "open"
    has_depth: bool = False  # its writer states a limit on the links to follow
    only_rules: bool = False  # its files hold no other settings, so they may be quoted freely
    has_expressions: bool = False  # its rules are in wildfilter's own language
    keeps_terms: bool = False  # its writer gets terms such as `depth > 8`, not their expansion
    takes_any_string: bool = False  # its text tests stored data, so it may not assume ASCII
    is_general: bool = False  # it can express nearly any filter, so a refusal may point to it
    #: Regexes that, if all are found, make a text unmistakable. They see its lines without blank
    #: ones and comments. A JSON object is the line "{", and a line "key: value" for each member.
    signs: tuple[str, ...] = ()
    #: For a hint at a doubtful text: a regex that is found in one of its lines, and, if that
    #: alone is too weak a sign, one that matches the start of every line.
    telltale: str = ""
    every_line: str = ""
    #: Without `add`: where a user pastes what the writer makes of the URLs to block or allow.
    paste_block: str = ""
    paste_allow: str = ""
    also_for: tuple[str, ...] = ()  # other names that a user may try for it
    shares_names: bool = False  # other programs' files have such names, so a search needs the sign
    #: For a folder: the files that show it to be one, and patterns for those that hold its rules.
    folder_marks: tuple[str, ...] = ()
    folder_parts: tuple[str, ...] = ()
    #: Dotted names too: its crawler's `SeedRules`, and what puts its default normalisers first.
    seed_rules: str = ""
    normalising: str = ""


_IGNORE_CASE = Option("ignore_case", ("-i", "--ignore-case"), "Patterns ignore ASCII case.")
_PROPERTIES = Option(
    "properties", ("-D",), "Set a Nutch property, or an ignore list's placeholder.", "NAME=VALUE"
)
NO_NORMALIZE = Option(
    "no_normalize", ("--no-normalize",), "For a Nutch conf folder: skip its normalisers."
)
_AGENT = Option("agent", ("--agent",), "For robots.txt: the crawler.", "NAME")
_SPIDER = Option("spider", ("--spider",), "For Scrapy: one of a file's spiders.", "NAME")
_TASK = Option("task", ("--task",), "For a project: add this task's filter.", "NAME")
_KIND = Option("kind", ("--kind",), "For a project; link by default.", "KIND", KINDS)
_SIZE = Option("size", ("--size",), "For a project: such as 20kB.", "SIZE")
_WITHOUT = Option(
    "without",
    ("--without",),
    "Leave out the crawler's rules with this class or name.",
    "NAME",
    repeatable=True,
)
_OPTIMIZE = Option("optimize", ("--optimize",), "Merge rules so that the crawler runs them faster.")
_URL_COLUMN = Option("url_column", ("--url-column",), "For SQL: the URL's column.", "NAME")
#: A line of a script that starts a crawl.
_CRAWLS = (
    r"^[ \t]*(?:\$ )?(?:sudo |exec )?(?:docker run(?:.*\\\r?\n)*.*(?:browsertrix-crawler|zimit)"
    r"|wget(?: (?:[^|;&\n]|\\\r?\n)*?)?\s(?:-[a-zA-Z]*[rm][a-zA-Z0-9]*|--recursive|--mirror)\s"
    r"|httrack +[^\s=]|(?:crawl|zimit) +(?:--|\\))"
)

EXPRESSION = Format(
    "wildfilter",
    "an expression",
    read="expression.reader.read",
    write="expression.writer.write",
    add="expression.adding.add",
    file_names=("*.wf",),
    read_options=(_IGNORE_CASE,),
    only_rules=True,
    has_expressions=True,
    keeps_terms=True,
    is_general=True,
    reach="no crawl",
    telltale=r"(?:^|[\s(])(?:(?:site|ext|host|path|query|re):\S|(?i:and|or|not) )",
    every_line=r".",
)
PROJECT = Format(
    "project",
    "filters by task and kind",
    read="project.reader.read",
    add="project.adding.add",
    file_names=("*.toml",),
    read_options=(_IGNORE_CASE, _PROPERTIES, _AGENT, _TASK, _KIND, _SIZE, _WITHOUT, NO_NORMALIZE),
    loader="load_project",
    shares_names=True,
    has_expressions=True,
    telltale=r"^\[(?:filters|tasks)[.\]]",
)
#: A general format comes before the narrower ones that it resembles.
_ALL = (
    EXPRESSION,
    PROJECT,
    Format(
        "nutch-regex",
        "Nutch's regex filter",
        read="nutch.regex.read",
        write="nutch.regex.write",
        add="common.rule_adding.add",
        only_rules=True,
        file_names=("regex-urlfilter.txt", "crawl-urlfilter.txt"),
        is_general=True,
        write_options=(_OPTIMIZE,),
        telltale=r"^[+-]",
        every_line=r"[+-].|[<>]",
    ),
    Format(
        "nutch-automaton",
        "Nutch's automaton filter",
        read="nutch.automaton.read",
        write="nutch.automaton.write",
        only_rules=True,
        file_names=("automaton-urlfilter.txt",),
        paste_block="above its first rule, without the final +.*",
        paste_allow="above its first rule, without the final -.*",
        telltale=r"^\+\.\*$",
        every_line=r"[+-][^^]",
    ),
    Format(
        "nutch-suffix",
        "Nutch's suffix filter",
        read="nutch.suffix.read",
        write="nutch.suffix.write",
        add="nutch.adding.add_to_list",
        only_rules=True,
        file_names=("suffix-urlfilter.txt",),
        telltale=r"^\.",
        every_line=r"[+-]I?$|\.[\w.]+$",
    ),
    Format(
        "nutch-prefix",
        "Nutch's prefix filter",
        read="nutch.prefix.read",
        write="nutch.prefix.write",
        add="nutch.adding.add_to_list",
        only_rules=True,
        file_names=("prefix-urlfilter.txt",),
        telltale=r"://",
        every_line=r"[a-z]+:[^\s*\\]*$",
    ),
    Format(
        "nutch-domain",
        "Nutch's domain filter",
        read="nutch.domain.read_allowlist",
        write="nutch.domain.write_allowlist",
        add="nutch.adding.add_to_list",
        only_rules=True,
        file_names=("domain-urlfilter.txt",),
        telltale=r"\.",
        every_line=r"[\w-]+(?:\.[\w-]+)*$",
    ),
    Format(
        "nutch-domaindenylist",
        "Nutch's domain denylist filter",
        read="nutch.domain.read_denylist",
        write="nutch.domain.write_denylist",
        add="nutch.adding.add_to_list",
        only_rules=True,
        file_names=("domaindenylist-urlfilter.txt",),
    ),
    Format(
        "nutch-fast",
        "Nutch's fast filter",
        read="nutch.fast.read",
        write="nutch.fast.write",
        only_rules=True,
        file_names=("fast-urlfilter.txt",),
        paste_block="at its end",
        signs=(r"\A(?:Host|Domain) \S+\n", r"^\s*DenyPath(?:Query)? "),
        telltale=r"^DenyPath(?:Query)? ",
    ),
    Format(
        "nutch-conf",
        "a Nutch conf folder",
        read="nutch.conf.read",
        add="nutch.adding.add_to_conf",
        file_names=(FOLDER,),
        folder_marks=("nutch-site.xml", "nutch-default.xml"),
        folder_parts=("*-urlfilter.txt",),
        seed_rules="nutch.seed_list.RULES",
        normalising="nutch.normalisers.chain.with_default_normaliser",
        read_options=(_PROPERTIES, NO_NORMALIZE),
        telltale=r"^<configuration\b",
    ),
    Format(
        "stormcrawler",
        "StormCrawler's regex filter",
        read="stormcrawler.regex.read",
        write="stormcrawler.regex.write",
        add="common.rule_adding.add",
        only_rules=True,
        write_options=(_OPTIMIZE,),
        telltale=r"localhost\|127\\\.",
        every_line=r"[+-].",
    ),
    Format(
        "stormcrawler-json",
        "StormCrawler's chain of filters",
        read="stormcrawler.chain.read",
        add="common.rule_adding.add_to_stormcrawler",
        file_names=("urlfilters.json",),
        read_options=(_WITHOUT,),
        signs=(r"\A\{\n", r"^[\w.]+\.stormcrawler\.filtering\.URLFilters: \["),
        telltale=r'stormcrawler\.filtering\.URLFilters"',
    ),
    Format(
        "httrack",
        "HTTrack's scan rules",
        read="httrack.rules.read",
        write="httrack.writer.write",
        add="httrack.adding.add",
        reach="own",
        only_rules=True,
        telltale=r"^[+-]\*|^[+-][\w.:/-]+/\*(?: |$)|\*\[",
        every_line=r"[+-]\S",
    ),
    Format(
        "httrack-project",
        "an HTTrack project's rules and start URLs",
        read="httrack.project.read",
        add="httrack.adding.add_to_project",
        file_names=("winprofile.ini", "doit.log"),
        signs=(
            r"\A(?:\w+=.*\n)*CurrentUrl=|\A.+\nFile generated automatically on .*, do NOT edit",
        ),
        telltale=r"^(?:WildCardFilters|CurrentUrl)=|^File generated automatically on ",
    ),
    Format(
        "robots",
        "robots.txt, for one agent",
        read="robots.reader.read",
        only_rules=True,
        file_names=("robots.txt",),
        read_options=(_AGENT,),
        signs=(
            r"(?i)\A\s*(?:user-agent|sitemap|host|crawl-delay|content-signal) *:",
            r"(?i)^\s*user-agent *:",
            r"(?i)^\s*(?:dis)?allow *:\s*(?:[/*]|$)",
        ),
        telltale=r"(?i)^user-agent *:",
    ),
    Format(
        "ignore-list",
        "the ignores of grab-site and ArchiveBot",
        read="grab_site.ignore_list.read",
        write="grab_site.writer.write",
        add="grab_site.adding.add",
        file_names=("ignores",),
        reach="own",
        only_rules=True,
        read_options=(_PROPERTIES,),
        other_settings=r'\A\s*\{\s*"',  # an ignore set has a name and a type too
        also_for=("grab-site", "archivebot"),
        signs=(r"\A\{\n", r'^type: "ignore_patterns"$'),
        telltale=r'\{(?:any_start_netloc|primary_netloc|primary_url)\}|"type": *"ignore_patterns"',
    ),
    Format(
        "javascript",
        "include and exclude lists for JavaScript",
        also_for=("crawlee", "js", "node"),
        write="engines.javascript.write",
        reach="own",
    ),
    Format(
        "re2",
        "include and exclude lists for RE2, Go and Rust",
        also_for=("go", "rust", "colly"),
        write="engines.re2.write",
        reach="no crawl",
    ),
    Format(
        "regex",
        "one pattern for Python's regex package",
        write="engines.regex.write",
        takes_any_string=True,
        reach="no crawl",
    ),
    Format(
        "scrapy",
        "a Scrapy spider; written as a LinkExtractor",
        read="scrapy.reader.read",
        write="scrapy.writer.write",
        file_names=("*.py",),
        shares_names=True,
        read_options=(_SPIDER, _WITHOUT),
        telltale=r"^class \w+\((?:scrapy\.Spider|CrawlSpider)\)|^LinkExtractor\("
        r"|^(?:from|import) scrapy\b(?s:.*)^class \w+\([\w., ]*Spider\b",
        other_settings=r"^(?:import|from|class) .*",
        reach="own",
    ),
    Format(
        "wget",
        "a wgetrc file",
        read="wget.reader.read",
        write="wget.writer.write",
        add="wget.adding.add",
        file_names=("wgetrc", "*.wgetrc"),
        other_settings=r"^[ \t]*(?!#|regex_type|(?:accept|reject)_regex)\S.*",
        has_depth=True,
        reach="own",
        signs=(
            r"\A(?:\s*[\w-]+\s*=.*\n)++\Z",
            r"(?i)^\s*(?:(?:accept|reject)[-_]?regex|(?:in|ex)clude[-_]?directories|reclevel"
            r"|span[-_]?hosts|no[-_]?parent|page[-_]?requisites|convert[-_]?links)\s*=\s*[^\s'\"\[]",
        ),
        telltale=r"(?i)^(?:(?:accept|reject|(?:in|ex)clude)(?:[-_]?(?:regex|directories|domains))?"
        r"|domains|regex[-_]?type|recursive|reclevel|span[-_]?hosts|no[-_]?parent) *=",
    ),
    Format(
        "browsertrix",
        "the scope in Browsertrix Crawler's YAML",
        read="browsertrix.reader.read",
        write="browsertrix.writer.write",
        add="browsertrix.adding.add",
        other_settings=r"^(?![#-]|(?:in|ex)clude:|scopeType: custom)\S.*",
        has_depth=True,
        reach="own",
        read_options=(_WITHOUT,),
        also_for=("zimit",),
        signs=(
            r"\A(?:\{\n|---\n|[\w-]+:\s)",
            # Brozzler has seeds too, beside keys of its own. The writer may give a lone exclude.
            r"^(?:scope-?(?i:type|(?:in|ex)clude-?rx)|seedFile|generateWACZ):"
            r"|\A(?!(?s:.*)^(?:[ -]*scope|id|[a-z]+_\w+):)(?s:.*)^seeds:(?:.*\n[ -])*?.*?https?://"
            r"|\Aexclude:\n(?:  - '.*'\n)+\Z",
        ),
        telltale=r"^(?:seeds|seedFile|scopeType|scope(?:In|Ex)cludeRx|(?:in|ex)clude):(?: |$)",
    ),
    Format(
        "command",
        "a wget, httrack, Browsertrix or zimit command",
        read="command.script.read",
        add="command.script.add",
        file_names=("*.sh",),
        shares_names=True,
        read_options=(_WITHOUT,),
        signs=(r"\A(?:#!/.*sh\b|\s*(?:\$ )?(?:wget|httrack|zimit|crawl|docker|sudo) )", _CRAWLS),
        telltale=_CRAWLS,
    ),
    Format(
        "firecrawl",
        "the JSON of a Firecrawl crawl request",
        read="firecrawl.reader.read",
        write="firecrawl.writer.write",
        other_settings=r'^\s*"(?:url|limit|scrapeOptions|webhook|delay)":.*|\A\s*\{.*"url":.*',
        has_depth=True,
        reach="own",
        signs=(
            r"\A\{\n",
            r"^(?:url|regexOnFullURL): ",
            r"^(?:(?:in|ex)cludePaths|crawlEntireDomain|allowBackwardLinks|allowSubdomains"
            r"|allowExternalLinks|maxDiscoveryDepth|scrapeOptions): ",
        ),
        telltale=r'"(?:in|ex)cludePaths" *:',
    ),
    Format(
        "heritrix",
        "a Heritrix 3 job's scope; written as one rule",
        read="heritrix.reader.read",
        write="heritrix.writer.write",
        add="heritrix.adding.add",
        guards="heritrix.adding.guards",
        file_names=("*.cxml",),
        other_settings=r"<beans\b",
        reach="own",
        read_options=(_WITHOUT,),
        signs=(
            r"\A\s*<(?:\?xml|!|beans)",
            r"""\b(?:id|name)=["']scope["'][^>]*class=|class=[^>]*id=["']scope["']""",
            r"org\.archive\.",
        ),
        telltale=r"^<beans\b|org\.archive\.(?:modules|crawler)\.",
    ),
    Format(
        "surt",
        "a list of SURT prefixes",
        read="heritrix.surts.read",
        only_rules=True,
        telltale=r"^\+?[a-z]+://\([\w-]*(?:,|$)",
    ),
    Format(
        "sql-spark",
        "a WHERE condition for Spark SQL",
        write="engines.sql.write_spark",
        takes_any_string=True,
        reach="no crawl",
        write_options=(_URL_COLUMN,),
        keeps_terms=True,
    ),
    Format(
        "sql-duckdb",
        "a WHERE condition for DuckDB",
        write="engines.sql.write_duckdb",
        takes_any_string=True,
        reach="no crawl",
        write_options=(_URL_COLUMN,),
        keeps_terms=True,
    ),
)
FORMATS = {each.name: each for each in _ALL}
#: The format whose crawler's seed lists and default normalisers serve for any filter.
SEEDING = next(each for each in _ALL if each.seed_rules)
READABLE = tuple(each.name for each in _ALL if each.read)
WRITABLE = tuple(each.name for each in _ALL if each.write)
READ_OPTIONS = tuple(dict.fromkeys(option for each in _ALL for option in each.read_options))
WRITE_OPTIONS = tuple(dict.fromkeys(option for each in _ALL for option in each.write_options))


def readable(name: str) -> Format:
    if name not in READABLE:
        raise _unusable(name, "read", READABLE)
    return FORMATS[name]


def writable(name: str) -> Format:
    if name not in WRITABLE:
        raise _unusable(name, "written", WRITABLE)
    return FORMATS[name]


def function_named(name: str) -> Any:
    """Import and return a format's reader, writer or adder."""
    module, _, function = f"{__package__}.{name}".rpartition(".")
    return getattr(import_module(module), function)


def format_of(path: Path) -> Format | None:
    """Return the format that goes with the file's name. The content is never looked at."""
    name = f"{path.name}/" if path.is_dir() else path.name.lower().removesuffix(".template")
    for each in _ALL:
        if any(fnmatchcase(name, pattern) for pattern in each.file_names):
            return each
    return None


def _unusable(name: str, verb: str, usable: tuple[str, ...]) -> WildfilterError:
    listing = f"these can be {verb}: {', '.join(usable)}"
    if name in FORMATS:
        return WildfilterError(f"the format {name} cannot be {verb}; {listing}")
    guesses = [each for each in usable if name.lower() in FORMATS[each].also_for]
    guesses += [each for each in usable if each.startswith(name)] + get_close_matches(name, usable)
    advice = f" (did you mean {guesses[0]}?)" if guesses else f"; {listing}"
    return WildfilterError(f"unknown format '{name}'{advice}")
