"""The hypergraph of an ensemble, and the spectral embedding that comes from its small matrix."""

import numpy as np
from scipy import sparse

from textclust.arrays import Floats, Ints, Sparse, as_sparse, to_dense

_LARGEST_EXACT = 300
ITERATIONS = 6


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
    values, vectors = leading_eigenpairs(graph.T.tocsr() @ graph, n_vectors, seed)
    real = values > 1e-6 * values[0]
    scales = values[real] ** (power - 0.5)
    return graph @ (vectors[:, real] * scales).astype(np.float32), values[real]


def leading_eigenpairs(matrix: Sparse, count: int, seed: int = 0) -> tuple[Floats, Floats]:
    """The largest eigenvalues of a positive semi-definite matrix, in descending order, and their vectors.

    Large problems use block iteration. Unlike Lanczos it is sure to find repeated eigenvalues, which are the rule
    when members agree, and its work is matrix products, which stay fast for a thousand vectors.
    """
    size = matrix.shape[0]
    width = count + max(20, count // 2)
    if size <= max(_LARGEST_EXACT, 2 * width):
        values, vectors = np.linalg.eigh(to_dense(matrix).astype(np.float64))
    else:
        operator = to_dense(matrix) if matrix.nnz > size**2 / 20 else matrix
        # The first members' clusters are already near the answer. Noise brings in whatever they miss.
        basis = np.random.default_rng(seed).standard_normal((size, width), np.float32) * np.float32(0.3 / size**0.5)
        basis[:width] += np.eye(width, dtype=np.float32)
        for _ in range(ITERATIONS):
            basis = _orthonormal(operator @ (operator @ basis))
        values, rotation = np.linalg.eigh((basis.T @ (operator @ basis)).astype(np.float64))
        vectors = basis @ rotation.astype(np.float32)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def _orthonormal(block: Floats) -> Floats:
    """An orthonormal basis of the columns' span, through their Gram matrix, which is several times faster than QR."""
    precise = block.astype(np.float64)
    values, vectors = np.linalg.eigh(precise.T @ precise)
    spanned = values > 1e-13 * values[-1]
    return np.asarray(precise @ (vectors[:, spanned] / np.sqrt(values[spanned])), np.float32)
