"""The decider's indexes and its search for entries, against the plain evaluation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wildfilter
from tests.support import reference
from tests.support.strategies import any_texts, expressions
from wildfilter.api.filter import node_of
from wildfilter.engine.explaining import list_entries
from wildfilter.engine.explaining.decider import compile_decider
from wildfilter.engine.explaining.list_entries import ListEntry
from wildfilter.engine.explaining.outcome import deciding, outcome_of
from wildfilter.engine.matching.reference import evaluate

NAMES = [f"site{number}.com" for number in range(40)]
URLS = [
    *(
        f"https://{start}{name}{end}"
        for name in NAMES
        for start, end in [("", "/"), ("WWW.", "/a1")]
    ),
    *("https://other.org/", "https://site1.com.other.org/a", "http://a.site3.com/b", "no URL", ""),
]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("nutch-domain", "\n".join(["www.site2.com", *NAMES[::2], "org", "site4.com"])),
        ("nutch-fast", "".join(f"Domain {name}\n  DenyPath /a[0-9]\n" for name in NAMES)),
        ("nutch-regex", "".join(f"{'+-'[at % 2]}{name}/a\n" for at, name in enumerate(NAMES))),
    ],
)
def test_the_first_matching_rule_of_a_long_list_decides(format, text):
    node = node_of(wildfilter.loads(text, format=format))
    decide = compile_decider(node)
    for url in URLS:
        first = next((rule for rule in node.rules if evaluate(rule.when, url)), node)
        assert (decide(url).span, decide(url).accepted) == (first.span, evaluate(node, url))
    assert len({decide(url) for url in URLS}) > 15


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(expressions(maximum=3), min_size=2, max_size=14), st.booleans(), any_texts)
def test_a_decision_is_the_operand_or_group_that_the_explanation_finds(parts, entries, urls):
    for join in ("and", "or"):
        node = node_of(wildfilter.parse(reference.written((join, *parts))))
        decide = compile_decider(node, entries=entries)
        for url in urls:
            whole = cause = outcome_of(node, url)
            while len(forcing := deciding(cause)) == 1:
                cause = forcing[0]
            assert (decide(url).accepted, decide(url).span) == (whole.value, cause.node.span)


@pytest.mark.parametrize(
    ("url", "accepted", "cause"),
    [
        ("http://a.org/x.gif", False, "*.gif"),
        ("http://a.org/tmp", False, "line 1 (-tmp)"),
        ("ftp://a.org/\u00e9", False, "no rule matched"),
        ("http://b.org/", False, "not site:a.org"),
        ("http://a.org/\u00e9", True, "all of not *.gif, <string> and site:a.org"),
    ],
)
def test_operands_and_rule_lists_decide_in_their_order(url, accepted, cause):
    rules = wildfilter.loads("-tmp\n+^http\n", "nutch-regex")
    scope = wildfilter.parse("not *.gif") & rules & wildfilter.parse("site:a.org")
    decision = compile_decider(node_of(scope))(url)
    assert (decision.accepted, decision.cause) == (accepted, cause)


@pytest.mark.parametrize("is_long", [False, True])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("layout", ["{}", "0.0.0.0 {}", "||{}^", "{} # why"])
def test_each_entry_has_its_line_whether_searched_for_or_indexed(
    write, monkeypatch, layout, line_end, is_long
):
    if is_long:
        monkeypatch.setattr(list_entries, "_LONG", 0)
    text = line_end.join(["", *map(layout.format, [*NAMES, NAMES[-1]])])
    write("list.txt", text)
    node = node_of(wildfilter.load(write("a.wf", "not site:@list.txt and not *.gif")))
    decide = compile_decider(node, entries=True)
    for name in NAMES:
        entry = layout.format(name)
        line = text.splitlines().index(entry) + 1
        decision = decide(f"https://www.{name}/")
        assert (decision.accepted, decision.cause) == (False, "site:@list.txt")
        assert (decision.entry.text, decision.entry.line) == (entry.removesuffix(" # why"), line)
    assert decide("https://other.org/a.gif").entry is None


@pytest.mark.parametrize(
    ("url", "accepted", "text", "line"),
    [
        ("https://x.a.com/", True, "a.com", 1),
        ("https://b.a.com/docs/1", True, "b.a.com/docs", 2),
        ("https://b.a.com/blog", True, "a.com", 1),
        ("https://ok.a.com/", False, "@@||ok.a.com^", 3),
        ("http://10.1.2.3/", True, "10.0.0.0/8", 4),
    ],
)
def test_the_longest_entry_or_its_exception_decides(write, url, accepted, text, line):
    write("list.txt", "a.com\nb.a.com/docs\n@@||ok.a.com^\n10.0.0.0/8\n")
    node = node_of(wildfilter.load(write("a.wf", "site:@list.txt")))
    decision = compile_decider(node, entries=True)(url)
    assert (decision.accepted, decision.entry) == (accepted, ListEntry(text, "list.txt", line))
