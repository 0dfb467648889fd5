"""Term weights for matrices of counts."""

import numpy as np

from textclust.arrays import (
    Floats,
    Ints,
    Sparse,
    cluster_sums,
    divide_rows,
    document_frequencies,
    unit_rows,
    with_values,
)


def inverse_frequencies(counts: Sparse) -> Floats:
    """Smoothed IDF, as scikit-learn defines it."""
    return np.asarray(_idf(counts.shape[0], document_frequencies(counts)), np.float32)


def _idf(n_documents: int, frequencies: Floats | Ints) -> Floats:
    return np.asarray(np.log((1 + n_documents) / (1 + frequencies)) + 1)


def tfidf(counts: Sparse, idf: Floats | None = None, sublinear: bool = True) -> Sparse:
    """Unit rows of TF-IDF. Sublinear TF is `1 + log(count)`, and the count itself below one."""
    idf = inverse_frequencies(counts) if idf is None else idf
    values = np.minimum(counts.data, 1) + np.log(np.maximum(counts.data, 1)) if sublinear else counts.data
    return unit_rows(with_values(counts, values * idf.take(counts.indices)))


def shares(rows: Sparse) -> Sparse:
    """Each row scaled to sum to one."""
    return divide_rows(rows, rows.sum(axis=1))


def topical_weights(counts: Sparse, labels: Ints, n_clusters: int) -> Floats:
    """How much seeing each term says about a document's cluster."""
    return weights_of_uses(cluster_sums(presence(counts), labels, n_clusters), len(labels))


def presence(counts: Sparse) -> Sparse:
    return with_values(counts, np.ones_like(counts.data))


def weights_of_uses(uses: Floats, n_documents: int) -> Floats:
    """The divergence of p(cluster | term) from p(cluster), from how many documents of each cluster use each term.

    Two imaginary documents spread like the corpus keep rare terms modest, as does the division by the root of IDF.
    """
    prior = ((uses.sum(axis=1) + 1e-3) / (uses.sum() + 1e-3 * len(uses)))[:, None]
    frequencies = uses.sum(axis=0)
    posterior = (uses + 2 * prior) / (frequencies + 2)
    divergence = np.einsum("ct,ct->t", posterior, np.log(posterior / prior))
    return np.asarray(np.maximum(divergence, 1e-4) / np.sqrt(_idf(n_documents, frequencies)), np.float32)


def weigh_terms(counts: Sparse, weights: Floats) -> Sparse:
    """Damped counts times a weight per term."""
    root = np.sqrt(counts.data)
    return with_values(counts, root * np.sqrt(root) * weights.take(counts.indices))


def level_masses(rows: Sparse, typical_mass: float) -> Sparse:
    """Rows that sum to about one: a document with more topical words counts for a little more."""
    return divide_rows(rows, rows.sum(axis=1) ** 0.75 * typical_mass**0.25)


def smoothing(term_totals: Floats, n_clusters: int) -> Floats:
    """Pseudo-counts for each term in each cluster: a quarter of an even share, of the term and of the average term."""
    return np.asarray(np.maximum(0.25 * (term_totals + term_totals.mean()) / n_clusters, 1e-12), np.float32)


def without_traces(rows: Sparse, share: float) -> Sparse:
    """Drop the entries that are below both the row's mean and this share of its sum. Long texts shrink most."""
    lengths = np.diff(rows.indptr)
    floors = rows.sum(axis=1) * np.minimum(share, 0.99 / np.maximum(lengths, 1))
    kept = np.flatnonzero(rows.data >= np.repeat(floors.astype(np.float32), lengths))
    starts = np.searchsorted(kept, rows.indptr).astype(rows.indptr.dtype)
    return type(rows)((rows.data.take(kept), rows.indices.take(kept), starts), shape=rows.shape)
