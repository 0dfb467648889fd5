"""What the numbers say about each cluster: its exemplar, typical documents, cohesion and the ensemble's agreement."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Floats, Ints, Matrix, cluster_sums, squared_lengths, unit_rows, with_values
from textclust.methods import Clustering, Outcome

N_TYPICAL = 5


@dataclass(frozen=True)
class Profiles:
    """One entry per cluster. Documents are positions among the distinct rows."""

    exemplars: list[int]
    typical: list[list[int]]
    cohesion: Floats
    agreement: Floats | None
    similarity: Floats  # the cosine between centroids


def profile_clusters(clustering: Clustering) -> Profiles:
    outcome, sizes = clustering.outcome, clustering.rule.sizes
    labels, k = outcome.labels, len(sizes)
    points = unit_rows(clustering.rows.points())
    centroids = unit_rows(cluster_sums(points, labels, k))
    closeness = _closeness(points, centroids, labels)
    ranked = np.split(np.lexsort((-closeness, labels)), np.cumsum(sizes)[:-1])
    return Profiles(
        exemplars=[_exemplar(rows, outcome) for rows in ranked],
        typical=[rows[:N_TYPICAL].tolist() for rows in ranked],
        cohesion=(np.bincount(labels, closeness) / sizes).clip(0, 1),
        agreement=None if outcome.members is None else _agreement(labels, sizes, outcome.members[outcome.kept]),
        similarity=centroids @ centroids.T,
    )


def _closeness(points: Matrix, centroids: Floats, labels: Ints) -> Floats:
    """The cosine between each row and its own centroid."""
    if isinstance(points, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", points, centroids[labels]))
    cells = np.repeat(labels.astype(np.int64) * points.shape[1], np.diff(points.indptr)) + points.indices
    return np.asarray(with_values(points, points.data * centroids.ravel().take(cells)).sum(axis=1))


def _exemplar(ranked: Ints, outcome: Outcome) -> int:
    """AP's exemplar or, of the rows that all but share its place in the embedding, the most typical."""
    found = ranked[np.isin(ranked, outcome.exemplars)] if outcome.exemplars is not None else ranked[:0]
    if len(found) and outcome.embedding is not None:
        place = outcome.embedding[found[0]]
        found = ranked[squared_lengths(outcome.embedding[ranked] - place) <= 0.02 * (place @ place)]
    return int(found[0] if len(found) else ranked[0])


def _agreement(labels: Ints, sizes: Ints, members: Ints) -> Floats:
    """Of the documents that a member puts with one of the cluster's, the share that are in the cluster too."""
    together = np.zeros(len(sizes))
    for member in members:
        width = int(member.max()) + 1
        shared = np.bincount(labels.astype(np.int64) * width + member, minlength=len(sizes) * width)
        shared = shared.reshape(len(sizes), width)
        together += (shared * (shared / shared.sum(axis=0).clip(1))).sum(axis=1)
    return np.asarray(together / len(members) / sizes)
