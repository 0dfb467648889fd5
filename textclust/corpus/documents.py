"""What readers take and what they yield."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeAlias, TypeVar

import numpy as np
from scipy import sparse

from textclust.arrays import Ints, Sparse
from textclust.corpus import limits
from textclust.corpus.names import listed

Content: TypeAlias = list[str] | Sparse  # texts ("" for a missing one), or the float32 rows of a matrix
Counts: TypeAlias = Counter[tuple[str, str]]  # by what was skipped or repaired, and the file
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
    sheet: str | None = None  # or a database's table
    header_row: int | None = None  # from 1; 0 for none
    input_format: str | None = None
    record: str | None = None  # the XML element that is a document
    encoding_errors: str = "strict"  # or "replace"
    unit: str = "document"  # or "paragraph", "sentence"
    fitted_fields: tuple[str, ...] = ()  # the text columns of a model, which a table with named columns must have
    columns: Mapping[str, str] = field(default_factory=dict)  # more columns, each with the option that named it
    groups: bool = False  # also deliver the columns that look like groups
    where: tuple[tuple[str, str], ...] = ()  # pairs of a column and a value that a row must have

    def named_fields(self) -> list[str]:
        """The columns that the user named."""
        named = [*self.text_fields, self.id_field, self.label_field, *self.carry, *self.columns, *dict(self.where)]
        return [name for name in named if name and name != "*"]


@dataclass(frozen=True)
class Documents:
    """A table of documents: what every reader yields, and what a fit starts from."""

    content: Content
    ids: list[str] | None = None  # None: number the rows from 1 over the whole source
    labels: list[str | None] | None = None  # known topics, which only a score or a report looks at
    columns: dict[str, list[str | None]] = field(default_factory=dict)  # the other columns that were asked for
    counts: Counts = field(default_factory=Counter)  # what was skipped or repaired on the way to these documents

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
        if len(parts) == 1:
            return parts[0]
        pieces = [part.content for part in parts]

        def joined(columns: Iterable[list[str | None] | None]) -> list[str | None]:
            return [*chain(*(values or [None] * len(part) for part, values in zip(parts, columns, strict=True)))]

        counts: Counts = Counter()
        for part in parts:
            counts.update(part.counts)
        names = dict.fromkeys(name for part in parts for name in part.columns)
        return cls(
            [*chain(*pieces)] if isinstance(pieces[0], list) else sparse.vstack(pieces, format="csr"),
            [*chain(*(part.ids or () for part in parts))] or None,
            joined(part.labels for part in parts) if any(part.labels for part in parts) else None,
            {name: joined(part.columns.get(name) for part in parts) for name in names},
            counts,
        )


def count_notices(counts: Counts) -> list[str]:
    """A line for each kind of thing that a pass skipped or repaired, with the files."""
    files: dict[str, Counter[str]] = {}
    for (what, name), count in sorted((+counts).items()):
        files.setdefault(what, Counter())[name] = count
    return [f"{listed(found, 10)}: {what}: {found.total():,}" for what, found in files.items()]


Reader: TypeAlias = Callable[[], Iterator[Documents]]


@dataclass(frozen=True)
class Partition:
    """A share of the input. It is small, pickles, and can be read again wherever the same files are."""

    readers: tuple[Reader, ...]

    def batches(self) -> Iterator[Documents]:
        """The partition's documents, in order. A batch is empty only if there are counts but no documents at all."""
        waiting: list[Documents] = []
        rows = size = 0
        has_ids = False
        for batch in (batch for read in self.readers for batch in read()):
            # Many small files would give as many small batches, and each batch has a fixed cost later on.
            length = int(batch.lengths().sum())
            is_full = rows + len(batch) > limits.BATCH_ROWS or size + length > limits.BATCH_BYTES
            if rows and len(batch) and (is_full or has_ids != bool(batch.ids)):
                yield Documents.concatenate(waiting)
                waiting, rows, size = [], 0, 0
            waiting.append(batch)
            rows, size, has_ids = rows + len(batch), size + length, bool(batch.ids) if len(batch) else has_ids
        if waiting:
            yield Documents.concatenate(waiting)
