"""The filters that are measured, each beside the loop that people write today."""

import fnmatch
import gzip
import os
import random
import re
import string
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import wildfilter

CORPUS = os.environ.get("WILDFILTER_CORPUS")
_SUFFIXES = ["gif", "jpg", "png", "css", "js", "ico", "zip", "exe", "mov", "pdf"]


@dataclass(frozen=True)
class Workload:
    name: str
    scope: wildfilter.Filter
    loop: Callable[[str], bool]
    rules: str  # what Nutch would be given: a rule for each pattern


def _lines(name: str, generate: Callable[[random.Random], str], count: int) -> list[str]:
    """From the corpus, shuffled. Without one, they are made up."""
    chance = random.Random(0)
    if CORPUS:
        lines = gzip.decompress(Path(CORPUS, name).read_bytes()).decode().split("\n")[:-1]
    else:
        lines = [generate(chance) for _ in range(count)]
    chance.shuffle(lines)
    return "\n".join(lines).split("\n")  # in memory in the order of reading, as a stream's are


def _word(chance: random.Random) -> str:
    return "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 12)))


@cache
def _domains() -> list[str]:
    return _lines("corpus/domains.txt.gz", lambda c: _word(c) + c.choice([".com", ".org"]), 36_000)


def _url(chance: random.Random) -> str:
    path = "/".join(_word(chance) for _ in range(chance.randint(1, 5)))
    ending = chance.choice(["", "", "/", ".html", ".html", ".png", "?page=2"])
    return f"https://www.{chance.choice(_domains())}/{path}{ending}"


@cache
def urls() -> list[str]:
    return _lines("corpus/urls.txt.gz", _url, 100_000)


def names(count: int) -> list[str]:
    """The domains, and when those run out, the same with a number in front."""
    known = _domains()
    return [f"{at // len(known) or ''}{known[at % len(known)]}" for at in range(count)]


def stock_rules() -> str:
    if CORPUS:
        return Path(CORPUS, "nutch/upstream/conf/regex-urlfilter.txt.template").read_text()
    endings, loop = "|".join(_SUFFIXES), r".*(/[^/]+)(?:/[^/]+\1){2}/"  # rules of the same kinds
    return f"-^(?:ftp|mailto):\n-(?i)\\.(?:{endings})$\n-[?=@]\n-{loop}\n+.\n"


def site_rules(count: int) -> str:
    return "".join(rf"+^https?://([a-z0-9-]+\.)*{re.escape(n)}/" + "\n" for n in names(count))


def mixed_site_rules(count: int) -> str:
    """A Nutch file that accepts and rejects sites and their folders, and rejects all else."""
    shapes = [
        r"+^https?://([a-z0-9-]+\.)*{}/",
        r"-^https?://(www\.)?{}/private/",
        r"+^https?://www\.{}/(news|blog)/",
        r"-^https?://([a-z0-9-]+\.)*{}/",
    ]
    rules = (shapes[at % 4].format(re.escape(name)) for at, name in enumerate(names(count)))
    return "\n".join([*rules, "-.\n"])


def pattern_list(count: int) -> str:
    sites = " or ".join(f"*://*.{name}/*" for name in names(count))
    return f"({sites}) and not ({' or '.join(f'*.{suffix}' for suffix in _SUFFIXES)})"


def _compiled(pattern: str) -> Callable[[str], object]:
    return re.compile(fnmatch.translate(pattern)).match


def _five_operands() -> Workload:
    patterns = ["*wikipedia.org*", "*.org/wiki*", "*.org/wiki/A*", "*.html", "*.htm"]
    scope = wildfilter.parse("{} and not ({} and not {}) and ({} or {})".format(*patterns))
    a, b, c, d, e = map(_compiled, patterns)

    def loop(url: str) -> bool:
        return bool(a(url) and not (b(url) and not c(url)) and (d(url) or e(url)))

    return Workload("A five-operand expression", scope, loop, scope.dumps("nutch-regex"))


def _rule_file(name: str, text: str) -> Workload:
    lines = [line for line in text.split("\n") if line.startswith(("+", "-"))]
    rules = [(line[0] == "+", re.compile(line[1:]).search) for line in lines]

    def loop(url: str) -> bool:
        for accept, search in rules:
            if search(url):
                return accept
        return False

    return Workload(name, wildfilter.loads(text, "nutch-regex"), loop, text)


def _patterns(count: int) -> Workload:
    sites = [_compiled(f"*://*.{name}/*") for name in names(count)]
    suffixes = [_compiled(f"*.{suffix}") for suffix in _SUFFIXES]

    def loop(url: str) -> bool:
        return any(match(url) for match in sites) and not any(match(url) for match in suffixes)

    rules = [rf"-\.{suffix}$" for suffix in _SUFFIXES]
    rules += [rf"+://.*\.{re.escape(name)}/" for name in names(count)]
    name = f"{count:,} `*://*.NAME/*`, and not 10 suffixes"
    return Workload(name, wildfilter.parse(pattern_list(count)), loop, "\n".join(rules))


def workloads() -> list[Workload]:
    return [
        _five_operands(),
        _rule_file("Nutch's stock regex file", stock_rules()),
        _rule_file(r"1,000 rules `+^https?://([a-z0-9-]+\.)*NAME/`", site_rules(1000)),
        _patterns(10_000),
    ]
