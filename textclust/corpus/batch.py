"""What readers take and what they yield."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl

from textclust.arrays import Sparse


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


@dataclass(frozen=True)
class Partition:
    """A share of the input. It is small, pickles, and can be read again wherever the same files are."""

    readers: tuple[Callable[[], Iterator[Batch]], ...]

    def batches(self) -> Iterator[Batch]:
        """The partition's documents, in order. No batch is empty."""
        for read in self.readers:
            yield from read()
