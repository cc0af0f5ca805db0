"""The stages that rewrite a URL, and the views of the stages after them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from urllib.parse import quote, quote_plus, unquote_plus

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span
from wildfilter.formats.common.java_replace import replacing_step
from wildfilter.formats.common.java_text import BLANKS
from wildfilter.formats.common.java_url import is_valid_uri, java_url, normalise_path, with_port
from wildfilter.formats.common.urls import NO_DOT_SEGMENT, UNRESERVED, normalise_escapes
from wildfilter.formats.common.views import restate_on
from wildfilter.language.regexes import read_regex
from wildfilter.model.nodes import Assumption, Node, Operand, View, map_operands
from wildfilter.model.normaliser import Malformed, Normaliser, Step
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.tree import ANY_RUN, Anchor, Group, Look, seq, walk

_PLAIN = Assumption(
    "http, https and ftp URLs in ASCII with a lower-case host, and no user, fragment, //, dot "
    "segment, & in place of ?, or character that is wrongly escaped",
    read_java(
        rf"^{NO_DOT_SEGMENT}(?!.*/[^/?]*&[^/?]*/*\z)(?![^:]*://[^?]*//)"
        r"(?:https?|ftp)://[a-z0-9_.-]+(?::[1-9][0-9]{0,4})?"
        rf"(?:[/?](?:[!$&-;=?-Z_a-z~]|%(?!{UNRESERVED})[0-9A-F]{{2}})*)?\z"
    ),
)
# No regex can say that a query is sorted, so the tree takes in any order. That is safe: a proof
# for more URLs than the description names holds for those too, and examples are always checked.
_QUERY_KEPT = Assumption(
    "URLs without a ; whose query is sorted, form-encoded and has nothing to remove",
    read_java(r"^[^;?]*(?:\?[\w.*%+=&-]*)?\z"),
)


@dataclass(frozen=True, slots=True)
class BasicSettings:
    removes_fragment: bool
    unmangles_query: bool
    checks_uri: bool
    removes_hashes: bool
    encodes_host: bool
    removed_parameters: frozenset[str]

    @property
    def edits_query(self) -> bool:
        return self.removes_hashes or bool(self.removed_parameters)


@dataclass(frozen=True, slots=True)
class _NormalisedView(View):
    steps: tuple[Step, ...] = field(default=(), hash=False)  # two chains' views must not be equal


def after(steps: tuple[Step, ...], node: Node) -> Node:
    """Make each operand of the node read the URL that the steps produce.

    A `Normalised` node would not do: it stands for the one normaliser in front of a whole filter,
    and here each stage has its own.
    """
    if not steps:
        return node
    normalise = Normaliser(steps).__call__  # unlike the normaliser, a method is quick to hash
    assumptions = [each for step in steps for each in step.assumptions]

    @cache
    def view(plain: View) -> View:
        read, restate = partial(_subjects, normalise, plain), partial(_restated, plain)
        limits = tuple(dict.fromkeys([*assumptions, *plain.assumptions]))
        return _NormalisedView(f"{plain.name} once normalised", read, False, restate, limits, steps)

    return map_operands(node, lambda operand: replace(operand, view=view(operand.view)))


def _subjects(normalise: Callable[[str], str], plain: View, url: str) -> tuple[str, ...]:
    return plain.read(result) if (result := _result(normalise, url)) else ()


@lru_cache(maxsize=64)  # each rule asks about the same URL
def _result(normalise: Callable[[str], str], url: str) -> str | None:
    try:
        return normalise(url)
    except Malformed:
        return None


def _restated(plain: View, operand: Operand) -> Node:
    node = restate_on(plain, operand)
    return plain.restate(node) if plain.restate and isinstance(node, Operand) else node


def regex_step(name: str, pattern: Span, substitution: Span) -> Step:
    tree = read_regex(pattern).tree
    groups = min(sum(isinstance(node, Group) for node in walk(tree)), 9)
    if not re.fullmatch(rf"(?s)(?:\\.|\$[0-{groups}]|[^\\$])*", substitution.text):
        message = "a substitution is unsupported unless each $ has the number of a group"
        raise ParseError(message, substitution, r"write $1 for a group, and \$ for a dollar")
    absent = seq(Anchor.START, Look(seq(ANY_RUN, tree), negated=True))
    unchanged = Assumption(f"URLs in which {pattern.text} is not found", absent)
    return replace(replacing_step(name, pattern, substitution), assumptions=(unchanged,))


def basic_step(name: str, settings: BasicSettings) -> Step:
    assumptions = (_PLAIN, _QUERY_KEPT) if settings.edits_query else (_PLAIN,)
    return Step(name, settings, partial(_normalised, settings), assumptions=assumptions)


def _normalised(settings: BasicSettings, url: str) -> str:
    url = url.strip(BLANKS)
    if settings.removes_fragment and "#" in url:
        url = url.rpartition("#")[0]
    folder, slash, last = url.rstrip("/").rpartition("/")
    if settings.unmangles_query and "&" in last and "?" not in last and last.find("=") > 0:
        url = folder + slash + last.replace("&", "?", 1)
    if settings.edits_query:
        url = _with_query_edited(settings, url)
    if not (parsed := java_url(url)):
        raise Malformed("a form that Java cannot parse")
    host, file = parsed.host.lower(), _escaped(parsed.file)
    if settings.encodes_host and not host.isascii():
        try:
            host = host.encode("idna").decode()
        except UnicodeError as error:
            raise Malformed("a host that is not a valid international name") from error
    if (host, file) != (parsed.host, parsed.file) or not url[0].islower():
        url = f"{parsed.scheme}://{with_port(host, parsed.port)}{file}"
    if not settings.checks_uri:
        return url
    if not is_valid_uri(url):
        raise Malformed("a character that a URI cannot hold")
    return re.sub(r"^([^/?#]*//[^/?#]*)(/[^?#]*)", lambda at: at[1] + normalise_path(at[2]), url)


def _with_query_edited(settings: BasicSettings, url: str) -> str:
    if not (parsed := java_url(url)):
        return url
    path, query = parsed.path, parsed.query[1:]
    folder, _, last = path.rstrip("/").rpartition("/")
    if ";" in last:  # the last segment's parameters join the query
        name, _, parameters = last.partition(";")
        path = "".join(f"/{each}" for each in [*folder.split("/"), name] if each)
        query = "&".join(filter(None, [query, parameters]))
    if not query:
        return url
    pairs = [each.partition("=") for each in re.split("[&;]", query)]
    kept = [
        _form_encoded(name) + equals + _form_encoded(value)
        for name, equals, value in sorted(pairs, key=lambda pair: unquote_plus(pair[0]))
        if name
        and unquote_plus(name) not in settings.removed_parameters
        and not (settings.removes_hashes and re.fullmatch("[0-9A-Fa-f]{32}", unquote_plus(value)))
    ]
    query = "?" + "&".join(kept) if kept else ""
    return f"{parsed.scheme}://{parsed.authority or ''}{path}{query}{parsed.fragment}"


def _form_encoded(text: str) -> str:
    return quote_plus(unquote_plus(text), "*", errors="replace").replace("~", "%7E")


def _escaped(file: str) -> str:
    file = re.sub("%u([0-9A-Fa-f]{4})", lambda escape: chr(int(escape[1], 16)), file)
    file = normalise_escapes(file)
    return re.sub(r"[^!-\x7f]|[\[\\\]|]", lambda char: quote(char[0], errors="replace"), file)
