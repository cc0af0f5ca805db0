"""A wgetrc: a link is followed if its scheme, domain, directory, URL and file name all pass."""

from collections.abc import Iterator, Sequence

from wildfilter.base.privacy import without_password
from wildfilter.base.source import Source, Span, implied
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.formats.wget import entries
from wildfilter.formats.wget.settings import Wgetrc, read_wgetrc
from wildfilter.formats.wget.starts import described, limit_of, start_url
from wildfilter.formats.wget.views import ADDRESS, FILE_NAME, LINK
from wildfilter.model import nodes
from wildfilter.model.document import Document, Reach, depth_limit
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java

_PAGE = nodes.Regex(read_java(r"(?i)\.(?:htm|[^./]?html)\z"))
_FTP = nodes.Regex(read_java("(?i)^ftps?://"))


def read(reading: Reading) -> Document:
    return read_scope(read_wgetrc(reading.text, reading), [], reading)


def read_scope(settings: Wgetrc, starts: Sequence[Span], reading: Reading) -> Document:
    """Build the filter. Without start URLs, the limits that come from them are left open."""
    reading.start_urls += map(without_password, starts)
    tests = [
        _scheme(settings, reading.text.source),
        *_near_starts(settings, reading),
        *_stages("domains", "exclude_domains", settings, reading),
        *_stages("include_directories", "exclude_directories", settings, reading),
        *_stages("accept_regex", "reject_regex", settings, reading),
    ]
    if settings.lists["accept"] or settings.lists["reject"]:
        tests.append(_file_names(settings, reading))
    _record_limits(settings, reading)
    node = nodes.all_of(tests)
    return reading.finish(nodes.any_of([*_exempt_starts(node, reading), node]))


def _near_starts(settings: Wgetrc, reading: Reading) -> Iterator[Node]:
    limits = list(dict.fromkeys(limit_of(start, settings) for start in reading.start_urls))
    if limits and None not in limits:
        if settings.is_on("follow_ftp"):  # wget compares hosts only within http(s)
            ftp = implied(reading.text.source, "it is an FTP link, which may lead to any host")
            limits.append(nodes.Operand(_FTP, LINK, ftp))
        yield nodes.any_of(filter(None, limits))


def _exempt_starts(node: Node, reading: Reading) -> Iterator[Node]:
    """Yield a test for each start URL that the settings reject, since it is fetched anyway."""
    if not reading.start_urls:
        return
    accepts = compile_matcher(node)
    for start in reading.start_urls:
        if not accepts(url := start_url(start)):
            yield described(nodes.glob([url]), ADDRESS, start, f"the start URL {url}")


def _scheme(settings: Wgetrc, source: Source) -> Node:
    schemes = ["http", "https"]
    if settings.is_on("follow_ftp"):
        schemes += ["ftp", "ftps"]
    if settings.is_on("https_only"):
        schemes = ["https"]
    test = nodes.Regex(read_java(f"(?i)^(?:{'|'.join(schemes)})://"))
    return nodes.Operand(
        test, LINK, implied(source, f"wget follows its scheme ({', '.join(schemes)})")
    )


def _stages(accepting: str, rejecting: str, settings: Wgetrc, reading: Reading) -> Iterator[Node]:
    if tests := _tests(accepting, settings, reading):
        yield nodes.Named(accepting, nodes.any_of(tests))
    if tests := _tests(rejecting, settings, reading):
        yield nodes.Named(rejecting, nodes.Not(nodes.any_of(tests)))


def _file_names(settings: Wgetrc, reading: Reading) -> Node:
    source, has_accept = reading.text.source, bool(settings.lists["accept"])
    rules = [nodes.Rule(True, test, test.span) for test in _exempt_names(settings, source)]
    rules += (nodes.Rule(False, test, test.span) for test in _tests("reject", settings, reading))
    rules += (nodes.Rule(True, test, test.span) for test in _tests("accept", settings, reading))
    default = implied(source, f"{'accept' if has_accept else 'reject'} does not list its file name")
    return nodes.FirstMatch(tuple(rules), not has_accept, default, allows_redundancy=True)


def _tests(key: str, settings: Wgetrc, reading: Reading) -> list[Node]:
    values = [settings.values[key]] if key in settings.values else settings.lists.get(key, [])
    tests = []
    for value in values:
        with reading.recovering():
            tests.append(_test(key, value, settings, reading))
    return tests


def _test(key: str, value: Span, settings: Wgetrc, reading: Reading) -> Node:
    if key.endswith("domains"):
        return entries.domain(value, reading)
    if key.endswith("regex"):
        return entries.regex(value, settings.word("regex_type") or "posix", reading)
    if key.endswith("directories"):
        return entries.directory(value, settings.is_on("ignore_case"), reading)
    return entries.file_name(value, settings.is_on("ignore_case"), reading)


def _exempt_names(settings: Wgetrc, source: Source) -> Iterator[Node]:
    """Yield tests for what may lead to more links, which wget fetches despite its lists."""
    always = implied(source, "it is a directory, which is always fetched")
    yield nodes.Operand(nodes.glob([nodes.Wild.RUN, "/"]), FILE_NAME, always)
    if settings.depth != 1 or settings.is_on("page_requisites"):
        yield nodes.Operand(
            _PAGE, FILE_NAME, implied(source, "it is a page, fetched for its links")
        )


def _record_limits(settings: Wgetrc, reading: Reading) -> None:
    """Record what else limits the crawl, as reaches for a translation and as notes for the user."""
    file, reaches = implied(reading.text.source), reading.reaches
    has_starts, span = bool(reading.start_urls), settings.switch("no_parent")
    if span and has_starts and settings.is_on("page_requisites"):
        reading.note(
            span, "wget also fetches a page's images, scripts and styles from above the folder"
        )
    elif span and not has_starts:
        reaches.append(Reach(span, "no_parent keeps wget below its start URL", "folder"))
        reading.note(
            span, "no_parent also keeps wget below the start URL, which this file does not name"
        )
    if relative := settings.switch("relative_only"):
        reading.note(relative, "relative_only also drops absolute links, which a URL does not tell")
    if not settings.is_on("span_hosts") and not has_starts:
        reason = "without span_hosts, wget stays on its start URL's host"
        reaches.append(Reach(file, reason, "host"))
        message = (
            "without span_hosts, wget also stays on the start URL's host, which this file does "
            "not name; each URL is judged as if it were on that host"
        )
        reading.note(file, message)
    elif relative and settings.is_on("span_hosts"):
        reaches.append(Reach(relative, "relative_only keeps wget on its start URL's host", "host"))
    has_depth = has_starts or "reclevel" in settings.values or settings.is_on("span_hosts")
    if settings.depth and has_depth:
        reaches.append(depth_limit(settings.values.get("reclevel", file), settings.depth))
