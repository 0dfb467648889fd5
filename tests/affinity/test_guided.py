import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from textclust.affinity import Constraints, find_exemplars
from textclust.affinity.guided import separate_rivals, with_shortcuts
from textclust.affinity.spaces import Vectors, distance_matrix


def true_knowledge(classes, n_known, n_links, rng):
    pairs = rng.integers(len(classes), size=(n_links, 2))
    same = classes[pairs[:, 0]] == classes[pairs[:, 1]]
    known = np.where(np.arange(len(classes)) < n_known, classes, -1)
    return Constraints.build(len(classes), must_link=pairs[same], cannot_link=pairs[~same], known=known)


def test_shortcuts_are_shortest_paths_through_groups():
    points = np.random.default_rng(0).random((12, 2))
    groups = np.array([0, 0, 0, 1, 1, 2, 2, 3, -1, -1, -1, -1])
    direct = np.where((groups[:, None] == groups) & (groups >= 0), 0, cdist(points, points, "sqeuclidean"))
    between = floyd_warshall(csgraph_from_dense(direct[:7, :7], null_value=np.inf))
    detours = (direct[:, :7, None, None] + between[None, :, :, None] + direct[None, None, :7]).min(axis=(1, 2))
    found = distance_matrix(with_shortcuts(Vectors(points), groups))
    np.testing.assert_allclose(found, np.minimum(direct, detours), atol=1e-12)


def test_rivals_never_share_a_pool():
    rng = np.random.default_rng(0)
    constraints = true_knowledge(rng.integers(5, size=200), 20, 150, rng)
    pools = separate_rivals(np.where(constraints.groups < 0, 0, constraints.groups % 3), constraints)
    assert constraints.violations(pools) == []


@pytest.mark.parametrize("k", [None, 4, 7])
@pytest.mark.parametrize(("max_points", "shortcuts"), [(30, False), (500, False), (500, True)])
@pytest.mark.parametrize("seed", range(3))
def test_true_knowledge_is_honoured(k, max_points, shortcuts, seed):
    points, classes = make_blobs(200, centers=4, cluster_std=3, random_state=seed)
    constraints = true_knowledge(classes, 12, 100, np.random.default_rng(seed))
    rows = sparse.csr_array(points) if seed == 0 else points
    result = find_exemplars(rows, k, constraints=constraints, max_points=max_points, shortcuts=shortcuts)
    assert constraints.violations(result.labels) == []
    np.testing.assert_array_equal(result.labels[result.exemplars], np.arange(k or result.labels.max() + 1))


@pytest.mark.parametrize("seed", range(20))
def test_two_clusters_honour_any_cannot_links_that_can_be_honoured(seed):
    rng = np.random.default_rng(seed)
    constraints = Constraints.build(12, cannot_link=2 * rng.integers(6, size=(8, 2)) + [0, 1])
    result = find_exemplars(rng.random((12, 2)), 2, constraints=constraints)
    assert constraints.violations(result.labels) == []
    assert result.labels[result.exemplars].tolist() == [0, 1]


def test_more_classes_than_clusters_are_reported_and_a_free_count_grows():
    points, _ = make_blobs(40, centers=1, random_state=0)
    constraints = Constraints.build(40, known=np.where(np.arange(40) < 4, np.arange(40), -1))
    assert len(constraints.violations(find_exemplars(points, 3, constraints=constraints).labels)) == 1
    free = find_exemplars(points, preference=-1e4, constraints=constraints)
    assert (len(free.exemplars), constraints.violations(free.labels)) == (4, [])


def test_links_on_an_embedding_move_only_the_linked_rows():
    classes = np.arange(300) % 3
    constraints = Constraints.build(300, must_link=[(0, 1)], cannot_link=[(2, 5)])
    labels = find_exemplars(np.eye(3)[classes], 3, constraints=constraints).labels
    assert constraints.violations(labels) == []
    assert adjusted_rand_score(classes[6:], labels[6:]) == 1
