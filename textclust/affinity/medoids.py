"""Greedy changes to a set of exemplars: add, drop and swap.

`similarity[k, i]` is point i's weighted similarity to candidate k. It is never positive, and zero on the diagonal.
"""

import numpy as np

from textclust.arrays import Bools, Floats, Ints
from textclust.compiled import kernel

_MAX_SWEEPS = 20  # only a bound on time: a sweep that swaps nothing ends the search


def add_exemplars(similarity: Floats, exemplars: Ints, count: int) -> tuple[Ints, Floats]:
    """Grow the set to `count`, each time by the candidate that gains most. Also gives each addition's gain."""
    chosen = list(exemplars) or [int(similarity.sum(axis=1).argmax())]
    best = similarity[chosen].max(axis=0)
    bounds = np.full(len(similarity), np.inf)
    bounds[chosen] = -1
    gains = []
    while len(chosen) < count:
        candidate = _best_addition(similarity, best, bounds)
        chosen.append(candidate)
        gains.append(bounds[candidate])
        bounds[candidate] = -1
        np.maximum(best, similarity[candidate], out=best)
    return np.array(chosen, np.intp), np.array(gains)


def drop_exemplars(similarity: Floats, exemplars: Ints, count: int) -> Ints:
    """Shrink the set to `count`, each time by the exemplar that is missed least."""
    ranking = _Ranking(similarity, exemplars)
    dropped = np.zeros(len(exemplars), bool)
    for _ in range(len(exemplars) - count):
        slot = int(np.where(dropped, np.inf, ranking.losses()).argmin())
        dropped[slot] = True
        ranking.replace(slot, np.full(len(similarity), -np.inf))
    return exemplars[~dropped]


def swap_exemplars(similarity: Floats, exemplars: Ints) -> Ints:
    """Exchange an exemplar for another point while that raises the net similarity. Needs two exemplars or more."""
    exemplars = exemplars.copy()
    ranking = _Ranking(similarity, exemplars)
    taken = np.zeros(len(similarity), bool)
    taken[exemplars] = True
    visited = 0
    while visited < _MAX_SWEEPS * len(similarity):
        step, slot = _next_swap(
            similarity, taken, ranking.best, ranking.second, ranking.nearest, ranking.losses(), visited
        )
        if slot < 0:
            break
        candidate = step % len(similarity)
        taken[exemplars[slot]], taken[candidate] = False, True
        exemplars[slot] = candidate
        ranking.replace(slot, similarity[candidate])
        visited = step + 1
    return exemplars


class _Ranking:
    """Each point's similarity to its two nearest exemplars, kept up to date as exemplars change."""

    def __init__(self, similarity: Floats, exemplars: Ints) -> None:
        self._table = np.ascontiguousarray(similarity[exemplars].T)
        self.best, self.second = np.empty((2, len(similarity)), similarity.dtype)
        self.nearest = np.empty(len(similarity), np.intp)
        self._rank(np.arange(len(similarity)))

    def losses(self) -> Floats:
        """What dropping each exemplar would cost."""
        margins = self.best.astype(np.float64) - self.second
        return np.bincount(self.nearest, margins, self._table.shape[1]).astype(np.float64)

    def replace(self, slot: int, similarities: Floats) -> None:
        touched = np.flatnonzero(np.maximum(self._table[:, slot], similarities) >= self.second)
        self._table[:, slot] = similarities
        self._rank(touched)

    def _rank(self, points: Ints) -> None:
        table, rows = self._table[points], np.arange(len(points))
        self.nearest[points] = nearest = table.argmax(axis=1)
        self.best[points] = table[rows, nearest]
        table[rows, nearest] = -np.inf
        self.second[points] = table.max(axis=1)


@kernel
def _best_addition(similarity: Floats, best: Floats, bounds: Floats) -> int:
    """Gains only shrink as the set grows, so a candidate whose last gain is beaten needs no new look."""
    winner, top = -1, -1.0
    for k in range(len(bounds)):
        if bounds[k] > top:
            gain = 0.0
            for i in range(len(best)):
                step = similarity[k, i] - best[i]
                gain += step if step > 0 else 0.0
            bounds[k] = gain
            if gain > top:
                winner, top = k, gain
    return winner


@kernel
def _next_swap(
    similarity: Floats, taken: Bools, best: Floats, second: Floats, nearest: Ints, losses: Floats, start: int
) -> tuple[int, int]:
    """Going once round the candidates from `start`, the first that gains by replacing an exemplar, and which one."""
    n_points = len(best)
    cost = np.empty(len(losses))
    for step in range(start, start + n_points):
        k = step % n_points
        if taken[k]:
            continue
        for slot in range(len(losses)):
            cost[slot] = losses[slot]
        gain = 0.0
        for i in range(n_points):
            offer = np.float64(similarity[k, i])
            if offer > second[i]:
                capped = offer if offer < best[i] else np.float64(best[i])
                gain += offer - capped
                cost[nearest[i]] -= capped - second[i]
        cheapest = 0
        for slot in range(len(losses)):
            if cost[slot] < cost[cheapest]:
                cheapest = slot
        if gain > 0 and gain - cost[cheapest] > 1e-6 * gain:
            return step, cheapest
    return start, -1
