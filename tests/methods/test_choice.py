from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import gmean

from textclust.affinity import Constraints
from textclust.methods import METHODS, Rows, Task, cluster_rows


def choose(matrix, as_counts=True, method=METHODS["apcesa"], constraints=None, **settings):
    rows, _, row_of = Rows.of_matrix(matrix, as_counts).distinct()
    constraints = constraints and constraints.merged(row_of, len(rows))
    clustering = cluster_rows(Task(rows, None, constraints, n_members=6, **settings), method)
    return SimpleNamespace(choice=clustering.choice, labels=clustering.outcome.labels[row_of])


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
    assert choose(counts).choice == choose(counts[::-1], threads=3).choice


@pytest.mark.parametrize("has_topics", [True, False])
def test_the_choice_and_its_reason_follow_from_the_evidence(planted, has_topics):
    cloud = np.random.default_rng(0).normal(size=(400, 20))
    choice = choose(planted(400, 8)[0] if has_topics else cloud, as_counts=has_topics).choice
    assert abs(choice.chosen - gmean(choice.candidates, weights=choice.evidence)) < 0.55
    stands_out = choice.evidence[choice.candidates.index(choice.chosen)] > sum(choice.evidence) / 2
    assert ("clusters stand out" in choice.reason) == stands_out == has_topics


def test_known_labels_are_named_as_the_reason_where_they_decide(planted):
    known = np.where(np.arange(120) < 6, np.arange(120), -1)
    choice = choose(planted(120, 2)[0], constraints=Constraints.build(120, known=known)).choice
    assert choice.chosen == 6
    assert "known labels" in choice.reason


def test_a_few_stock_texts_get_a_cluster_each():
    assert choose(np.eye(3), copies=np.full(3, 500)).choice.chosen == 3
