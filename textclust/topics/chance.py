"""Which differences in a table of values by topics are more than chance."""

from dataclasses import dataclass
from math import lgamma, log
from statistics import NormalDist

import numpy as np

from textclust.arrays import Floats, Ints

FALSE_ALARMS = 0.05  # how often a column that has nothing to do with the topics may yield any finding
_FOR_DRIFTS = 0.6  # of that, for dates: a steady drift is commoner than a sudden turn
_ROWS_FOR_A_DRIFT = 20  # its test is an approximation
_LEAST_RATIO = 1.2  # among a million rows, far smaller differences are certain too, and of no interest


@dataclass(frozen=True)
class Change:
    """A topic's share before the period at `place`, and from that period on."""

    direction: str  # rising, falling, peaked or dipped; the last two are given by their second turn
    place: int
    before: float
    after: float
    surprise: float


def standouts(counts: Ints, totals: Ints) -> list[tuple[int, int]]:
    """The value and topic of each cell that holds too many rows for chance, the most surprising first."""
    surprise = _surprise(counts, totals, counts.sum(axis=0), int(totals.sum()))
    values, topics = np.nonzero(surprise > log(max(counts.size, 1) / FALSE_ALARMS))
    order = np.argsort(-surprise[values, topics], kind="stable")
    return list(zip(values[order].tolist(), topics[order].tolist(), strict=True))


def changes(counts: Ints, totals: Ints) -> dict[int, Change]:
    """The topics whose share differs before and after some period, or drifts over them all."""
    if len(totals) < 2:
        return {}
    sizes, n_rows = counts.sum(axis=0), int(totals.sum())
    early, early_totals = counts.cumsum(axis=0)[:-1], totals.cumsum()[:-1]
    late, late_totals = sizes - early, n_rows - early_totals
    rises, falls = _surprise(late, late_totals, sizes, n_rows), _surprise(early, early_totals, sizes, n_rows)
    bar, drifts = log(max(2 * early.size, 1) / (FALSE_ALARMS * (1 - _FOR_DRIFTS))), _drifts(counts, totals)
    found = {}
    for topic in range(len(sizes)):
        turns = sorted(
            (int(surprise.argmax()), name, float(surprise.max()))
            for name, sign, surprise in (("rising", 1, rises[:, topic]), ("falling", -1, falls[:, topic]))
            if surprise.max() > (0 if drifts[topic] == sign else bar)
        )
        if turns:
            cut, direction, _ = turns[-1]
            found[topic] = Change(
                direction=direction if len(turns) == 1 else {"falling": "peaked", "rising": "dipped"}[direction],
                place=cut + 1,
                before=float(early[cut, topic] / early_totals[cut]),
                after=float(late[cut, topic] / late_totals[cut]),
                surprise=max(turn[2] for turn in turns),
            )
    return found


def _drifts(counts: Ints, totals: Ints) -> Ints:
    """1 for a topic whose rows are later than chance allows, and -1 if earlier: the Cochran-Armitage test."""
    sizes, shares = counts.sum(axis=0), totals / totals.sum()
    times = np.arange(len(totals)) - shares @ np.arange(len(totals))
    times /= np.sqrt(shares @ times**2)
    part = sizes / totals.sum()
    spread = np.sqrt(sizes * (1 - part)).clip(1e-9)
    scores = times @ counts / spread
    # Where a few periods hold most rows, one tail is heavier than the normal curve's (Cornish and Fisher).
    skew = np.sign(scores) * (shares @ times**3) * (1 - 2 * part) / spread
    normal = NormalDist().inv_cdf(1 - FALSE_ALARMS * _FOR_DRIFTS / max(2 * len(sizes), 1))
    is_sure = (np.abs(scores) > normal + skew.clip(0) * (normal**2 - 1) / 6) & (sizes >= _ROWS_FOR_A_DRIFT)
    return np.asarray(np.sign(scores) * is_sure, np.int64)


def _surprise(counts: Ints, totals: Ints, sizes: Ints, n_rows: int) -> Floats:
    """Minus the log of Fisher's chance of so many rows in each cell, or 0 where the share is not clearly higher.

    The terms of the tail shrink faster than a geometric series, whose sum is thus a close and safe bound.
    """
    is_higher = counts * (n_rows - totals[:, None]) > _LEAST_RATIO * (sizes - counts) * totals[:, None]
    values, topics = np.nonzero(is_higher)
    both, total, size = counts[is_higher], totals[values], sizes[topics]
    log_chance = _log_choose(size, both) + _log_choose(n_rows - size, total - both) - _log_choose(n_rows, total)
    shrink = (size - both) / (both + 1) * (total - both) / (n_rows - size - total + both + 1)
    surprise = np.zeros(counts.shape)
    surprise[is_higher] = np.log1p(-shrink) - log_chance
    return surprise


def _log_choose(n: Ints | int, k: Ints) -> Floats:
    log_gamma = np.vectorize(lgamma, otypes=[float])  # scipy.special takes longer to import than this to run
    return np.asarray(log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1))
