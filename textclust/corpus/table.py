"""The shape that every text format is brought to: named columns of strings, readable in pieces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Cells: TypeAlias = dict[str, list[str | None]]
# Yields the named columns of a share of the rows, some rows at a time. It must pickle.
Piece: TypeAlias = Callable[[Sequence[str]], Iterator[Cells]]

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Table:
    """An input whose format, encoding and header are settled."""

    name: str
    form: str  # such as "CSV, utf-8", for the notice
    sample: Cells  # the first rows of every column
    pieces: list[Piece]
    has_header: bool = True  # without one, the columns are named "1", "2", ...
    notices: Sequence[str] = ()
    size: int | None = None  # bytes on disk, for a file of its own

    def has_rows(self) -> bool:
        # The sample is empty also where the first row is longer than the part that was looked at.
        first = list(self.sample)[:1]
        rows = (cells[name] for name in first for piece in self.pieces for cells in piece(first))
        return any(self.sample.values()) or any(rows)

    def read(self, columns: Sequence[str]) -> Cells:
        """Whole columns, in memory."""
        whole: Cells = {column: [] for column in columns}
        for piece in self.pieces:
            for cells in piece(list(whole)):
                for column, values in whole.items():
                    values.extend(cells[column])
        return whole
