"""IPv4 ranges and international names, in each evaluator and writer."""

import random
import re
from ipaddress import IPv4Address, IPv4Network

import pytest

import wildfilter
from wildfilter import parse, sites

LISTED = [
    "http://10.1.2.3/",
    "https://u@10.255.255.255.:8080/a",
    "http://172.31.0.9",
    "https://bücher.example/",
    "https://www.BÜCHER.example/",
    "https://xn--bcher-kva.example/",
    "https://xn--mnchen-3ya.example/",
]
UNLISTED = [
    *("http://11.0.0.0/8", "http://172.32.0.0/", "http://10.1.2.256/", "http://10.01.2.3/"),
    *("http://10.1.2.3.example.com/", "http://a.10.1.2.3/", "http://10.1.2/", "10.1.2.3"),
    *("http://10.1.2.3@example.com/", "https://bucher.example/"),
]
ENTRIES = ["10.0.0.0/8", "172.16.0.0/12", "xn--bcher-kva.example", "münchen.example"]


@pytest.mark.parametrize("padding", [0, 100_001])
def test_each_evaluator(padding):
    arrow = pytest.importorskip("pyarrow", reason="needs pyarrow")
    scope = sites([*(f"n{at}.net" for at in range(padding)), *ENTRIES])
    urls, verdicts = LISTED + UNLISTED, [True] * len(LISTED) + [False] * len(UNLISTED)
    assert list(map(scope.matches, urls)) == verdicts
    assert scope.mask(arrow.array(urls * 200)).to_pylist() == verdicts * 200
    entries = [scope.explain(url).operands[0].entry.text for url in LISTED]
    assert entries == [ENTRIES[at] for at in (0, 0, 1, 2, 2, 2, 3)]


def test_a_packed_punycode_name_covers_its_unicode_spelling():
    names = [f"n{at}.net" for at in range(120_000)]
    scope = sites([*names, "xn--bcher-kva.example", *names])
    assert scope.matches("https://www.bücher.example/")
    assert not scope.matches("https://böcher.example/")


def test_ranges_agree_with_ipaddress():
    chance = random.Random(1)
    for length in range(33):
        network = IPv4Network((chance.getrandbits(32), length), strict=False)
        scope = parse(f"site:{network}")
        pattern = re.compile(scope.to_regex())
        ends = [int(network[at]) + step for at in (0, -1) for step in (-1, 0, 1)]
        near = [ends[1] ^ chance.getrandbits(chance.randint(1, 32)) for _ in range(60)]
        for address in (IPv4Address(number % 2**32) for number in ends + near):
            url = f"http://{address}/"
            assert scope.matches(url) == bool(pattern.search(url)) == (address in network)


def test_java_reads_an_export_alike(java):
    text = parse("site:" + ",".join(ENTRIES)).dumps("nutch-regex")
    verdicts = java.verdicts("regex-file", text, LISTED + UNLISTED)
    assert verdicts == [True] * len(LISTED) + [False] * len(UNLISTED)


def test_an_exception_acts_on_a_range():
    scope = sites(["10.0.0.0/8", "@@||10.0.0.7^"])
    for each in (scope, parse(str(scope))):
        assert (each.matches("http://10.0.0.6/"), each.matches("http://10.0.0.7/")) == (True, False)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("site:10.0.0.0/8", "site:10.0.0.0/9,10.128.0.0/9"),
        ("site:xn--bcher-kva.example", "site:bücher.example"),
    ],
)
def test_proofs(left, right):
    assert wildfilter.compare(parse(left), parse(right)).relation == "equivalent"
    assert wildfilter.compare(parse(left), parse("site:10.0.0.0/9")).relation != "equivalent"


@pytest.mark.parametrize("item", [*ENTRIES, r"10.0.0.0/\8", "10.0.0.1/2024", "xn--a.xn--.xn--ab-"])
def test_an_entry_is_printed_as_written(item):
    assert parse(f"site:{item}").dumps("wildfilter").strip() == f"site:{item}"


def test_a_number_that_is_no_prefix_length_stays_a_path():
    assert parse("site:10.0.0.1/2024").matches("http://10.0.0.1/2024/a")
    assert parse(r"site:10.0.0.0/\8").matches("http://10.0.0.0/8/a")


def test_another_programs_punycode_name_keeps_its_one_spelling():
    scope = wildfilter.loads("Domain xn--bcher-kva.de\n  DenyPath .*\n", "nutch-fast")
    copy = parse(scope.dumps("wildfilter"))
    for url in ("http://bücher.de/", "http://a.xn--bcher-kva.de/"):
        assert copy.matches(url) == scope.matches(url) == ("ü" in url)


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        ("10.1.2.3/8", r"host bits set.* 10\.0\.0\.0/8"),
        ("[2001:db8::]/32", "IPv6 range"),
        *((each, "not an IPv4 range") for each in ("10.0.0.0/33", "10/8", "10.0.0.1-10.0.0.9")),
    ],
)
def test_a_bad_range_is_refused_by_name(item, reason):
    with pytest.raises(wildfilter.ParseError, match=reason):
        parse(f"site:{item}")
    with pytest.raises(wildfilter.ParseError, match=reason):
        sites(["a.com", item])
