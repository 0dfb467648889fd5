"""AP then k-means as a scikit-learn estimator on any matrix."""

from textclust.arrays import Ints
from textclust.estimators.matrix_clusterer import Count, MatrixClusterer
from textclust.estimators.parameters import RandomState
from textclust.methods import METHODS, Method, Outcome, Rows, Task


class APKMeans(MatrixClusterer):
    """One k-means run, from starting rows that affinity propagation (AP) picks.

    Rows are points, at Euclidean distances. With `n_clusters="auto"`, AP decides how many clusters there are.
    Besides `labels_` it has `cluster_centers_`, the mean of each cluster.

    Examples
    --------
    >>> model = APKMeans(n_clusters=2).fit([[0, 0], [0, 2], [10, 0], [10, 2]])
    >>> sorted(model.cluster_centers_.tolist())
    [[0.0, 1.0], [10.0, 1.0]]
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
