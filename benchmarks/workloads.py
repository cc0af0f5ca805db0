"""The filters that are measured, each beside the loop that people write today."""

import fnmatch
import gzip
import os
import random
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import wildfilter

_SUFFIXES = ["gif", "jpg", "png", "css", "js", "ico", "zip", "exe", "mov", "pdf"]


@dataclass(frozen=True)
class Workload:
    name: str
    scope: wildfilter.Filter
    loop: Callable[[str], bool]
    rules: str  # what Nutch would be given: a rule for each pattern
    floor: int
    aim: int


def corpus(name: str) -> Path:
    if not os.environ.get("WILDFILTER_CORPUS"):
        sys.exit("Set WILDFILTER_CORPUS to the folder that docs/contributing.md describes.")
    return Path(os.environ["WILDFILTER_CORPUS"], name)


def _shuffled(name: str) -> list[str]:
    lines = gzip.decompress(corpus(name).read_bytes()).decode().split("\n")[:-1]
    random.Random(0).shuffle(lines)
    return "\n".join(lines).split("\n")  # in memory in the order of reading, as a stream's are


@cache
def urls() -> list[str]:
    return _shuffled("corpus/urls.txt.gz")


def names(count: int) -> list[str]:
    """Real domains, and when those run out, the same with a number in front."""
    real = _shuffled("corpus/domains.txt.gz")
    return [f"{at // len(real) or ''}{real[at % len(real)]}" for at in range(count)]


def stock_rules() -> str:
    return corpus("nutch/upstream/conf/regex-urlfilter.txt.template").read_text()


def site_rules(count: int) -> str:
    return "".join(rf"+^https?://([a-z0-9-]+\.)*{re.escape(n)}/" + "\n" for n in names(count))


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

    return Workload("A five-operand expression", scope, loop, scope.dumps("nutch-regex"), 5, 10)


def _rule_file(name: str, text: str, floor: int, aim: int) -> Workload:
    lines = [line for line in text.split("\n") if line.startswith(("+", "-"))]
    rules = [(line[0] == "+", re.compile(line[1:]).search) for line in lines]

    def loop(url: str) -> bool:
        for accept, search in rules:
            if search(url):
                return accept
        return False

    return Workload(name, wildfilter.loads(text, "nutch-regex"), loop, text, floor, aim)


def _patterns(count: int) -> Workload:
    sites = [_compiled(f"*://*.{name}/*") for name in names(count)]
    suffixes = [_compiled(f"*.{suffix}") for suffix in _SUFFIXES]

    def loop(url: str) -> bool:
        return any(match(url) for match in sites) and not any(match(url) for match in suffixes)

    rules = [rf"-\.{suffix}$" for suffix in _SUFFIXES]
    rules += [rf"+://.*\.{re.escape(name)}/" for name in names(count)]
    name = f"{count:,} `*://*.NAME/*`, and not 10 suffixes"
    return Workload(
        name, wildfilter.parse(pattern_list(count)), loop, "\n".join(rules), 3000, 10000
    )


def workloads() -> list[Workload]:
    return [
        _five_operands(),
        _rule_file("Nutch's stock regex file", stock_rules(), 15, 40),
        _rule_file(r"1,000 rules `+^https?://([a-z0-9-]+\.)*NAME/`", site_rules(1000), 100, 400),
        _patterns(10_000),
    ]
