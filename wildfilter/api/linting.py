"""Lints a filter or a document, and leaves out the findings that the user ignores."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches

from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.base.codes import CODES, FORMER_CODES
from wildfilter.base.findings import Finding, finding
from wildfilter.base.ignoring import named_codes, without_ignored
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import Source
from wildfilter.engine.proving import budgets
from wildfilter.linting.merging import merged
from wildfilter.linting.runner import lint_node
from wildfilter.model.document import Document, raise_errors


def lint(
    scope: Filter, *, steps: int = budgets.LINT, progress: Progress = no_progress
) -> list[Finding]:
    """List the likely mistakes, in source order. Proofs stop, with a note, after `steps` steps.

    Where the filter's file holds several, as for agents or tasks, all of them are checked.
    `progress(done, total)` follows the checks.
    """
    documents = documents_of(scope)
    return merged(
        _not_ignored(lint_node(node_of(scope), documents, steps, progress), documents, ())
    )


def findings_in(
    document: Document, steps: int, progress: Progress = no_progress, ignored: Collection[str] = ()
) -> list[Finding]:
    """List a document's findings, not merged. If it has errors, raise them."""
    raise_errors(document)
    return _not_ignored(lint_node(document.node, [document], steps, progress), [document], ignored)


def _not_ignored(
    findings: list[Finding], documents: Sequence[Document], ignored: Collection[str]
) -> list[Finding]:
    """Drop the ignored findings. Ignoring a merged finding also ignores its parts."""
    sources = [source for document in documents for source in document.sources]

    def wanted(found: Iterable[Finding]) -> list[Finding]:
        return without_ignored((each for each in found if each.code not in ignored), sources)

    findings = wanted([*findings, *_misspelt_codes(sources)])
    kept = {part for each in wanted(merged(findings)) for part in each.parts}
    return [each for each in findings if each in kept]


def _misspelt_codes(sources: Sequence[Source]) -> Iterator[Finding]:
    """Report the near misses in ignore comments. Any other word may be the comment's reason."""
    for word in (word for source in sources for word in named_codes(source)):
        is_known = word.text in CODES or word.text in FORMER_CODES
        if not is_known and (meant := get_close_matches(word.text, CODES, 1, 0.85)):
            yield finding("unknown-key", word, f"there is no code {word.text}", f"write {meant[0]}")
