"""Affinity propagation from rows to clusters: merge copies, pool, pass messages, assign."""

from dataclasses import dataclass, replace

import numpy as np

from textclust.affinity import guided
from textclust.affinity.constraints import Constraints
from textclust.affinity.messages import Schedule
from textclust.affinity.points import Points, read_points, read_space
from textclust.affinity.pooling import pool_points
from textclust.affinity.search import choose_at_price, choose_exactly
from textclust.affinity.spaces import distance_matrix, gather, medoids, nearest
from textclust.arrays import Floats, Ints, Matrix
from textclust.errors import InputError

# Three single-precision matrices of this side take 300 MB.
MAX_POINTS = 5000
_MAX_DOUBLE_PRECISION_POINTS = 2000  # up to here, scikit-learn's precision costs under 100 MB
_MAX_REFINEMENTS = 3  # after pooling; each is a pass over all rows
_MEDIAN_SAMPLE = 1000  # points, whose half a million pairs fix a median closely


@dataclass(frozen=True, eq=False)
class Exemplars:
    """A clustering by affinity propagation. Clusters are numbered by content, so row order does not matter."""

    labels: Ints
    exemplars: Ints  # the row that stands for each cluster
    preference: float  # of the run that was kept; the median, if it differs by row
    rounds: int  # over all runs
    runs: int
    converged: bool  # whether the kept run's exemplar set held
    repaired: bool  # whether exemplars were added or dropped afterwards
    n_points: int  # that exchanged messages, after merging and pooling
    pooled: bool
    damping: float  # at the end of the kept run


def find_exemplars(
    points: Matrix,
    n_clusters: int | None = None,
    *,
    weights: Floats | None = None,
    preference: float | Floats | None = None,
    constraints: Constraints | None = None,
    fast: bool = False,
    damping: float = 0.7,
    max_points: int = MAX_POINTS,
    seed: int = 0,
    max_rounds: int = 200,
    stable_rounds: int = 15,
    precomputed: bool = False,
    swap: bool = True,
    shortcuts: bool = False,
    bind_copies: bool = False,
) -> Exemplars:
    """Cluster rows by affinity propagation on negative squared distances, or on `precomputed` similarities.

    With `n_clusters` there are exactly that many clusters, and `swap` improves AP's exemplars by local search.
    Without, AP finds its own count at `preference`, by default the median similarity of the distinct rows.
    `fast` is F-AP. `constraints` make it SAP, and two options then suit rows that are the objects themselves:
    `shortcuts` lets paths pass through must-link groups, if all rows fit `max_points`; and `bind_copies` makes a row's
    constraints hold for its copies. Both harm an embedding, where one stray row would join two tight clusters.
    """
    _check_settings(n_clusters, preference, damping, max_points, max_rounds, stable_rounds)
    rng = np.random.default_rng(seed)
    whole, top = read_space(points, precomputed)
    prices = None if preference is None else top - np.asarray(preference, np.float64)
    distinct = read_points(whole, weights, prices, constraints, bind_copies)
    if n_clusters is not None:
        distinct.check_count(n_clusters)
    keep_copies = n_clusters is None and len(whole) <= max_points and distinct.has_stray_copies()
    senders = np.sort(distinct.inverse) if keep_copies else np.arange(len(distinct.space))
    if n_clusters is None and preference is None:
        # Points are in order of their hashes, so the first ones are a fair sample.
        sample = distinct.space.take(senders if len(senders) <= max_points else senders[:_MEDIAN_SAMPLE])
        median = np.median(distance_matrix(sample), overwrite_input=True)
        distinct = replace(distinct, prices=distinct.prices + median)
    if shortcuts and distinct.constraints is not None and len(distinct.space) <= max_points:
        distinct = replace(distinct, space=guided.with_shortcuts(distinct.space, distinct.constraints.groups))

    pools, pooled = _pool(distinct, max(max_points, n_clusters or 1), rng)
    leaders = medoids(distinct.space, pools, distinct.weights, distinct.prices)
    if keep_copies:
        leaders = senders
    similarity = _weighted_similarity(distinct, pools, leaders, exact=n_clusters is None)
    if distinct.constraints is not None:
        guided.forbid_rivals(similarity, pools, leaders, distinct.constraints, float(distinct.prices.max()))
    schedule = Schedule(damping=damping, max_rounds=max_rounds, stable_rounds=stable_rounds, fast=fast)
    if n_clusters is None:
        choice = choose_at_price(similarity, distinct.prices[leaders], schedule, rng)
    else:
        choice = choose_exactly(similarity, n_clusters, schedule, rng, swap)

    exemplars, labels = _finish(distinct, leaders[choice.exemplars], _MAX_REFINEMENTS if pooled and swap else 1)
    if distinct.constraints is not None:
        mend = guided.mend_by_adding if n_clusters is None else guided.mend_by_moving
        exemplars, labels = mend(distinct, distinct.constraints, exemplars, labels)

    exemplar_rows, row_labels = distinct.rows[exemplars], labels[distinct.inverse]
    if (weightless := distinct.inverse < 0).any():
        row_labels[weightless] = nearest(whole.take(np.arange(len(whole))), exemplar_rows)[0][weightless]
    return Exemplars(
        labels=row_labels,
        exemplars=exemplar_rows,
        preference=top - choice.price,
        rounds=choice.rounds,
        runs=choice.runs,
        converged=choice.run.converged,
        repaired=len(exemplars) != len(choice.run.exemplars),
        n_points=len(leaders),
        pooled=pooled,
        damping=choice.run.damping,
    )


def _check_settings(
    n_clusters: int | None,
    preference: float | Floats | None,
    damping: float,
    max_points: int,
    max_rounds: int,
    stable_rounds: int,
) -> None:
    if n_clusters is not None and preference is not None:
        raise InputError("Give n_clusters or preference, not both: the preference is what sets the number of clusters.")
    if not 0 < damping < 1:
        raise InputError(f"damping must lie between 0 and 1, not {damping}.")
    check_counts({"max_points": max_points, "max_rounds": max_rounds, "stable_rounds": stable_rounds})
    if n_clusters is not None:
        check_counts({"n_clusters": n_clusters})


def check_counts(settings: dict[str, int]) -> None:
    """Refuse any of the named settings that is not a positive whole number."""
    for name, count in settings.items():
        if not isinstance(count, int | np.integer) or count < 1:
            raise InputError(f"{name} must be a whole number of at least 1, not {count!r}.")


def _pool(points: Points, max_points: int, rng: np.random.Generator) -> tuple[Ints, bool]:
    """Each point's pool, and whether there were too many for every free point and group to have its own."""
    units = points.units()
    n_units = int(units.max()) + 1
    if n_units <= max_points:
        return units, False
    if points.constraints is None:
        return pool_points(points.space, points.weights, max_points, rng), True
    space = points.space.take(medoids(points.space, units, points.weights, points.prices))
    pools = pool_points(space, np.bincount(units, points.weights).astype(np.float64), max_points, rng)
    return guided.separate_rivals(pools[units], points.constraints), True


def _weighted_similarity(points: Points, pools: Ints, leaders: Ints, exact: bool) -> Floats:
    """What each pool loses by choosing each leader rather than its own, as a negative, candidate-major matrix.

    Single precision halves time and memory. It is used where its range suffices, except in small `exact` runs.
    """
    space = points.space.take(leaders)
    if len(leaders) < len(pools):
        weights: Floats = np.bincount(pools, points.weights).astype(np.float64)
        blocks = points.space.pool_distances(pools, points.weights, leaders)
    else:
        weights = points.weights[leaders] / np.bincount(leaders)[leaders]  # unmerged twins share their weight
        blocks = space.distances(np.arange(len(space)))
    reach = nearest(space, np.arange(1))[1].max()
    scales = np.array([reach, reach * weights.min(), reach * weights.sum() + np.abs(points.prices).max(), *weights])
    # Well inside single precision's 1e±38, which leaves room for sums and for tiny differences.
    in_range = scales.min() > 1e-15 and scales.max() < 1e25
    single = in_range and not (exact and len(leaders) <= _MAX_DOUBLE_PRECISION_POINTS)
    similarity = gather(blocks, len(leaders), np.float32 if single else np.float64)
    if len(leaders) < len(pools):
        similarity -= similarity.diagonal().copy()
        np.maximum(similarity, 0, out=similarity)
    similarity *= -weights.astype(similarity.dtype)
    np.fill_diagonal(similarity, 0)
    return similarity


def _finish(points: Points, exemplars: Ints, refinements: int) -> tuple[Ints, Ints]:
    """Assign, take each cluster's medoid, assign again."""
    exemplars = np.unique(exemplars)
    labels = _assign(points, exemplars)
    for _ in range(refinements):
        better = np.sort(medoids(points.space, labels, points.weights, points.prices))
        if np.array_equal(better, exemplars):
            break
        exemplars, labels = better, _assign(points, better)
    return exemplars, labels


def _assign(points: Points, exemplars: Ints) -> Ints:
    if points.constraints is None:
        return nearest(points.space, exemplars)[0]
    return guided.assign_groups(points.space, exemplars, points.weights, points.constraints)
