"""The pass that assigns every document, writes its row and keeps count."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from textclust.arrays import Ints, Keys
from textclust.corpus import Documents, Source
from textclust.jobs.formats import write_frames
from textclust.jobs.runner import Runner
from textclust.jobs.shown import Picked, Picker, Shown
from textclust.jobs.summary import find_quotes, workbook_sheets
from textclust.jobs.tally import Tally
from textclust.model import Assignment, Model
from textclust.model.sample import document_keys
from textclust.pipeline import Assign
from textclust.progress import stage
from textclust.topics import TopicTree
from textclust.topics.counts import Counts

_OWN_COLUMN = re.compile(r"id|cluster|confidence|name|runner_up|novelty|reason|level_\d+")


@dataclass(frozen=True)
class Assigned:
    """What comes back from one batch."""

    assignment: Assignment
    ids: list[str] | None
    keys: Keys
    carried: dict[str, list[str | None]]
    tally: Tally
    picked: Picked | None


@dataclass(frozen=True)
class BatchWork:
    """The work on one batch, which may run on another machine. `assign` is a shortcut for the model's own."""

    model: Model
    assign: Assign | None = None
    carried: Sequence[str] = ()
    with_text: bool = False
    by: Sequence[str] = ()
    picker: Picker | None = None

    def __call__(self, batch: Documents) -> Assigned:
        if self.assign is None or not len(batch):
            keys, assignment = np.empty(0, np.uint64), self.model.assign(batch.content)
        else:
            keys = document_keys(batch.content)
            assignment = self.assign(batch.content, keys, None)
        bins = assignment.bin
        tally = Tally(
            sizes=np.bincount(bins[bins >= 0], minlength=len(self.model.bins)),
            reasons=Counter(assignment.reason[bins < 0].tolist()),
            pairs=Counter(zip(batch.labels or (), bins.tolist(), strict=False)),
            counts=Counts.of({name: batch.columns.get(name, []) for name in self.by}, bins),
            skipped=batch.counts,
            quotes=find_quotes(self.model, batch, keys),
        )
        carried: dict[str, Any] = {"text": batch.content} if self.with_text and isinstance(batch.content, list) else {}
        for name in self.carried:
            carried[_free_name(name, carried)] = batch.columns.get(name, [])
        picked = self.picker.pick(batch, keys, assignment) if self.picker else None
        return Assigned(assignment=assignment, ids=batch.ids, keys=keys, carried=carried, tally=tally, picked=picked)


def write_assignments(
    work: BatchWork,
    source: Source,
    runner: Runner,
    path: Path,
    form: str,
    shown: Shown | None = None,
    total: int | None = None,
) -> Tally:
    """Stream a row for each document of the source into `path`."""
    model, tally = work.model, Tally(sizes=np.zeros(len(work.model.bins), np.int64))

    def frames() -> Iterator[pl.DataFrame]:
        for assigned in runner.map(work, source):
            ids, first = assigned.ids, tally.n_documents + 1
            tally.add(assigned.tally)
            tally.checksums = (
                zlib.crc32(assigned.keys.astype("<u8").tobytes(), tally.checksums[0]),
                zlib.crc32("\n".join([*(ids or ()), ""]).encode(errors="replace"), tally.checksums[1]),
            )
            if shown is not None and assigned.picked is not None:
                shown.add(assigned.picked)
            numbers = (
                pl.Series(np.arange(first, tally.n_documents + 1)) if ids is None else pl.Series(ids, dtype=pl.String)
            )
            carried = {name: pl.Series(values, dtype=pl.String) for name, values in assigned.carried.items()}
            yield pl.DataFrame({"id": numbers.cast(pl.String), **_columns(assigned.assignment, model.tree), **carried})
            advance(len(numbers))

    with stage("assigning", total) as advance:
        write_frames(frames(), path, form, lambda: workbook_sheets(model.with_sizes(tally.sizes), tally))
    return tally


def regrouped(frame: pl.DataFrame, before: TopicTree, after: TopicTree) -> pl.DataFrame:
    """Rows of an assignments file after edits that leave the documents of each finest topic together.

    Confidence stays, since it would take the documents to work it out anew.
    """
    finest = frame["cluster" if before.n_levels == 1 else f"level_{before.n_levels}"].to_numpy()
    levels = after.paths[_a_bin_of(before, before.n_levels)[finest]]
    cluster = levels[:, after.main_level - 1]
    other = after.paths[_a_bin_of(before, before.main_level)[frame["runner_up"].to_numpy()], after.main_level - 1]
    has_other = (other != cluster) & (cluster >= 0) & (after.main_level <= before.main_level)
    reason = frame["reason"].fill_null("").to_numpy()
    confidence, novelty = np.where(cluster < 0, 0, frame["confidence"].to_numpy()), frame["novelty"].to_numpy()
    assignment = Assignment(
        cluster=cluster,
        confidence=confidence,
        runner_up=np.where(has_other, other, -1),
        novelty=novelty,
        reason=np.where((cluster < 0) & (finest >= 0), "dropped", reason),
        levels=levels,
        bin=finest,
        misfit=novelty,
    )
    return frame.with_columns(**_columns(assignment, after))


def _a_bin_of(tree: TopicTree, level: int) -> Ints:
    """For each id of the level, one of its bins. The last entry, -1, serves the id -1."""
    bins = np.full(tree.paths.max() + 2, -1)
    alive = np.flatnonzero(tree.leaves >= 0)
    bins[tree.paths[alive, level - 1]] = alive
    return bins


def _columns(assignment: Assignment, tree: TopicTree) -> dict[str, pl.Series]:
    return {
        name: pl.Series(values, dtype=pl.String if isinstance(values, list) else None)
        for name, values in assignment.table(tree).items()
    }


def _free_name(name: str, taken: dict[str, Any]) -> str:
    while _OWN_COLUMN.fullmatch(name.strip().lower()) or name in taken:
        name = "input_" + name
    return name
