"""IPv4 ranges in `site:`. A range is kept as its text, such as `10.0.0.0/8`."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Interface, IPv4Network
from itertools import groupby

from wildfilter.regexes.charset import chars
from wildfilter.regexes.tree import EMPTY, Text, Tree, alt, one_of, optional, seq

_DOTTED = r"[0-9]+(?:\.[0-9]+){3}"
#: Text that is meant as a range, valid or not. Any other text with a slash is a site and a path.
looks_like_range = re.compile(
    rf"[0-9][0-9.]*/(?:[0-9]{{1,2}}|{_DOTTED})|{_DOTTED}-[0-9.]+|\[[0-9A-Fa-f:.]+\]/[0-9]{{1,3}}"
).fullmatch
is_ipv6_range = re.compile(r"[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*/[0-9]{1,3}").fullmatch


def read_range(text: str) -> str:
    """Return the range in its usual spelling. Raises ValueError with the reason if it has none."""
    if ":" in text:
        raise ValueError(f"{text} is an IPv6 range, and only IPv4 ranges are supported")
    try:
        interface = IPv4Interface(text)
    except ValueError:
        raise ValueError(f"{text} is not an IPv4 range such as 10.0.0.0/8") from None
    network = interface.network
    if interface.ip != network.network_address:
        raise ValueError(f"{text} has host bits set; the range that holds it is {network}")
    return str(network)


def is_range(name: str) -> bool:
    """Tell a range from a host name, in an entry that has been read."""
    return "/" in name


def ranges_around(host: str, prefix_lengths: Iterable[int]) -> list[str]:
    """Return the range of each length that holds the host, if that is a dotted IPv4 address."""
    if not host[-1:].isdigit():
        return []
    try:
        address = int(IPv4Address(host))
    except ValueError:
        return []
    return [f"{IPv4Address(address & -(1 << 32 - length))}/{length}" for length in prefix_lengths]


def range_tree(name: str) -> Tree:
    """Build a tree that covers the range's addresses, in dotted form with no leading zeros."""
    network = IPv4Network(name)
    bounds = zip(network.network_address.packed, network.broadcast_address.packed, strict=True)
    first, *others = (_numbers(low, high) for low, high in bounds)
    return seq(first, *(seq(Text("."), octet) for octet in others))


def _numbers(low: int, high: int) -> Tree:
    """Build a tree for the decimal numbers from `low` to `high`."""

    def last_digits(tens: int) -> str:
        return "".join(str(digit) for digit in range(10) if low <= 10 * tens + digit <= high)

    branches = []
    for digits, run in groupby(range(low // 10, high // 10 + 1), last_digits):
        tens = list(run)
        start = _numbers(max(tens[0], 1), tens[-1]) if tens[-1] else EMPTY
        is_optional = tens[0] == 0 and len(tens) > 1
        branches.append(seq(optional(start) if is_optional else start, one_of(chars(digits))))
    return alt(*branches)
