"""Rewrites the usual ways of naming a site in a pattern as `site:`."""

import re
from typing import NamedTuple

from wildfilter.linting.tidying.outlines import (
    LABEL,
    NUMBER,
    ONE,
    RUN,
    SUBDOMAINS,
    ignores_case,
    outlines,
)
from wildfilter.model.blocklists.site_list import Listing, sites
from wildfilter.model.host_names import looks_like_host
from wildfilter.model.nodes import PATH, Glob, Node, Operand, Piece, Wild, all_of, any_of, glob

_OUTLINE = re.compile(
    rf"(?:{RUN}?(?P<scheme>https?|ftp|{RUN}|{LABEL}|{RUN}(?=:)):?//|{RUN})"
    rf"(?P<front>(?:{SUBDOMAINS}|{ONE}?{RUN}\.?|{LABEL}\.?)*|\.)"
    r"(?P<name>[A-Za-z0-9][A-Za-z0-9-]*(?:\.[A-Za-z0-9][A-Za-z0-9-]*)*)"
    rf"(?::{NUMBER})?(?P<rest>(?:[/?#:{ONE}{RUN}].*)?)"
)
_PATH = re.compile(rf"(?P<path>/[^\x00-\x20?#]*)(?P<end>(?:{ONE}?{RUN})?)")
_AFTER_A_FOLDER = ("", f"?{RUN}", f"#{RUN}", f":{RUN}")
_BELOW_HOME = f"/{ONE}{RUN}"
_FOLDER_MARK = "\0"
_WILDCARDS = {ONE: Wild.ONE, RUN: Wild.RUN}


class _Location(NamedTuple):
    name: str
    rest: str  # the outline of what follows the host


def as_site(operand: Operand) -> Node | None:
    """Rewrite a pattern as `site:`, with its path if that is a folder, or else with a `path:`."""
    locations = _locations(operand)
    if not locations or any(location.rest == _BELOW_HOME for location in locations):
        return None
    if isinstance(operand.test, Glob) and Wild.RUN not in operand.test.pieces:
        return None  # it names one URL, and means it
    entries: list[tuple[str, str]] = []
    names_by_path: dict[str, list[str]] = {}
    for name, rest in _with_folders_joined(locations):
        found = _PATH.fullmatch(rest)
        if rest in (f"/{RUN}", RUN, ONE + RUN):
            entries.append((name, ""))
        elif rest.endswith(_FOLDER_MARK) and _PATH.fullmatch(rest[:-1]):
            entries.append((name, rest[:-1]))
        elif not found:
            return None
        elif rest.endswith(f"/{RUN}") and not ignores_case(operand):
            entries.append((name, found["path"]))
        else:
            names_by_path.setdefault(rest, []).append(name)
    if ignores_case(operand) and any(path for _, path in entries):
        return None  # the path of a site is case-sensitive
    nodes: list[Node] = [_site(entries, operand)] if entries else []
    for rest, names in names_by_path.items():
        pieces: list[Piece] = [_WILDCARDS.get(char, char) for char in rest]
        path = Operand(glob(pieces, ignores_case(operand)), PATH, operand.span)
        nodes.append(all_of([_site([(name, "") for name in names], operand), path]))
    return any_of(nodes)


def with_home_page(operand: Operand) -> Node | None:
    """Rewrite `http://example.com/.+` as the whole site."""
    locations = _locations(operand)
    if not locations or any(location.rest != _BELOW_HOME for location in locations):
        return None
    return _site([(location.name, "") for location in locations], operand)


def _site(entries: list[tuple[str, str]], operand: Operand) -> Operand:
    return sites([Listing(tuple(entries))], operand.span)


def _locations(operand: Operand) -> list[_Location]:
    """List the web sites that the alternatives name. Empty unless each plainly names one."""
    on_the_web: dict[_Location, None] = {}
    by_ftp = set()
    for outline in outlines(operand):
        found = _OUTLINE.fullmatch(outline)
        if not found or not _names_a_site(found):
            return []
        location = _Location(found["name"].lower(), found["rest"])
        if found["scheme"] == "ftp":
            by_ftp.add(location)
        else:
            on_the_web[location] = None
    return list(on_the_web) if by_ftp <= on_the_web.keys() else []


def _names_a_site(found: re.Match[str]) -> bool:
    """Tell whether the name is a host's. The less surrounds it, the more it must look like one."""
    name = found["name"].lower()
    if not found["scheme"]:
        return looks_like_host(name, strict=True)
    if found["rest"].startswith((ONE, RUN)):
        return looks_like_host(name)
    if RUN in found["front"] and not looks_like_host(f"www.{name}"):
        return False  # the run may reach into the path, as in http://.*index.php/
    if name[-1].isdigit():
        return not found["front"]
    return "." in name or not found["front"] or found["front"].endswith((".", SUBDOMAINS))


def _with_folders_joined(locations: list[_Location]) -> list[_Location]:
    """Join the alternatives of `/docs(/|$)` into one: `/docs` with the mark of a folder."""
    joined = dict.fromkeys(locations, "")
    for name, rest in locations:
        if not rest.endswith(f"/{RUN}"):
            continue
        folder = rest.removesuffix(f"/{RUN}")
        if folder and (name, folder) in joined:
            joined[_Location(name, rest)] = folder + _FOLDER_MARK
        for ending in _AFTER_A_FOLDER:
            joined.pop(_Location(name, folder + ending), None)
    return [_Location(location.name, rest or location.rest) for location, rest in joined.items()]
