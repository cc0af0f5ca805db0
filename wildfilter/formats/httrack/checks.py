"""Scan rules that miss what their author meant."""

import re
from collections.abc import Iterator, Sequence

from wildfilter.base.findings import Finding, Severity, finding
from wildfilter.engine.matching.compiler import compile_all
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.model.host_names import looks_like_host
from wildfilter.model.nodes import Rule

_SUBDOMAINS = re.compile(r"[+-]\*\.((?:[\w-]+\.)+[A-Za-z]{2,})/?\*")


def bare_domains(rules: Sequence[Rule]) -> Iterator[Finding]:
    """Report `-*.example.net/*`, which misses the bare domain. The winning rule comes first."""
    suspects = [
        (rule, found[1])
        for rule in rules
        if (found := _SUBDOMAINS.fullmatch(rule.span.text)) and looks_like_host(found[1].lower())
    ]
    if not suspects:
        return
    matching = compile_all([rule.when for rule in rules])
    for rule, name in suspects:
        url = f"https://{name}/"
        decider = next((rules[at] for at in matching(url)), None)
        if decider and (decider.accept == rule.accept or not matches_everything(decider.when)):
            continue  # the author has thought of the bare domain
        if rule.accept and not decider:
            continue  # the start URL decides
        message = f"this matches the subdomains of {name}, but misses the bare domain"
        fix = f"add {rule.span.text[0]}{name}/*"
        severity: Severity = "note" if rule.accept else "warning"
        yield finding("bare-domain", rule.span.part(1), message, fix, url, severity)
