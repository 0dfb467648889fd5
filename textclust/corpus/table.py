"""The shape that every text format is brought to: named columns of strings, readable in pieces."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from textclust.corpus.documents import Counts

Cells: TypeAlias = dict[str, list[str | None]]
# Yields the named columns of a share of the rows, some rows at a time, and counts what it skips. It must pickle.
Piece: TypeAlias = Callable[[Sequence[str], Counts], Iterator[Cells]]

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Hints:
    """What a reader knows about its columns. The user's options outrank it, and what it leaves open is guessed."""

    texts: tuple[str, ...] = ()  # joined in this order
    id: str | None = None  # "" for none
    label: str | None = None  # "" for none
    form: str | None = None  # for the notice, such as "MediaWiki XML"


@dataclass(frozen=True)
class Table:
    """An input whose format, encoding and header are settled."""

    name: str
    form: str  # such as "CSV, utf-8", for the notice
    sample: Cells  # some rows of every column: the first, unless `is_spread`
    pieces: list[Piece]
    has_header: bool = True  # without one, the columns are named "1", "2", ...
    notices: Sequence[str] = ()
    hints: Hints = Hints()
    is_spread: bool = False  # the sample stands for all the rows
    is_files: bool = False  # each row is a file
    size: int | None = None  # bytes on disk, for a file of its own

    def cells(self, columns: Sequence[str]) -> Iterator[Cells]:
        return (cells for piece in self.pieces for cells in piece(columns, Counter()))

    def has_rows(self) -> bool:
        # The sample is empty also where the first row is longer than the part that was looked at.
        first = list(self.sample)[:1]
        return any(self.sample.values()) or any(cells[name] for name in first for cells in self.cells(first))

    def read(self, columns: Sequence[str]) -> Cells:
        """Whole columns, in memory."""
        parts = list(self.cells(columns))
        return {column: [cell for cells in parts for cell in cells[column]] for column in columns}

    def with_constants(self, constants: dict[str, str | None]) -> "Table":
        """With more columns of one value each, such as the name of the sheet."""
        new = {name: value for name, value in constants.items() if name not in self.sample}
        if not (new and self.sample):
            return self
        first = next(iter(self.sample))
        pieces: list[Piece] = [partial(_read_with_constants, piece, first, new) for piece in self.pieces]
        sample = self.sample | {name: [value] * len(self.sample[first]) for name, value in new.items()}
        return replace(self, sample=sample, pieces=pieces)


def _read_with_constants(
    piece: Piece, first: str, constants: dict[str, str | None], columns: Sequence[str], counts: Counts
) -> Iterator[Cells]:
    stored = [column for column in columns if column not in constants] or [first]
    for cells in piece(stored, counts):
        yield cells | {name: [value] * len(cells[stored[0]]) for name, value in constants.items()}
