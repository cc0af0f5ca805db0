"""Seed lists and SURT files, and the SURT prefixes that Heritrix takes from their lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.limits import MAX_OPERANDS, TOO_MANY_OPERANDS
from wildfilter.base.privacy import without_password
from wildfilter.base.source import Span, excerpt, implied, plural
from wildfilter.formats.heritrix.views import (
    SEEN_HOST,
    SEEN_URL,
    SURT,
    domain_of,
    prefix_tree,
    surt_form,
    tidied,
)
from wildfilter.model import nodes
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import NEVER, items_of

_LINE = re.compile(r"[\s\ufeff]*+(?P<entry>[^\s#]\S*)?\s*(?P<comment>#.*)?", re.ASCII)
_HAS_SCHEME = re.compile(r"[a-zA-Z][\w+-]+:", re.ASCII)
_USUAL_PREFIX = re.compile(r"http://\((?:[a-z][a-z0-9-]*,)+(?:\)/.*)?")
#: A URL, and not a SURT, whose last segment looks like a folder with no slash after it.
CUT_SHORT = re.compile(r"[+-]?+(?:\w+://)?+[^/(]+/(?:[^?#]*/)?[^/.?#]+")
#: In a job, a comment that explains no other entry: the template's, or an entry that is disabled.
_IDLE = re.compile(r"#+\s*(?:URLS HERE|\[see override above\]|\S+[.,]\S+)\s*")
_HTTP = items_of(canonical(read_java("^https?://")))
_NOT_HTTP = nodes.Regex(read_java("^(?!https?:)"))


@dataclass(frozen=True, slots=True)
class Prefix:
    text: str
    span: Span  # the entry that gave it
    is_seed: bool = False


@dataclass(frozen=True, slots=True)
class Seeds:
    implied: list[Prefix] = field(default_factory=list)  # by the seeds themselves
    accepted: list[Prefix] = field(default_factory=list)  # of the + lines
    rejected: list[Prefix] = field(default_factory=list)  # of the - lines


def read(reading: Reading) -> Document:
    """Read a list on its own. Its SURTs need no `+`, since a crawl's surts.dump has none."""
    prefixes, unmarked = [], []
    for entry in _entries(reading.text, reading):
        if re.match(r"\w+://\(", entry.text):
            unmarked.append(entry)
            prefixes.append(Prefix(entry.text.lower(), entry))
        else:
            prefixes += _listed(entry, reading)
    _check_prefixes(prefixes, reading)
    reading.findings += cut_prefixes(prefixes, is_ban=False)
    message = "a SURT without + counts here, but not in a job's surtsSource"
    _note_once("unmarked-surt", unmarked, message, "for a job, put + before it", reading)
    source = reading.text.source
    if not prefixes:
        message = "the list has no prefix, so it accepts nothing"
        fix = "add a line such as +http://(org,example,"
        reading.warn("empty-list", implied(source), message, fix)
    rules = tuple(nodes.Rule(True, operand_of(prefix), prefix.span) for prefix in prefixes)
    default = implied(source, "no prefix matched")
    return reading.finish(with_sites(nodes.FirstMatch(rules, False, default)))


def read_prefixes(text: Span, reading: Reading) -> list[Prefix]:
    """Read the prefixes of a rule's `surtsSource`."""
    prefixes = [prefix for entry in _entries(text, reading) for prefix in _listed(entry, reading)]
    _check_prefixes(prefixes, reading)
    return prefixes


def read_seeds(text: Span, reading: Reading) -> Seeds:
    seeds = Seeds()
    bare = []
    for entry in _entries(text, reading):
        line, shown = entry.text, without_password(entry)
        if line[0] in "+-" and line[1:]:
            prefixes = seeds.accepted if line[0] == "+" else seeds.rejected
            prefixes.append(Prefix(_signed_prefix(line[1:]), shown))
        elif line[0].isalnum():
            url = tidied(line if _HAS_SCHEME.match(line) else f"http://{line}")
            seeds.implied.append(Prefix(_implied_by(url), shown, is_seed=True))
            reading.start_urls.append(shown)
            if "/" not in line:
                bare.append(entry)
        else:
            _skip(entry, "it is no seed, and no prefix after + or -", "remove it", reading)
    _check_prefixes([*seeds.implied, *seeds.accepted, *seeds.rejected], reading)
    message = "as a seed, a bare host does not cover its subdomains, not even www"
    _note_once("seed-prefix", bare, message, "add a line with + before the host", reading)
    return seeds


def operand_of(prefix: Prefix) -> nodes.Operand:
    return nodes.Operand(nodes.glob([prefix.text, nodes.Wild.RUN]), SURT, prefix.span)


def with_sites(listing: nodes.FirstMatch) -> nodes.FirstMatch:
    """Restate whole domains as `site:` terms, which read well and merge in a translation.

    A site has no scheme. So this is exact only where every accepting rule is for http, and
    one more rule can reject the other schemes first.
    """
    if listing.default or not all(_is_for_http(rule.when) for rule in listing.rules if rule.accept):
        return listing
    rules = [replace(rule, when=_as_site(rule.when)) for rule in listing.rules]
    first = next((at for at, rule in enumerate(rules) if rule != listing.rules[at]), None)
    if first is None:
        return listing
    place = implied(listing.span.source, "it is neither http nor https, so no prefix covers it")
    rules.insert(first, nodes.Rule(False, nodes.Operand(_NOT_HTTP, SEEN_URL, place), place))
    return replace(listing, rules=tuple(rules))


def _is_for_http(node: Node) -> bool:
    if isinstance(node, nodes.Operand) and isinstance(node.test, nodes.Regex):
        return items_of(canonical(node.test.tree))[: len(_HTTP)] == _HTTP
    return _prefix_in(node).startswith("http://")


def _prefix_in(node: Node) -> str:
    if isinstance(node, nodes.Operand) and node.view == SURT and isinstance(node.test, nodes.Glob):
        return str(node.test.pieces[0])
    return ""


def _as_site(node: Node) -> Node:
    scheme, _, host = _prefix_in(node).partition("://(")
    name = domain_of(host) if scheme == "http" else None
    if not name or name.rpartition(".")[2].isdigit():  # it would also match IP addresses
        return node
    return nodes.Operand(nodes.Site((name,)), SEEN_HOST, node.span)


def as_host(prefix: Prefix) -> Prefix:
    """Widen the prefix to its host, as OnHostsDecideRule does."""
    host, closed, _ = prefix.text.partition(")")
    return Prefix(f"{host})" if closed else f"{host.removesuffix(',')},)", prefix.span)


def as_domain(prefix: Prefix) -> Prefix:
    """Widen the prefix to its domain, as OnDomainsDecideRule does."""
    return Prefix(prefix.text.partition(")")[0].removesuffix("www,"), prefix.span)


def _entries(text: Span, reading: Reading) -> Iterator[Span]:
    for count, line in enumerate(text.lines()):
        if count >= MAX_OPERANDS:
            raise ParseError(TOO_MANY_OPERANDS, line)
        if not (found := _LINE.fullmatch(line.text)):
            fix = "keep one entry on a line, and start a comment with #"
            _skip(line.strip(), "it has more than one word", fix, reading)
            continue
        if found["comment"] and not (
            text.source.has_settings and _IDLE.fullmatch(found["comment"])
        ):
            reading.comments.append(line.part(*found.span("comment")))
        if found["entry"]:
            yield line.part(*found.span("entry"))


def _listed(entry: Span, reading: Reading) -> list[Prefix]:
    """Return the prefix, if any, that a line of a SURT file gives."""
    if entry.text == "+" or entry.text.startswith("-"):
        fix = "write + before a prefix, even for a rule that rejects; - is for the seeds"
        _skip(entry, "a SURT file takes only URLs, hosts and + lines", fix, reading)
        return []
    if entry.text.startswith("+"):
        return [Prefix(_signed_prefix(entry.text[1:]), entry)]
    return [Prefix(_implied_by(entry.text), entry)]


def _signed_prefix(text: str) -> str:
    """Return the prefix for what follows a + or -."""
    return text.lower() if text.find("(") > 0 else _implied_by(text)


def _implied_by(url: str) -> str:
    """Return a URL's prefix, up to its last slash. A bare host's covers its subdomains."""
    if not re.match("[^.:]*:", url):
        url = f"http://{url}"
    tidy = tidied(url)
    surt = surt_form(tidy if url.endswith("/") else tidy.removesuffix("/"))
    return surt[: surt.rindex("/") + 1] if surt.count("/") > 2 else surt.removesuffix(")")


def cut_prefixes(prefixes: Sequence[Prefix], is_ban: bool) -> Iterator[Finding]:
    """Report the entries that lack a closing slash, and so cover their parent folder.

    That is a warning where it bans the folder or swallows a listed prefix. The rest share a note.
    """
    cut = [each for each in prefixes if CUT_SHORT.fullmatch(each.span.text)]
    if not cut:
        return
    listed = sorted({(each.text, each.span.text) for each in prefixes if not each.is_seed})
    swallowing = {one for (one, _), (other, _) in pairwise(listed) if other.startswith(one)}
    fix = "if it is a folder, end it with a slash; for a page, list its SURT, which is not cut"
    harmless = []
    for each in cut:
        is_folder = each.span.text.rpartition("/")[2].count("-") < 2  # else an article's title
        if is_ban or (is_folder and not each.is_seed and each.text in swallowing):
            message = _cut_message(each, "bans" if is_ban else "covers")
            yield finding("seed-prefix", each.span, message, fix)
        else:
            harmless.append(each)
    if harmless:
        more = f" (and {plural(len(harmless) - 1, 'other')} like it)" if harmless[1:] else ""
        message = _cut_message(harmless[0], "covers") + more
        if harmless[0].is_seed:
            fix = "if it is a folder, end it with a slash; a page always brings its folder"
        yield finding("seed-prefix", harmless[0].span, message, fix, severity="note")


def _cut_message(prefix: Prefix, verb: str) -> str:
    folder = prefix.text.partition(")")[2]
    reach = "the whole host" if folder == "/" else f"all of {excerpt(folder)}"
    return f"{excerpt(prefix.span.text)} has no closing slash, so it {verb} {reach}"


def _check_prefixes(prefixes: list[Prefix], reading: Reading) -> None:
    """Warn of the prefixes that no URL's SURT starts with."""
    for prefix in prefixes:
        text = prefix.text
        if _USUAL_PREFIX.fullmatch(text) or "@" in text or prefix_tree(text) != NEVER:
            continue
        if text.startswith("https://("):
            reason, fix = "https is compared as http", "write http://, which covers both"
        elif "((" in text:
            reason, fix = "without +, a SURT is taken for a URL", "put + before it"
        elif re.match(r"(?:dns|whois):", text):
            continue
        else:
            reason = f"no URL's SURT starts with {excerpt(text)}"
            fix = "write a URL, or a SURT such as +http://(org,example,"
        message = f"this never matches: {reason}"
        reading.warn("matches-no-url", prefix.span, message, fix, severity="warning")


def _skip(line: Span, reason: str, fix: str, reading: Reading) -> None:
    message = f"Heritrix takes nothing from this line: {reason}"
    reading.warn("ignored-text", line, message, fix)


def _note_once(code: str, entries: list[Span], message: str, fix: str, reading: Reading) -> None:
    """Add one note for all these entries, since a list may have thousands."""
    if entries:
        more = f" and {plural(len(entries) - 1, 'other')}" if entries[1:] else ""
        message = f"{excerpt(entries[0].text)}{more}: {message}"
        reading.warn(code, entries[0], message, fix, severity="note")
