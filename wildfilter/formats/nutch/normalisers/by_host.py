"""Nutch's urlnormalizer-host, -slash and -protocol: each line has a host, and what to do on it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from wildfilter.base.errors import ParseError
from wildfilter.base.source import NOWHERE, Span
from wildfilter.formats.common.java_text import BLANKS, trimmed
from wildfilter.formats.common.java_url import JavaUrl
from wildfilter.formats.nutch.normalisers.basic import parsed_url, unusual_or
from wildfilter.model.nodes import HOST, Operand, Site, any_of
from wildfilter.model.normaliser import Malformed, Step
from wildfilter.model.reading import Reading
from wildfilter.regexes.charset import utf16_units

_SCHEME = re.compile(r"""[a-z](?:[a-z0-9$_@.&!*"'(),-]|%[0-9a-f]{2})*""", re.IGNORECASE | re.ASCII)
_MAX_EXTENSION_LENGTH = 5


@dataclass(frozen=True, slots=True)
class _HostRule:
    host: str
    value: str
    line: Span


@dataclass(frozen=True, slots=True)
class _Table:
    """Rules by host. A URL gets that of the first of its host's `keys` that has one."""

    rules: Mapping[str, _HostRule]
    keys: Callable[[str], Iterable[str]]
    rewrite: Callable[[str, JavaUrl, str], str]

    def apply(self, url: str) -> str:
        parsed = parsed_url(url)
        rule = self._find(parsed.host)
        return self.rewrite(url, parsed, rule.value) if rule else url

    def rule_for(self, url: str) -> Span:
        rule = self._find(parsed_url(url).host)
        return rule.line if rule else NOWHERE

    def _find(self, host: str) -> _HostRule | None:
        return next((self.rules[key] for key in self.keys(host) if key in self.rules), None)


def read_hosts(text: Span, reading: Reading) -> Step:
    rules = {rule.host: rule for rule in _strict_rules(text, " ")}
    return _step("host", _Table(rules, _widest_first, _with_host))


def read_slashes(text: Span, reading: Reading) -> Step:
    rules = {rule.host: rule for rule in _strict_rules(text, " \t")}
    return _step("slash", _Table(rules, _exact, _with_slash))


def read_protocols(text: Span, reading: Reading) -> Step:
    rules = {}
    for line in map(trimmed, text.lines()):
        if not line.text or line.text.startswith("#"):
            continue
        rule = _split(line, " \t")
        if rule and _SCHEME.fullmatch(rule.value.strip(BLANKS)):
            rules[rule.host] = rules[rule.host.removeprefix("*.")] = rule
        else:
            message = "Nutch skips this rule: it needs a host and a protocol, and nothing else"
            reading.warn("dropped-rule", line, message, "fix it or remove it")
    return _step("protocol", _Table(rules, _narrowest_first, _with_protocol))


def _step(kind: str, table: _Table) -> Step:
    settings = frozenset((host, rule.value) for host, rule in table.rules.items())
    names = tuple(filter(None, (host.removeprefix("*.") for host in table.rules)))
    trigger = any_of([unusual_or(), Operand(Site(names), HOST)]) if names else unusual_or()
    return Step(f"urlnormalizer-{kind}", settings, table.apply, trigger, rule_for=table.rule_for)


def _strict_rules(text: Span, separators: str) -> Iterator[_HostRule]:
    for line in text.lines():
        if line.text.strip() and not line.text.startswith("#"):
            rule = _split(trimmed(line), separators)
            if rule is None:
                hint = "write a host, a space and a value; start a comment in column 1"
                raise ParseError("Nutch stops at this rule, which has no space", line, hint)
            yield rule


def _split(line: Span, separators: str) -> _HostRule | None:
    for separator in separators:
        host, found, value = line.text.partition(separator)
        if found:
            return _HostRule(host, value, line)
    return None


def _exact(host: str) -> list[str]:
    return [host]


def _widest_first(host: str) -> Iterator[str]:
    """Yield the host and its wildcards. Those have two labels or more: `*.com` never matches."""
    yield host
    if host and not host.strip("."):
        raise Malformed("a host that is only dots")
    labels = host.rstrip(".").split(".")
    for start in range(len(labels) - 2, 0, -1):
        yield ".".join(["*", *labels[start:]])


def _narrowest_first(host: str) -> Iterator[str]:
    yield host
    yield from (f"*{host[at:]}" for at, char in enumerate(host) if char == ".")


def _with_host(url: str, parsed: JavaUrl, target: str) -> str:
    """Replace the host's text where it first occurs, even in the user info, as Nutch does."""
    return url.replace(parsed.host, target, 1)


def _with_slash(url: str, parsed: JavaUrl, sign: str) -> str:
    """Add or remove the final slash. A URL that changes loses its user, port and fragment."""
    path, wants_slash = parsed.path, sign.strip(BLANKS) == "+"
    if len(path) < 2 or path.endswith("/") == wants_slash:
        return url
    if wants_slash and _has_extension(path):
        return url
    path = f"{path}/" if wants_slash else path[:-1]
    return f"{parsed.scheme}://{parsed.host}{path}{parsed.query}"


def _has_extension(path: str) -> bool:
    """Test for an extension as Nutch does, for which a short path such as /a.js has none."""
    path = utf16_units(path)
    _, dot, extension = path.rpartition(".")
    return bool(dot) and len(extension) <= _MAX_EXTENSION_LENGTH < len(path)


def _with_protocol(url: str, parsed: JavaUrl, protocol: str) -> str:
    """Set the scheme of a URL without a port. One that changes loses its user and fragment."""
    protocol = protocol.strip(BLANKS)
    if parsed.port != -1 or parsed.scheme == protocol:
        return url
    if protocol.lower() not in ("http", "https", "ftp", "file"):
        raise Malformed(f"a host that is given the protocol {protocol}, which Nutch does not know")
    return f"{protocol.lower()}://{parsed.host}{parsed.file}"
