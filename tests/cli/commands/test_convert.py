from pathlib import Path

import wildfilter


def test_a_rewritten_file_keeps_its_comments_and_its_list(run, write):
    text = "\ufeff# ours\r\nsite:@hosts.txt  # see the wiki\r\nand not ext:gif\r\n"
    write("s.wf", text)
    write("hosts.txt", "a.com\n")
    result = run("convert", "s.wf", "--to", "wildfilter", "-o", "s.wf")
    assert (result.exit_code, result.stderr) == (0, "proved equivalent\n")
    assert Path("s.wf").read_bytes() == text.encode()


def test_a_list_is_written_out_where_the_copy_would_not_find_it(run, write):
    write("old/s.wf", "# ours\nsite:@hosts.txt\n")
    write("old/hosts.txt", "a.com\n")
    assert "were copied" in run("convert", "old/s.wf", "--to", "wildfilter", "-o", "s.wf").stderr
    assert Path("s.wf").read_text() == "# ours\nsite:a.com\n"
    assert wildfilter.load("s.wf").matches("http://a.com/")


def test_steps_limit_the_proof(run):
    arguments = ("convert", "-e", "site:a.org and not ext:gif", "--to", "nutch-regex")
    assert run(*arguments, "--steps", "1").stderr.startswith("not proved")
    assert run(*arguments).stderr.startswith("proved")
