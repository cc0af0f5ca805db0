"""suffix-urlfilter.txt: a list of endings, and mode lines that say what to do with them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from wildfilter.base.errors import Inexpressible
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Span, excerpt, implied
from wildfilter.engine.rewriting.portable import pruned
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.java_text import fits_a_line, read_rule_text, trimmed
from wildfilter.formats.common.java_views import NORMALISED
from wildfilter.formats.common.line_files import rule_lines
from wildfilter.formats.common.rule_comments import Comments, with_entries
from wildfilter.formats.nutch.affixes import as_patterns, listing
from wildfilter.formats.nutch.views import PATH_OR_URL, in_lower_case
from wildfilter.model import nodes
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading
from wildfilter.model.url_forms import ASCII
from wildfilter.regexes.tree import has_letters

_COMMENT = re.compile(r"^[\x00- ]*(#.*)", re.DOTALL)


def read(reading: Reading) -> Document:
    text = read_rule_text(reading.text, reading)
    written = map(trimmed, rule_lines(text, reading, _COMMENT))
    lines = [line for line in written if line.text]
    modes = [line for line in lines if line.text[0] in "+-"]
    flags = "".join(line.text for line in modes)
    default = bool(modes) and modes[-1].text[0] == "+"
    view, own = (PATH_OR_URL, nodes.PATH) if "P" in flags else (nodes.URL, nodes.URL)
    view = in_lower_case(view, own) if "I" in flags else view
    rules = []
    for line in lines:
        if line.text[0] not in "+-":
            suffix = line.text.lower() if "I" in flags else line.text
            rules.append(
                nodes.Rule(
                    not default,
                    nodes.Operand(nodes.glob([nodes.Wild.RUN, suffix]), view, line),
                    line,
                )
            )
    reading.findings += (f for line in lines for f in _misread(line, modes))
    unlisted = implied(text.source, "no suffix matched")
    return reading.finish(nodes.FirstMatch(tuple(rules), default, unlisted))


def _misread(line: Span, modes: list[Span]) -> Iterator[Finding]:
    sign, rest = line.text[0], line.text[1:]
    if sign not in "+-":
        if found := re.search(r"\*|\s#|^\\\.|\$$", line.text):
            message = f"'{found[0]}' is an ordinary part of the suffix: it has no special meaning"
            yield finding(
                "literal-entry", line.part(found.start()), message, "write only the suffix"
            )
    elif rest.strip("IP "):
        effect = (
            "accept every URL whose suffix is not listed" if sign == "+" else "reject the unlisted"
        )
        flags = "".join(f", and its {flag} sets a flag" for flag in "IP" if flag in rest)
        message = (
            f"'{excerpt(line.text)}' lists no suffix: it is a mode line, meaning {effect}{flags}"
        )
        fix = "put the sign alone on a line (- accepts the listed, + rejects them), suffixes below"
        yield finding("mode-line", line, message, fix)
    elif sign != modes[-1].text[0]:
        message = f"the mode on line {modes[-1].line} overrides this one, for the whole file"
        yield finding("mode-line", line, message, "keep one mode line")


def write(node: Node, options: WriteOptions) -> Writing:
    comments = Comments(node, options.documents)
    node = as_patterns(node)
    usable = [operand for operand in nodes.operands_in(node) if _suffix(operand)]
    on_path = _majority([operand.view == nodes.PATH for operand in usable])
    caseless = _majority([_ignores_case(each) for each in usable if has_letters(_suffix(each))])
    node, obstacles = pruned(node, partial(_objection, on_path, caseless))
    listed = listing(node, lambda operand: _suffix(operand)[::-1])
    if obstacles := obstacles + listed.obstacles:
        raise Inexpressible(obstacles)
    subjects = "paths" if on_path else "URLs"
    heading = f"# {'Reject' if listed.default else 'Accept only'} the {subjects} with these endings"
    mode = "+" if listed.default else "-"
    assumptions = [NORMALISED] if on_path else []
    if caseless:
        heading, mode = f"{heading}, in any case", f"{mode}I"
        assumptions.append(ASCII)
    if on_path:
        mode += "P"
    entries = ((_suffix(operand), operand) for operand in listed.entries.values())
    lines = [heading, mode, *with_entries(entries, comments)]
    return Writing("".join(f"{line}\n" for line in lines), tuple(assumptions))


def _majority(votes: list[bool]) -> bool:
    return bool(votes) and Counter(votes).most_common(1)[0][0]


def _suffix(operand: nodes.Operand) -> str:
    match operand:
        case nodes.Operand(nodes.Glob([nodes.Wild.RUN, str(suffix)]), view) if view in (
            nodes.URL,
            nodes.PATH,
        ):
            return suffix
    return ""


def _ignores_case(operand: nodes.Operand) -> bool:
    return isinstance(operand.test, nodes.Glob) and operand.test.ignore_case


def _objection(on_path: bool, caseless: bool, operand: nodes.Operand) -> str | None:
    if not (suffix := _suffix(operand)):
        return "it is not a literal ending of the URL or of its path"
    if not fits_a_line(suffix, "#+-"):
        return "Nutch would misread a line with this suffix"
    if (operand.view == nodes.PATH) != on_path:
        return "one file cannot test both paths and whole URLs"
    if has_letters(suffix) and _ignores_case(operand) != caseless:
        return "one file cannot both ignore and respect case"
    if caseless and not suffix.isascii():
        return "Nutch would ignore the case of its letters beyond ASCII too"
    return None
