"""Mistakes in the part of a pattern that names a scheme and a host."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from wildfilter.base.findings import Finding, Severity, finding
from wildfilter.engine.proving.examples import as_url
from wildfilter.linting.context import Pattern
from wildfilter.linting.regex_text import (
    MARK,
    OTHER_HOST,
    as_path,
    escaped_at,
    masked,
    neighbours,
    url_with,
)
from wildfilter.model.host_names import hosts_in, is_public_suffix, looks_like_host
from wildfilter.model.nodes import URL, Glob, Operand, Regex, Site
from wildfilter.regexes.charset import between
from wildfilter.regexes.samples import sample
from wildfilter.regexes.tree import Chars, Repeat, Seq, Text, Tree, branches_of, items_of

_LOWER_CASE = between("a", "z")

# These are searched for in a regex's masked text.
_AFTER_SCHEME = re.compile(r":\)?(?:\\?/){2}(?:\|\w+:(?:\\?/){2})*")
_NAME = re.compile(r"(?:\\?\.[\w-]+\)?)*\\?\.(?:[A-Za-z]{2,}(?![\w-])|\((?:\?:)?[a-z|]{2,}\))")
_ADDRESS = re.compile(r"\d+(?:\\?\.\d+){3}")
_SUBDOMAIN = re.compile(rf"(?:{MARK}[*+]|www)\.\)[*+?]")
_FILE_TYPES = "s?html?|php|aspx?|jsp|cgi|pdf|xml|css|js|gif|jpe?g|png|zip"
_FILE_TYPE = re.compile(rf"\.(?:\((?:\?:)?(?:\w+\|)*)?(?:{_FILE_TYPES})\b", re.IGNORECASE)
_PAGE_PART = re.compile(
    r"(?i)\.(?:avif|bmp|css|eot|gif|ico|jpe?g|js|otf|png|svg|tiff?|ttf|webp|woff2?)$"
)
_CDN = re.compile(r"cdn|akamai|cloudfront|fastly")
_BARE_DOT = re.compile(r"(?<!\\)\.")
_SUBDOMAIN_CLASS = re.compile(r"(?<!\\)\[(?!\^)(?P<members>[^\]\[]+)\](?=[*+]\)?\\?\.)")


def subdomain_hyphen(pattern: Pattern) -> Finding | None:
    r"""Report a class for subdomains that has no hyphen, as in `://([a-z0-9]*\.)*`."""
    if (tree := pattern.tree) is None:
        return None
    for items in neighbours(tree):
        match items:
            case Text(start), Repeat(Seq([Repeat(Chars(members), _, None), Text(".")])), _:
                label = "my-shop."
            case Text(start), Repeat(Chars(members), _, None), Text(rest) if rest[0] == ".":
                label = "my-shop"
            case _:
                continue
        if "-" in members or not start.endswith("//") or not members >= _LOWER_CASE:
            continue
        parent = sample(items[2]).partition("/")[0]
        if parent.startswith("www") or _CDN.search(parent):
            continue  # nothing lies below www, and a CDN generates its names to one pattern
        if not pattern.matches(example := url_with(tree, items[1], label)):
            message = "the class for subdomains has no hyphen, so it misses some"
            fix = "put - last in the class, as in [a-z0-9-]"
            place = pattern.part(r"\[[^\]]*\][*+]|\\w[*+]")
            autofix = pattern.with_regex(_allow_hyphens(pattern.regex))
            return finding("subdomain-hyphen", place, message, fix, example, autofix=autofix)
    return None


def _allow_hyphens(regex: str) -> str:
    found = _SUBDOMAIN_CLASS.search(regex, *_host_range(masked(regex)))
    if not found or re.search(r"^-|-$|\\-", found["members"]):
        return regex
    return f"{regex[: found.end('members')]}-{regex[found.end('members') :]}"


def _host_range(text: str) -> tuple[int, int]:
    """Return where the host starts and stops in a regex's masked text."""
    scheme = _AFTER_SCHEME.search(text)
    start = scheme.end() if scheme else 0
    return start, f"{text}/".index("/", start)


def unescaped_dot(pattern: Pattern) -> Finding | None:
    """Report a dot in a host name that matches any character."""
    if pattern.tree is None:
        return None
    items = items_of(pattern.tree)
    if items and _takes_slashes(items[-1]):  # its sample would run into the host's last label
        items = items[:-1]
    rest = sample(Seq(items), wildcard=MARK).split("//", 1)[-1]
    host = next(hosts_in(rest.replace(MARK, ".")), None)
    if not host or host.start() > 0 or MARK not in rest[: host.end()]:
        return None
    marked = sample(pattern.tree, wildcard=MARK)
    example = as_url(marked.replace(MARK, "-", 1).replace(MARK, "."))
    message = f"an unescaped dot in {host[0]} matches any character"
    shown = example if pattern.matches(example) else None
    place = pattern.part(r"(?<=[\w)])(?<!\\.)\.(?=\w)")
    autofix = pattern.with_regex(escape_dots(pattern.regex))
    return finding("unescaped-dot", place, message, r"write \.", shown, autofix=autofix)


def escape_dots(regex: str) -> str:
    """Escape the dots of a host name, and the dot before a well-known file type."""
    text = masked(regex)
    start, stop = _host_range(text)
    places = list(_NAME.finditer(text, start, stop))
    if start:
        places += _ADDRESS.finditer(text, start, stop)
    else:  # with no scheme before it, a dotted word may be anything
        places = [each for each in places if _ends_like_a_host(each[0])]
    places += [*_SUBDOMAIN.finditer(text, start, stop), *_FILE_TYPE.finditer(text)]
    dots = (dot.start() for place in places for dot in _BARE_DOT.finditer(text, *place.span()))
    return escaped_at(regex, dots)


def _ends_like_a_host(labels: str) -> bool:
    """Tell whether a regex's dotted words end in a country code, or in a domain such as com."""
    names = (found[0] for found in hosts_in("a" + re.sub(r"[\\)]", "", labels)))
    return any(name[-3] == "." or looks_like_host(name, strict=True) for name in names)


def past_host(pattern: Pattern) -> Finding | None:
    """Report a `.*` between `://` and the end of a host name, which can run on into the path."""
    view = pattern.operand.view
    if pattern.tree is None or not (view == URL or view.restate):
        return None
    items = items_of(pattern.tree)
    for at, (before, item) in enumerate(pairwise(items), 1):
        if not (isinstance(before, Text) and before.text.endswith("//") and _takes_slashes(item)):
            continue
        start = as_url(sample(Seq(items[:at]), ".").removeprefix("//") or "://")
        rest = sample(Seq(items[at + 1 :]), ".")
        name = re.split("[/:?]", rest)[0]
        is_suffix = _is_domain_suffix(name, rest.startswith(f"{name}/"))
        if not (is_suffix or looks_like_host(name.lstrip("."))):
            continue
        if pattern.matches(example := f"{start}{OTHER_HOST}/www.{rest.lstrip('.')}"):
            message = f"this reaches past the host, and finds {name} in any site's path or query"
            # A whole name is seldom in another site's path, but "com/" often is.
            severity: Severity = "warning" if is_suffix else "note"
            place, fix = pattern.part(r"(?<=/)\(?(?:\?:)?\.[*+]"), "write [^/?#] for this dot"
            return finding("past-host", place, message, fix, example, severity)
    return None


def _is_domain_suffix(text: str, has_slash: bool) -> bool:
    """Tell `.com`, `com/` and `.pl/` from `.pl`, which may as well be a file type."""
    suffix, has_dot = text.removeprefix("."), text.startswith(".")
    if not (has_dot or has_slash) or not is_public_suffix(suffix):
        return False
    return looks_like_host(f"a.{suffix}", strict=not (has_dot and has_slash))


def _takes_slashes(item: Tree) -> bool:
    r"""Tell whether the item is a repeat that can match slashes, as `.*` and `(.*\.)?` are."""
    if not isinstance(item, Repeat):
        return False
    if isinstance(item.body, Chars):
        return item.maximum is None and "/" in item.body.members
    return any(map(_takes_slashes, items_of(item.body)))


def http_only(pattern: Pattern) -> Finding | None:
    """Report a start of URLs that is accepted with http:// and not with https://."""
    if not (url := pattern.accepted_start).startswith("http://"):
        return None
    secure = url.replace("http://", "https://", 1)
    if not pattern.accepts(url) or pattern.accepts(secure):
        return None
    message = "only http:// is accepted here, and most sites have moved to https://"
    fix = "add the same with https://" if pattern.is_in_rule else "use site:, or http*://"
    if pattern.regex:
        fix = "write https?://"
    autofix = pattern.with_regex(re.sub(r"\bhttp(?=\\?:\\?/)", "https?", pattern.regex))
    return finding("http-only", pattern.span, message, fix, secure, autofix=autofix)


def open_host(pattern: Pattern) -> Finding | None:
    """Report an accepted host that nothing closes, so that longer names match too."""
    url = pattern.accepted_start
    other = f"{url}.other.net/"
    ends_in_host = looks_like_host(url.partition("://")[2])
    if ends_in_host and pattern.matches(other) and pattern.accepts(other):
        message = "the host has no closing slash, so longer host names match too"
        return finding("open-host", pattern.span, message, "add / after the host", other)
    return None


def keeps_to_hosts(accepting: Iterable[Operand], accepts: Callable[[str], bool]) -> bool:
    """Tell whether a filter shuts out a page of an unknown host, and names a host to accept."""
    if accepts(f"https://{OTHER_HOST}/a"):
        return False
    return any(
        isinstance(each.test, Site) or any(hosts_in(each.span.text.replace("\\", "")))
        for each in accepting
    )


def any_host(pattern: Pattern) -> Finding | None:
    """Report an accepting pattern that names no host, in a filter that keeps to some hosts.

    Images, styles and scripts are left alone: they often lie on other hosts, and lead nowhere.
    """
    test = pattern.operand.test
    if not pattern.is_accepting or not isinstance(test, Regex | Glob):
        return None
    texts = [pattern.sample]
    if isinstance(test, Regex):
        texts += (sample(branch, ".") for branch in branches_of(test.tree)[1:])
    for text in texts:
        if any(hosts_in(text)) or _PAGE_PART.search(text) or not pattern.keeps_to_hosts():
            continue
        scheme, path = re.findall(r"^(?:(https?)://[^/]*)?/?(.*)", text, re.DOTALL)[0]
        example = f"{scheme or 'https'}://{OTHER_HOST}/{as_path(path)}"
        if pattern.matches(example) and pattern.accepts(example):
            message = "this lets in every host, though other rules name theirs"
            start = r"^https?://example\.com/" if pattern.regex else "example.com/"
            fix = f"start it with its host, as in {start}"
            if not pattern.is_in_rule:
                fix = "if that is not meant, join it to a site: with 'and'"
            severity: Severity = "warning" if pattern.is_in_rule else "note"
            return finding("any-host", pattern.span, message, fix, example, severity)
    return None


CHECKS = (subdomain_hyphen, unescaped_dot, past_host, http_only, open_host, any_host)
