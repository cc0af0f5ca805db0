"""A filter in another format: exactly, or a refusal that names everything in the way."""

from dataclasses import replace

from wildfilter.base.errors import Inexpressible, TranslationError
from wildfilter.engine.rewriting.portable import assumptions_of, portable, restated
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.reach import check_reaches, unstated_reaches
from wildfilter.formats.registry import function_of, writable
from wildfilter.formats.rewritten import check_rewritten
from wildfilter.model.nodes import Node

_MOST_GENERAL = ("nutch-regex", "wildfilter")


def write(node: Node, target: str, options: WriteOptions) -> Writing:
    format = writable(target)
    if format.reach != "no crawl":
        options = replace(options, reaches=tuple(unstated_reaches(node, options.documents)))
        check_reaches(options.reaches, format)
    try:
        writing = _written(node, target, options)
    except Inexpressible as error:
        others = (name for name in _MOST_GENERAL if name != target)
        able = next((name for name in others if _can(node, name, options)), None)
        message = f"{target} cannot express this filter exactly"
        hint = f"{able} can express it" if able else ""
        raise TranslationError(message, error.blaming(), hint) from None
    if writing.rewriting:
        check_rewritten(node, writing.rewriting)
    return writing


def _written(node: Node, target: str, options: WriteOptions) -> Writing:
    format = writable(target)
    limits = assumptions_of(node)
    prepared = restated(node) if format.keeps_terms else portable(node)
    writing: Writing = function_of(format, format.write)(prepared, options)
    assumptions = dict.fromkeys([*limits, *writing.assumptions])
    return replace(writing, assumptions=tuple(assumptions))


def _can(node: Node, target: str, options: WriteOptions) -> bool:
    try:
        check_reaches(options.reaches, writable(target))
        _written(node, target, WriteOptions())
    except (Inexpressible, TranslationError):
        return False
    return True
