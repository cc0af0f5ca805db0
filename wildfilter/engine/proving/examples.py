"""Finds the example URLs that findings, fixes and refusals show.

A guess is built from a pattern's own text, and is far cheaper than a proof. So `UrlFinder` tries
guesses first, and asks the prover only if the matcher confirms none of them.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving.probing import matches, url_regex
from wildfilter.engine.proving.prover import EditProver, Prover, Undecided, differing
from wildfilter.engine.proving.site_lists import lists_in
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.model import nodes
from wildfilter.model.as_regex import subject_tree
from wildfilter.model.blocklists.site_list import entries_of
from wildfilter.model.host_names import hosts_in, looks_like_host
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Malformed, normalisers_in, unchanged_by
from wildfilter.model.terms import Bound, QueryHas
from wildfilter.regexes.samples import sample

EXAMPLE_SITE = "https://example.com/"
#: A site that no rule names, so that only rules for all hosts apply to it.
UNNAMED_SITE = "https://host.invalid/"

_MAX_ITEMS = 3  # of a term's list, to guess from
_MIN_QUESTIONS = 20  # by default, one question may take this fraction of the steps
_NATURAL_URL = re.compile(r"https?://(?:[a-z0-9][a-z0-9-]*\.)+[a-z]{2,}/(?:[\w/-]|\w\.\w)*")


def sample_of(operand: nodes.Operand) -> str:
    """Spell out a short text for a regex or a wildcard pattern. Other operands give ""."""
    if isinstance(operand.test, nodes.Glob | nodes.Regex):
        return sample(subject_tree(operand.test), wildcard=".")
    return ""


def as_url(text: str, site: str = EXAMPLE_SITE) -> str:
    """Complete the start of a URL. A text that names no host goes below `site`."""
    if re.match(r"[a-z]+:", text):
        return text
    if text.startswith("://") or _starts_with_host(text):
        return "https://" + text.removeprefix("://")
    return site + text.removeprefix("/")


def _starts_with_host(text: str) -> bool:
    first = next(hosts_in(text), None)
    return first is not None and first.start() == 0


def typical_url(text: str) -> str:
    """Complete both ends of a URL: a parameter gets a value, and a host gets a path."""
    if re.match(r"[?&]|utm_|[\w-]+=", text):
        parameter = text.lstrip("?&")
        return f"{EXAMPLE_SITE}?{parameter}{'a' if '=' in parameter else 'a=1'}"
    if looks_like_host(name := text.partition("/")[0].lower()):
        return f"https://{text}" if text[len(name) :] else f"https://{text}/"
    return as_url(text)


def witness(node: Node) -> str | None:
    """Return a regex's sample, if that is a web URL and the regex matches it."""
    if (tree := url_regex(node)) is None:
        return None
    url = sample(tree, wildcard=".")
    is_url = url.startswith(("http://", "https://")) and url.isprintable()
    return url if is_url and matches(node, url) else None


def guesses(node: Node, sites: Sequence[str] = (EXAMPLE_SITE,)) -> Iterator[str]:
    """Yield URLs that the node may match. Where it names no host, they lie below the `sites`."""
    for text in chain.from_iterable(map(_texts, nodes.operands_in(node))):
        if _starts_with_host(name := text.lstrip(".")):
            text = name
        yield from dict.fromkeys(as_url(text, site) for site in sites if text.isprintable())


def _texts(operand: nodes.Operand) -> Iterator[str]:
    """Yield parts of URLs that probe the edges of what the operand matches."""
    for name, path in islice(entries_of(operand.test), _MAX_ITEMS):
        yield from _on_site(name, path or "/")
    match operand.test:
        case nodes.Regex(tree):
            yield sample(tree, ".")
            yield from dict.fromkeys([sample(tree, "-"), sample(tree, "-", 1)])
        case nodes.Glob() as pattern:
            yield sample(subject_tree(pattern))
        case nodes.Ext(extensions):
            for each in extensions[:_MAX_ITEMS]:
                yield from (f"a.{each}?v=2", f"a.{each}#top", f"a.{each.title()}")
        case QueryHas(patterns):
            for item in (sample(subject_tree(each)) for each in patterns[:_MAX_ITEMS]):
                pair = item if "=" in item else f"{item}=1"
                yield from (f"?{pair.title()}", f"?{item.partition('=')[0]}", f"?my{pair}")
        case Bound("repeats", _, number):
            yield "a/" * number


def _on_site(name: str, path: str) -> list[str]:
    hosts = (f"https://{name}", f"http://{name}", f"http://my-shop.{name}", f"http://{name}:8080")
    return [host + path for host in hosts]


class UrlFinder:
    """Answers many questions about URLs, within `steps` steps in all.

    Examples are URLs that the normalisers of `filter_node` leave as they are. So the rules of that
    filter see an example just as the user does.
    """

    def __init__(
        self, steps: int, filter_node: Node | None = None, steps_per_question: int | None = None
    ) -> None:
        self._steps = steps
        self._steps_per_question = steps_per_question or steps // _MIN_QUESTIONS
        self._prover = Prover(self._steps_per_question)
        self.use_normalisers_of(filter_node or nodes.Const(True))

    def use_normalisers_of(self, filter_node: Node) -> None:
        """Make the examples that follow fit another filter."""
        self._normalisers = normalisers_in(filter_node)
        self._unchanged = unchanged_by(filter_node)

    def find(self, *members: Node, shape: nodes.Assumption | None = None) -> str | None:
        """Find a text that all the nodes match. None proves that their assumptions allow none."""
        if self._prover.spent > self._steps:
            raise Undecided(f"the filter needs more than {self._steps:,} steps", "steps")
        limits = [*assumptions_of(nodes.And(members)), *filter(None, [shape])]
        return self._prover.find(*members, assumptions=limits)

    def example(self, *members: Node) -> str | None:
        """Find a natural URL that all the nodes match. With normalisers, None proves nothing."""
        url = self._natural(*members)
        if url is None or not self._normalisers:
            return url
        if normal := self.normalised(url, *members):
            return normal
        with suppress(Undecided):  # no example is better than a wrong one
            if url := self._natural(*members, self._unchanged):
                return self.normalised(url, *members)
        return None

    def _natural(self, *members: Node) -> str | None:
        """Find a text that all the nodes match, and that looks like a URL if steps allow."""
        if (url := witness(members[0])) and _NATURAL_URL.fullmatch(url):
            for guess in (url.replace("http://", "https://", 1), url):
                if all(matches(node, guess) for node in members):
                    return guess
        if self._prover.spent > self._steps / 2:  # the other half is kept for the proofs
            return self.find(*members)
        return self._prover.example(*members, assumptions=assumptions_of(nodes.And(members)))

    def normalised(self, url: str, *members: Node) -> str | None:
        """Normalise the URL. Return None if it is dropped, or a node does not match the result."""
        try:
            for normaliser in self._normalisers:
                url = normaliser(url)
            is_stable = all(normaliser(url) == url for normaliser in self._normalisers)
        except Malformed:
            return None
        return url if is_stable and all(matches(node, url) for node in members) else None

    def accepts_any(self, node: Node) -> bool:
        """Tell whether the node matches some URL, even one outside its assumptions."""
        if self.find(node) is not None:
            return True
        guess = self._prover.example(node) if assumptions_of(node) else None
        return guess is not None and evaluate(node, guess)

    def is_ruled_out_for_good(self, *members: Node) -> bool:
        """Given that no URL matches all the nodes today, tell whether no list could change that."""
        whole = nodes.And(members)
        if not lists_in(whole):
            return True
        prover = EditProver(self._steps_per_question)
        return prover.find(whole, assumptions=assumptions_of(whole)) is None

    def _first_changed(
        self, old: Node, new: Node, shows: Callable[[str], object], urls: Iterable[str]
    ) -> str | None:
        """Pick the first URL that, once normalised, tells `old` from `new` and passes `shows`."""
        normal = filter(None, map(self.normalised, urls))
        return next((u for u in normal if matches(old, u) != matches(new, u) and shows(u)), None)

    def guess_changed(
        self,
        old: Node,
        new: Node,
        shows: Callable[[str], object],
        hints: Iterable[str] = (),
        sites: Sequence[str] = (EXAMPLE_SITE,),
    ) -> str | None:
        """Do what `changed` does, by guesses alone, of which the `hints` come first."""
        urls = chain(hints, guesses(new, sites), guesses(old, sites))
        return self._first_changed(old, new, shows, urls)

    def changed(
        self,
        old: Node,
        new: Node,
        pairs: Sequence[tuple[Node, Node]],
        shows: Callable[[str], object],
        sites: Sequence[str] = (EXAMPLE_SITE,),
    ) -> str | None:
        """Find a URL whose verdict changes where `new` replaces `old`. None proves there is none.

        `shows` confirms a change with the matcher. For the prover, `pairs` describes it: such a URL
        tells the filters of every pair apart. A pair joins the proof only once it is needed.
        """
        if url := self.guess_changed(old, new, shows, sites=sites):
            return url
        conditions: list[Node] = []
        for pair in [(old, new), *pairs]:
            conditions.append(differing(*pair))
            if (text := self.find(*conditions)) is None:
                if self.is_ruled_out_for_good(*conditions):
                    return None
                raise Undecided("it depends on what a list holds", "list")
            url = self._first_changed(old, new, shows, [text])
            if url or len(conditions) > len(pairs):
                with suppress(Undecided):  # the first text will do
                    natural = filter(None, [self.example(*conditions)])
                    url = self._first_changed(old, new, shows, natural) or url
            if url:
                return url
        raise Undecided("the matcher does not confirm the URL that was found", "unconfirmed")
