import numpy as np
import pytest

from textclust.affinity import Constraints
from textclust.methods import METHODS, Rows, Task, cluster_rows


def choose(matrix, as_counts=True, method=METHODS["apcesa"], **settings):
    return cluster_rows(Task(Rows.of_matrix(matrix, as_counts), None, n_members=6, **settings), method)


@pytest.mark.parametrize(("n_rows", "k"), [(40, 2), (60, 3), (300, 2), (300, 5), (400, 12), (750, 25)])
def test_the_planted_number_of_topics_is_chosen(planted, n_rows, k):
    result = choose(planted(n_rows, k)[0])
    assert result.choice.chosen == len(set(result.labels.tolist())) == k
    assert k not in result.choice.alternatives
    assert len(result.choice.evidence) == len(result.choice.candidates)


@pytest.mark.parametrize(("k", "width"), [(3, 2), (4, 10), (8, 30)])
def test_the_number_of_blobs_is_chosen(k, width):
    rng = np.random.default_rng(0)
    points = 12 * np.eye(k, width)[np.arange(240) % k] + rng.normal(size=(240, width))
    assert choose(points, as_counts=False).choice.chosen == k


@pytest.mark.parametrize("n_rows", [1, 2, 3, 5, 9])
def test_few_rows(planted, method, n_rows):
    labels = choose(planted(n_rows, 2)[0], method=method).labels
    assert set(labels.tolist()) == set(range(labels.max() + 1))


def test_no_fewer_clusters_than_known_labels(planted, method):
    known = np.where(np.arange(60) < 6, np.arange(60), -1)
    labels = choose(planted(60, 2)[0], method=method, constraints=Constraints.build(60, known=known)).labels
    assert len(set(labels[:6].tolist())) == 6


def test_order_and_workers_do_not_change_the_choice(planted):
    counts, _ = planted(120, 6, noise=0.8)
    assert choose(counts).choice == choose(counts[::-1], jobs=3).choice
