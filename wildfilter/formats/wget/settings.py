"""The lines of a wgetrc, reduced to the values that are in force at its end."""

import re
from dataclasses import dataclass, field

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.source import BOM, Span, excerpt
from wildfilter.formats.common.line_files import move_comment_up, rule_lines
from wildfilter.formats.common.spelling import closest_key, key_letters
from wildfilter.model.reading import Reading

_LISTS = (
    "accept",
    "reject",
    "domains",
    "exclude_domains",
    "include_directories",
    "exclude_directories",
)
_REGEXES = ("accept_regex", "reject_regex")
_SWITCHES = (
    "follow_ftp",
    "https_only",
    "ignore_case",
    "mirror",
    "no_parent",
    "page_requisites",
    "recursive",
    "relative_only",
    "span_hosts",
)
SCOPE_KEYS = {
    key_letters(key): key
    for key in (*_LISTS, *_REGEXES, *_SWITCHES, "regex_type", "reclevel", "input")
}
#: The other keys of wget 1.21. None of them changes which links are in scope.
_OTHER_KEYS = """
    addhostdir adjustextension alwaysrest askpassword authnochallenge background backupconverted
    backups base bindaddress binddnsaddress bodydata bodyfile cacertificate cache cadirectory
    certificate certificatetype checkcertificate chooseconfig ciphers compression connecttimeout
    contentdisposition contentonerror continue convertfileonly convertlinks cookies crlfile cutdirs
    debug defaultpage deleteafter dirprefix dirstruct dnscache dnsservers dnstimeout dotbytes
    dotsinline dotspacing dotstyle egdfile followtags forcehtml ftppasswd ftppassword ftpproxy
    ftpscleardataconnection ftpsfallbacktoftp ftpsimplicit ftpsresumessl ftpuser glob header hsts
    hstsfile htmlextension htmlify httpkeepalive httppasswd httppassword httpproxy httpsproxy
    httpuser ifmodifiedsince ignorelength ignoretags inet4only inet6only inputmetalink iri
    keepbadhash keepsessioncookies limitrate loadcookies localencoding logfile login maxredirect
    metalinkindex metalinkoverhttp method netrc noclobber noconfig noproxy numtries outputdocument
    passiveftp passwd password pinnedpubkey postdata postfile preferfamily preferredlocation
    preservepermissions privatekey privatekeytype progress protocoldirectories proxypasswd
    proxypassword proxyuser quiet quota randomfile randomwait readtimeout referer
    rejectedlog remoteencoding removelisting reportspeed restrictfilenames retrsymlinks
    retryconnrefused retryonhosterror retryonhttperror robots savecookies saveheaders
    secureprotocol serverresponse showalldnsentries showprogress spider startpos strictcomments
    timeout timestamping tries trustservernames unlink useaskpass useproxy user useragent
    useservertimestamps verbose wait waitretry warccdx warccdxdedup warccompression warcdigests
    warcfile warcheader warckeeplog warcmaxsize warctempdir xattr
"""
KEYS = {key: key for key in _OTHER_KEYS.split()} | SCOPE_KEYS

_SPACE = " \t\v\f"
_COMMENT = re.compile(r"^[ \t\v\f]*(#.*)", re.DOTALL)
_SETTING = re.compile(r"([A-Za-z0-9_-]+)[ \t\v\f]*=[ \t\v\f]*(.*)", re.DOTALL)
_ENTRY = re.compile(r"(?:^|,[ \t\v\f]*)([^,]*)")
_SWITCH = ("on|off|yes|no|1|0", "on or off")
#: For the keys that take only some values: a pattern for those, and words for them.
_VALUES = dict.fromkeys(_SWITCHES, _SWITCH) | {
    "regex_type": ("posix|pcre", "posix or pcre"),
    "reclevel": (r"\+?[0-9]+|inf", "a number or inf"),
}


@dataclass
class Wgetrc:
    values: dict[str, Span] = field(default_factory=dict)
    lists: dict[str, list[Span]] = field(default_factory=lambda: {key: [] for key in _LISTS})

    def word(self, key: str) -> str:
        return self.values[key].text.lower() if key in self.values else ""

    def is_on(self, key: str) -> bool:
        return self.word(key) in ("on", "yes", "1")

    def switch(self, key: str) -> Span | None:
        """Return the value that switches this on, if one does."""
        return self.values[key] if self.is_on(key) else None

    @property
    def depth(self) -> int:
        """The maximum depth of recursion. 0 means no limit."""
        level = self.word("reclevel") or ("inf" if self.is_on("mirror") else "5")
        return 0 if level == "inf" else int(level.lstrip("+0")[:9] or 0)


def read_wgetrc(text: Span, reading: Reading) -> Wgetrc:
    settings = Wgetrc()
    if found := re.search(r"\r(?=[^\r\n])", text.text):
        message = "wget does not end a line at a carriage return alone; here it is taken as an end"
        place = text.part(*found.span())
        reading.warn("ignored-text", place, message, "save it with LF ends")
    for whole in rule_lines(text, reading, _COMMENT):
        if (line := whole.strip(_SPACE)).text:
            reading.settings.append(line)
            with reading.recovering():
                _read_line(line, settings, reading)
    return settings


def _read_line(line: Span, settings: Wgetrc, reading: Reading) -> None:
    if line.text.startswith(BOM):
        raise ParseError("wget cannot read a byte-order mark", line, "save the file without it")
    if not (found := _SETTING.fullmatch(line.text)):
        check_utf8(line)
        hint = "write an option such as --reject=gif as: reject = gif"
        raise ParseError("expected KEY = VALUE", line, hint)
    name, value = line.part(*found.span(1)), line.part(*found.span(2))
    letters = key_letters(name.text)
    if letters not in KEYS:
        meant = closest_key(name.text, KEYS.values(), cutoff=0.6)
        message = f"wget 1.21 has no key '{excerpt(name.text)}', and will not start with this file"
        fix = f"write {meant}" if meant else "remove the line"
        reading.warn("unknown-key", name, message, fix, replacement=meant)
    elif key := SCOPE_KEYS.get(letters):
        check_utf8(value)
        set_value(key, value, settings, reading)
        _check_literal_text(value, line, reading)


def _check_literal_text(value: Span, line: Span, reading: Reading) -> None:
    if comment := re.search(r"[ \t]#", value.text):
        message = "wget takes this comment as part of the value"
        place, fix = value.part(comment.start() + 1), "move it to a line of its own"
        moved = move_comment_up(line, len(line.text) - len(place.text))
        reading.warn("inline-comment", place, message, fix, autofix=moved)
    if re.match(r"""(["']).*\1""", value.text):
        message = "wget takes the quotes as part of the value"
        reading.warn("literal-entry", value, message, "remove them")


def set_value(key: str, value: Span, settings: Wgetrc, reading: Reading) -> None:
    if key in _VALUES:
        pattern, words = _VALUES[key]
        if not re.fullmatch(pattern, value.text, re.IGNORECASE):
            raise ParseError(f"{key} takes {words}", value, "with no quotes or comment after it")
    if key in _LISTS and value.text:
        settings.lists[key] += (value.part(*each.span(1)) for each in _ENTRY.finditer(value.text))
    elif key in _LISTS:
        settings.lists[key] = []
    else:
        earlier = settings.values.get(key)
        if earlier and earlier.text != value.text:
            message = f"this {key} has no effect: line {value.line} replaces it"
            fix = "join the two with |" if key in _REGEXES else "remove one of the two"
            reading.warn("repeated-key", earlier, message, fix)
        settings.values[key] = value
        if key == "mirror" and settings.is_on(key):
            settings.values.pop("reclevel", None)  # a mirror has no depth limit
