"""What readers take and what they yield."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeAlias, TypeVar

import numpy as np
from scipy import sparse

from textclust.arrays import Ints, Sparse
from textclust.corpus import limits

Content: TypeAlias = list[str] | Sparse  # texts ("" for a missing one), or the float32 rows of a matrix
Value = TypeVar("Value")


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
class Documents:
    """A table of documents: what every reader yields, and what a fit starts from."""

    content: Content
    ids: list[str] | None = None  # None: number the rows from 1 over the whole source
    labels: list[str | None] | None = None  # known topics, which only a score or a report looks at
    columns: dict[str, list[str | None]] = field(default_factory=dict)  # the other columns that were asked for

    def __len__(self) -> int:
        return len(self.content) if isinstance(self.content, list) else int(self.content.shape[0])

    def lengths(self) -> Ints:
        """The characters of each text, or the bytes of each matrix row."""
        if isinstance(self.content, list):
            return np.fromiter(map(len, self.content), np.int64, len(self.content))
        return np.asarray(8 * np.diff(self.content.indptr).astype(np.int64))

    def take(self, rows: Ints) -> "Documents":
        positions = rows.tolist()

        def of(values: list[Value]) -> list[Value]:
            return [values[position] for position in positions]

        return Documents(
            of(self.content) if isinstance(self.content, list) else self.content[rows],
            self.ids and of(self.ids),
            self.labels and of(self.labels),
            {name: of(values) for name, values in self.columns.items()},
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Documents"]) -> "Documents":
        """One table from several. Either all have ids or none has; a label or column that one lacks is None there."""
        pieces = [part.content for part in parts]

        def joined(columns: Iterable[list[str | None] | None]) -> list[str | None]:
            return [*chain(*(values or [None] * len(part) for part, values in zip(parts, columns, strict=True)))]

        names = dict.fromkeys(name for part in parts for name in part.columns)
        return cls(
            [*chain(*pieces)] if isinstance(pieces[0], list) else sparse.vstack(pieces, format="csr"),
            [*chain(*(part.ids or () for part in parts))] or None,
            joined(part.labels for part in parts) if any(part.labels for part in parts) else None,
            {name: joined(part.columns.get(name) for part in parts) for name in names},
        )


Reader: TypeAlias = Callable[[], Iterator[Documents]]


@dataclass(frozen=True)
class Partition:
    """A share of the input. It is small, pickles, and can be read again wherever the same files are."""

    readers: tuple[Reader, ...]

    def batches(self) -> Iterator[Documents]:
        """The partition's documents, in order. No batch is empty."""
        waiting: list[Documents] = []
        rows = size = 0
        for batch in (batch for read in self.readers for batch in read()):
            if len(self.readers) == 1:
                yield batch
                continue
            # Many small files would give as many small batches, and each batch has a fixed cost later on.
            length = sum(map(len, batch.content))
            is_full = rows + len(batch) > limits.BATCH_ROWS or size + length > limits.BATCH_BYTES
            if waiting and (is_full or (batch.ids is None) != (waiting[0].ids is None)):
                yield Documents.concatenate(waiting)
                waiting, rows, size = [], 0, 0
            waiting.append(batch)
            rows, size = rows + len(batch), size + length
        if waiting:
            yield Documents.concatenate(waiting)
