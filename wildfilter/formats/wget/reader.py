"""A wgetrc: a link is followed if its scheme, domain, directory, URL and file name all pass."""

from collections.abc import Iterator

from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Source, Span, implied
from wildfilter.formats.wget import entries
from wildfilter.formats.wget.settings import Settings, read_settings
from wildfilter.formats.wget.views import FILE_NAME, LINK
from wildfilter.model.document import Document, Reach
from wildfilter.model.nodes import (
    FirstMatch,
    Named,
    Node,
    Not,
    Operand,
    Regex,
    Rule,
    Wild,
    all_of,
    any_of,
    glob,
)
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java

_PAGE = Regex(read_java(r"(?i)\.(?:htm|[^./]?html)\z"))
_UNDECIDED = {
    "no_parent": "no_parent also keeps wget below the start URL, which this file does not name",
    "relative_only": "relative_only also drops absolute links, which a URL does not tell",
}


def read(reading: Reading) -> Document:
    settings, source = read_settings(reading), reading.text.source
    tests = [
        _scheme(settings, source),
        *_stages("domains", "exclude_domains", settings, reading),
        *_stages("include_directories", "exclude_directories", settings, reading),
        *_stages("accept_regex", "reject_regex", settings, reading),
    ]
    if settings.lists["accept"] or settings.lists["reject"]:
        tests.append(_file_names(settings, reading))
    reading.reaches += _reaches(settings, source)
    return reading.finish(all_of(tests), _notes(settings, source))


def _scheme(settings: Settings, source: Source) -> Node:
    schemes = (
        ["http", "https", "ftp", "ftps"] if settings.is_on("follow_ftp") else ["http", "https"]
    )
    if settings.is_on("https_only"):
        schemes = ["https"]
    test = Regex(read_java(f"(?i)^(?:{'|'.join(schemes)})://"))
    return Operand(test, LINK, implied(source, f"wget follows its scheme ({', '.join(schemes)})"))


def _stages(accepting: str, rejecting: str, settings: Settings, reading: Reading) -> Iterator[Node]:
    if tests := _tests(accepting, settings, reading):
        yield Named(accepting, any_of(tests))
    if tests := _tests(rejecting, settings, reading):
        yield Named(rejecting, Not(any_of(tests)))


def _file_names(settings: Settings, reading: Reading) -> Node:
    source, has_accept = reading.text.source, bool(settings.lists["accept"])
    rules = [Rule(True, test, test.span) for test in _exempt_names(settings, source)]
    rules += (Rule(False, test, test.span) for test in _tests("reject", settings, reading))
    rules += (Rule(True, test, test.span) for test in _tests("accept", settings, reading))
    default = implied(source, f"{'accept' if has_accept else 'reject'} does not list its file name")
    return FirstMatch(tuple(rules), not has_accept, default, allows_redundancy=True)


def _tests(key: str, settings: Settings, reading: Reading) -> list[Node]:
    values = [settings.values[key]] if key in settings.values else settings.lists.get(key, [])
    tests = []
    for value in values:
        with reading.recovering():
            tests.append(_test(key, value, settings, reading))
    return tests


def _test(key: str, value: Span, settings: Settings, reading: Reading) -> Node:
    if key.endswith("domains"):
        return entries.domain(value, reading)
    if key.endswith("regex"):
        return entries.regex(value, settings.word("regex_type") or "posix", reading)
    if key.endswith("directories"):
        return entries.directory(value, settings.is_on("ignore_case"), reading)
    return entries.file_name(value, settings.is_on("ignore_case"), reading)


def _exempt_names(settings: Settings, source: Source) -> Iterator[Node]:
    """wget fetches what may lead to more links, whatever `accept` and `reject` say."""
    yield Operand(
        glob([Wild.RUN, "/"]),
        FILE_NAME,
        implied(source, "it is a directory, which is always fetched"),
    )
    if settings.word("reclevel").lstrip("+0") != "1" or settings.is_on("page_requisites"):
        yield Operand(_PAGE, FILE_NAME, implied(source, "it is a page, fetched for its links"))


def _reaches(settings: Settings, source: Source) -> Iterator[Reach]:
    if settings.is_on("no_parent"):
        yield Reach(
            settings.values["no_parent"], "no_parent keeps wget below its start URL", "folder"
        )
    if not settings.is_on("span_hosts"):
        yield Reach(
            implied(source), "without span_hosts, wget stays on its start URL's host", "host"
        )
    elif settings.is_on("relative_only"):
        reason = "relative_only keeps wget on its start URL's host"
        yield Reach(settings.values["relative_only"], reason, "host")


def _notes(settings: Settings, source: Source) -> Iterator[Finding]:
    notes = [
        (settings.values[key], message)
        for key, message in _UNDECIDED.items()
        if settings.is_on(key)
    ]
    if not settings.is_on("span_hosts"):
        message = (
            "without span_hosts, wget also stays on the start URL's host, which this file does "
            "not name; each URL is judged as if it were on that host"
        )
        notes.append((implied(source), message))
    message = "depth, robots.txt and wget's command line may also keep a link out"
    notes.append((implied(source), message))
    for span, message in notes:
        yield finding("undecided", span, message, "check that by hand", severity="note")
