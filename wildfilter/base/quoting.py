"""How text must be escaped to stand inside a value of an XML, JSON, YAML, TOML or shell file."""

import json
import re
from enum import Enum, auto

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_ENDS_BARE_YAML = re.compile(r"[\r\n]|:\s|\s#")


class Quoting(Enum):
    NONE = auto()  # the text stands in the file as it is
    XML_TEXT = auto()
    XML_ATTRIBUTE = auto()
    XML_CDATA = auto()
    DOUBLE = auto()  # "...", with the escapes that JSON, YAML and TOML share
    YAML_SINGLE = auto()
    YAML_BARE = auto()  # a plain scalar, or one in a | or > block
    TOML_SINGLE = auto()
    TOML_TRIPLE_SINGLE = auto()
    TOML_TRIPLE_DOUBLE = auto()
    SHELL_BARE = auto()  # a word that may be quoted in parts, or not at all
    SHELL_SINGLE = auto()
    SHELL_DOUBLE = auto()

    def escape(self, text: str) -> str | None:
        """Return the text as it must be written inside such a value, or None if it cannot be."""
        match self:
            case Quoting.NONE:
                return text
            case Quoting.XML_TEXT | Quoting.XML_ATTRIBUTE:
                from html import escape  # loads the table of all entities, which is slow

                return escape(text, quote=self is Quoting.XML_ATTRIBUTE)
            case Quoting.XML_CDATA:
                return None if "]]>" in text else text
            case Quoting.DOUBLE:
                return _with_backslashes(text)
            case Quoting.YAML_SINGLE:
                return None if "\n" in text else text.replace("'", "''")
            case Quoting.YAML_BARE:
                return None if _ENDS_BARE_YAML.search(text) else text
            case Quoting.TOML_SINGLE:
                return None if "'" in text or "\n" in text or _CONTROL.search(text) else text
            case Quoting.TOML_TRIPLE_SINGLE:
                is_cut_short = "'''" in text or text.endswith("'")
                return None if is_cut_short or _CONTROL.search(text) else text
            case Quoting.TOML_TRIPLE_DOUBLE:
                return "\n".join(map(_with_backslashes, text.split("\n")))
            case Quoting.SHELL_BARE:
                return text if re.fullmatch(r"[\w./:,=@%+-]*", text) else None
            case Quoting.SHELL_SINGLE:
                return text.replace("'", r"'\''")
            case Quoting.SHELL_DOUBLE:
                return re.sub(r'[$`"\\]', r"\\\g<0>", text)


def _with_backslashes(text: str) -> str:
    """Escape as JSON does. TOML and YAML also need DEL escaped."""
    return json.dumps(text, ensure_ascii=False)[1:-1].replace("\x7f", r"\u007f")
