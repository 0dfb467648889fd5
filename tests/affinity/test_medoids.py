import numpy as np
import pytest

from textclust.affinity.medoids import add_exemplars, drop_exemplars, swap_exemplars


@pytest.fixture(params=range(4))
def similarity(request):
    matrix = -np.random.default_rng(request.param).random((30, 30))
    np.fill_diagonal(matrix, 0)
    return matrix


def net(similarity, exemplars):
    return similarity[list(exemplars)].max(axis=0).sum()


def test_adding_is_greedy(similarity):
    expected = []
    for _ in range(8):
        expected.append(max(set(range(30)) - set(expected), key=lambda new: net(similarity, [*expected, new])))
    exemplars, gains = add_exemplars(similarity, np.empty(0, int), 8)
    assert exemplars.tolist() == expected
    assert gains[-1] == pytest.approx(net(similarity, expected) - net(similarity, expected[:-1]))


@pytest.mark.parametrize("count", [1, 4])
def test_dropping_is_greedy(similarity, count):
    expected = set(range(12))
    while len(expected) > count:
        expected.remove(max(expected, key=lambda old: net(similarity, expected - {old})))
    assert set(drop_exemplars(similarity, np.arange(12), count)) == expected


def test_no_single_swap_improves_the_swapped_set(similarity):
    found = set(swap_exemplars(similarity, np.arange(5)))
    assert len(found) == 5
    best_neighbour = max(net(similarity, found - {old} | {new}) for old in found for new in range(30))
    assert best_neighbour == pytest.approx(net(similarity, found))
