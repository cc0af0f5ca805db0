"""Signals in the path: a last segment under page after page, loops, and known shapes."""

import re
from collections import Counter
from collections.abc import Iterator

from wildfilter.base.source import NOWHERE
from wildfilter.model.measures import MEASURES
from wildfilter.model.nodes import Wild
from wildfilter.model.terms import bound
from wildfilter.surveying.evidence import MIN_URLS, Host, Link, Suspect, grouped, link_of, share_of
from wildfilter.surveying.names import SHAPES, is_asset, is_edition
from wildfilter.surveying.nodes import common_folder, either, escaped, path_is, regex

_MANY_PARENTS = 50


def endings(host: Host) -> Iterator[Suspect]:
    """Find a last segment that hangs under many pages of the log, as in `/a-story/print/`."""
    saw, status = host.sample.saw, host.sample.statuses.get
    for (last, slash), links in grouped(host.links, lambda x: (x.last, x.path[-1:] == "/")).items():
        if (parents := len({x.path for x in links})) < 5 or not last or last.isdigit():
            continue
        ending = f"/{last}{'/' * slash}"
        above = {link: link.address.removesuffix(ending) for link in links}
        pages = {link: page if host.has(page) else f"{page}/" for link, page in above.items()}
        if share_of(map(host.sample.saw_page, above.values())) < 0.8:
            continue
        folder = common_folder([link.path.removesuffix(last + "/" * slash)[:-1] for link in links])
        test, kind = path_is(folder, Wild.RUN, ending), links[0].kind
        # A town has a history too. That of a wiki page stands beside a link to edit it.
        is_tab = kind == "tab" and share_of(saw(f"{page}/edit") for page in above.values()) >= 0.9
        refused = (x.status in (401, 403) and status(pages[x]) == 200 for x in links)
        is_anywhere = len({link.path.count("/") for link in links}) > 2
        if kind in ("ending", "form") or is_tab or share_of(refused) >= 0.95:
            yield Suspect("action", test, pages if last == "print" else dict.fromkeys(links, ""))
        elif parents >= _MANY_PARENTS and is_asset(last) and is_anywhere:
            yield Suspect("stray", test, dict.fromkeys(links, ""))
        elif parents < _MANY_PARENTS or kind in ("content", "download") or is_edition(last):
            continue
        elif is_anywhere and _is_relative(host, above):
            yield Suspect("stray", test, {x: "" for x in links if x.path != folder + ending[1:]})
        else:
            yield Suspect("doubt", test, pages, "It hangs under many pages, but may be content")


def _is_relative(host: Host, above: dict[Link, str]) -> bool:
    """Check for a page at the top whose name comes back where a tab could not: under no page."""
    orphans = [x for x, page in above.items() if not host.sample.saw_page(page)]
    has_original = any(x.path.strip("/") == x.last and x.status < 300 for x in above)
    return has_original and len(orphans) >= 4 and len({x.path.count("/") for x in orphans}) > 1


def loops(host: Host) -> Iterator[Suspect]:
    """Find relative links that resolve one level deeper each time."""
    count = MEASURES["repeats"].count
    repeats = {link: times for link in host.links if (times := count(link.path)) >= 3}
    ends = {link.last for link in host.links if link not in repeats} if repeats else set()

    def is_loop(link: Link) -> bool:
        segment, times = Counter(filter(None, link.path.split("/"))).most_common(1)[0]
        is_word = len(segment) > 1 and not segment.isdigit()  # unlike those of /01/01/01
        return is_word and (times > 3 or link.last in ends)

    for minimum in (3, 4, 5):
        links = [link for link, times in repeats.items() if times >= minimum]
        # A loop goes on, whereas a tree such as /docs/api/docs/v1/docs has one depth.
        is_growing = len({link.path.count("/") for link in links}) > 2
        if len(links) >= MIN_URLS and is_growing and share_of(map(is_loop, links)) >= 0.95:
            test = bound("repeats", ">=", minimum, NOWHERE)
            yield Suspect("loop", test, dict.fromkeys(links, ""))


def shapes(host: Host) -> Iterator[Suspect]:
    """Find the shapes of URL that the table of names knows."""
    text = "\n".join(link.url for link in host.links)
    for kind, shape, page, witness in SHAPES:
        known = re.compile(shape, re.MULTILINE)
        if not known.search(text) or not (links := [x for x in host.links if known.search(x.url)]):
            continue
        if kind == "redirect" and any(link.status for link in links):
            continue  # the statuses tell better
        if witness and not any(re.search(witness, x.url) for x in {*host.links} - {*links}):
            continue
        pages = {x: "" if page is None else link_of(known.sub(page, x.url)).page() for x in links}
        # The rule names only the forms that the log has.
        found = (each for link in links for each in known.finditer(link.url))
        forms = {re.sub(r"(?<![%v\d])\d+(?![A-F\\])", r"\\d+", escaped(each[0])) for each in found}
        end = "$" * (shape.endswith("$") and "|" not in shape)
        yield Suspect(kind, regex(either(forms) + end if len(forms) <= 5 else shape), pages)
