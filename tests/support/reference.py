"""The language's meaning, written from its description and sharing no code with the package.

An expression is a tuple: ("not", e), ("and", e, ...), ("or", e, ...), ("site", names),
("ext", extensions), ("has", patterns), ("measure", name, comparison, number), or
(part, pieces, ignore_case), where a piece is "*", "?" or ["c"] for the
literal character c.
"""

import operator
import string

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def accepts(expression, url):
    match expression:
        case ("not", inner):
            return not accepts(inner, url)
        case ("and", *parts):
            return all(accepts(part, url) for part in parts)
        case ("or", *parts):
            return any(accepts(part, url) for part in parts)
        case ("site", names):
            return any(_in_site(entry, split(url)) for entry in names)
        case ("measure", name, comparison, number):
            return _COMPARISONS[comparison](measured(name, url), number)
        case ("has", patterns):
            parameters = filter(None, split(url)["query"].split("&"))
            return any(_is_parameter(pieces, each) for each in parameters for pieces in patterns)
        case ("ext", extensions):
            path = split(url)["path"].translate(_ASCII_LOWER)
            return any(path.endswith(f".{extension.lower()}") for extension in extensions)
        case ("host", pieces, _):
            host = split(url)["host"]
            return host is not None and covers(pieces, host, str.lower)
        case (part, pieces, ignore_case):
            fold = (lambda text: text.translate(_ASCII_LOWER)) if ignore_case else str
            return covers(pieces, split(url)[part], fold)


def _in_site(entry, parts):
    name, slash, folder = entry.partition("/")
    if parts["host"] is None or not f".{parts['host']}".endswith(f".{name}"):
        return False
    if not folder:
        return True
    if folder.endswith("/"):
        return parts["path"].startswith(slash + folder)
    return f"{parts['path']}/".startswith(f"/{folder}/")


def measured(name, url):
    parts = split(url)
    segments = [each for each in parts["path"].split("/") if each]
    return {
        "depth": len(segments),
        "length": len(url),
        "params": len([each for each in parts["query"].split("&") if each]),
        "repeats": max(map(segments.count, segments), default=0),
    }[name]


def covers(pieces, text, fold):
    """By the set of positions that the pieces so far can reach."""
    reached = {0}
    for piece in pieces:
        if piece == "*":
            reached = set(range(min(reached, default=len(text) + 1), len(text) + 1))
        else:
            inside = {at for at in reached if at < len(text)}
            reached = {at + 1 for at in inside if piece == "?" or fold(text[at]) == fold(piece[0])}
    return len(text) in reached


def _is_parameter(pieces, parameter):
    name, _, value = parameter.partition("=")
    parts = [(pieces, name)]
    if ["="] in pieces:
        at = pieces.index(["="])
        parts = [(pieces[:at], name), (pieces[at + 1 :], value)]
    return all(covers(*part, lambda text: text.translate(_ASCII_LOWER)) for part in parts)


def split(url):
    rest, _, query = url.partition("#")[0].partition("?")
    scheme, colon, after = rest.partition(":")
    has_scheme = colon and scheme[:1].isalpha() and scheme.isascii()
    has_scheme = has_scheme and all(char.isalnum() or char in "+.-" for char in scheme)
    rest, host = after if has_scheme else rest, None
    if rest.startswith("//"):
        authority = rest[2:].replace("\\", "/").partition("/")[0]
        rest = rest[2 + len(authority) :]
        host = _host(authority.rpartition("@")[2]) if has_scheme else None
    return {"url": url, "host": host, "path": rest, "query": query}


def _host(text):
    if text.startswith("["):
        inside, bracket, port = text[1:].partition("]")
        is_address = bracket and port[:1] in ("", ":") and not inside.strip(string.hexdigits + ":.")
        return f"[{inside.lower()}]" if is_address else None
    name = text.partition(":")[0].removesuffix(".")
    return name.lower() if name and "[" not in name else None


def written(expression):
    match expression:
        case ("not", inner):
            return f"not {written(inner)}"
        case ("and" | "or" as word, *parts):
            return "(" + f" {word} ".join(map(written, parts)) + ")"
        case ("site" | "ext" as term, items):
            return f"{term}:{','.join(items)}"
        case ("measure", name, comparison, number):
            return f"{name} {comparison} {number}"
        case ("has", patterns):
            names = ("".join(piece[0] for piece in pieces) for pieces in patterns)
            return f"query has {','.join(names)}"
        case (part, pieces, ignore_case):
            body = "".join(piece if piece in ("*", "?") else f"\\{piece[0]}" for piece in pieces)
            return f'{"" if part == "url" else part + ":"}{"i" * ignore_case}"{body}"'
