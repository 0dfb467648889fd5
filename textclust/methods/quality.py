"""How far each cluster can be believed, judged without any labels but those that the user gave."""

from dataclasses import replace

import numpy as np

from textclust.arrays import Bools, Floats, Ints, cluster_sums, unit_rows
from textclust.ensemble import Units
from textclust.methods.families import first_members
from textclust.methods.rows import Outcome, Task

_WITNESSES = 6  # two of each family: cheap beside the methods that have no such runs of their own


def cluster_quality(task: Task, outcome: Outcome) -> Floats:
    """How much of each cluster independent runs find again: 0 is what random groups give, and 1 is all of it."""
    witnesses, labels = outcome.witnesses, outcome.labels
    if witnesses is None:
        units, rng = Units.of(len(labels), task.constraints), np.random.default_rng(task.seed)
        witnesses = first_members(replace(task, n_clusters=outcome.n_clusters), _WITNESSES, units, rng)
    shares = np.bincount(labels) / len(labels)
    return np.asarray((cluster_agreement(labels, witnesses) - shares) / (1 - shares).clip(1e-6)).clip(0, 1)


def cluster_agreement(labels: Ints, members: Ints) -> Floats:
    """Of the documents that a member puts with one of the cluster's, the share that are in the cluster too."""
    sizes = np.bincount(labels)
    together = np.zeros(len(sizes))
    for member in members:
        width = int(member.max()) + 1
        shared = np.bincount(labels.astype(np.int64) * width + member, minlength=len(sizes) * width)
        shared = shared.reshape(len(sizes), width)
        together += (shared * (shared / shared.sum(axis=0).clip(1))).sum(axis=1)
    return np.asarray(together / len(members) / sizes)


def strayed_clusters(task: Task, labels: Ints) -> Bools | None:
    """The clusters with a known label that have filled with something else.

    Either the label's documents are more like those that joined another cluster, or those that joined this one are
    more like another label's.
    """
    if task.constraints is None or not task.constraints.n_known:
        return None
    k, is_known, points = int(labels.max()) + 1, task.constraints.known >= 0, task.rows.points()
    if isinstance(points, np.ndarray):
        points = points - points.mean(axis=0)  # so that directions tell points apart
    known, joined = (unit_rows(cluster_sums(points, labels, k, weights=part * 1.0)) for part in (is_known, ~is_known))
    cosines = known @ joined.T
    is_outdone = cosines.diagonal() < np.maximum(cosines.max(axis=0), cosines.max(axis=1))
    n_known = np.bincount(labels, is_known)
    return np.asarray(is_outdone & (n_known > 0) & (2 * n_known < np.bincount(labels)))
