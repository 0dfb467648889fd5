"""Array types and row operations that work alike on dense and sparse matrices."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Keys: TypeAlias = NDArray[np.uint64]
Sparse: TypeAlias = sparse.csr_array
Matrix: TypeAlias = Floats | Sparse


def to_dense(matrix: Matrix) -> Floats:
    """The matrix as a numpy array."""
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())


def squared_lengths(matrix: Matrix) -> Floats:
    """The squared Euclidean length of each row."""
    if isinstance(matrix, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", matrix, matrix))
    return np.asarray(with_values(matrix, matrix.data**2).sum(axis=1))


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """A matrix with the same pattern and other values. The index arrays are shared."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def divide_rows(matrix: Matrix, divisors: Floats) -> Matrix:
    """Each row over its divisor. A row whose divisor is zero stays as it is."""
    divisors = np.where(divisors == 0, 1, divisors).astype(matrix.dtype)
    if isinstance(matrix, np.ndarray):
        return matrix / divisors[:, None]
    return with_values(matrix, matrix.data / np.repeat(divisors, np.diff(matrix.indptr)))


def unit_rows(matrix: Matrix) -> Matrix:
    """Each row scaled to length one."""
    return divide_rows(matrix, np.sqrt(squared_lengths(matrix)))


def cluster_sums(matrix: Matrix, labels: Ints, n_clusters: int, weights: Floats | None = None) -> Floats:
    """The (weighted) sum of the rows of each cluster, as a dense clusters-by-columns array."""
    n_rows = len(labels)
    values = np.ones(n_rows, matrix.dtype) if weights is None else weights.astype(matrix.dtype)
    index = np.arange(n_rows, dtype=np.int32)
    return to_dense(sparse.csr_array((values, (labels.astype(np.int32), index)), shape=(n_clusters, n_rows)) @ matrix)


def document_frequencies(matrix: Sparse) -> Ints:
    """The number of rows that use each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def as_sparse(matrix: Matrix) -> Sparse:
    """The one form that kernels are compiled for: float32 values and, where they fit, int32 indices."""
    rows = sparse.csr_array(matrix, dtype=np.float32)
    if max(rows.nnz, *rows.shape) < 2**31:
        rows.indices, rows.indptr = rows.indices.astype(np.int32, copy=False), rows.indptr.astype(np.int32, copy=False)
    return rows


def find_keys(ascending: Keys, keys: Keys) -> tuple[Ints, Bools]:
    """A position in `ascending` for each key, and whether the key is there."""
    places = np.searchsorted(ascending, keys).clip(max=len(ascending) - 1)
    return places, ascending[places] == keys
