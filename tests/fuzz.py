"""Fuzz one parser with Atheris: `python -m tests.fuzz TARGET -max_total_time=120`.

The only outcomes allowed are a result and a WildfilterError.
"""

import io
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

SAMPLES = {
    "wildfilter": 'site:a.com,é.org and not (ext:gif or i"*a b?" or path:/\\* or re:"(a|b)+\\1") #',
    "java-regex": r"(?i)^(?<n>a|[b-d&&[^c]]\p{L}){1,3}?\k<n>(?<=a)(?!\Qx\E)\x{41}\b[\w-]*+$",
    "nutch-regex": "# c\n>a.com\n-(a|b)$\n<\n +x\n+.\n",
    "nutch-automaton": '-.*(a|b)&~(@"c"[^d-f]{1,2})<1-12>#\n+.*\n',
    "nutch-suffix": "+IP\n.gif\n-\n# c\n",
    "nutch-prefix": "http://a.com/\n# c\nftp:\n",
    "nutch-domain": "a.com\nco.uk\nwww.b.org\n# c\n",
    "nutch-domaindenylist": "a.com\n*.ck\n",
    "nutch-fast": "Host a.com\n DenyPath .*\nDomain b.org\n DenyPathQuery ^/a\\?b # c\n",
    "stormcrawler": "-a$\n +b\n+.\n",
    "httrack": "-* +*.a.com/*[a-z,0]*(x)*[file]*[param]*[] -*[<5] -mime:a",
    "httrack-project": "CurrentUrl=a.com/b/%0d%0ac.org\nWildCardFilters=-*%%* +mime:a\nTravel=3\n",
    "wget": "# c\naccept = a,*[!b-c]?\ndomains = .a.com\nreject_regex = (a|\\d)$\nreclevel=1\n",
    "robots": "User-agent: *\nDisallow: /a*b$ # c\nAllow: /%7Eé\nDisalow /x\n",
    "seeds": "# c\nHTTP://a.com:80/a/../%7e?sid=1#f\tnutch.score=1.5\tk=v\nb.org\n",
    "project": '[filters.link]\nmatch = """\n*a*"""\nmax_size = "1 MB"\n[tasks."t".file]',
    "table": 'title\nid;"URL"\n1;"http://a/\n"\n{"url": "a"}\n',
}
_URL = "http://www.a.com/a/b.gif?b=1"


def exercise(target, data):
    import wildfilter
    from wildfilter.api.loading import filter_with_sizes
    from wildfilter.base.source import Source
    from wildfilter.formats.documents import read_text
    from wildfilter.formats.nutch.normalisers.chain import default_normaliser
    from wildfilter.formats.nutch.seed_list import read_seed, remarks_on
    from wildfilter.formats.seeds import Injector, admit
    from wildfilter.urllists.kinds import batches_of
    from wildfilter.urllists.layout import Layout

    text = data.decode("utf-8", "surrogateescape")
    try:
        if target == "table":
            for batch in batches_of(io.BytesIO(data), "table", Layout(column="url")):
                list(batch.records(str))
        elif target == "seeds":
            injector = Injector(default_normaliser(), None)
            for seed in filter(None, (read_seed(line, "seeds", 1) for line in text.split("\n"))):
                str((list(remarks_on(seed)), admit(injector, seed)))
        elif target == "project":
            project = read_text(Source("p", text), "project", {})
            filter_with_sizes(project, 1).explain(_URL)._repr_html_()
        else:
            format, text = ("nutch-regex", f"+{text}") if target == "java-regex" else (target, text)
            scope = wildfilter.loads(text, format)
            assert scope.explain(_URL).accepted == scope.matches(_URL)
            for other in ("wildfilter", "nutch-regex"):
                with suppress(wildfilter.TranslationError):
                    scope.dumps(other)
    except wildfilter.WildfilterError as error:
        str(error)


if __name__ == "__main__":
    import atheris

    if len(sys.argv) < 2 or sys.argv[1] not in SAMPLES:
        sys.exit(f"Give one of: {' '.join(SAMPLES)}")
    with atheris.instrument_imports(include=["wildfilter"]):
        for name, sample in SAMPLES.items():  # modules load when they are first needed
            exercise(name, sample.encode())
    with tempfile.TemporaryDirectory() as corpus:
        Path(corpus, "sample").write_text(SAMPLES[sys.argv[1]], "utf-8")
        arguments = [sys.argv[0], corpus, "-max_len=300", "-timeout=20", *sys.argv[2:]]
        atheris.Setup(arguments, lambda data: exercise(sys.argv[1], data))
        atheris.Fuzz()
