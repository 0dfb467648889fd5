"""What happens around every method: order and merge the rows, settle k, honour constraints, learn the rule."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from textclust.arrays import Ints
from textclust.ensemble import Units, fill_empty_clusters
from textclust.errors import InputError, check_whole
from textclust.methods.apcesa import PAPER, apcesa
from textclust.methods.choice import Choice, choose_k
from textclust.methods.plain import ap, ap_kmeans, kmeans
from textclust.methods.rows import Outcome, Rows, Task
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


@dataclass(frozen=True)
class Clustering:
    """The result on the distinct `rows`. Given row i is a copy of `inverse[i]`; `first` leads back to a given row."""

    rows: Rows
    first: Ints
    inverse: Ints
    outcome: Outcome
    rule: Rule
    choice: Choice | None

    @property
    def labels(self) -> Ints:
        return self.outcome.labels[self.inverse]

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


def cluster_rows(task: Task, method: Method, count_copies: bool = False) -> Clustering:
    """Run a method on rows in any order, with any copies. Clusters are numbered from the largest.

    Their size is the number of distinct rows or, with `count_copies`, of all rows.
    """
    check_task(task.n_clusters, task.n_members, task.seed)
    keys, first, inverse = np.unique(task.rows.keys(), return_index=True, return_inverse=True)
    constraints = None if task.constraints is None else task.constraints.merged(inverse, len(keys))
    task = replace(task, rows=task.rows.take(first), constraints=constraints)
    _check_count(task)
    with threadpool_limits(1, "blas"):  # rounding would otherwise depend on the number of cores
        choice = None
        if task.n_clusters is None and method not in _FIND_THEIR_OWN_COUNT:
            with stage("choosing k"):
                choice = choose_k(task)
            task = replace(task, n_clusters=choice.chosen)
        outcome = method(task)
    labels = fill_empty_clusters(outcome.labels, task.n_clusters or 1)
    if constraints is not None and constraints.violations(labels):
        rule = Rule.fit(task.rows, keys, labels)
        scores = np.vstack([rule.judge(block)[1] for block in task.rows.blocks(len(rule.sizes))])
        scores[np.arange(len(labels)), labels] += 1  # only constrained rows should move
        labels = constraints.assign(scores)
    labels = _number_by_size(labels, np.bincount(inverse) if count_copies else None)
    return Clustering(
        task.rows, first, inverse, replace(outcome, labels=labels), Rule.fit(task.rows, keys, labels), choice
    )


def _check_count(task: Task) -> None:
    k, n_rows = task.n_clusters, len(task.rows)
    if k is None:
        return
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


def _number_by_size(labels: Ints, weights: Ints | None) -> Ints:
    _, first, labels = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.lexsort((first, -np.bincount(labels, weights))))[labels].astype(np.int32)
