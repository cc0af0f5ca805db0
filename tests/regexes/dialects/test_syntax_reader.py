"""Each syntax means what it does in its own engine, and what we write in it reads back."""

import json
import random
import re
import subprocess
import warnings

import pytest
import regex

import wildfilter
from wildfilter.base.errors import RegexError, UnsupportedRegex
from wildfilter.base.source import Source
from wildfilter.language.regexes import read_regex
from wildfilter.linting.runner import lint_node
from wildfilter.model.nodes import Operand
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.dialects.javascript import write_javascript
from wildfilter.regexes.dialects.syntax_reader import read_syntax
from wildfilter.regexes.simplify import canonical

PIECES = r"""a a b b d k 1 - / . . ^ $ | * + ? *? ++ {2} {1,2} {,2} { } ] ( ) (a) (a|b) (?:a|1) (b)?
\1 \d \D \w \W \s \b \B \A \z \Z \. \- \x61 \x{62} \u0061 \p{L} \< \> \0 \Qa.\E [ab] [^a] []a] [^]
[a-d] [\d] [\w-] [\d-a] [a&&b] [[:digit:]] [[a] [\]] (?=a) (?!b) (?<=a) (?<!a|b) (?i) (?i:K) (?s)
(?<n>a) (?P<n>b) (?P=n) \k<n> (?>a+) (?=(a+))\1""".split()  # noqa: SIM905
NODE = """
const [patterns, texts] = JSON.parse(require("fs").readFileSync(0));
console.log(JSON.stringify(patterns.map(pattern => {
  try { return texts.map(text => RegExp(pattern).test(text)) } catch { return null }
})));
"""


def cases(syntax, count, beyond_ascii=""):
    """Random texts, and for each random pattern that we read, whether it is found in each."""
    rng = random.Random(syntax)
    letters = "aaabbdkKAz1-/. \\]{}p" + beyond_ascii
    texts = ["".join(rng.choices(letters, k=rng.randint(1, 4))) for _ in range(300)]
    verdicts = {}
    for _ in range(count):
        pattern = "".join(rng.choices(PIECES, k=rng.randint(1, 4)))
        try:
            tree = read_syntax(pattern, syntax)
        except UnsupportedRegex:
            continue
        except RegexError:
            verdicts[pattern] = None
        else:
            search = regex.compile(writer.write(tree, writer.PYTHON)).search
            verdicts[pattern] = [bool(search(text)) for text in texts]
    assert sum(any(each or ()) for each in verdicts.values()) > count / 8
    return texts, verdicts


def test_javascript_agrees_with_node(program):
    texts, verdicts = cases("javascript", 1500, "é٣\n\x85\xa0")
    given = json.dumps([list(verdicts), texts]).encode()
    answers = json.loads(subprocess.check_output([program("node"), "-e", NODE], input=given))
    assert [p for p, answer in zip(verdicts, answers, strict=True) if verdicts[p] != answer] == []


def test_python_agrees_with_re():
    texts, verdicts = cases("python", 300, "é٣\n\x85\u212a😀")

    def answer(pattern):
        pattern = pattern.replace(r"\z", r"\y")  # only Python 3.14 knows \z, so we refuse it
        with warnings.catch_warnings(action="ignore"):
            try:
                return [bool(re.search(pattern, text)) for text in texts]
            except re.error:
                return None

    assert [pattern for pattern in verdicts if verdicts[pattern] != answer(pattern)] == []


@pytest.mark.parametrize(("syntax", "flag"), [("posix", "-E"), ("pcre", "-P")])
def test_agrees_with_grep(program, syntax, flag):
    texts, verdicts = cases(syntax, 400)

    def answer(pattern):
        command = [program("grep"), flag, "-n", "-e", pattern]
        done = subprocess.run(
            command, input="\n".join(texts), text=True, capture_output=True, env={"LC_ALL": "C"}
        )
        found = {int(line.partition(":")[0]) - 1 for line in done.stdout.splitlines()}
        return None if done.returncode > 1 else [at in found for at in range(len(texts))]

    # grep -E forgives a stray quantifier or brace, which the regcomp that wget calls does not.
    judged = [pattern for pattern in verdicts if verdicts[pattern] or syntax == "pcre"]
    assert [pattern for pattern in judged if verdicts[pattern] != answer(pattern)] == []


@pytest.mark.parametrize(
    "java", [r"a.b", r"(?i)ab", r"(?>a+)1", r"x[^/]y", r"😀[😀-😎é]", r"^(?>a|b)(c+)/\1", r"a.*b"]
)
def test_written_javascript_reads_back(java):
    tree = canonical(read_java(java))
    assert canonical(read_syntax(write_javascript(tree), "javascript")) == tree


@pytest.mark.parametrize(
    "expression", [r're:"é.$|z"', "ext:pdf", "site:a.com", "repeats > 2", "depth > 2"]
)
def test_written_pcre_reads_back(expression):
    written = wildfilter.parse(expression).translate("wget").text
    pattern = written.splitlines()[-1].partition(" = ")[2]
    search = regex.compile(writer.write(read_syntax(pattern, "pcre"), writer.PYTHON)).search
    for url in ("http://a.com/é😀", "http://b.com/a/a/a/b.PDF?x", "http://a.com.b/a.pdf/"):
        assert bool(search(url)) == wildfilter.parse(expression).matches(url)


@pytest.mark.parametrize(
    ("syntax", "pattern", "named"),
    [
        ("javascript", r"(a)?\1", "may be unset"),
        ("javascript", r"\ud83d", "surrogate"),
        ("python", r"(?x)a", r"\(\?x\)"),
        ("posix", "[[=a=]]", "=a="),
        ("pcre", r"a\Kb", "K"),
        ("pcre", "[é]", "apart"),
    ],
)
def test_refuses_by_name(syntax, pattern, named):
    with pytest.raises(UnsupportedRegex, match=named):
        read_syntax(pattern, syntax)


def test_only_text_that_means_the_same_in_java_is_kept_as_java():
    assert read_regex(Source("x", r"a\.b").whole, syntax="posix").java == r"a\.b"
    assert read_regex(Source("x", r"a\d").whole, syntax="posix").java is None


@pytest.mark.parametrize("syntax", ["javascript", "python", "posix", "pcre"])
def test_lint_checks_every_syntax(syntax):
    span = Source("x", r"^https://example.com/[gif|png]$").whole
    findings = lint_node(Operand(read_regex(span, syntax=syntax), span=span), [], 10_000)
    assert {"unescaped-dot", "literal-choice"} <= {each.code for each in findings}
