"""The steps by which a crawler rewrites a URL before it filters it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import NOWHERE, Span, implied
from wildfilter.model.nodes import Assumption, Const, Named, Node, any_of, negation, nodes_in
from wildfilter.regexes.tree import seq

#: No automaton describes these URLs, so the tree is found in every string.
_NORMALISED = Assumption("normalised URLs", seq())


class Malformed(WildfilterError):
    """A step cannot handle the URL, so the crawler drops it."""


@dataclass(frozen=True, slots=True)
class Step:
    """One rewrite of a URL. Two steps with the same name and `settings` give the same results."""

    name: str  # of the plugin or stage
    settings: Hashable
    apply: Callable[[str], str] = field(compare=False)
    #: A quick test that every URL passes if the step changes or drops it.
    trigger: Node = field(default=Const(True), compare=False)
    rule: Span = field(default=NOWHERE, compare=False)  # if the step is one rule of a file
    #: For a step that is a table of rules: finds the rule that acts on a URL.
    rule_for: Callable[[str], Span] | None = field(default=None, compare=False)
    #: The step keeps each URL that meets them all. Views of the normalised URL need them.
    assumptions: tuple[Assumption, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Normaliser:
    """A chain of steps. It defines the normalised URL; `compile_normaliser` is the fast form."""

    steps: tuple[Step, ...] = ()
    rounds: int = 1  # the steps are repeated this often, or until the URL stays the same

    @property
    def trigger(self) -> Node:
        """A test that every URL passes if any step changes or drops it."""
        return any_of(dict.fromkeys(step.trigger for step in self.steps))

    def __call__(self, url: str) -> str:
        """Return the normalised URL. Raise Malformed for one that the crawler drops."""
        changes = self.changes(url)
        return changes[-1][1] if changes else url

    def changes(self, url: str) -> list[tuple[Step, str]]:
        """List each step that changes the URL, with the rule that acted and the result."""
        changes = []
        for _ in range(self.rounds):
            before = url
            for step in self.steps:
                if (result := step.apply(url)) != url:
                    acting = replace(step, rule=step.rule_for(url)) if step.rule_for else step
                    changes.append((acting, result))
                    url = result
            if url == before:
                break
        return changes


@dataclass(frozen=True, slots=True)
class Normalised(Named):
    """A stage whose child sees the normalised URL. It rejects a URL that cannot be normalised.

    The label names the crawler. Code that takes it for a plain stage is right on normalised URLs.
    """

    normaliser: Normaliser = field(kw_only=True)


def normalisers_in(node: Node) -> list[Normaliser]:
    """List the distinct normalisers of a filter, in source order."""
    stages = (each for each in nodes_in(node) if isinstance(each, Normalised))
    return list(dict.fromkeys(stage.normaliser for stage in stages))


def normalising_assumptions(node: Node) -> list[Assumption]:
    """Return the assumption that a proof or translation needs, since neither normalises."""
    return [_NORMALISED] if any(each.steps for each in normalisers_in(node)) else []


def unchanged_by(*nodes: Node) -> Node:
    """Return a test that matches only URLs which the filters' normalisers leave unchanged."""
    return negation(any_of(each.trigger for node in nodes for each in normalisers_in(node)))


def drop_cause(stage: Normalised, error: Malformed | None = None) -> Span:
    """Say why the stage rejects a URL that it cannot normalise."""
    detail = f": it has {error}" if error else ""
    return implied(stage.span.source, f"{stage.label} cannot normalise it{detail}")
