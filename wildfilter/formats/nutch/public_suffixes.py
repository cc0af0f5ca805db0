"""A host's public suffix and domain, as Nutch finds them: by the list's ICANN section alone."""

from functools import cache
from importlib.resources import files

from wildfilter.model.urls import parent_names, punycode


@cache
def _rules() -> dict[str, str]:
    """Map each name on the list to its rule's text, both in punycode."""
    listing = (files("publicsuffixlist") / "public_suffix_list.dat").read_text("utf-8")
    lines = listing.partition("===END ICANN DOMAINS===")[0].split("\n")
    rules = {}
    for line in (line.strip() for line in lines if line.strip() and not line.startswith("//")):
        name = line.removeprefix("*.").removeprefix("!")
        rules[punycode(name)] = line.removesuffix(name) + punycode(name)
    return rules


@cache
def _rules_by_parent() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for name in _rules():
        for parent in parent_names(name)[1:]:
            index.setdefault(parent, []).append(name)
    return index


def rules_under(name: str) -> list[str]:
    """List the names below this one that have a rule."""
    return _rules_by_parent().get(name, [])


def suffix_of(host: str) -> str | None:
    """Return the host's suffix as the list writes it, such as `*.ck`. Case is not folded."""
    return _longest_rule(host.removesuffix(".").split("."))[0]


def domain_of(host: str) -> str:
    """Return the registered domain, or the whole host if it has none."""
    host = host.lower().removesuffix(".")
    labels = host.split(".")
    rule, length = _longest_rule(labels)
    if rule is None or not all(labels):
        return host
    return ".".join(labels[-length - {"!": 0, "*": 2}.get(rule[0], 1) :])


def _longest_rule(labels: list[str]) -> tuple[str | None, int]:
    """Return the longest rule that applies, and the number of labels in its name."""
    rules = _rules()
    for length in range(min(len(labels), _max_labels()), 0, -1):
        name = ".".join(labels[-length:])
        rule = rules.get(name if name.isascii() or len(name) > 255 else punycode(name))
        if rule and (length < len(labels) or not rule.startswith("*")):
            return rule, length
    return None, 0


@cache
def _max_labels() -> int:
    return max(name.count(".") for name in _rules()) + 1
