"""A wgetrc: a link is followed if its scheme, domain, directory, URL and file name all pass."""

from collections.abc import Iterator

from wildfilter.base.source import Source, Span, implied
from wildfilter.formats.wget import entries
from wildfilter.formats.wget.settings import Wgetrc, read_wgetrc
from wildfilter.formats.wget.views import FILE_NAME, LINK
from wildfilter.model import nodes
from wildfilter.model.document import Document, Reach, depth_limit
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java

_PAGE = nodes.Regex(read_java(r"(?i)\.(?:htm|[^./]?html)\z"))


def read(reading: Reading) -> Document:
    settings, source = read_wgetrc(reading), reading.text.source
    tests = [
        _scheme(settings, source),
        *_stages("domains", "exclude_domains", settings, reading),
        *_stages("include_directories", "exclude_directories", settings, reading),
        *_stages("accept_regex", "reject_regex", settings, reading),
    ]
    if settings.lists["accept"] or settings.lists["reject"]:
        tests.append(_file_names(settings, reading))
    _record_limits(settings, reading)
    return reading.finish(nodes.all_of(tests))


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

    def note(span: Span, message: str) -> None:
        reading.warn("undecided", span, message, "check that by hand")

    if span := settings.switch("no_parent"):
        reaches.append(Reach(span, "no_parent keeps wget below its start URL", "folder"))
        note(span, "no_parent also keeps wget below the start URL, which this file does not name")
    if relative := settings.switch("relative_only"):
        note(relative, "relative_only also drops absolute links, which a URL does not tell")
    if not settings.is_on("span_hosts"):
        reason = "without span_hosts, wget stays on its start URL's host"
        reaches.append(Reach(file, reason, "host"))
        message = (
            "without span_hosts, wget also stays on the start URL's host, which this file does "
            "not name; each URL is judged as if it were on that host"
        )
        note(file, message)
    elif relative:
        reaches.append(Reach(relative, "relative_only keeps wget on its start URL's host", "host"))
    if settings.depth and ("reclevel" in settings.values or settings.is_on("span_hosts")):
        reaches.append(depth_limit(settings.values.get("reclevel", file), settings.depth))
    note(file, "depth, robots.txt and wget's command line may also keep a link out")
