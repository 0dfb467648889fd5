"""Where distances come from: rows of features, or a precomputed table."""

from collections.abc import Iterator
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from textclust.arrays import Floats, Ints, Keys, Matrix, Sparse, squared_lengths, with_values
from textclust.compiled import kernel

Blocks: TypeAlias = Iterator[tuple[slice, Floats]]

_BLOCK_ENTRIES = 2**18  # 2 MB in double precision


class Space(Protocol):
    """Points with a distance, never negative, from each point to each candidate exemplar."""

    def __len__(self) -> int: ...

    def keys(self) -> Keys:
        """A hash of each point, equal for copies."""

    def take(self, rows: Ints) -> "Space":
        """The space of some of the points."""

    def distances(self, candidates: Ints) -> Blocks:
        """Points-by-candidates distances, a block of points at a time."""

    def pool_distances(self, pools: Ints, weights: Floats, candidates: Ints) -> Blocks:
        """The same for the weighted mean distance from each pool's members, up to a constant per pool."""

    def exemplar_costs(self, labels: Ints, weights: Floats) -> Floats:
        """The weighted distance to each point from its whole cluster, up to a constant per cluster."""


class Vectors:
    """Rows of a matrix, at squared Euclidean distances."""

    def __init__(self, rows: Matrix) -> None:
        self._rows = rows
        self._lengths = squared_lengths(rows)

    def __len__(self) -> int:
        return len(self._lengths)

    def keys(self) -> Keys:
        return row_keys(self._rows)

    def take(self, rows: Ints) -> "Vectors":
        taken = self._rows[rows]
        if isinstance(taken, np.ndarray):
            taken -= taken.mean(axis=0)  # distances from dot products lose their digits far from the origin
        return Vectors(taken)

    def distances(self, candidates: Ints) -> Blocks:
        return self._distances_to(self._rows[candidates])

    def pool_distances(self, pools: Ints, weights: Floats, candidates: Ints) -> Blocks:
        return Vectors(_averager(pools, weights).astype(self._rows.dtype) @ self._rows)._distances_to(
            self._rows[candidates]
        )

    def _distances_to(self, targets: Matrix) -> Blocks:
        columns = -2 * targets.T if isinstance(targets, np.ndarray) else -2 * targets.T.tocsr()
        lengths = squared_lengths(targets)
        for block in _blocks(len(self), len(lengths)):
            distances = _product(self._rows[block], columns)
            distances += lengths
            distances += self._lengths[block, None]
            yield block, np.abs(distances, out=distances)  # rounding can take a zero below zero

    def exemplar_costs(self, labels: Ints, weights: Floats) -> Floats:
        rows, totals = self._rows, np.bincount(labels, weights)
        if isinstance(rows, np.ndarray):
            means = _averager(labels, weights).astype(rows.dtype) @ rows
            gaps = [squared_lengths(rows[block] - means[labels[block]]) for block in _blocks(len(rows), rows.shape[1])]
            return np.asarray(totals[labels] * np.concatenate(gaps))
        # Cluster sums only at the stored entries: a dense clusters-by-terms array could be huge.
        owner = np.repeat(np.arange(len(self)), np.diff(rows.indptr))
        _, cell = np.unique(labels[owner].astype(np.int64) * rows.shape[1] + rows.indices, return_inverse=True)
        sums = np.bincount(cell, rows.data * weights[owner])[cell]
        return np.asarray(totals[labels] * self._lengths - 2 * with_values(rows, rows.data * sums).sum(axis=1))


class Precomputed:
    """Some points of a square matrix of similarities, at distances `top - similarity`."""

    def __init__(self, similarities: Floats, top: float, rows: Ints | None = None) -> None:
        self._similarities = similarities
        self._top = top
        self._rows = np.arange(len(similarities)) if rows is None else rows

    def __len__(self) -> int:
        return len(self._rows)

    def keys(self) -> Keys:
        return (row_keys(self._similarities) + np.uint64(2) * row_keys(self._similarities.T))[self._rows]

    def take(self, rows: Ints) -> "Precomputed":
        return Precomputed(self._similarities, self._top, self._rows[rows])

    def distances(self, candidates: Ints) -> Blocks:
        for block in _blocks(len(self), len(candidates)):
            yield block, self._top - self._similarities[np.ix_(self._rows[block], self._rows[candidates])]

    def pool_distances(self, pools: Ints, weights: Floats, candidates: Ints) -> Blocks:
        averager = _averager(pools, weights)
        means = np.empty((averager.shape[0], len(candidates)))
        for block in _blocks(len(candidates), len(self)):
            columns = np.concatenate([distances for _, distances in self.distances(candidates[block])])
            columns[candidates[block], np.arange(columns.shape[1])] = 0
            means[:, block] = averager @ columns
        yield slice(None), means

    def exemplar_costs(self, labels: Ints, weights: Floats) -> Floats:
        costs = np.zeros(len(self))
        for members in np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1]):
            for block, distances in self.take(members).distances(np.arange(len(members))):
                np.fill_diagonal(distances[:, block], 0)
                costs[members] += weights[members[block]] @ distances
        return costs


def distance_matrix(space: Space) -> Floats:
    """All distances, candidate-major."""
    return gather(space.distances(np.arange(len(space))), len(space), np.float64)


def gather(blocks: Blocks, size: int, dtype: DTypeLike) -> Floats:
    """Blocks of distances as one square, candidate-major matrix."""
    matrix = np.empty((size, size), dtype)
    for block, distances in blocks:
        matrix[:, block] = distances.T
    return matrix


def nearest(space: Space, candidates: Ints) -> tuple[Ints, Floats]:
    """Each point's nearest candidate, as a position in `candidates`, and its distance. A candidate is its own."""
    labels, gaps = np.empty(len(space), np.intp), np.empty(len(space))
    for block, distances in space.distances(candidates):
        labels[block] = distances.argmin(axis=1)
        gaps[block] = distances[np.arange(len(distances)), labels[block]]
    labels[candidates], gaps[candidates] = np.arange(len(candidates)), 0
    return labels, gaps


def medoids(space: Space, labels: Ints, weights: Floats, prices: Floats) -> Ints:
    """The member of each cluster that is its cheapest exemplar; the first of those that tie up to rounding."""
    costs = space.exemplar_costs(labels, weights) + (prices - prices.min())
    lowest = np.full(labels.max() + 1, np.inf)
    np.minimum.at(lowest, labels, costs)
    tied = np.flatnonzero(costs <= (lowest + 1e-10 * np.abs(lowest))[labels])
    return tied[np.unique(labels[tied], return_index=True)[1]]


def row_keys(matrix: Matrix) -> Keys:
    """A 64-bit hash of each row's values, the same for any storage format and precision.

    Saved models store these keys, so the function is part of the model format.
    """
    salts = _scrambled(np.arange(1.0, matrix.shape[1] + 1), np.array([0xBF58476D1CE4E5B9], np.uint64))
    salts = (salts ^ salts >> np.uint64(31)) * np.uint64(0x94D049BB133111EB) | np.uint64(1)
    if isinstance(matrix, np.ndarray):
        blocks = _blocks(len(matrix), matrix.shape[1])
        return np.concatenate([_scrambled(matrix[block], salts).sum(axis=1) for block in blocks])
    running = np.zeros(len(matrix.data) + 1, np.uint64)
    for block in _blocks(len(matrix.data), 8):  # each entry passes through several arrays, which should stay cached
        running[1:][block] = _scrambled(matrix.data[block], salts.take(matrix.indices[block]))
    np.cumsum(running, out=running)
    return np.asarray(np.diff(running[matrix.indptr]), np.uint64)


def _scrambled(values: Floats, salts: Keys) -> Keys:
    """Well-mixed bits for each value in its column. Zero stays zero, so it need not be stored."""
    bits = np.add(values, 0.0, dtype=np.float64).view(np.uint64)  # the addition turns -0.0 into 0.0
    for factor in (salts, np.uint64(0x9E3779B97F4A7C15)):
        bits ^= bits >> np.uint64(32)
        bits *= factor
    return bits


def _averager(labels: Ints, weights: Floats) -> Sparse:
    """The matrix that turns rows into the weighted means of their clusters."""
    shares = weights / np.bincount(labels, weights)[labels]
    return sparse.csr_array((shares, (labels.astype(np.int32), np.arange(len(labels), dtype=np.int32))))


def _product(left: Matrix, right: Matrix) -> Floats:
    if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
        return left @ right
    # Several times faster than scipy, which would build this nearly full result as a sparse matrix.
    product = np.zeros((left.shape[0], right.shape[1]), left.dtype)
    _add_product(left.indptr, left.indices, left.data, right.indptr, right.indices, right.data, product)
    return product


@kernel
def _add_product(
    starts: Ints, terms: Ints, values: Floats, right_starts: Ints, columns: Ints, right_values: Floats, product: Floats
) -> None:
    for row in range(len(product)):
        for entry in range(starts[row], starts[row + 1]):
            term, value = terms[entry], values[entry]
            for other in range(np.uint64(right_starts[term]), np.uint64(right_starts[term + 1])):
                product[row, np.uint32(columns[other])] += value * right_values[other]  # unsigned: no wrap-around test


def _blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Ranges of rows that fit the processor's cache, yet are tall enough for fast matrix products."""
    height = max(256, _BLOCK_ENTRIES // max(n_columns, 1))
    return (slice(start, start + height) for start in range(0, n_rows, height))
