"""JSON and YAML values keep their place through escapes, quotes and folding."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from wildfilter import ParseError
from wildfilter.base.source import Source
from wildfilter.formats.common.values import parse_json
from wildfilter.formats.common.yaml_file import parse_yaml
from wildfilter.model.reading import Reading

TEXTS = st.text("ab é😀\n\\\"'#:/[", max_size=30)


def from_yaml(text, reading=None):
    return parse_yaml(Source("f", text).whole, reading or Reading("browsertrix", {}))


def from_json(text):
    return parse_json(Source("f", text).whole)


def written_letters(span):
    letters = (span.part(at, at + 1) for at, char in enumerate(span.text) if char in "ab")
    return [span.source.text[each.start] for each in letters]


@given(TEXTS, st.sampled_from([None, "'", '"', "|", ">"]))
def test_yaml_strings(text, style):
    span = from_yaml(yaml.dump([text], default_style=style, width=8)).data[0].as_text()
    assert span.text == text
    assert written_letters(span) == [char for char in text if char in "ab"]


@given(TEXTS)
def test_json_strings(text):
    span = (
        from_json("\ufeff" + json.dumps({text: [text, 1.5]}, indent="\t")).data[text].data[0].span
    )
    assert span.text == text
    assert written_letters(span) == [char for char in text if char in "ab"]


def test_scalars_and_comments():
    reading = Reading("browsertrix", {})
    root = from_yaml("\ufeff# a\r\n- no\t# b\r\n- 010\n- '# c'\n- &x ~\n- !!str 1\n- d#e", reading)
    assert [item.data for item in root.data] == ["no", 10, "# c", None, "1", "d#e"]
    assert [comment.text for comment in reading.comments] == ["# a", "# b"]


@pytest.mark.parametrize(
    "text", ["a: *.gif", 'a: "\\."', "a: 1\na: 2", "&a [*a]", "\x01", "[" * 999, '"\\U00110000"']
)
def test_bad_yaml(text):
    with pytest.raises(ParseError, match="YAML"):
        from_yaml(text)


@pytest.mark.parametrize("text", ["", '["\\."]', "[1, // a\n2]", "[" * 9999])
def test_bad_json(text):
    with pytest.raises(ParseError, match="JSON"):
        from_json(text)
