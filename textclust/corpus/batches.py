"""From the cells of a table to batches of documents."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textclust.corpus import limits
from textclust.corpus.columns import Columns
from textclust.corpus.documents import Counts, Documents
from textclust.corpus.passages import split_passages
from textclust.corpus.table import Cells, Piece
from textclust.errors import InputError
from textclust.scores.labels import label_key


@dataclass(frozen=True)
class Plan:
    """What to make of one table's rows. A column is None where this table lacks it."""

    file: str
    columns: Columns
    delivered: dict[str, str | None]  # the column for each key of Documents.columns
    where: list[tuple[str | None, set[str]]]  # columns, and the label keys of which a row must have one
    has_labels: bool
    unit: str


def read_batches(piece: Piece, plan: Plan, rows_before: int | None) -> Iterator[Documents]:
    """With `rows_before`, rows that have no id get their number in the whole input."""
    columns = plan.columns
    wanted = [*columns.texts, columns.id, columns.label, *plan.delivered.values(), *(name for name, _ in plan.where)]
    counts: Counts = Counter()
    for cells in piece([name for name in dict.fromkeys(wanted) if name is not None], counts):
        texts = _texts(cells, columns.texts)
        absent: list[str | None] = [None] * len(texts)
        ids = None if columns.id is None else [value or "" for value in cells[columns.id]]
        if rows_before is not None:
            ids = ids or [str(rows_before + row + 1) for row in range(len(texts))]
            rows_before += len(texts)
        labels = [x if x and not x.isspace() else None for x in cells[columns.label]] if columns.label else absent
        others = {name: absent if column is None else cells[column] for name, column in plan.delivered.items()}
        is_kept = np.ones(len(texts), bool)
        for column, keys in plan.where:
            values = absent if column is None else cells[column]
            matches = {value: label_key(value or "") in keys for value in set(values)}
            is_kept &= np.fromiter(map(matches.get, values), bool, len(values))
        counts["rows that --where left out", plan.file] += int((~is_kept).sum())
        for rows in _batch_rows(texts, ids, plan.file):
            batch = Documents(
                content=texts[rows],
                ids=None if ids is None else ids[rows],
                labels=labels[rows] if plan.has_labels else None,
                columns={name: values[rows] for name, values in others.items()},
            )
            batch = batch.take(np.flatnonzero(is_kept[rows])) if plan.where else batch
            if len(batch):
                yield batch if plan.unit == "document" else split_passages(batch, plan.unit)
    if +counts:
        yield Documents([], columns={name: [] for name in plan.delivered}, counts=+counts)


def _texts(cells: Cells, columns: Sequence[str]) -> list[str]:
    if len(columns) == 1:
        return [text or "" for text in cells[columns[0]]]
    parts: list[list[Any]] = [cells[name] for name in columns]
    rows = zip(*parts, strict=True)
    return list(map("\n".join, rows if all(map(all, parts)) else (filter(None, row) for row in rows)))


def _batch_rows(texts: list[str], ids: list[str] | None, file: str) -> Iterator[slice]:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    if lengths.max(initial=0) > limits.MAX_DOCUMENT_CHARACTERS:
        row = int(lengths.argmax())
        which = repr(ids[row]) if ids else f"that starts {texts[row][:40]!r}"
        raise InputError(
            f"{file}: the document {which} has {lengths[row]:,} characters, over the limit of "
            f"{limits.MAX_DOCUMENT_CHARACTERS:,}. Split it into shorter documents."
        )
    ends, start = lengths.cumsum(), 0
    while start < len(texts):
        # The slack spares a block that was read as one batch a tiny second one.
        room = ends[start] + 1.05 * limits.BATCH_BYTES
        stop = min(int(np.searchsorted(ends, room, "right")), start + limits.BATCH_ROWS)
        yield slice(start, stop)
        start = stop
