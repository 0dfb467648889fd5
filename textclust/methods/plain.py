"""The methods without an ensemble: AP, F-AP, AP then k-means, and k-means."""

from dataclasses import replace
from typing import Any

from textclust.affinity import Exemplars, find_exemplars, row_keys
from textclust.arrays import to_dense
from textclust.ensemble import lloyd
from textclust.methods.rows import Outcome, Task
from textclust.progress import stage


def ap(task: Task, fast: bool = False) -> Outcome:
    """Affinity propagation on the documents themselves. Without a number of clusters it finds its own."""
    points = task.rows.points()
    with stage("affinity propagation"):
        found = find_exemplars(
            points,
            None if task.n_clusters is None else min(task.k, len(set(row_keys(points).tolist()))),
            constraints=task.constraints,
            fast=fast,
            damping=0.9,  # texts are all nearly equally far apart, which makes less damped messages swing
            seed=task.seed,
            shortcuts=True,
        )
    return Outcome(found.labels, found.exemplars, diagnostics=describe_run(found))


def ap_kmeans(task: Task) -> Outcome:
    """AP gives a coarse clustering, and its exemplars start one k-means run."""
    coarse, points = ap(task), task.rows.points()
    centres = to_dense(points[coarse.exemplars])
    with stage("k-means"):
        return replace(coarse, labels=lloyd(points, len(centres), task.seed, centres))


def kmeans(task: Task) -> Outcome:
    """The baseline: the best of ten runs of Lloyd's k-means."""
    with stage("k-means"):
        return Outcome(lloyd(task.rows.points(), task.k, task.seed, n_starts=task.n_members or 10))


def describe_run(found: Exemplars) -> dict[str, Any]:
    names = ("preference", "runs", "rounds", "converged", "repaired", "pooled", "n_points")
    return {name: getattr(found, name) for name in names}
