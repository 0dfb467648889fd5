"""Agreement between arrays of integer labels. Every integer, -1 too, is an ordinary label here."""

from itertools import combinations

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.errors import InputError
from textclust.scores.contingency import Contingency, Mean


def nmi(a: Ints, b: Ints, mean: Mean = "arithmetic") -> float:
    """Mutual information over the arithmetic or geometric mean of the two entropies."""
    if mean not in ("arithmetic", "geometric"):
        raise InputError(f"mean must be 'arithmetic' or 'geometric', not {mean!r}.")
    return _cross(_renumber(a), _renumber(b)).nmi(mean)


def ari(a: Ints, b: Ints) -> float:
    """The adjusted Rand index."""
    return _cross(_renumber(a), _renumber(b)).ari()


def anmi(labels: Ints, members: Ints) -> float:
    """The mean geometric NMI between a labelling and each row of `members`."""
    codes = _renumber(labels)
    return float(np.mean([_cross(codes, _renumber(member)).nmi("geometric") for member in members]))


def pairwise_nmi(members: Ints) -> Floats:
    """The geometric NMI between every two rows of `members`."""
    codes = [_renumber(member) for member in members]
    scores = np.eye(len(codes))
    for i, j in combinations(range(len(codes)), 2):
        scores[i, j] = scores[j, i] = _cross(codes[i], codes[j]).nmi("geometric")
    return scores


def _renumber(labels: Ints) -> Ints:
    """The same groups, numbered from 0 without gaps."""
    labels = np.asarray(labels)
    if labels.dtype.kind == "i" and labels.size and 0 <= labels.min() <= labels.max() < len(labels):
        return (np.cumsum(np.bincount(labels.ravel()) > 0) - 1)[labels]  # the usual case needs no sorting
    return np.unique(labels, return_inverse=True)[1]


def _cross(a: Ints, b: Ints) -> Contingency:
    if a.ndim != 1 or a.shape != b.shape or not a.size:
        raise InputError(f"Give two labellings of the same documents; these have the shapes {a.shape} and {b.shape}.")
    height, width = int(a.max()) + 1, int(b.max()) + 1
    cell_of_document = a * width + b
    if height * width <= 4 * len(a):  # counting beats sorting while the full table is small
        counts = np.bincount(cell_of_document)
        cells = np.flatnonzero(counts)
        counts = counts[cells]
    else:
        cells, counts = np.unique(cell_of_document, return_counts=True)
    return Contingency(cells // width, cells % width, counts)
