"""New rules for a conf folder, which go into the file of its regex filter."""

from wildfilter.base.edits import Edit
from wildfilter.base.errors import TranslationError
from wildfilter.formats.adding import Addition, refusal
from wildfilter.formats.first_match_adding import add_to_chain
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch, Named, nodes_in


def add(document: Document, addition: Addition) -> list[Edit]:
    named = {each.label: each.child for each in nodes_in(document.node) if isinstance(each, Named)}
    stages = [stage] if isinstance(stage := named.get("urlfilter-regex"), FirstMatch) else []

    def by_hand(rules: list[str]) -> TranslationError:
        if stages:
            reason = "the regex rules are in the property urlfilter.regex.rules, not in a file"
            where = "paste this above its first rule, in XML with &lt; for < and &amp; for &"
        else:
            reason = "urlfilter-regex is not switched on"
            where = "switch it on, and paste this above the first rule of regex-urlfilter.txt"
        return refusal(f"{document.path}: {reason}", where, "\n".join(rules))

    return add_to_chain(document, stages, addition, by_hand)
