"""A crawl request: a URL is accepted if Firecrawl follows a link to it from the start site."""

import re
from collections.abc import Iterator
from dataclasses import replace

import ada_url

from wildfilter.base.errors import ParseError
from wildfilter.base.privacy import without_password
from wildfilter.base.source import Span, excerpt, implied
from wildfilter.formats.common.spelling import closest_key
from wildfilter.formats.common.values import Value, parse_json
from wildfilter.formats.firecrawl.links import FILE_TYPES, HOST, LINK, PATH, first_unshared, parsed
from wildfilter.language.regexes import read_regex
from wildfilter.model import nodes
from wildfilter.model.document import Document, Reach, depth_limit
from wildfilter.model.nodes import Node, Operand, Rule
from wildfilter.model.reading import Reading
from wildfilter.model.urls import with_scheme
from wildfilter.regexes.dialects.java_reader import read_java

_KEYS = (
    *("url", "includePaths", "excludePaths", "regexOnFullURL", "maxDepth", "maxDiscoveryDepth"),
    *("crawlEntireDomain", "allowBackwardLinks", "allowSubdomains", "allowExternalLinks"),
)
_SOCIAL = (
    r"(?:calendly|discord|facebook|github|instagram|linkedin|pinterest|twitter)\.com|discord\.gg"
)
_SECTION = "^[^#]*#(?![^#]*(?:/[^#]|[^#]/))"  # a fragment with a slash counts as a page's route
_INDEX = r"index\.(?:html|php)"
_SEGMENT = rf"(?:/(?:{_INDEX})?)*/(?!{_INDEX}(?![^/]))[^/]+"

Request = dict[str, Value]


def read(reading: Reading) -> Document:
    return read_request(reading.text, reading)


def read_request(text: Span, reading: Reading) -> Document:
    request = _request(text)
    view = LINK if _is_on(request, "regexOnFullURL") else PATH
    includes = list(_patterns(request, "includePaths", view, reading))
    excludes = list(_patterns(request, "excludePaths", view, reading))
    start = _start(request, reading)
    limits = list(_limits(request, reading))
    rules = [*limits, _rule(_SECTION, LINK, "it links to a section of a page", reading)]
    if start:
        elsewhere = _elsewhere(start, reading)
        rules.append(elsewhere)
        if not _is_on(request, "crawlEntireDomain", "allowBackwardLinks"):
            rules += _outside_folder(start.pathname, reading)
    for each in excludes:  # they are tried on the path too, as the link is extracted
        tests = dict.fromkeys([each, replace(each, view=PATH)])
        rules.append(Rule(False, nodes.any_of(tests), each.span))
    rules += (Rule(True, each, each.span) for each in includes)
    default = implied(reading.text.source, f"no {'include' if includes else 'exclude'} matched")
    scope: Node = nodes.FirstMatch(tuple(rules), not includes, default, allows_redundancy=True)
    if start and (ways := list(_ways_off_site(request, start, includes, reading))):
        limits.append(_rule(_SOCIAL, LINK, "it names a social network", reading))
        barred = [*(each.when for each in limits), *(replace(each, view=LINK) for each in excludes)]
        other = nodes.all_of([elsewhere.when, *map(nodes.negation, barred), nodes.any_of(ways)])
        scope = nodes.any_of(
            [nodes.Named(start.hostname, scope), nodes.Named("other hosts", other)]
        )
    return reading.finish(scope)


def _rule(pattern: str, view: nodes.View, reason: str, reading: Reading) -> Rule:
    """Make one of Firecrawl's own rules, which rejects a link in which the regex is found."""
    span = implied(reading.text.source, reason)
    return Rule(False, Operand(nodes.Regex(read_java(pattern)), view, span), span)


def _unless(pattern: str, view: nodes.View, what: str, reading: Reading) -> Rule:
    """Make one that rejects every other link."""
    test = _rule(pattern, view, f"it is {what}", reading).when
    return Rule(False, nodes.Not(test), implied(reading.text.source, f"it is not {what}"))


def _limits(request: Request, reading: Reading) -> Iterator[Rule]:
    """Yield the rules that hold on every host."""
    yield _unless("^https?://", LINK, "an http or https URL", reading)
    skipped = rf"^[^?#]*{FILE_TYPES}(?:[?#]|\z)"  # on the whole link, proofs take half the time
    yield _rule(skipped, LINK, "it is a type of file that Firecrawl skips", reading)
    if depth := request.get("maxDepth"):
        pattern = f"^(?:{_SEGMENT}){{{max(depth.as_integer() + 1, 0)}}}"
        yield _rule(pattern, PATH, "its path has more segments than maxDepth", reading)


def _elsewhere(start: ada_url.URL, reading: Reading) -> Rule:
    host = re.sub(r"^(?:www\.)+", "", start.hostname)
    pattern = rf"^https?://(?:[^/]*@)?(?:www\.)*{re.escape(host)}(?::[0-9]+)?/"
    return _unless(pattern, LINK, f"on {host}", reading)


def _outside_folder(path: str, reading: Reading) -> Iterator[Rule]:
    """Yield the rule that keeps a crawl below its start. A name with a dot counts as a file's."""
    if re.search(r"\.[A-Za-z0-9]{2,}\Z", path):
        path = path[: path.rindex("/") + 1]
    if path != "/":
        pattern = f"^{re.escape(path)}" + ("" if path.endswith("/") else r"(?:/|\z)")
        yield _unless(pattern, PATH, f"below {path} (crawlEntireDomain is off)", reading)


def _request(text: Span) -> Request:
    root = parse_json(text)
    request = {key: value for key, value in root.as_mapping().items() if value.data is not None}
    for key, value in request.items():
        if key == "prompt" and value.data:
            message = "with a prompt, a language model chooses the scope"
            raise ParseError(message, value.key, "use the finalCrawlerOptions in the response")
        if key == "crawlerOptions":
            hint = "write its includes and excludes as includePaths and excludePaths"
            raise ParseError("version 0 of Firecrawl's API is unsupported", value.key, hint)
        if key not in _KEYS and (meant := closest_key(key, _KEYS)):
            raise ParseError(f"Firecrawl has no key {excerpt(key)}", value.key, f"write {meant}")
    if request.keys().isdisjoint(_KEYS):
        message = "this is no crawl request: it has no url, includePaths or excludePaths"
        raise ParseError(message, root.span.part(0, 1))
    return request


def _is_on(request: Request, *names: str) -> bool:
    """Return the first of these switches that is given."""
    return next((request[name].as_boolean() for name in names if name in request), False)


def _patterns(request: Request, key: str, view: nodes.View, reading: Reading) -> Iterator[Operand]:
    for item in request[key].as_list() if key in request else ():
        with reading.recovering():
            if not (span := item.as_text()).text.strip():
                continue
            regex = read_regex(span, syntax="javascript")
            if (at := first_unshared(span.text)) is not None:
                message = "Firecrawl needs a regex that JavaScript and Rust read alike"
                hint = "use no lookaround or backreference; escape a plain {, and [ or - in a class"
                raise ParseError(message, span.part(at, at + 1), hint)
            yield Operand(regex, view, span)


def _start(request: Request, reading: Reading) -> ada_url.URL | None:
    """Parse the start URL, and record the limits that no rule states."""
    if limit := request.get("maxDiscoveryDepth"):
        reading.reaches.append(depth_limit(limit.key, limit.as_integer()))
        reading.note(limit.key, "maxDiscoveryDepth counts links, which a URL does not tell")
    if "url" not in request:
        file = implied(reading.text.source)
        is_wide = _is_on(request, "crawlEntireDomain", "allowBackwardLinks")
        reason = "Firecrawl stays near a start URL that the request does not name"
        reading.reaches.append(Reach(file, reason, "host" if is_wide else "folder"))
        reading.note(file, "there is no url, so each URL is judged as if it were below it")
        return None
    written = request["url"].as_text()
    if not (start := parsed(with_scheme(written.text))):
        raise ParseError("this is not an http or https URL", without_password(written))
    reading.start_urls.append(without_password(written))
    return start


def _ways_off_site(
    request: Request, start: ada_url.URL, includes: list[Operand], reading: Reading
) -> Iterator[Node]:
    """Yield the tests by which a link to another host is followed."""
    if _is_on(request, "allowExternalLinks"):
        key = request["allowExternalLinks"].key
        reason = "allowExternalLinks ends the crawl one link outside its site"
        reading.reaches.append(Reach(key, reason, "wider"))
        label = "allowExternalLinks takes any page but a front page"
        yield Operand(nodes.Regex(read_java("[^/]")), PATH, key, label)
    if _is_on(request, "allowSubdomains"):
        from publicsuffixlist import PublicSuffixList  # slow to load

        key = request["allowSubdomains"].key
        reading.note(key, "a link within a subdomain is judged as one within the start site")
        if domain := PublicSuffixList().privatesuffix(start.hostname):
            site = Operand(nodes.Site((domain,)), HOST, key, f"allowSubdomains takes {domain}")
            yield nodes.all_of([site, nodes.any_of(includes)]) if includes else site
