import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from textclust.affinity import CONSTRICTION
from textclust.affinity.messages import Messages, Schedule, propagate


def textbook_round(s, r, a, damping):
    n = len(s)
    pairs = [(i, k) for i in range(n) for k in range(n)]
    computed = [s[i, k] - np.delete(a[i] + s[i], k).max() for i, k in pairs]
    r = damping * r + (1 - damping) * np.reshape(computed, (n, n))
    support = np.reshape([np.delete(r[:, k], [i, k]).clip(0).sum() for i, k in pairs], (n, n))
    computed = np.where(np.eye(n, dtype=bool), support, np.minimum(0, r.diagonal() + support))
    return r, damping * a + (1 - damping) * computed


def moons():
    points, _ = make_moons(200, noise=0.05, random_state=0)
    return -cdist(points, points, "sqeuclidean")


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-10), (np.float32, 1e-4)])
@pytest.mark.parametrize("n", [2, 3, 37])
def test_rounds_follow_the_formulas_on_asymmetric_input(n, dtype, tolerance):
    rng = np.random.default_rng(n)
    s, preferences = -rng.random((n, n)), -rng.random(n)
    np.fill_diagonal(s, preferences)
    messages = Messages(np.ascontiguousarray(s.T, dtype), preferences)
    r, a = np.zeros((2, n, n))
    for _ in range(8):
        chosen = messages.exchange(preferences, 0.6)
        r, a = textbook_round(s, r, a, 0.6)
        np.testing.assert_allclose(messages.responsibility.T, r, atol=tolerance)
        np.testing.assert_allclose(messages.availability.T, a, atol=tolerance)
        np.testing.assert_array_equal(chosen, (r + a).diagonal() > 0)


def test_damping_rises_until_an_oscillating_run_converges():
    run = propagate(moons(), np.full(200, -60.0), Schedule(0.5, 200, 15))
    assert run.converged
    assert run.damping > 0.5
    assert run.rounds > 200


def test_a_run_cut_short_says_so():
    run = propagate(moons(), np.full(200, -2.0), Schedule(0.9, 3, 15))
    assert (run.converged, run.rounds, run.damping) == (False, 3, 0.9)


def test_fast_starts_constricted_and_returns_to_the_given_damping_if_it_oscillates():
    assert pytest.approx(0.7298, abs=1e-4) == CONSTRICTION
    calm = propagate(moons(), np.full(200, -2.0), Schedule(0.9, 200, 15, fast=True))
    stormy = propagate(moons(), np.full(200, -40.0), Schedule(0.9, 200, 15, fast=True))
    assert (calm.converged, calm.damping) == (True, 0.9 * CONSTRICTION)
    assert (stormy.converged, stormy.damping) == (True, 0.9)
