import itertools

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from textclust.affinity.pooling import pool_points
from textclust.affinity.spaces import Precomputed, Vectors, distance_matrix, gather, medoids, row_keys

RNG = np.random.default_rng(0)
ROWS = RNG.random((700, 12)) * (RNG.random((700, 12)) < 0.5)
DISTANCES = cdist(ROWS, ROWS, "sqeuclidean")
LABELS, WEIGHTS = np.arange(700) % 9, RNG.random(700) + 0.1


@pytest.fixture(params=["dense", "sparse", "table"])
def space(request):
    spaces = {"dense": Vectors(ROWS), "sparse": Vectors(sparse.csr_array(ROWS)), "table": Precomputed(3 - DISTANCES, 3)}
    return spaces[request.param]


def test_distances(space):
    np.testing.assert_allclose(distance_matrix(space), DISTANCES, atol=1e-12)


def test_pool_distances_differ_from_the_mean_distance_by_a_constant_per_pool(space):
    leaders = np.arange(9)
    expected = [np.average(DISTANCES[pool::9, :9], axis=0, weights=WEIGHTS[pool::9]) for pool in leaders]
    found = gather(space.pool_distances(LABELS, WEIGHTS, leaders), 9, float).T
    np.testing.assert_allclose(np.diff(found), np.diff(expected), atol=1e-12)


def test_medoids_count_weights_and_prices(space):
    prices = 30 * np.random.default_rng(1).random(700)
    costs = WEIGHTS @ (DISTANCES * (LABELS[:, None] == LABELS)) + prices
    expected = [label + 9 * costs[label::9].argmin() for label in range(9)]
    assert medoids(space, LABELS, WEIGHTS, prices).tolist() == expected


def test_keys_tell_rows_apart_and_ignore_storage():
    rows = np.array(list(itertools.product([-1.0, 0.0, 1.0], repeat=9)))
    keys = row_keys(rows)
    assert len(set(keys)) == len(rows)
    for same in (rows.astype(np.float32), sparse.csr_array(rows), np.where(rows == 0, -0.0, rows)):
        np.testing.assert_array_equal(row_keys(same), keys)


@pytest.mark.parametrize("seed", range(3))
def test_small_tight_clusters_get_pools_of_their_own(seed):
    rng = np.random.default_rng(seed)
    classes = np.repeat(np.arange(24), [2500] * 4 + [4] * 20)
    points = np.eye(24)[classes] + rng.normal(0, 0.03, (len(classes), 24))
    pools = pool_points(Vectors(points), np.ones(len(points)), 200, rng)
    assert set(pools) == set(range(200))
    assert len(set(zip(pools, classes, strict=True))) == 200
