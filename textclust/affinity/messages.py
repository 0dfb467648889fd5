"""Message passing (Frey and Dueck 2007): the one kernel behind AP, F-AP, SAP and APCESA.

Matrices are candidate-major: `similarity[k, i]` is s(i, k). A point's two best offers are then running maxima down a
column, which vectorise, and a whole round is one pass over memory.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from textclust.arrays import Bools, Floats, Ints
from textclust.compiled import kernel

_PHI = 4.1
CONSTRICTION = 2 / abs(2 - _PHI - sqrt(_PHI**2 - 4 * _PHI))

_MAX_DAMPING = 0.95
# The exemplar set oscillates when a point has changed sides this often within one window of rounds.
_FLIPS = 4
_WINDOW = 40
# A very low preference, set at once, makes the messages overshoot: every point claims to be an exemplar, for so long
# that it passes for convergence. Guarded runs approach it by these shares.
_APPROACH = 1.25 ** np.arange(-20, 0)


@dataclass(frozen=True)
class Schedule:
    """How a run is damped and when it stops.

    A `guarded` run departs from the textbook: it lowers the preferences into place over its first rounds, and raises
    its damping as soon as it oscillates.
    """

    damping: float
    max_rounds: int
    stable_rounds: int
    fast: bool = False
    guarded: bool = False


@dataclass(frozen=True)
class Run:
    """The outcome of message passing at one preference. `damping` is its last value."""

    exemplars: Ints
    rounds: int
    converged: bool
    damping: float


class Messages:
    """The responsibilities and availabilities for a similarity matrix whose diagonal holds the preferences."""

    def __init__(self, similarity: Floats) -> None:
        n_points = len(similarity)
        self.similarity = similarity
        self.responsibility = np.zeros_like(similarity)
        self.availability = np.zeros_like(similarity)
        self._offers = np.full((2, n_points), -np.inf, similarity.dtype)
        self._leader = np.zeros(n_points, np.int32)
        _rank_offers(similarity, self._offers[0], self._offers[1], self._leader)

    def exchange(self, damping: float) -> Bools:
        """Run one round, and tell which points are exemplars after it."""
        dtype = self.similarity.dtype
        offers, leader = np.full_like(self._offers, -np.inf), np.zeros_like(self._leader)
        # Availabilities decay to just below zero, because subnormal numbers are slow on many processors.
        ceiling = -1e6 * np.finfo(dtype).tiny
        _exchange(
            *(self.similarity, self.responsibility, self.availability),
            *(self._offers[0], self._offers[1], self._leader, offers[0], offers[1], leader),
            np.array([damping, 1 - damping, 0, ceiling], dtype),
        )
        self._offers, self._leader = offers, leader
        return self.availability.diagonal() + self.responsibility.diagonal() > 0


def propagate(similarity: Floats, schedule: Schedule) -> Run:
    """Exchange messages until the exemplar set holds. Each rise in damping renews the allowance of rounds.

    Unless the run is fast or guarded, damping rises only at the cap, so whatever textbook AP finds is found here too.
    """
    damping = schedule.damping * (CONSTRICTION if schedule.fast else 1)
    shares = _APPROACH if schedule.guarded else _APPROACH[:0]
    messages = _start(similarity, shares, damping)
    chosen = np.zeros(len(similarity), bool)
    changes: list[Ints] = []
    flips = np.zeros(len(similarity), np.int32)
    rounds, held = len(shares), 0
    while len(changes) < schedule.max_rounds:
        previous, chosen = chosen, messages.exchange(damping)
        changed = np.flatnonzero(previous != chosen)
        rounds += 1
        held = 1 if len(changed) else held + 1
        if held >= schedule.stable_rounds and rounds > schedule.stable_rounds and chosen.any():
            return Run(np.flatnonzero(chosen), rounds, True, damping)

        changes.append(changed)
        flips[changed] += 1
        if len(changes) > _WINDOW:
            flips[changes[-_WINDOW - 1]] -= 1
        constricted, at_cap = damping < schedule.damping, len(changes) == schedule.max_rounds
        oscillates = flips.max() >= (2 if at_cap else _FLIPS)
        rise = (oscillates or at_cap) if constricted else oscillates and (at_cap or schedule.guarded)
        if rise and (constricted or damping < _MAX_DAMPING):
            damping = schedule.damping if constricted else min((1 + damping) / 2, _MAX_DAMPING)
            changes.clear()
            flips[:] = 0
    return Run(np.flatnonzero(chosen), rounds, False, damping)


def _start(similarity: Floats, shares: Floats, damping: float) -> Messages:
    """Messages after one round at each share of the preferences."""
    preferences = similarity.diagonal().copy()
    np.fill_diagonal(similarity, preferences * shares.min(initial=1))
    messages = Messages(similarity)
    for share in shares:
        np.fill_diagonal(similarity, preferences * share)
        messages.exchange(damping)
    np.fill_diagonal(similarity, preferences)
    return messages


@kernel
def _rank_offers(similarity: Floats, best: Floats, second: Floats, leader: Ints) -> None:
    for k in range(len(similarity)):
        for i in range(len(similarity)):
            best[i], second[i], leader[i] = _ranked(similarity[k, i], k, best[i], second[i], leader[i])


@kernel
def _ranked(offer: float, candidate: int, best: float, second: float, leader: int) -> tuple[float, float, np.int32]:
    """A point's best offer, second best offer and best candidate, after one more offer."""
    wins = offer > best
    loser = best if wins else offer
    return offer if wins else best, loser if loser > second else second, np.int32(candidate if wins else leader)


@kernel
def _exchange(
    similarity: Floats,
    responsibility: Floats,
    availability: Floats,
    best: Floats,
    second: Floats,
    leader: Ints,
    next_best: Floats,
    next_second: Floats,
    next_leader: Ints,
    constants: Floats,
) -> None:
    """Update all messages in place from the last round's offers a + s, and rank the new offers."""
    # Literals would be double precision, and halve the speed of single.
    keep, take, zero, ceiling = constants[0], constants[1], constants[2], constants[3]
    n_points = len(similarity)
    for k in range(n_points):
        s, r, a = similarity[k], responsibility[k], availability[k]
        own_responsibility = keep * r[k] + take * (s[k] - (second[k] if leader[k] == k else best[k]))
        r[k] = -np.inf  # keeps the candidate out of its own support
        support = zero
        for i in range(n_points):
            first, runner_up = best[i], second[i]
            message = keep * r[i] + take * (s[i] - (runner_up if leader[i] == k else first))
            r[i] = message
            support += message if message > zero else zero
        r[k] = own_responsibility

        own_availability = keep * a[k] + take * support
        a[k] = -np.inf  # the loop's formula is wrong on the diagonal, so that offer must lose
        total = own_responsibility + support
        for i in range(n_points):
            message = total - (r[i] if r[i] > zero else zero)
            message = keep * a[i] + take * (message if message < ceiling else ceiling)
            a[i] = message
            ranked = _ranked(message + s[i], k, next_best[i], next_second[i], next_leader[i])
            next_best[i], next_second[i], next_leader[i] = ranked
        a[k] = own_availability
        ranked = _ranked(own_availability + s[k], k, next_best[k], next_second[k], next_leader[k])
        next_best[k], next_second[k], next_leader[k] = ranked
