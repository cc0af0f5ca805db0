import pickle
import shlex
from pathlib import Path

import pytest

import wildfilter
from tests.web.asking import Asker

WGET = "wget -r -np -X /docs/old https://example.com/docs/"
CRAWL = "docker run -v $PWD/crawls:/crawls/ -it webrecorder/browsertrix-crawler crawl"
PATHS = ["/blog/a", "/blog/tag/a", "/blog/print/a", "/shop/"]


def command(text):
    return wildfilter.loads(text, "command")


def accepted(scope):
    return [path for path in PATHS if scope.matches(f"https://example.org{path}")]


@pytest.mark.parametrize(
    "script",
    [
        WGET,
        f"\ufeff#!/bin/sh\r\n{WGET.replace(' ', ' ' + chr(92) + chr(13) + chr(10))}\r\n",
        WGET.replace(" ", " \\\r"),
        f"$ sudo -u web nice -n 5 LANG=C /usr/bin/{WGET} >log 2>&1 &",
        f'cd "$(dirname "$0")" && if ! {WGET} -P "${{OUT:-$(pwd)}}"; then exit; fi',
        f"sudo apt install httrack wget curl\ncommand -v wget\nwget -O a $URL\n{WGET}",
        f"cat <<-'END'\n\tit's wget -r b.org\n\tEND\n# wget -r b.org\necho wget -r b.org\n{WGET}",
        f"mirror() {{\n  {WGET} | tee log\n}}\nmirror",
        f"docker run --rm --name wget -w /crawl alpine {WGET}",
        f"```console\r\nme@box:~/m$ time {WGET} |& tee log\r\n```\r\n",
        "$ wget -r \\\n> -np \\\n> -X /docs/old https://example.com/docs/",
        f"wget -r -np \\\n> -X {WGET.split(maxsplit=3)[3]}",
        f"$SUDO screen -dmS mirror {WGET} -U $AGENT --warc-file=$NAME -e robots=$ROBOTS",
        f'docker run -v "$PWD":/data --entrypoint bash image -c "cd $OUT; {WGET}"',
        "wget -r -n\\\np -X /do'cs'\"/old\" -e http_proxy=$PROXY https://example.com/docs/",
    ],
)
def test_wget_stays_on_its_host_and_below_its_start(script):
    paths = [".com/docs/a", ".com/blog/", ".com/docs/old/a", ".org/docs/a"]
    assert [p for p in paths if command(script).matches(f"https://example{p}")] == [".com/docs/a"]


@pytest.mark.parametrize(
    ("script", "rule", "column"),
    [
        (f"{CRAWL} --url https://example.org/blog/ \\\n  --exclude '/tag/'", "/tag/", 14),
        ('zimit --seeds https://example.org/blog/ \\\n --scopeExcludeRx="/tag/"', "/tag/", 20),
        ('httrack https://example.org/blog/ --mirror \\\n "-*/tag/*"', "-*/tag/*", 3),
        ("wget -r -np https://example.org/blog/ \\\n -X /a,/blog/tag", "/blog/tag", 8),
        ("sh -c 'wget -r -np https://example.org/blog/ \\\n -X \"/blog/tag\"'", "/blog/tag", 6),
    ],
)
def test_a_rule_has_its_line_and_column(write, script, rule, column):
    scope = wildfilter.load(write("crawl.sh", script))
    assert accepted(scope) == ["/blog/a", "/blog/print/a"]
    [found] = [e for e in scope.explain("https://example.org/blog/tag/a").operands if e.decisive]
    assert (found.text, found.line, found.column) == (rule, 2, column)
    translation = scope.translate("browsertrix")
    assert translation.proved
    assert "seeds:\n  - https://example.org/blog/\n" in translation.text


@pytest.mark.parametrize(
    ("script", "paths", "codes"),
    [
        ("crawl --url U --exclude tag --exclude print -c $NAME", ["/blog/a"], []),
        ("crawl --url U --exclude tag print", ["/blog/a", "/blog/print/a"], ["ignored-text"]),
        ("crawl --url U\n --exclude tag", PATHS[:3], ["ignored-text"]),
        ("crawl --url U https://example.org/shop/ --depth -1 --text", PATHS, []),
        ("crawl --seeds=U --scope-type host --exclude=blog/.", ["/shop/"], []),
        ("crawl --url U?a=1&b=2 --exclude tag", PATHS[:3], ["ignored-text"]),
        ("crawl --url U --exclude \u201ctag\u201d", PATHS[:3], ["ignored-text"]),
        ("crawl --url U --depth 0", [], []),
        ("zimit --seeds U,https://example.org/shop/ --name $NAME", PATHS, []),
        ("zimit -u U --exclude a$ --exclude tag", ["/blog/a", "/blog/print/a"], ["repeated-key"]),
        ("docker run ghcr.io/openzim/zimit zimit --seeds U", PATHS[:3], []),
    ],
)
def test_options_of_browsertrix_and_zimit(script, paths, codes):
    scope = command(script.replace("U", "https://example.org/blog/"))
    assert (accepted(scope), [each.code for each in scope.warnings]) == (paths, codes)


@pytest.mark.parametrize(
    "script",
    [
        "wget -r --config=scope.wgetrc -i urls.txt -X /blog/print",
        "docker run -v $PWD/a.yaml:/app/b.yaml:ro x crawl --config /app/b.yaml --exclude 'tag|pr'",
        "docker run -v ./urls.txt:/s.txt x crawl --seedFile /s.txt --exclude 'tag|print'",
    ],
)
def test_files_beside_the_script_are_read(write, script):
    write("scope.wgetrc", "no_parent = on\nexclude_directories = /blog/tag")
    write("urls.txt", "\ufeffhttps://example.org/blog/\r\n\r\n")
    write("a.yaml", "seeds: [https://example.org/blog/]\nexclude: a$")
    assert accepted(wildfilter.load(write("crawl.sh", script))) == ["/blog/a"]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('wget -r "https://${HOST}/docs/"', r"1:18: \$HOST could change the scope"),
        ("wget $OPTIONS a.com", r"\$OPTIONS could"),
        ("wget -r -X $(cat list) a.com", r"\$\(\.\.\. could"),
        ("wget -r a.com/{a,b}/", "could change the scope"),
        ('httrack a.com "$@"', r"\$@ could"),
        ("httrack a.com -r$N", r"\$N could"),
        ("crawl --url https://a.com/ --generateWACZ $MORE", r"\$MORE could"),
        ("docker run -e CRAWL_ARGS=x y crawl --url https://a.com/", "CRAWL_ARGS could"),
        ("wget -r --lua-script x a.com", "--lua-script is unknown"),
        ("wget -r --exclude x a.com", "--exclude is unknown or ambiguous"),
        ("httrack a.com --no-parent", "--no-parent is unknown"),
        ("zimit --seeds https://a.com/ --scopeEx a", "--scopeEx is unknown"),
        ("zimit --seeds https://a.com/ --exclude a", "no version of zimit"),
        ("wget -r -i urls.txt", "urls.txt could change the scope"),
        ("wget -r a.com\nhttrack b.com", "2 crawls, on lines 1, 2"),
        ("wget -A pdf a.com", "not recursive"),
        ("wget -r", "no start URL"),
        ("wget -r ftp://a.com/", "no http or https start URL"),
        ("wget -r a.com -X", "needs a value"),
        ("wget -r a.com \\ \n -np", "does not continue the line"),
        ("wget -r a.com --reject-regex a(b|c)", "bracket"),
        ("wget -r 'a.com", "never closed"),
        ("cat urls | xargs wget -r a.com", "xargs could change"),
        ("cat a.yaml | crawl --config stdin", "standard input could change"),
        ("run=(wget -r a.com)\nrun+=(-X /old)", "outside any variable, array"),
        ("wget -r a.com; sh -c 'wget -r b.com'", "1:23: the script has 2 crawls"),
        ("crawl --url https://a.com/ \N{EN DASH}exclude a", "no option starts with this dash"),
        ('curl api/v2/crawl -d "{\\"url\\": \\"$URL\\"}"', r"\$URL could"),
        ("curl -d a=1 https://a.com/", "found no wget"),
        ("scrapy crawl news", "found no wget"),
    ],
)
def test_refusals_name_their_cause(script, words):
    with pytest.raises(wildfilter.ParseError, match=words):
        command(script)


@pytest.mark.parametrize(
    "script",
    [
        "wget -r --password hunter2 -R gif,gif --header 'Cookie: hunter2' https://u:hunter2@a.com/",
        "httrack u:hunter2@a.com -P u:hunter2@proxy:80 -*.gif -*.gif",
        "crawl --proxyServer socks5://u:hunter2@b --url https://u:hunter2@a.com/ --exclude *.gif?(",
        "curl api/v2/crawl -H 'Key: hunter2' -d '{\"url\": \"https://u:hunter2@a.com/\"}'",
        "wget -r --pasword=hunter2 a.com",
        "wget -r https://u:${PASSWORD:-hunter2}@a.com/",
        "wget -r --password 'hunter2 a.com",
    ],
)
def test_no_password_is_quoted(script):
    try:
        scope = command(script)
        shown = [scope.explain("https://a.com/a.gif"), *wildfilter.lint(scope), pickle.dumps(scope)]
        shown += (scope.translate(target).text for target in ("browsertrix", "nutch-regex"))
    except wildfilter.ParseError as error:
        shown = [error]
    assert "hunter2" not in "".join(map(str, shown))


@pytest.mark.parametrize(
    "start", ["wget -r -np", "httrack", "crawl --exclude z --url", "zimit --seeds"]
)
def test_what_add_says_to_paste_blocks_just_those_urls(write, start):
    script = f"{start} https://example.org/blog/"
    with pytest.raises(wildfilter.TranslationError, match="does not edit a script") as error:
        wildfilter.add(write("crawl.sh", script), block="*/tag/* or */print/*")
    pasted = str(error.value).splitlines()[-1]
    assert accepted(command(script + pasted)) == ["/blog/a"]


@pytest.mark.parametrize("body", ["'{}'", "@request.json"])
def test_curl_sends_a_request_to_firecrawl(write, body):
    request = '{"url": "https://example.org/blog/", "excludePaths": ["/tag/"]}'
    write("request.json", request)
    script = f'curl -X POST "$API/v2/crawl" -H "Authorization: $KEY" \\\n -d {body.format(request)}'
    assert accepted(wildfilter.load(write("pasted", script))) == ["/blog/a", "/blog/print/a"]


@pytest.mark.parametrize("hosts", ["", "-D example.org,example.net"])
def test_a_wgetrc_spans_hosts_as_the_command_did(hosts):
    text = command(f"wget -r -H -l 2 {hosts} https://example.org/").dumps("wget")
    assert "span_hosts = on\nreclevel = 2\n" in text


@pytest.mark.parametrize("script", [WGET, "wget -r --follow-ftp -X /docs https://a.com/docs/"])
def test_lint_takes_no_start_url_for_a_pattern(script):
    assert list(wildfilter.lint(command(script))) == []


@pytest.mark.parametrize("rest", ["\n --password=hunter2", "--user \u201chunter2", "u:hunter2@$H"])
def test_lint_quotes_no_password_beside_a_slip(run, write, rest):
    write("crawl.sh", f"wget -r a.com {rest}")
    shown = run("lint", ".").stdout
    assert "crawl.sh:" in shown
    assert "hunter2" not in shown


def test_the_page_judges_by_an_edited_script(write):
    path = write("crawl.sh", "wget -r -np https://example.org/blog/")
    page = Asker(path, [f"https://example.org{each}" for each in PATHS])
    assert page.verdicts() == [True, True, True, False]
    page.type(*page.form["files"], "wget -r -X /blog/tag https://example.org/blog/")
    assert page.verdicts() == [True, False, True, True]


@pytest.mark.parametrize("quoted", ["'^https://a.com/x'", '"^https://a.com/x"', "^https://a.com/x"])
def test_a_fix_keeps_to_the_quoting_of_its_word(write, quoted):
    path = write("crawl.sh", f"crawl --url https://a.com/x --include {quoted}\n")
    wildfilter.fix(path, unsafe=True).save()
    meant = r"^https://a\.com/x" if quoted[0] != "^" else quoted  # a bare word is left alone
    assert shlex.split(Path(path).read_text())[-1] == meant


def test_a_variable_may_be_a_title_or_an_output_folder():
    for text in ("zimit --title $T --seeds {}", "httrack {} -O $OUT", "wget -r -P$OUT {}"):
        assert accepted(command(text.format("https://example.org/"))) == PATHS
    with pytest.raises(wildfilter.ParseError, match="joined to -O as more options or as a rule"):
        command("httrack https://example.org/ -O$OUT")
