"""HTTrack's wildcard patterns as data: built from operands, intersected, and spelled."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from wildfilter.base.errors import Inexpressible
from wildfilter.formats.httrack.rules import DECODED_ESCAPE
from wildfilter.model import nodes, urls
from wildfilter.model.as_regex import subject_tree
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import (
    DIGITS,
    EVERYTHING,
    LINE_BREAKS,
    CharSet,
    between,
    both_cases,
    chars,
)
from wildfilter.regexes.expand import expand, from_start
from wildfilter.regexes.simplify import canonical

MAX_RULES = 64  # that one operand or one `and` may multiply into
TOO_MANY = f"HTTrack has no `and` and no choice: this would take over {MAX_RULES} rules"
_MAX_STEPS = 250  # HTTrack gives up on a pattern that recurses deeper


class Step(NamedTuple):
    """One character of a set, or a run of them that may be empty."""

    members: CharSet
    is_run: bool = False


Steps = tuple[Step, ...]


class Pattern(NamedTuple):
    """Steps that cover the whole URL, or the URL from its host on."""

    steps: Steps
    from_host: bool = False


def _text(text: str) -> Steps:
    return tuple(Step(both_cases(chars(char))) for char in text)


_VISIBLE = between("!", "~")
_ANY, _PATH, _FILE = (Step(~chars(ends), True) for ends in ("", "?", "?/"))
_RUNS = {_ANY: "*", _PATH: "*[path]", _FILE: "*[file]"}
_SLASH, _QUESTION_MARK, _DOT, _COLON = _text("/?.:")
_ANY_SCHEME = (Step(between("a", "z"), True), *_text("://"))
_SCHEMES = [_text(f"{scheme}://") for scheme in urls.CRAWLED_SCHEMES]
_FINAL_DOT = Step(_DOT.members, True)  # no host has two
_AFTER_HOST = (_FINAL_DOT, Step(chars(":/")), _ANY)
_PORTS = [(), (_COLON, Step(DIGITS, True))]
_IN_LABEL = Step(between("a", "z") | DIGITS | chars("_-"))


def patterns_of(operand: nodes.Operand) -> list[Pattern]:
    """Return the patterns that together match what the operand does. May raise Inexpressible."""
    test, view = operand.test, operand.view
    if view == nodes.HOST:
        hosts = _hosts(test)
        if any(_covers(steps, (*scheme, _ANY)) for steps in hosts for scheme in _SCHEMES):
            raise Inexpressible("HTTrack would try this on the scheme too, and match it there")
        return [Pattern(steps, True) for steps in hosts]
    if view == nodes.URL:
        # HTTrack also tries a pattern without the scheme, where `http*` would match a host.
        return [
            Pattern(steps)
            for way in _ways(operand, _ANY)
            for steps in ([way] if way[:1] == (_ANY,) else _starting(way, _SCHEMES))
        ]
    if view == nodes.QUERY:
        ways = _ways(operand, _ANY)
        absent = [(_PATH,)] if any(all(step.is_run for step in way) for way in ways) else []
        return [Pattern(each) for each in [*absent, *((_PATH, _QUESTION_MARK, *w) for w in ways)]]
    if view == nodes.PATH:
        paths = [steps for way in _ways(operand, _PATH) for steps in _to_path_end(way)]
        return [Pattern((*path, *end)) for path in paths for end in [(), (_QUESTION_MARK, _ANY)]]
    paths = _starting_all(_ways(operand, _ANY))
    return [Pattern((*_ANY_SCHEME, _FILE, *path)) for path in paths]


def _hosts(test: nodes.Test) -> list[Steps]:
    if isinstance(test, nodes.Site):
        starts = [(), (_FILE, _DOT)]
        return [(*start, *_text(name), *_AFTER_HOST) for name in test.names for start in starts]
    match test:
        case nodes.Glob([*pieces, last]) if not any(map(_could_match_port, test.pieces)):
            steps = [s for p in pieces for s in (_text(p) if isinstance(p, str) else [_FILE])]
            if isinstance(last, str) and not last.endswith("."):
                return [(*steps, *_text(last), *_AFTER_HOST)]
            if last is nodes.Wild.RUN and steps[-1:] != [_DOT]:
                return [(*steps, _FILE, _SLASH, _ANY)]
            if last is nodes.Wild.RUN:  # the dot before it must not be the host's final one
                return [(*steps, _IN_LABEL, _FILE, _SLASH, _ANY)]
    raise Inexpressible("HTTrack's patterns cannot test a host in this way")


def _could_match_port(piece: nodes.Piece) -> bool:
    if isinstance(piece, str):
        return piece.isdigit() or any(char in urls.NOT_IN_HOST for char in piece)
    return piece is nodes.Wild.ONE


def _to_path_end(way: Steps) -> list[Steps]:
    """Turn steps that cover a path into steps that cover the URL up to that path's end."""
    if way[:1] == (_PATH,) and way[1:] and not any("/" in step.members for step in way[1:]):
        return [way]  # an ending, which cannot reach back to the host
    return [(*_ANY_SCHEME, _FILE, *path) for path in _starting_all([way])]


def _starting_all(ways: list[Steps]) -> list[Steps]:
    return [path for way in ways for path in _starting(way, [(_SLASH,)])]


def _starting(way: Steps, starts: list[Steps]) -> list[Steps]:
    return [steps for start in starts for steps in _intersect(way, (*start, _ANY))]


def _ways(operand: nodes.Operand, filler: Step) -> list[Steps]:
    """List the step sequences that cover the operand's subject, whose characters `filler` has."""
    tree = subject_tree(operand.test)
    if isinstance(operand.test, nodes.Regex):
        tree = canonical(tree)
    if operand.view != nodes.QUERY:
        _check_escapes(tree)
    # In a group, a small set is not expanded into its members.
    choices = expand(rx.transform(_open_ended(tree), _grouped_set))
    if choices is None:
        raise Inexpressible(TOO_MANY)
    ways = [
        _steps(branch, filler)
        for choice in choices
        for branch in rx.branches_of(from_start(rx.ungrouped(choice)))
    ]
    if isinstance(operand.test, nodes.Regex) and operand.view != nodes.QUERY:
        for step in (step for way in ways for step in way):
            if step not in _RUNS and "\U0010ffff" in step.members and step.members != EVERYTHING:
                raise Inexpressible("HTTrack has no set for all characters but some")
    return [way for way in ways if all(step.members for step in way)]


def _check_escapes(tree: rx.Tree) -> None:
    for text in (each.text for each in rx.walk(tree) if isinstance(each, rx.Text)):
        if found := DECODED_ESCAPE.search(text.partition("?")[0]):
            raise Inexpressible(f"HTTrack decodes {found[0]} in a path before it tests it")


def _grouped_set(tree: rx.Tree) -> rx.Tree:
    return rx.Group(tree, 0) if isinstance(tree, rx.Chars) else tree


def _open_ended(tree: rx.Tree) -> rx.Tree:
    """Drop `[^&]*(&|$)` from the end of each choice, since any text starts with a match of it."""
    *head, last = rx.items_of(tree) or [rx.EMPTY]
    match head, last:
        case _, rx.Alt(branches) if rx.Anchor.END not in branches:
            return rx.seq(*head, rx.alt(*map(_open_ended, branches)))
        case [*start, rx.Alt(branches)], rx.Alt():
            return rx.seq(*start, rx.alt(*[_open_ended(rx.seq(each, last)) for each in branches]))
        case [*start, rx.Repeat(rx.Chars(run), 0, None)], rx.Alt([end, rx.Anchor.END]):
            return rx.seq(*start) if rx.members_of(end) == ~run else tree
    return tree


def _steps(tree: rx.Tree, filler: Step) -> Steps:
    items = [item for item in rx.letters_of(tree) if item is not rx.Anchor.START]
    is_closed = items[-1:] in ([rx.Anchor.END], [rx.Anchor.LINE_END])
    steps = []
    for item in items[:-1] if is_closed else items:
        is_run = isinstance(item, rx.Repeat) and item.maximum is None
        body, minimum = (item.body, item.minimum) if isinstance(item, rx.Repeat) else (item, 1)
        members = rx.members_of(body)
        if members is None or (isinstance(item, rx.Repeat) and item.maximum not in (None, minimum)):
            raise Inexpressible("HTTrack's patterns have only text, sets, and runs of a set")
        members = (EVERYTHING if ~members <= LINE_BREAKS else members) & filler.members
        steps += [Step(members)] * minimum + [Step(members, True)] * (is_run and bool(members))
    return _joined(steps if is_closed else [*steps, filler])


def _joined(steps: Iterable[Step]) -> Steps:
    """Drop each run that its neighbour covers."""
    kept: list[Step] = []
    for step in steps:
        while step.is_run and kept and kept[-1].is_run and kept[-1].members <= step.members:
            kept.pop()
        if not (step.is_run and kept and kept[-1].is_run and step.members <= kept[-1].members):
            kept.append(step)
    if len(kept) > _MAX_STEPS:
        raise Inexpressible("this is too long for one of HTTrack's patterns")
    return tuple(kept)


@lru_cache(4096)
def _common(left: CharSet, right: CharSet) -> CharSet:
    return left & right


@lru_cache(4096)  # each level of a nested filter meets the same pairs again
def _intersect(left: Steps, right: Steps) -> list[Steps]:
    """List the sequences that together cover what both of these do."""

    @cache
    def rest(i: int, j: int) -> list[Steps]:
        if i == len(left) or j == len(right):
            return [()] if all(step.is_run for step in (*left[i:], *right[j:])) else []
        a, b = left[i], right[j]
        shared = _common(a.members, b.members)
        ways = [*(rest(i + 1, j) if a.is_run else []), *(rest(i, j + 1) if b.is_run else [])]
        if shared and a.is_run and b.is_run:
            ways = [_joined((Step(shared, True), *way)) for way in ways]
        elif shared:
            ways += [(Step(shared), *way) for way in rest(i + (not a.is_run), j + (not b.is_run))]
        return _widest(ways)

    return rest(0, 0)


def _widest(ways: list[Steps]) -> list[Steps]:
    """Drop each sequence that another covers."""
    kept: list[Steps] = []
    for way in dict.fromkeys(ways):
        if not any(_covers(other, way) for other in kept):
            kept = [*(other for other in kept if not _covers(way, other)), way]
        if len(kept) > MAX_RULES:
            raise Inexpressible(TOO_MANY)
    return kept


def _covers(wide: Steps, narrow: Steps) -> bool:
    """Return whether each of the narrow steps lies within a wide one, in order."""
    places = _past_runs(wide, {0})
    for step in narrow:
        moved = {
            at + (not wide[at].is_run)
            for at in places
            if at < len(wide)
            and wide[at].is_run >= step.is_run
            and _common(wide[at].members, step.members) == step.members
        }
        if not (places := _past_runs(wide, moved)):
            return False
    return len(wide) in places


def _past_runs(steps: Steps, places: set[int]) -> set[int]:
    for at in sorted(places):
        while at < len(steps) and steps[at].is_run:
            places.add(at := at + 1)
    return places


def both(left: Pattern, right: Pattern) -> list[Pattern]:
    """Return the patterns that together match what both of these do."""
    if left.from_host == right.from_host:
        ways = _intersect(left.steps, right.steps)
        return [Pattern(way, left.from_host) for way in ways]
    host, whole = (left.steps, right.steps) if left.from_host else (right.steps, left.steps)
    hosts = [host]
    if host[-3:] == _AFTER_HOST and whole[:2] != (_PATH, _QUESTION_MARK):
        # Ports are spelled out, so that none can pass for a path or a password.
        hosts = [(*host[:-2], *port, _SLASH, _ANY) for port in _PORTS]
    rests = [[way[len(each) :] for way in _starting(whole, [each])] for each in _SCHEMES]
    if whole[0].is_run and all(set(each) == set(rests[0]) for each in rests):
        ways = [way for pair in product(hosts, rests[0]) for way in _intersect(*pair)]
        return [Pattern(way, True) for way in _widest(ways)]
    users = [(), (_FILE, *_text("@"))]
    wholes = [(*_ANY_SCHEME, *user, *each) for user in users for each in hosts]
    return [Pattern(way) for way in _widest([w for e in wholes for w in _intersect(e, whole)])]


def spelled(patterns: Iterable[Pattern]) -> list[str]:
    """Spell the patterns. One that ends a path also stands for itself with any query."""
    remaining = dict.fromkeys(patterns)
    words = []
    for steps, from_host in remaining:
        if steps[-2:] == (_QUESTION_MARK, _ANY) and (steps[:-2], from_host) in remaining:
            continue
        is_open = steps[-1] == _ANY or ((*steps, _QUESTION_MARK, _ANY), from_host) in remaining
        word = _spelled(steps, from_host)
        if is_open and steps[-1] == _PATH:
            word = word.removesuffix("[path]")
        words.append(word if is_open else f"{word}*[]")
    return words


def _spelled(steps: Steps, from_host: bool) -> str:
    text = ""
    slashes = 1 if from_host else 3  # before that many, every letter is in lower case
    for step in steps:
        members, first = step.members, next(iter(step.members))
        if "/" in members:
            slashes = slashes - 1 if step == _SLASH else 0
        is_lower_case = slashes > 0 and members == chars(first.lower())
        if step.is_run:
            text += _RUNS.get(step) or f"*[{_set(members)}]"
        elif first != "*" and (is_lower_case or members == both_cases(chars(first))):
            if first.isspace() or not first.isprintable():
                raise Inexpressible("white space would end the rule")
            opens_set = text.endswith("*") and first in "(["
            text += ("*[file]" if opens_set else "") + (first.lower() if first.isascii() else first)
        else:
            text += f"*({_set(members)})"
    return text


def _set(members: CharSet) -> str:
    items: list[str] = []
    for first, last in (members & _VISIBLE).ranges():
        span = [chr(first), "-", chr(last)]
        items += ["".join(span)] if last - first > 1 else map(chr, range(first, last + 1))
    text = ",".join(items)
    if not text or any(item[0] in "<>([" for item in items) or any(c in text for c in "\\])"):
        raise Inexpressible("HTTrack cannot spell this set of characters")
    return text
