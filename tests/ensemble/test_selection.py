import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

from textclust.ensemble import select_members


@pytest.mark.parametrize("n_groups", [2, 3, 4])
def test_the_most_central_member_of_each_group_is_kept(n_groups):
    rng = np.random.default_rng(n_groups)
    views = rng.integers(4, size=(n_groups, 400)).repeat(4, axis=0)
    members = np.where(rng.random(views.shape) < 0.03, rng.integers(4, size=views.shape), views)
    expected = []
    for first in range(0, len(members), 4):
        group = members[first : first + 4]
        support = [sum(normalized_mutual_info_score(a, b, average_method="geometric") for b in group) for a in group]
        expected.append(first + np.argmax(support))
    assert select_members(members).tolist() == expected


def test_without_a_gap_the_given_number_is_kept():
    members = np.random.default_rng(0).integers(4, size=(10, 400))
    assert len(set(select_members(members, 3))) == 3


@pytest.mark.parametrize("member", [[0, 1, 2, 0, 1, 2], [0, 0, 0], [0]])
@pytest.mark.parametrize("n_members", [1, 2, 9])
def test_one_of_identical_members_is_kept(member, n_members):
    assert len(select_members(np.tile(member, (n_members, 1)))) == 1


def test_exact_copies_of_two_members_are_two_groups():
    members = np.random.default_rng(0).integers(4, size=(2, 100)).repeat(5, axis=0)
    assert (select_members(members) // 5).tolist() == [0, 1]
