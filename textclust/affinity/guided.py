"""How constraints enter affinity propagation (SAP): in the distances, the pools and the final assignment."""

import numpy as np

from textclust.affinity.constraints import Constraints
from textclust.affinity.placement import list_rivals, place_groups
from textclust.affinity.points import Points
from textclust.affinity.spaces import Precomputed, Space, distance_matrix, medoids, nearest
from textclust.arrays import Floats, Ints, cluster_sums
from textclust.compiled import kernel


def with_shortcuts(space: Space, groups: Ints) -> Space:
    """The space in which each group's members are at distance zero, and any path may pass through a group."""
    shared = np.flatnonzero(np.bincount(groups[groups >= 0]) > 1)
    if not len(shared):
        return space
    distances = distance_matrix(space)
    np.fill_diagonal(distances, 0)
    for group in shared:
        members = groups == group
        _relax(distances, distances[:, members].min(axis=1), distances[members].min(axis=0))
    return Precomputed(np.negative(distances, out=distances).T, 0.0)


def separate_rivals(pools: Ints, constraints: Constraints) -> Ints:
    """The pools, with each known class on its own and no two cannot-linked groups together."""
    groups, n_known = constraints.groups, constraints.n_known
    rows = np.flatnonzero(groups >= 0)
    home = np.full(constraints.n_groups, -1)
    home[groups[rows]] = pools[rows]
    home[:n_known] = -1 - np.arange(n_known)
    clashing = constraints.cannot[home[constraints.cannot[:, 0]] == home[constraints.cannot[:, 1]]]
    rivals = list_rivals(clashing, len(home))
    part = np.zeros(len(home), np.intp)
    for group in np.unique(clashing):
        taken = set(part[rivals[group]].tolist())
        part[group] = min(set(range(len(taken) + 1)) - taken)
    pools = pools.copy()
    pools[rows] = (home + part * (pools.max() + 1))[groups[rows]]
    return np.unique(pools, return_inverse=True)[1]


def forbid_rivals(similarity: Floats, pools: Ints, leaders: Ints, constraints: Constraints, price: float) -> None:
    """Make a pool that is one group shun candidates that it is cannot-linked to.

    A mixed pool is left alone: one member's link should not move the rest, and the final assignment honours it.
    """
    groups = constraints.groups
    led = groups[leaders]
    pool_of = np.full(constraints.n_groups, -1)
    pool_of[led[led >= 0]] = np.flatnonzero(led >= 0)
    points, candidates = pool_of[np.concatenate([constraints.cannot, constraints.cannot[:, ::-1]])].T
    mixed = np.bincount(pools, groups != led[pools]) > 0
    applies = (points >= 0) & (candidates >= 0) & ~mixed[points]
    # Worse than any clustering without such a pair, yet finite: minus infinity would give NaN messages.
    similarity[candidates[applies], points[applies]] = 2 * (similarity.sum(axis=1).min() - abs(price))


def assign_groups(space: Space, exemplars: Ints, weights: Floats, constraints: Constraints) -> Ints:
    """Free points go to their nearest exemplar, and whole groups to their best permitted one."""
    labels, _ = nearest(space, exemplars)
    groups = constraints.groups
    rows = np.flatnonzero(groups >= 0)
    both = space.take(np.concatenate([rows, exemplars]))
    distances = np.concatenate([block for _, block in both.distances(len(rows) + np.arange(len(exemplars)))])
    scores = -cluster_sums(distances[: len(rows)], groups[rows], constraints.n_groups, weights[rows])
    pinned = np.full(constraints.n_groups, -1)
    grouped = np.flatnonzero(groups[exemplars] >= 0)
    pinned[groups[exemplars[grouped]]] = grouped
    labels[rows] = place_groups(scores, constraints.cannot, constraints.n_known, pinned)[groups[rows]]
    return labels


def mend_by_adding(points: Points, constraints: Constraints, exemplars: Ints, labels: Ints) -> tuple[Ints, Ints]:
    """Exemplars and labels that break no link: each cluster that holds a broken one gives up a group to a new one."""
    while len(misfits := _broken_links(labels, constraints).ravel()):
        misfits = misfits[~np.isin(constraints.groups[misfits], constraints.groups[exemplars])]
        exemplars = np.union1d(exemplars, misfits[np.unique(labels[misfits], return_index=True)[1]])
        labels = assign_groups(points.space, exemplars, points.weights, constraints)
    return exemplars, labels


def mend_by_moving(points: Points, constraints: Constraints, exemplars: Ints, labels: Ints) -> tuple[Ints, Ints]:
    """As many clusters, with fewer broken links if letting the exemplars' own groups move achieves that."""
    n_broken = len(_broken_links(labels, constraints))
    if not n_broken:
        return exemplars, labels
    distances = np.concatenate([block for _, block in points.space.distances(exemplars)])
    moved = constraints.assign(-points.weights[:, None] * distances)
    if len(_broken_links(moved, constraints)) >= n_broken:
        return exemplars, labels
    return medoids(points.space, moved, points.weights, points.prices), moved


def _broken_links(labels: Ints, constraints: Constraints) -> Ints:
    """A pair of points for each pair of cannot-linked groups that share a cluster."""
    present, first = np.unique(constraints.groups, return_index=True)
    cannot = constraints.cannot[np.isin(constraints.cannot, present).all(axis=1)]
    pairs = first[np.searchsorted(present, cannot)]
    return np.asarray(pairs[labels[pairs[:, 0]] == labels[pairs[:, 1]]])


@kernel
def _relax(distances: Floats, before: Floats, after: Floats) -> None:
    for k in range(len(before)):
        for i in range(len(after)):
            direct, detour = distances[k, i], before[k] + after[i]
            distances[k, i] = detour if detour < direct else direct
