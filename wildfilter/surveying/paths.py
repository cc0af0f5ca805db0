"""Signals in the path: a last segment under page after page, loops, revisions and known shapes."""

import re
from collections import Counter
from collections.abc import Iterator

from wildfilter.base.source import NOWHERE
from wildfilter.model.measures import MEASURES
from wildfilter.model.nodes import Wild
from wildfilter.model.terms import bound
from wildfilter.surveying.evidence import MIN_URLS, Host, Link, Suspect, grouped, link_of, share_of
from wildfilter.surveying.names import SHAPES, kind_of
from wildfilter.surveying.nodes import common_folder, either, escaped, path_is, regex

_MANY_PARENTS = 50
_REVISION = r"/[\da-f]{40}/"


def endings(host: Host) -> Iterator[Suspect]:
    """Find a last segment that hangs under many pages of the log, as in `/a-story/print/`."""
    for (last, slash), links in grouped(host.links, lambda x: (x.last, x.path[-1:] == "/")).items():
        if len(links) < _MANY_PARENTS / 10 or not last or last.isdigit():
            continue
        ending = f"/{last}{'/' * slash}"
        above = {link: link.address.removesuffix(ending) for link in links}
        pages = {link: page if host.has(page) else f"{page}/" for link, page in above.items()}
        if len(set(above.values())) < 5 or share_of(map(host.has, pages.values())) < 0.8:
            continue
        folder = common_folder([link.path.removesuffix(last + "/" * slash)[:-1] for link in links])
        test, kind = path_is(folder, Wild.RUN, ending), kind_of("/" + last.partition(".")[0])
        # A town has a history too. That of a wiki page stands beside a link to edit it.
        editable = (host.sample.saw(f"{page}/edit") for page in above.values())
        is_refused = share_of(link.status in (401, 403) for link in links) >= 0.95
        if kind in ("ending", "form") or (kind == "tab" and share_of(editable) >= 0.9):
            yield Suspect("action", test, pages)
        elif (
            is_refused
            and not kind
            and all(host.sample.statuses.get(x) == 200 for x in pages.values())
        ):
            yield Suspect("action", test, pages)
        elif kind != "content" and len(links) >= _MANY_PARENTS:
            # A relative link resolves at any depth, and the page that it meant is at the top.
            depths = Counter(link.path.count("/") for link in links)
            is_stray = len(depths) > 3 and depths[folder.count("/") + slash]
            yield Suspect("stray" if is_stray else "doubt", test, pages)


def loops(host: Host) -> Iterator[Suspect]:
    """Find relative links that resolve one level deeper each time."""
    count = MEASURES["repeats"].count
    repeats = {link: times for link in host.links if (times := count(link.path)) >= 3}
    ends = {link.last for link in host.links if link not in repeats} if repeats else set()

    def is_loop(link: Link) -> bool:
        segment, times = Counter(filter(None, link.path.split("/"))).most_common(1)[0]
        is_word = len(segment) > 2 and not segment.isdigit()  # unlike those of /01/01/01
        return is_word and (times > 3 or link.last in ends)

    for minimum in (3, 4, 5):
        links = [link for link, times in repeats.items() if times >= minimum]
        # A loop goes on, whereas a tree such as /docs/api/docs/v1/docs has one depth.
        is_growing = len({link.path.count("/") for link in links}) > 2
        if len(links) >= MIN_URLS and is_growing and share_of(map(is_loop, links)) >= 0.95:
            yield Suspect(
                "loop", bound("repeats", ">=", minimum, NOWHERE), dict.fromkeys(links, "")
            )


def revisions(host: Host) -> Iterator[Suspect]:
    """Find a repository's files under one commit after another, and also under a branch."""
    files = {
        x: parts[1] for x in host.links if len(parts := re.split(_REVISION, x.path, maxsplit=1)) > 1
    }
    names = {file.rstrip("/").rpartition("/")[2] for file in files.values()}
    if len(names) >= 5 and len(files) >= 2 * len(set(files.values())):
        current = {link.last for link in host.links if link not in files}
        if share_of(link.last in current or not files[link] for link in files) >= 0.7:
            yield Suspect("revision", regex(_REVISION), dict.fromkeys(files, ""))


def shapes(host: Host) -> Iterator[Suspect]:
    """Find the shapes of URL that the table of names knows."""
    text = "\n".join(link.url for link in host.links)
    for kind, shape, page, witness in SHAPES:
        known = re.compile(shape, re.MULTILINE)
        if not known.search(text) or not (links := [x for x in host.links if known.search(x.url)]):
            continue
        if witness and not any(re.search(witness, x.url) for x in {*host.links} - {*links}):
            continue
        pages = {x: "" if page is None else link_of(known.sub(page, x.url)).page() for x in links}
        # The rule names only the forms that the log has.
        found = (each for link in links for each in known.finditer(link.url))
        forms = {re.sub(r"(?<![%v\d])\d+(?![A-F\\])", r"\\d+", escaped(each[0])) for each in found}
        is_short = len(forms) <= 3 and "$" not in shape.replace(r"\$", "")
        yield Suspect(kind, regex(either(forms) if is_short else shape), pages)
