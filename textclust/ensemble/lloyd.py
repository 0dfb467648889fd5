"""Ordinary k-means, from scikit-learn, for the published methods and the baseline."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from textclust.arrays import Floats, Ints, Matrix
from textclust.parallel import run_all
from textclust.progress import stage


def lloyd(points: Matrix, n_clusters: int, seed: int, start: str | Floats = "k-means++", n_starts: int = 1) -> Ints:
    """Exactly `n_clusters` clusters, from the best of some starts or from the given centres."""
    with _repeatable():
        return _lloyd(points, n_clusters, seed, start, n_starts)


def lloyd_members(points: Matrix, n_clusters: int, n_members: int, rng: np.random.Generator, jobs: int) -> Ints:
    """Members by rows, each run from randomly chosen documents."""
    with stage("k-means runs", n_members) as advance, _repeatable():

        def run(seed: int) -> Ints:
            labels = _lloyd(points, n_clusters, seed, "random", 1)
            advance(1)
            return labels

        return np.array(run_all(run, rng.integers(2**31, size=n_members).tolist(), jobs))


@contextmanager
def _repeatable() -> Iterator[None]:
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # about empty clusters, which are filled below
        yield


def _lloyd(points: Matrix, n_clusters: int, seed: int, start: str | Floats, n_starts: int) -> Ints:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "openmp"):  # set per thread; with more, sums come in no fixed order
        labels: Ints = KMeans(n_clusters, init=start, n_init=n_starts, random_state=seed).fit(points).labels_
    return fill_empty_clusters(labels, n_clusters)


def fill_empty_clusters(labels: Ints, n_clusters: int) -> Ints:
    """Give each empty cluster a row of the largest. That is needed where distinct rows are one point as TF-IDF."""
    labels = labels.copy()
    for empty in np.setdiff1d(np.arange(n_clusters), labels):
        labels[np.argmax(labels == np.bincount(labels).argmax())] = empty
    return labels
