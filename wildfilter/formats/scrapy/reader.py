"""A spider: a link is followed if `allowed_domains` has its host, and a LinkExtractor takes it."""

import ast
import re

from wildfilter.base.errors import ParseError
from wildfilter.base.privacy import masked
from wildfilter.base.source import Span, excerpt, implied
from wildfilter.engine.matching.reference import evaluate
from wildfilter.formats.scrapy import extractors, views
from wildfilter.formats.scrapy.extractors import entries, is_extractor, listing
from wildfilter.formats.scrapy.python_file import PythonFile, is_empty, is_none, last_name
from wildfilter.formats.scrapy.spiders import Spider, chosen_spider, refuse_code, scrapy_name
from wildfilter.model import nodes
from wildfilter.model.document import Document, Reach, depth_limit
from wildfilter.model.nodes import Node, Operand
from wildfilter.model.reading import Reading
from wildfilter.regexes.dialects.java_reader import read_java

_RULE = ("link_extractor", "callback", "cb_kwargs", "follow")
_REQUEST = re.compile(r"\w*Request|follow(?:_all)?|from_response")


def read(reading: Reading) -> Document:
    try:
        return reading.finish(_scope(PythonFile(reading), reading))
    except (RecursionError, MemoryError):  # Python's parser raises either
        raise ParseError("this Python is nested too deeply", reading.text.part(0, 1)) from None


def _scope(file: PythonFile, reading: Reading) -> Node:
    source, spider = reading.text.source, chosen_spider(file, reading)
    refuse_code(spider, reading)
    domains = _allowed_domains(spider, reading)
    _read_start_urls(spider, domains, reading)
    _read_depth(spider, reading)
    unusable = implied(source, "it is not a valid http, https, ftp or file URL")
    overlong = implied(source, f"it has over {views.MAX_URL_LENGTH:,} characters")
    dropped = [
        Operand(nodes.ANYTHING, views.UNUSABLE, unusable),
        Operand(nodes.ANYTHING, views.OVERLONG, overlong),
    ]
    calls = _extractor_calls(spider, reading)
    arguments = [extractors.extractor_arguments(each, spider) if each else {} for each in calls]
    default_types = [extractors.default_types(reading)]
    if calls and not any("deny_extensions" in each for each in arguments):
        dropped, default_types = dropped + default_types, []  # once, for a short translation
    taking = []
    for number, given in enumerate(arguments, 1):
        denied = [] if "deny_extensions" in given else default_types
        with reading.recovering():
            test = extractors.extractor(given, denied, file, reading)
            taking.append(
                nodes.Named(f"LinkExtractor {number}" if calls[1:] else "LinkExtractor", test)
            )
    on_site = nodes.Named("the spider", listing("allowed_domains", domains, dropped, reading))
    if not calls and spider.has_rules and not _own_request(spider):
        return nodes.all_of([on_site, nodes.Const(False, implied(source, "it has no rules"))])
    if not calls or any(each.child == nodes.Const(True) for each in taking):
        return on_site.child
    return nodes.all_of([on_site, nodes.any_of(taking)])


def _allowed_domains(spider: Spider, reading: Reading) -> list[Node]:
    file, value = spider.file, spider.attribute("allowed_domains")
    if not value or is_empty(value):
        return []
    if file.items(value, "allowed_domains") is None:
        text = file.text(value, "allowed_domains")
        message = "allowed_domains is a string, so Scrapy takes each of its letters for a domain"
        reading.warn("not-a-host", text, message, f'write ["{excerpt(text.text)}"]')
        letters = tuple(sorted(set(re.findall("[a-z0-9]", text.text))))
        return [Operand(nodes.Site(letters), views.HOST, text)]
    listed = entries(value, "allowed_domains", file, reading)
    names = [file.text(each, "allowed_domains") for each in listed if not is_none(each)]
    if listed and not names:  # Scrapy skips a None, and then has no domain left to allow
        return [nodes.Const(False, file.span(value))]
    return [_allowed_domain(name, reading) for name in names]


def _allowed_domain(entry: Span, reading: Reading) -> Node:
    if extractors.is_host(entry.text):
        return Operand(nodes.Site((entry.text,)), views.HOST, entry)
    if re.fullmatch("[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*", entry.text):
        raise ParseError("an IPv6 address in allowed_domains is not supported", entry)
    extractors.warn_of_domain(entry, reading)
    if entry.text and not extractors.is_host(entry.text.removesuffix(".")):
        return nodes.Const(False, entry)
    # What is left matches only a host that ends in a dot.
    return Operand(nodes.Regex(read_java(rf"(?:^|\.)\Q{entry.text}\E$")), views.HOST, entry)


def _read_start_urls(spider: Spider, domains: list[Node], reading: Reading) -> None:
    """Record the start URLs. They change no verdict, so computed ones only get a note."""
    file, is_sound = spider.file, not reading.findings
    try:
        for method in spider.start_methods:
            raise file.computed(method, "start_urls")
        listed = entries(spider.attribute("start_urls"), "start_urls", file, reading)
        starts = [file.text(each, "start_urls") for each in listed]
    except ParseError as error:
        message = "the start URLs are computed, so no translation carries them"
        reading.note(next(error.span.lines()), message)
        return
    reading.start_urls += (each.holding(masked(each.text)) for each in starts)
    on_site = nodes.any_of(domains)
    if is_sound and starts and domains and not any(evaluate(on_site, each.text) for each in starts):
        message = "no start URL is in allowed_domains, so Scrapy drops the links to their sites"
        fix = "add the host to allowed_domains, unless these pages only lead to other sites"
        reading.warn("seed-outside-scope", reading.start_urls[0], message, fix)


def _read_depth(spider: Spider, reading: Reading) -> None:
    for node in spider.code:
        pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
        for key, value in pairs:
            if isinstance(key, ast.Constant) and key.value == "DEPTH_LIMIT" and not is_empty(value):
                place = spider.file.span(value)
                depth = int(place.text) if re.fullmatch("[0-9]{1,9}", place.text) else None
                reading.note(place, "DEPTH_LIMIT also applies, and a URL does not tell its depth")
                reading.reaches.append(depth_limit(place, depth))


def _extractor_calls(spider: Spider, reading: Reading) -> list[ast.AST | None]:
    """List the LinkExtractors whose links are followed. None is the default one of a Rule."""
    file, whole = spider.file, implied(reading.text.source)
    found: list[ast.AST | None] = [each for each in spider.code if is_extractor(each, file)]
    if not spider.bases:
        if len(found) != 1 or any(isinstance(each, ast.ClassDef) for each in spider.code):
            raise ParseError("this file has no Scrapy spider, and is not one LinkExtractor", whole)
        return found
    rules, request = _rules(spider, reading), _own_request(spider)
    calls: list[ast.AST | None] = [rule.get("link_extractor") for rule in rules]
    if request:
        unused = {node for each in spider.body if _sets_rules(each) for node in ast.walk(each)}
        calls += (each for each in found if each not in unused and each not in calls)
    if request or not spider.has_rules:
        place = next(file.span(request).lines()) if request else whole
        reason = "the spider's own code chooses its requests"
        judges = "allowed_domains and its LinkExtractors" if calls else "allowed_domains"
        reading.note(place, f"{reason}, so a verdict rests only on {judges}")
        reading.reaches.append(Reach(place, reason, "page"))
    elif not any(map(_follows, rules)):
        reading.reaches.append(depth_limit(whole, 1))
    return calls


def _rules(spider: Spider, reading: Reading) -> list[dict[str, ast.expr]]:
    """List the arguments of each Rule."""
    file = spider.file
    if not spider.has_rules:
        for each in filter(_sets_rules, spider.body):
            message = "only a CrawlSpider has rules, so Scrapy ignores these"
            place = next(file.span(each).lines())
            reading.warn("ignored-text", place, message, "derive the spider from CrawlSpider")
        return []
    value, rules = spider.attribute("rules"), []
    for call in entries(value, "rules", file, reading):
        if not isinstance(call, ast.Call) or scrapy_name(call.func, file) != "Rule":
            raise file.computed(call, "rules")
        if call is value:
            message = "Scrapy stops, because rules is one Rule and not a tuple"
            raise ParseError(message, file.span(call.func), "put a comma after the Rule")
        rules.append(spider.arguments(call, _RULE))
    return rules


def _sets_rules(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and last_name(statement.targets[0]) == "rules"


def _follows(rule: dict[str, ast.expr]) -> bool:
    return not is_empty(rule["follow"]) if "follow" in rule else "callback" not in rule


def _own_request(spider: Spider) -> ast.Call | None:
    """Find a request that the code makes, other than one for a start URL that goes to the rules."""
    starting = {node for each in spider.start_methods for node in ast.walk(each)}
    for node in spider.code:
        if isinstance(node, ast.Call) and _REQUEST.fullmatch(last_name(node.func)):
            has_callback = node.args[1:] or any(each.arg == "callback" for each in node.keywords)
            if node not in starting or has_callback:
                return node
    return None
