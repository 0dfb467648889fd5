"""Placing must-link groups in clusters so that cannot-linked groups stay apart."""

import heapq

import numpy as np

from textclust.arrays import Bools, Floats, Ints

_REPAIR_SWEEPS = 20  # only a bound on time: a sweep that moves nothing ends the repair
_LONGEST_CHAIN = 64  # groups that change clusters together; without a limit a sweep is quadratic


def place_groups(scores: Floats, cannot: Ints, n_known: int, pinned: Ints | None = None) -> Ints:
    """A cluster for each group, given groups-by-clusters scores. Groups with `pinned` at 0 or above stay there.

    This is graph colouring, so it is a heuristic: a group with no permitted cluster goes where it breaks fewest links.
    """
    placed = np.full(len(scores), -1, np.intp) if pinned is None else pinned.astype(np.intp)
    rivals = list_rivals(cannot, len(scores))
    _match_known(scores, rivals, n_known, placed)
    unlinked = (placed < 0) & (np.bincount(cannot.ravel(), minlength=len(scores)) == 0)
    placed[unlinked] = scores.argmax(axis=1)[unlinked]
    movable = placed < 0
    order = _place_most_constrained_first(scores, rivals, placed)
    for _ in range(_REPAIR_SWEEPS):
        moved = [_improve(group, scores, rivals, placed, movable) for group in order]
        if not any(moved):
            break
    return placed


def list_rivals(cannot: Ints, n_groups: int) -> list[Ints]:
    """For each group, the groups that it may not share a cluster with."""
    sources, targets = np.concatenate([cannot, cannot[:, ::-1]]).T
    return np.split(targets[np.argsort(sources, kind="stable")], np.bincount(sources, minlength=n_groups).cumsum()[:-1])


def _clashes(clusters: Ints, n_clusters: int) -> Ints:
    """How many of some rivals sit in each cluster; -1 is no cluster yet."""
    return np.bincount(clusters + 1, minlength=n_clusters + 1)[1:]


def _best_permitted(scores: Floats, clashes: Ints) -> int:
    permitted = np.flatnonzero(clashes == clashes.min())
    return int(permitted[scores[permitted].argmax()])


def _match_known(scores: Floats, rivals: list[Ints], n_known: int, placed: Ints) -> None:
    """Give the known classes different clusters, with the highest total score."""
    classes = np.flatnonzero(placed[:n_known] < 0)
    clusters = np.setdiff1d(np.arange(scores.shape[1]), placed[:n_known])
    if not len(classes) or not len(clusters):
        return
    from scipy.optimize import linear_sum_assignment  # slow to import

    clashes = np.array([_clashes(placed[rivals[group]], scores.shape[1]) for group in classes])
    penalty = 2 * len(classes) * np.ptp(scores[classes]) or 1.0
    rows, columns = linear_sum_assignment((scores[classes] - penalty * clashes)[:, clusters], maximize=True)
    placed[classes[rows]] = clusters[columns]


def _place_most_constrained_first(scores: Floats, rivals: list[Ints], placed: Ints) -> list[int]:
    """Place the waiting groups: first those barred from most clusters, then those with most to lose."""
    waiting = np.flatnonzero(placed < 0).tolist()
    barred = {group: set(placed[rivals[group]].tolist()) - {-1} for group in waiting}
    top = np.sort(scores[waiting], axis=1)[:, -2:]
    margins = dict(zip(waiting, (top[:, -1] - top[:, 0]).tolist(), strict=True))
    queue = sorted((-len(barred[group]), -margins[group], group) for group in waiting)
    order = []
    while queue:
        *_, group = heapq.heappop(queue)
        if placed[group] >= 0:
            continue
        placed[group] = cluster = _best_permitted(scores[group], _clashes(placed[rivals[group]], scores.shape[1]))
        order.append(group)
        for rival in rivals[group].tolist():
            if placed[rival] < 0 and cluster not in barred[rival]:
                barred[rival].add(cluster)
                heapq.heappush(queue, (-len(barred[rival]), -margins[rival], rival))
    return order


def _improve(group: int, scores: Floats, rivals: list[Ints], placed: Ints, movable: Bools) -> bool:
    """Move a group where that breaks fewer links or scores more, taking along the rivals that are in its way."""
    here, favourite = int(placed[group]), int(scores[group].argmax())
    clashes = _clashes(placed[rivals[group]], scores.shape[1])
    if here == favourite and not clashes[here]:
        return False
    there = _best_permitted(scores[group], clashes)
    if (clashes[there], -scores[group, there]) < (clashes[here], -scores[group, here]):
        placed[group] = there
        return True
    for there in np.argsort(-scores[group]).tolist() if clashes[here] else [favourite]:
        chain = _chain(group, there, rivals, placed, movable) if there != here else []
        if not chain:
            continue
        swapped = here + there - placed[chain]
        if clashes[here] or scores[chain, swapped].sum() > scores[chain, placed[chain]].sum():
            placed[chain] = swapped
            return True
    return False


def _chain(group: int, there: int, rivals: list[Ints], placed: Ints, movable: Bools) -> list[int]:
    """The groups that must trade two clusters for `group` to go `there` and break no link; empty if they cannot."""
    both = placed[group] + there
    chain = [group]
    for member in chain:
        for rival in rivals[member][placed[rivals[member]] == both - placed[member]].tolist():
            if rival in chain:
                continue
            if not movable[rival] or len(chain) == _LONGEST_CHAIN:
                return []
            chain.append(rival)
    stays_in_conflict = np.isin(rivals[group][placed[rivals[group]] == placed[group]], chain).any()
    return [] if stays_in_conflict else chain
