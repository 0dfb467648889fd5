"""Whether the documents of a group have anything in common, beyond what made them a group."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Floats, Ints, Sparse, document_frequencies
from textclust.weighting import presence

_ENTRIES = 2400  # terms of a group's documents: some dozens of long ones or hundreds of short ones are enough
_TERMS = 50  # of an average document; longer ones are judged by a share of all terms
_OWN = 0.8  # a term in this share of a group's documents belongs to what made the group


@dataclass(frozen=True)
class Kinship:
    """For each group: the weighted terms that pairs of its documents share, and what chance would give."""

    shared: Floats
    expected: Floats
    noise: Floats  # the standard deviation of `shared` under chance
    terms: Floats  # how many a document has to judge by: not the names and ids that no other has
    reach: Floats  # the group's share of all documents

    @classmethod
    def of(cls, groups: Sparse, counts: Sparse) -> "Kinship":
        """`groups` is groups by documents, and `counts` documents by terms."""
        n_documents, frequencies = counts.shape[0], document_frequencies(counts)
        step = max(1, counts.nnz // (_TERMS * n_documents))
        uses = presence(counts)[:, ::step]
        chosen = _first_entries(groups, _ENTRIES * n_documents // max(uses.nnz, 10 * n_documents))
        sizes, together = np.diff(chosen.indptr), chosen @ uses
        group = np.repeat(np.arange(len(sizes)), np.diff(together.indptr))
        count, size = together.data, sizes[group]
        chance = (frequencies[::step][together.indices] - 1) / max(n_documents - 1, 1)
        is_other = count < _OWN * size
        weight = is_other * -np.log(chance + 1 / n_documents)

        def total(values: Floats) -> Floats:
            return np.bincount(group, values, len(sizes)).astype(float)

        expected = weight * count * (size - 1) * chance
        return cls(
            shared=total(weight * count * (count - 1)),
            expected=total(expected),
            noise=np.sqrt(2 * total(weight * expected)),
            terms=total((is_other & (chance > 0)) * count) * step / sizes,
            reach=np.diff(groups.indptr) / n_documents,
        )

    def exceeds(self, excess: Floats | float, deviations: Floats | float) -> Bools:
        """Whether a group shares more than chance by this part, and by this many standard deviations.

        A large group is much of the corpus that it is compared with, so less is asked of it.
        """
        asked = excess * (1 - self.reach) / (1 + excess * self.reach) * self.expected
        return np.asarray(self.shared - self.expected > np.maximum(asked, deviations * self.noise))


def membership(groups: Ints, documents: Ints, shape: tuple[int, int]) -> Sparse:
    """Groups by documents, with a one for each pair however often it is given."""
    matrix = sparse.csr_array((np.ones(len(groups), np.float32), (groups, documents)), shape=shape)
    matrix.data[:] = 1
    return matrix


def _first_entries(matrix: Sparse, most: int) -> Sparse:
    lengths = np.diff(matrix.indptr)
    kept = np.arange(matrix.nnz) - np.repeat(matrix.indptr[:-1], lengths) < most
    starts = np.append(0, np.minimum(lengths, most).cumsum())
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)
