"""The pass that assigns every document, writes the table and keeps count."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from textclust.arrays import Ints
from textclust.corpus import Documents, Source, escape_cells
from textclust.errors import InputError
from textclust.files import FORMATS
from textclust.jobs.runner import Runner
from textclust.model import Assigner, Assignment, Model
from textclust.progress import stage
from textclust.scores import Scores, score_counts

_COLUMNS = ("id", "cluster", "confidence", "name", "runner_up", "novelty")


@dataclass(frozen=True)
class Assigned:
    """A batch without its documents, and their assignment."""

    assignment: Assignment
    ids: list[str] | None
    pairs: Counter[tuple[str | None, int]]  # of known topic and cluster
    carried: dict[str, list[str | None]]


@dataclass
class Tally:
    sizes: Ints
    n_documents: int = 0
    pairs: Counter[tuple[str | None, int]] = field(default_factory=Counter)

    @property
    def n_unassigned(self) -> int:
        return self.n_documents - int(self.sizes.sum())

    def scores(self) -> Scores | None:
        return score_counts(self.pairs) if any(topic is not None for topic, _ in self.pairs) else None


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise InputError(f"Unknown format {name!r}. Choose one of: {', '.join(FORMATS)}.")


def write_assignments(
    assigner: Assigner | Model, source: Source, runner: Runner, path: Path, form: str, n_documents: int | None = None
) -> Tally:
    """Stream a row for each document of the source into `path`."""
    clusters = (assigner.model if isinstance(assigner, Assigner) else assigner).clusters
    names = pl.Series("name", [*(cluster.name for cluster in clusters), None], pl.String)
    tally = Tally(np.zeros(len(clusters), np.int64))

    def frames(advance: Callable[[int], None]) -> Iterator[pl.DataFrame]:
        for assigned in runner.map(partial(assign_batch, assigner), source):
            labels = assigned.assignment.cluster
            yield _frame(assigned, names, tally.n_documents)
            tally.n_documents += len(labels)
            tally.sizes += np.bincount(labels[labels >= 0], minlength=len(clusters))
            tally.pairs.update(assigned.pairs)
            advance(len(labels))

    with stage("assigning", n_documents) as advance:
        {"csv": _write_csv, "jsonl": _write_jsonl, "parquet": _write_parquet}[form](frames(advance), path)
    return tally


def assign_batch(assigner: Assigner | Model, batch: Documents) -> Assigned:
    assignment = assigner.assign(batch.content)
    pairs = Counter(zip(batch.labels or (), assignment.cluster.tolist(), strict=False))
    return Assigned(assignment, batch.ids, pairs, batch.columns)


def _frame(assigned: Assigned, names: pl.Series, rows_before: int) -> pl.DataFrame:
    assignment = assigned.assignment
    numbers = np.arange(len(assignment.cluster)) + rows_before + 1
    columns = [
        pl.Series(numbers).cast(pl.String) if assigned.ids is None else pl.Series(assigned.ids, dtype=pl.String),
        pl.Series(assignment.cluster),
        pl.Series(assignment.confidence.round(4)),
        names.gather(assignment.cluster),
        pl.Series(assignment.runner_up),
        pl.Series(assignment.novelty.round(3)),
    ]
    table = dict(zip(_COLUMNS, columns, strict=True))
    for name, values in assigned.carried.items():
        while name.strip().lower() in _COLUMNS or name in table:
            name = "input_" + name
        table[name] = pl.Series(values, dtype=pl.String)
    return pl.DataFrame(table)


def _write_csv(frames: Iterable[pl.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        for frame in frames:
            if not file.tell():
                header = pl.DataFrame([frame.columns], orient="row").select(escape_cells(pl.all()))
                file.write(header.write_csv(include_header=False).encode("utf-8-sig"))
            file.write(frame.with_columns(escape_cells(pl.col(pl.String))).write_csv(include_header=False).encode())


def _write_jsonl(frames: Iterable[pl.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        for frame in frames:
            file.write(frame.write_ndjson().encode())


def _write_parquet(frames: Iterable[pl.DataFrame], path: Path) -> None:
    """Parquet cannot be appended to, so the parts wait on disk."""
    with TemporaryDirectory(dir=path.parent) as folder:
        parts = []
        for number, frame in enumerate(frames):
            parts.append(Path(folder) / f"{number}.arrow")
            parts[-1].write_bytes(frame.write_ipc(None).getvalue())
        try:
            pl.scan_ipc(parts, glob=False).sink_parquet(path)
        except pl.exceptions.PolarsError as error:  # a full disk comes as one of these
            raise OSError(str(error)) from error
