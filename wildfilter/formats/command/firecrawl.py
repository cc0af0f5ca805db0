"""The crawl request that a curl command sends to Firecrawl."""

import re
from itertools import pairwise

from wildfilter.base.errors import ParseError
from wildfilter.formats.adding import Addition
from wildfilter.formats.command.files import named_file
from wildfilter.formats.command.script import Command
from wildfilter.formats.common.shell import literal
from wildfilter.formats.firecrawl.reader import read_request
from wildfilter.model.document import Document
from wildfilter.model.reading import Reading

_DATA = re.compile(r"-d|--data(?:-raw|-binary)?|--json")


def read(command: Command, reading: Reading) -> Document:
    bodies = [body for option, body in pairwise(command.arguments) if _DATA.fullmatch(option.text)]
    if len(bodies) != 1:
        hint = "put the request's JSON after one --data, or give it in a file of its own"
        raise ParseError("this curl command does not send one request", command.program, hint)
    body = literal(bodies[0])
    if body.text.startswith("@"):
        body = named_file(body.part(1), command, reading)
    return read_request(body, reading)


def to_paste(command: Command, document: Document, addition: Addition) -> tuple[str, str]:
    return (
        "this prints the keys to merge into its JSON",
        "wildfilter convert -e EXPRESSION --to firecrawl",
    )
