"""Checking the caller's rows, and merging equal ones into weighted points."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textclust.affinity.constraints import Constraints
from textclust.affinity.spaces import Precomputed, Space, Vectors
from textclust.arrays import Floats, Ints, Matrix
from textclust.errors import InputError


@dataclass(frozen=True, eq=False)
class Points:
    """Distinct rows in order of their hashes, which makes every later step independent of row order."""

    space: Space
    weights: Floats
    prices: Floats  # of becoming an exemplar: the negated preference
    constraints: Constraints | None
    rows: Ints  # a row for each point
    inverse: Ints  # the point of each row; -1 for an unconstrained row without weight

    def units(self) -> Ints:
        """A number from 0 for each point, shared within a must-link group."""
        own = np.arange(len(self.space))
        if self.constraints is None:
            return own
        groups = self.constraints.groups
        return np.unique(np.where(groups >= 0, len(own) + groups, own), return_inverse=True)[1]

    def has_stray_copies(self) -> bool:
        """Whether this is plain data in which a rare row occurs twice.

        Such twins do AP no harm, and left unmerged they give the textbook's result, as on Iris.
        """
        if self.constraints is not None or self.inverse.min() < 0:
            return False
        copies = np.bincount(self.inverse)
        return copies.max() == 2 and (copies == 2).mean() <= 0.02 and np.array_equal(copies, self.weights)

    def check_count(self, n_clusters: int) -> None:
        n_units = int(self.units().max()) + 1
        if n_clusters > n_units:
            joined = " once must-linked rows are joined" if n_units < len(self.space) else ""
            raise InputError(
                f"Cannot make {n_clusters} clusters from {n_units} distinct rows{joined}. Ask for at most {n_units}."
            )


def read_space(matrix: Matrix, precomputed: bool) -> tuple[Space, float]:
    """The rows as a space, and the similarity that distance zero stands for. The matrix is never changed."""
    dtype = np.float32 if matrix.dtype == np.float32 else np.float64
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"Clustering needs a matrix with at least one row and column, not shape {matrix.shape}.")
    if sparse.issparse(matrix):
        rows = sparse.csr_array(matrix, dtype=dtype, copy=True)
        rows.sum_duplicates()
        values = rows.data
    else:
        rows = values = np.asarray(matrix, dtype)
    largest = np.maximum(values.max(initial=0), -values.min(initial=0))
    if not float(largest) < 1e100:
        raise InputError("The matrix holds NaN, infinite or huge (1e100) values. Remove or replace them.")
    if not precomputed:
        return Vectors(rows if 1e-10 < largest < 1e10 else rows.astype(np.float64)), 0.0
    if not isinstance(rows, np.ndarray) or rows.shape[0] != rows.shape[1]:
        raise InputError(f"The matrix of similarities must be a square array, and dense. Got shape {rows.shape}.")
    top = float(rows.max())
    return Precomputed(rows, top), top


def read_points(
    space: Space, weights: Floats | None, prices: Floats | None, constraints: Constraints | None, bind_copies: bool
) -> Points:
    """Merge equal rows: their weights add up, and the cheapest stands for them.

    Unless `bind_copies` is set, equal rows of different groups stay apart: different documents can share an embedding.
    """
    n_rows = len(space)
    weights = _per_row(1.0 if weights is None else weights, n_rows, "weights")
    prices = _per_row(0.0 if prices is None else prices, n_rows, "preference")
    if weights.min() < 0 or weights.max() == 0:
        raise InputError("The weights must not be negative, nor all zero.")
    if constraints is not None and len(constraints.groups) != n_rows:
        raise InputError(f"The constraints are for {len(constraints.groups)} rows, but the matrix has {n_rows}.")
    groups = np.full(n_rows, -1) if constraints is None else constraints.groups

    keys = space.keys() if bind_copies else space.keys() + (groups + 1).astype(np.uint64)
    order = np.flatnonzero((weights > 0) | (groups >= 0))
    order = order[np.lexsort((prices[order], keys[order]))]
    starts = np.concatenate([[True], np.diff(keys[order]) != 0])
    rows, inverse = order[starts], np.full(n_rows, -1)
    inverse[order] = np.cumsum(starts) - 1
    totals = np.bincount(inverse[order], weights[order]).astype(np.float64)
    totals[totals == 0] = 1e-9 * totals[totals > 0].min()  # a constrained row takes part even without weight
    merged = constraints.merged(inverse, len(rows)) if constraints is not None and groups.max() >= 0 else None
    return Points(space.take(rows), totals, prices[rows], merged, rows, inverse)


def _per_row(values: float | Floats, n_rows: int, name: str) -> Floats:
    array = np.asarray(values, np.float64)
    if array.shape not in ((), (1,), (n_rows,)) or not np.isfinite(array).all():
        raise InputError(f"The {name} must be finite: one number, or one for each of the {n_rows} rows.")
    return np.broadcast_to(array, n_rows)
