"""Where a job keeps its seeds and SURT prefixes: in the job itself, or in files beside it."""

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span, excerpt
from wildfilter.formats.heritrix.beans import Beans, Written
from wildfilter.model.reading import Reading

WITHOUT_SEEDS = "judge by the other rules with --without seeds"


def seeds_text(beans: Beans) -> Span:
    modules = beans.of_kind("org.archive.modules.seeds.TextSeedModule")
    if len(modules) != 1 or "textSource" not in modules[0].properties:
        message = "a SURT rule needs the seeds: one TextSeedModule with a textSource"
        raise ParseError(message, beans.root.place, WITHOUT_SEEDS)
    if path := next((name for name in modules[0].properties if "." in name), None):
        message = f"the nested property {excerpt(path)} is unsupported"
        raise ParseError(message, modules[0].place, "set it in the inner bean")
    value, is_path = source_of(beans, modules[0].properties["textSource"])
    return file_text(value, WITHOUT_SEEDS, beans.reading) if is_path else value


def source_of(beans: Beans, written: Written, is_path: bool = False) -> tuple[Span, bool]:
    """The value of a ConfigString or ConfigFile, or a plain value, and whether it is a path."""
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


def file_text(name: Span, way_round: str, reading: Reading) -> Span:
    """The text of a file that the job names. `way_round` is the hint for one that is missing."""
    if reading.folder is None or "${" in name.text:
        hint = f"load the job from its folder, with a plain path, or {way_round}"
        raise ParseError(f"the file {excerpt(name.text)} cannot be located", name, hint)
    try:
        return reading.open(reading.folder / name.text).whole
    except FileNotFoundError as error:
        hint = f"put the file there, or {way_round}"
        raise ParseError(f"the file {excerpt(name.text)} is missing", name, hint) from error
    except OSError as error:
        raise ParseError(f"{excerpt(name.text)} cannot be read: {error.strerror}", name) from error
