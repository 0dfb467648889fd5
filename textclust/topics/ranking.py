"""Which terms set each cluster apart."""

import numpy as np
from scipy import sparse

from textclust.arrays import Floats, Ints, Sparse, divide_rows, unit_rows, with_values

_CANDIDATES = 60
_DOCUMENTS = 12_000


def cluster_members(labels: Ints, n_clusters: int) -> list[Ints]:
    """The rows of each cluster, in order. Rows labelled -1 belong to none."""
    order = np.argsort(labels, kind="stable")
    return [*np.split(order, np.searchsorted(labels[order], np.arange(n_clusters)))[1:]]


def spread(rows: Ints, limit: int) -> Ints:
    """At most `limit` of the rows, evenly spaced."""
    return rows if len(rows) <= limit else rows[np.arange(limit) * len(rows) // limit]


def rank_terms(counts: Sparse, members: list[Ints]) -> list[list[tuple[int, float]]]:
    """For each cluster, its best terms with their scores, best first.

    A term scores by its share of the cluster's text, times the log of how much larger that is than its share elsewhere.
    """
    samples = [spread(rows, max(300, _DOCUMENTS // len(members))) for rows in members]
    sizes = np.array([len(rows) for rows in samples])
    rows = counts[np.concatenate(samples)].astype(np.float32, copy=False)
    rows.data[~(rows.data > 1e-12)] = 0  # what is left survives squaring, so the sums below share one pattern
    rows.eliminate_zeros()
    if not rows.nnz:
        return [[] for _ in members]
    starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    grouping = sparse.csr_array((np.ones(starts[-1], np.float32), np.arange(starts[-1], dtype=np.int32), starts))
    # Square roots and unit rows keep one long or repetitive document from speaking for its cluster.
    mass = grouping @ unit_rows(with_values(rows, np.sqrt(rows.data)))
    users = grouping @ with_values(rows, np.ones_like(rows.data))
    shares = divide_rows(mass, mass.sum(axis=1))
    # A document repeats the words of its topic, but has a byline or a signature only once. This runs from 1 to 2.
    repetition = (grouping @ with_values(rows, (rows.data > 1) + np.float32(1))).data / users.data
    scores = _scores(sparse.csr_array(shares), users, sizes) * repetition
    ranked = []
    for start, end in zip(mass.indptr[:-1], mass.indptr[1:], strict=True):
        terms, own = mass.indices[start:end], scores[start:end]
        best = np.arange(len(own)) if len(own) <= _CANDIDATES else np.argpartition(-own, _CANDIDATES)[:_CANDIDATES]
        best = best[np.lexsort((terms[best], -own[best]))]
        ranked.append(list(zip(terms[best].tolist(), own[best].tolist(), strict=True)))
    return ranked


def _scores(shares: Sparse, users: Sparse, sizes: Ints) -> Floats:
    """One score per stored entry. `users` counts the documents that use a term, and has the pattern of `shares`."""
    terms, lengths = shares.indices, np.diff(shares.indptr)
    weights = np.repeat(np.sqrt(sizes), lengths)
    weighted = shares.data * weights
    elsewhere = (np.bincount(terms, weighted)[terms] - weighted) / np.maximum(np.sqrt(sizes).sum() - weights, 1)
    # Smoothing by a typical term's share stops rare terms from winning on their ratio alone.
    typical = np.mean((with_values(shares, shares.data**2).sum(axis=1))[lengths > 0])
    lift = np.log((shares.data + 0.05 * typical) / (np.maximum(elsewhere, 0) + 0.05 * typical))
    rarity = np.log(1 + sizes.sum() / np.bincount(terms, users.data)[terms])
    support = (users.data - 0.9) / (users.data + 1)
    return np.asarray(shares.data**0.6 * lift * np.sqrt(np.minimum(rarity, 3)) * support)
