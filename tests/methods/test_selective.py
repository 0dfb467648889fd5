import numpy as np
import pytest
from scipy.spatial.distance import cdist

from textclust.methods import Rows, Task
from textclust.methods.selective import selective


@pytest.mark.parametrize("sequential", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_k_means_runs_on_the_eigenvectors_of_the_dense_random_walk(planted, sequential, seed):
    counts, _ = planted(90, 4, seed, noise=0.7)
    outcome = selective(Task(Rows.of_matrix(counts, True), 4, n_members=12, seed=seed), sequential)
    assert 1 < len(outcome.kept) < len(outcome.members) == 12

    similarity = np.mean([member[:, None] == member for member in outcome.members[outcome.kept]], axis=0)
    walk = similarity / similarity.sum(axis=1, keepdims=True)
    values = np.sort(np.linalg.eigvals(walk).real)[::-1][:4]
    vectors = outcome.embedding / np.linalg.norm(outcome.embedding, axis=0)
    assert np.linalg.matrix_rank(vectors) == 4
    np.testing.assert_allclose(walk @ vectors, vectors * values, atol=1e-5)

    centres = [outcome.embedding[outcome.labels == cluster].mean(axis=0) for cluster in range(4)]
    np.testing.assert_array_equal(cdist(outcome.embedding, centres).argmin(axis=1), outcome.labels)
