"""Message passing (Frey and Dueck 2007): the one kernel behind AP, F-AP, SAP and APCESA.

Matrices are candidate-major: `similarity[k, i]` is s(i, k). A point's two best offers are then running maxima down a
column, which vectorise, and a whole round is one pass over memory.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from textclust.arrays import Bools, Floats, Ints
from textclust.compiled import kernel

_PHI = 4.1  # the customary value in particle swarms, where the constriction factor comes from; it gives 0.7298
CONSTRICTION = 2 / abs(2 - _PHI - sqrt(_PHI**2 - 4 * _PHI))

_MIN_CONSTRICTED_DAMPING = 0.5  # below this, runs take more rounds, not fewer
_MAX_DAMPING = 0.95  # above this, messages move so slowly that standing still passes for convergence
# The exemplar set oscillates when a point has changed sides this often within one window of rounds.
_FLIPS = 8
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
    """Responsibilities and availabilities. The similarities' diagonal is overwritten with the current preferences."""

    def __init__(self, similarity: Floats, preferences: Floats) -> None:
        self.similarity = similarity
        self.responsibility = np.zeros_like(similarity)
        self.availability = np.zeros_like(similarity)
        self._offers = np.zeros((2, len(similarity)), similarity.dtype)
        self.exchange(preferences, damping=1)  # changes no message, but ranks the first offers

    def exchange(self, preferences: Floats, damping: float) -> Bools:
        """Run one round, and tell which points are exemplars after it."""
        dtype = self.similarity.dtype
        # Availabilities decay to just below zero, because subnormal numbers are slow on many processors.
        constants = np.array([damping, 1 - damping, 0, -1e6 * np.finfo(dtype).tiny], dtype)
        last, self._offers = self._offers, np.full_like(self._offers, -np.inf)
        _exchange(
            similarity=self.similarity,
            responsibility=self.responsibility,
            availability=self.availability,
            preferences=preferences.astype(dtype),
            last_offers=last,
            offers=self._offers,
            constants=constants,
        )
        return self.availability.diagonal() + self.responsibility.diagonal() > 0


def propagate(similarity: Floats, preferences: Floats, schedule: Schedule) -> Run:
    """Exchange messages until the exemplar set holds. Each rise in damping renews the allowance of rounds.

    Unless the run is fast or guarded, damping rises only at the cap, so whatever textbook AP finds is found here too.
    """
    damping = schedule.damping
    if schedule.fast:
        damping = max(CONSTRICTION * damping, min(damping, _MIN_CONSTRICTED_DAMPING))
    shares = _APPROACH if schedule.guarded else _APPROACH[:0]
    messages = Messages(similarity, preferences * shares.min(initial=1))
    for share in shares:
        messages.exchange(preferences * share, damping)

    chosen = np.zeros(len(similarity), bool)
    changes: list[Ints] = []
    flips = np.zeros(len(similarity), np.int32)
    rounds, held = len(shares), 0
    while len(changes) < schedule.max_rounds:
        previous, chosen = chosen, messages.exchange(preferences, damping)
        changed = np.flatnonzero(previous != chosen)
        rounds += 1
        held = 1 if len(changed) else held + 1
        if held >= schedule.stable_rounds and rounds > schedule.stable_rounds and chosen.any():
            return Run(exemplars=np.flatnonzero(chosen), rounds=rounds, converged=True, damping=damping)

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
    return Run(exemplars=np.flatnonzero(chosen), rounds=rounds, converged=False, damping=damping)


@kernel
def _exchange(
    similarity: Floats,
    responsibility: Floats,
    availability: Floats,
    preferences: Floats,
    last_offers: Floats,
    offers: Floats,
    constants: Floats,
) -> None:
    """Update all messages in place from each point's two best offers a + s, and find the next two."""
    # Literals would be double precision, and halve the speed of single.
    keep, take, zero, ceiling = constants[0], constants[1], constants[2], constants[3]
    last_best, last_second, best, second = last_offers[0], last_offers[1], offers[0], offers[1]
    for k in range(len(similarity)):
        s, r, a = similarity[k], responsibility[k], availability[k]
        rival = _best_other(a[k] + s[k], last_best[k], last_second[k])
        s[k] = preferences[k]
        own_responsibility = keep * r[k] + take * (s[k] - rival)
        r[k] = -np.inf  # keeps the candidate out of its own support
        support = zero
        for i in range(len(s)):
            message = keep * r[i] + take * (s[i] - _best_other(a[i] + s[i], last_best[i], last_second[i]))
            r[i] = message
            support += message if message > zero else zero
        r[k] = own_responsibility

        own_availability = keep * a[k] + take * support
        a[k] = -np.inf  # the loop's formula is wrong on the diagonal, so that offer must lose
        total = own_responsibility + support
        for i in range(len(s)):
            message = total - (r[i] if r[i] > zero else zero)
            message = keep * a[i] + take * (message if message < ceiling else ceiling)
            a[i] = message
            best[i], second[i] = _top_two(message + s[i], best[i], second[i])
        a[k] = own_availability
        best[k], second[k] = _top_two(own_availability + s[k], best[k], second[k])


@kernel
def _best_other(offer: float, best: float, second: float) -> float:
    """The best offer but this one. Testing against the midpoint, not for equality, is safe from rounding."""
    return second if offer + offer > best + second else best


@kernel
def _top_two(offer: float, best: float, second: float) -> tuple[float, float]:
    loser = best if offer > best else offer
    return offer if offer > best else best, loser if loser > second else second
