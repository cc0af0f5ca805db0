"""Random filters, and URLs that have a fair chance of matching them."""

import itertools
import random
import re

from hypothesis import strategies as st

AWKWARD = ["'", '"', "#{", "${", "&", "<", " ", "é", "É", "%", "_", "\\", "(", "[", "$", "😀", "+"]
_WORDS = ["a", "b", "A", ".", "/", "?", "=", "#", ".gif", "a.com", "http://", "www.", ":"]
_NAMES = ["a.com", "b.a.com", "com", "b.org", "a.co.uk", "[::1]", "a-b.com"]
_HOSTS = [*_NAMES, "www.a.com", "A.com", "a.com.", "ba.com", "a.com.b.org", "", "é.com", "a", "a.."]


def _joined(words, maximum):
    return st.lists(st.sampled_from(words), max_size=maximum).map("".join)


def patterns(words):
    piece = st.sampled_from(["*", "*", "?"]).map(lambda wild: [wild])
    literal = st.sampled_from(words).map(lambda word: [[char] for char in word])
    pieces = st.lists(piece | literal, max_size=4).map(lambda parts: [p for q in parts for p in q])
    ends = st.sampled_from([["*"], ["*"], []])
    return st.tuples(ends, pieces, ends).map(lambda parts: [p for q in parts for p in q])


def operands(words=(*_WORDS, *_WORDS, *AWKWARD), terms=True, shorthand=True):
    rarely = st.sampled_from([False, False, True])
    pattern = st.tuples(st.just("url"), patterns(words), rarely)
    if not terms:
        return pattern
    kinds = [
        pattern,
        pattern,
        st.tuples(st.sampled_from(["host", "path", "query"]), patterns(words), rarely),
        st.tuples(st.just("site"), st.lists(st.sampled_from(_NAMES), min_size=1, max_size=2)),
        st.tuples(
            st.just("ext"), st.lists(st.sampled_from(["gif", "A", "a.b"]), min_size=1, max_size=2)
        ),
    ]
    if shorthand:
        kinds.append(shorthand_terms)
    return st.one_of(kinds)


_COMPARISONS = st.sampled_from(["<", "<=", ">", ">="])
_SITE_PATHS = ["a.com/a", "a.com/a/", "b.a.com/a/b", "a.com/A", "com/a.b", "b.org", "[::1]/a"]
_name_patterns = st.lists(st.sampled_from(["*", "?", ["a"], ["B"], ["_"]]), min_size=1, max_size=4)
_value_patterns = st.lists(st.sampled_from(["*", "?", ["1"], ["B"], ["="]]), max_size=3)
_pair_patterns = st.builds(
    lambda name, value: [*name, ["="], *value], _name_patterns, _value_patterns
)
#: The terms that are shorthand for a formula.
shorthand_terms = st.one_of(
    st.tuples(
        st.just("measure"),
        st.sampled_from(["depth", "params", "repeats"]),
        _COMPARISONS,
        st.integers(0, 3),
    ),
    st.tuples(st.just("measure"), st.just("length"), _COMPARISONS, st.integers(0, 30)),
    st.tuples(st.just("has"), st.lists(_name_patterns | _pair_patterns, min_size=1, max_size=2)),
    st.tuples(st.just("site"), st.lists(st.sampled_from(_SITE_PATHS), min_size=1, max_size=3)),
)


def expressions(leaves=None, maximum=8):
    def combine(inner):
        parts = st.lists(inner, min_size=2, max_size=3)
        joined = st.tuples(st.sampled_from(["and", "or"]), parts).map(lambda e: (e[0], *e[1]))
        return joined | st.tuples(st.just("not"), inner)

    return st.recursive(operands() if leaves is None else leaves, combine, max_leaves=maximum)


def _batches(size, make):
    """Lists of texts that `make` builds from one drawn seed.

    Drawing each piece through Hypothesis would cost more than most tests do. The price is that a
    failure shrinks its filter only, and not these texts.
    """

    def batch(seed):
        chance = random.Random(seed)
        return [make(chance) for _ in range(size)]

    return st.binary(min_size=8, max_size=8).map(batch)


def _some(chance, words, maximum):
    return "".join(chance.choices(words, k=chance.randint(0, maximum)))


def _plain_url(chance):
    tail = _some(chance, [*_WORDS, *_WORDS, ".GIF", *AWKWARD], 6)
    if tail and chance.random() < 0.5:
        return tail
    schemes = ["http://", "https://", "HTTP://", "ftp://u:p@", "http://a.com@", "//"]
    after_host = ["", "/", "/", "/", ":80/", "?", "\\"]
    return "".join(map(chance.choice, [schemes, _HOSTS, after_host])) + tail


def _any_text(chance):
    start = _plain_url(chance) if chance.random() < 0.9 else ""
    return start + _some(chance, ["\n", "\r", "\u2028", "\x00", "a", "/"], 2)


def _structured_url(chance):
    starts = ["http://a.com", "https://B.a.com.:8", "http://[::1]", "http://b.org", "a"]
    path = _some(chance, ["/a", "/a", "/b", "/", "/A", "/a.b", "/ab", "/😀", "\\"], 6)
    query = _some(chance, ["a", "b", "A", "_", "&", "&", "&a", "=", "/a", "😀", "#"], 7)
    return chance.choice(starts) + path + chance.choice(["", "?", "?", "?", "#"]) + query


def _normal_url(chance):
    schemes = ["http://", "https://", "ftp://u@"]
    hosts = ["a.com", "b.a.com", "c.b.a.com", "ba.com", "b.org", "a.co.uk", "com", "a"]
    tail = _some(chance, [*_WORDS, ".GIF", "&", "'", "%41", "_"], 6)
    return "".join(map(chance.choice, [schemes, hosts, ["/", "/", ":81/"]])) + tail


#: With enough segments and parameters for the shorthand terms to tell them apart.
structured_urls = _batches(12, _structured_url)
#: Text without control characters, much of it no well-formed URL.
plain_urls = _batches(12, _plain_url)
any_texts = _batches(12, _any_text)
#: Well-formed URLs as a crawler's normaliser leaves them.
normal_urls = _batches(12, _normal_url)

_ATOMS = [
    *"aabb/A.é😀- ^$", r"\.", r"\d", r"\w", r"\W", r"\s", "[ab]", "[^a]", "[a-c&&[^b]]", r"[\w-]",
    r"\p{Alpha}", r"\p{L}", r"\p{Upper}", r"\Qa.\E", r"\x41", r"\n", r"\R", r"\h", "[[:a:]]",
    r"\b", r"\B", r"\A", r"\z", r"\Z", r"\1", r"\2", "(?i)", "(?-i)", "(?s)", "(?m)", "(?x)",
]  # fmt: skip
_REPEATS = ["?", "*", "+", "{2}", "{0,2}", "{1,}", "??", "*?", "+?", "?+", "*+", "++", "{1,2}+"]
_GROUPS = ["(", "(", "(?:", "(?i:", "(?>", "(?=", "(?!", "(?<=", "(?<!"]


def regexes_of(atoms, groups, repeats):
    def combine(inner):
        grouped = st.tuples(st.sampled_from(groups), inner, st.just(")")).map("".join)
        repeated = st.tuples(grouped | st.sampled_from(atoms), st.sampled_from(repeats))
        several = st.lists(inner, min_size=2, max_size=4)
        return st.one_of(
            grouped, repeated.map("".join), several.map("".join), several.map("|".join)
        )

    return st.recursive(st.sampled_from(atoms), combine, max_leaves=8)


java_regexes = regexes_of(_ATOMS, _GROUPS, _REPEATS)
#: Mostly invalid: this tests which patterns are refused.
regex_soup = _joined(
    [*_ATOMS, *_REPEATS, *_GROUPS, *"))]][[{},|\\^&#1", "&&", "(?<n>", r"\k<n>"], 7
)
regex_subjects = _batches(20, lambda chance: _some(chance, [*"aaabbb//A.1é-_ \n\r", "😀"], 6))

_BRICS_ATOMS = [*"aab/.@#-^😀", r"\.", "[ab]", "[^a]", "[b-a]", "()", '"a."', "<1-12>", "<01-10>"]
brics_regexes = st.one_of(
    st.lists(regexes_of(_BRICS_ATOMS, ["(", "~("], _REPEATS), min_size=1, max_size=2).map("&".join),
    _joined([*_BRICS_ATOMS, *_REPEATS, *'(())~&|[]{}<>"\\,1'], 6),
)


_WELL_FORMED = re.compile(
    r"[A-Za-z][A-Za-z0-9]*://(?:[^/?#\\@]*@)?(?P<host>[^/?#\\@:\[\]]+|\[[0-9A-Fa-f:.]+\])"
    r"(?::[0-9]*)?(?:[/?#]|$)"
)


def well_formed(urls):
    """Keep the URLs on which a term's export to a crawler must be exact."""
    return [url for url in urls if _WELL_FORMED.match(url)]


def with_lower_case_host(urls):
    """Keep the well-formed URLs in ASCII whose host is in lower case."""
    hosts = ((url, _WELL_FORMED.match(url)["host"]) for url in well_formed(urls))
    return [url for url, host in hosts if url.isascii() and host == host.lower()]


def exact_on(expression, urls, keep=well_formed):
    """Keep the URLs on which the expression's export must be exact: all, if it has no term."""
    return keep(urls) if _has_term(expression) else urls


def _has_term(expression):
    if expression[0] in ("and", "or", "not"):
        return any(map(_has_term, expression[1:]))
    return expression[0] not in ("url", "query", "has")


def texts_over(alphabet, longest):
    lengths = range(1, longest + 1)
    return ["".join(chars) for n in lengths for chars in itertools.product(alphabet, repeat=n)]
