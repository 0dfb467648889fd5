import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from textclust.errors import InputError
from textclust.scores import anmi, ari, nmi, pairwise_nmi


def assert_equals_scikit_learn(a, b):
    assert ari(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-9)
    for mean in ("arithmetic", "geometric"):
        assert nmi(a, b, mean) == pytest.approx(normalized_mutual_info_score(a, b, average_method=mean), abs=1e-9)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.int64])
@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 2), (9, 1), (40, 100), (3000, 7), (3000, 100)])
def test_random_labels(n, k, dtype):
    rng = np.random.default_rng(n + k)
    a = rng.integers(-1, k, n)
    b = np.where(rng.random(n) < 0.6, a, rng.integers(-1, k, n))
    assert_equals_scikit_learn(a.astype(dtype), b.astype(dtype))


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("a", [[0, 0, 0, 0], [0, 1, 2, 3], [5, 5, 10**15, -(10**15)]])
@pytest.mark.parametrize("b", [[7, 7, 7, 7], [3, 2, 1, 0], [0, 1, 0, 1]])
def test_constant_distinct_and_far_apart_labels(a, b):
    assert_equals_scikit_learn(np.array(a), np.array(b))


def test_a_million_distinct_labels_need_no_square_table():
    labels = np.arange(1_000_000)
    assert ari(labels, labels[::-1]) == nmi(labels, labels[::-1]) == 1
    assert nmi(labels, labels // 2, "geometric") == pytest.approx(np.sqrt(np.log(500_000) / np.log(1_000_000)))


def test_scores_of_an_ensemble():
    members = np.random.default_rng(0).integers(0, [[1], [2], [5], [9]], (4, 200))
    expected = np.array(
        [[normalized_mutual_info_score(a, b, average_method="geometric") for b in members] for a in members]
    )
    assert pairwise_nmi(members) == pytest.approx(expected)
    assert anmi(members[2], members) == pytest.approx(expected[2].mean())


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="same documents"):
        ari(np.arange(3), np.arange(1))
    with pytest.raises(InputError, match="geometric"):
        nmi(np.arange(3), np.arange(3), "harmonic")
