"""Affinity propagation as a scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import euclidean_distances, pairwise_distances_argmin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from textclust.affinity import Exemplars, find_exemplars
from textclust.affinity.exemplars import check_counts
from textclust.arrays import Floats, Ints, Matrix
from textclust.errors import InputError
from textclust.model.guidance import Known, Links, known_names, read_constraints

_DTYPES = [np.float64, np.float32]


class AffinityPropagation(ClusterMixin, BaseEstimator):
    """Affinity propagation with scikit-learn's parameters, which can also give exactly k clusters and take guidance.

    It differs from `sklearn.cluster.AffinityPropagation` on equal rows, on ties and on runs that do not converge, where
    it still gives every row a cluster. docs/affinity.md lists the differences.

    Parameters
    ----------
    damping, max_iter, convergence_iter, copy, preference, affinity, verbose, random_state
        As in scikit-learn. A run that still oscillates after `max_iter` rounds goes on at a higher damping.
    n_clusters : int or None
        Search the preference for exactly this many clusters. `preference` is then ignored.
    fast : bool
        Use F-AP, which starts at a lower damping. It is meant for a `damping` near 0.9.
    max_points : int
        With more distinct rows than this, pool them. Messages take 12 bytes per pair: 1.2 GB at the default.

    Attributes
    ----------
    cluster_centers_indices_, cluster_centers_, labels_, n_iter_, n_features_in_
        As in scikit-learn. `n_iter_` counts the rounds of all runs.
    affinity_matrix_ : ndarray or None
        The similarities, with the preference on the diagonal. None for more than `max_points` rows of features.
    preference_, damping_ : float
        Those that the run ended with.
    converged_, repaired_, pooled_ : bool
        Whether the exemplar set held, whether exemplars were then added or dropped, and whether rows were pooled.
    cluster_names_ : list of str or None
        The known label of each cluster, if it has one.
    violations_ : list of (row, row, "must" or "cannot")
        The constraints that could not be honoured.

    Examples
    --------
    >>> model = AffinityPropagation(n_clusters=2, random_state=0).fit([[0], [1], [2], [10], [11], [12]])
    >>> model.cluster_centers_indices_.tolist()  # the rows that stand for the clusters
    [1, 4]
    """

    def __init__(
        self,
        *,
        damping: float = 0.5,
        max_iter: int = 200,
        convergence_iter: int = 15,
        copy: bool = True,
        preference: ArrayLike | None = None,
        affinity: str = "euclidean",
        verbose: bool = False,
        random_state: int | np.random.RandomState | None = None,
        n_clusters: int | None = None,
        fast: bool = False,
        max_points: int = 10_000,
    ) -> None:
        self.damping = damping
        self.max_iter = max_iter
        self.convergence_iter = convergence_iter
        self.copy = copy
        self.preference = preference
        self.affinity = affinity
        self.verbose = verbose
        self.random_state = random_state
        self.n_clusters = n_clusters
        self.fast = fast
        self.max_points = max_points

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.affinity == "precomputed"
        tags.input_tags.sparse = self.affinity != "precomputed"
        return tags

    def fit(
        self,
        X: Any,
        y: object = None,
        sample_weight: ArrayLike | None = None,
        *,
        known: Known = None,
        must_link: Links = None,
        cannot_link: Links = None,
    ) -> Self:
        """Cluster rows of features, or a square matrix of similarities. `y` is ignored.

        `known` has a label per row (None, NaN or -1 where unknown). The links are pairs of row numbers.
        """
        self._check_parameters()
        precomputed = self.affinity == "precomputed"
        X = validate_data(self, X, accept_sparse=False if precomputed else "csr", dtype=_DTYPES)
        n_rows = X.shape[0]
        weights = None if sample_weight is None else np.asarray(sample_weight, np.float64)
        if weights is not None and weights.shape not in ((), (n_rows,)):
            raise InputError(f"sample_weight has shape {weights.shape}. Give one weight for each of the {n_rows} rows.")
        constraints, names = read_constraints(n_rows, known, must_link, cannot_link)
        preference = self._read_preference()
        result = find_exemplars(
            X if precomputed else X.astype(np.float64, copy=False),
            self.n_clusters,
            weights=weights,
            preference=preference,
            constraints=constraints,
            fast=self.fast,
            damping=self.damping,
            max_points=self.max_points,
            seed=check_random_state(self.random_state).randint(2**31 - 1),
            max_rounds=self.max_iter,
            stable_rounds=self.convergence_iter,
            precomputed=precomputed,
            shortcuts=True,
            bind_copies=True,
        )

        # scikit-learn numbers clusters by the row of their exemplar. Rows of features with weights or copies keep their
        # numbering by content, so that a weight and as many repeats give the same labels.
        has_copies = result.n_points < n_rows and not result.pooled and constraints is None
        by_content = has_copies or (weights is not None and (weights != 1).any())
        order = np.arange(len(result.exemplars)) if by_content and not precomputed else np.argsort(result.exemplars)
        self.cluster_centers_indices_: Ints = result.exemplars[order]
        self.labels_: Ints = np.argsort(order)[result.labels]
        if precomputed:
            self.__dict__.pop("cluster_centers_", None)
        else:
            self.cluster_centers_ = X[self.cluster_centers_indices_]
        self.n_iter_, self.preference_, self.damping_ = result.rounds, result.preference, result.damping
        self.converged_, self.repaired_, self.pooled_ = result.converged, result.repaired, result.pooled
        self.affinity_matrix_ = self._affinity_matrix(X, result.preference if preference is None else preference)
        self.violations_ = [] if constraints is None else constraints.violations(self.labels_)
        named = {} if constraints is None else known_names(constraints, names, self.labels_)
        self.cluster_names_ = [named.get(cluster) for cluster in range(len(order))]
        self._report(result)
        return self

    def predict(self, X: Any) -> Ints:
        """The cluster of each row's nearest exemplar."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, accept_sparse="csr", dtype=_DTYPES)
        if not hasattr(self, "cluster_centers_"):
            raise InputError("Predict method is not supported when affinity='precomputed'.")
        centers = self.cluster_centers_
        if isinstance(X, np.ndarray) and isinstance(centers, np.ndarray):
            origin = centers.mean(axis=0, dtype=np.float64)  # dot products lose their digits far from the origin
            X, centers = X - origin, centers - origin
        return np.asarray(pairwise_distances_argmin(X, centers))

    def _check_parameters(self) -> None:
        if self.affinity not in ("euclidean", "precomputed"):
            raise InputError(f"affinity must be 'euclidean' or 'precomputed', not {self.affinity!r}.")
        if not isinstance(self.damping, float | np.floating) or not 0.5 <= self.damping < 1:
            raise InputError(f"damping must be at least 0.5 and below 1, not {self.damping!r}.")
        check_counts({"max_iter": self.max_iter, "convergence_iter": self.convergence_iter})

    def _read_preference(self) -> Floats | None:
        if self.preference is None or self.n_clusters is not None:
            return None
        preference = np.asarray(self.preference)
        if preference.dtype.kind not in "iuf":
            raise InputError(f"preference must be a number, or one for each row, not {self.preference!r}.")
        return preference.astype(np.float64)

    def _affinity_matrix(self, X: Matrix, preference: float | Floats) -> Floats | None:
        """Built once the messages are freed, so that it adds nothing to the peak of memory."""
        matrix: Floats
        if self.affinity == "precomputed":
            if not self.copy:
                return X
            matrix = X.copy()
        elif X.shape[0] > self.max_points:
            return None
        else:
            matrix = euclidean_distances(X, squared=True)
            matrix *= -1
        np.fill_diagonal(matrix, preference)
        return matrix

    def _report(self, result: Exemplars) -> None:
        if self.verbose:
            print(f"Converged after {result.rounds} iterations." if result.converged else "Did not converge")
        if result.pooled:
            message = (
                f"The {len(result.labels)} rows were pooled into {result.n_points} weighted points to bound memory. "
                "Raise max_points to pass messages between more."
            )
            warnings.warn(message, stacklevel=3)
        if not result.converged:
            message = "Affinity propagation did not converge. The clusters are usable; a higher max_iter may help."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        if self.violations_:
            message = f"{len(self.violations_)} constraints could not be honoured. They are listed in violations_."
            warnings.warn(message, stacklevel=3)
