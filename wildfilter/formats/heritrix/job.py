"""A job while it is read: its seeds and SURT files, and what the user leaves out of it."""

from contextlib import suppress
from functools import cached_property

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import without_option
from wildfilter.base.source import Span, excerpt
from wildfilter.formats.heritrix import surts
from wildfilter.formats.heritrix.beans import Bean, Beans, RawValue, file_text
from wildfilter.model.document import Reach
from wildfilter.model.reading import Reading

_SILENT_ON_LINKS = {
    f"{kind}DecideRule"
    for kind in ("Transclusion", "PrerequisiteAccept", "SeedAccept", "TooManyHops")
}


def _without_seeds() -> str:
    return f"judge by the other rules with {without_option('seeds')}"


class Job:
    """What the rules of one job share."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.beans = Beans(reading)
        self.without: tuple[str, ...] = reading.options.get("without", ())
        self.left_out: set[str] = set()  # the names in `without` that were found
        self.visited: set[Bean] = set()
        self.undecided: list[str] = []  # what the rules judge that a URL does not tell
        self.hop_limits: list[Reach] = []

    def visit(self, bean: Bean) -> bool:
        """Record the bean. Return whether it is new, enabled and not left out."""
        if bean in self.visited:
            return False
        self.visited.add(bean)
        if self.is_left_out(bean):
            return False
        if bean.kind in _SILENT_ON_LINKS and self.beans.is_computed(bean, "enabled"):
            return True  # on or off, it gives no verdict
        return self.beans.flag(bean, "enabled", True)

    def is_left_out(self, bean: Bean) -> bool:
        return self._leaves_out(bean.place, bean.name, bean.kind, bean.class_name)

    def leaves_out_seeds(self) -> bool:
        return self._leaves_out(self.beans.root.place, "seeds")

    @cached_property
    def seeds(self) -> surts.Seeds:
        """The seed list. It is read on demand, so a scope that ignores it needs no such file."""
        if self.leaves_out_seeds():
            return surts.Seeds()
        return surts.read_seeds(_seeds_text(self.beans), self.reading)

    def record_seeds(self) -> None:
        """Record the start URLs, for a translation, even if no rule has asked for the seeds."""
        with suppress(ParseError):  # a rule that needs them has reported this already
            _ = self.seeds

    def listed_prefixes(self, bean: Bean) -> list[surts.Prefix]:
        """Read the prefixes that a SURT rule lists, in the job or in a file beside it."""
        is_file = "surtsSourceFile" in bean.properties
        if not (written := bean.properties.get("surtsSourceFile" if is_file else "surtsSource")):
            return []
        text, is_path = _source_of(self.beans, written, is_file)
        if is_path:
            if self._leaves_out(text, text.text):
                return []
            workaround = f"count it as empty with {without_option(excerpt(text.text))}"
            text = file_text(text, self.reading.folder, workaround, self.reading)
            self.beans.reuse.count(text)
        return surts.read_prefixes(text, self.reading)

    def _leaves_out(self, place: Span, *known_as: str) -> bool:
        """Return whether `--without` gives one of these names, and add a note if it does."""
        names = set(known_as).intersection(self.without)
        if names:
            self.left_out |= names
            message = f"{min(names)} is left out, so the crawl may decide otherwise"
            self.reading.warn("undecided", place, message, "check its effect by hand")
        return bool(names)


def _seeds_text(beans: Beans) -> Span:
    modules = beans.of_kind("org.archive.modules.seeds.TextSeedModule")
    if len(modules) != 1 or "textSource" not in modules[0].properties:
        message = "a SURT rule needs the seeds: one TextSeedModule with a textSource"
        raise ParseError(message, beans.root.place, _without_seeds())
    if path := next((name for name in modules[0].properties if "." in name), None):
        message = f"the nested property {excerpt(path)} is unsupported"
        raise ParseError(message, modules[0].place, "set it in the inner bean")
    value, is_path = _source_of(beans, modules[0].properties["textSource"])
    reading = beans.reading
    return file_text(value, reading.folder, _without_seeds(), reading) if is_path else value


def _source_of(beans: Beans, written: RawValue, is_path: bool = False) -> tuple[Span, bool]:
    """Return the text of a ConfigString, ConfigFile or plain value, and whether it is a path."""
    value = beans.followed(written)
    if not isinstance(value, Span):
        if value.tag == "null":
            return value.text, False
        bean = beans.bean(value)
        if bean.kind not in ("ConfigString", "ConfigFile"):
            message = f"a {excerpt(bean.kind)} is unsupported as a source"
            raise ParseError(message, bean.place, "use a ConfigFile or a ConfigString")
        is_path = bean.kind == "ConfigFile"
        if (wrong := "value" if is_path else "path") in bean.properties:
            message = f"a {bean.kind} has no property {wrong}, which the job sets"
            raise ParseError(message, bean.place, "remove that, or change the bean's class")
        given = bean.arguments[-1] if bean.arguments else value.text.strip()
        value = bean.properties.get("path" if is_path else "value", given)
    text = beans.text(value)
    return text, is_path and bool(text.text)
