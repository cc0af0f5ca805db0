"""The edits that make a document block or allow more, or else what its user can paste."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from textwrap import indent

from wildfilter.base.edits import TextEdit
from wildfilter.base.errors import Inexpressible, TranslationError
from wildfilter.base.source import BOM, LINE_BREAK, printable
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.rewriting.logic import as_boolean, disjuncts, push_not
from wildfilter.engine.rewriting.portable import portable
from wildfilter.engine.rewriting.rule_lists import with_sites_joined
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.expression.clause import clause, seen_from
from wildfilter.formats.registry import FORMATS, function_named
from wildfilter.formats.writing import write
from wildfilter.model.document import Document
from wildfilter.model.nodes import (
    Assumption,
    Const,
    FirstMatch,
    Node,
    Rule,
    all_of,
    any_of,
    described,
    negation,
)
from wildfilter.model.reading import Reading
from wildfilter.model.url_forms import UrlForm


def form_of(format: str) -> UrlForm | None:
    """Return the form of URL that the format's writer relies on, if it names one."""
    with suppress(TranslationError):
        return write(Const(True), format, WriteOptions()).form if FORMATS[format].write else None
    return None


@dataclass(frozen=True, slots=True)
class Addition:
    """The URLs that an expression matches, and the verdict that they are to get."""

    expression: Document
    accept: bool
    guards: tuple[Node, ...] = ()  # the crawler's own limits, which stay on what is allowed

    @property
    def verb(self) -> str:
        return "allow" if self.accept else "block"

    @property
    def text(self) -> str:
        """The expression as its author wrote it, comments included."""
        return self.expression.sources[0].text.removeprefix(BOM).strip()

    @property
    def reasons(self) -> list[str]:
        """The comment lines with which the expression begins."""
        return list(takewhile(lambda line: line.startswith("#"), self._lines))

    @property
    def _lines(self) -> list[str]:
        return [printable(line.replace("\t", " ")) for line in LINE_BREAK.split(self.text)]

    @property
    def comment(self) -> list[str]:
        """The `#` lines for above the new rules: the author's reasons, and then the expression."""
        verb, reasons = self.verb.capitalize(), self.reasons
        code = self._lines[len(reasons) :]
        if len(code) == 1:
            return [*reasons, f"# {verb} {code[0]}"]
        return [*reasons, f"# {verb}:", *(f"#   {line}".rstrip() for line in code)]

    def clause(self, folder: Path | None, alone: bool = False) -> str:
        """Write it as a clause for an expression in a file of this folder."""
        return clause(seen_from(self.expression, folder), self.accept, alone)

    def applied_to(self, old: Node, urls: Node | None = None) -> Node:
        """Build what the edited filter must mean. `urls` may stand in for the expression."""
        node = urls or self.expression.node
        if self.accept:
            return any_of([old, all_of([node, *map(negation, self.guards)])])
        return all_of([old, negation(node)])

    def as_rules(self) -> FirstMatch:
        """Restate it as rules of one sign, which leave all other URLs to the rules below them."""
        try:
            node = with_sites_joined(portable(self.expression.node))
        except Inexpressible as error:
            raise TranslationError("this cannot be written as rules", error.blaming()) from None
        tests = disjuncts(push_not(as_boolean(node)))
        return FirstMatch(tuple(Rule(self.accept, test) for test in tests), not self.accept)

    def as_exclusion(self, format: str) -> Node:
        """Build the filter that rejects just these URLs, unless the format's writer refuses it."""
        node = replace(self, accept=False).as_rules()
        write(node, format, WriteOptions())
        return node

    def assumptions_in(self, format: str) -> tuple[Assumption, ...]:
        """Return what the format's writer takes for granted about URLs, when it writes this."""
        if FORMATS[format].write:
            with suppress(TranslationError):  # then the edit does not come from the writer
                rules = replace(self, accept=False).as_rules()
                return write(rules, format, WriteOptions()).assumptions
        return ()

    def as_lines(self, format: str) -> list[str]:
        """Write it in a format, and return the lines that are not comments."""
        text = write(self.as_rules(), format, WriteOptions()).text
        return [line for line in text.split("\n") if line and not line.startswith("#")]


#: Gives the edits, or raises TranslationError. Its caller proves the result.
Adder = Callable[[Document, Addition], list[TextEdit]]


def edits_for(document: Document, addition: Addition) -> list[TextEdit]:
    format = FORMATS[document.format]
    if not format.add:
        raise _by_hand(document, addition)
    adder: Adder = function_named(format.add)
    return adder(document, addition)


def with_guards(document: Document, addition: Addition) -> Addition:
    """Keep the crawler's guards against runaway crawls in force, on the URLs that are allowed."""
    if not (addition.accept and (name := FORMATS[document.format].guards)):
        return addition
    guarded = replace(addition, guards=tuple(function_named(name)(document, addition)))
    with suppress(Undecided):
        if Prover(budgets.SEARCH).find(guarded.applied_to(Const(False))) is not None:
            return guarded
    return addition  # the guards may leave no URL, and then the edit must be refused


def reread(document: Document) -> Reading:
    """Start a new reading of the document's main file, for an adder that needs its structure."""
    text = document.sources[0].whole
    return Reading(document.format, document.options, given=text, folder=document.folder)


def refusal(reason: str, where: str, text: str) -> TranslationError:
    """Make the error that says why nothing is edited, and what to paste where."""
    shown = "\n".join(map(printable, text.rstrip().replace("\t", " ").split("\n")))
    return TranslationError(f"{printable(f'{reason}; {where}')}:\n{indent(shown, '  ')}")


def _by_hand(document: Document, addition: Addition) -> TranslationError:
    format, name = FORMATS[document.format], document.sources[0].name
    reason = f"{name}: add does not edit the format {format.name}"
    if not (where := format.paste_allow if addition.accept else format.paste_block):
        hint = f"edit it by hand, and check the result with: wildfilter diff OLD {name}"
        return TranslationError(printable(reason), hint=printable(hint))
    writing = write(addition.as_rules(), format.name, WriteOptions())
    limit = f" (exact on {described(writing.assumptions)})" if writing.assumptions else ""
    return refusal(reason, f"paste this {where}{limit}", writing.text)
