"""Which rule a comment belongs to."""

import pytest

from wildfilter.base.source import Source
from wildfilter.formats.documents import read_text
from wildfilter.model.comments import Comment, comment_on, rule_spans, with_comment


def read(text, format="nutch-regex"):
    return read_text(Source("<text>", text), format, {})


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_positions(line_end):
    text = "# 1\n\n# 2\na* # 3\n# 4\n\n# 5\nor site:b.org, # 6\n c.org\n# 7\n"
    attached = read(text.replace("\n", line_end), "wildfilter").attached
    assert [(each.position, each.rule and each.rule.line) for each in attached] == [
        *[("heading", None), ("above", 4), ("beside", 4)],
        *[("earlier", 8), ("above", 8), ("inside", 8), ("closing", None)],
    ]


@pytest.mark.parametrize(
    ("text", "block", "words"),
    [
        ("# title\n\n# a\n# b\n-x\n", "# a\n# b\n-x", "a b"),
        ("# MIT License\n# a\n-x\n", "# a\n-x", "a"),
        ("# no license pages\n-x\n", "# no license pages\n-x", "no license pages"),
        ("# a\n#-old\n-x\n", "# a\n#-old\n-x", "a"),
        ("# a\n-w\n-x\n", "-x", ""),
    ],
)
def test_the_last_rules_own_comment(text, block, words):
    document = read(text)
    *_, rule = rule_spans(document.node)
    assert with_comment(rule, document.attached).text == block
    assert comment_on(rule, document.attached) == words


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("<!-- ...and REJECT loops... -->", " REJECT loops"),
        ("<!-- ...android apps, a... b -->", " android apps, a... b"),
        ("# gif, png...", " gif, png..."),
    ],
)
def test_a_comment_from_a_running_sentence_stands_alone(text, line):
    assert Comment(Source("<text>", text).whole, "above").lines == [line]
