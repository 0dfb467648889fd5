"""Polishing a clustering on the terms that it shows to be topical."""

import numpy as np

from textclust.arrays import Ints, Sparse
from textclust.ensemble.sequential import Runs
from textclust.ensemble.units import Units
from textclust.weighting import level_masses, smoothing, topical_weights, weigh_terms

SIZE_PRIOR = 0.05  # doubtful documents lean to large clusters; more starves small topics of long texts
UNEQUAL_SIZE_PRIOR = 0.1  # for topics known to be unequal, or small ones would gather the large ones' strays
_KNOWN_SHARE = 0.03  # less than in the runs, since the clusters are formed by now


def refine(
    counts: Sparse, labels: Ints, n_clusters: int, units: Units, rounds: int = 3, size_prior: float = SIZE_PRIOR
) -> Ints:
    """Alternate between weighting the terms by the clusters and moving documents on the weighted terms."""
    for _ in range(rounds):
        rows = weigh_terms(counts, topical_weights(counts, labels, n_clusters))
        rows = units.merge(level_masses(rows, rows.data.sum() / len(labels)), n_clusters, known_share=_KNOWN_SHARE)
        runs = Runs(rows, units, [n_clusters], smoothing(rows.sum(axis=0), n_clusters), size_prior)
        start = np.empty((len(units), 1), np.int32)
        start[units.of_row, 0] = labels
        runs.place(start)
        runs.improve(2)
        labels = runs.labels[units.of_row, 0]
    return labels


def keep_clusters(labels: Ints, moved: Ints) -> Ints:
    """The `moved` labels, except that the rows of a cluster that would be left empty stay where they were."""
    while len(lost := np.setdiff1d(labels, moved)):
        moved = np.where(np.isin(labels, lost), labels, moved)
    return moved
