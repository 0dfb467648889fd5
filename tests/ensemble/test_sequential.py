import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from textclust.affinity import Constraints
from textclust.arrays import as_sparse
from textclust.ensemble import Family, Units, sequential_members
from textclust.ensemble.sequential import Runs

N_ROWS, N_TERMS = 70, 25
COUNTS = [3, 17, 4]  # more lanes than one vector holds


def scores_without(rows, labels, row, count, pseudo_counts, size_prior):
    """What each cluster offers the row, from sums computed anew without it."""
    others = (labels == np.arange(count)[:, None]) & (np.arange(len(rows)) != row)
    sums = others @ rows
    if pseudo_counts is None:
        return np.linalg.norm(sums + rows[row], axis=1) - np.linalg.norm(sums, axis=1)
    smoothed = sums + pseudo_counts
    return np.log(smoothed / smoothed.sum(axis=1, keepdims=True)) @ rows[row] + size_prior * np.log1p(
        others.sum(axis=1)
    )


def guidance():
    known = np.full(N_ROWS, -1)
    known[[5, 6, 7, 8]] = [0, 0, 1, 2]
    cannot = [(20, 21), (20, 5), (30, 31), (31, 32), (40, 7), *((i, i + 1) for i in range(50, 65))]
    return Constraints.build(N_ROWS, known=known, must_link=[(10, 11), (11, 20)], cannot_link=cannot)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("guided", [False, True])
@pytest.mark.parametrize("n_placed", [40, None])
@pytest.mark.parametrize(("measure", "size_prior"), [("cosine", 0), ("signed", 0), ("kl", 0), ("kl", 0.3)])
def test_every_move_is_the_best_by_plain_numpy(measure, size_prior, n_placed, guided, seed):
    """The kernel's logarithm is approximate, so each of its moves is judged in turn, within that error."""
    rng = np.random.default_rng(seed)
    dense = rng.exponential(size=(N_ROWS, N_TERMS)) * (rng.random((N_ROWS, N_TERMS)) < 0.3)
    dense[:, 0] += 0.1
    dense *= rng.choice([-1, 1], dense.shape) if measure == "signed" else 1
    dense /= np.linalg.norm(dense, 1 if measure == "kl" else 2, axis=1, keepdims=True)
    units = Units.of(N_ROWS, guidance() if guided else None)
    merged = units.merge(as_sparse(dense), 3, known_share=0.2)
    rows, rivals = merged.toarray().astype(float), units.rivals.toarray() > 0
    pseudo_counts = rng.uniform(0.02, 0.2, N_TERMS).astype(np.float32) if measure == "kl" else None

    runs = Runs(merged, units, COUNTS, pseudo_counts, size_prior)
    runs.place(np.arange(n_placed or len(rows))[:, None] % COUNTS)
    start = runs.labels.copy()
    for _ in range(3):
        before = runs.labels.copy()
        runs.improve(1)
        for count, labels, after in zip(COUNTS, before.T, runs.labels.T, strict=True):
            for row in range(len(rows)):
                if row < units.n_known or (labels[row] >= 0 and (labels == labels[row]).sum() == 1):
                    assert after[row] == labels[row]
                    continue
                scores = scores_without(rows, labels, row, count, pseudo_counts, size_prior)
                scores[labels[rivals[row] & (labels >= 0)]] = -np.inf
                tolerance = 0.004 * (rows[row].sum() + size_prior) if measure == "kl" else 1e-3
                assert 0 <= after[row] < count
                assert scores[after[row]] >= scores.max() - tolerance
                labels[row] = after[row]
    assert (runs.labels != start).mean() > 0.3


def planted(n_rows):
    rng, truth = np.random.default_rng(0), np.arange(n_rows) % 3
    dense = rng.poisson(0.05 + (np.arange(30) // 10 == truth[:, None])) + 0.01
    return truth, as_sparse(dense / dense.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("n_rows", [90, 9000])
def test_members_find_planted_topics_with_any_number_of_threads(n_rows):
    truth, rows = planted(n_rows)
    families = [Family(rows, True, [3, 3, 5]), Family(rows, False, [3, 3, 6])]
    one, many = (sequential_members(families, Units.of(n_rows, None), np.random.default_rng(0), j) for j in (1, 3))
    np.testing.assert_array_equal(one, many)
    assert [len(set(member)) for member in one.tolist()] == [3, 3, 5, 3, 3, 6]
    assert min(adjusted_rand_score(truth, member) for member in one[[0, 1, 3, 4]]) > 0.9


def test_members_honour_constraints():
    _, rows = planted(N_ROWS)
    constraints, families = guidance(), [Family(rows, True, [4, 6]), Family(rows, False, [4, 6])]
    members = sequential_members(families, Units.of(N_ROWS, constraints), np.random.default_rng(0), 1)
    assert [constraints.violations(member) for member in members] == [[]] * 4
    assert members[:, [5, 7, 8]].tolist() == [[0, 1, 2]] * 4
