"""Imports are exact, and keep the author's comments and order."""

import random
import re
import statistics
from dataclasses import replace

import pytest
from hypothesis import settings

import wildfilter
from tests.support.data import NUTCH_HELP
from wildfilter.base.source import Source
from wildfilter.formats.documents import read_text
from wildfilter.formats.expression.writer import as_expression


def nutch(*lines):
    return wildfilter.loads("\n".join(lines), "nutch-regex")


def read(text, format="wildfilter"):
    document = read_text(Source("<text>", text), format, {}, None)
    assert not document.errors
    return document


def rewritten(text):
    document = read(text)
    return as_expression(document.node, document.attached)


def comments_in(text):
    return [comment.text.rstrip() for comment in read(text).comments]


def serious(scope):
    return [each.code for each in wildfilter.lint(scope) if each.severity != "note"]


def test_comments_stay_beside_their_rules():
    scope = nutch(
        *("# My crawl", "", "# other schemes", "-^(file|ftp):", "", "# docs", "+/docs/", "#+/old/"),
        *("# queries", "-[?*!@=]", "+^http://3g.163.com/", "# the rest", "-.", "+/late/", "# end"),
    )
    assert scope.dumps().splitlines() == [
        "# My crawl",
        "",
        "# other schemes",
        "not (file:* or ftp:*)",
        "",
        "and (",
        "  # docs",
        "  */docs/*",
        "  #+/old/",
        "  # queries",
        '  or (not re:"[?*!@=]" and re:"^http://3g.163.com/")',
        ")",
        "# the rest",
        "# no effect: +/late/",
        "# end",
    ]
    assert "#" not in str(scope)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("nutch-domain", "# 1\na.edu\nb.edu\n# 2\nc.com\n# 3\n"),
        ("nutch-suffix", "# 1\n+I\n.gif\n# 2\n.zip\n# 3\n"),
        ("nutch-fast", "# 1\nHost a.com\n  DenyPath ^/x # 2\n# 3\nDomain b.com\n  DenyPath .*\n"),
        ("robots", "# 1\nUser-agent: *\nDisallow: /a # 2\n# 3\nAllow: /a/b\n"),
        ("wget", "# 1\nreject = gif\n# 2\ndomains = a.com\n# 3\n"),
        ("browsertrix", "# 1\nexclude:\n  - /x # 2\nseeds:\n  # 3\n  - https://a.com/\n"),
        ("surt", "# 1\na.com\n# 2\n+http://(org,x,\n# 3\n"),
        ("ignore-list", "# 1\n/cal/\n# 2\n/x/\n# 3\n"),
        ("nutch-regex", "# 1\n+.\n# 2\n#-x\n# 3\n"),
    ],
)
def test_other_formats(format, text):
    translation = wildfilter.loads(text, format).translate("wildfilter")
    assert translation.proved
    assert re.findall(r"# (\d)", translation.text) == ["1", "2", "3"]


def test_a_comment_whose_rule_is_gone_heads_no_other():
    document = read("*a*\n# why\nor *b*\nor *c*")
    first, _, last = document.node.children
    node = replace(document.node, children=(first, last))
    assert as_expression(node, document.attached) == "*a*\n# why\n\nor *c*\n"


def test_a_comment_stays_text():
    document = read("# x\n*a*")
    [comment] = document.attached
    hostile = comment.span.holding("<!-- one\r  or *\n  \0\udcff\u2028or * -->")
    text = as_expression(document.node, [replace(comment, span=hostile)])
    assert text == "# one\n# or *\n# \\x00\\udcff\\u2028or *\n*a*\n"


@pytest.mark.parametrize("start", ["", "^http://"])
def test_hundreds_of_alternations(start):
    lines = [f"# {n}\n{'+-'[n % 2]}{start}/{n // 2}/{'a' * (1 - n % 2)}" for n in range(601)]
    scope = nutch(*lines)
    text = scope.dumps()
    assert comments_in(text) == [f"# {n}" for n in range(601)]
    copy, pick = wildfilter.parse(text), random.Random(1)
    for _ in range(500):
        url = "http://" + "".join(f"/{pick.randrange(310)}/{pick.choice('ab')}" for _ in range(2))
        assert copy.matches(url) == scope.matches(url)


RULES = [
    *("^(file|ftp|mailto):", r"^https://a\.com/", r"^https?://a\.com/", r"^https://a\.com/docs/"),
    *(
        r"\.(gif|jpg)$",
        r"\.(gif|png)$",
        "[?=]",
        "/(pub|publish)",
        "^http://",
        r"^https://b\.org/",
        ".",
    ),
]


def test_random_lists_are_exact_and_stay_clean():
    pick, clean, count = random.Random(2), 0, settings().max_examples
    for _ in range(count):
        lines = [pick.choice("+-") + rule for rule in pick.sample(RULES, pick.randint(2, 5))]
        scope = nutch(*lines)
        translation = scope.translate("wildfilter")
        assert translation.proved, lines
        if not serious(scope):
            clean += 1
            assert not serious(wildfilter.parse(translation.text)), (lines, translation.text)
    assert clean > count * 2 / 15


def test_leading_exclusions_may_be_precautions():
    assert not wildfilter.lint(wildfilter.parse(nutch("-" + RULES[0], "+" + RULES[1]).dumps()))
    assert serious(wildfilter.parse("not *.gif and not *a.gif and site:a.com")) == ["no-effect"]


def test_writing_an_expression_is_a_fixed_point():
    pick, numbers = random.Random(3), iter(range(10**6))

    def gap():
        return pick.choice([" "] * 6 + ["\n", "\n\n", " # {}\n", "\n# {}\n", "\n\n# {}\n\n"])

    def expression(depth):
        if not depth or pick.random() < 0.3:
            return pick.choice(["*a*", "b" * 40, f"site:a.com,{gap()}b.org", "not *c*"])
        parts = [expression(depth - 1) for _ in range(pick.randint(2, 3))]
        word = f"{gap()}{pick.choice(['and', 'or'])}{gap()}"
        return f"{pick.choice(['', 'not '])}({gap()}{word.join(parts)}{gap()})"

    for _ in range(2 * settings().max_examples):
        text = re.sub("{}", lambda _: str(next(numbers)), gap() + expression(3) + gap())
        once = rewritten(text)
        assert read(once).node == read(text).node
        assert comments_in(once) == comments_in(text)
        assert rewritten(once) == once


def test_real_nutch_files(real_regex_files):
    lines_per_rule = []
    for case in real_regex_files:
        path = case["path"]
        scope = wildfilter.load(path, "nutch-regex")
        original = path.read_text("utf-8", "replace").replace(NUTCH_HELP, "").splitlines()
        rules = sum(line.startswith(("+", "-")) for line in original)
        text = scope.dumps()
        kept = [each for each in comments_in(text) if not each.startswith("# no effect: ")]
        assert kept == [line.strip() for line in original if line.lstrip(" ").startswith("#")]
        copy = wildfilter.parse(text)
        assert [[url, copy.matches(url)] for url, _ in case["verdicts"]] == case["verdicts"]
        if rules < 30:
            assert scope.translate("wildfilter").proved
            assert serious(scope) or not serious(copy)
        code = [line for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
        lines_per_rule.append(len(code) / max(rules, 1))
    assert len(lines_per_rule) > 30
    assert statistics.median(lines_per_rule) <= 2
