"""What the estimators on a sparse or dense matrix share."""

import warnings
from typing import Any, Literal, Self

from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from textclust.arrays import Ints
from textclust.estimators.parameters import RandomState, read_seed
from textclust.methods import Method, Outcome, Rows, Rule, Task, cluster_rows
from textclust.methods.rows import looks_like_counts
from textclust.model.guidance import Known, Links, known_names, read_constraints

Count = int | Literal["auto"]


class MatrixClusterer(ClusterMixin, BaseEstimator):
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
        constraints, names = read_constraints(X.shape[0], known, must_link, cannot_link)
        as_counts = self._reads_counts and looks_like_counts(X)
        rows, first, row_of = Rows.of_matrix(X, as_counts).distinct()
        task = Task(
            rows=rows,
            n_clusters=None if self.n_clusters == "auto" else self.n_clusters,
            constraints=constraints and constraints.merged(row_of, len(rows)),
            seed=read_seed(self.random_state),
        )
        clustering = cluster_rows(*self._plan(task))
        outcome = clustering.outcome

        self._rule, self.labels_ = Rule.fit(rows, rows.keys(), outcome.labels), outcome.labels[row_of]
        self.n_clusters_, self.k_choice_, self.structure_ = outcome.n_clusters, clustering.choice, clustering.structure
        self.diagnostics_ = clustering.diagnostics()
        self.violations_ = [] if constraints is None else constraints.violations(self.labels_)
        named = {} if constraints is None else known_names(constraints, names, self.labels_)
        self.cluster_names_ = [named.get(cluster) for cluster in range(self.n_clusters_)]
        self._keep(outcome, rows, first, row_of)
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

    def _keep(self, outcome: Outcome, rows: Rows, first: Ints, row_of: Ints) -> None:
        assert outcome.members is not None
        assert outcome.embedding is not None
        self.members_, self.kept_members_ = outcome.members[:, row_of], outcome.kept
        self.embedding_, self.anmi_ = outcome.embedding[row_of], self.diagnostics_["anmi"]
