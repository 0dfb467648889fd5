"""What the numbers say about each cluster: its exemplar, its typical documents and the ensemble's agreement."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Floats, Ints, Matrix, cluster_sums, squared_lengths, to_dense, unit_rows, with_values
from textclust.methods import Outcome
from textclust.methods.quality import cluster_agreement

N_TYPICAL = 5
_CANDIDATES = 30  # the most central documents, among which the typical ones are chosen
_TOO_ALIKE = 0.5  # a cosine; above it, two documents mostly quote each other, as the parts of one FAQ do
_LONG = 2  # times the median number of terms; such a document is near the centre merely by having more of its words
_SAME_PLACE = 0.02  # of the squared length: within about 8 degrees, where AP's choice is chance


@dataclass(frozen=True)
class Profiles:
    """One entry per cluster. Documents are positions among the clustered rows."""

    exemplars: list[int]
    typical: list[list[int]]
    agreement: Floats | None


def profile_clusters(points: Matrix, outcome: Outcome) -> Profiles:
    """`points` are the clustered rows at unit length."""
    labels, k, sizes = outcome.labels, outcome.n_clusters, np.bincount(outcome.labels)
    centroids = unit_rows(cluster_sums(points, labels, k))
    closeness = _closeness(points, centroids, labels)
    ranked: list[Ints] = np.split(np.lexsort((-closeness, labels)), np.cumsum(sizes)[:-1])
    if not isinstance(points, np.ndarray):
        lengths = np.diff(points.indptr)
        ranked = [_long_ones_last(rows, lengths[rows]) for rows in ranked]
    return Profiles(
        exemplars=[_exemplar(rows, outcome) for rows in ranked],
        typical=[_varied(points, rows[:_CANDIDATES]) for rows in ranked],
        agreement=None if outcome.members is None else cluster_agreement(labels, outcome.members[outcome.kept]),
    )


def _closeness(points: Matrix, centroids: Floats, labels: Ints) -> Floats:
    """The cosine between each row and its own centroid."""
    if isinstance(points, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", points, centroids[labels]))
    cells = np.repeat(labels.astype(np.int64) * points.shape[1], np.diff(points.indptr)) + points.indices
    return np.asarray(with_values(points, points.data * centroids.ravel().take(cells)).sum(axis=1))


def _long_ones_last(ranked: Ints, lengths: Ints) -> Ints:
    return ranked[np.argsort(lengths > _LONG * np.median(lengths), kind="stable")]


def _varied(points: Matrix, ranked: Ints) -> list[int]:
    """The first rows, passing over those that are much like an earlier one as long as there are others."""
    candidates = points[ranked]
    repeats = np.tril(to_dense(candidates @ candidates.T) > _TOO_ALIKE, -1).any(axis=1)
    return list(ranked[np.argsort(repeats, kind="stable")[:N_TYPICAL]].tolist())


def _exemplar(ranked: Ints, outcome: Outcome) -> int:
    """AP's exemplar or, of the rows that all but share its place in the embedding, the most typical."""
    found = ranked[np.isin(ranked, outcome.exemplars)] if outcome.exemplars is not None else ranked[:0]
    if len(found) and outcome.embedding is not None:
        place = outcome.embedding[found[0]]
        found = ranked[squared_lengths(outcome.embedding[ranked] - place) <= _SAME_PLACE * (place @ place)]
    return int(found[0] if len(found) else ranked[0])
