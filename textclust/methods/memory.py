"""What a rule still tells of the documents that it was fitted on. In an update, this stands in for them."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Floats, Ints, Sparse, as_sparse, cluster_sums, document_frequencies, to_dense
from textclust.methods.rule import TermRule
from textclust.weighting import level_masses, presence, weigh_terms, weights_of_uses

_PRIOR_ROWS = 3  # until a term has been seen in more rows, it is taken to add as much to a row as any other


@dataclass(frozen=True, eq=False)
class Memory:
    """Both tables are clusters by terms. Terms that the rule did not know come last, and have zeros."""

    unweighted: Floats  # the rule's sums without their weights
    uses: Floats  # an estimate of how many documents had the term
    masses: Floats  # each cluster's weighted total
    sizes: Floats
    typical_mass: float

    @classmethod
    def of(cls, rule: TermRule, sizes: Floats, counts: Sparse) -> "Memory":
        """The new rows, `counts`, show how much one document adds to a term's sum."""
        n_unknown = counts.shape[1] - len(rule.weights)
        weights = np.pad(rule.weights, (0, n_unknown), "median").clip(1e-9)
        added = level_masses(weigh_terms(counts, weights), rule.typical_mass).sum(axis=0) / weights
        per_row = (added + _PRIOR_ROWS * added.sum() / counts.nnz) / (document_frequencies(counts) + _PRIOR_ROWS)
        unweighted = np.pad(to_dense(rule.sums.T), ((0, 0), (0, n_unknown))) / weights
        return cls(
            unweighted=unweighted,
            uses=np.minimum(unweighted / per_row, sizes[:, None]).astype(np.float32),
            masses=rule.sums.sum(axis=0),
            sizes=sizes,
            typical_mass=rule.typical_mass,
        )

    def joined(self, counts: Sparse, labels: Ints, n_clusters: int, strength: float = 1.0) -> TermRule:
        """The rule for the remembered documents, each counted `strength` times, together with these rows."""
        uses = cluster_sums(presence(counts), labels, n_clusters)
        uses[: len(self.sizes)] += strength * self.uses
        weights = weights_of_uses(uses, round(strength * self.sizes.sum()) + len(labels))
        masses = self.unweighted @ weights
        typical_mass = self.typical_mass * float(masses.sum() / self.masses.sum())
        sums = cluster_sums(level_masses(weigh_terms(counts, weights), typical_mass), labels, n_clusters)
        sums[: len(self.sizes)] += self.unweighted * weights * (strength * self.masses / masses.clip(1e-30))[:, None]
        return TermRule(weights=weights, typical_mass=typical_mass, sums=as_sparse(sums.T))
