"""As much of Spring as a job's scope needs: beans, references, parents, imports and overrides.

A value is resolved only when it is asked for, so what the scope does not use is never refused.
"""

import re
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Source, Span, excerpt
from wildfilter.formats.common.reuse import Reuse
from wildfilter.formats.common.xml_file import Element, parse_xml
from wildfilter.model.reading import Reading

#: A value as it was written: a text, or an element such as <ref>, <bean> or <list>.
RawValue = Span | Element

MAX_DEPTH = 50
_COLLECTIONS = ("ArrayList", "LinkedList", "HashSet", "LinkedHashSet", "TreeSet")
_TRUE, _FALSE = ("true", "on", "yes", "1"), ("false", "off", "no", "0")
_WRITE_IT_OUT = "write the value out in place"
_AFFECTS_SCOPE = re.compile("DecideRule|Seed|Config(File|String)|List|Set|Preselector")
_EXPRESSION, _COMPUTED = re.compile(r"#\{.*\}"), re.compile(r"[#$]\{.*\}")
_STEP = re.compile(r"\[[0-9]{1,9}\]|[^.\[]+")
_PROPERTY_LINE = re.compile(
    r"(?P<comment>[#!][^\r\n]*)"
    r"|(?=\S)(?P<key>(?:\\.|[^\s=:\\])*)[ \t]*[=:]?[ \t]*(?P<value>(?:\\\r\n|\\.|[^\r\n\\])*)",
    re.DOTALL,
)
_PROPERTY_ESCAPE = re.compile(r"\\(?:(?:\r\n|\r|\n)[ \t]*|u([0-9A-Fa-f]{4})|(.))")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


@dataclass(frozen=True, eq=False)
class Bean:
    name: str  # empty for an inner bean without one
    class_name: str
    place: Span
    properties: ChainMap[str, RawValue]  # its own, and then its parents'
    arguments: list[RawValue]  # for its constructor

    @property
    def kind(self) -> str:
        """The class's name without its package."""
        return self.class_name.rpartition(".")[2]


class Beans:
    """The beans of a file and of those that it imports, with the overrides applied."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.root = parse_xml(reading.text, reading)
        self.reuse = Reuse()
        self.named: dict[str, Element] = {}
        self.declared: list[Element] = []  # at the top level of any file
        self._roots: dict[Source, Element] = {}
        # An override changes a bean or a list for all that refer to it, so each is built once.
        self._beans: dict[Span, Bean] = {}
        self._lists: dict[Span, list[RawValue]] = {}
        self._has_placeholders = False
        self._declare_all(self.root, reading.folder)
        for configurer in self.of_kind("PropertyOverrideConfigurer"):
            with reading.recovering():
                for key, value in self._overrides(configurer):
                    with reading.recovering():
                        self._override(key, value)

    def of_kind(self, ending: str) -> list[Bean]:
        """List the top-level beans whose class's name has this ending."""
        elements = (each for each in self.declared if each.tag == "bean")
        return [self.bean(each) for each in elements if _attribute(each, "class").endswith(ending)]

    def class_of(self, written: RawValue) -> str:
        """Return a bean's class, or an empty text for another value. Build it only if needed."""
        element = self.followed(written)
        if isinstance(element, Span):
            return ""
        if "parent" in element.attributes:
            return self.bean(element).class_name
        return _attribute(element, "class").strip()

    def bean(self, written: RawValue, depth: int = 0) -> Bean:
        element = self.followed(written)
        if isinstance(element, Span) or element.tag != "bean":
            raise ParseError("a bean is needed here", _place(element))
        if element.place not in self._beans:
            if depth > MAX_DEPTH:
                raise ParseError("this bean is its own parent", element.place)
            self._beans[element.place] = self._built(element, depth)
        return self._beans[element.place]

    def items(self, written: RawValue) -> list[RawValue]:
        element = self.followed(written)
        if isinstance(element, Element) and element.tag == "bean":
            bean = self.bean(element)
            if bean.kind in _COLLECTIONS and not bean.arguments:
                return self._lists.setdefault(element.place, [])
            if bean.kind in _COLLECTIONS:
                element = self.followed(bean.arguments[0])
            elif bean.kind == "ListFactoryBean" and "sourceList" in bean.properties:
                element = self.followed(bean.properties["sourceList"])
        if isinstance(element, Span) or element.tag.removeprefix("util:") not in ("list", "set"):
            raise ParseError("only a <list> or <set> is supported here", _place(element))
        if _attribute(element, "merge") == "true":
            raise ParseError("a merged list is unsupported", element.place, _WRITE_IT_OUT)
        self.reuse.count(element.place, len(element.children))
        return self._lists.setdefault(element.place, [*_contents(element)])

    def is_computed(self, bean: Bean, name: str) -> bool:
        """Return whether Spring works the property's value out when it builds the job."""
        value = self.followed(bean.properties[name]) if name in bean.properties else None
        return isinstance(value, Span) and bool(self._computed_part(value))

    def _computed_part(self, value: Span) -> Span | None:
        return next(value.matches(_COMPUTED if self._has_placeholders else _EXPRESSION), None)

    def text(self, written: RawValue) -> Span:
        value = self.followed(written)
        if isinstance(value, Element):
            raise ParseError(f"only a text is supported here, not <{value.tag}>", value.place)
        self.reuse.count(value, 0)
        if not (part := self._computed_part(value)):
            return value
        if part.text.startswith("#"):
            message = "Spring evaluates #{...}, which is unsupported in a value that decides URLs"
            raise ParseError(message, part, f"{_WRITE_IT_OUT}; in a regex, write [#] for #")
        message = f"the placeholder {excerpt(part.text)} is unsupported"
        raise ParseError(message, part, _WRITE_IT_OUT)

    def followed(self, written: RawValue) -> RawValue:
        """Return what a <ref> names, or a <value> holds."""
        if isinstance(written, Span):
            return written
        if written.tag == "ref":
            name = _attribute(written, "bean") or _attribute(written, "local")
            if name not in self.named:
                raise ParseError(f"there is no bean named '{excerpt(name)}'", written.place)
            return self.named[name]
        return written.text if written.tag == "value" else written

    def list_of(self, bean: Bean, name: str) -> list[RawValue]:
        return self.items(bean.properties[name]) if name in bean.properties else []

    def text_of(self, bean: Bean, name: str) -> Span | None:
        return self.text(bean.properties[name]) if name in bean.properties else None

    def choice(self, bean: Bean, name: str, default: str, choices: tuple[str, ...]) -> str:
        if not (value := self.text_of(bean, name)):
            return default
        if value.text.strip() not in choices:
            raise ParseError(f"{name} must be one of {', '.join(choices)}", value)
        return value.text.strip()

    def flag(self, bean: Bean, name: str, default: bool) -> bool:
        if not (value := self.text_of(bean, name)):
            return default
        if (word := value.text.strip().lower()) not in (*_TRUE, *_FALSE):
            raise ParseError(f"{name} must be true or false", value)
        return word in _TRUE

    def number(self, bean: Bean, name: str, default: int, minimum: int = -1) -> int:
        if not (value := self.text_of(bean, name)):
            return default
        if not re.fullmatch(r"\s*-?[0-9]{1,10}\s*", value.text) or int(value.text) < minimum:
            raise ParseError(f"{name} must be a whole number, at least {minimum}", value)
        return int(value.text)

    def _declare_all(self, root: Element, folder: Path | None) -> None:
        self._roots[root.place.source] = root
        for element in root.children:
            with self.reading.recovering():
                if element.tag == "import":
                    self._import(element.attributes.get("resource", element.place), folder)
                else:
                    self._declare(element)

    def _import(self, resource: Span, folder: Path | None) -> None:
        """Declare the beans of a file, which Spring seeks from the folder of the importing one."""
        if re.search(r"[:*]|\$\{", resource.text):
            message = f"the import of {excerpt(resource.text)} may change the scope: unsupported"
            raise ParseError(message, resource, "name one file, by its path from this one")
        name = resource.holding(resource.text.lstrip("/"))  # Spring ignores a leading slash
        text = file_text(name, folder, "put its beans in place of the <import>", self.reading)
        if text.source in self._roots or len(self._roots) > MAX_DEPTH:
            message = f"{excerpt(name.text)} is imported twice, or is one import too many"
            raise ParseError(message, resource, "remove this <import>")
        self._declare_all(parse_xml(text, self.reading), folder and (folder / name.text).parent)

    def _declare(self, element: Element) -> None:
        kind = _attribute(element, "class") or element.tag
        if re.search("Placeholder|property-placeholder", kind):
            self._has_placeholders = True
        elif element.tag in ("beans", "context:property-override"):
            message = f"<{element.tag}> is unsupported here, and may change the scope"
            raise ParseError(message, element.place, "put its content in its place, or remove it")
        elif element.tag == "alias":
            if target := self.named.get(_attribute(element, "name")):
                self.named[_attribute(element, "alias")] = target
        else:
            written = f"{_attribute(element, 'id')} {_attribute(element, 'name')}"
            names = re.findall(r"[^\s,;]+", written)
            if names and (earlier := self.named.get(names[0])):  # the later declaration wins
                self.declared = [each for each in self.declared if each is not earlier]
                names += [name for name, each in self.named.items() if each is earlier]
            self.named.update(dict.fromkeys(names, element))
            self.declared.append(element)

    def _built(self, element: Element, depth: int) -> Bean:
        if "factory-method" in element.attributes:
            message = "a bean from a factory-method is unsupported"
            raise ParseError(message, element.place, "declare the bean by its class")
        own: dict[str, RawValue] = {}
        arguments: list[RawValue] = []
        for key, value in element.attributes.items():
            prefix, _, name = key.rpartition(":")
            namespace = _attribute(element, f"xmlns:{prefix}")
            namespace = namespace or _attribute(
                self._roots[element.place.source], f"xmlns:{prefix}"
            )
            written = _reference(value) if name.endswith("-ref") else value
            if namespace.endswith("/schema/p"):
                own[name.removesuffix("-ref")] = written
            elif namespace.endswith("/schema/c"):
                arguments.append(written)
        for child in element.children:
            if child.tag == "property":
                own[_attribute(child, "name")] = _value_of(child)
            elif child.tag == "constructor-arg":
                arguments.append(_value_of(child))
        class_name, properties = _attribute(element, "class").strip(), ChainMap(own)
        if "parent" in element.attributes:
            parent = self.bean(_reference(element.attributes["parent"]), depth + 1)
            class_name, arguments = class_name or parent.class_name, arguments or parent.arguments
            properties = parent.properties.new_child(own)
            if len(properties.maps) > MAX_DEPTH:
                raise ParseError(f"this bean has more than {MAX_DEPTH} parents", element.place)
        name = _attribute(element, "id") or _attribute(element, "name")
        return Bean(name, class_name, _class_span(element), properties, arguments)

    def _overrides(self, configurer: Bean) -> Iterator[tuple[Span, Span]]:
        if "properties" not in configurer.properties or any(
            name.startswith("location") for name in configurer.properties
        ):
            if configurer.properties:
                message = "overrides from another file are unsupported"
                raise ParseError(message, configurer.place, "put them in the property 'properties'")
            return
        block = self.followed(configurer.properties["properties"])
        if isinstance(block, Span):
            yield from self._property_lines(block)
            return
        for prop in block.children:
            if prop.tag != "prop" or "key" not in prop.attributes:
                raise ParseError("only <prop key=...> is supported here", prop.place)
            yield prop.attributes["key"], prop.text.strip()

    def _property_lines(self, block: Span) -> Iterator[tuple[Span, Span]]:
        """Yield the keys and values of a text in Java's properties format."""
        for found in _PROPERTY_LINE.finditer(block.text):
            if found["comment"]:
                self.reading.comments.append(block.part(*found.span()))
                continue
            key, value = (block.part(*found.span(name)) for name in ("key", "value"))
            if "regex" in key.text and re.search(r"\\\S", value.text.replace("\\\\", "")):
                message = "in a block of properties, a single backslash never reaches the regex"
                self.reading.warn("ignored-text", value, message, "double it")
            if key.text:
                self.reading.settings.append(block.part(*found.span()))
                yield key.sub(_PROPERTY_ESCAPE, _unescaped), value.sub(_PROPERTY_ESCAPE, _unescaped)

    def _override(self, key: Span, value: Span) -> None:
        """Set what a path such as `scope.rules[2].enabled` leads to."""
        name, *steps = _STEP.findall(key.text) or [""]
        if name not in self.named or not steps:
            message = f"{excerpt(key.text)} names no bean's property, so it changes nothing here"
            fix = "correct or remove it: Heritrix may refuse the job"
            self.reading.warn("unknown-key", key, message, fix)
            return
        if not _AFFECTS_SCOPE.search(self.class_of(self.named[name])):
            return  # the scope cannot depend on it
        target: RawValue = self.named[name]
        try:
            for step in steps[:-1]:
                if step.startswith("["):
                    target = self.items(target)[int(step[1:-1])]
                else:
                    target = self.bean(target).properties[step]
            if steps[-1].startswith("["):
                items, index = self.items(target), int(steps[-1][1:-1])
                items[index : index + 1] = [value]
            else:
                self.bean(target).properties[steps[-1]] = value
        except LookupError:
            if "surtsDumpFile" not in steps:
                message = f"the override {excerpt(key.text)} leads to nothing that the file sets"
                raise ParseError(message, key, "set the value in the bean itself") from None


def file_text(name: Span, folder: Path | None, workaround: str, reading: Reading) -> Span:
    """Read a file that the job names. `workaround` ends the hint for one that is missing."""
    if folder is None or "${" in name.text:
        hint = f"load the job from its folder, with a plain path, or {workaround}"
        raise ParseError(f"the file {excerpt(name.text)} cannot be located", name, hint)
    try:
        return reading.open(folder / name.text).whole
    except FileNotFoundError as error:
        hint = f"put the file there, or {workaround}"
        raise ParseError(f"the file {excerpt(name.text)} is missing", name, hint) from error
    except OSError as error:
        raise ParseError(f"{excerpt(name.text)} cannot be read: {error.strerror}", name) from error


def _class_span(bean: Element) -> Span:
    """Return the class's name without its package, as an explanation quotes it."""
    written = bean.attributes.get("class")
    return written.part(written.text.rfind(".") + 1) if written else bean.place


def _unescaped(escape: re.Match[str]) -> str:
    code, character = escape.groups("")
    return chr(int(code, 16)) if code else _CONTROLS.get(character, character)


def _attribute(element: Element, name: str) -> str:
    return element.attributes[name].text if name in element.attributes else ""


def _place(written: RawValue) -> Span:
    return written if isinstance(written, Span) else written.place


def _reference(name: Span) -> Element:
    return Element("ref", name, {"bean": name}, name)


def _contents(element: Element) -> list[Element]:
    return [child for child in element.children if child.tag not in ("description", "meta")]


def _value_of(holder: Element) -> RawValue:
    """Return the value of a <property> or <constructor-arg>. An empty one stands for itself."""
    if "ref" in holder.attributes:
        return _reference(holder.attributes["ref"])
    return holder.attributes.get("value") or next(iter(_contents(holder)), holder)
