"""How a model of a matrix, or of photos, turns its input into rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from textclust.arrays import Floats, Ints, Sparse
from textclust.corpus.documents import Content
from textclust.errors import InputError
from textclust.features.encoded import Features
from textclust.methods import Rows
from textclust.methods.rows import looks_like_counts
from textclust.saved import Saved, checked_array, checked_strings, require

MatrixKind: TypeAlias = Literal["counts", "vectors", "photos"]

_WIDE = 200_000  # columns; beyond this, tables with a line for each would dwarf the data, as with hashed features


@dataclass(frozen=True, eq=False)
class MatrixEncoder:
    kind: MatrixKind
    spellings: list[str]  # the name of each column in use
    width: int
    used: Ints | None  # of a very wide matrix, the columns that the sample has values in

    @classmethod
    def fit(cls, matrix: Sparse, terms: Sequence[str] | None, is_photos: bool) -> "MatrixEncoder":
        if not matrix.data.any():
            raise InputError("The matrix holds only zeros. Check the export.")
        width = int(matrix.shape[1])
        used = np.unique(matrix.indices) if width > _WIDE else None
        columns = range(width) if used is None else used.tolist()
        is_counts = (matrix.data >= 0).all() if terms else looks_like_counts(matrix)
        return cls(
            kind="photos" if is_photos else "counts" if is_counts else "vectors",
            spellings=[terms[column] if terms else f"term {column + 1}" for column in columns],
            width=width,
            used=used,
        )

    def accepts(self, terms: list[str]) -> bool:
        """Whether a matrix with these names for its columns may be assigned."""
        if self.width != len(terms) or re.fullmatch(r"term \d+", self.spellings[0]):
            return True  # `encode` refuses another width, and the fitted columns may have had no names
        return self.spellings == (terms if self.used is None else [terms[column] for column in self.used.tolist()])

    def encode(self, matrix: Content, vectors: Floats | None = None) -> Features:
        if isinstance(matrix, list):
            raise InputError(f"This model was fitted on {self.kind}, and cannot assign texts.")
        if matrix.shape[1] != self.width:
            raise InputError(f"The model needs {self.width:,} columns; the matrix has {matrix.shape[1]:,}.")
        if self.used is not None:
            matrix = matrix[:, self.used]
        usable = np.asarray(abs(matrix).sum(axis=1) != 0)
        return Features.of(Rows.of_matrix(matrix[usable], self.kind == "counts"), usable)

    def to_saved(self) -> Saved:
        return {"kind": self.kind, "spellings": self.spellings, "width": self.width, "used": self.used}

    @classmethod
    def from_saved(cls, saved: Saved) -> "MatrixEncoder":
        spellings, width = checked_strings(saved["spellings"]), saved["width"]
        used = None if saved.get("used") is None else checked_array(saved, "used", "whole", len(spellings))
        require(saved["kind"] in get_args(MatrixKind) and spellings)
        require(width == len(spellings) if used is None else 0 <= used.min() <= used.max() < width)
        return cls(kind=saved["kind"], spellings=spellings, width=width, used=used)
