"""What the checks are given: the state of one run of the linter, and the operand to look at."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.findings import Autofix, Finding, finding, rewrite
from wildfilter.base.option_names import option
from wildfilter.base.source import Span
from wildfilter.engine.proving.examples import EXAMPLE_SITE, UrlFinder, sample_of
from wildfilter.engine.proving.probing import matches
from wildfilter.engine.proving.prover import Undecided
from wildfilter.model.comments import Comment
from wildfilter.model.nodes import URL, Glob, Operand, Regex
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import NO_CONTROLS

_PLAIN_URL = f"{EXAMPLE_SITE}a"


@dataclass(slots=True)
class Context:
    """The state of one run. All of its proofs share the finder's steps."""

    finder: UrlFinder
    start_urls: Collection[Span]
    limits: Collection[Span]  # settings that limit the crawl, such as its depth
    comments: Collection[Comment]
    on_checked: Callable[[], None]  # called after each `checking` block
    unchecked: list[Finding] = field(default_factory=list)

    @contextmanager
    def checking(self, span: Span) -> Iterator[None]:
        """Run checks on a span. If a proof is undecided, leave the block and record a note."""
        try:
            yield
        except (Undecided, MatchTimeout) as reason:
            fix = "check it by hand"
            if isinstance(reason, Undecided) and reason.kind == "steps":
                fix = f"allow more with {option('steps')}, or {fix}"
            self.unchecked.append(finding("not-checked", span, f"not checked: {reason}", fix))
        self.on_checked()


@dataclass(frozen=True)
class Pattern:
    """A written operand, and how its filter uses it."""

    operand: Operand
    is_accepting: bool  # whether a match counts for the URL, rather than against it
    is_in_rule: bool
    accepts: Callable[[str], bool]  # the verdict of the whole filter
    finder: UrlFinder
    keeps_to_hosts: Callable[[], bool]  # whether the filter names hosts, and shuts others out

    @property
    def span(self) -> Span:
        return self.operand.span

    @property
    def regex(self) -> str:
        """The regex as its author wrote it, or "" if the operand is none."""
        test = self.operand.test
        return (test.written or test.java or "") if isinstance(test, Regex) else ""

    @property
    def wildcards(self) -> str:
        """The written wildcard pattern, with its sign or key, or "" if the operand is none."""
        test = self.operand.test
        is_pattern = isinstance(test, Glob) or (isinstance(test, Regex) and not self.regex)
        return self.span.text if is_pattern and not self.operand.label else ""

    @property
    def reads_whole_url(self) -> bool:
        """Whether the operand tests the URL, perhaps as a crawler has tidied it, and not a part."""
        view = self.operand.view
        return view == URL or _PLAIN_URL in view.read(_PLAIN_URL)

    @cached_property
    def sample(self) -> str:
        """A short text that a regex or a wildcard pattern matches."""
        return sample_of(self.operand)

    @cached_property
    def tree(self) -> rx.Tree | None:
        """The written regex without its groups. None if it has backreferences, which need them."""
        test = self.operand.test
        if not (isinstance(test, Regex) and self.regex) or rx.contains(test.tree, rx.Backref):
            return None
        return without_groups(test.tree)

    @cached_property
    def accepted_start(self) -> str:
        """The start of web URLs that the pattern names in order to accept them, or else ""."""
        if not self.is_accepting or not self.reads_whole_url:
            return ""
        url = self.sample.replace("://.", "://www.")
        return url if url.startswith(("http://", "https://")) and self.matches(url) else ""

    def matches(self, url: str) -> bool:
        return matches(self.operand, url)

    def part(self, regex: str) -> Span:
        """Return the first part of the operand's text that the regex finds, or else all of it."""
        found = re.search(regex, self.span.text)
        return self.span.part(*found.span()) if found else self.span

    def place_in(self, text: str, start: int, stop: int) -> Span:
        """Return the place of `text[start:stop]`, or the operand's if it escapes `text`."""
        offset = self.span.text.rfind(text)
        return self.span.part(offset + start, offset + stop) if offset >= 0 else self.span

    def with_regex(self, regex: str) -> Autofix | None:
        """Build the autofix that puts another regex in the place of the written one."""
        return rewrite(self.span, self.span.text.replace(self.regex, regex, 1))


def without_groups(tree: rx.Tree) -> rx.Tree:
    """Remove the groups, and use Java's `.` and `$`. Other syntaxes differ only at line breaks."""

    def simplified(node: rx.Tree) -> rx.Tree:
        if isinstance(node, rx.Group):
            return node.body
        if isinstance(node, rx.Text) or node == rx.DOT:
            return node
        if isinstance(node, rx.Chars) and node != rx.ANY and node.members >= NO_CONTROLS:
            return rx.DOT
        return rx.Anchor.LINE_END if node in (rx.Anchor.END, rx.END_OR_FINAL_NEWLINE) else node

    return rx.transform(tree, simplified)
