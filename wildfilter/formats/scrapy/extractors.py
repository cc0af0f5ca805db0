"""A LinkExtractor's arguments, and the lists of strings that they share with a spider."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from wildfilter.base.edits import replace_span
from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Autofix
from wildfilter.base.privacy import masked
from wildfilter.base.source import Span, excerpt, implied
from wildfilter.formats.common.spelling import intended_host
from wildfilter.formats.scrapy import views
from wildfilter.formats.scrapy.python_file import PythonFile, is_empty, is_none
from wildfilter.formats.scrapy.spiders import Spider, scrapy_name
from wildfilter.language.regexes import read_regex
from wildfilter.model import nodes, urls
from wildfilter.model.document import Reach
from wildfilter.model.nodes import Node, Operand, Rule
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.tree import Text, seq

_POSITIONAL = ("allow", "deny", "allow_domains", "deny_domains", "restrict_xpaths")
#: The arguments that choose links by their place on the page.
_PLACES = ("restrict_xpaths", "restrict_css", "restrict_text", "deny_tags", "deny_attrs")
_OTHERS = ("tags", "attrs", "canonicalize", "unique", "strip", "process_value", "deny_extensions")
_SUBDOMAINS = read_java(r"^[a-z]+://(?:[^/]*\.)?")
_DEFAULT_TYPES = nodes.Ext(tuple(views.IGNORED_EXTENSIONS.split()))
is_host = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*").fullmatch


def is_extractor(node: ast.AST, file: PythonFile) -> bool:
    return isinstance(node, ast.Call) and file.origin(node.func).endswith("LinkExtractor")


def extractor_arguments(call: ast.AST, spider: Spider) -> dict[str, ast.expr]:
    file = spider.file
    if not isinstance(call, ast.Call) or not is_extractor(call, file):
        raise file.computed(call, "the LinkExtractor")
    if scrapy_name(call.func, file) not in ("LinkExtractor", "LxmlLinkExtractor"):
        message = f"{file.origin(call.func)} is not the LinkExtractor of today's Scrapy"
        raise ParseError(message, file.span(call.func))
    for each in call.keywords:
        if each.arg and each.arg not in (*_POSITIONAL, *_PLACES, *_OTHERS):
            message = f"Scrapy stops, because a LinkExtractor has no argument {each.arg}"
            raise ParseError(message, file.span(each))
    return spider.arguments(call, _POSITIONAL)


def default_types(reading: Reading) -> Operand:
    span = implied(reading.text.source, "its file type is on Scrapy's default deny_extensions")
    return Operand(_DEFAULT_TYPES, views.PATH, span)


def extractor(
    given: dict[str, ast.expr], denied: Sequence[Node], file: PythonFile, reading: Reading
) -> Node:
    """Build the test of a LinkExtractor with these arguments, which also rejects `denied`."""
    for name in (name for name in _PLACES if name in given and not is_empty(given[name])):
        reason = f"{name} also chooses links by the page, which a URL does not tell"
        reading.note(file.span(given[name]), reason)
        reading.reaches.append(Reach(file.span(given[name]), reason, "page"))

    def tests(name: str) -> Iterator[Node]:
        for entry in entries(given.get(name), name, file, reading):
            if name.endswith("domains"):
                yield _domain(file.text(entry, name), reading)
            elif name == "deny_extensions":
                yield _file_type(entry, file, reading)
            else:
                yield _regex(entry, name, file)

    denied = [*tests("deny"), *tests("deny_domains"), *tests("deny_extensions"), *denied]
    stages = [listing("allow", list(tests("allow")), denied, reading)]
    if domains := list(tests("allow_domains")):
        stages.append(listing("allow_domains", domains, [], reading))
    return nodes.all_of(each for each in stages if each != nodes.Const(True))


def listing(name: str, allowed: Sequence[Node], denied: Sequence[Node], reading: Reading) -> Node:
    """Build rules that reject `denied`, and then accept `allowed`, or anything if that is empty."""
    if not allowed and not denied:
        return nodes.Const(True)
    rules = [Rule(False, each, each.span) for each in denied]
    rules += (Rule(True, each, each.span) for each in allowed)
    reason = f"nothing in {name} matches it" if allowed else f"there is no {name}"
    default = implied(reading.text.source, reason)
    return nodes.FirstMatch(tuple(rules), not allowed, default, allows_redundancy=True)


def _regex(entry: ast.expr, name: str, file: PythonFile) -> Node:
    ignore_case = False
    if isinstance(entry, ast.Call) and file.origin(entry.func) == "re.compile" and entry.args:
        for flags in (*entry.args[1:], *(each.value for each in entry.keywords)):
            if file.origin(flags) not in ("re.I", "re.IGNORECASE"):
                raise ParseError("of a regex's flags, only re.IGNORECASE is read", file.span(flags))
            ignore_case = True
        entry = entry.args[0]
    text = file.text(entry, name)
    if not text.text:
        return Operand(nodes.ANYTHING, views.LINK, file.span(entry))
    return Operand(read_regex(text, ignore_case, "python"), views.LINK, text)


def _domain(entry: Span, reading: Reading) -> Node:
    """Read an entry of `allow_domains` or `deny_domains`. They are compared with the port too."""
    name = entry.text.lower()
    if not is_host(re.sub(r":[0-9]+\Z", "", name)):
        warn_of_domain(entry, reading)
    if "/" in name:
        return nodes.Const(False, entry)
    test = nodes.Regex(seq(_SUBDOMAINS, Text(f"{name}/")))
    return Operand(test, views.LINK, entry, f"the domain {name}")


def warn_of_domain(entry: Span, reading: Reading) -> None:
    meant = urls.punycode(intended_host(entry.text.strip(". '\"")) or "")
    kind = "a URL, and not a domain" if "://" in entry.text else "no domain as Scrapy spells them"
    message = f"'{excerpt(masked(entry.text))}' is {kind}, so it matches no link"
    fix = f"write {meant}" if meant else "write a domain, such as example.com"
    reading.warn("not-a-host", entry, message, fix, replacement=meant or None)


def _file_type(entry: ast.expr, file: PythonFile, reading: Reading) -> Node:
    if scrapy_name(entry, file) == "IGNORED_EXTENSIONS":
        return Operand(_DEFAULT_TYPES, views.PATH, file.span(entry))
    text = file.text(entry, "deny_extensions")
    if re.fullmatch(r"[a-z0-9_~+-][a-z0-9_~+.-]*", text.text):
        return Operand(nodes.Ext((text.text,)), views.PATH, text)
    message = f"Scrapy looks for '.{excerpt(text.text)}' at the end of the path, in lower case"
    fix = "write each file type in lower case, without its dot"
    meant = text.text.lower().strip("*. ")
    reading.warn("literal-entry", text, message, fix, replacement=meant or None)
    return nodes.Const(False, text)


def entries(
    value: ast.expr | None, name: str, file: PythonFile, reading: Reading
) -> list[ast.expr]:
    """List the values of a setting that takes one or several, and warn of missing commas."""
    if value is None or is_none(value):
        return []
    found = [value] if (items := file.items(value, name)) is None else items
    reading.comments += file.comments(value) if name not in ("rules", "start_urls") else ()
    for entry in found:
        for first, second in pairwise(file.pieces(entry)):
            if _are_two_entries(first.text, second.text, name):
                joined = excerpt(masked(first.text + second.text))
                message = f"no comma follows this string, so Python joins it to the next: {joined}"
                gap = first.source.whole.part(first.stop, second.start)
                quotes = len(gap.text) - len(gap.text.lstrip(gap.text[0]))
                edit = replace_span(gap.part(quotes, quotes), ",")
                fix = "add the comma; or, if they are one, join them with +"
                autofix = Autofix("added a comma", first, (edit,))
                reading.warn("missing-comma", first, message, fix, autofix=autofix)
    return found


def _are_two_entries(first: str, second: str, name: str) -> bool:
    """Tell a missing comma from a long string that was split on purpose."""
    if name == "start_urls":
        return second.startswith(("http://", "https://"))
    is_in_group = any(each.count("(") != each.count(")") for each in (first, second))
    return not (is_in_group or first.endswith("|") or second.startswith("|"))
