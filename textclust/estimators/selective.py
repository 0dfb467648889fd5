"""The selective ensemble as a scikit-learn estimator on any matrix."""

from dataclasses import replace
from functools import partial
from typing import Literal

from textclust.errors import InputError, check_whole
from textclust.estimators.matrix_clusterer import Count, MatrixClusterer
from textclust.estimators.parameters import RandomState
from textclust.methods import Method, Task
from textclust.methods.clustering import MAX_MEMBERS
from textclust.methods.selective import selective
from textclust.parallel import count_threads


class SelectiveEnsemble(MatrixClusterer):
    """Run k-means many times, keep one of each group of similar runs, and find the clusters that these agree on.

    The runs are called members. See docs/methods.md.

    Parameters
    ----------
    n_clusters, n_members, random_state, n_jobs
        As for `APCESA`.
    n_selected : int or None
        How many members to keep if they fall into no clear number of groups. By default half.
    kmeans : "sequential" or "lloyd"
        Move one row at a time, as `APCESA` does, or all at once, as ordinary k-means does.

    Attributes
    ----------
    Those of `APCESA`, without `cluster_centers_indices_`.

    Examples
    --------
    >>> counts = [[3, 1, 0, 0], [2, 2, 0, 0], [0, 0, 1, 4], [0, 0, 2, 3]]  # four documents, four terms
    >>> labels = SelectiveEnsemble(n_clusters=2).fit_predict(counts)
    >>> (labels == labels[0]).tolist()  # which share the first one's cluster
    [True, True, False, False]
    """

    def __init__(
        self,
        n_clusters: Count = "auto",
        *,
        n_members: int | None = None,
        n_selected: int | None = None,
        kmeans: Literal["sequential", "lloyd"] = "sequential",
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_members = n_members
        self.n_selected = n_selected
        self.kmeans = kmeans
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _plan(self, task: Task) -> tuple[Task, Method]:
        if self.kmeans not in ("sequential", "lloyd"):
            raise InputError(f"kmeans must be 'sequential' or 'lloyd', not {self.kmeans!r}.")
        if self.n_selected is not None:
            check_whole("n_selected", self.n_selected, 1, MAX_MEMBERS)
        method = partial(selective, sequential=self.kmeans == "sequential", n_selected=self.n_selected)
        return replace(task, n_members=self.n_members, threads=count_threads(self.n_jobs)), method
