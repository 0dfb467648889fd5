"""APCESA as a scikit-learn estimator on any matrix."""

from dataclasses import replace

from textclust.arrays import Ints, unit_rows
from textclust.estimators.matrix_clusterer import Count, MatrixClusterer
from textclust.estimators.parameters import RandomState
from textclust.methods import METHODS, Method, Outcome, Rows, Task
from textclust.parallel import count_threads
from textclust.topics.profiles import profile_clusters


class APCESA(MatrixClusterer):
    """The default method, on any matrix: run k-means many times, and find the clusters that the runs agree on.

    The runs are called members. Each row gets coordinates that are close to those of the rows that the members put
    with it (a spectral embedding), and affinity propagation (AP) clusters these. See docs/methods.md.

    A matrix of at least half zeros and no negative values is read as term counts or weights; any other as points.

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
    structure_ : "clear", "weak" or "none"
        Whether the rows group better than chance.
    members_, kept_members_, anmi_
        A row of labels for each member, the positions of those used, and all members' mean NMI with the result.
    embedding_, cluster_centers_indices_
        The spectral embedding, and the row that best stands for each cluster.
    k_choice_, diagnostics_
        The evidence for k if it was chosen, and how AP went.
    cluster_names_, violations_
        Each cluster's known label if it has one, and the constraints that could not be honoured.

    Examples
    --------
    >>> counts = [[3, 1, 0, 0], [2, 2, 0, 0], [0, 0, 1, 4], [0, 0, 2, 3]]  # four documents, four terms
    >>> labels = APCESA(n_clusters=2).fit_predict(counts)
    >>> (labels == labels[0]).tolist()  # which share the first one's cluster
    [True, True, False, False]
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

    def _keep(self, outcome: Outcome, rows: Rows, first: Ints, row_of: Ints) -> None:
        super()._keep(outcome, rows, first, row_of)
        self.cluster_centers_indices_ = first[profile_clusters(unit_rows(rows.points()), outcome).exemplars]
