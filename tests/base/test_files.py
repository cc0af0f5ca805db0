import bz2
import errno
import gzip
import lzma
import os
import struct
import sys
from importlib import import_module
from pathlib import Path

import pytest

from wildfilter import WildfilterError
from wildfilter.base import locking
from wildfilter.base.files import files_in, opened, replacing, replacing_all

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
CODECS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}
LINES = [f"https://a.com/{number}\n".encode() for number in range(3)]
URL = "https://a.com/"
# In Linux's layout: the owner and user 1234 may read and write, and nobody else.
ENTRIES = [(1, 6, -1), (2, 6, 1234), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
ACL = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ENTRIES)
WRITERS = [
    ("filter", "-e", "*", "urls.txt", "-o"),
    ("filter", "-e", "x", "urls.txt", "--rejected"),
    ("convert", "-e", "*a*", "--to", "nutch-regex", "-o"),
    ("tidy", "-e", "*a*", "-o"),
    ("survey", "urls.txt", "-o"),
    ("explain", "-e", "*", URL, "--html"),
    ("seeds", "-e", "*", "urls.txt", "--into"),
    ("add", "--block", "site:a.com", "--from", "nutch-regex"),
]


def content(name):
    with opened(Path(name)) as stream:
        return stream.read()


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except (AttributeError, OSError):
        pytest.skip("needs a file system with Linux's extended attributes")


@pytest.mark.parametrize("ending", CODECS)
def test_joined_streams_are_read_whole(write, ending):
    parts = [LINES[0] * 50_000, b"", os.urandom(300_000), LINES[1]]
    name = write(f"urls.{ending}", b"".join(map(CODECS[ending].compress, parts)))
    assert content(name) == b"".join(parts)


def test_padding_between_xz_streams_is_skipped(write):
    name = write("urls.xz", b"".join(lzma.compress(line) + bytes(300_000) for line in LINES))
    assert content(name) == b"".join(LINES)


@pytest.mark.parametrize("ending", CODECS)
def test_damage_never_drops_a_line(write, ending):
    first, second, third = map(CODECS[ending].compress, LINES)
    for cut in (b"", first[:-1], first + second[:1], first + second[:-1], first + b"junk"):
        with pytest.raises(WildfilterError, match="cannot be decompressed"):
            content(write(f"urls.{ending}", cut))
    for at in range(len(second)):
        damaged = second[:at] + bytes([second[at] ^ 0xFF]) + second[at + 1 :]
        try:
            read = content(write(f"urls.{ending}", first + damaged + third))
        except WildfilterError:
            continue
        assert read.endswith(LINES[2])


def test_a_damaged_block_list_is_an_error(run, write):
    second = bytearray(bz2.compress(b"a.com\n"))
    second[12] ^= 0xFF
    write("sites.bz2", bz2.compress(b"b.com\n") + second)
    result = run("filter", "-e", "not site:@sites.bz2", input=URL)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "cannot be decompressed" in result.stderr


@pytest.mark.parametrize("ending", CODECS)
@pytest.mark.parametrize("data", [b"", LINES[0]])
def test_what_is_written_can_be_read(write, ending, data):
    with replacing(path := Path(f"{'n' * 250}.{ending}")) as stream:
        stream.writelines(data.splitlines(keepends=True))
    assert content(path) == CODECS[ending].decompress(path.read_bytes()) == data


def test_a_folder_is_listed_once_whatever_its_links(write):
    for name in ("in/b", "in/a/1", "in/_day=1/2", "in/_SUCCESS", "in/.b.crc", "out/3", "other"):
        write(name, "")
    for link, target in {"x": ".", "y": ".", "up": "..", "z": "../out", "zz": "../out"}.items():
        Path("in", link).symlink_to(target)
    assert list(map(str, files_in(Path("in")))) == ["in/_day=1/2", "in/a/1", "in/b", "in/z/3"]


@pytest.mark.parametrize("command", WRITERS, ids=" ".join)
def test_a_read_only_file_is_refused(run, write, command):
    write("urls.txt", URL)
    old = "+.\n" if command[0] == "add" else "https://b.com/\n"
    Path(write("out", old)).chmod(0o444)
    result = run(*command, "out")
    assert (result.exit_code, Path("out").read_text()) == (2, old)
    assert "out: the file is read-only" in result.stderr


@pytest.mark.parametrize("command", WRITERS, ids=" ".join)
def test_a_replaced_file_keeps_its_attributes(run, write, command):
    write("urls.txt", URL)
    old = "+.\n" if command[0] == "add" else "https://b.com/\n"
    set_attribute(write("out", old), "system.posix_acl_access", ACL)
    set_attribute("out", "user.origin", b"legal")
    assert run(*command, "out").exit_code == 0
    assert Path("out").read_text() != old
    assert os.getxattr("out", "system.posix_acl_access") == ACL
    assert os.getxattr("out", "user.origin") == b"legal"


def test_a_replaced_file_gains_no_acl_from_its_folder(write):
    path = Path(write("out", "old"))
    set_attribute(".", "system.posix_acl_default", ACL)
    with replacing(path) as stream:
        stream.write(b"new")
    assert "system.posix_acl_access" not in os.listxattr(path)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--column", "typo", "-o", "out.txt", "--rejected", "rest.txt"],
        ["--column", "url", "-o", "/dev/full", "--rejected", "rest.txt"],
        ["--column", "url", "-o", "out.txt", "--rejected", "/dev/full"],
        ["--column", "url", "-o", "out.txt", "--rejected", "missing/rest.txt"],
    ],
)
def test_a_failed_run_replaces_nothing(run, write, arguments):
    write("a.jsonl", '{"url": "https://a.com/"}\n{"url": "https://b.com/"}\n')
    outputs = write("out.txt", "old"), write("rest.txt", "old")
    assert run("filter", "-e", "site:a.com", "a.jsonl", *arguments).exit_code == 2
    assert [Path(name).read_text() for name in outputs] == ["old", "old"]
    assert set(os.listdir()) == {"a.jsonl", *outputs}


@pytest.mark.parametrize(
    "command",
    [
        ("survey", "a.jsonl", "-o"),
        ("explain", "-e", "*", "-", "--html"),
        ("seeds", "-e", "site:b.com", "a.jsonl", "--into"),
    ],
    ids=" ".join,
)
def test_a_run_that_judged_nothing_replaces_nothing(run, write, command):
    write("a.jsonl", record := '{"url": "https://a.com/"}\n')
    result = run(*command, write("out", URL), "--column", "typo", input=record)
    assert (result.exit_code, Path("out").read_text()) == (2, URL)
    assert "typo" in result.stderr


def test_a_failed_rename_puts_the_other_files_back(write):
    def replace_three():
        with replacing_all(map(Path, [write("a", "old"), "new", "last"])):
            write("last/in-the-way", "")

    with pytest.raises(IsADirectoryError):
        replace_three()
    assert (Path("a").read_text(), sorted(os.listdir())) == ("old", ["a", "last"])


def test_a_folder_that_cannot_be_locked_still_keeps_updates_apart(write, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    monkeypatch.setattr(locking, "_MAX_WAIT_SECONDS", 0.1)
    with (
        locking.locked(Path("a")),
        pytest.raises(WildfilterError, match="another update holds"),
        locking.locked(Path("a")),
    ):
        pass
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("markup", "words"),
    [("<a>" * 200, "nested deeper"), ("<url a='" + "x" * 2**23, "longer")],
    ids=["nested", "long"],
)
def test_a_sitemap_is_read_within_limits(run, write, markup, words):
    result = run("filter", "-e", "*", write("sitemap.xml", "<urlset>" + markup))
    assert (result.exit_code, words in result.stderr) == (2, True)
    assert "UTF-8" not in result.stderr


def test_a_replaced_file_keeps_its_owner_and_mode(run, write):
    path = Path(write("out.wf", "old"))
    path.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(path, 1234, 4321)
    before = path.stat()
    run("convert", "-e", "*a*", "--to", "wildfilter", "-o", path)
    after = path.stat()
    assert path.read_text() == "*a*\n"
    assert (after.st_uid, after.st_gid, after.st_mode) == (
        before.st_uid,
        before.st_gid,
        before.st_mode,
    )
