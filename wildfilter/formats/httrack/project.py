"""An HTTrack project: its scan rules, and under them the scope that its start URLs open."""

import re
from collections.abc import Iterator

from wildfilter.base.errors import ParseError
from wildfilter.base.files import check_utf8
from wildfilter.base.privacy import without_password
from wildfilter.base.source import Span, implied
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.formats.httrack.rules import pattern_test, read_rules, subjects
from wildfilter.formats.httrack.settings import ProjectSettings, read_settings
from wildfilter.model.document import Document, Reach, depth_limit
from wildfilter.model.nodes import PATH, And, Const, Ext, FirstMatch, Node, Not, Operand, Rule
from wildfilter.model.reading import Reading
from wildfilter.model.urls import with_scheme

#: The extensions for which `httrack -#2` (3.49-4) knows a type other than a page. It lacks mp4.
_EXTENSIONS = """
    323 aab aam aas acx ai aif aifc aiff arj asf asr asx au avi axs bas bcpio bmp bz2 c cat cc
    ccad cco cdf cer class clp cmx cod cpio cpt crd crl crt csh css dcr der dir doc docx dot
    dotx drw dtd dvi dwf dwg dxf dxr eps etx evy f90 fh fh4 fh5 fh7 fhc fif g gif gtar gz gzip h
    hdf hh hlp hqx hta htc ico ief iges iii ins isg isp jfif jpe jpeg jpg js kar latex lsf lsx m
    m13 m14 m3u man mdb me mesh mht mid midi mif mny mov movie mp2 mp3 mpa mpe mpeg mpg mpga mpp
    mpv2 ms msh mvb nc nws oda odb odc odf odg odi odm odp ods odt ogg otg oth otp ots ott p10
    p12 p7b p7c p7m p7r p7s part pbm pdb pdf pfx pgm pict pko pma pmc pml pmr pmw png pnm pot
    potx ppm pps ppsx ppt pptx prf prt ps pub qt ra ram ras rgb rm rmi roff rpm rtf rtx scd sct
    set setpay setreg sgm sgml shar silo sit skd skm skp skt sldx smi smil sml snd sol spc spl
    src sst step stl stp sv4cpio sv4crc svg swf t tar tcl tex texi texinfo tgz tif tiff tr trm
    tsv txt uls unv ustar vcd vcf vda w6w wav wcm wdb wks wmf wmv word wps wri xbm xla xlc xlm
    xls xlsx xlt xltx xlw xml xpm xwd xyz z zip
"""
FILES = Ext(tuple(_EXTENSIONS.split()))


def read(reading: Reading) -> Document:
    return read_scope(read_settings(reading), reading)


def read_scope(settings: ProjectSettings, reading: Reading) -> Document:
    source, words = reading.text.source, []
    for word in settings.words:
        with reading.recovering():
            check_utf8(word)
            words.append(word)
    starts = [without_password(word) for word in words if word.text[0] not in "+-"]
    if not starts and not reading.errors:
        hint = "give hts-cache/winprofile.ini or doit.log; for rules alone, the format is httrack"
        raise ParseError("this project has no start URL", reading.text.part(0, 0), hint)
    reading.start_urls += starts

    rules = read_rules([word for word in words if word.text[0] in "+-"], reading, decode=True)
    if not any(matches_everything(rule.when) for rule in rules):
        rules += _default_scope(starts, settings, reading)
        if span := settings.external_depth or settings.first_page:
            reason = "HTTrack follows links to other sites only so far"
            reading.reaches.append(Reach(span, reason, "wider"))
    if settings.depth:
        levels = int(re.sub(r"\D", "", settings.depth.text))  # the start URL is the first
        reading.reaches.append(depth_limit(settings.depth, max(levels - 1, 0)))
    if span := _dashed(settings.pages_only):
        files = Operand(FILES, PATH, span)
        rules.insert(0, Rule(False, files, span, meaning="is the option to save pages only"))
    if span := _dashed(settings.no_links):
        meaning = "is a setting under which no link is followed"
        rules = [Rule(False, Const(True, span), span, meaning=meaning)]
    rules = [*_exempt_starts(starts, rules, reading), *rules]
    default = implied(source, "no rule matched, and no start URL covers it")
    node = FirstMatch(
        tuple(rules), False, default, "last", allows_redundancy=True, has_open_default=True
    )
    _add_notes(settings, reading)
    return reading.finish(node)


def _dashed(option: Span | None) -> Span | None:
    """Give an option the dash that it shares with the others of its word, as in `-qwnC2`."""
    if option and re.fullmatch(r"%?[A-Za-z][0-9]*", option.text):
        return option.holding(f"-{option.text}")
    return option


def _address(start: Span) -> tuple[str, str, str]:
    """Split a start URL into its scheme, its host with the port, and the rest."""
    url = with_scheme(start.text)
    host, _, rest = subjects(url)[-1].partition("/")
    return url.partition("://")[0].lower(), host, f"/{rest}"


def _default_scope(starts: list[Span], settings: ProjectSettings, reading: Reading) -> list[Rule]:
    """Build the rules for what HTTrack takes where none of the user's matches."""
    if span := _dashed(settings.external_depth):
        meaning = "is the external depth: it lets in links to any site"
        return [Rule(True, Const(True, span), span, meaning=meaning)]
    rules: dict[Node, Rule] = {}
    for start in starts:
        with reading.recovering():
            for test, reach in _scope_of(start, settings):
                rules.setdefault(test, Rule(True, test, start, meaning=f"is a start URL: {reach}"))
    if span := _dashed(settings.near):
        files = Operand(FILES, PATH, span)
        meaning = "is the option --near: it takes files other than pages from any site"
        rules[files] = Rule(True, files, span, meaning=meaning)
    return list(rules.values())


def _scope_of(start: Span, settings: ProjectSettings) -> Iterator[tuple[Node, str]]:
    """Yield each test that the start URL implies, and how far it reaches."""
    scheme, host, rest = _address(start)
    folder = rest.partition("?")[0].rpartition("/")[0]
    place = f"all of {folder}/" if folder else "the whole host"
    if re.search(r"/[^/.?]+\Z", rest):
        place += ", for want of a closing slash"
    # HTTrack adds these very rules, so going up also opens hosts whose name only starts the same.
    pattern, reach = {
        "S": (f"{host}{folder}/*[file]", f"HTTrack takes the files in {folder}/"),
        "D": (f"{host}{folder}/*", f"HTTrack takes {place}"),
        "B": (f"{host}*", f"HTTrack may go up and down, so it takes all that starts with {host}"),
    }[settings.direction]
    yield pattern_test(pattern, start), reach

    hosts = "e" if settings.first_page else settings.hosts
    elsewhere = Not(pattern_test(f"{scheme}://{host}/*", start))
    if hosts == "e":
        yield elsewhere, "the options let HTTrack leave it for any other host"
    elif hosts != "a":
        ending = re.search(r"(\.[^.]*){2}$" if hosts == "d" else r"\.[^.]*$", host)
        if ending:  # a start on a bare domain opens no subdomain
            test = And((pattern_test(f"*[file]{ending[0]}/*", start), elsewhere))
            yield test, f"the option -{hosts} opens every host that ends in {ending[0]}"


def _exempt_starts(starts: list[Span], rules: list[Rule], reading: Reading) -> Iterator[Rule]:
    """Yield a rule for each start URL that the rules reject, since it is fetched anyway."""
    accepts = compile_matcher(FirstMatch(tuple(rules), False))
    for start in starts:
        scheme, host, rest = _address(start)
        url = f"{scheme}://{host}{rest}"
        with reading.recovering():
            if not accepts(url):
                meaning = "is a start URL, and so is fetched whatever the rules say"
                yield Rule(True, pattern_test(f"{url}*[]", start), start, meaning=meaning)


def _add_notes(settings: ProjectSettings, reading: Reading) -> None:
    if span := settings.external_depth or settings.first_page:
        message = "links to other sites are accepted here, though HTTrack follows them only so far"
        reading.note(span, message)
