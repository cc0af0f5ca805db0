"""The edits that make a document block or allow more, or else what its user can paste."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from wildfilter.base.edits import TextEdit
from wildfilter.base.errors import Inexpressible, TranslationError
from wildfilter.base.source import BOM, printable
from wildfilter.engine.rewriting.logic import as_boolean, disjuncts, push_not
from wildfilter.engine.rewriting.portable import portable
from wildfilter.engine.rewriting.rule_lists import with_sites_joined
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.expression.clause import clause, seen_from
from wildfilter.formats.registry import EXPRESSION, FORMATS, function_named
from wildfilter.formats.writing import write
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch, Node, Rule, all_of, any_of, described, negation


@dataclass(frozen=True, slots=True)
class Addition:
    """The URLs that an expression matches, and the verdict that they are to get."""

    expression: Document
    accept: bool

    @property
    def verb(self) -> str:
        return "allow" if self.accept else "block"

    @property
    def text(self) -> str:
        """The expression as its author wrote it, comments included."""
        return self.expression.sources[0].text.removeprefix(BOM).strip()

    def clause(self, folder: Path | None, alone: bool = False) -> str:
        """Write it as a clause for an expression in a file of this folder."""
        return clause(seen_from(self.expression, folder), self.accept, alone)

    def applied_to(self, old: Node, urls: Node | None = None) -> Node:
        """Build what the edited filter must mean. `urls` may stand in for the expression."""
        node = urls or self.expression.node
        return any_of([old, node]) if self.accept else all_of([old, negation(node)])

    def as_rules(self) -> FirstMatch:
        """Restate it as rules of one sign, which leave all other URLs to the rules below them."""
        try:
            node = with_sites_joined(portable(self.expression.node))
        except Inexpressible as error:
            raise TranslationError("this cannot be written as rules", error.blaming()) from None
        tests = disjuncts(push_not(as_boolean(node)))
        return FirstMatch(tuple(Rule(self.accept, test) for test in tests), not self.accept)


#: Gives the edits, or raises TranslationError. Its caller proves the result.
Adder = Callable[[Document, Addition], list[TextEdit]]


def edits_for(document: Document, addition: Addition) -> list[TextEdit]:
    format = FORMATS[document.format]
    if not format.add:
        raise _by_hand(document, addition)
    adder: Adder = function_named(format.add)
    return adder(document, addition)


def refusal(reason: str, where: str, text: str) -> TranslationError:
    """Make the error that says why nothing is edited, and what to paste where."""
    shown = "\n".join(map(printable, text.rstrip().replace("\t", " ").split("\n")))
    return TranslationError(f"{printable(f'{reason}; {where}')}:\n{indent(shown, '  ')}")


def _by_hand(document: Document, addition: Addition) -> TranslationError:
    format, name = FORMATS[document.format], document.sources[0].name
    reason = f"{name}: add does not edit the format {format.name}"
    if where := format.paste_allow if addition.accept else format.paste_block:
        with suppress(TranslationError):  # an expression can say what this format cannot
            writing = write(addition.as_rules(), format.name, WriteOptions())
            limit = f" (exact on {described(writing.assumptions)})" if writing.assumptions else ""
            return refusal(reason, f"paste this {where}{limit}", writing.text)
    where = (
        f"convert it with --to {EXPRESSION.name}, put the result in parentheses, "
        "and paste this at its end"
    )
    return refusal(reason, where, addition.clause(None))
