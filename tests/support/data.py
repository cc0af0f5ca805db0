"""Recorded verdicts that are kept with the tests."""

import json
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
ROOT = Path(__file__).parents[2]


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


EXAMPLES = records(DATA / "examples.jsonl")
NUTCH_CASES = records(DATA / "nutch-cases.jsonl")
CONFIG_CASES = records(DATA / "config-cases.jsonl")


#: What Nutch's stock rule file says about its own syntax.
NUTCH_HELP = """\
# Each non-comment, non-blank line contains a regular expression
# prefixed by '+' or '-'.  The first matching pattern in the file
# determines whether a URL is included or ignored.  If no pattern
# matches, the URL is ignored.
"""
