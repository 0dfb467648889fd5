import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from textclust import InputError, consensus

pytestmark = pytest.mark.filterwarnings("error")
TRUTH = np.arange(200) % 4


@pytest.mark.parametrize("select", [False, True])
@pytest.mark.parametrize("left_out", [0, 0.2])
def test_it_beats_every_noisy_member(select, left_out):
    rng = np.random.default_rng(0)
    members = np.where(rng.random((16, 200)) < 0.3, rng.integers(4, size=(16, 200)), TRUTH)
    members = np.array([rng.permutation(4)[labels] for labels in members])
    members[rng.random(members.shape) < left_out] = -1
    labels = consensus(members, 4, select=select)
    assert adjusted_rand_score(TRUTH, labels) > max(adjusted_rand_score(TRUTH, member) for member in members)
    order = rng.permutation(200)
    assert np.array_equal(consensus(members[:, order], 4, select=select), labels[order])


@pytest.mark.parametrize("k", [1, 3, 4, 5, 9, 200])
def test_members_that_agree_give_exactly_k(k):
    labels = consensus([TRUTH] * 5, k)
    assert set(labels) == set(range(k))
    assert len(set(zip(TRUTH, labels, strict=True))) == max(k, 4)  # it only joins, or only splits


@pytest.mark.parametrize("select", [False, True])
def test_labels_of_any_kind(select):
    members = [["a", " A", "b", "b", "b", None], [7.0, 7, float("nan"), 2, 2, -1], [None] * 6, iter("xxyyy ")]
    labels = consensus(members, 2, select=select)
    assert labels[0] == labels[1] != labels[3] == labels[4]


@pytest.mark.parametrize(
    ("members", "k"),
    [([], 1), ([[]], 1), ([[0, 1], [0]], 1), ([0, 1], 1), ([[-1, None]], 1), *(([[0, 1]], k) for k in (0, 3, "auto"))],
)
def test_bad_input(members, k):
    with pytest.raises(InputError):
        consensus(members, k)


def test_a_data_frame_has_a_clustering_in_each_column():
    import pandas as pd

    columns = {"a": [0, 0, 0, 1, 1], "b": ["x", "x", "x", "y", "y"]}
    assert consensus(pd.DataFrame(columns), 2).tolist() == [0, 0, 0, 1, 1]
