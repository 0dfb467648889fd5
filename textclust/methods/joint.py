"""Words and sentence embeddings together."""

import numpy as np

from textclust.arrays import Floats, Ints, cluster_sums, squared_lengths, unit_rows
from textclust.ensemble.refinement import SIZE_PRIOR, keep_clusters
from textclust.methods.rows import Task
from textclust.methods.rule import SHARPNESS, TermRule

_DIMENSIONS = 128  # k-means is faster on these than on all, and no worse
_ROUNDS = 6  # all rows move at once, which settles more slowly than moving one at a time
_TEMPER = 0.09  # the dimensions of an embedding are far from independent witnesses


def main_directions(embeddings: Floats) -> Floats:
    """Unit rows in the leading principal components."""
    centred = embeddings - embeddings.mean(axis=0)
    return unit_rows(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_DIMENSIONS:])


def refine_jointly(task: Task, labels: Ints) -> Ints:
    """Reassign by the sum of both views' log-likelihoods.

    Each view counts as much as it separates the clusters, so a model that is weak on this corpus has little say.
    """
    assert task.rows.vectors is not None
    counts, points, k = task.rows.counts, main_directions(task.rows.vectors), int(labels.max()) + 1
    for _ in range(_ROUNDS):
        words = TermRule.fit(counts, labels, k).scores(counts, labels) + SIZE_PRIOR * np.log(np.bincount(labels))
        scores = SHARPNESS * words - _TEMPER / 2 * _whitened_distances(points, labels, k)
        moved = scores.argmax(axis=1) if task.constraints is None else task.constraints.assign(scores)
        labels = keep_clusters(labels, moved)
    return labels


def _whitened_distances(points: Floats, labels: Ints, k: int) -> Floats:
    """Squared Mahalanobis distances to the centroids, under one shrunk covariance. A row is left out of its own."""
    sizes = np.bincount(labels).astype(np.float32)
    means = cluster_sums(points, labels, k) / sizes[:, None]
    residuals = points - means[labels]
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(labels))
    whiten = axes / np.sqrt((variances.clip(0) + variances.mean()) / 2 + 1e-9)
    points, means = points @ whiten, means @ whiten
    distances = squared_lengths(points)[:, None] - 2 * points @ means.T + squared_lengths(means)
    distances[np.arange(len(labels)), labels] *= (sizes / np.maximum(sizes - 1, 1))[labels] ** 2
    return np.asarray(distances * sizes / (sizes + 1))
