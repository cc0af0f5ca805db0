"""How a list of URLs is laid out: its kind, and the column or field that holds the URL."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Layout:
    """Says where the URLs of a list are. With no `kind`, its name or content tells it."""

    column: str | None = None
    field: int | None = None
    is_signed: bool = False  # a + or - comes before the URL, and a comment may follow it
    kind: str | None = None
    takes_any_text: bool = False  # text that is not a URL gets a verdict too


@dataclass(frozen=True, slots=True)
class Kind:
    """`module` is imported on first use, and has `read(stream, source, layout)` for batches."""

    module: str
    names: tuple[str, ...] = ()  # patterns for the file names that tell this kind
    takes_column: bool = False
    takes_field: bool = False


KINDS = {
    "list": Kind("lines", takes_column=True, takes_field=True),
    "cdx": Kind("indexes", ("*.cdx",), takes_field=True),
    "cdxj": Kind("indexes", ("*.cdxj",), takes_column=True),
    "sitemap": Kind("sitemaps", ("sitemap*.xml",)),
    "parquet": Kind("parquet", ("*.parquet",), takes_column=True),
    "table": Kind("tables", ("*.csv", "*.tsv"), takes_column=True),
    "jsonl": Kind("json_records", ("*.jsonl", "*.ndjson"), takes_column=True),
    "json": Kind("json_arrays", ("*.json",), takes_column=True),
    "heritrix-log": Kind("logs", ("crawl.log",)),
    "httrack-log": Kind("logs", ("hts-cache/new.txt",)),
    "nutch-log": Kind("logs", ("hadoop.log",)),
    "scrapy-log": Kind("logs"),
    "wget-log": Kind("logs"),
    "nutch-dump": Kind("dumps"),
    "text": Kind("logs"),
}
