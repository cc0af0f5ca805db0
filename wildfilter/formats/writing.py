"""Writes a filter in another format exactly, or refuses and names everything in the way."""

from dataclasses import replace

from wildfilter.base.errors import Inexpressible, TranslationError
from wildfilter.engine.rewriting.logic import in_written_order, map_rule_lists
from wildfilter.engine.rewriting.portable import assumptions_of, portable, restated
from wildfilter.engine.rewriting.spelling import spelling_assumptions, with_own_spelling
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.format import Format
from wildfilter.formats.idle_rules import without_idle_rules
from wildfilter.formats.reach import check_reaches, with_reach
from wildfilter.formats.registry import FORMATS, function_named, writable
from wildfilter.formats.rewritten import check_rewritten
from wildfilter.model.nodes import Node


def write(node: Node, target: str, options: WriteOptions) -> Writing:
    """Write the filter. Raises TranslationError if a crawl with the text would differ from it."""
    format = writable(target)
    if format.reach != "no crawl":
        options = with_reach(node, options)
        check_reaches(options, format)
    try:
        writing = _written(node, format, options)
    except Inexpressible as error:
        # The language itself comes first in the registry, so it is suggested last.
        others = (each for each in reversed(FORMATS.values()) if each.is_general and each != format)
        able = next((each.name for each in others if _can_write(node, each, options)), None)
        message = f"{target} cannot express this filter exactly"
        hint = f"{able} can express it" if able else ""
        raise TranslationError(message, error.blaming(), hint) from None
    if writing.rewriting:
        check_rewritten(node, writing.rewriting)
    return writing


def _written(node: Node, format: Format, options: WriteOptions) -> Writing:
    limits = assumptions_of(node)
    if format.reach != "no crawl":
        node = without_idle_rules(node, limits, lambda rule: rule.span.source.has_settings)
        node = map_rule_lists(node, in_written_order)
    prepared = restated(node) if format.keeps_terms else portable(node)
    if not format.takes_any_string:
        prepared = with_own_spelling(prepared)
        limits += spelling_assumptions(prepared)
    options = replace(options, limits=tuple(limits))
    writing: Writing = function_named(format.write)(prepared, options)
    assumptions = dict.fromkeys([*limits, *writing.assumptions])
    return replace(writing, assumptions=tuple(assumptions))


def _can_write(node: Node, format: Format, options: WriteOptions) -> bool:
    try:
        check_reaches(options, format)
        _written(node, format, WriteOptions())
    except (Inexpressible, TranslationError):
        return False
    return True
