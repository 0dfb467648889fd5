"""What happens around every method: settle k, honour constraints, number the clusters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np
from threadpoolctl import threadpool_limits

from textclust.arrays import Ints
from textclust.ensemble import Units, fill_empty_clusters
from textclust.errors import InputError, check_whole
from textclust.methods.apcesa import PAPER, apcesa
from textclust.methods.choice import Choice, choose_k
from textclust.methods.plain import ap, ap_kmeans, kmeans
from textclust.methods.rows import Outcome, Task
from textclust.methods.rule import Rule
from textclust.methods.selective import selective
from textclust.progress import stage
from textclust.scores import anmi

MAX_CLUSTERS = 2000
MAX_MEMBERS = 1000

Method = Callable[[Task], Outcome]
METHODS: dict[str, Method] = {
    "apcesa": apcesa,
    "apcesa-paper": partial(apcesa, recipe=PAPER),
    "selective": selective,
    "ap": ap,
    "fast-ap": partial(ap, fast=True),
    "ap-kmeans": ap_kmeans,
    "kmeans": kmeans,
}
_FIND_THEIR_OWN_COUNT = {METHODS[name] for name in ("ap", "fast-ap", "ap-kmeans")}


Structure = Literal["clear", "weak", "none"]


@dataclass(frozen=True)
class Clustering:
    """Nested `levels`, coarsest first: each cluster lies wholly within one of the level before."""

    levels: list[Outcome]
    main: int = 0  # a position among the levels
    structure: Structure = "clear"
    choice: Choice | None = None

    @property
    def outcome(self) -> Outcome:
        """The main level."""
        return self.levels[self.main]

    def diagnostics(self) -> dict[str, Any]:
        """How the run went, as plain values."""
        outcome = self.outcome
        if outcome.members is None or outcome.kept is None:
            return outcome.diagnostics
        agreement = round(anmi(outcome.labels, outcome.members), 4)
        return {"members": len(outcome.members), "kept": outcome.kept.tolist(), "anmi": agreement} | outcome.diagnostics


def check_task(n_clusters: object, n_members: object, seed: object) -> None:
    """Refuse bad settings before any work is done."""
    if n_clusters is not None:
        check_whole("The number of clusters, unless it is 'auto',", n_clusters, 1, MAX_CLUSTERS)
    if n_members is not None:
        check_whole("The number of members", n_members, 1, MAX_MEMBERS)
    check_whole("The seed", seed, 0, 2**32 - 1)


def cluster_rows(task: Task, method: Method) -> Clustering:
    """Run a method on distinct rows, as `Rows.distinct` gives them. A level's clusters are numbered from the largest."""
    check_task(task.n_clusters, task.n_members, task.seed)
    constraints = task.constraints
    _check_count(task)
    with threadpool_limits(1, "blas"):  # rounding would otherwise depend on the number of cores
        choice = None
        if task.n_clusters is None and method not in _FIND_THEIR_OWN_COUNT:
            with stage("choosing k"):
                choice = choose_k(task)
            task = replace(task, n_clusters=choice.chosen)
        outcome = method(task)
    labels = fill_empty_clusters(outcome.labels, task.k if task.n_clusters else 1)
    if constraints is not None and constraints.violations(labels):
        rule = Rule.fit(task.rows, task.rows.keys(), labels)
        scores = np.vstack([rule.judge(block)[1] for block in task.rows.blocks(len(rule.sizes))])
        scores[np.arange(len(labels)), labels] += 1  # only constrained rows should move
        labels = constraints.assign(scores)
    return Clustering(levels=[replace(outcome, labels=number_by_size(labels))], choice=choice)


def _check_count(task: Task) -> None:
    if task.n_clusters is None:
        return
    k, n_rows = task.k, len(task.rows)
    if k > n_rows:
        raise InputError(f"Cannot make {k} clusters from {n_rows} distinct documents. Ask for at most {n_rows}.")
    if task.constraints is not None:
        if k < (n_known := task.constraints.n_known):
            raise InputError(f"{k} clusters cannot hold {n_known} known labels. Ask for at least {n_known}.")
        if k > (n_units := len(Units.of(n_rows, task.constraints))):
            raise InputError(
                f"Cannot make {k} clusters: known labels and must-links join the documents into {n_units} groups. "
                f"Ask for at most {n_units}."
            )


def number_by_size(labels: Ints, weights: Ints | None = None) -> Ints:
    """The labels from 0 for the largest cluster. Of equal ones, that of the earlier row comes first."""
    _, first, labels = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.lexsort((first, -np.bincount(labels, weights))))[labels].astype(np.int32)
