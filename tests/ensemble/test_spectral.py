import numpy as np
import pytest
from scipy.linalg import subspace_angles
from threadpoolctl import threadpool_limits

from textclust.ensemble import hypergraph, spectral_embedding


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On a busy machine, BLAS threads that wait for each other are many times slower than one."""
    with threadpool_limits(1):
        yield


def noisy_members(n_rows, k, n_members, noise, seed=0):
    rng, truth = np.random.default_rng(seed), np.arange(n_rows) % k
    return np.where(rng.random((n_members, n_rows)) < noise, rng.integers(k, size=(n_members, n_rows)), truth)


@pytest.mark.parametrize("balanced", [False, True])
def test_hypergraph_is_the_one_hot_matrices_side_by_side(balanced):
    members = np.array([[0, 0, 1, 1, 1], [2, -1, 0, 0, 2], [-1] * 5, [0] * 5])
    expected = np.hstack([member[:, None] == np.arange(member.max() + 1) for member in members]).astype(float)
    expected /= np.sqrt(np.maximum(expected.sum(axis=0), 1)) if balanced else 1
    np.testing.assert_allclose(hypergraph(members, balanced).toarray(), expected, rtol=1e-6)


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize(
    ("k", "n_members", "noise"),
    [(4, 8, 0.3), (12, 100, 0.4), (60, 20, 0.2), (60, 20, 0), (5, 4, 0)],
    ids=["exact", "iterative", "iterative-many", "iterative-agreeing", "exact-agreeing"],
)
def test_vectors_span_those_of_the_dense_similarity(k, n_members, noise, balanced):
    graph = hypergraph(noisy_members(360, k, n_members, noise), balanced)
    dense = graph.toarray().astype(float)
    values, vectors = np.linalg.eigh(dense @ dense.T)
    embedding, found = spectral_embedding(graph, k)
    np.testing.assert_allclose(found, values[::-1][:k], rtol=1e-3)
    np.testing.assert_allclose(embedding.T @ embedding, np.eye(k), atol=1e-3)
    assert subspace_angles(embedding.astype(float), vectors[:, -k:]).max() < 0.01


@pytest.mark.parametrize("balanced", [False, True])
def test_small_clusters_survive_beside_a_huge_one(balanced):
    labels = np.concatenate([np.zeros(20_000, int), np.arange(1, 30).repeat(2)])
    _, values = spectral_embedding(hypergraph(np.tile(labels, (30, 1)), balanced), 30)
    np.testing.assert_allclose(values, 30 * (np.ones(30) if balanced else np.bincount(labels)), rtol=0.01)


@pytest.mark.parametrize("n_members", [3, 300])
def test_fewer_vectors_come_back_when_the_rank_is_lower(n_members):
    embedding, values = spectral_embedding(hypergraph(noisy_members(40, 4, n_members, 0)), 7)
    assert embedding.shape == (40, 4)
    np.testing.assert_allclose(values, 10 * n_members, rtol=1e-4)


def test_power_scales_each_vector_by_its_eigenvalue():
    embedding, values = spectral_embedding(hypergraph(noisy_members(100, 4, 8, 0.3)), 4, power=1.5)
    np.testing.assert_allclose(np.linalg.norm(embedding, axis=0), values**1.5, rtol=1e-4)
