import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.manifold import trustworthiness
from sklearn.metrics import silhouette_score

from textclust.arrays import as_sparse
from textclust.topics import document_map
from textclust.weighting import tfidf


def texts_of(words):
    """TF-IDF of a table of word numbers with a row for each text."""
    rows = np.repeat(np.arange(len(words)), words.shape[1])
    return tfidf(as_sparse(sparse.coo_array((np.ones(words.size), (rows, words.ravel())))))


def largest_cloud(positions):
    """The share of the dots that hang together, where a gap is a twentieth of the map's width."""
    distances = cdist(positions, positions)
    return np.bincount(connected_components(distances < distances.max() / 20)[1]).max() / len(positions)


@pytest.mark.parametrize(("length", "skew"), [(30, 0), (30, 1), (5, 1)])
def test_random_words_are_one_cloud(length, skew):
    chances = 1 / np.arange(5, 1005) ** skew
    words = np.random.default_rng(0).choice(1000, (1200, length), p=chances / chances.sum())
    assert largest_cloud(document_map(texts_of(words))) > 0.95


@pytest.mark.parametrize(("n", "k"), [(40, 2), (1200, 8)])
def test_real_topics_stand_apart(n, k):
    random, topics = np.random.default_rng(0), np.arange(n) % k
    own = 500 + 40 * topics[:, None] + random.integers(0, 40, (n, 10))
    positions = document_map(texts_of(np.hstack([own, random.integers(0, 500, (n, 20))])))
    assert silhouette_score(positions, topics) > 0.5
    assert largest_cloud(positions) < 0.6


def test_vectors_keep_their_neighbours_at_any_scale():
    points = np.random.default_rng(0).normal(size=(300, 3)) * [1, 1, 0.1]
    for scale in (1e-12, 1, 1e14):
        assert trustworthiness(points, document_map((points * scale).astype(np.float32))) > 0.95


@pytest.mark.parametrize("n", [0, 1, 2, 4, 30])
@pytest.mark.parametrize(
    "make", [np.ones, lambda shape: sparse.csr_array(np.ones(shape)), lambda shape: sparse.eye_array(*shape).tocsr()]
)
@pytest.mark.parametrize("width", [1, 40])
def test_odd_inputs_get_distinct_repeatable_places(n, make, width):
    positions = document_map(make((n, width)))
    assert np.isfinite(positions).all()
    assert np.unique(positions, axis=0).shape == (n, 2)
    assert np.array_equal(positions, document_map(make((n, width))))


def test_only_the_first_rows_are_placed():
    assert document_map(np.random.default_rng(0).normal(size=(100, 5)), n_placed=20).shape == (20, 2)
