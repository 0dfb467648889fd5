"""Pooling many points into few, at the cost of one nearest-seed assignment."""

import numpy as np

from textclust.affinity.spaces import Space, distance_matrix, nearest
from textclust.arrays import Floats, Ints

_BATCHES = 8  # each sees the gaps that earlier ones left, and is still one large matrix product
_DRAWS_PER_SEED = 3  # more would favour outliers, and the choice among the draws is quadratic


def pool_points(space: Space, weights: Floats, n_pools: int, rng: np.random.Generator) -> Ints:
    """Each point's pool, of exactly `n_pools`.

    Seeds come in batches. Candidates are drawn by weight times distance from the seeds so far, as in k-means++, and
    the farthest of them are kept. So a small cluster gets a seed because it is far away, not because it is heavy.
    """
    pools, gaps = np.zeros(len(space), np.intp), np.full(len(space), np.inf)
    free = np.ones(len(space), bool)
    for batch in np.array_split(np.arange(n_pools), min(_BATCHES, n_pools)):
        urgency = weights * (gaps if batch[0] else 1) / rng.exponential(size=len(space))
        n_draws = min(_DRAWS_PER_SEED * len(batch), len(space) - batch[0])
        drawn = np.sort(np.argpartition(np.where(free, -urgency, np.inf), n_draws - 1)[:n_draws])
        seeds = drawn[_farthest_first(space.take(drawn), gaps[drawn], len(batch))]
        labels, distances = nearest(space, seeds)
        moves = free & (distances < gaps)
        moves[seeds], free[seeds] = True, False
        pools[moves], gaps[moves] = batch[labels[moves]], distances[moves]
    return pools


def _farthest_first(space: Space, gaps: Floats, count: int) -> Ints:
    distances = distance_matrix(space)
    np.fill_diagonal(distances, -1)
    chosen = np.empty(count, np.intp)
    for position in range(count):
        chosen[position] = gaps.argmax()
        gaps = np.minimum(gaps, distances[chosen[position]])
    return chosen
