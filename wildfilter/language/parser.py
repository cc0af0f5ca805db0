"""Expressions, parsed with the grammar in `grammar/filter.lark`."""

import re
from dataclasses import replace
from functools import cache
from importlib.util import cache_from_source
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lark import Lark, Token, Transformer

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.limits import MAX_NESTING, MAX_OPERANDS, TOO_MANY_OPERANDS
from wildfilter.base.source import Span
from wildfilter.language.operands import COMMENT, read_measure, read_operand
from wildfilter.language.typos import operand_warnings
from wildfilter.model.nodes import And, Const, Node, Not, Or, all_of, any_of
from wildfilter.model.reading import Reading

_FOREIGN_OPERATORS = {"&&": "and", "&": "and", "||": "or", "|": "or", ",": "or", "!": "not"}
_LITERAL_PARENTHESIS = (
    r'a parenthesis ends a pattern: write \( and \), or put the pattern in "quotes"'
)
_LINE_BREAK_IN_TERM = re.compile(r"[ \t]*+(?:#[^\r\n]*+)?[\r\n](?:\s|#[^\r\n]*+)*+")
_ANY_OPERAND = (
    r'#[^\r\n]*|(?i:and|or|not)(?![^\s()"])|((?:\w+:)?i?"(?:[^"\\]|\\.)*"|(?:[^\s()\\]+|\\.)++)'
)


def parse_expression(text: Span, reading: Reading) -> Node:
    """Parse an expression to its end, and record its comments, warnings and errors."""
    check_utf8(text)
    _check_operand_count(text)
    return _Parser(text, reading).parse()


class _Parsed(NamedTuple):
    """A node, and its place with any parentheses around it."""

    node: Node
    extent: Span


class _Builder(Transformer[Token, _Parsed]):
    """Builds the nodes. An operand's token holds a _Parsed, and any other token its span."""

    def operand(self, children: list[Token]) -> _Parsed:
        parsed: _Parsed = children[0].value
        return parsed

    def group(self, children: tuple[Token, _Parsed, Token]) -> _Parsed:
        opening, inner, closing = children
        return _Parsed(inner.node, opening.value.through(closing.value))

    def negation(self, children: tuple[Token, _Parsed]) -> _Parsed:
        word, inner = children
        extent = word.value.through(inner.extent)
        return _Parsed(Not(inner.node, extent), extent)

    def conjunction(self, children: list[_Parsed]) -> _Parsed:
        return _joined(all_of(child.node for child in children), children)

    def disjunction(self, children: list[_Parsed]) -> _Parsed:
        return _joined(any_of(child.node for child in children), children)


def _joined(node: Node, children: list[_Parsed]) -> _Parsed:
    assert isinstance(node, And | Or)
    extent = children[0].extent.through(children[-1].extent)
    return _Parsed(type(node)(node.children, extent), extent)


@cache
def _lark() -> Lark:
    package = Path(__file__).parents[1]
    grammar = package / "grammar" / "filter.lark"
    if not grammar.is_file():  # a wheel keeps it inside the package, and a checkout beside it
        grammar = package.parent / "grammar" / "filter.lark"
    # Building the tables takes longer than most commands. Lark keeps them beside our bytecode,
    # checks them against the grammar, and does without where it cannot write.
    tables = Path(cache_from_source(__file__)).with_suffix(".lark")
    text = grammar.read_text("utf-8")
    return Lark(text, parser="lalr", lexer="basic", transformer=_Builder(), cache=str(tables))


def _check_operand_count(text: Span) -> None:
    """Refuse too many operands at once, not after building a million nodes."""
    if len(text.text) > 2 * MAX_OPERANDS:
        operands = (found for found in re.finditer(_ANY_OPERAND, text.text) if found[1])
        if extra := next(islice(operands, MAX_OPERANDS, None), None):
            raise ParseError(TOO_MANY_OPERANDS, text.part(*extra.span()))


class _Parser:
    """Passes the tokens on to Lark. Where one is missing or out of place, it records the error and
    then inserts or skips a token, so that the rest of the text is still read."""

    def __init__(self, text: Span, reading: Reading) -> None:
        self.text = text
        self.reading = reading
        self.lark = _lark().parse_interactive(text.text)
        self.previous = text.part(0, 0)
        self.expects_operand = True
        self.open: list[tuple[Span, int]] = []  # each with the `not`s in force outside it
        self.negations = 0
        self.faulty_line = 0

    def parse(self) -> Node:
        content, done = self.text.text, 0
        for token in self.lark.lexer_thread.lex(self.lark.parser_state):  # type: ignore[no-untyped-call]
            if content.find("#", done, token.start_pos) >= 0:
                self.reading.comments += self.text.part(done, token.start_pos).matches(COMMENT)
            span, done = self.text.part(token.start_pos, token.end_pos), token.end_pos
            self._take(token.type, span)
            self.previous = span
        self.reading.comments += self.text.part(done).matches(COMMENT)
        self._end()
        parsed: _Parsed = self.lark.feed_eof()  # type: ignore[no-untyped-call]
        return parsed.node

    def _take(self, kind: str, span: Span) -> None:
        if kind in ("_AND", "_OR"):
            if self.expects_operand:
                self._missing_operand(span, f'to match this word, quote it: "{span.text}"')
            self._feed(kind, span, expects_operand=True)
        elif kind == "CLOSE":
            self._close(span)
        else:
            if not self.expects_operand and kind != "UNFINISHED":
                message = f"expected 'and' or 'or' before '{span.text}'"
                self._fail(message, span, _missing_operator_hint(self.previous, span))
            if not self.expects_operand:
                self._feed("_OR", span, expects_operand=True)
            if kind in ("NOT", "OPEN"):
                self._descend(kind, span)
            else:
                self._feed_operand(self._operand(kind, span), span)

    def _descend(self, kind: str, span: Span) -> None:
        if kind == "NOT":
            self.negations += 1
        else:
            self.open.append((span, self.negations))
        if max(len(self.open), self.negations) > MAX_NESTING:
            raise ParseError(f"nesting deeper than the limit of {MAX_NESTING}", span)
        self._feed(kind, span, expects_operand=True)

    def _close(self, span: Span) -> None:
        if self.expects_operand:
            self._missing_operand(span, "")
        if self.open:
            self.open.pop()
            self._feed("CLOSE", span, expects_operand=False)
        else:
            self._fail("this ')' closes nothing", span, f"remove it; {_LITERAL_PARENTHESIS}")

    def _operand(self, kind: str, span: Span) -> Node:
        try:
            if kind == "UNFINISHED":
                raise _unfinished(span)
            operand = (read_measure if kind == "MEASURE" else read_operand)(span, self.reading)
        except ParseError as error:
            # An error in a `site:@` file has a line number of that file, not of this text.
            self.faulty_line = error.line if error.source == span.source.name else span.line
            self.reading.fail(error)
            return Const(False, span)
        if kind in ("LIST", "MEASURE"):  # messages quote a term on one line, without its comments
            operand = replace(operand, span=span.sub(_LINE_BREAK_IN_TERM, lambda _: " "))
        self.reading.findings += operand_warnings(operand)
        return operand

    def _missing_operand(self, found: Span, hint: str) -> None:
        self._fail(f"expected a pattern, 'not' or '(', but found '{found.text}'", found, hint)
        self._feed_operand(Const(False), found)

    def _end(self) -> None:
        last = self.previous
        end = last.part(len(last.text))
        if self.expects_operand:
            if last.text:
                hint = f"add one, or remove '{last.text}'"
                self._fail(f"expected a pattern after '{last.text}'", end, hint)
            else:
                self._fail("the filter is empty", end, "write * to accept every URL")
            self._feed_operand(Const(False), end)
        if self.open and not self.faulty_line:  # an earlier error may have swallowed the ')'
            self._fail("this '(' is never closed", self.open[-1][0], "add a ')'")
        while self.open:
            self._close(end)

    def _feed_operand(self, node: Node, span: Span) -> None:
        self._feed("BARE", _Parsed(node, span), expects_operand=False)

    def _feed(self, kind: str, value: Span | _Parsed, expects_operand: bool) -> None:
        token = Token(kind, "")
        token.value = value
        self.lark.feed_token(token)
        self.expects_operand = expects_operand
        if not expects_operand:  # the `not`s in front of an operand or a group end with it
            self.negations = self.open[-1][1] if self.open else 0

    def _fail(self, message: str, span: Span, hint: str) -> None:
        """Record at most one error for each line, because the first often causes the next."""
        if span.line != self.faulty_line or not self.faulty_line:
            self.reading.fail(ParseError(message, span, hint))
        self.faulty_line = span.line


def _unfinished(span: Span) -> ParseError:
    if span.text == "\\":
        hint = "a backslash makes the next character literal: write \\\\ for a backslash"
        return ParseError("expected a character after this backslash", span, hint)
    quote = span.part(span.text.index('"')).part(0, 1)
    return ParseError("this quote is never closed", quote, 'add a closing " on the same line')


def _missing_operator_hint(before: Span, after: Span) -> str:
    """Guess why two operands stand in a row, and say what to write."""
    previous, current = before.text, after.text
    for word in (current, previous):
        for symbol, keyword in _FOREIGN_OPERATORS.items():
            if word == symbol or (len(symbol) == 2 and symbol in word):
                return f"write '{keyword}' in place of '{symbol}'"
    for keyword in ("and", "or", "not"):
        if current.lower() != keyword and sorted(current.lower()) == sorted(keyword):
            return f"if '{current}' is a typo, write '{keyword}'"
    if current.lower() == "has":
        return "write it like: query has sort,utm_*"
    if previous.lower().startswith("query") and (current[0] == "=" or previous[-1] == "="):
        return "write no space around '=', like: query has action=edit"
    if previous.isalpha() and current[0] in "<>=":
        return "write it like: depth > 8, with <, <=, > or >= and a whole number"
    if previous.endswith(".") and current == "(":
        return "for a choice of extensions, write ext:gif,jpg; for any other, use 'or'"
    if before.stop == after.start and not previous.endswith('"') and not current.endswith('"'):
        return _LITERAL_PARENTHESIS
    if current.lower() == "not":
        return "write 'and not' or 'or not'"
    if previous.endswith(","):
        return "write 'or' between patterns; only site:, ext: and query has take lists"
    return "put 'or' between them to accept either; a pattern with a space needs \"quotes\""
