"""What programs and stored files rely on. A removal here needs an entry in the changelog."""

import inspect
import subprocess
import sys
from dataclasses import fields

import click
import pytest

import wildfilter
from tests.support.data import DATA
from wildfilter.cli import main

_FILTER = "-e --expression --from -i --ignore-case -D --agent --task --kind --size --without"
_FILTER += " --no-normalize --spider"
FLAGS = {
    "add": f"{_FILTER} --input --column --field --block --allow --diff --urls --steps "
    "--require --partly --json",
    "convert": f"{_FILTER} --to -o --output --optimize --url-column --ignore-sizes --steps --json",
    "diff": f"{_FILTER} --input --column --field --urls --json --steps",
    "explain": f"{_FILTER} --input --column --field --all --normalize --json --html",
    "filter": f"{_FILTER} --input --column --field -v --invert -c --count --sign --rejected --jobs "
    "-o --output",
    "formats": "--json",
    "learn": "--input --json",
    "lint": f"{_FILTER} --ignore --all --json --steps --fix --unsafe --diff --fail-on --format "
    "--search",
    "seeds": f"{_FILTER} --all --json --into --no-filter -nofilter --no-normalize -nonormalize "
    "--update -update --overwrite -overwrite --filter-normalize-all -filternormalizeall "
    "--input --column --field",
    "serve": f"{_FILTER} --port --urls --write --input --column --field",
    "stats": f"{_FILTER} --input --column --field --all --json --jobs",
    "survey": f"{_FILTER} --input --column --field --filter --json -o --output",
    "test": f"{_FILTER} --input --json",
    "tidy": f"{_FILTER} --input --column --field -o --output --urls --steps --json",
}
#: A function's parameters, or a class's members.
NAMES = {
    "Comparison": "relation only_left only_right reason holds_on urls reasons_for to_dict",
    "Explanation": "url accepted reason operands near_misses notes report lines html "
    "to_dict closest",
    "Filter": "matches filter explain to_regex dumps warnings translate mask rejected_by format",
    "Finding": "code severity message source line column fix example to_dict "
    "span autofix cause merged parts position kind has_safe_fix bears_on",
    "MatchTimeout": "",
    "OperandResult": "text source line column matched favours decisive entry",
    "ParseError": "within",
    "Project": "tasks matches explain url_filter",
    "Translation": "text holds_on notes proved doubt advice remarks to_dict",
    "TranslationError": "",
    "WildfilterError": "",
    "add": "path block allow require partly steps progress options",
    "check_expectations": "scope path",
    "check_seeds": "scope path normalize input column field progress",
    "compare": "left right urls steps progress",
    "fix": "path unsafe steps progress options",
    "learn": "wanted unwanted progress",
    "lint": "scope steps progress",
    "load": "path format ignore_case agent properties without normalize spider",
    "load_project": "path normalize",
    "loads": "text format ignore_case agent properties without normalize spider",
    "parse": "expression ignore_case",
    "read_urls": "path input column field progress",
    "sites": "names name",
    "stats": "scope urls progress",
    "survey": "urls progress",
    "tidy": "scope folder steps progress",
}
#: The members of each result that the manual gives. A result has others, for the commands.
RESULTS = {
    "Added": "diff changed save to_dict",
    "Edit": "diff changed save",
    "ExpectationCheck": "passed failures to_dict",
    "Fixed": "diff changed save fixes remaining to_dict",
    "Learned": "filter expression mistakes to_dict",
    "SeedCheck": "kept dropped duplicates warnings merge_into to_dict",
    "Stats": "total accepted rejected hits never_fired to_dict",
    "Survey": "total suggestions filter text to_dict",
    "Tidying": "text filter changes to_dict",
}


def test_public_names():
    assert sorted(wildfilter.__all__) == sorted(NAMES | RESULTS)
    assert [name for name in NAMES | RESULTS if not getattr(wildfilter, name).__doc__] == []


@pytest.mark.parametrize("name", RESULTS)
def test_members_of_results(name):
    result = getattr(wildfilter, name)
    assert set(RESULTS[name].split()) <= {*dir(result), *(each.name for each in fields(result))}


@pytest.mark.parametrize("name", NAMES)
def test_members_and_parameters(name):
    public = getattr(wildfilter, name)
    if inspect.isfunction(public):
        assert list(inspect.signature(public).parameters) == NAMES[name].split()
    else:
        declared = [] if issubclass(public, ValueError) else [each.name for each in fields(public)]
        members = {each for each in [*vars(public), *declared] if not each.startswith("_")}
        assert members == set(NAMES[name].split())


def test_commands_and_flags():
    flags = {
        name: {flag for p in command.params if isinstance(p, click.Option) for flag in p.opts}
        for name, command in main.commands.items()
    }
    assert flags == {name: set(text.split()) for name, text in FLAGS.items()}


def test_a_stored_expression_opens():
    scope = wildfilter.load(DATA / "formats/scope.wf")
    kept = ["http://example.com/", "http://xn--bcher-kva.example/", "http://w.example.net/a"]
    tails = ["a.CSS?v", "a (b)", "a.bmp", "?x=", "tmp/", "?a&sid=", "2026/"]
    dropped = ["http://cdn1.example.com/", *(f"http://example.com/{tail}" for tail in tails)]
    assert list(scope.filter(kept + dropped)) == kept


def test_a_stored_project_opens():
    assert wildfilter.load_project(DATA / "formats/wildfilter.toml").tasks == ("docs", "text")


def test_a_stored_seed_list_opens_whole(run, write):
    stored = (DATA / "formats/seeds.txt").read_bytes()
    run(
        "seeds", "-e", "*", write("new.txt", "http://c.org/\n"), "--into", write("list.txt", stored)
    )
    with open("list.txt", "rb") as merged:
        assert merged.read() == stored + b"http://c.org/\n"


@pytest.mark.parametrize(
    ("package", "extra", "code"),
    [
        ("scrapy", "scrapy", "import wildfilter.scrapy"),
        ("pyspark", "spark", "import wildfilter.spark"),
        ("flask", "web", "import wildfilter.cli; wildfilter.cli.main(['serve'])"),
    ],
)
def test_a_missing_extra_gives_its_remedy(package, extra, code):
    command = [sys.executable, "-c", f"import sys; sys.modules['{package}'] = None; {code}"]
    printed = subprocess.run(command, capture_output=True, text=True).stderr
    assert printed.endswith(f"pip install 'wildfilter[{extra}]'\n")
