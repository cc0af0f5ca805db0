"""The answers to the page's questions about its files: opening, merging, saving, downloading."""

import hashlib
import os
from contextlib import suppress
from dataclasses import asdict

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import encoded, excerpt, printable
from wildfilter.formats.registry import FORMATS, KINDS, WRITABLE
from wildfilter.urllists.layout import KINDS as INPUTS
from wildfilter.web.form import Answer, Form, Refusal, Values, value_in
from wildfilter.web.merging import regions_of
from wildfilter.web.served import ACCEPT_ALL, MISSING
from wildfilter.web.workbench import Workbench


def versions(bench: Workbench) -> Answer:
    """Give the parts of `opening` by which the page notices a restart or a change on disk."""
    served = bench.served
    return {
        "run": bench.run,
        "versions": served.versions_on_disk(),
        "names": served.names_on_disk(),
    }


def opening(bench: Workbench) -> Answer:
    """Read the files afresh, and give all that the page needs to open."""
    served = bench.reopen()
    files, path = served.files, served.path
    identity = os.fsencode(path.resolve()) if path else repr(served.versions).encode()
    texts = {name: file.shown for name, file in files.items()}
    can_normalize = bench.is_folder
    with suppress(WildfilterError, OSError):  # `check` reports it
        can_normalize |= bench.draft(bench.form).document.normaliser is not None
    now = versions(bench)
    missing = [name for name, version in now["versions"].items() if version == MISSING]
    return now | {
        "title": printable(str(path)) if path else "",
        "key": hashlib.sha256(identity).hexdigest()[:32],
        "flags": bench.flags,
        "form": asdict(bench.form) | {"files": texts, "list": bench.urls and bench.urls.id},
        "order": list(files),
        # Those of the texts above, in case a file has just changed again.
        "versions": served.versions | dict.fromkeys(missing, MISSING),
        "missing": missing,
        "read_only": [name for name, file in files.items() if file.is_read_only],
        "is_blank": list(texts.values()) == [ACCEPT_ALL],
        "is_folder": bench.is_folder,
        "can_normalize": can_normalize,
        "can_write": bench.can_write,
        "choices": {"format": bench.formats, "target": WRITABLE, "kind": KINDS, "input": [*INPUTS]},
        "formats": {name: _described(name) for name in FORMATS},
        "urls": bench.urls and bench.urls.summary(),
    }


def _described(name: str) -> Answer:
    """Say which fields and buttons go with a format, and what a download in it is called."""
    format = FORMATS[name]
    file_name = format.file_names[0] if format.file_names else f"*-{name}.txt"
    return {
        "options": [option.name for option in format.read_options],
        "has_expressions": format.has_expressions,
        "can_block": bool(format.add or format.paste_block),
        "file_name": file_name.replace("*", "filter"),
    }


def merge(bench: Workbench, form: Form, values: Values) -> Answer:
    """Lay the typed text and the disk's side by side, given the text that both began as."""
    texts = (value_in(values, name, "") for name in ("base", "mine", "theirs"))
    return {"regions": [asdict(each) for each in regions_of(*texts)]}


def save(bench: Workbench, form: Form, values: Values) -> Answer:
    """Write the typed texts to the served files."""
    with bench.saving:
        saved = bench.served.save(form.files, value_in(values, "versions", {}))
        return {"saved": saved, "opening": opening(bench)}


def content(bench: Workbench, form: Form, values: Values) -> bytes:
    """Give the bytes that Save would leave in one file. With `unpacked`, decompress them."""
    name = value_in(values, "name", "")
    if (file := bench.served.files.get(name)) is None:
        raise Refusal(f"{excerpt(name)} is not served", 400)
    if file.source.path and file.is_compressed and not value_in(values, "unpacked", False):
        return file.source.path.read_bytes()
    return encoded(file.holding(form.files.get(name)).text)
