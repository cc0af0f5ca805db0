"""What Nutch's filters look at, and the same in the language's own terms."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from wildfilter.engine.rewriting.logic import both, either
from wildfilter.formats.common.java_url import java_url
from wildfilter.formats.common.java_views import JAVA_PATH, NORMALISED, name_in
from wildfilter.formats.nutch.public_suffixes import domain_of, rules_under, suffix_of
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import ASCII
from wildfilter.model.urls import is_site_name, parent_names

#: How many labels in front of a name can matter to the public suffix list.
MAX_SUBDOMAIN_DEPTH = 3


def _path_or_url(url: str) -> tuple[str, ...]:
    return JAVA_PATH.read(url) or (url,)


def _lowered(view: nodes.View, url: str) -> tuple[str, ...]:
    return view.read(url.lower())


def _of_host(names: Callable[[str], tuple[str, ...]], url: str) -> tuple[str, ...]:
    return names(parsed.host) if (parsed := java_url(url)) else ()


@lru_cache(maxsize=1024)
def scope_names(host: str) -> tuple[str, ...]:
    return domain_of(host), host.lower()


@lru_cache(maxsize=1024)
def listed_names(host: str) -> tuple[str, ...]:
    """Return the names by which a domain list knows the host, widest first."""
    return (*filter(None, [suffix_of(host)]), *scope_names(host))


def _as_caseless(view: nodes.View, operand: nodes.Operand) -> Node:
    assert isinstance(operand.test, nodes.Glob)
    return nodes.Operand(nodes.glob(operand.test.pieces, ignore_case=True), view, operand.span)


def _as_hosts(names_of: Callable[[str], tuple[str, ...]], operand: nodes.Operand) -> Node:
    """Build a test for the hosts that have the operand's entry among their names.

    That depends only on the nearest name with a rule, and on how many labels precede it.
    """
    entry = name_in(operand)
    base = entry.removeprefix("*.").removeprefix("!").lower()
    if not is_site_name(base):
        return nodes.Const(False, operand.span)
    regions = []
    for name in (base, *rules_under(base)):
        depths = range(1 if name.startswith("[") else MAX_SUBDOMAIN_DEPTH + 1)
        listed = [depth for depth in depths if entry in names_of("_." * depth + name)]
        if listed:
            stop = None if listed[-1] == MAX_SUBDOMAIN_DEPTH else listed[-1] + 1
            ruled = set(rules_under(name))
            nearest = [n for n in rules_under(name) if ruled.isdisjoint(parent_names(n)[1:])]
            others = (
                nodes.Operand(nodes.Site(tuple(nearest)), nodes.HOST)
                if nearest and stop != 1
                else nodes.Const(False)
            )
            regions.append(both([_subdomains(name, listed[0], stop), nodes.negation(others)]))
    return nodes.map_operands(either(regions), lambda each: replace(each, span=operand.span))


def _subdomains(name: str, minimum: int, stop: int | None) -> Node:
    """Build a test for the hosts with `minimum` or more labels before the name, up to `stop`."""
    pattern = nodes.Operand(nodes.glob([*(nodes.Wild.RUN, ".") * minimum, name]), nodes.HOST)
    if (minimum, stop) == (0, 1):
        return pattern
    if stop is not None:
        return both(
            [_subdomains(name, minimum, None), nodes.negation(_subdomains(name, stop, None))]
        )
    if minimum:
        return pattern
    if name.isascii():
        return nodes.Operand(nodes.Site((name,)), nodes.HOST)
    return either([pattern, _subdomains(name, 1, None)])  # site: would add the punycode form


def in_lower_case(view: nodes.View, own: nodes.View) -> nodes.View:
    read, restate = partial(_lowered, view), partial(_as_caseless, own)
    return nodes.View(
        f"{view.name} in lower case", read, False, restate, (*view.assumptions, ASCII)
    )


def _names_view(name: str, names_of: Callable[[str], tuple[str, ...]]) -> nodes.View:
    read, restate = partial(_of_host, names_of), partial(_as_hosts, names_of)
    return nodes.View(name, read, False, restate, (NORMALISED,))


PATH_OR_URL = replace(JAVA_PATH, name="Java's path, or else the URL", read=_path_or_url)
SCOPE = _names_view("domain or host", scope_names)
LISTED = _names_view("suffix, domain or host", listed_names)
