"""The decider's indexes and its search for entries, against the plain evaluation."""

import pytest

import wildfilter
from wildfilter.api.filter import node_of
from wildfilter.engine.explaining.decider import compile_decider
from wildfilter.engine.explaining.entries import ListEntry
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


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_entry_has_its_line_whether_searched_for_or_indexed(write, line_end):
    lines = ["# sites", *(f"0.0.0.0 {name} # why" for name in NAMES), NAMES[-1]]
    write("list.txt", line_end.join(lines))
    node = node_of(wildfilter.load(write("a.wf", "not site:@list.txt and not *.gif")))
    decide = compile_decider(node, entries=True)
    for line, name in enumerate(NAMES, 2):
        decision = decide(f"https://www.{name}/")
        assert (decision.accepted, decision.cause) == (False, "site:@list.txt")
        assert (decision.entry.text, decision.entry.line) == (f"0.0.0.0 {name}", line)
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
