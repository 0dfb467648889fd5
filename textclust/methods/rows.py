"""What every method takes and returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from textclust.affinity import Constraints, row_keys
from textclust.arrays import Bools, Floats, Ints, Keys, Matrix, Sparse, as_sparse, with_values
from textclust.errors import InputError
from textclust.weighting import tfidf


@dataclass(frozen=True)
class Rows:
    """Documents as non-negative `counts` of terms, as `vectors` in some space, or as both."""

    counts: Sparse | None = None
    vectors: Matrix | None = None

    @classmethod
    def of_matrix(cls, matrix: Matrix, as_counts: bool) -> "Rows":
        """A tidy copy of the caller's matrix. Vectors are dense unless most of their values are zero."""
        rows = sparse.csr_array(matrix, dtype=np.float32, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        if not np.abs(rows.data).max(initial=0) < 1e15:
            raise InputError("The matrix holds NaN, infinite or huge (1e15) values. Remove or rescale them.")
        if as_counts:
            return cls(counts=as_sparse(with_values(rows, np.maximum(rows.data, 0))))
        return cls(vectors=rows.toarray() if 4 * rows.nnz > np.prod(rows.shape, dtype=float) else as_sparse(rows))

    @property
    def identity(self) -> Matrix:
        """The view that decides whether two documents are the same."""
        return self.vectors if self.counts is None else self.counts

    def __len__(self) -> int:
        return int(self.identity.shape[0])

    def keys(self) -> Keys:
        return row_keys(self.identity)

    def distinct(self) -> tuple["Rows", Ints, Ints]:
        """Each row once, by ascending key; the first given row of each; and the place of every given row."""
        _, first, row_of = np.unique(self.keys(), return_index=True, return_inverse=True)
        return self.take(first), first, row_of

    def take(self, index: Ints | slice) -> "Rows":
        return Rows(
            counts=None if self.counts is None else self.counts[index],
            vectors=None if self.vectors is None else self.vectors[index],
        )

    def slices(self, n_clusters: int) -> list[slice]:
        """Consecutive rows, few enough that their scores for every cluster take little memory."""
        height = min(5000, max(200, 1_000_000 // n_clusters))
        return [slice(first, first + height) for first in range(0, max(len(self), 1), height)]

    def blocks(self, n_clusters: int) -> list["Rows"]:
        slices = self.slices(n_clusters)
        return [self] if len(slices) == 1 else [self.take(block) for block in slices]

    def points(self) -> Matrix:
        """The one view for methods that measure distances: the vectors, or else TF-IDF."""
        return tfidf(self.counts) if self.vectors is None else self.vectors


def looks_like_counts(matrix: Matrix) -> bool:
    """Counts and weights of terms are never negative, and mostly zero. Measurements, such as Iris, are not."""
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    return bool((values >= 0).all() and 2 * np.count_nonzero(values) <= np.prod(matrix.shape, dtype=float))


@dataclass(frozen=True)
class Task:
    """One clustering problem. Its rows are distinct and in the order of their keys, which is a random one."""

    rows: Rows
    n_clusters: int | tuple[int, ...] | None  # several counts, ascending, are nested levels; None is to be chosen
    constraints: Constraints | None = None
    n_members: int | None = None
    select: bool = False  # keep one member of each group of similar ones
    seed: int = 0
    threads: int = 1
    copies: Floats | None = None  # how many rows of the input each row stands for
    word_columns: Bools | None = None  # False for a column that is derived from others, such as a part of a word

    @property
    def k(self) -> int:
        """The count, once it is settled to be a single one."""
        assert self.n_clusters is not None
        assert not isinstance(self.n_clusters, tuple)
        return self.n_clusters

    @property
    def is_few_repeated_rows(self) -> bool:
        """Whether the input is a short list of stock texts: too few to find topics among, and each one a topic."""
        return self.copies is not None and len(self.rows) <= 12 and bool(np.median(self.copies) >= 10)


@dataclass(frozen=True)
class Outcome:
    """One level of clusters: labels from 0, and whatever else the method can tell about them."""

    labels: Ints
    exemplars: Ints | None = None  # rows, in no particular order
    members: Ints | None = None  # the base clusterings, members by rows
    kept: Ints | None = None  # the positions of the members that were used
    witnesses: Ints | None = None  # the sequential members that ran without knowing any other's result
    embedding: Floats | None = None
    diagnostics: dict[str, Any] = field(default_factory=dict)
    quality: Floats | None = None  # of each cluster
    strayed: Bools | None = None  # for each cluster, whether it bears a known label but holds mostly something else

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1
