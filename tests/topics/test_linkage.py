import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from textclust.errors import InputError
from textclust.topics import cluster_tree, cut_tree


def random_similarity(k, seed):
    centroids = np.random.default_rng(seed).dirichlet(np.ones(10), k) ** 0.5
    return centroids @ centroids.T


def average_link(similarity):
    return hierarchy.linkage(squareform(np.maximum(1 - similarity, 0), checks=False), "average")


@pytest.mark.parametrize("k", [2, 3, 20, 1000])
def test_equal_sizes_give_scipys_average_link(k):
    similarity = random_similarity(k, k)
    assert np.allclose(cluster_tree(similarity, np.full(k, 7)), average_link(similarity))


@pytest.mark.parametrize("seed", range(5))
def test_a_size_counts_like_that_many_copies(seed):
    similarity, sizes = random_similarity(12, seed), np.random.default_rng(seed).integers(1, 9, 12)
    copies = np.repeat(np.arange(12), sizes)
    assert np.allclose(cluster_tree(similarity, sizes)[:, 2], average_link(similarity[np.ix_(copies, copies)])[-11:, 2])


@pytest.mark.parametrize("value", [0, 0.3, 1])
def test_ties_give_a_valid_tree(value):
    tree = cluster_tree(np.full((30, 30), value), np.arange(30))
    assert hierarchy.is_valid_linkage(tree)
    assert [len(set(cut_tree(tree, n))) for n in range(1, 31)] == list(range(1, 31))


def test_cuts_equal_scipys():
    tree = cluster_tree(random_similarity(25, 0), np.arange(1, 26))
    for n in range(1, 26):
        ours, theirs = cut_tree(tree, n), hierarchy.fcluster(tree, n, "maxclust")
        assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)
        assert list(dict.fromkeys(ours)) == list(range(n))


def test_one_cluster_has_an_empty_tree_that_cannot_be_cut_in_two():
    tree = cluster_tree(np.ones((1, 1)), np.array([5]))
    assert tree.shape == (0, 4)
    assert cut_tree(tree, 1).tolist() == [0]
    with pytest.raises(InputError, match="from 1 to 1"):
        cut_tree(tree, 2)
