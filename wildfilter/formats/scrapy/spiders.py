"""Finds the spider in a file, and refuses one whose code could change its scope."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import option, without_option
from wildfilter.base.source import excerpt, implied
from wildfilter.formats.scrapy.python_file import PythonFile, bound_names, is_none, last_name
from wildfilter.model.reading import Reading

_BASES = re.compile(r"(?:Redis)?(?:Crawl|Base|Init|Sitemap|XMLFeed|CSVFeed)?Spider|object")
_STARTS = ("start", "start_requests")
_HOOKS = ("process_links", "process_request", "process_value")
_OVERRIDES = (
    *("_build_request", "_compile_rules", "_parse", "_parse_response", "_requests_to_follow"),
    *("parse_with_rules", "sitemap_filter", "sitemap_follow", "sitemap_rules"),
)
_SETTINGS = re.compile(
    r"(?:[\w.]+\.)?(OffsiteMiddleware|URLLENGTH_LIMIT|CRAWLSPIDER_FOLLOW_LINKS|WILDFILTER\w*)"
)


@dataclass(frozen=True, slots=True)
class Spider:
    file: PythonFile
    body: list[ast.stmt]  # that of its base classes in the file, and then its own
    bases: list[ast.expr]  # those from other files
    code: list[ast.AST]  # every node of the file, less the other spiders

    @property
    def has_rules(self) -> bool:
        """Whether it is a CrawlSpider. One with rules and an unknown base class counts as one."""
        if any(self.file.origin(each).endswith("CrawlSpider") for each in self.bases):
            return True
        return bool(self.unknown_bases and self.attribute("rules"))

    @property
    def unknown_bases(self) -> list[ast.expr]:
        others = (each for each in self.bases if self.file.origin(each) != "abc.ABC")
        return [each for each in others if not _BASES.fullmatch(scrapy_name(each, self.file))]

    @property
    def start_methods(self) -> list[ast.stmt]:
        return [each for each in self.body if getattr(each, "name", "") in _STARTS]

    def attribute(self, name: str, what: str = "") -> ast.expr | None:
        """Return the value of a class attribute, if it has one. No code may set it again."""
        for node in self.code:
            match node:
                case ast.keyword(target, ast.Attribute(_, passed)) if target == passed:
                    pass  # as in deny=self.deny
                case (
                    ast.Attribute(_, target, ast.Store() | ast.Del())
                    | ast.keyword(target)
                    | ast.Call(ast.Attribute(ast.Attribute(_, target), "append" | "extend"))
                    | ast.Call(ast.Name("setattr"), [_, ast.Constant(target), _])
                ) if target == name:
                    raise self.file.computed(node, what or name)
        value = self.file.assigned(name, self.body, what or name)
        return value and self.file.resolved(value, what or name)

    def arguments(self, call: ast.Call, positional: tuple[str, ...]) -> dict[str, ast.expr]:
        """Collect a call's arguments by name, less those that are None."""
        starred = (each for each in call.args if isinstance(each, ast.Starred))
        unpacked = (each for each in call.keywords if not each.arg)
        for each in (*starred, *unpacked, *call.args[len(positional) :]):
            raise self.file.computed(each, f"an argument of {last_name(call.func)}")
        given = dict(zip(positional, call.args, strict=False))
        given |= {each.arg: each.value for each in call.keywords if each.arg}
        for name, value in given.items():
            if name.startswith(("link_extractor", "allow", "deny")):
                is_own = isinstance(value, ast.Attribute) and last_name(value.value) == "self"
                own = self.attribute(last_name(value), name) if is_own else None
                given[name] = own or self.file.resolved(value, name)
        return {name: value for name, value in given.items() if not is_none(value)}


def scrapy_name(node: ast.AST, file: PythonFile) -> str:
    """Return the name of what comes from Scrapy, or an empty text for another module's."""
    module, _, name = file.origin(node).rpartition(".")
    if not module:  # it may come from `import *`
        return "" if file.defines(name) else name
    return name if module.partition(".")[0] in ("scrapy", "scrapy_redis") else ""


def chosen_spider(file: PythonFile, reading: Reading) -> Spider:
    """Return the file's only spider, the one that the options name, or else one with no bases."""
    classes = [each for each in ast.walk(file.tree) if isinstance(each, ast.ClassDef)]
    lineages: dict[ast.ClassDef, list[ast.ClassDef | ast.expr]] = {}
    for each in sorted(classes, key=lambda each: each.lineno):
        known = {earlier.name: lineage for earlier, lineage in lineages.items()}
        inherited = [item for base in each.bases for item in known.get(file.origin(base), [base])]
        # Of a class that is inherited twice, the later place counts, as in Python.
        lineages[each] = [each, *reversed(dict.fromkeys(reversed(inherited)))]
    spiders = {each: _names(each, file) for each in lineages if _is_spider(lineages[each], file)}
    bases = {base for lineage in lineages.values() for base in lineage[1:]}
    found = [each for each, names in spiders.items() if each not in bases or len(names) > 1]
    choices = ", ".join(excerpt(spiders[each][0]) for each in found) or "none"
    if wanted := reading.options.get("spider"):
        found = [each for each in found if wanted in spiders[each]]
        if not found:
            message = f"there is no spider '{excerpt(wanted)}'; this file has: {choices}"
            raise ParseError(message, implied(file.whole.source))
    if len(found) > 1:
        message, place = f"this file has several spiders: {choices}", file.span(found[1]).part(0, 5)
        raise ParseError(message, place, f"choose one with {option('spider', 'NAME')}")
    if not found:
        return Spider(file, [], [], list(ast.walk(file.tree)))
    lineage = lineages[found[0]]
    own = [each for each in reversed(lineage) if isinstance(each, ast.ClassDef)]
    _refuse_hidden_rules(lineage, file)
    others = {node for each in spiders if each not in own for node in ast.walk(each)}
    return Spider(
        file,
        [statement for each in own for statement in each.body],
        [each for each in lineage if isinstance(each, ast.expr)]
        + [decorator for each in own for decorator in each.decorator_list],
        [node for node in ast.walk(file.tree) if node not in others],
    )


def _refuse_hidden_rules(lineage: list[ast.ClassDef | ast.expr], file: PythonFile) -> None:
    """Refuse rules in a class that comes after CrawlSpider, whose own empty rules win."""
    crawling = [n for n, each in enumerate(lineage) if file.origin(each).endswith("CrawlSpider")]
    for each in lineage[crawling[-1] :] if crawling else ():
        if isinstance(each, ast.ClassDef) and file.assigned("rules", each.body, "rules"):
            message = f"the rules of {each.name} are hidden by those of CrawlSpider"
            raise ParseError(message, file.span(each).part(0, 5), "list it before CrawlSpider")


def _is_spider(lineage: list[ast.ClassDef | ast.expr], file: PythonFile) -> bool:
    """Tell a spider by a base class's name, or else by having a base and a spider's attributes."""
    bases = {file.origin(each) for each in lineage if isinstance(each, ast.expr)} - {"object"}
    names = {name for each in getattr(lineage[0], "body", ()) for name in bound_names(each)}
    is_like_one = not names.isdisjoint(("allowed_domains", "rules", "start_urls"))
    return any(is_like_one or each.endswith("Spider") for each in bases)


def _names(spider: ast.ClassDef, file: PythonFile) -> list[str]:
    """List the name that `scrapy crawl` takes, if it is written there, and the class's name."""
    for each in spider.body:
        match each:
            case ast.Assign([ast.Name("name")], ast.Constant(str(name))):
                return [name, spider.name]
    return [spider.name]


def refuse_code(spider: Spider, reading: Reading) -> None:
    """Record an error for all that could change the scope, unless the options leave it out."""
    found, without = dict(_unread(spider)), reading.options.get("without", ())
    for name in without:
        if name not in found:
            message = f"this spider has no '{excerpt(name)}' to leave out"
            reading.fail(ParseError(message, implied(spider.file.whole.source)))
    for name, node in found.items():
        if name not in without:
            message = f"{name} could change the scope, and a spider is never run"
            hint = f"if it changes nothing, or to judge by the rest, give {without_option(name)}"
            reading.fail(ParseError(message, next(spider.file.span(node).lines()), hint))


def _unread(spider: Spider) -> Iterator[tuple[str, ast.AST]]:
    """Yield the base classes, decorators, methods, callbacks and settings that are not read."""
    for base in spider.unknown_bases:
        yield last_name(getattr(base, "func", base)) or "base", base
    for statement in spider.body:
        yield from ((name, statement) for name in bound_names(statement) if name in _OVERRIDES)
    for node in spider.code:
        match node:
            case ast.keyword(_, ast.Constant(None)):
                pass
            case ast.keyword(str(name)) if name in _HOOKS:
                yield name, node
            case ast.Attribute(_, "allow_res" | "deny_res" as name):  # an extractor's regexes
                yield name, node
            case ast.Constant(str(text)) if found := _SETTINGS.fullmatch(text):
                yield found[1], node
    try:
        settings: ast.AST | None = spider.attribute("custom_settings")
    except ParseError:
        names = (each for each in spider.code if last_name(each) == "custom_settings")
        settings = next(names, spider.file.tree.body[0])
    if settings and not (isinstance(settings, ast.Dict) and all(settings.keys)):
        yield "custom_settings", settings
