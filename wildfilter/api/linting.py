"""`lint` for a filter that a caller holds, and for a document."""

from collections.abc import Callable, Collection, Iterator, Sequence
from difflib import get_close_matches

from wildfilter.api.filter import Filter
from wildfilter.base.codes import CODES
from wildfilter.base.findings import Finding, finding
from wildfilter.base.ignoring import named_codes, without_ignored
from wildfilter.base.source import Source
from wildfilter.linting.linter import lint_node
from wildfilter.linting.merging import merged
from wildfilter.linting.questions import STEPS_IN_ALL
from wildfilter.model.document import Document, raise_errors

#: Is told how many rules are done, and how many there are.
Progress = Callable[[int, int], None]


def lint(scope: Filter, *, steps: int = STEPS_IN_ALL) -> list[Finding]:
    """The likely mistakes, in source order. Proofs stop, with a note, after about `steps` steps.

    Where the filter's file holds several, as for agents or tasks, all of them are checked.
    """
    findings = lint_node(scope._node, scope._documents, steps, merge=False)
    return merged(_wanted(findings, scope._documents, ()))


def findings_in(
    document: Document, steps: int, progress: Progress | None = None, ignored: Collection[str] = ()
) -> list[Finding]:
    """One finding for each place, not merged. Raises the document's errors."""
    raise_errors(document)
    findings = lint_node(document.node, [document], steps, progress, merge=False)
    return _wanted(findings, [document], ignored)


def _misspelt_codes(sources: Sequence[Source]) -> Iterator[Finding]:
    """Words that are like no code may be the reason for the comment."""
    for word in (word for source in sources for word in named_codes(source)):
        if word.text not in CODES and (meant := get_close_matches(word.text, CODES, 1, 0.85)):
            yield finding("unknown-key", word, f"there is no code {word.text}", f"write {meant[0]}")


def _wanted(
    findings: list[Finding], documents: Sequence[Document], ignored: Collection[str]
) -> list[Finding]:
    """To ignore a cause is to ignore all that it causes."""
    sources = [source for document in documents for source in document.sources]

    def heeded(found: list[Finding]) -> list[Finding]:
        return without_ignored((each for each in found if each.code not in ignored), sources)

    findings = heeded([*findings, *_misspelt_codes(sources)])
    kept = {part for each in heeded(merged(findings)) for part in each.parts}
    return [each for each in findings if each in kept]
