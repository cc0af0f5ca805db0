"""Every format, with its options and the names of its files. Its code loads when first needed."""

from difflib import get_close_matches
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from typing import Any

from wildfilter.base.errors import WildfilterError
from wildfilter.formats import signs
from wildfilter.formats.format import FOLDER, Format, Option

KINDS = ("link", "image", "file", "embed")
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
    signs=signs.EXPRESSION,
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
    signs=signs.PROJECT,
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
        signs=signs.NUTCH_REGEX,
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
        signs=signs.NUTCH_AUTOMATON,
    ),
    Format(
        "nutch-suffix",
        "Nutch's suffix filter",
        read="nutch.suffix.read",
        write="nutch.suffix.write",
        add="nutch.adding.add_to_list",
        only_rules=True,
        file_names=("suffix-urlfilter.txt",),
        signs=signs.NUTCH_SUFFIX,
    ),
    Format(
        "nutch-prefix",
        "Nutch's prefix filter",
        read="nutch.prefix.read",
        write="nutch.prefix.write",
        add="nutch.adding.add_to_list",
        only_rules=True,
        file_names=("prefix-urlfilter.txt",),
        signs=signs.NUTCH_PREFIX,
    ),
    Format(
        "nutch-domain",
        "Nutch's domain filter",
        read="nutch.domain.read_allowlist",
        write="nutch.domain.write_allowlist",
        add="nutch.adding.add_to_list",
        only_rules=True,
        file_names=("domain-urlfilter.txt",),
        signs=signs.NUTCH_DOMAIN,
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
        signs=signs.NUTCH_FAST,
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
        signs=signs.NUTCH_CONF,
    ),
    Format(
        "stormcrawler",
        "StormCrawler's regex filter",
        read="stormcrawler.regex.read",
        write="stormcrawler.regex.write",
        add="common.rule_adding.add",
        only_rules=True,
        write_options=(_OPTIMIZE,),
        signs=signs.STORMCRAWLER,
    ),
    Format(
        "stormcrawler-json",
        "StormCrawler's chain of filters",
        read="stormcrawler.chain.read",
        add="common.rule_adding.add_to_stormcrawler",
        file_names=("urlfilters.json",),
        read_options=(_WITHOUT,),
        signs=signs.STORMCRAWLER_JSON,
    ),
    Format(
        "httrack",
        "HTTrack's scan rules",
        read="httrack.rules.read",
        write="httrack.writer.write",
        add="httrack.adding.add",
        reach="own",
        only_rules=True,
        signs=signs.HTTRACK,
    ),
    Format(
        "httrack-project",
        "an HTTrack project's rules and start URLs",
        read="httrack.project.read",
        add="httrack.adding.add_to_project",
        file_names=("winprofile.ini", "doit.log"),
        signs=signs.HTTRACK_PROJECT,
    ),
    Format(
        "robots",
        "robots.txt, for one agent",
        read="robots.reader.read",
        only_rules=True,
        file_names=("robots.txt",),
        read_options=(_AGENT,),
        signs=signs.ROBOTS,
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
        signs=signs.IGNORE_LIST,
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
        is_program=True,
        read_options=(_SPIDER, _WITHOUT),
        signs=signs.SCRAPY,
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
        signs=signs.WGET,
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
        signs=signs.BROWSERTRIX,
    ),
    Format(
        "command",
        "a wget, httrack, Browsertrix, zimit or curl command",
        read="command.script.read",
        add="command.script.add",
        file_names=("*.sh",),
        shares_names=True,
        is_program=True,
        read_options=(_WITHOUT,),
        signs=signs.COMMAND,
    ),
    Format(
        "firecrawl",
        "the JSON of a Firecrawl crawl request",
        read="firecrawl.reader.read",
        write="firecrawl.writer.write",
        other_settings=r'^\s*"(?:url|limit|scrapeOptions|webhook|delay)":.*|\A\s*\{.*"url":.*',
        has_depth=True,
        reach="own",
        signs=signs.FIRECRAWL,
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
        signs=signs.HERITRIX,
    ),
    Format(
        "surt",
        "a list of SURT prefixes",
        read="heritrix.surts.read",
        only_rules=True,
        signs=signs.SURT,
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
