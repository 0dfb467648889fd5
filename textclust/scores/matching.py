"""The one-to-one pairing of rows and columns that covers the most documents."""

import numpy as np
from scipy import sparse

from textclust.arrays import Ints


def best_matching(rows: Ints, columns: Ints, counts: Ints) -> Ints:
    """The positions of the cells, at most one in each row and column, whose counts have the largest sum."""
    if not len(counts):
        return np.empty(0, np.intp)
    # A cell worth both of the cells it could displace is in a best matching. Taking those first leaves the solver,
    # which is quadratic in the number of labels, little or nothing to do when nearly all labels are distinct.
    sure = np.flatnonzero(counts >= _best_rival(rows, counts) + _best_rival(columns, counts))
    for lines in (rows, columns):
        sure = sure[np.unique(lines[sure], return_index=True)[1]]
    rest = np.flatnonzero(~np.isin(rows, rows[sure]) & ~np.isin(columns, columns[sure]))
    if not len(rest):
        return sure
    return np.concatenate([sure, rest[_solve(rows[rest], columns[rest], counts[rest])]])


def _best_rival(lines: Ints, counts: Ints) -> Ints:
    """For each cell, the largest count among the other cells of its row (or column)."""
    best, second = np.zeros((2, lines.max() + 1), counts.dtype)
    np.maximum.at(best, lines, counts)
    is_best = counts == best[lines]
    is_sole_best = is_best & (np.bincount(lines, is_best)[lines] == 1)
    np.maximum.at(second, lines, np.where(is_sole_best, 0, counts))
    return np.asarray(np.where(is_sole_best, second[lines], best[lines]))


def _solve(rows: Ints, columns: Ints, counts: Ints) -> Ints:
    # This module loads several times faster than scipy.optimize, and its solver needs no dense table.
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    short, long = sorted((np.unique(lines, return_inverse=True)[1] for lines in (rows, columns)), key=np.max)
    height, width = short.max() + 1, long.max() + 1
    # The solver pairs every row, so each gets a spare column that stands for "no partner". Weights may not be zero.
    cells = sparse.coo_array((counts + 1.0, (short.astype(np.int32), long.astype(np.int32))), shape=(height, width))
    graph = sparse.hstack([cells, sparse.eye_array(height)], format="csr")
    _, partners = min_weight_full_bipartite_matching(graph, maximize=True)
    return np.flatnonzero(partners[short] == long)
