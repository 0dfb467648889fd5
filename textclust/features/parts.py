"""Pieces that relate a rare word to its kin: the characters of a Chinese word, the start of a Korean one."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from textclust.arrays import Sparse, as_sparse
from textclust.features.characters import HAN, Characters

PART = "·"  # starts a term that is such a piece: it helps to cluster, but is no keyword


def split_into_parts(terms: Sequence[str]) -> tuple[Sparse, list[str]]:
    """A terms-by-parts matrix of counts, and the parts as terms."""
    characters = Characters.of(terms)
    points, firsts = characters.points.astype(np.int64), characters.starts[:-1]
    han = np.flatnonzero(characters.kinds == HAN)
    korean = firsts[(points[firsts] >= ord("가")) & (points[firsts] <= ord("힣"))]
    pairs = np.concatenate([points[han] << 21 | ord("\n"), points[korean] << 21 | points[korean + 1]])
    distinct, columns = np.unique(pairs, return_inverse=True)
    rows = np.repeat(np.arange(len(terms)), np.diff(characters.starts))[np.concatenate([han, korean])]
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(terms), len(distinct)))
    return as_sparse(matrix), [PART + (chr(pair >> 21) + chr(pair & 0x1FFFFF)).rstrip() for pair in distinct.tolist()]
