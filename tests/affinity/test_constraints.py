import itertools

import numpy as np
import pytest

from textclust.affinity import Constraints
from textclust.errors import InputError

NAMES = list("abcdefgh")


def true_links(classes, count, rng):
    pairs = rng.integers(len(classes), size=(count, 2))
    same = classes[pairs[:, 0]] == classes[pairs[:, 1]]
    return {"must_link": pairs[same], "cannot_link": pairs[~same]}


def test_groups_put_known_classes_first_and_close_must_links():
    known = np.array([-1, -1, 7, -1, 3, 7, -1, -1])
    built = Constraints.build(8, must_link=[(0, 1), (3, 4)], cannot_link=[(6, 0), (1, 6), (2, 3)], known=known)
    assert built.groups.tolist() == [2, 2, 1, 0, 0, 1, 3, -1]
    assert built.groups.dtype == np.int32
    assert (built.n_known, built.cannot.tolist()) == (2, [[0, 1], [2, 3]])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"must_link": [(0, 1), (1, 2)], "cannot_link": [(0, 2)]}, "'a' and 'c' have a cannot-link, but 'a' and 'b'"),
        ({"must_link": [(0, 1)], "known": np.arange(8)}, "'a' and 'b' have different known labels, but .* must-link"),
        ({"cannot_link": [(3, 0)], "known": np.zeros(8, int)}, "'d' and 'a' have the same known label"),
        ({"cannot_link": [(2, 2)]}, "'c' to itself"),
        ({"must_link": [(0, 8)]}, "row 8"),
        ({"must_link": [(0, -1)]}, "row -1"),
        ({"cannot_link": [0, 1]}, "pairs"),
        ({"cannot_link": [(0, 1), (2,)]}, "pairs"),
        ({"known": np.arange(3)}, "8 rows"),
    ],
)
def test_bad_knowledge_is_refused_by_name(given, message):
    with pytest.raises(InputError, match=message):
        Constraints.build(8, names=NAMES, **given)


@pytest.mark.parametrize("given", [{"cannot_link": [(1, 3)]}, {"known": np.array([-1, 0, -1, 1])}])
def test_identical_rows_cannot_be_kept_apart(given):
    with pytest.raises(InputError, match="'b' and 'd' are identical"):
        Constraints.build(4, names=NAMES, **given).merged(np.array([0, 1, 2, 1]), 3)


def test_merging_joins_groups_through_copies_and_through_rows_left_out():
    known = np.array([0, -1, -1, -1, -1, -1, -1, 1])
    built = Constraints.build(8, must_link=[(1, 2), (3, 4), (4, 5)], cannot_link=[(2, 3)], known=known)
    merged = built.merged(np.array([0, 0, 1, 2, -1, 3, 4, -1]), 5)
    assert merged.groups.tolist() == [0, 0, 2, 2, -1]
    assert (merged.n_known, merged.cannot.tolist()) == (2, [[0, 1], [0, 2]])
    assert merged.merged(np.arange(5), 5).groups.tolist() == merged.groups.tolist()


def test_merged_must_links_hold_what_links_and_copies_join_but_not_what_classes_do():
    built = Constraints.build(7, must_link=[(1, 2), (3, 4), (4, 5)], known=np.array([0, 0, -1, -1, -1, -1, 0]))
    merged = built.merged(np.array([0, 1, 2, 2, -1, 3, 4]), 5)
    assert merged.groups.tolist() == [0] * 5
    assert Constraints.build(5, must_link=merged.must_link).groups.tolist() == [-1, 0, 0, 0, -1]


def test_violations_are_the_given_pairs():
    known = np.array([-1, -1, -1, -1, 0, 0, 1])
    built = Constraints.build(7, must_link=[(1, 0), (1, 2)], cannot_link=[(3, 2), (3, 0)], known=known)
    broken = built.violations(np.array([0, 1, 1, 1, 0, 1, 0]))
    assert broken == [(1, 0, "must"), (4, 5, "must"), (3, 2, "cannot"), (4, 6, "cannot")]
    assert built.violations(np.array([0, 0, 0, 1, 0, 0, 1])) == []


@pytest.mark.parametrize("seed", range(5))
def test_known_classes_get_the_best_matching(seed):
    scores = np.random.default_rng(seed).random((4, 4)) + np.arange(4)
    best = max(itertools.permutations(range(4)), key=lambda order: scores[range(4), order].sum())
    assert tuple(Constraints.build(4, known=np.arange(4)).assign(scores)) == best


@pytest.mark.parametrize("k", [2, 3, 10])
@pytest.mark.parametrize("seed", range(3))
def test_true_knowledge_is_honoured_and_helps(k, seed):
    rng = np.random.default_rng(seed)
    classes = rng.integers(k, size=1000)
    scores = 1.5 * np.eye(k)[classes] + rng.normal(size=(1000, k))
    built = Constraints.build(1000, known=np.where(np.arange(1000) < 40, classes, -1), **true_links(classes, 600, rng))
    labels = built.assign(scores)
    assert built.violations(labels) == []
    assert (labels == classes).mean() > (scores.argmax(axis=1) == classes).mean()
    np.testing.assert_array_equal(labels[built.groups < 0], scores.argmax(axis=1)[built.groups < 0])


def test_impossible_links_break_as_little_as_possible():
    built = Constraints.build(3, cannot_link=[(0, 1), (1, 2), (0, 2)])
    assert len(built.violations(built.assign(np.zeros((3, 2))))) == 1


def test_empty_clusters_take_whole_groups_that_lose_least():
    scores = np.array([[9, 8, 0], [9, 8, 0], [9, 0, 5], [9, 0, -np.inf]])
    assert Constraints.build(4, must_link=[(0, 1)]).assign(scores).tolist() == [1, 1, 2, 0]
    assert Constraints.build(4, known=np.zeros(4, int)).assign(scores).tolist() == [0] * 4


def test_thousands_of_links_among_fifty_thousand_rows():
    rng = np.random.default_rng(0)
    classes = rng.integers(20, size=50_000)
    known = np.where(rng.random(50_000) < 0.1, classes, -1)
    built = Constraints.build(50_000, known=known, **true_links(classes, 5000, rng))
    assert built.violations(built.assign(np.eye(20)[classes] + rng.random((50_000, 20)) * 2)) == []
