"""Domain lists: a URL is listed if its public suffix, its domain or its host equals an entry."""

from collections.abc import Iterator
from itertools import count

from wildfilter.base.errors import Inexpressible, Obstacle
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import NOWHERE, Span, implied
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.rewriting.portable import pruned
from wildfilter.engine.rewriting.recover import recover
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.java_text import name_findings, read_rule_text, trimmed
from wildfilter.formats.common.java_views import NORMALISED, unparseable_rule
from wildfilter.formats.common.line_files import UNINDENTED_COMMENT, rule_lines
from wildfilter.formats.common.rule_comments import Comments, with_entries
from wildfilter.formats.nutch.public_suffixes import rules_under, suffix_of
from wildfilter.formats.nutch.views import LISTED, MAX_SUBDOMAIN_DEPTH, listed_names
from wildfilter.model import nodes
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.model.urls import is_site_name, parent_names

_NO_HOST = "no-host.invalid."  # an empty list would accept everything


def read_allowlist(reading: Reading) -> Document:
    return _read(True, reading)


def read_denylist(reading: Reading) -> Document:
    return _read(False, reading)


def _read(accepts_listed: bool, reading: Reading) -> Document:
    text = read_rule_text(reading.text, reading)
    lines = rule_lines(text, reading, UNINDENTED_COMMENT)
    entries = [trimmed(line) for line in lines if line.text.strip()]
    reading.findings += (f for entry in entries for f in _misread(entry))
    rules = [
        nodes.Rule(
            accepts_listed, nodes.Operand(nodes.glob([entry.text.lower()]), LISTED, entry), entry
        )
        for entry in entries
    ]
    if not accepts_listed:
        rules.insert(0, unparseable_rule(text.source))
    elif not rules:
        reason = "an empty domain list accepts everything"
        reading.warn("empty-list", implied(text.source), reason, "list the domains to keep")
        return reading.finish(nodes.FirstMatch((), True, implied(text.source, reason)))
    unlisted = implied(text.source, "neither its host, its domain nor its public suffix is listed")
    return reading.finish(nodes.FirstMatch(tuple(rules), not accepts_listed, unlisted))


def _misread(entry: Span) -> list[Finding]:
    text = entry.text.lower()
    if text.startswith(("*.", "!")) and suffix_of(text.replace("*", "_").lstrip("!")) == text:
        return []  # a rule of the public suffix list
    if text.startswith("#"):
        message = "an indented comment is read as an entry"
        return [finding("not-a-host", entry, message, "move the # to the start of the line")]
    return name_findings(entry, folds_case=True)


def write_allowlist(node: Node, options: WriteOptions) -> Writing:
    return _write(True, node, options)


def write_denylist(node: Node, options: WriteOptions) -> Writing:
    return _write(False, node, options)


def _write(accepts_listed: bool, node: Node, options: WriteOptions) -> Writing:
    comments = Comments(node, options.documents)
    node, obstacles = pruned(recover(node), _objection)
    operands = {name: operand for operand in nodes.operands_in(node) for name in _names(operand)}
    matches = compile_matcher(node if accepts_listed else nodes.negation(node))
    labels = {label for name in operands for label in name.split(".")}
    other = next(str(number) for number in count(1) if str(number) not in labels)
    wanted = {host: matches(f"http://{host}/") for host in _hosts(list(operands), other)}
    if accepts_listed and all(wanted.values()) and not obstacles:
        return Writing("# An empty list accepts every URL\n", (NORMALISED,))
    unwanted = {name for host in wanted if not wanted[host] for name in listed_names(host)}
    entries: dict[str, Node] = {}
    if wanted[f"{other}-"]:
        spans = [operand.span for operand in operands.values()]
        if not spans and not obstacles:
            spans = [NOWHERE]
        reason = f"the list can only name the hosts to {'accept' if accepts_listed else 'reject'}"
        raise Inexpressible([*obstacles, *(Obstacle(span, reason) for span in spans)])
    for host in (host for host in wanted if wanted[host]):
        usable = (n for n in listed_names(host) if n not in unwanted and other not in n.split("."))
        if entry := next(usable, None):
            origins = (operands[name] for name in parent_names(entry) if name in operands)
            entries[entry] = next(origins, nodes.Const(True))
        else:
            obstacles += _blamed(host, operands, wanted)
    if obstacles:
        raise Inexpressible(obstacles)
    heading = f"# {'Accept only' if accepts_listed else 'Reject'} these suffixes, domains and hosts"
    if accepts_listed and not entries:
        entries[_NO_HOST] = nodes.Const(False)
    lines = [heading, *with_entries(entries.items(), comments)]
    return Writing("".join(f"{line}\n" for line in lines), (NORMALISED,))


def _hosts(names: list[str], other: str) -> Iterator[str]:
    """Yield a host of each kind that the filter or a list tells apart. `other` is a new label."""
    yield f"{other}-"
    ruled = [rule for name in names for rule in rules_under(name)]
    for name in dict.fromkeys(parent for each in names + ruled for parent in parent_names(each)):
        for host in (f"{other}." * depth + name for depth in range(MAX_SUBDOMAIN_DEPTH + 1)):
            if host.endswith("]"):
                if host.startswith("["):
                    yield host
            elif not host.rpartition(".")[2].isdigit() or host.count(".") == 3:
                yield host


def _blamed(
    host: str, operands: dict[str, nodes.Operand], wanted: dict[str, bool]
) -> list[Obstacle]:
    name = next(parent for parent in parent_names(host) if parent in operands)
    if listed_names(name)[-2] != name or suffix_of(name) is None:
        reason = f"an entry covers subdomains only if it is a registered domain, unlike {name}"
        return [Obstacle(operands[name].span, reason)]
    exceptions = [n for n in operands if n.endswith(f".{name}") and not wanted.get(n, True)]
    reason = f"an entry for {name} covers all of it, with no exceptions"
    return [Obstacle(operands[each].span, reason) for each in [name, *exceptions]]


def _names(operand: nodes.Operand) -> tuple[str, ...]:
    match operand.test if operand.view == nodes.HOST else None:
        case nodes.Site(names):
            return names
        case nodes.Glob([str(name)]):
            return (name,)
        case nodes.Glob(
            [nodes.Wild.RUN, str(name)] | [nodes.Wild.RUN, ".", nodes.Wild.RUN, str(name)]
        ) if name[0] == ".":
            return (name[1:],)
    return ()


def _objection(operand: nodes.Operand) -> str | None:
    if (names := _names(operand)) and all(is_site_name(n) and n == n.lower() for n in names):
        return None
    return "it does not name a site or a host, as site: and host: do"
