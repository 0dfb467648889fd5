"""The terms that give a column away."""

from collections.abc import Sequence

import numpy as np

from textclust.arrays import Bools, Sparse, document_frequencies
from textclust.features.cleaning.kinship import membership
from textclust.weighting import presence

_DIVERGENCE = 0.15  # nats; a lower bar also mutes topics that are merely commoner under one value
_DEVIATIONS = 2.0


def telling_terms(counts: Sparse, values: Sequence[object]) -> Bools:
    """The terms whose documents are spread over the column's values unlike the corpus, by more than chance."""
    groups = np.unique([str(value) for value in values], return_inverse=True)[1]
    shares = np.bincount(groups) / len(groups)
    uses = membership(groups, np.arange(len(groups)), (len(shares), len(groups))) @ presence(counts)
    frequencies = np.maximum(document_frequencies(counts), 1)
    expected = np.repeat(shares, np.diff(uses.indptr)) * frequencies[uses.indices]
    evidence = np.bincount(uses.indices, uses.data * np.log(uses.data / expected), counts.shape[1])
    # What a term in so many documents shows by chance: about a half for each value, or more for a value that it misses.
    distinct, of_term = np.unique(frequencies, return_inverse=True)
    sizes, repeats = np.unique(shares, return_counts=True)
    means = distinct[:, None] * sizes
    chance = (np.maximum(-means * np.log(means), np.minimum(means, 0.5)) @ repeats)[of_term]
    # With one value in most rows, no term can diverge much.
    asked = min(_DIVERGENCE, -0.5 * np.log(shares.max())) * frequencies
    return np.asarray(evidence - chance > np.maximum(asked, _DEVIATIONS * np.sqrt(np.minimum(chance, len(shares) / 2))))
