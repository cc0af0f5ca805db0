"""What the server holds between questions: the served files, the lists and the latest verdicts."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock

from wildfilter.api.filter import Filter, node_of
from wildfilter.api.loading import sized_filter
from wildfilter.base.errors import WildfilterError
from wildfilter.formats.guessing import likely_format
from wildfilter.formats.project.reader import tasks_in
from wildfilter.formats.registry import EXPRESSION, FORMATS, NO_NORMALIZE, READABLE
from wildfilter.model.document import Document, Options
from wildfilter.web.form import Form, Refusal, options_of
from wildfilter.web.recent import Recent
from wildfilter.web.served import UNSAVED, Served, served_path, served_text
from wildfilter.web.table import Table
from wildfilter.web.texts import as_json, place_of
from wildfilter.web.tokens import tokens_of
from wildfilter.web.url_lists import UrlList
from wildfilter.web.verdicts import ListVerdicts, judged

_NO_URLS = UrlList()


@dataclass(frozen=True, slots=True)
class Draft:
    """The filter as it is typed. It has no errors."""

    document: Document
    scope: Filter


class Workbench:
    """The state of one server. `form` holds the fields with which the page opens.

    `flags` names those that the command line set, which replace what the browser has kept.
    """

    def __init__(
        self,
        form: Form,
        path: Path | None = None,
        options: Options | None = None,
        urls: UrlList | None = None,
        can_write: bool = False,
        flags: Sequence[str] = (),
    ) -> None:
        self.run = secrets.token_hex(8)  # by which the page notices a restart
        self.flags = flags
        self.options = options or {}
        self.urls = urls
        self.can_write = can_write
        self.is_folder = path is not None and path.is_dir()
        normalize = not self.options.get(NO_NORMALIZE.name)
        self.form = replace(form, files={}, list="", normalize=normalize)
        if path:
            self.served = served_path(path, form.format, options_of(self.form, self.options))
        else:
            self.served = served_text(form.files.get(UNSAVED, ""), form.format)
        self.lists: Recent[UrlList] = Recent(3)
        self.judging = Lock()  # so that two questions about one edit judge it once
        self.saving = Lock()
        self._drafts: Recent[Draft] = Recent(3)
        self._verdicts: Recent[ListVerdicts] = Recent(3)

    @property
    def formats(self) -> list[str]:
        if self.is_folder:
            return [self.form.format]
        return [name for name in READABLE if "*/" not in FORMATS[name].file_names]

    def reopen(self) -> Served:
        """Read the files from disk again. Edits are compared with them from now on.

        If the served path has gone, its last texts stay, so that edits to them can still be saved.
        """
        old = self.served
        if old.path and old.path.exists() and not old.path.is_fifo():
            new = served_path(old.path, old.format, old.options)
            if (new.versions, new.missing) != (old.versions, old.missing) or self.is_folder:
                self.served = new
        return self.served

    def list_of(self, form: Form) -> UrlList:
        if not form.list:
            return _NO_URLS
        if self.urls and self.urls.id == form.list:
            return self.urls
        if found := self.lists.get(form.list):
            return found
        raise Refusal("the server no longer has these URLs", 409, unknown_list=True)

    def draft(self, form: Form) -> Draft:
        """Read the filter as it is typed. If it has errors, raise a Refusal with their places."""
        served = self.served
        key = (served, tuple(sorted(form.files.items())), repr(replace(form, files={}, list="")))
        return self._drafts.get(key) or self._drafts.put(key, self._read(served, form))

    def table(self, form: Form) -> Table:
        urls = self.list_of(form)
        opened = replace(form, files={}, format=self.form.format, ignore_case=self.form.ignore_case)
        with self.judging:
            now = self._judged(self.draft(form), urls)
            try:
                before = self._judged(self.draft(opened), urls)
            except (WildfilterError, OSError):  # it was opened with a mistake in it
                before = None
        return Table(urls, now, before)

    def _read(self, served: Served, form: Form) -> Draft:
        if form.format not in self.formats:
            raise Refusal(f"the formats here are {', '.join(self.formats)}", field="format")
        options = options_of(form, self.options)
        task = options.pop("task", None)
        document = served.document(form.files, form.format, options)
        if task in tasks_in(document.filters):  # else it was edited away, and the page has no task
            document = served.document(form.files, form.format, options | {"task": task})
        if errors := document.errors:
            raise Refusal(
                str(errors[0]),
                errors=[
                    {"place": as_json(place_of(e.span)), "message": e.message, "hint": e.hint}
                    for e in errors
                ],
                likely_format=self._other_format(served, document),
                tokens=tokens_of(document),
            )
        return Draft(document, sized_filter(document))

    def _other_format(self, served: Served, document: Document) -> str | None:
        """Name the format that the text looks like, if the wrong one may have been chosen.

        That is so for a text as it was opened, and for one that is pasted into a new filter. In
        any other, an error is a slip in typing, which a change of format would only hide.
        """
        if not document.sources:
            return None
        text = document.sources[0].text
        is_new = served.path is None and document.format == EXPRESSION.name
        if not is_new and all(text != file.source.text for file in served.files.values()):
            return None
        guess = likely_format(text)
        return guess if guess != document.format and guess in self.formats else None

    def _judged(self, draft: Draft, urls: UrlList) -> ListVerdicts:
        document = draft.document
        texts = tuple((source.name, source.text) for source in document.sources)
        key = (urls.id, texts, document.format, repr(document.options))
        if found := self._verdicts.get(key):
            return found
        return self._verdicts.put(key, judged(node_of(draft.scope), urls.urls))
