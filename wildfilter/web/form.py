"""What the page sends with each question, checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import encoded, excerpt
from wildfilter.formats.registry import EXPRESSION, KINDS, readable
from wildfilter.model.document import Options
from wildfilter.model.size_limits import read_size

Value = TypeVar("Value")
Values = Mapping[str, Any]  # all that a request sent
Answer = dict[str, Any]


class Refusal(WildfilterError):
    """A failure with its own HTTP status, and with details that the page acts on."""

    def __init__(self, message: str, status: int = 200, **details: Any) -> None:
        super().__init__(message)
        self.status = status
        self.details = details


@dataclass(frozen=True, slots=True)
class Form:
    """The page's fields. `files` has each text as it is typed, and `list` is a list's id."""

    files: dict[str, str] = field(default_factory=dict)
    format: str = EXPRESSION.name
    task: str = ""
    kind: str = "link"
    size: str = ""
    agent: str = "*"
    spider: str = ""
    ignore_case: bool = False
    normalize: bool = False
    list: str = ""


def value_in(values: Values, name: str, default: Value) -> Value:
    """Take a value that must have the default's type. A null stands for the default."""
    value = values.get(name)
    if value is None:
        return default
    if type(value) is not type(default):
        raise Refusal(f"'{name}' is not as the page sends it", 400)
    return value


def form_in(values: Values, opening: Form) -> Form:
    """Check the fields that were sent. One that is left out is as it was when the page opened."""
    given = {
        each.name: value_in(values, each.name, getattr(opening, each.name)) for each in fields(Form)
    }
    for name, text in given["files"].items():
        if not isinstance(text, str):
            raise Refusal("'files' is not as the page sends it", 400)
        try:
            encoded(text)
        except UnicodeEncodeError:
            raise Refusal(f"{excerpt(name)} holds half of a surrogate pair: delete it") from None
    return Form(**given)


def options_of(form: Form, fixed: Options) -> dict[str, Any]:
    """Collect the options that the form's format takes, and report a mistake at its field.

    `fixed` has the options for which the page has no field.
    """
    values = {
        **fixed,
        "task": form.task or None,
        "kind": form.kind,
        "size": form.size.strip() or None,
        "agent": form.agent.strip() or "*",
        "spider": form.spider.strip() or None,
        "ignore_case": form.ignore_case,
        "no_normalize": not form.normalize,
    }
    names = [option.name for option in readable(form.format).read_options]
    options = {name: values[name] for name in names if values.get(name) is not None}
    if len(options.get("agent", "*").split()) > 1:
        message = f"the agent must be one word, such as Googlebot: '{excerpt(form.agent)}'"
        raise Refusal(message, field="agent")
    if options.get("kind", "link") not in KINDS:
        raise Refusal(f"the kinds are {', '.join(KINDS)}", field="kind")
    try:
        read_size(options.get("size", "0"))
    except WildfilterError as error:
        raise Refusal(str(error), field="size") from error
    return options
