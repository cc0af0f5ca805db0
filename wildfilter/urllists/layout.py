"""How a list of URLs is laid out: its kind, and the column or field that holds the URL."""

from collections.abc import Callable
from dataclasses import dataclass


def _in_words(*words: str) -> str:
    return " ".join(words)


@dataclass(frozen=True, slots=True)
class Layout:
    """Says where the URLs of a list are. With no `kind`, its name or content tells it."""

    column: str | None = None
    field: int | None = None
    is_signed: bool = False  # a + or - comes before the URL, and a comment may follow it
    kind: str | None = None  # with "list", text that is not a URL gets a verdict too

    def conflict(self, spelt: Callable[..., str] = _in_words) -> tuple[str, str] | None:
        """Find an option that does not go with the others, and give its name and a message.

        `spelt` gives an option, from its name and any value, as the message should have it.
        """
        if self.column is not None and self.field is not None:
            return "field", f"give {spelt('column')} or {spelt('field')}, not both"
        if self.kind and self.column is not None and not KINDS[self.kind].takes_column:
            return "column", f"{spelt('input', self.kind)} takes no {spelt('column')}"
        if self.kind and self.field is not None and not KINDS[self.kind].takes_field:
            return "field", f"{spelt('input', self.kind)} takes no {spelt('field')}"
        return None


@dataclass(frozen=True, slots=True)
class ListKind:
    """A kind of list. Its `module` in `readers` is imported on first use."""

    module: str
    names: tuple[str, ...] = ()  # patterns for the file names that tell this kind
    takes_column: bool = False
    takes_field: bool = False


KINDS = {
    "list": ListKind("lines", takes_column=True, takes_field=True),
    "cdx": ListKind("indexes", ("*.cdx",), takes_field=True),
    "cdxj": ListKind("indexes", ("*.cdxj",), takes_column=True),
    "sitemap": ListKind("sitemaps", ("sitemap*.xml",)),
    "parquet": ListKind("parquet", ("*.parquet",), takes_column=True),
    "table": ListKind("tables", ("*.csv", "*.tsv"), takes_column=True),
    "jsonl": ListKind("json_records", ("*.jsonl", "*.ndjson"), takes_column=True),
    "json": ListKind("json_arrays", ("*.json",), takes_column=True),
    "browsertrix-log": ListKind("browsertrix"),
    "heritrix-log": ListKind("logs", ("crawl.log",)),
    "httrack-log": ListKind("logs", ("hts-cache/new.txt",)),
    "nutch-log": ListKind("logs", ("hadoop.log",)),
    "scrapy-log": ListKind("logs"),
    "wget-log": ListKind("logs"),
    "nutch-dump": ListKind("dumps"),
    "text": ListKind("text"),
}
