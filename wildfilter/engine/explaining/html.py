"""An explanation as HTML: the filter's own text, with every pattern painted.

The page, `explain --html` and Jupyter all show this. Users' text enters only through `escaped`.
Of a file that also holds other settings, only the patterns and their keys are shown.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from html import escape
from importlib.resources import files

from wildfilter.base.privacy import elided
from wildfilter.base.source import BOM, Source, Span, excerpt, implied, plural, printable
from wildfilter.engine.explaining.details import Detail
from wildfilter.engine.explaining.outcome import Outcome, deciding, decisive
from wildfilter.engine.explaining.reason import default_cause, why_it_lost
from wildfilter.model.nodes import FirstMatch, Named

_MAX_LINES = 300  # of a longer text, only the lines around those that matter are shown
_CONTEXT = 2
_LONGEST_PREAMBLE = 10


@dataclass(frozen=True, slots=True)
class _Mark:
    span: Span
    classes: str
    said: str
    matters: bool = True


@dataclass(slots=True)
class _Panel:
    title: str
    verdict: bool | None
    marks: list[_Mark] = field(default_factory=list)


@cache
def stylesheet() -> str:
    return files(__package__).joinpath("explanation.css").read_text("utf-8")


def painted(
    outcome: Outcome, url: str, reason: str, details: Iterable[Detail], remarks: Iterable[str]
) -> str:
    """Write an explanation as one `article` element."""
    word, style = ("Accepted", "wf-good") if outcome.value else ("Rejected", "wf-bad")
    panels = [_Panel("", None)]
    names_file = any(each.names_file for each in decisive(outcome))
    _collect(outcome, panels[0], panels, {id(each) for each in decisive(outcome)})
    return "".join(
        [
            f'<article class="wf"><h3><span class="wf-verdict {style}">{word}</span> ',
            f'<span class="wf-url">{escaped(excerpt(url, 2000))}</span></h3>',
            f'<p class="wf-reason">{escaped(reason)}</p>',
            *map(_detail, details),
            *(_panel(panel, names_file) for panel in panels if panel.marks),
            *(f'<p class="wf-remark">{escaped(remark)}</p>' for remark in remarks),
            "</article>",
        ]
    )


def _detail(detail: Detail) -> str:
    rows = []
    for marked in detail.pointer.marks if detail.pointer else ():
        before, part, after = map(escaped, marked.window())
        text = f"{before}<mark>{part or ' '}</mark>{after}"
        rows.append(f"<dt>{escaped(marked.label)}</dt><dd>{text}</dd>")
    pointer = f'<dl class="wf-pointer">{"".join(rows)}</dl>' if rows else ""
    return f'<p class="wf-detail">{escaped(detail.sentence)}</p>{pointer}'


def _collect(outcome: Outcome, panel: _Panel, panels: list[_Panel], stressed: set[int]) -> None:
    node = outcome.node
    if isinstance(node, Named):
        panels.append(panel := _Panel(node.label, outcome.value))
    if isinstance(node, FirstMatch):
        panel.marks += _rule_marks(outcome, node, stressed)
    elif outcome.span:
        panel.marks.append(_mark(outcome, outcome.span, id(outcome) in stressed))
    else:
        for child in outcome.children:
            _collect(child, panel, panels, stressed)


def _mark(outcome: Outcome, span: Span, is_decisive: bool) -> _Mark:
    classes = "wf-good" if outcome.favours else "wf-bad"
    said = "matches" if outcome.value else "no match"
    if outcome.remark:
        said += f" ({outcome.remark})"
    said += ", which counts for the URL" if outcome.favours else ", which counts against the URL"
    if is_decisive:
        classes += " wf-decisive"
    return _Mark(span, classes, said, outcome.value or is_decisive)


def _rule_marks(outcome: Outcome, node: FirstMatch, stressed: set[int]) -> Iterator[_Mark]:
    is_reached = True
    for rule, child in zip(node.rules, outcome.children, strict=True):
        if is_reached and child.value:
            yield _mark(child, rule.span, id(child) in stressed)
        elif is_reached and rule.span.is_written:
            yield _Mark(rule.span, "wf-passed", "no match", matters=False)
        elif rule.span.is_written:
            said = f"matches, but {why_it_lost(outcome, rule)}" if child.value else "no match"
            yield _Mark(rule.span, "wf-unreached", said, matters=child.value)
        is_reached = is_reached and not child.value
    if not deciding(outcome):
        default = implied(node.span.source, default_cause(node, False))
        yield _mark(outcome, default, id(outcome) in stressed)


def _panel(panel: _Panel, names_file: bool) -> str:
    by_source: dict[Source, list[_Mark]] = {}
    for mark in panel.marks:
        if mark.span.is_written:
            by_source.setdefault(mark.span.source, []).append(mark)
    texts = []
    for source, marks in by_source.items():
        if names_file:
            texts.append(f'<p class="wf-remark">{escaped(source.name)}</p>')
        texts.append(_text(source, marks))
    verdict = "accepts" if panel.verdict else "rejects"
    return "".join(
        [
            '<section class="wf-panel">',
            f"<h4>{escaped(panel.title)} <small>{verdict}</small></h4>" if panel.title else "",
            *texts,
            *(
                f'<p class="wf-implied">{_marked(mark, mark.span.text)}</p>'
                for mark in panel.marks
                if not mark.span.is_written
            ),
            "</section>",
        ]
    )


def _text(source: Source, marks: list[_Mark]) -> str:
    by_line: dict[int, dict[int, _Mark]] = {}
    for mark in marks:
        for number in range(mark.span.line, source.position(mark.span.stop)[0] + 1):
            by_line.setdefault(number, {}).setdefault(mark.span.start, mark)
    content = source.whole.strip()
    first, last = min(content.line, *by_line), max(source.position(content.stop)[0], *by_line)
    preamble = min(by_line) - first  # often a licence
    numbers = list(
        range(min(by_line) - _CONTEXT if preamble > _LONGEST_PREAMBLE else first, last + 1)
    )
    if source.has_settings:
        numbers = sorted(by_line)
    if len(numbers) > _MAX_LINES:
        ranked = sorted(marks, key=lambda mark: ("decisive" not in mark.classes, not mark.matters))
        centres = [mark.span.line for mark in ranked[:20] if mark.matters] or [first]
        near = {n for centre in centres for n in range(centre - _CONTEXT, centre + _CONTEXT + 1)}
        numbers = sorted(near.intersection(numbers)) or numbers[:1]
    rows = []
    for before, number in zip([first - 1, *numbers], [*numbers, last + 1], strict=True):
        if number - before > 1:
            rows.append(f'<div class="wf-gap">{plural(number - before - 1, "more line")}</div>')
        if number <= last:
            line = _line(source.line(number), by_line.get(number, {}))
            line = line.lstrip(" ") if number == first == last else line
            place = f'data-line="{number}" data-file="{escaped(source.name)}"'
            rows.append(f'<div class="wf-line" {place}><code>{line}</code></div>')
    return f'<div class="wf-text" tabindex="0">{"".join(rows)}</div>'


def _line(line: Span, marks: dict[int, _Mark]) -> str:
    """Paint one line. A mark may begin on an earlier line, or end on a later one."""
    text, done, is_shared = line.source.text, line.start, line.source.has_settings
    parts: list[str] = []
    if line.text.startswith(BOM) and done not in marks:
        done += 1
    for start, mark in sorted(marks.items()):
        start, stop = max(start, done), min(mark.span.stop, line.stop)
        gap = elided(text[done:start], starts_line=not parts) if is_shared else text[done:start]
        is_whole = (start, stop) == (mark.span.start, mark.span.stop)
        # A span's own text has no start URL's password.
        shown = mark.span.text if is_shared and is_whole else text[start:stop]
        parts += [escaped(gap), _marked(mark, shown or " ")]
        done = max(done, stop)
    rest = text[done : line.stop]
    return "".join([*parts, escaped(elided(rest) if is_shared else rest)])


def _marked(mark: _Mark, text: str) -> str:
    return f'<span class="{mark.classes}" title="{escaped(mark.said)}">{escaped(text)}</span>'


def escaped(text: str) -> str:
    return escape("\t".join(map(printable, text.split("\t"))))
