"""New rules for urlfilters.json, which go into the regex files that it names."""

import json

from wildfilter.base.edits import Edit
from wildfilter.base.errors import TranslationError
from wildfilter.formats.adding import Addition, refusal
from wildfilter.formats.first_match_adding import add_to_chain
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch, nodes_in

_REGEX_FILTER = "org.apache.stormcrawler.filtering.regex.RegexURLFilter"


def add(document: Document, addition: Addition) -> list[Edit]:
    def by_hand(rules: list[str]) -> TranslationError:
        reason = f"{document.sources[0].name} names no file of regex rules"
        if addition.accept:
            items = "\n".join(f"{json.dumps(rule)}," for rule in rules)
            return refusal(reason, "paste this at the start of each list urlFilters", items)
        params = {"urlFilters": [*rules, "+."]}
        stage = {"class": _REGEX_FILTER, "name": "Blocked", "params": params}
        return refusal(reason, "paste this as its last stage", json.dumps(stage, indent=2))

    stages = [
        each
        for each in nodes_in(document.node)
        if isinstance(each, FirstMatch) and all(r.span.text[:1] in ("+", "-") for r in each.rules)
    ]
    return add_to_chain(document, stages, addition, by_hand)
