"""Unequal topics. Asked for k clusters, AP cuts up a large topic and lumps small ones, since that lowers its cost.

So where the members find unequal clusters, AP is asked for spare ones, and then the most alike are joined.
"""

import numpy as np

from textclust.arrays import Floats, Ints, Sparse, cluster_sums, unit_rows
from textclust.ensemble import hypergraph
from textclust.methods.rows import Task
from textclust.weighting import topical_weights, weigh_terms

_UNEQUAL = 0.86  # the deviation of sizes over their mean; below it, joining mostly merges true topics that are akin
_SPARE_SHARE, _MOST_SPARES = 0.75, 100  # half as many again often miss a small topic; the cap bounds AP's time
_SIZE_POWER = 0.2  # a slight preference for joining small clusters, so that no handful of strays holds one


def count_spares(task: Task, members: Ints) -> int:
    """How many clusters to ask for beyond k. With known labels or cannot-links, those hold small topics apart."""
    if not len(members) or (task.constraints is not None and len(task.constraints.cannot)):
        return 0
    spread = np.mean([sizes.std() / sizes.mean() for sizes in map(np.bincount, members)])
    told_apart = int(members.max()) + 1
    return min(round(_SPARE_SHARE * task.k), _MOST_SPARES, told_apart - task.k) if spread > _UNEQUAL else 0


def join_clusters(counts: Sparse, members: Ints, labels: Ints, n_clusters: int) -> Ints:
    """Join, one pair at a time, the clusters that are most alike both in the members' eyes and in their words."""
    sizes = np.bincount(labels).astype(float)
    words = unit_rows(weigh_terms(counts, topical_weights(counts, labels, len(sizes))))
    products = np.stack([_products(view, labels) for view in (hypergraph(members, balanced=True), words)])
    while len(sizes) > n_clusters:
        lengths = np.sqrt(products.diagonal(axis1=1, axis2=2)).clip(1e-9)
        cosines = products / (lengths[:, :, None] * lengths[:, None, :])
        likeness = cosines.prod(axis=0) * (1 / sizes[:, None] + 1 / sizes) ** _SIZE_POWER
        np.fill_diagonal(likeness, -1)
        kept, gone = sorted(divmod(int(likeness.argmax()), len(sizes)))
        products[:, kept] += products[:, gone]
        products[:, :, kept] += products[:, :, gone]
        sizes[kept] += sizes[gone]
        products, sizes = np.delete(np.delete(products, gone, axis=1), gone, axis=2), np.delete(sizes, gone)
        labels = np.where(labels == gone, kept, labels - (labels > gone))
    return labels


def _products(rows: Sparse, labels: Ints) -> Floats:
    """The dot products between the clusters' sums."""
    sums = cluster_sums(rows, labels, int(labels.max()) + 1)
    return np.asarray(sums @ sums.T, np.float64)
