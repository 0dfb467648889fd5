"""What readers take and what they yield."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import polars as pl

from textclust.arrays import Sparse
from textclust.corpus import limits


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices. Whatever is left empty is detected."""

    text_fields: tuple[str, ...] = ()
    id_field: str | None = None
    label_field: str | None = None
    encoding: str | None = None
    carry: tuple[str, ...] = ()  # input columns for the output; "*" is all but the id column
    transpose: bool = False


@dataclass(frozen=True)
class Batch:
    """Consecutive documents: texts ("" for a missing one), or the float32 rows of a matrix file."""

    documents: list[str] | Sparse
    ids: list[str] | None = None  # None: number the rows from 1 over the whole source
    labels: list[str | None] | None = None
    carried: pl.DataFrame | None = None

    def __len__(self) -> int:
        return len(self.documents) if isinstance(self.documents, list) else int(self.documents.shape[0])


Reader: TypeAlias = Callable[[], Iterator[Batch]]


@dataclass(frozen=True)
class Partition:
    """A share of the input. It is small, pickles, and can be read again wherever the same files are."""

    readers: tuple[Reader, ...]

    def batches(self) -> Iterator[Batch]:
        """The partition's documents, in order. No batch is empty."""
        waiting: list[Batch] = []
        rows = size = 0
        for batch in (batch for read in self.readers for batch in read()):
            if len(self.readers) == 1:
                yield batch
                continue
            # Many small files would give as many small batches, and each batch has a fixed cost later on.
            length = sum(map(len, batch.documents))
            is_full = rows + len(batch) > limits.BATCH_ROWS or size + length > limits.BATCH_BYTES
            if waiting and (is_full or (batch.ids is None) != (waiting[0].ids is None)):
                yield _joined(waiting)
                waiting, rows, size = [], 0, 0
            waiting.append(batch)
            rows, size = rows + len(batch), size + length
        if waiting:
            yield _joined(waiting)


def _joined(batches: list[Batch]) -> Batch:
    frames = [batch.carried for batch in batches if batch.carried is not None]
    return Batch(
        [text for batch in batches for text in batch.documents],
        [name for batch in batches for name in batch.ids or ()] or None,
        [label for batch in batches for label in batch.labels or ()] or None,
        pl.concat(frames, rechunk=True) if frames else None,
    )
