"""The consensus of base clusterings that the user brings."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from textclust.affinity import row_keys
from textclust.arrays import Ints
from textclust.ensemble import select_members
from textclust.errors import InputError, check_whole
from textclust.methods import Outcome, Rows, Task, apcesa, check_task, cluster_rows
from textclust.methods.clustering import MAX_CLUSTERS, number_by_size
from textclust.scores import label_key, tidy_label


def consensus(clusterings: Iterable[Iterable[Any]], n_clusters: int, *, select: bool = False, seed: int = 0) -> Ints:
    """Exactly `n_clusters` clusters that the clusterings agree on, by APCESA's steps after the k-means runs.

    Each clustering has one label of any kind per item, and any number of clusters. None, NaN and -1 mean that it
    leaves the item out. `select` first keeps one of each group of similar clusterings.

    Examples
    --------
    >>> clusterings = [["a", "a", "a", "b", "b"], [0, 0, 1, 1, 1], [5, 5, 5, 7, None]]
    >>> consensus(clusterings, n_clusters=2).tolist()
    [0, 0, 0, 1, 1]
    """
    if hasattr(type(clusterings), "columns"):  # a data frame, with a clustering in each column
        clusterings = [clusterings[name] for name in clusterings.columns]  # type: ignore[index, attr-defined]
    numbered = [_number(labels) for labels in clusterings]
    if not numbered or len({len(labels) for labels in numbered}) > 1 or not len(numbered[0]):
        lengths = sorted({len(labels) for labels in numbered})
        raise InputError(f"Give one or more clusterings with a label for each item. Their lengths are {lengths}.")
    members = np.array(numbered)
    check_whole("The number of clusters", n_clusters, 1, min(MAX_CLUSTERS, members.shape[1]))
    check_task(n_clusters, None, seed)
    if members.max() < 0:
        raise InputError("Every label is missing or -1, so there is nothing to agree on.")
    if select:
        members = members[select_members(members, seed=seed)]
    _, first, kinds = np.unique(row_keys(members.T), return_index=True, return_inverse=True)
    if len(first) < n_clusters:  # no clustering tells the others apart, so as few items as possible leave their kind
        kinds[np.setdiff1d(np.arange(len(kinds)), first)[: n_clusters - len(first)]] = range(len(first), n_clusters)
        members = kinds[None]

    def method(task: Task) -> Outcome:
        return apcesa.consensus(np.asarray(task.rows.vectors).T.astype(np.int32), n_clusters, seed=seed)

    rows, _, row_of = Rows(vectors=members.T.astype(float)).distinct()
    labels = cluster_rows(Task(rows, n_clusters, seed=seed), method).outcome.labels
    return number_by_size(labels, np.bincount(row_of))[row_of]


def _number(labels: Iterable[Any]) -> Ints:
    """Labels from 0, in an order that does not depend on that of the items, and -1 where there is none."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError("Give a list of clusterings, each a list of labels.")
    keys = ["-1" if (label := tidy_label(value)) is None else label_key(label) for value in labels]
    numbers = {key: number for number, key in enumerate(sorted(set(keys) - {"-1"}))}
    return np.array([numbers.get(key, -1) for key in keys], np.int32)
