"""Bins are the clusters that a rule tells apart. A topic is a set of them, so regrouping needs no refit."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Floats, Ints, Matrix, cluster_sums


@dataclass(frozen=True, eq=False)
class Bins:
    """Sums of unit rows add up, so their `products` give the cohesion and similarity of any grouping exactly."""

    products: Floats  # bins by bins
    n_fitted: Floats  # the distinct documents behind each sum
    sizes: Ints  # rows of the input

    @classmethod
    def of(cls, points: Matrix, labels: Ints, sizes: Ints) -> "Bins":
        """From unit rows, and the bin of each."""
        sums = cluster_sums(points, labels, len(sizes))
        return cls(products=sums @ sums.T, n_fitted=np.bincount(labels).astype(float), sizes=sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def grouped(self, groups: Ints, n_groups: int) -> "Bins":
        """Bin i joins `groups[i]`. It is left out if that is -1, or if there is no such entry."""
        kept = np.flatnonzero(groups >= 0)
        rows = cluster_sums(self.products[np.ix_(kept, kept)].astype(float), groups[kept], n_groups)
        return Bins(
            products=cluster_sums(rows.T, groups[kept], n_groups),
            n_fitted=np.bincount(groups[kept], self.n_fitted[kept], n_groups).astype(float),
            sizes=np.bincount(groups[kept], self.sizes[kept], n_groups).astype(np.int64),
        )

    def cohesion(self) -> Floats:
        """The mean cosine between a bin's documents and its centroid."""
        return np.asarray((np.sqrt(np.diag(self.products).clip(0)) / self.n_fitted).clip(0, 1))

    def kinship(self) -> Floats:
        """The cosine between centroids less the corpus's mean. With the mean left in, all large clusters are kin."""
        products, shares = self.products / np.outer(self.n_fitted, self.n_fitted), self.n_fitted / self.n_fitted.sum()
        with_mean = products @ shares
        centred = products - with_mean - with_mean[:, None] + with_mean @ shares
        lengths = np.sqrt(np.diag(centred).clip(1e-12))
        return np.asarray((centred / np.outer(lengths, lengths)).clip(-1, 1))

    def with_parts(self, whole: Ints, parts: "Bins") -> "Bins":
        """These bins, followed by the `parts` into which those listed in `whole` are cut anew.

        How a part relates to the other bins is not measured: it takes its share of the whole's products with them.
        """
        across = np.outer(parts.n_fitted / self.n_fitted[whole].sum(), self.products[whole].sum(axis=0))
        return Bins(
            products=np.block([[self.products, across.T], [across, parts.products]]).astype(np.float32),
            n_fitted=np.concatenate([self.n_fitted, parts.n_fitted]),
            sizes=np.concatenate([self.sizes, parts.sizes]),
        )

    def first(self, count: int) -> "Bins":
        return Bins(products=self.products[:count, :count], n_fitted=self.n_fitted[:count], sizes=self.sizes[:count])
