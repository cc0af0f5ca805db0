"""wget's options, as the wgetrc settings that they stand for."""

import re
import shlex
from collections.abc import Iterator

from wildfilter.base.errors import ParseError
from wildfilter.base.source import BOM, Span, excerpt
from wildfilter.formats.adding import Addition
from wildfilter.formats.command.files import named_file
from wildfilter.formats.command.script import Command
from wildfilter.formats.common.shell import literal
from wildfilter.formats.common.spelling import key_letters
from wildfilter.formats.wget import adding, reader
from wildfilter.formats.wget.settings import KEYS, SCOPE_KEYS, Wgetrc, read_wgetrc, set_value
from wildfilter.model.document import Document
from wildfilter.model.reading import Reading

#: The long options of wget 1.21, with the letter of each that has one.
_WITH_VALUE = """
    accept:A accept-regex append-output:a base:B bind-address bind-dns-address body-data body-file
    ca-certificate ca-directory certificate certificate-type ciphers compression config
    connect-timeout crl-file cut-dirs default-page directory-prefix:P dns-servers dns-timeout
    domains:D dot-style egd-file exclude-directories:X exclude-domains execute:e follow-tags
    ftp-password ftp-user header hsts-file http-passwd http-password http-user ignore-tags
    include-directories:I input-file:i level:l limit-rate load-cookies local-encoding max-redirect
    method no:n output-document:O output-file:o password pinnedpubkey post-data post-file
    prefer-family private-key private-key-type progress proxy-passwd proxy-password proxy-user
    proxy__compat:Y quota:Q random-file read-timeout referer regex-type reject:R reject-regex
    rejected-log remote-encoding retry-on-http-error save-cookies secure-protocol start-pos
    timeout:T tries:t use-askpass user user-agent:U wait:w waitretry warc-dedup warc-file
    warc-header warc-max-size warc-tempdir
"""
_SWITCHES = """
    adjust-extension:E ask-password auth-no-challenge background:b backup-converted:K backups cache
    check-certificate clobber content-disposition content-on-error continue:c convert-file-only
    convert-links:k cookies debug:d delete-after directories dns-cache dont-remove-listing
    follow-ftp force-directories:x force-html:F glob host-directories hsts html-extension htmlify
    http-keep-alive https-only if-modified-since ignore-case ignore-length inet4-only:4 inet6-only:6
    iri keep-session-cookies mirror:m netrc no-config no-parent page-requisites:p passive-ftp
    preserve-permissions protocol-directories proxy quiet:q random-wait recursive:r relative:L
    remove-listing report-speed restrict-file-names retr-symlinks retry-connrefused
    retry-on-host-error save-headers server-response:S show-progress span-hosts:H spider
    strict-comments timestamping:N trust-server-names unlink use-server-timestamps verbose:v
    warc-cdx warc-compression warc-digests warc-keep-log xattr
"""
_VALUED = {each.partition(":")[0] for each in _WITH_VALUE.split()}
_PLAIN = {each.partition(":")[0] for each in _SWITCHES.split()}
_NEGATED = {f"no-{name}" for name in _PLAIN}
_LETTERS = {letter: name for name, letter in re.findall(r"(\S+):(.)", _WITH_VALUE + _SWITCHES)}
_RENAMED = {"level": "reclevel", "relative": "relativeonly", "input-file": "input"}


def read(command: Command, reading: Reading) -> Document:
    options, settings = list(_options(iter(command.arguments))), Wgetrc()
    if config := next((value for name, value in options if name == "config"), None):
        settings = read_wgetrc(named_file(config, command, reading), reading)  # wget reads it first
    for name, value in options:
        if name == "execute":
            name, value = _executed(value)
        elif name == "no" and "p" in literal(value).text:
            name, value = "no-parent", value.holding("on")
        if key := SCOPE_KEYS.get(_RENAMED.get(name) or key_letters(name)):
            set_value(key, literal(value), settings, reading)
    starts = [literal(value) for name, value in options if not name]
    if listed := settings.values.get("input"):
        lines = (line.strip(f"{BOM} \t") for line in named_file(listed, command, reading).lines())
        starts += (line for line in lines if line.text)
    if not (settings.is_on("recursive") or settings.is_on("mirror")):
        message = "this wget command is not recursive, so it has no scope"
        raise ParseError(message, command.program, "to follow links, add --recursive")
    if not starts:
        raise command.without_start()
    return reader.read_scope(settings, starts, reading)


def _options(words: Iterator[Span]) -> Iterator[tuple[str, Span]]:
    """Yield each option's long name with its value, and each start URL with an empty name."""

    def following(option: Span) -> Span:
        if (value := next(words, None)) is None:
            raise ParseError("this option needs a value", option)
        return value

    for word in words:
        if word.text == "--":
            yield from (("", each) for each in words)
        elif word.text.startswith("--"):
            written, has_value, _ = word.text.partition("=")
            name = _long_name(literal(word.part(0, len(written))))
            if has_value or name in _VALUED:
                yield name, word.part(len(written) + 1) if has_value else following(word)
            elif name in _NEGATED:
                yield name.removeprefix("no-"), word.holding("off")
            else:
                yield name, word.holding("on")
        elif word.text.startswith("-"):
            for at in range(1, len(word.text)):
                letter, rest = literal(word.part(at, at + 1)), word.part(at + 1)
                if letter.text not in _LETTERS:
                    raise _unknown(f"-{letter.text}", letter)
                if (name := _LETTERS[letter.text]) in _VALUED:
                    yield name, rest if rest.text else following(word)
                    break
                yield name, letter.holding("on")
        else:
            yield "", word


def _long_name(option: Span) -> str:
    """Complete an option's name, since wget takes any start of it that fits no other."""
    name, known = option.text[2:], _VALUED | _PLAIN | _NEGATED
    fitting = [name] if name in known else [each for each in known if each.startswith(name)]
    if len(fitting) != 1:
        raise _unknown(option.text, option)
    return fitting[0]


def _executed(line: Span) -> tuple[str, Span]:
    """Split the wgetrc line that -e gives."""
    written = line.text.partition("=")[0]
    key = literal(line.part(0, len(written))).strip()
    if key_letters(key.text) not in KEYS or "=" not in line.text:
        raise _unknown(f"-e {key.text}", key)
    return key.text, line.part(len(written) + 1).strip()


def _unknown(name: str, place: Span) -> ParseError:
    message = f"the option {excerpt(name)} is unknown or ambiguous: it may change the scope"
    return ParseError(message, place, "spell it as wget 1.21 does, or remove it in a copy")


def to_paste(command: Command, document: Document, addition: Addition) -> tuple[str, str]:
    if names := ",".join(adding.site_names(addition)):
        if not addition.accept:
            return "add this option", shlex.join(["--exclude-domains", names])
        where = "list the sites in --domains, if no other option excludes them"
        return where, shlex.join(["--span-hosts", "--domains", names])
    words = ["--regex-type", "pcre"]
    for key, pattern in adding.new_regexes(addition).items():
        words += [f"--{key.replace('_', '-')}", pattern]
    if addition.accept:
        return "a link has to pass every option, so loosen those that reject this regex", words[-1]
    where = "add these options; wget keeps one regex of each kind, so merge any that it has"
    return where, shlex.join(words)
