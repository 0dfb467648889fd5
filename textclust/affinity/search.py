"""Choosing exemplars from a similarity matrix: at a given preference, or exactly k of them.

A price is a negated preference. The matrix is laid out as in `medoids`, and its diagonal is zero between runs.
"""

from dataclasses import dataclass, replace

import numpy as np

from textclust.affinity.medoids import add_exemplars, drop_exemplars, swap_exemplars
from textclust.affinity.messages import Run, Schedule, propagate
from textclust.arrays import Floats, Ints

_MAX_RUNS = 8  # a bound on time; greedy repair closes the gap that is left
_CALM_DAMPING = 0.9  # slow enough that messages do not overshoot a very low preference
# Greedy exemplars leave more to gain than AP's do.
_GREEDY_DISCOUNT = 0.6
# A run this near to k ends the search, because greedy repair closes such a gap at no loss.
_NEAR_ENOUGH = 0.02
# Prices this near to each other that give too many and too few exemplars show that the count skips k.
_NARROWEST_BRACKET = 1.1


@dataclass(frozen=True)
class Selection:
    """Exemplars, the run that they come from, and the work done in all."""

    exemplars: Ints
    price: float
    run: Run
    rounds: int
    runs: int


def choose_at_price(similarity: Floats, prices: Floats, schedule: Schedule, rng: np.random.Generator) -> Selection:
    """AP's own exemplars. If even a calm run finds none that make sense, greedy ones that are worth the price."""
    run = _run_without_messages(similarity, prices, schedule) or _run(similarity, prices, schedule, rng)
    rounds, runs = run.rounds, int(run.rounds > 0)
    if _overshot(similarity, prices, run):
        run = _run(similarity, prices, _calm(schedule), rng)
        rounds, runs = rounds + run.rounds, runs + 1
    exemplars, price = run.exemplars, float(np.median(prices))
    if not len(exemplars) or _overshot(similarity, prices, run):
        greedy, gains = add_exemplars(similarity, exemplars[:0], len(similarity))
        exemplars = greedy[: 1 + np.count_nonzero(gains > price)]
    return Selection(exemplars, price, run, rounds, runs)


def choose_exactly(
    similarity: Floats, count: int, schedule: Schedule, rng: np.random.Generator, swap: bool
) -> Selection:
    """Exactly `count` exemplars: bisect the price on a log scale, then repair the nearest run."""
    n_points = len(similarity)
    greedy, gains = add_exemplars(similarity, np.empty(0, np.intp), min(count + 1, n_points))
    # An exemplar is worth its price when it gains more, so the price lies near the gain of number k + 1.
    price = float(gains[-1]) if len(gains) else 0.0
    if count in (1, n_points) or price == 0:
        return Selection(
            greedy[:count], price if count == 1 else 0.0, Run(greedy[:count], 0, True, schedule.damping), 0, 0
        )

    price *= _GREEDY_DISCOUNT
    schedule = replace(schedule, guarded=True)
    tried: list[tuple[float, Run]] = []
    too_low, too_high = 0.0, np.inf
    while len(tried) < _MAX_RUNS and too_high > too_low * _NARROWEST_BRACKET:
        prices = np.full(n_points, price)
        run = _run(similarity, prices, schedule, rng)
        tried.append((price, run))
        overshot = _overshot(similarity, prices, run)
        if overshot and schedule != _calm(schedule):
            schedule = _calm(schedule)
            continue
        found = 0 if overshot else len(run.exemplars)
        if abs(found - count) <= _NEAR_ENOUGH * count:
            break
        too_low, too_high = (price, too_high) if found > count else (too_low, price)
        if too_low > 0 and too_high < np.inf:
            price = float(np.sqrt(too_low) * np.sqrt(too_high))
        else:
            stride = min(max(found / count, count / max(found, 1)) ** 2 * 1.1, 4) ** len(tried)
            price = price * stride if found > count else price / stride

    price, run = min(tried, key=lambda trial: (abs(len(trial[1].exemplars) - count), not trial[1].converged))
    if len(run.exemplars) > count:
        exemplars = drop_exemplars(similarity, run.exemplars, count)
    else:
        exemplars, _ = add_exemplars(similarity, run.exemplars, count)
    if swap:
        exemplars = swap_exemplars(similarity, exemplars)
    return Selection(exemplars, price, run, sum(run.rounds for _, run in tried), len(tried))


def _run(similarity: Floats, prices: Floats, schedule: Schedule, rng: np.random.Generator) -> Run:
    # Equally good exemplar sets make the messages swing between them. Slightly unequal prices break every such tie.
    jitter = 64 * np.finfo(similarity.dtype).eps * np.abs(prices) * rng.random(len(prices))
    run = propagate(similarity, -prices - jitter, schedule)
    np.fill_diagonal(similarity, 0)
    return run


def _calm(schedule: Schedule) -> Schedule:
    """The schedule to fall back on after a run has overshot."""
    return replace(schedule, damping=max(schedule.damping, _CALM_DAMPING), fast=False, guarded=True)


def _overshot(similarity: Floats, prices: Floats, run: Run) -> bool:
    """Whether the exemplars' prices alone come to more than a single cluster would cost in all."""
    return len(run.exemplars) > 2 and bool(prices[run.exemplars].sum() > (prices - similarity.sum(axis=1)).min())


def _run_without_messages(similarity: Floats, prices: Floats, schedule: Schedule) -> Run | None:
    """The answer when all points are alike, so that messages cannot tell them apart."""
    n_points = len(similarity)
    if n_points == 1:
        return Run(np.arange(1), 0, True, schedule.damping)
    common = similarity[0, 1]
    off_diagonal = similarity.ravel()[1:].reshape(n_points - 1, n_points + 1)[:, :-1]
    if np.ptp(prices) > 0 or not all(np.allclose(row, common, rtol=1e-12, atol=0) for row in off_diagonal):
        return None
    return Run(np.arange(n_points if prices[0] < -common * (1 - 1e-6) else 1), 0, True, schedule.damping)
