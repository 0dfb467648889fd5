import itertools
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from textclust.affinity import Constraints, find_exemplars
from textclust.errors import InputError


def blobs(n, seed=0, centers=5):
    return make_blobs(n, n_features=4, centers=centers, random_state=seed)[0]


def cost(points, result):
    return ((points - points[result.exemplars[result.labels]]) ** 2).sum()


def assert_clusters(result, k):
    assert set(result.labels) == set(range(k))
    np.testing.assert_array_equal(result.labels[result.exemplars], np.arange(k))


def test_reference_exemplars_of_iris():
    result = find_exemplars(load_iris().data, preference=-5.43, damping=0.9)
    assert (sorted(result.exemplars), result.rounds) == ([7, 54, 81, 94, 105, 112, 127], 56)


def test_reference_exemplars_of_the_toy_problem(public_corpora):
    points = np.loadtxt(public_corpora / "ap" / "ToyProblemData.txt")
    result = find_exemplars(points, preference=-15.561256, damping=0.9)
    assert (sorted(result.exemplars), result.rounds) == ([2, 6, 19], 45)


def test_fast_ap_needs_fewer_rounds_for_as_good_a_result():
    sets = [load_iris().data, blobs(300), make_moons(300, noise=0.08, random_state=0)[0]]
    sets.append(make_circles(300, noise=0.05, factor=0.5, random_state=0)[0])
    rounds, losses = [], []
    for points in sets:
        runs = [find_exemplars(points, damping=0.9, fast=fast) for fast in (False, True)]
        assert all(run.converged for run in runs)
        plain, fast = (cost(points, run) - run.preference * len(run.exemplars) for run in runs)
        rounds.append(runs[1].rounds / runs[0].rounds)
        losses.append(fast / plain)
    assert np.mean(rounds) < 0.75
    assert np.mean(losses) < 1.01


@pytest.mark.parametrize("max_points", [20, 1000])
def test_every_k_from_1_to_40(max_points):
    points = blobs(150)
    for k in range(1, 41):
        assert_clusters(find_exemplars(points, k, max_points=max_points), k)


@pytest.mark.parametrize("n", [1, 2, 3, 4, 12])
def test_tiny_inputs(n):
    for points in (blobs(12)[:n], np.eye(n), np.arange(n)[:, None], sparse.eye_array(n)):
        for k in range(1, n + 1):
            assert_clusters(find_exemplars(points, k), k)
        own = find_exemplars(points)
        assert_clusters(own, len(own.exemplars))


@pytest.mark.parametrize("seed", range(5))
def test_exactly_k_is_near_the_optimum(seed):
    points = np.random.default_rng(seed).random((22, 2))
    distances = cdist(points, points, "sqeuclidean")
    optimum = distances[list(itertools.combinations(range(22), 4))].min(axis=1).sum(axis=1).min()
    assert cost(points, find_exemplars(points, 4)) <= 1.05 * optimum


def test_a_count_that_no_preference_gives_is_repaired():
    result = find_exemplars(np.eye(10), 4)
    assert_clusters(result, 4)
    assert result.repaired


def test_a_run_without_exemplars_still_gives_clusters():
    for k in (None, 3):
        result = find_exemplars(blobs(60), k, max_rounds=1, damping=0.95)
        assert_clusters(result, k or len(result.exemplars))
        assert 3 <= len(result.exemplars) <= 7
        assert not result.converged
    assert find_exemplars(blobs(60), max_rounds=1, damping=0.95).repaired


def test_very_low_preferences_do_not_make_every_point_an_exemplar():
    rng = np.random.default_rng(0)
    points = np.eye(4)[np.arange(400) % 4] + rng.normal(0, 0.03, (400, 4))
    for damping in (0.5, 0.7):
        searched = find_exemplars(points, 4, swap=False, damping=damping)
        assert (searched.converged, searched.repaired) == (True, False)
    assert len(find_exemplars(points, preference=-100.0, damping=0.5).exemplars) == 4
    assert len(find_exemplars(points, preference=-1e5, damping=0.5).exemplars) == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("seed", range(3))
def test_copies_share_a_cluster_and_count_as_weight(dtype, seed):
    points = blobs(50, seed).astype(dtype)
    for k in (None, 4):
        copied = find_exemplars(np.repeat(points, 20, axis=0), k, seed=seed)
        weighted = find_exemplars(points, k, weights=np.full(50, 20.0), seed=seed)
        np.testing.assert_array_equal(copied.labels, np.repeat(weighted.labels, 20))
        assert (copied.n_points, copied.pooled) == (50, False)


def test_one_row_repeated_very_often_leaves_the_count_alone():
    points = blobs(200)
    alone, flooded = find_exemplars(points), find_exemplars(np.vstack([points, np.full((100_000, 4), 30.0)]))
    assert len(set(flooded.labels[200:])) == 1
    assert adjusted_rand_score(alone.labels, flooded.labels[:200]) == 1


def test_equal_similarities():
    assert_clusters(find_exemplars(np.ones((30, 3))), 1)
    assert_clusters(find_exemplars(np.eye(30)), 1)
    assert_clusters(find_exemplars(np.eye(30), preference=-1.0), 30)


@pytest.mark.parametrize("max_points", [60, 1000])
@pytest.mark.parametrize("k", [None, 7])
def test_row_order_makes_no_difference(k, max_points):
    points, order = blobs(400), np.random.default_rng(0).permutation(400)
    plain, shuffled = (find_exemplars(rows, k, max_points=max_points) for rows in (points, points[order]))
    np.testing.assert_array_equal(shuffled.labels, plain.labels[order])


def test_storage_makes_no_difference_and_is_left_alone():
    points = np.random.default_rng(0).integers(0, 1000, (80, 6)) * (np.arange(480).reshape(80, 6) % 5 > 0)
    expected = find_exemplars(points.astype(float), 5).labels
    wide = sparse.csr_array(points.astype(float))
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    frozen = np.asfortranarray(points, float)
    frozen.flags.writeable = False
    for matrix in (points, frozen, wide, sparse.csc_matrix(points), sparse.coo_array(points)):
        np.testing.assert_array_equal(find_exemplars(matrix, 5).labels, expected)
        np.testing.assert_array_equal(sparse.csr_array(matrix).toarray(), points)


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e9)])
def test_units_and_origin_make_no_difference(scale, shift):
    points = blobs(100)
    assert set(find_exemplars(points * scale + shift, 5).exemplars) == set(find_exemplars(points, 5).exemplars)


def test_rows_without_weight_are_labelled_but_change_nothing():
    points, weights = blobs(90), (np.arange(90) < 60).astype(float)
    result = find_exemplars(points, 5, weights=weights)
    np.testing.assert_array_equal(result.exemplars, find_exemplars(points[:60], 5).exemplars)
    np.testing.assert_array_equal(result.labels, cdist(points, points[result.exemplars]).argmin(axis=1))


def test_pooling_recovers_uneven_clusters_in_little_memory():
    classes = np.repeat(np.arange(10), [6000] * 3 + [400] * 4 + [15] * 3)
    points = np.eye(10)[classes] + np.random.default_rng(0).normal(0, 0.02, (len(classes), 10))
    find_exemplars(points[::100], 3)  # compile first
    tracemalloc.start()
    result = find_exemplars(points, 10, max_points=300)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.pooled, result.n_points) == (True, 300)
    assert adjusted_rand_score(classes, result.labels) == 1
    assert peak < 30e6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"n_clusters": 4}, "4 clusters from 3 distinct rows"),
        ({"n_clusters": 3, "constraints": Constraints.build(6, must_link=[(0, 2)]), "bind_copies": True}, "from 2"),
        ({"n_clusters": 0}, "n_clusters"),
        ({"n_clusters": 2.5}, "n_clusters"),
        ({"n_clusters": 2, "preference": -1.0}, "not both"),
        ({"preference": np.zeros(4)}, "preference"),
        ({"weights": np.zeros(6)}, "weights"),
        ({"weights": np.arange(-1.0, 5)}, "weights"),
        ({"damping": 1.0}, "damping"),
        ({"precomputed": True}, "square"),
        ({"constraints": Constraints.build(5)}, "5 rows"),
        ({"points": np.array([[1.0], [np.nan]])}, "NaN"),
        ({"points": np.empty((0, 3))}, "at least one row"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        find_exemplars(**{"points": np.repeat(np.eye(3), 2, axis=0), **arguments})
