"""The URL grammar. The matcher, the regex trees in `as_regex` and the SQL writer all use it."""

import re
import unicodedata
from functools import cache

#: The schemes that crawlers fetch.
CRAWLED_SCHEMES = ("http", "https", "ftp")
#: Well-known schemes that are followed by `://`.
SCHEMES_WITH_HOST = (
    *CRAWLED_SCHEMES,
    *("ftps", "sftp", "sftps", "ws", "wss", "smb", "hdfs", "s3"),
    *("gopher", "ssh", "git", "rtsp", "irc", "telnet", "webcal"),
)
#: Well-known schemes that may be followed by a colon alone.
SCHEMES_WITHOUT_HOST = (
    *("file", "mailto", "javascript", "data", "tel", "sms"),
    *("urn", "about", "blob", "dns", "news", "magnet"),
)

# The characters that make up or end each part.
SCHEME_PUNCTUATION = "+.-"  # besides letters and digits
ADDRESS_CHARACTERS = "0123456789ABCDEFabcdef:."  # of an IPv6 address, between its brackets
QUERY_ENDS = "#"
PATH_ENDS = "?" + QUERY_ENDS
AUTHORITY_ENDS = "/" + PATH_ENDS + "\\"
NOT_IN_PORT = AUTHORITY_ENDS + "@"
NOT_IN_HOST = NOT_IN_PORT + ":["
#: Characters that come with pasted text, and that no registered name holds.
INVISIBLE_IN_NAMES = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"


def _in_class(characters: str) -> str:
    return characters.replace("\\", r"\\").replace("[", r"\[")


def _run_without(characters: str) -> str:
    return f"[^{_in_class(characters)}]*"


SCHEME_PATTERN = f"[A-Za-z][A-Za-z0-9{SCHEME_PUNCTUATION}]*:"
_AUTHORITY = _run_without(AUTHORITY_ENDS)
_BEFORE_PATH = f"^(?:{SCHEME_PATTERN})?(?://{_AUTHORITY})?"

# In these patterns, group 1 is the part. They mean the same to Java, RE2 and Python.
HOST_PATTERN = (
    rf"^{SCHEME_PATTERN}//(?:{_AUTHORITY}@)?(\[[{ADDRESS_CHARACTERS}]*\]|{_run_without(NOT_IN_HOST)})"
    rf"(?::{_run_without(NOT_IN_PORT)})?(?:[{_in_class(AUTHORITY_ENDS)}]|\z)"
)
PATH_PATTERN = f"{_BEFORE_PATH}({_run_without(PATH_ENDS)})"
PATH_AND_QUERY_PATTERN = f"{_BEFORE_PATH}({_run_without(QUERY_ENDS)})"
QUERY_PATTERN = rf"^{_run_without(PATH_ENDS)}\??({_run_without(QUERY_ENDS)})"

_HOST = re.compile(HOST_PATTERN.replace(r"\z", r"\Z"))  # Python's spelling of the very end
_PATH = re.compile(PATH_PATTERN)
_PATH_AND_QUERY = re.compile(PATH_AND_QUERY_PATTERN)
_LAST_CASED = 0x1F000
_LABEL = r"[^\s\x00-,./:-@\[-^`{-\x9f\ud800-\udfff]{1,255}"
is_site_name = re.compile(rf"{_LABEL}(?:\.{_LABEL})*|\[[0-9a-f:.]+\]").fullmatch
is_extension = re.compile(r"(?!\.)[^\s\x00-\x1f\x7f-\x9f\ud800-\udfff,;|*?#/\\()\"]+").fullmatch


def whole(url: str) -> tuple[str, ...]:
    return (url,)


def host(url: str) -> tuple[str, ...]:
    """Read the host, if there is one, in lower case and without one trailing dot."""
    found = _HOST.match(url)
    if found and (name := found[1].removesuffix(".")):
        return (name.lower() if name.isascii() else fold_case(name),)
    return ()


def path(url: str) -> tuple[str, ...]:
    return (found[1],) if (found := _PATH.match(url)) else ()


def path_and_query(url: str) -> tuple[str, ...]:
    return (found[1],) if (found := _PATH_AND_QUERY.match(url)) else ()


def query(url: str) -> tuple[str, ...]:
    """Read the query as `QUERY_PATTERN` does, but quicker. A missing one counts as empty."""
    return (url.partition("#")[0].partition("?")[2],)


def has_scheme(url: str) -> bool:
    return re.match(SCHEME_PATTERN, url) is not None


def with_scheme(text: str) -> str:
    """Complete a URL that has no scheme, as the crawlers that allow one do."""
    return text if "://" in text else f"http://{text}"


def has_empty_label(url: str) -> bool:
    """Tell whether the host starts with a dot or has two in a row, as no name can."""
    return bool((found := _HOST.match(url)) and ".." in f".{found[1]}")


def fold_case(name: str) -> str:
    """Lower the case, letter by letter. No letter becomes ASCII, as the Kelvin sign would."""
    return name.lower() if name.isascii() else "".join(map(_folded, name))


def _folded(letter: str) -> str:
    low = letter.lower()
    return low if len(low) == 1 and low.isascii() == letter.isascii() else letter


@cache
def cases_of(letter: str) -> str:
    """List every character that `fold_case` turns into this one, which is not ASCII."""
    return letter + "".join(upper for upper in _upper_cases() if _folded(upper) == letter)


@cache
def _upper_cases() -> list[str]:
    return [letter for letter in map(chr, range(0x80, _LAST_CASED)) if _folded(letter) != letter]


def punycode(name: str) -> str:
    return ".".join(
        label if label.isascii() else "xn--" + label.encode("punycode").decode()
        for label in unicodedata.normalize("NFC", name).split(".")
    )


def name_spellings(name: str) -> tuple[str, ...]:
    """Return the name, then its other spellings if it is international: punycode and Unicode."""
    if name.isascii() and "xn--" not in name:
        return (name,)
    encoded = punycode(name)
    decoded = ".".join(map(_decoded_label, encoded.split(".")))
    return tuple(dict.fromkeys((name, encoded, decoded)))


def _decoded_label(label: str) -> str:
    """Decode the label, unless it is not the punycode of any lower-case name."""
    if not label.startswith("xn--"):
        return label
    try:
        decoded = label[4:].encode().decode("punycode")
    except UnicodeError:
        return label
    return decoded if is_site_name(decoded) and punycode(fold_case(decoded)) == label else label


def parent_names(name: str) -> list[str]:
    """List the name, and what follows each of its dots."""
    return [name, *(name[dot.end() :] for dot in re.finditer(r"\.", name))]
