"""Each command runs in a real shell, on a site of its own, and must fetch what it accepts."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import wildfilter
from tests.support.site import PAGES, served

WGET = [
    "-r SITE/docs/start",
    "-r -np -X /docs/old SITE/docs/start",
    "-rnp SITE/docs/start",
    "--mirror --no-parent \\\n  --reject=pdf \\\n  'SITE/docs/start'",
    "-m -nH -npd SITE/docs/old/start",
    "-r -np -H SITE/docs/start",
    "-r -H SITE/docs/start",
    "-rH -D localhost SITE/docs/start",
    "-r -D localhost SITE/docs/start",
    "-rH --exclude-domains localhost SITE/docs/start",
    "-rH --no-span-hosts SITE/docs/start",
    "-r --span-hosts=off SITE/docs/start",
    "-r -np SITE/DOCS/start",
    "-r -np --ignore-case SITE/DOCS/start",
    "-r -np SITE/docs",
    "-r -np SITE/%7Ej/start",
    "-r -np SITE/docs/old/start SITE/img/start",
    "-r -A gif,png SITE/docs/start",
    "-r -l1 -A.pdf SITE/docs/start",
    "-r -l 1 -m -A pdf SITE/docs/start",
    "-m --level=1 -p -R '*.html' SITE/docs/start",
    "-r -R gif -R \"h?.png\" SITE/docs/start",
    "-r -X /docs -X '' -X /img SITE/docs/start",
    "-r -I /img,/docs/old -X/docs/old/keep SITE/docs/start",
    "-r --reject-regex 'h[0-9]{2}|\\?' SITE/docs/start",
    '-r --reject-regex "\\.pdf$|cost\\\\$" SITE/docs/start',
    "-r --reject-regex \\.p.g SITE/docs/start",
    "-r --reject-regex docs --reject-regex img SITE/docs/start",
    "-r --regex-type=pcre --accept-regex='(?i)/\\w\\.gif' SITE/docs/start",
    "-r --reject-regex it\\'s --recurs --no-par SITE/start",
    "-e recursive=on -e 'no_parent = on' -e robots=off SITE/docs/start",
    "--recursive --exclude-dir=/blog -U '-X /docs' -P \"$PWD/out\" SITE/docs/start",
    "-r --https-only SITE/docs/start",
    "SITE/docs/start -r -np >log 2>&1 # -X /docs/old",
    "-r -np -- HOST/docs/start",
    "-r SITE/docs/start \\\n # a comment ends it\n true -X /docs",
]  # fmt: skip
HTTRACK = [
    "",
    "--mirror \"-*/old/*\"",
    "\\\n  '-*.pdf' \\\n  '+*.png'",
    "-* +*.gif",
    "'-*.pdf -*.html'",
    "-*.html +*/keep/*",
    "+*/keep/* -*.html",
    "--stay-on-same-dir",
    "--can-go-up-and-down",
    "--can-go-up-and-down --mirror",
    "--mirror -B -*/img/*",
    "-Bw",
    "--near",
    "--near=off",
    "--depth=1",
    "--depth 2",
    "-r3 --can-go-down",
    "--ext-depth=1 -*.gif",
    "--ext-depth=off",
    "--go-everywhere",
    "--go-everywhere --stay-on-same-address",
    "--mirrorlinks",
    "--get-files",
    "--skeleton -B",
    "--priority=1",
    "--spider",
    "--robots=never",
    "--cache=N --clean --display=2",
    "--allow '*.png' --deny='*/old/*'",
    "--user-agent '+*.gif' --robots=0 --sockets 2",
    "-F \"a +*.png agent\" --footer=\"$HOME\"",
    "SITE/img/start",
    "--add SITE/img/start",
    "'\"+*.gif\"' >log 2>&1 # +*.png",
    "'+*/h*[0-9].png' \"+*cost\\$*\" +*it\\'s*",
    "+localhost*/x*",
]  # fmt: skip
STARTS = ["/docs/start", "/docs/old/start", "/DOCS/start", "/docs", "/img/start", "/start"]
ELSEWHERE = ["/x.html", "/docs/y.gif"]


def disagreements(scripts, tmp_path):
    """Run the scripts at once. Return those whose fetches differ from their verdicts."""

    def run(number, script):
        (folder := tmp_path / str(number)).mkdir()
        with served() as site, served() as other_port, served() as other_host:
            other_host.url = other_host.url.replace("127.0.0.1", "localhost")
            pages = [(site, PAGES), (other_port, ELSEWHERE), (other_host, ELSEWHERE)]
            links = {each.url + path for each, paths in pages for path in paths}
            site.links = dict.fromkeys([*STARTS, "/%7Ej/start", "/~j/start"], sorted(links))
            text = script.replace("SITE", site.url).replace("HOST", site.url.partition("//")[2])
            env = {"PATH": "/usr/bin:/bin:/usr/local/bin", "HOME": str(folder)}
            subprocess.run(["sh", "-c", text], cwd=folder, env=env, capture_output=True, timeout=90)
        assert site.requested, script
        fetched = {each.url + path for each, _ in pages for path in each.fetched}
        scope = wildfilter.loads(text, "command")
        return {link for link in links if scope.matches(link) != (unquote(link) in fetched)}

    with ThreadPoolExecutor(12) as pool:
        results = pool.map(run, range(len(scripts)), scripts)
        return {script: wrong for script, wrong in zip(scripts, results, strict=True) if wrong}


def test_wget_fetches_what_its_command_accepts(program, tmp_path):
    scripts = [f"{program('wget')} --no-config {arguments}" for arguments in WGET]
    assert disagreements(scripts, tmp_path) == {}


def test_httrack_fetches_what_its_command_accepts(program, tmp_path):
    start = f"{program('httrack')} SITE/docs/start -O out -q -s0 -c8 -%! -%c0 -A0 -u0"
    assert disagreements([f"{start} {arguments}" for arguments in HTTRACK], tmp_path) == {}
