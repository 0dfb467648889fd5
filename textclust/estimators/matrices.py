"""The methods as scikit-learn estimators on any sparse or dense matrix."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self

from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from textclust.arrays import Ints
from textclust.errors import InputError, check_whole
from textclust.estimators.guidance import Known, Links, known_names, read_guidance
from textclust.estimators.parameters import RandomState, read_seed
from textclust.methods import METHODS, Clustering, Method, Rows, Task, cluster_rows
from textclust.methods.clustering import MAX_MEMBERS
from textclust.methods.rows import looks_like_counts
from textclust.methods.selective import selective
from textclust.parallel import count_threads
from textclust.topics.profiles import profile_clusters

Count = int | Literal["auto"]


class _MatrixClusterer(ClusterMixin, BaseEstimator):
    n_clusters: Count
    random_state: RandomState
    _reads_counts = True  # whether a matrix that looks like term counts is read as such

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(
        self, X: Any, y: object = None, *, known: Known = None, must_link: Links = None, cannot_link: Links = None
    ) -> Self:
        """Cluster the rows. `y` is ignored.

        `known` has a label per row (None, NaN or -1 where unknown). The links are pairs of row numbers.
        """
        X = validate_data(self, X, accept_sparse="csr")
        constraints, names = read_guidance(X.shape[0], known, must_link, cannot_link)
        as_counts = self._reads_counts and looks_like_counts(X)
        k = None if self.n_clusters == "auto" else self.n_clusters
        task = Task(Rows.of_matrix(X, as_counts), k, constraints, seed=read_seed(self.random_state))
        clustering = cluster_rows(*self._plan(task))

        self._rule, self.labels_, self.k_choice_ = clustering.rule, clustering.labels, clustering.choice
        self.n_clusters_, self.diagnostics_ = len(clustering.rule.sizes), clustering.diagnostics()
        self.violations_ = [] if constraints is None else constraints.violations(self.labels_)
        self.cluster_names_ = known_names(constraints, names, self.labels_)
        self._keep(clustering)
        if self.violations_:
            warnings.warn(f"{len(self.violations_)} constraints could not be honoured; see violations_.", stacklevel=2)
        return self

    def predict(self, X: Any) -> Ints:
        """The cluster of each row. A fitted row keeps its fitted label."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        return self._rule.predict(Rows.of_matrix(X, self._rule.terms is not None))

    def _plan(self, task: Task) -> tuple[Task, Method]:
        raise NotImplementedError

    def _keep(self, clustering: Clustering) -> None:
        outcome = clustering.outcome
        assert outcome.members is not None
        assert outcome.embedding is not None
        self.members_, self.kept_members_ = outcome.members[:, clustering.inverse], outcome.kept
        self.embedding_, self.anmi_ = outcome.embedding[clustering.inverse], self.diagnostics_["anmi"]


class APCESA(_MatrixClusterer):
    """Affinity propagation on the spectral embedding of an ensemble of k-means runs.

    A matrix that is mostly zeros and has no negative values is read as term counts or weights; any other as points.

    Parameters
    ----------
    n_clusters : int or "auto"
    n_members : int or None
        The number of k-means runs: by default 36, or 20 with `paper`.
    select : bool
        Keep one member of each group of similar ones, as `SelectiveEnsemble` does.
    paper : bool
        Run the published algorithm, step for step.
    random_state, n_jobs
        As in scikit-learn, except that `n_jobs=None` is all cores. The result does not depend on `n_jobs`.

    Attributes
    ----------
    labels_, n_clusters_, n_features_in_
    members_, kept_members_, anmi_
        The base clusterings (members by rows), the positions of those used, and their mean NMI with the result.
    embedding_, cluster_centers_indices_
        The spectral embedding, and each cluster's exemplar.
    k_choice_, diagnostics_
        The evidence for k if it was chosen, and how AP went.
    cluster_names_, violations_
        Each cluster's known label if it has one, and the constraints that could not be honoured.
    """

    def __init__(
        self,
        n_clusters: Count = "auto",
        *,
        n_members: int | None = None,
        select: bool = False,
        paper: bool = False,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_members = n_members
        self.select = select
        self.paper = paper
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _plan(self, task: Task) -> tuple[Task, Method]:
        task = replace(task, n_members=self.n_members, select=self.select, threads=count_threads(self.n_jobs))
        return task, METHODS["apcesa-paper" if self.paper else "apcesa"]

    def _keep(self, clustering: Clustering) -> None:
        super()._keep(clustering)
        self.cluster_centers_indices_ = clustering.first[profile_clusters(clustering).exemplars]


class SelectiveEnsemble(_MatrixClusterer):
    """Spectral clustering of the consensus of a few representative k-means runs.

    Parameters
    ----------
    n_clusters, n_members, random_state, n_jobs
        As for `APCESA`.
    n_selected : int or None
        How many members to keep where no eigengap stands out. By default half.
    kmeans : "sequential" or "lloyd"
        The default method's members, or the ordinary k-means of the patent.

    Attributes
    ----------
    Those of `APCESA`, without exemplars.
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


class APKMeans(_MatrixClusterer):
    """Affinity propagation, whose exemplars start one k-means run. Rows are points, at Euclidean distances.

    With `n_clusters="auto"` the count is AP's own. Besides `labels_` it has `cluster_centers_`, the means.
    """

    _reads_counts = False

    def __init__(self, n_clusters: Count = "auto", *, random_state: RandomState = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def _plan(self, task: Task) -> tuple[Task, Method]:
        return task, METHODS["ap-kmeans"]

    def _keep(self, clustering: Clustering) -> None:
        assert clustering.rule.vectors is not None
        self.cluster_centers_ = clustering.rule.vectors.centroids
