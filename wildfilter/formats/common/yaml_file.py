"""A YAML file as values that know their exact place. Scalars have the types of YAML 1.2."""

import re
from array import array
from dataclasses import replace

import yaml

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.quoting import Quoting
from wildfilter.base.source import Span
from wildfilter.formats.common.reuse import Reuse
from wildfilter.formats.common.values import Value
from wildfilter.model.reading import Reading

_CONSTANTS = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,15}")
_OTHER_NUMBER = re.compile(
    r"[-+]?(?:0[box][0-9a-fA-F_]+|(?:[0-9][0-9_]*+\.?|\.[0-9])[0-9_]*+(?:[eE][-+]?[0-9]+)?)"
)
_ESCAPE = re.compile(r"\\(?:x..|u....|U........|\r\n|.)", re.DOTALL)
_COMMENT = re.compile(r"#[^\r\n]*")
_BLOCK_HEADER = re.compile(r"[^\r\n]*")
_BLANKS = re.compile(r"(?<=[^ \t\r\n])[ \t]++|(?<![ \t])[ \t]++(?![^\r\n#])")
_QUOTINGS: dict[str | None, Quoting] = {'"': Quoting.DOUBLE, "'": Quoting.YAML_SINGLE}
_QUOTE_IT = "put a pattern in single quotes, where only ' itself is special"


def parse_yaml(text: Span, reading: Reading) -> Value:
    """Parse one document, resolving aliases and merge keys. Record its comments and settings."""
    check_utf8(text)
    # YAML allows a tab wherever it does not indent, and PyYAML does not.
    spaced = _BLANKS.sub(lambda blanks: " " * len(blanks[0]), text.text)
    builder = _Builder(text)
    try:
        root = yaml.compose(spaced, yaml.BaseLoader)
        value = builder.value(root) if root else Value(None, text.part(0, 0))
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark.index if error.problem_mark else 0
        problem = ", ".join(filter(None, [error.context, error.problem]))
        hint = _QUOTE_IT if re.search("alias|anchor|escape|tag", problem) else ""
        raise ParseError(f"invalid YAML: {problem}", text.part(at, at + 1), hint) from error
    except yaml.reader.ReaderError as error:
        place = text.part(error.position, error.position + 1)
        raise ParseError(f"invalid YAML: {error.reason}", place) from error
    except ParseError:
        raise
    except (RecursionError, OverflowError, ValueError) as error:
        message = "this YAML is nested too deeply, holds itself, or has an impossible escape"
        raise ParseError(message, text.part(0, 1)) from error
    done = 0
    for start, stop in [*sorted(builder.scalars), (len(spaced), len(spaced))]:
        reading.comments += text.part(done, start).matches(_COMMENT)
        done = stop
    reading.settings += builder.settings
    return value


def _end_of(node: yaml.Node) -> int:
    """Find where a value ends. PyYAML's own mark lies after the comments below a block."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)


class _Builder:
    def __init__(self, text: Span) -> None:
        self.text = text
        self.scalars: list[tuple[int, int]] = []  # a # outside these starts a comment
        self.built: dict[yaml.Node, Value] = {}  # an alias is the very node that it names
        self.settings: list[Span] = []  # each key with its value, and each item of a list
        self.reuse = Reuse()

    def value(self, node: yaml.Node) -> Value:
        if node not in self.built:
            span = self.text.part(node.start_mark.index, node.end_mark.index)
            if not node.tag.endswith((":str", ":seq", ":map")):
                raise ParseError(f"the YAML tag {node.tag} is unsupported", span, _QUOTE_IT)
            if isinstance(node, yaml.ScalarNode):
                self.built[node] = self._scalar(node, span)
            elif isinstance(node, yaml.SequenceNode):
                self.built[node] = Value([self.value(item) for item in node.value], span)
                for item in node.value:
                    self._record(item, item)
            else:
                self.built[node] = Value(self._mapping(node), span)
        return self.built[node]

    def _record(self, first: yaml.Node, last: yaml.Node) -> None:
        """Record the extent of a setting, from one node to another."""
        self.settings.append(self.text.part(first.start_mark.index, _end_of(last)))

    def _mapping(self, node: yaml.Node) -> dict[str, Value]:
        own: dict[str, Value] = {}
        merged: dict[str, Value] = {}
        for key_node, value_node in node.value:
            key, value = self.value(key_node).span, self.value(value_node)
            self._record(key_node, value_node)
            if key.text in own:
                raise ParseError(f"invalid YAML: the key {key.text} is given twice", key)
            if key.text == "<<":
                for other in value.data if isinstance(value.data, list) else [value]:
                    self.reuse.count(other.span, len(other.as_mapping()))
                    for name, member in other.as_mapping().items():
                        merged.setdefault(name, member)
            else:
                own[key.text] = replace(value, key=key)
        return merged | own

    def _scalar(self, node: yaml.ScalarNode, span: Span) -> Value:
        properties = re.match(r"(?:[&!]\S*\s*)*", span.text)  # an anchor, and a tag
        assert properties
        span = span.part(properties.end())
        if node.style in ("|", ">"):
            span = span.part(len(next(span.matches(_BLOCK_HEADER)).text))
        self.scalars.append((node.end_mark.index - len(span.text), node.end_mark.index))
        span = span.quoted(_QUOTINGS.get(node.style, Quoting.YAML_BARE))
        if node.style == '"':
            span = span.part(1, -1).sub(_ESCAPE, lambda escape: yaml.safe_load(f'"{escape[0]}"'))
        elif node.style == "'":
            span = span.part(1, -1).sub(re.compile("''"), lambda _: "'")
        elif not node.style and "!" not in properties[0]:
            if node.value in _CONSTANTS:
                return Value(_CONSTANTS[node.value], span)
            if _INTEGER.fullmatch(node.value):
                return Value(int(node.value), span)
            if _OTHER_NUMBER.fullmatch(node.value):
                return Value(float("nan"), span)  # no setting needs the value of such a number
        return Value(node.value, _unfolded(span, node.value))


def _unfolded(span: Span, value: str) -> Span:
    """Give each character of a value its place in a span that differs only in white space."""
    written = span.text
    if written == value or not value.strip():
        return span.holding(value)
    places = span.offsets or range(span.start, span.stop + 1)
    offsets, at = array("L"), 0
    for char in value:
        while not char.isspace() and written[at].isspace():
            at += 1
        offsets.append(places[at])
        if written[at : at + 1] == char or not char.isspace():
            at += 1
    offsets.append(places[at])
    return Span(span.source, offsets[0], offsets[-1], value, offsets, span.quoting)
