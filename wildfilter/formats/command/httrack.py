"""HTTrack's long options, as the short ones that its doit.log holds."""

import re
import shlex
from collections.abc import Iterator

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span, excerpt
from wildfilter.formats.adding import Addition
from wildfilter.formats.command.script import Command
from wildfilter.formats.common.shell import COMPUTED, literal
from wildfilter.formats.httrack import adding, project
from wildfilter.formats.httrack.settings import ProjectSettings, read_arguments
from wildfilter.model.document import Document
from wildfilter.model.reading import Reading

#: The long options of HTTrack 3.49. Those that bear on the scope have their short form.
_SWITCHES = """
    mirror=-w mirror-wizard=-W get-files=-g get=-g mirrorlinks=-Y near=-n stay-on-same-dir=-S
    can-go-down=-D can-go-up=-U can-go-up-and-down=-B stay-on-same-address=-a stay-on-same-domain=-d
    stay-on-same-tld=-l go-everywhere=-e spider=-p0 testsite=-p0 testscan=-p0 scan=-p0 check=-p0
    testlinks=-r1p0 bookmark=-r1p0 skeleton=-p1 sucker=-r999 quiet verbose display update continue
    restart test index search-index build-top-index preserve keep-alive tolerant updatehack sizehack
    urlhack http-10 http-1.0 http10 mime-html mht replace-external include-query-string dos83
    disable-security-limits disable-passwords disable-password disable-compression generate-errors
    do-not-generate-errors do-not-recatch do-not-log extra-log debug-log debug-headers file-log
    single-log store-all-in-cache delayed-type-check cached-delayed-type-check utf8-conversion
    delayed-type-check-always background-on-suspend advanced-progressinfo wide tiny ultrawide
    iso9660 clean
"""
_WITH_NUMBER = """
    depth=-r recurse-levels=-r ext-depth=-%e priority=-p max-files max-size max-time max-rate
    max-pause sockets socket connection connection-per-second timeout retries min-rate host-control
    extended-parsing structure long-names keep-links purge-old cookies check-type parse-java
    protocol robots cache httpproxy-ftp advanced-maxfilters advanced-maxlinks
"""
_WITH_TEXT = """
    allow=+ deny=- add= list=-%L urllist=-%S path proxy bind language lang accept headers assume
    mimetype user-structure user-agent referer from footer userdef-cmd usercommand disable-module
"""
_ENTRY = re.compile(r"([^\s=]+)(?:=(\S*))?")
_LONG = {
    found[1]: (table, found[2])
    for table in (_SWITCHES, _WITH_NUMBER, _WITH_TEXT)
    for found in _ENTRY.finditer(table)
}
#: The number of a short option that limits sizes, rates, times or connections.
_IDLE_NUMBER = re.compile(rf"(?<=\A-[mMEAGcTRJ]){COMPUTED}\Z")


def read(command: Command, reading: Reading) -> Document:
    settings = ProjectSettings()
    read_arguments(_short_forms(iter(command.arguments)), settings, reading)
    if not reading.errors and all(word.text[0] in "+-" for word in settings.words):
        raise command.without_start()
    return project.read_scope(settings, reading)


def _short_forms(words: Iterator[Span]) -> Iterator[Span]:
    for word in words:
        if word.text.startswith(f"-O{COMPUTED}"):
            message = "HTTrack reads what is joined to -O as more options or as a rule, not a path"
            raise ParseError(message, word.part(0, 2), "put a space after -O")
        if not word.text.startswith("--"):
            yield word.sub(_IDLE_NUMBER, lambda _: "")
            continue
        name, has_value, _ = word.text.partition("=")
        option = literal(word.part(0, len(name)))
        if name[2:] not in _LONG:
            message = f"the option {excerpt(name)} is unknown: it may change the scope"
            raise ParseError(message, option, "spell it as HTTrack does, or remove it in a copy")
        table, short = _LONG[name[2:]]
        if table is _SWITCHES:  # HTTrack ignores a value here, even "off"
            yield from [option.holding(short)] if short else []
        elif (value := word.part(len(name) + 1) if has_value else next(words, None)) is None:
            raise ParseError("this option needs a value", option)
        elif table is _WITH_NUMBER:
            # HTTrack joins the value to the short form, where each letter is another option.
            if short or not re.fullmatch(rf"[0-9.,{COMPUTED}]*", value.text):
                number = {"on": "", "off": "0"}.get(value.text, literal(value).text)
                yield option.through(value).holding((short or "-%c") + number)
        elif short is not None:
            yield literal(value).holding(short + value.text)


def to_paste(command: Command, document: Document, addition: Addition) -> tuple[str, str]:
    return "put these after its other rules", shlex.join(adding.rules_for(addition))
