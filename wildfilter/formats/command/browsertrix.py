"""The options of Browsertrix's crawl, and of zimit, as the keys of a crawl's YAML."""

import re
import shlex
from collections.abc import Iterator

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span, excerpt
from wildfilter.formats.adding import Addition
from wildfilter.formats.browsertrix import reader
from wildfilter.formats.browsertrix.settings import TOP_KEYS, Settings, camel_case, top_settings
from wildfilter.formats.browsertrix.writer import excludes
from wildfilter.formats.command.files import named_file, on_host
from wildfilter.formats.command.script import Command
from wildfilter.formats.common.shell import literal
from wildfilter.formats.common.values import Value
from wildfilter.formats.common.yaml_file import parse_yaml
from wildfilter.model.document import Document
from wildfilter.model.reading import Reading

#: The options without a value. A variable after one of these would be an option itself.
_SWITCH = re.compile(
    r"(?i)generate.*|combineWARC|headless|text|blockAds|overwrite|keep|verbose|v|waitOnDone|dryRun"
    r"|restartsOnError|.*Redis|debug.*|failOn(?!FailedLimit).*|allowHashUrls|useSHA1|(use)?Robots"
    r"|(use)?Sitemap|saveStorage|reportSkipped|addRedirectedSeeds|no[A-Z].*|"
)
_OPTION = re.compile(r"--?(?![0-9]+\Z)([^=]*)(=)?")
_ZIMIT_2 = ("url", "u", "urlFile", "include", "exclude")
_ZIMIT_3 = ("seeds", "seedFile", "scopeIncludeRx", "scopeExcludeRx")


def read(command: Command, reading: Reading) -> Document:
    given: dict[str, list[Value]] = {}
    for option, values in _options(command):
        name = camel_case(option.text)
        if command.program.text == "zimit":
            name, values = _for_zimit(option, values, given, reading)
        given.setdefault(name, []).extend(_values(name, option, values, command, reading))
    top: Settings = {}
    for config in given.pop("config", [])[-1:]:
        text = named_file(config.span, command, reading)
        top = top_settings(parse_yaml(text, reading), reading)
    members = {
        name: Value(values, values[0].span, values[0].key) if values[1:] else values[0]
        for name, values in given.items()
    }
    if members.keys() & TOP_KEYS:
        top |= top_settings(Value(members, command.program), reading)
    if not top.keys() & {"seeds", "seedFile"}:
        raise command.without_start()
    return reader.read_scope(top, reading)


def _options(command: Command) -> list[tuple[Span, list[Span]]]:
    """List each option's name with the words that follow it."""
    options: list[tuple[Span, list[Span]]] = [(command.program.part(0, 0), [])]
    for word in command.arguments:
        if found := _OPTION.match(word.text):
            value = [word.part(found.end())] if found[2] else []
            options.append((literal(word.part(*found.span(1))), value))
        else:
            name, values = options[-1]
            values.append(literal(word) if values or _SWITCH.fullmatch(name.text) else word)
    return options


def _values(
    name: str, option: Span, words: list[Span], command: Command, reading: Reading
) -> Iterator[Value]:
    key = TOP_KEYS.get(name, name)
    if key in ("allowHash", "failOnFailedSeed"):
        yield Value(not words or words[0].text != "false", option, option)
    elif not words or key not in (*TOP_KEYS.values(), "config"):
        if key in ("seeds", "seedFile", "include", "exclude", "config"):
            hint = f"write a value that starts with a minus as --{option.text}=VALUE"
            raise ParseError("this option needs a value", option, hint)
        yield Value(True, option, option)
    else:
        for word in words if key == "seeds" else words[:1]:
            text = on_host(word, command) if key == "seedFile" else literal(word)
            yield Value(text.text, text, option)
        if words[1:] and key in ("include", "exclude"):
            message = f"--{option.text} takes one regex, so Browsertrix ignores this one"
            reading.warn("ignored-text", words[1], message, f"put --{option.text} before each")


def _for_zimit(
    option: Span, values: list[Span], given: dict[str, list[Value]], reading: Reading
) -> tuple[str, list[Span]]:
    """Apply what zimit does differently: the last value counts, and seeds have commas between."""
    name = "url" if option.text == "u" else option.text
    others = _ZIMIT_3 if name in _ZIMIT_2 else _ZIMIT_2 if name in _ZIMIT_3 else ()
    if other := next((each for each in others if each in given), None):
        message = f"no version of zimit has both --{other} and --{name}"
        raise ParseError(message, option, f"zimit 3 has --{', --'.join(_ZIMIT_3)}")
    is_near = any(each.startswith(camel_case(name)) for each in (*TOP_KEYS, "config"))
    if len(name) > 1 and is_near and name not in (*TOP_KEYS, "config"):
        message = f"the option --{excerpt(name)} is unknown: it may change the scope"
        raise ParseError(message, option, "spell it in full, as zimit's help does")
    if name in TOP_KEYS and (earlier := given.pop(name, None)):
        message = f"zimit keeps only the last --{name}, so this one has no effect"
        reading.warn("repeated-key", earlier[0].span, message, "join the two in one option")
    if name == "seeds":
        values = [seed for each in values for seed in each.matches(re.compile("[^,]+"))]
    return name, values


def to_paste(command: Command, document: Document, addition: Addition) -> tuple[str, str]:
    patterns = excludes(addition.as_exclusion("browsertrix"))
    names = {name.text for name, _ in _options(command)}
    short, long = (
        ("include", "scopeIncludeRx") if addition.accept else ("exclude", "scopeExcludeRx")
    )
    # The short name goes with --url, in zimit 2. A command may use only one of the two.
    is_short = short in names or (names & {"url", "u"} and long not in names)
    option = f"--{short if is_short else long}"
    if command.program.text == "zimit":
        patterns = ["|".join(patterns)]
        where = "add this option; zimit keeps only one, so join any that it has with |"
    else:
        where = "add this; it replaces a list of that name in a --config file"
    if addition.accept:
        where += "; set --scopeType too, or it replaces the seeds' own scope; an exclude still wins"
    return where, " ".join(f"{option}={shlex.quote(each)}" for each in patterns)
