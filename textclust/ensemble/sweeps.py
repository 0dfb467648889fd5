"""Sequential k-means: visit one row at a time, and move it to the cluster that suits it best without it.

Lloyd's step gets stuck on sparse text because a document pulls its own centroid; this does not.
Several runs share a sweep. Their clusters lie side by side in the "lanes" of one terms-by-lanes table, so that a
term's row is contiguous and fills the vector registers. Run r owns the lanes `offsets[r]` to `offsets[r + 1]`.
"""

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.compiled import kernel

_ONE = np.float32(1)


@kernel
def sweep(
    starts: Ints,
    terms: Ints,
    values: Floats,
    first: int,
    last: int,
    labels: Ints,
    targets: Ints,
    offsets: Ints,
    sums: Floats,
    totals: Floats,
    sizes: Floats,
    pseudo_counts: Floats,
    size_prior: float,
    rival_starts: Ints,
    rivals: Ints,
) -> int:
    """Visit rows `first` to `last`, and return the number of moves. A label of -1 is a row not yet placed.

    With `pseudo_counts` a cluster is a smoothed multinomial and `totals` holds its mass; without, similarity is the
    cosine and `totals` holds the squared length of its sum. With `targets`, rows go there instead of being scored.
    """
    n_lanes, by_cosine = len(sizes), len(pseudo_counts) == 0
    own, scores = np.zeros(n_lanes, np.float32), np.zeros(n_lanes, np.float32)
    pseudo_total = np.float32(0)
    for count in pseudo_counts:
        pseudo_total += count
    moves = 0
    for row in range(first, last):
        begin, end = starts[row], starts[row + 1]
        mass = np.float32(0)
        for entry in range(begin, end):
            mass += values[entry] * values[entry] if by_cosine else values[entry]
        if not len(targets):
            for lane in range(n_lanes):
                own[lane] = scores[lane] = 0
            for run in range(len(offsets) - 1):
                if labels[row, run] >= 0:
                    own[offsets[run] + labels[row, run]] = 1
            if by_cosine:
                _score_by_cosine(terms, values, begin, end, mass, sums, totals, own, scores)
            else:
                _score_by_likelihood(terms, values, begin, end, sums, pseudo_counts, own, scores)
                for lane in range(n_lanes):
                    scores[lane] -= mass * _log(max(totals[lane] - mass * own[lane], np.float32(0)) + pseudo_total)
                    scores[lane] += np.float32(size_prior) * _log(sizes[lane] - own[lane] + _ONE)
        for run in range(len(offsets) - 1):
            base = offsets[run]
            old = base + labels[row, run]
            if len(targets):
                new = base + targets[row, run]
            elif old >= base and sizes[old] < 2:
                continue  # no cluster is ever emptied
            else:
                for rival in range(rival_starts[row], rival_starts[row + 1]):
                    if labels[rivals[rival], run] >= 0:
                        scores[base + labels[rivals[rival], run]] = -np.inf
                new = max(old, base)
                best = scores[new]
                for lane in range(base, offsets[run + 1]):
                    if scores[np.uint32(lane)] > best:
                        new, best = lane, scores[np.uint32(lane)]
            if new != old:
                if old >= base:
                    _add_row(terms, values, begin, end, -_ONE, mass, by_cosine, old, sums, totals, sizes)
                _add_row(terms, values, begin, end, _ONE, mass, by_cosine, new, sums, totals, sizes)
                labels[row, run] = new - base
                moves += 1
    return moves


@kernel
def _score_by_cosine(
    terms: Ints,
    values: Floats,
    begin: int,
    end: int,
    square: np.float32,
    sums: Floats,
    totals: Floats,
    own: Floats,
    scores: Floats,
) -> None:
    """How much longer each cluster's sum is with the row than without."""
    for entry in range(begin, end - 1, 2):
        a, b, x, y = np.uint32(terms[entry]), np.uint32(terms[entry + 1]), values[entry], values[entry + 1]
        for lane in range(len(scores)):
            scores[lane] += x * sums[a, lane] + y * sums[b, lane]
    if (end - begin) % 2:
        a, x = np.uint32(terms[end - 1]), values[end - 1]
        for lane in range(len(scores)):
            scores[lane] += x * sums[a, lane]
    for lane in range(len(scores)):
        growth = np.float32(2) * (scores[lane] - own[lane] * square) + square
        without = max(totals[lane] - own[lane] * growth, np.float32(0))
        scores[lane] = growth / (np.sqrt(max(without + growth, np.float32(1e-30))) + np.sqrt(without))


@kernel
def _score_by_likelihood(
    terms: Ints, values: Floats, begin: int, end: int, sums: Floats, pseudo_counts: Floats, own: Floats, scores: Floats
) -> None:
    """The row's weights times the log of each cluster's smoothed counts, leaving the row out of its own."""
    for entry in range(begin, end):
        term, value = np.uint32(terms[entry]), values[entry]
        extra = pseudo_counts[term]
        for lane in range(len(scores)):
            scores[lane] += value * _log(sums[term, lane] - value * own[lane] + extra)


@kernel
def _add_row(
    terms: Ints,
    values: Floats,
    begin: int,
    end: int,
    sign: np.float32,
    mass: np.float32,
    by_cosine: bool,
    lane: int,
    sums: Floats,
    totals: Floats,
    sizes: Floats,
) -> None:
    product = np.float32(0)
    for entry in range(begin, end):
        cell = np.uint32(terms[entry]), np.uint32(lane)
        product += values[entry] * sums[cell]
        sums[cell] += sign * values[entry]
    totals[lane] += mass + 2 * sign * product if by_cosine else sign * mass
    sizes[lane] += sign


@kernel
def _log(x: np.float32) -> np.float32:
    """The natural logarithm within 0.0007, from the float's exponent and a cubic. Unlike `log` it vectorises."""
    bits = np.float32(x).view(np.int32)
    fraction = np.int32((bits & 0x7FFFFF) | 0x3F800000).view(np.float32)
    bend = (fraction - _ONE) * (np.float32(2) - fraction) * (np.float32(0.40224) - np.float32(0.11028) * fraction)
    return np.float32(np.int32(bits - 0x3F800000)) * np.float32(0.6931472 / 2**23) + bend
