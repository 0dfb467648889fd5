"""The hypergraph of an ensemble, and the spectral embedding that comes from its small matrix."""

import numpy as np
from scipy import sparse

from textclust.arrays import Floats, Ints, Sparse, as_sparse, to_dense
from textclust.compiled import kernel

_LARGEST_EXACT = 300  # columns of H; beyond this, block iteration is faster than a full decomposition


def hypergraph(members: Ints, balanced: bool = False) -> Sparse:
    """H: a row per document and a column per base cluster. `balanced` divides a column by the root of its size.

    A member leaves out the documents that it labels -1.
    """
    n_rows, placed = members.shape[1], members.T >= 0
    offsets = np.cumsum([0, *(members.max(axis=1) + 1)])
    columns = (members.T + offsets[:-1])[placed]
    values = np.maximum(np.bincount(columns), 1).astype(np.float32) ** (-0.5 if balanced else 0.0)
    starts = np.concatenate([[0], placed.sum(axis=1).cumsum()])
    return as_sparse(sparse.csr_array((values[columns], columns, starts), shape=(n_rows, offsets[-1])))


def spectral_embedding(graph: Sparse, n_vectors: int, power: float = 0.0, seed: int = 0) -> tuple[Floats, Floats]:
    """The leading eigenvectors of H Hᵀ, each times its eigenvalue to the `power`, and the eigenvalues.

    That n by n matrix is never formed: if HᵀH v = μ v, then H v / √μ is its eigenvector for μ.
    Fewer vectors come back if the rank of H is lower.
    """
    n_rows, size = graph.shape
    if n_rows <= 2 * n_vectors < size:  # with k so close to n, that matrix is the smaller one
        values, vectors = _largest(to_dense(graph @ graph.T), n_vectors)
    else:
        values, vectors = _small_eigenpairs(graph, n_vectors, seed)
        vectors = graph @ (vectors / np.sqrt(values.clip(1e-6 * values[0]))).astype(np.float32)
    real = values > 1e-6 * values[0]
    return (vectors[:, real] * (values[real] ** power).astype(np.float32)).astype(np.float32, copy=False), values[real]


def _small_eigenpairs(graph: Sparse, count: int, seed: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues of HᵀH, in descending order, and their vectors.

    Large problems use block iteration. Unlike Lanczos it is sure to find repeated eigenvalues, which are the rule
    when members agree, and its work is matrix products, which stay fast for a thousand vectors.
    """
    size, width = graph.shape[1], (count + max(20, min(count // 2, 100)) + 8) // 16 * 16  # whole vector registers
    if size <= max(_LARGEST_EXACT, 2 * width):
        return _largest(to_dense(graph.T @ graph), count)

    def times(block: Floats) -> Floats:
        product = np.zeros(block.shape, np.float32)
        _add_product(graph.indptr, graph.indices, graph.data, np.ascontiguousarray(block), product)
        return product

    # The first members' clusters are already near the answer. Noise brings in whatever they miss.
    basis = np.random.default_rng(seed).standard_normal((size, width), np.float32) * np.float32(0.3 / size**0.5)
    basis[:width] += np.eye(width, dtype=np.float32)
    diagonal = np.bincount(graph.indices, graph.data**2)
    is_even = diagonal.max() < 10 * diagonal.min()  # otherwise two products in a row would drown small clusters
    for _ in range(4 if count <= 200 else 2):
        basis = _orthonormal(times(times(basis) if is_even else _orthonormal(times(basis))))
    values, rotation = _largest(basis.T @ times(basis), count)
    return values, basis @ rotation.astype(np.float32)


def _largest(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrix.astype(np.float64))
    return values[::-1][:count], vectors[:, ::-1][:, :count]


@kernel
def _add_product(starts: Ints, columns: Ints, values: Floats, block: Floats, product: Floats) -> None:
    """Add HᵀH times the block, one row of H at a time, so that nothing of length n is stored."""
    across = np.zeros(block.shape[1], np.float32)
    for row in range(len(starts) - 1):
        for j in range(len(across)):
            across[j] = 0
        for entry in range(starts[row], starts[row + 1]):
            column, value = np.uint32(columns[entry]), values[entry]
            for j in range(len(across)):
                across[j] += value * block[column, j]
        for entry in range(starts[row], starts[row + 1]):
            column, value = np.uint32(columns[entry]), values[entry]
            for j in range(len(across)):
                product[column, j] += value * across[j]


def _orthonormal(block: Floats) -> Floats:
    """An orthonormal basis of the columns' span, through their Gram matrix, which is several times faster than QR."""
    precise = block.astype(np.float64)
    values, vectors = np.linalg.eigh(precise.T @ precise)
    spanned = values > 1e-13 * values[-1]
    return np.asarray(precise @ (vectors[:, spanned] / np.sqrt(values[spanned])), np.float32)
