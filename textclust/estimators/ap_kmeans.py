"""AP then k-means as a scikit-learn estimator on any matrix."""

from textclust.arrays import Ints
from textclust.estimators.matrix_clusterer import Count, MatrixClusterer
from textclust.estimators.parameters import RandomState
from textclust.methods import METHODS, Method, Outcome, Rows, Task


class APKMeans(MatrixClusterer):
    """Affinity propagation, whose exemplars start one k-means run. Rows are points, at Euclidean distances.

    With `n_clusters="auto"` the count is AP's own. Besides `labels_` it has `cluster_centers_`, the means.
    """

    _reads_counts = False

    def __init__(self, n_clusters: Count = "auto", *, random_state: RandomState = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def _plan(self, task: Task) -> tuple[Task, Method]:
        return task, METHODS["ap-kmeans"]

    def _keep(self, outcome: Outcome, rows: Rows, first: Ints, row_of: Ints) -> None:
        assert self._rule.vectors is not None
        self.cluster_centers_ = self._rule.vectors.centroids
