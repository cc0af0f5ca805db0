"""Hidden filters over the corpus, found again from 30 wanted and 30 unwanted examples."""

import random
from statistics import mean
from urllib.parse import urlsplit

import pytest

import wildfilter
from wildfilter.language.printer import print_expression
from wildfilter.learning.candidates import candidates_of, operand_of
from wildfilter.learning.learner import fit
from wildfilter.model.nodes import operands_in

SHAPES = [
    *("{}", "not {}", "{} or {}", "{} and {}", "{} and not {}", "{} or {} or {}"),
    *("({} or {}) and not {}", "({} and {}) or {}", "{} and not ({} or {})"),
    *("({} or {}) and not ({} or {})", "({} and not {}) or ({} and {})"),
    *("({} or {} or {}) and not {}", "({} or {}) and ({} or {})"),
]
SUFFIXES = ["gov", "org", "de", "com", "edu", "ac.uk", "co.uk", "fr", "ch", "at", "net"]
EXTENSIONS = ["pdf", "html", "php", "js", "css", "jpg", "png", "gif"]


def random_operand(rng, urls):
    """Sites and folders come from a random URL, so common ones come up more often."""
    parts = [urlsplit(url) for url in rng.sample(urls, 200) if "[" not in url]
    deep = [each for each in parts if each.path.count("/") > 1 and each.hostname]
    deep = [each for each in deep if each.path.split("/")[1].replace("-", "").isalnum()]
    sites = [each.hostname.removeprefix("www.") for each in deep[:3]]
    folder = deep[0].path.split("/")[1]
    return rng.choice(
        [
            f"site:{sites[0]}",
            f"site:{','.join(sites)}",
            f"site:{rng.choice(SUFFIXES)}",
            f"site:{','.join(rng.sample(SUFFIXES, 2))}",
            f"site:{sites[0]}/{folder}",
            f"path:/{folder}/*",
            f"*/{folder}/*",
            f"ext:{','.join(rng.sample(EXTENSIONS, rng.randint(1, 3)))}",
            f"query has {rng.choice(['id', 'ver', 'v', 'url', 'page', 'q'])}",
            "https://*",
            "query:?*",
            f"depth {rng.choice('<>')} {rng.randint(2, 5)}",
        ]
    )


def trial(seed, urls):
    """The balanced accuracy on unseen URLs, the number of operands, and both filters."""
    rng = random.Random(seed)
    shape = SHAPES[seed % len(SHAPES)]
    while True:
        hidden = shape.format(*(random_operand(rng, urls) for _ in range(4)))
        accepted = set(wildfilter.parse(hidden).filter(urls))
        if 150 <= len(accepted) <= len(urls) - 150:
            break
    examples, unseen = {}, {}
    for sign in (True, False):
        side = [url for url in urls if (url in accepted) == sign]
        drawn = rng.sample(side, min(len(side), 2030))
        examples |= dict.fromkeys(drawn[:30], sign)
        unseen[sign] = drawn[30:]
    node = fit(examples).node
    text = print_expression(node)
    found = wildfilter.parse(text)
    accuracy = mean(mean(found.matches(url) == sign for url in unseen[sign]) for sign in unseen)
    return accuracy, len(list(operands_in(node))), hidden, text


def test_hidden_filters_are_found_again(corpus_urls):
    urls = list(dict.fromkeys(corpus_urls[::3]))
    trials = [trial(seed, urls) for seed in range(2 * len(SHAPES))]
    assert max(operands for _, operands, *_ in trials) <= 6
    assert mean(accuracy for accuracy, *_ in trials) >= 0.97, sorted(trials)[:3]


def test_a_printed_candidate_matches_the_examples_that_it_claims(corpus_urls):
    odd = ["a*b", "a,b", "(a)", 'a"b', "a\\b", "@a", "a:b=c!", "é", "%7E", "..", "or", "a[]"]
    urls = random.Random(0).sample(corpus_urls, 100)
    urls += [f"https://bücher.de/{text}/{n}.{text}?{text}={n}" for text in odd for n in (1, 2)]
    urls += ["http://10.0.0.1/a/b", "http://[::1]/a/b", "mailto:a@b.org", "HTTP://A.org./A/b.PDF"]
    for candidate in candidates_of(urls):
        text = print_expression(operand_of([candidate]))
        found = wildfilter.parse(text)
        assert sum(found.matches(url) << n for n, url in enumerate(urls)) == candidate.matched, text


def test_a_long_list_of_sites_is_found_when_each_has_examples():
    examples = {f"https://s{n}.org/{page}": n % 2 == 0 for n in range(80) for page in "abc"}
    learned = fit(examples)
    assert (learned.mistakes, learned.weak) == ((), ())
    assert len(list(operands_in(learned.node))) == 1


@pytest.mark.parametrize(("flipped", "allowed"), [(0, 0), (20, 21)])
def test_a_small_branch_survives_among_many_examples(corpus_urls, flipped, allowed):
    """Only one example calls for `ext:js`, and among wrong signs it looks like another."""
    hidden = wildfilter.parse("(site:gov or */wiki/*) and not ext:pdf,js")
    urls = list(dict.fromkeys(corpus_urls[:6000]))
    learned = fit({url: hidden.matches(url) != (n < flipped) for n, url in enumerate(urls)})
    assert len(learned.mistakes) <= allowed


def test_a_parameters_value_is_learned():
    page = "https://a.com/w?title=P{}&action={}".format
    wanted = [page(n, action) for n in range(5) for action in ("view", "raw", "render")]
    found = wildfilter.learn(wanted, [page(n, "edit") for n in range(5)])
    assert str(found.filter) == "not query has action=edit"
