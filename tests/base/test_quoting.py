"""Text that is escaped by a span's quoting reads back as itself."""

import pytest

from wildfilter.base.source import Source
from wildfilter.formats.common.values import parse_json
from wildfilter.formats.common.xml_file import parse_xml
from wildfilter.formats.common.yaml_file import parse_yaml
from wildfilter.formats.project.toml import read_toml
from wildfilter.model.reading import Reading

TEXTS = [r"\.", "'", '"', "<&>", "]]>", "'" * 3, " #", ": ", "é"]


def value_in(kind, text):
    whole, reading = Source(kind, text).whole, Reading(kind, {})
    if kind == "xml":
        return parse_xml(whole, reading).value("k")
    if kind == "toml":
        toml = read_toml(whole, reading)
        return toml.string(("k",), toml.values["k"])
    return (parse_json(whole) if kind == "json" else parse_yaml(whole, reading)).required("k").span


@pytest.mark.parametrize(
    ("kind", "template", "refused"),
    [
        ("xml", "<r><k>a{}b</k></r>", []),
        ("xml", "<r k='a{}b'/>", []),
        ("xml", "<r><k><![CDATA[a{}b]]></k></r>", ["]]>"]),
        ("json", '{"k": "a{}b"}', []),
        ("yaml", 'k: "a{}b"', []),
        ("yaml", "k: 'a{}b'", []),
        ("yaml", "k: a{}b", [" #", ": "]),
        ("toml", 'k = "a{}b"', []),
        ("toml", 'k = """a{}b"""', []),
        ("toml", "k = 'a{}b'", ["'", "'" * 3]),
        ("toml", "k = '''a{}b'''", ["'", "'" * 3]),
    ],
)
def test_escaped_text_reads_back(kind, template, refused):
    quoting = value_in(kind, template.replace("{}", "")).part(1).quoting
    for text in TEXTS:
        escaped = quoting.escape(text)
        assert (escaped is None) == (text in refused)
        if escaped is not None:
            assert value_in(kind, template.replace("{}", escaped)).text == f"a{text}b"
