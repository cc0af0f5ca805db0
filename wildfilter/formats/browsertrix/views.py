"""A URL as Browsertrix tests it: parsed as a browser does, and then normalised."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from urllib.parse import quote, unquote, unquote_plus

from ada_url import normalize_url

from wildfilter.formats.common.urls import (
    BROKEN_ESCAPE,
    NO_DEFAULT_PORT,
    NO_DOT_SEGMENT,
    UrlParts,
    split_link,
)
from wildfilter.formats.common.views import restate_on
from wildfilter.model.nodes import URL, Assumption, Node, Operand, Regex, View
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.dialects.syntaxes import JAVASCRIPT
from wildfilter.regexes.tree import DOT, Chars, Tree, transform

_SURROGATE = re.compile("[\ud800-\udfff]")
_JAVASCRIPT_DOT = Chars(JAVASCRIPT.dot)
_SLASHES = re.compile(r"(\b[a-z][a-z0-9+.-]{1,50}://)|/+?(?=/)")
_KEPT_IN_PATH = re.compile(r"(?i)(%(?:2[346BCF]|3[ABDF]|40))")
_KEPT_IN_QUERY = re.compile(r"(?i)(%(?:2[13-9ABCF]|3[ABDF]|40|5[BD]))")

# No regex can say that a query is sorted, so the tree takes in any order. That is safe: a proof
# for more URLs than the description names holds for those too, and examples are always checked.
_PATH_CHAR = r"[!$&-.0-;=@-\[\]_a-z|~]|%(?:2[02346BCF]|3[A-F]|40|5[CE]|60|7[BD]|[89A-F][0-9A-F])"
_QUERY_CHAR = r"[!$(-/0-;=@-~]|%(?:2[1-9ABCF]|3[A-F]|40|5[BD]|[89A-F][0-9A-F])"
AS_BROWSERTRIX_LEAVES_THEM = Assumption(
    "http and https URLs as Browsertrix leaves them: ASCII, with the query sorted, and no user, "
    "default port, fragment, utm_ parameter, // or needless escape",
    read_java(
        f"^{NO_DEFAULT_PORT}{NO_DOT_SEGMENT}"
        r"(?![^?]*\?(?:.*&)?(?:(?i:utm_)\w|[^=&]*\+))"
        r"https?://(?:(?:[a-z0-9_-]+\.)*[a-z][a-z0-9_-]*|[0-9]{1,3}(?:\.[0-9]{1,3}){3})"
        rf"(?::[1-9][0-9]{{0,4}})?/(?:(?:{_PATH_CHAR})+/)*(?:{_PATH_CHAR})*"
        rf"(?:\?(?:{_QUERY_CHAR})+(?:&(?:{_QUERY_CHAR})+)*)?\z"
    ),
)


def web_url(text: str) -> UrlParts | None:
    """Parse a URL as a browser does. Return None unless it is a valid http or https URL."""
    try:
        link = split_link(normalize_url(_SURROGATE.sub("\ufffd", text.strip())))
    except ValueError:
        return None
    return link if link and link.scheme in ("http", "https") else None


def normalised(url: UrlParts) -> str:
    path = _SLASHES.sub(lambda found: found[1] or "", url.path)
    if not BROKEN_ESCAPE.search(path) and "\ufffd" not in unquote(path):
        pieces = _KEPT_IN_PATH.split(path)
        pieces[::2] = map(unquote, pieces[::2])
        path = re.sub(r"[\t\r\n]", "", "".join(pieces)).replace("\\", "%5C")
    host = re.sub(r"\.(?=:|\Z)", "", url.host)
    result = url._replace(host=host, path=_resolved(path), query=_sorted_query(url.query))
    if result.path == "/" and not result.fragment and not str(url).endswith("/"):
        return str(result).removesuffix("/")  # so a.com/?utm_x=1 loses even its slash
    return str(result)


def _escaped(text: str, special: str) -> str:
    pattern = "|".join(["[^!-~]", *map(re.escape, special)])
    return re.sub(pattern, lambda char: quote(char[0], safe="", errors="surrogatepass"), text)


def _resolved(path: str) -> str:
    """Escape the path, and resolve its dot segments as a browser does."""
    escaped = _escaped(path, "")  # or a space at its end would be dropped
    return normalize_url(f"http://host{escaped}").removeprefix("http://host")


def _sorted_query(query: str) -> str:
    pairs = [each.partition("=") for each in query[1:].split("&") if each]
    bare = {unquote_plus(name) for name, equals, _ in pairs if not equals}
    parameters = []
    for name, _, value in sorted(pairs, key=lambda pair: unquote_plus(pair[0])):
        if not re.match(r"utm_\w", unquote_plus(name), re.IGNORECASE | re.ASCII):
            equals = "" if not value and unquote_plus(name) in bare else "="
            parameters.append(_recoded(name, "%20") + equals + _recoded(value, "+"))
    return "?" + "&".join(parameters) if parameters else ""


def _recoded(text: str, space: str) -> str:
    """Keep the escapes of reserved characters, and escape the rest only where it must be."""
    pieces = _KEPT_IN_QUERY.split(text)
    pieces[1::2] = map(str.upper, pieces[1::2])
    pieces[::2] = [
        re.sub("%(?:09|0A|0D)", "", _escaped(unquote_plus(each), "\"<>'%?")).replace("%20", space)
        for each in pieces[::2]
    ]
    return "".join(pieces)


@lru_cache(maxsize=64)
def _subjects(keeps_fragment: bool, text: str) -> tuple[str, ...]:
    if not (url := web_url(text)):
        return ()
    return (normalised(url if keeps_fragment else url._replace(fragment="")),)


def _restated(operand: Operand) -> Node:
    if isinstance(test := operand.test, Regex):
        operand = replace(operand, test=replace(test, tree=transform(test.tree, _with_java_dot)))
    return restate_on(URL, operand)


def _with_java_dot(tree: Tree) -> Tree:
    """Replace JavaScript's dot with Java's, which is the same in ASCII and shorter to write."""
    return DOT if tree == _JAVASCRIPT_DOT else tree


def _view(name: str, keeps_fragment: bool) -> View:
    read = partial(_subjects, keeps_fragment)
    return View(name, read, False, _restated, (AS_BROWSERTRIX_LEAVES_THEM,))


SEEN = _view("URL as Browsertrix sees it", keeps_fragment=False)
SEEN_WITH_FRAGMENT = _view("URL and fragment as Browsertrix sees them", keeps_fragment=True)
