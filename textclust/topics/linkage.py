"""A hierarchy over the clusters, in scipy's linkage format."""

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.errors import InputError


def cluster_tree(similarity: Floats, sizes: Floats) -> Floats:
    """Average link on 1 - similarity, with each cluster weighted by its size.

    Row i joins two nodes into node k + i, and holds their distance and the number of clusters below. scipy's own
    linkage takes no weights.
    """
    k = len(sizes)
    distances = np.maximum(1 - np.asarray(similarity, np.float64), 0)
    distances = (distances + distances.T) / 2
    np.fill_diagonal(distances, np.inf)
    merges = _merges(distances, np.maximum(sizes, 1).astype(np.float64))
    tree, nodes, leaves = np.empty((k - 1, 4)), list(range(k)), [1] * k
    for row, (kept, absorbed, height) in enumerate(sorted(merges, key=lambda merge: merge[2])):
        leaves[kept] += leaves[absorbed]
        tree[row] = (*sorted((nodes[kept], nodes[absorbed])), height, leaves[kept])
        nodes[kept] = k + row
    return tree


def cut_tree(tree: Floats, n_groups: int) -> Ints:
    """The group of each cluster once only `n_groups` are left. Groups are numbered in order of their first cluster."""
    k = len(tree) + 1
    if not 1 <= n_groups <= k:
        raise InputError(f"{k} clusters cannot be cut to {n_groups}. Choose a number from 1 to {k}.")
    tops = list(range(2 * k - 1))
    for row in reversed(range(k - n_groups)):
        tops[int(tree[row][0])] = tops[int(tree[row][1])] = tops[k + row]
    groups: dict[int, int] = {}
    return np.array([groups.setdefault(top, len(groups)) for top in tops[:k]])


def _merges(distances: Floats, weights: Floats) -> list[tuple[int, int, float]]:
    """Follow nearest neighbours until two are each other's, and join those: quadratic time in all."""
    merges: list[tuple[int, int, float]] = []
    chain: list[int] = []
    while len(merges) < len(weights) - 1:
        chain = chain or [0]  # a merge keeps the lower slot, so slot 0 is always in use
        row = distances[chain[-1]]
        nearest = int(row.argmin())
        if len(chain) < 2 or row[nearest] < row[chain[-2]]:
            chain.append(nearest)
            continue
        a, b = sorted((chain.pop(), chain.pop()))
        height = float(distances[a, b])
        merges.append((a, b, height))
        mean = (weights[a] * distances[a] + weights[b] * distances[b]) / (weights[a] + weights[b])
        # Rounding must not put a mean below both its parts, or a parent would sort before its child.
        distances[a] = distances[:, a] = np.maximum(mean, np.minimum(distances[a], distances[b]))
        distances[b] = distances[:, b] = np.inf
        weights[a] += weights[b]
    return merges
