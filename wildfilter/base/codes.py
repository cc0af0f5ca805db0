"""The table of the codes that a finding can have. `docs/reference/codes.md` describes each one."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Code:
    """How the findings with one code are treated."""

    #: The default. A check may give a single finding another.
    severity: Severity = "warning"
    #: Whether its fix is meant to change no verdict, so that `--fix` makes it once that is proved.
    has_safe_fix: bool = False
    #: Which findings are shown as one: all in a file, those with the same advice, those with the
    #: same cause, or a typo and the error that it causes at its place.
    merged_by: Literal["file", "advice", "cause", "place"] | None = None
    #: The crawler misreads the line, which explains the other warnings and notes on that line.
    is_misreading: bool = False
    #: An operand always or never matches, which explains what the rules around it do.
    is_constant: bool = False
    #: The rule covers more than was meant, which explains why it hides others.
    is_too_broad: bool = False
    #: It says that a rule is needless, so it must hold for every agent or task that has the rule.
    is_redundancy: bool = False
    #: `add` refuses an expression that has such a finding.
    stops_add: bool = False


CODES = {
    # Proved
    "dead-rule": Code(has_safe_fix=True, merged_by="cause", is_redundancy=True),
    "matches-everything": Code("error", is_constant=True, stops_add=True),
    "matches-no-url": Code("error", merged_by="advice", is_constant=True, stops_add=True),
    "matches-nothing": Code("error", is_constant=True, stops_add=True),
    "no-effect": Code(has_safe_fix=True, is_redundancy=True),
    "nothing-to-reject": Code(is_redundancy=True),
    "pointless-accept": Code(is_redundancy=True),
    # Mistakes in a pattern
    "any-host": Code(merged_by="file"),
    "double-star": Code(merged_by="file"),
    "empty-value": Code(),
    "literal-choice": Code(stops_add=True),
    "missing-group": Code(),
    "never-seen": Code(),
    "open-ending": Code(),
    "past-host": Code(merged_by="file"),
    "regex-in-pattern": Code(stops_add=True),
    "slow-regex": Code(),
    "subdomain-hyphen": Code(merged_by="file"),
    "unescaped-question-mark": Code(merged_by="file"),
    "wildcard-in-regex": Code(merged_by="file"),
    # Typos
    "mistyped-term": Code(merged_by="place", stops_add=True),
    "stray-character": Code(merged_by="place", stops_add=True),
    # Notes
    "http-only": Code("note", merged_by="file"),
    "not-checked": Code("note", merged_by="file"),
    "open-host": Code("note", merged_by="file"),
    "precedence": Code("note"),
    "prefer-ext": Code("note", merged_by="file"),
    "prefer-site": Code("note", merged_by="file"),
    "switched-off": Code("note"),
    "unescaped-dot": Code("note", merged_by="file"),
    # What a crawler misreads
    "automaton-operator": Code(is_misreading=True),
    "bare-domain": Code(merged_by="file"),
    "byte-order-mark": Code(is_misreading=True),
    "dropped-rule": Code(),
    "empty-list": Code(stops_add=True),
    "html-page": Code(),
    "idle-include": Code(merged_by="file", is_misreading=True),
    "ignored-text": Code(),
    "implied-decision": Code(),
    "inline-comment": Code(merged_by="advice", is_misreading=True),
    "java-syntax": Code(is_misreading=True),
    "joined-group": Code(),
    "joined-lines": Code(),
    "leading-space": Code(merged_by="advice", is_misreading=True),
    "literal-entry": Code(is_misreading=True),
    "missing-comma": Code(is_misreading=True),
    "missing-file": Code(),
    "mode-line": Code(is_misreading=True),
    "no-default": Code(),
    "no-filter": Code(),
    "not-a-host": Code(merged_by="advice", is_misreading=True),
    "not-utf8": Code(),
    "partial-regex": Code(merged_by="advice", is_misreading=True),
    "regex-literal": Code(),
    "repeated-key": Code(),
    "seed-outside-scope": Code(),
    "seed-prefix": Code(merged_by="advice", is_too_broad=True),
    "trailing-space": Code(merged_by="advice", is_misreading=True),
    "unclosed-scope": Code(is_misreading=True),
    "undecided": Code("note"),
    "unknown-filter": Code(),
    "unknown-key": Code(),
    "unmarked-surt": Code("note"),
    # The file does not load. Only an annotation for GitHub shows this as a finding.
    "unusable": Code("error"),
}

#: Codes that ignore comments and `--ignore` may still name, and what they are called now.
FORMER_CODES = {
    "dead-prefix": "matches-no-url",
    "ignored-line": "ignored-text",
    "unread-property": "unknown-key",
}
