"""The comment `# wildfilter: ignore CODE`, which silences a code on the next rule or line.

It is sought in the text, so it also works where a reader keeps no comments, as in a block list.
"""

import re
from collections.abc import Iterable, Iterator

from wildfilter.base.codes import FORMER_CODES
from wildfilter.base.findings import Finding
from wildfilter.base.source import Source, Span

_MARK = "wildfilter:"
_CODE = r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*"
_DIRECTIVE = re.compile(
    rf"(?:[#!;]|<!--)[ \t]*{_MARK}[ \t]*ignore[ \t]+(?P<codes>{_CODE}(?:[ \t,]+{_CODE})*)"
)
#: The next line that is neither blank nor a comment. A JSON list of rules has comments in quotes.
_NEXT_RULE = re.compile(r'[\r\n][ \t]*+(?!"?#|<!--|![ \t])(?P<start>\S)')


def without_ignored(findings: Iterable[Finding], sources: Iterable[Source]) -> list[Finding]:
    """Drop the findings that an ignore comment in their source names."""
    if not (findings := list(findings)):
        return []
    names = {each.source for each in findings}
    ignored = {key for source in sources if source.name in names for key in _ignored_in(source)}
    return [each for each in findings if (each.source, each.line, each.code) not in ignored]


def named_codes(source: Source) -> Iterator[Span]:
    """Yield every code that the source's ignore comments name."""
    if _MARK in source.text:
        for directive in _DIRECTIVE.finditer(source.text):
            yield from source.whole.part(*directive.span("codes")).matches(re.compile(_CODE))


def _ignored_in(source: Source) -> Iterator[tuple[str, int, str]]:
    """Yield each source, line and code that is ignored. A comment covers its own line too."""
    if _MARK not in source.text:
        return
    for directive in _DIRECTIVE.finditer(source.text):
        offsets = [directive.start()]
        if rule := _NEXT_RULE.search(source.text, directive.end()):
            offsets.append(rule.start("start"))
        for word in re.findall(_CODE, directive["codes"]):
            code = FORMER_CODES.get(word, word)
            yield from ((source.name, source.position(at)[0], code) for at in offsets)
