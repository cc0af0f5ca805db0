"""Which seeds a crawler's injector would keep, and merging those into a stored list."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NoReturn, get_args

from wildfilter.api.filter import Filter, node_of
from wildfilter.api.loading import normalising
from wildfilter.api.url_lists import layout_of, open_input, raise_if_error
from wildfilter.base.errors import MatchTimeout, WildfilterError
from wildfilter.base.files import opened, replacing
from wildfilter.base.locking import locked
from wildfilter.base.option_names import option
from wildfilter.base.progress import Progress, no_progress, reporting
from wildfilter.base.source import encoded, excerpt, plural
from wildfilter.engine.explaining.decider import compile_decider
from wildfilter.engine.matching.compiler import compile_normaliser
from wildfilter.formats.registry import SEEDING, function_named
from wildfilter.formats.seeds import (
    Dropped,
    Injector,
    Policy,
    Seed,
    SeedRules,
    StoredLine,
    admit,
    merged,
    rechecked,
)
from wildfilter.model.normaliser import normalisers_in
from wildfilter.urllists.blocks import Problem, blocks_in, chunks_of
from wildfilter.urllists.kinds import batches_of, detect_kind, kind_of
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.records import Batch, Report
from wildfilter.urllists.sniffing import DOUBTFUL
from wildfilter.urllists.validity import is_url_alone

_RULES: SeedRules = function_named(SEEDING.seed_rules)


@dataclass(frozen=True, slots=True)
class SeedMerge:
    """What merging did to a stored list. `changed` has each entry as it was and as it is."""

    path: Path
    added: int
    changed: tuple[tuple[Seed, Seed], ...]
    removed: tuple[Dropped, ...]

    def to_dict(self) -> dict[str, Any]:
        counts = {"added": self.added, "changed": len(self.changed), "removed": len(self.removed)}
        return {"path": str(self.path), **counts}


@dataclass(frozen=True, slots=True, repr=False)
class SeedCheck:
    """What becomes of each seed.

    Each of `kept` and `duplicates` has its normalised `url`, its `metadata`, `source` and `line`.
    Each of `dropped` has the `seed`, the `url` that the filter saw, and the `cause`. `warnings`
    are about lines that the crawler misreads.
    """

    kept: tuple[Seed, ...]
    dropped: tuple[Dropped, ...]
    duplicates: tuple[Seed, ...]
    _injector: Injector = field(compare=False)
    warnings: tuple[str, ...] = ()
    merge: SeedMerge | None = None

    def __repr__(self) -> str:
        counts = f"{len(self.dropped):,} dropped, {plural(len(self.duplicates), 'duplicate')}"
        return f"<SeedCheck: {len(self.kept):,} kept, {counts}>"

    def merge_into(
        self, path: str | os.PathLike[str], policy: Policy = "keep", *, recheck: bool = False
    ) -> "SeedCheck":
        """Merge the kept seeds into a stored list, and return this result with its `merge` set.

        A seed that is there already is kept as it is, or with the policy "update" gains the new
        metadata, or with "overwrite" is replaced. With `recheck`, the stored seeds are checked too.
        """
        if policy not in get_args(Policy):
            raise WildfilterError(f"policy= must be one of {', '.join(get_args(Policy))}")
        path, seeds = Path(path), {seed.url: seed for seed in self.kept}
        with locked(path):
            mark, before = _read_stored(path) if path.exists() else (b"", [])
            checked = list(rechecked(self._injector, before) if recheck else before)
            stored = [each for each in checked if isinstance(each, StoredLine)]
            after = merged(self._injector, stored, seeds, policy, _RULES)
            if after != before or not path.exists():
                with replacing(path) as stream:
                    stream.writelines([mark, *(encoded(line.text) for line in after)])
        changed = tuple((line.was, line.seed) for line in after if line.was and line.seed)
        removed = tuple(each for each in checked if isinstance(each, Dropped))
        return replace(self, merge=SeedMerge(path, len(after) - len(stored), changed, removed))

    def to_dict(self) -> dict[str, Any]:
        """Return what `seeds --json` prints."""
        return {
            "kept": [seed.to_dict() for seed in self.kept],
            "dropped": [each.seed.to_dict() | {"reason": each.cause} for each in self.dropped],
            "duplicates": [seed.to_dict() for seed in self.duplicates],
        } | ({"into": self.merge.to_dict()} if self.merge else {})


def check_seeds(
    scope: Filter,
    path: str | os.PathLike[str],
    *,
    normalize: bool = True,
    input: str | None = None,
    column: str | None = None,
    field: int | None = None,
    progress: Progress = no_progress,
) -> SeedCheck:
    """Find which seeds of a list, or of a folder of lists, the crawler would keep.

    Seeds are normalised first, by the filter's normalisers or else by the default ones. To judge
    them as written, give `normalize=False`, both here and to `load` if the filter has normalisers.
    `input`, `column` and `field` are those of `read_urls`, and `progress` is given counts of seeds.
    Nothing is written before the result's `merge_into`.
    """
    if not normalize and any(each.steps for each in normalisers_in(node_of(scope))):
        raise WildfilterError("this filter has normalisers: load it with normalize=False too")
    warnings = []

    def report(problem: Problem) -> None:
        raise_if_error(problem)
        warnings.append(str(problem))

    files = seed_files([os.fspath(path)], None)
    seeds = read_seeds(files, layout_of(input, column, field), report)
    check = admit_seeds(scope, reporting(seeds, progress), report, normalize=normalize)
    return replace(check, warnings=tuple(warnings))


def admit_seeds(
    scope: Filter,
    seeds: Iterable[Seed],
    report: Report,
    *,
    normalize: bool = True,
    apply_filter: bool = True,
) -> SeedCheck:
    """Normalise the seeds, filter them, and keep the first of each URL."""
    node = node_of(normalising(scope) if normalize else scope)
    injector = Injector(
        compile_normaliser(normalisers_in(node)[0]) if normalize else None,
        compile_decider(node) if apply_filter else None,
    )
    kept: dict[str, Seed] = {}
    dropped, duplicates = [], []
    for seed in seeds:
        for remark in _RULES.remarks(seed) if seed.url else ():
            report(Problem(seed.source, seed.line, remark, is_error=False))
        try:
            result = admit(injector, seed)
        except MatchTimeout as error:
            report(Problem(seed.source, seed.line, str(error)))
            continue
        if isinstance(result, Dropped):
            dropped.append(result)
        elif kept.setdefault(result.url, result) is not result:
            duplicates.append(result)
    return SeedCheck(tuple(kept.values()), tuple(dropped), tuple(duplicates), injector)


def seed_files(names: Iterable[str], into: Path | None) -> list[str]:
    """Replace each folder by the files that the injector would read in it."""
    # Another update of a list in one of the folders has its draft there, which is no seed file.
    with locked(into) if into else nullcontext():
        return [str(file) for name in names for file in _RULES.files(Path(name))]


def read_seeds(files: Iterable[str], layout: Layout, report: Report) -> Iterator[Seed]:
    """Read each seed list as the injector does, and take the URLs of any other kind of list."""
    for file in files:
        with open_input(file) as (raw, source):
            kind, stream = detect_kind(raw, source, layout)
            # Seeds with mistakes in them may look like prose, so that alone tells nothing.
            is_unclear = kind in ("text", DOUBTFUL) and kind_of(source, layout) == "list"
            if (kind == "list" or is_unclear) and layout.column is None and not layout.field:
                yield from _listed_seeds(stream, source, report)
            else:
                yield from _urls_as_seeds(batches_of(stream, source, layout), report)


def _listed_seeds(stream: IO[bytes], source: str, report: Report) -> Iterator[Seed]:
    for seed in filter(None, (line.seed for line in _lines(stream, source, report))):
        if seed.url and not is_url_alone(seed.url):
            message = f"not a URL: {excerpt(seed.url, 100)}"
            kind = option("input", "KIND")
            hint = f"start each line with a whole URL, or give {kind} for another layout"
            report(Problem(source, seed.line, message, is_error=False, hint=hint))
        yield seed


def _urls_as_seeds(batches: Iterable[Batch], report: Report) -> Iterator[Seed]:
    for batch in batches:
        for number, _, url in batch.records(report):
            if url[0] == "#" or any(character in url for character in "\t\r\n"):
                report(Problem(batch.source, number, f"a seed list cannot hold '{excerpt(url)}'"))
            else:
                yield Seed(url, "", batch.source, number)


def _lines(stream: IO[bytes], source: str, report: Report) -> Iterator[StoredLine]:
    for block in blocks_in(chunks_of(stream), source, report):
        for number, text in block.lines():
            yield StoredLine(text, _RULES.read(text, source, number))


def _read_stored(path: Path) -> tuple[bytes, list[StoredLine]]:
    """Read the list's byte-order mark, which may be empty, and its lines."""

    def refuse(problem: Problem) -> NoReturn:
        raise WildfilterError(f"{path}:{problem.line}: {problem.message}; the list is unchanged")

    with opened(path) as file:
        data = file.read()
    mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    return mark, list(_lines(BytesIO(data), str(path), refuse))
