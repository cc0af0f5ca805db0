"""Counts items by key, and keeps the first few examples of each key."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)


@dataclass(slots=True)
class Groups(Generic[Key]):
    max_examples: int = 3
    counts: Counter[Key] = field(default_factory=Counter)
    examples: dict[Key, list[str]] = field(default_factory=dict)

    def add(self, key: Key, example: str) -> None:
        self.counts[key] += 1
        if self.counts[key] <= self.max_examples:
            self.examples.setdefault(key, []).append(example)

    def merge(self, later: "Groups[Key]") -> None:
        self.counts.update(later.counts)
        for key, examples in later.examples.items():
            self.examples[key] = [*self.examples.get(key, ()), *examples][: self.max_examples]

    def largest_first(self) -> Iterator[tuple[Key, int, list[str]]]:
        return ((key, count, self.examples[key]) for key, count in self.counts.most_common())
