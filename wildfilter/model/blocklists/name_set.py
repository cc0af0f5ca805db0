"""The lookup of a host among site names, which the matcher and the lists of sites share."""

from collections.abc import Container, Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class NameSet:
    """Site names, each of which covers itself and its subdomains."""

    names: Container[str]
    max_dots: int  # no name has more

    @classmethod
    def of(cls, names: Iterable[str]) -> "NameSet":
        unique = frozenset(names)
        return cls(unique, max((name.count(".") for name in unique), default=0))

    def covering(self, host: str) -> str:
        """Return the longest name that covers the host, or an empty string if none does."""
        if len(host) > 253:  # no real host is so long, and trying each label would be quadratic
            labels = self.max_dots + 1
            host = ".".join(host.rsplit(".", labels)[-labels:])
        names = self.names
        while host and host not in names:
            host = host.partition(".")[2]
        return host
