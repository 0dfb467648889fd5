from itertools import combinations

import numpy as np
import pytest

from textclust.affinity import Constraints
from textclust.arrays import as_sparse
from textclust.methods import METHODS, Rows, Task, chance, cluster_rows
from textclust.methods.quality import strayed_clusters

pytestmark = pytest.mark.filterwarnings("error")


def fit(counts, k=None, method="apcesa", as_counts=True, **settings):
    return cluster_rows(Task(Rows.of_matrix(counts, as_counts).distinct()[0], k, **settings), METHODS[method])


def random_words(n_rows, length, seed=0):
    """Texts of very unequal lengths, on words with Zipf's frequencies."""
    rng, frequencies = np.random.default_rng(seed), 1 / np.arange(1, 801)
    return rng.multinomial(1 + rng.geometric(1 / length, n_rows), frequencies / frequencies.sum())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("n_rows", "length"), [(150, 30), (1500, 5), (300, 400)])
def test_random_words_are_one_cluster_without_structure(n_rows, length, seed):
    clustering = fit(random_words(n_rows, length, seed), seed=seed, n_members=2)
    assert (clustering.structure, [level.n_clusters for level in clustering.levels]) == ("none", [1])


@pytest.mark.parametrize("method", ["apcesa", "ap", "kmeans"])
def test_a_given_count_is_kept_under_the_same_verdict(method):
    clustering = fit(random_words(300, 30), 6, method)
    assert (clustering.structure, clustering.outcome.n_clusters) == ("none", 6)
    assert fit(random_words(300, 30), None, method).outcome.n_clusters == 1


@pytest.mark.parametrize("counts", [random_words(30, 40), np.eye(200)], ids=["few texts", "one word each"])
def test_too_little_evidence_is_weak(counts):
    assert fit(counts, 3).structure == "weak"


@pytest.mark.parametrize(("n_rows", "k"), [(40, 2), (300, 10)])
@pytest.mark.parametrize("method", ["apcesa", "kmeans"])
def test_planted_topics_are_clear(planted, n_rows, k, method):
    assert fit(planted(n_rows, k)[0], k, method).structure == "clear"


def test_parts_of_words_are_no_structure():
    words = random_words(400, 30)
    counts = np.hstack([words, words])
    assert fit(counts, 2, n_members=2, word_columns=np.arange(1600) < 800).structure == "none"
    assert fit(counts, 2, n_members=2).structure != "none"


def test_shared_pairs_are_those_counted_one_by_one():
    rng = np.random.default_rng(0)
    uses, weights = rng.random((12, 9)) < 0.4, rng.random(9)
    expected = sum(
        weights[s] * weights[t] for a, b in combinations(uses, 2) for s, t in combinations(np.flatnonzero(a & b), 2)
    )
    assert chance._shared_pairs(as_sparse(uses), weights) == pytest.approx(expected)


def test_quality_tells_topics_from_clusters_of_noise(planted):
    topics, noise = planted(200, 2)[0], planted(400, 10, noise=1)[0]
    rows, _, row_of = Rows.of_matrix(
        np.block([[topics, np.zeros((200, 200))], [np.zeros((400, 40)), noise]]), True
    ).distinct()
    outcome = cluster_rows(Task(rows, 8), METHODS["apcesa"]).outcome
    quality = outcome.quality[outcome.labels[row_of]]
    assert quality[:200].mean() > 0.7
    assert quality[200:].mean() < 0.35


def test_a_known_label_on_another_topics_cluster_has_strayed(planted):
    counts, labels = planted(150, 3)
    known = np.full(150, -1)
    known[[0, 3, 1, 4]] = 0, 0, 1, 1
    task = Task(Rows.of_matrix(counts, True), 3, Constraints.build(150, known=known))
    assert strayed_clusters(task, labels).tolist() == [False, False, False]
    labels[[1, 4]] = 2
    assert strayed_clusters(task, labels).tolist() == [False, False, True]


def test_blobs_are_clear_and_one_cloud_is_weak():
    cloud = np.random.default_rng(0).normal(size=(300, 5))
    assert fit(cloud, 3, as_counts=False).structure == "weak"
    assert fit(cloud + 10 * np.eye(3, 5)[np.arange(300) % 3], 3, as_counts=False).structure == "clear"


@pytest.mark.parametrize(("n_rows", "k"), [(90, 3), (2000, 8)])
def test_topics_that_one_word_marks_are_no_chance(n_rows, k):
    fillers = np.random.default_rng(0).multinomial(2, np.full(60, 1 / 60), n_rows)
    assert fit(np.hstack([np.eye(k)[np.arange(n_rows) % k], fillers]), k, n_members=6).structure != "none"


@pytest.mark.parametrize(("n_words", "length"), [(50, 8), (200, 30), (3000, 30)])
def test_evenly_drawn_words_have_no_structure(n_words, length):
    counts = np.random.default_rng(0).multinomial(length, np.full(n_words, 1 / n_words), 600)
    assert fit(counts, n_members=2).structure == "none"


@pytest.mark.parametrize("noise", [0.3, 0.6])
def test_topics_in_a_small_vocabulary_are_no_chance(planted, noise):
    assert fit(planted(400, 2, noise=noise)[0], 2, n_members=6).structure != "none"
