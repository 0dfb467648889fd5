"""Near-copies, which pull on the topics once, and texts so often repeated that they are a topic by themselves."""

import numpy as np

from textclust.arrays import Bools, Floats, Ints, Sparse, document_frequencies
from textclust.compiled import kernel
from textclust.weighting import tfidf

_OVERLAP = 0.8  # of the terms of both texts together
_TELLING_SHARE, _TELLING = 0.02, 3  # a term of so many texts may be a topic, so a difference in it counts threefold
_BANDS = 4  # of two minimum hashes each: a pair at the least overlap is compared 98 times in 100
_FREQUENT_SHARE = 0.02
_FREQUENT = 10  # rows
_KIN, _KIN_SHARE = 5, 0.02  # so many other texts like it, or this share of all, make a topic for a repeated text
_ALIKE = 0.3  # cosine


def find_leaders(counts: Sparse, alone: Ints) -> Ints:
    """For each row, the first row with nearly the same terms, which leads itself. The `alone` rows take no part."""
    leaders, takes_part = np.arange(counts.shape[0]), np.ones(counts.shape[0], np.bool_)
    takes_part[alone] = False
    table = np.full(1 << (4 * _BANDS * len(leaders)).bit_length(), -1, np.int32)
    is_telling = document_frequencies(counts) >= max(_TELLING, _TELLING_SHARE * len(leaders))
    weights = np.where(is_telling, _TELLING, 1).astype(np.int32)
    _follow(counts.indptr, counts.indices, weights, takes_part, table, np.full(counts.shape[1], -1, np.int32), leaders)
    return leaders


def frequent(leaders: Ints, copies: Floats) -> Ints:
    """The leaders that are repeated enough for a cluster of their own, commonest first."""
    copies = np.bincount(leaders, copies).astype(float)
    found = np.flatnonzero(copies >= max(_FREQUENT, _FREQUENT_SHARE * copies.sum()))
    return found[np.argsort(-copies[found], kind="stable")]


def find_standalone(counts: Sparse, leaders: Ints, copies: Floats) -> Ints:
    """The frequent leaders that fit no topic: few other texts are like them."""
    candidates = frequent(leaders, copies)
    if not len(candidates):
        return candidates
    distinct = np.unique(leaders)
    rows = tfidf(counts[distinct])
    kin = (rows[np.searchsorted(distinct, candidates)] @ rows.T >= _ALIKE).sum(axis=1) - 1
    return np.asarray(candidates[kin < min(_KIN, _KIN_SHARE * len(distinct))])


@kernel
def _follow(
    starts: Ints, terms: Ints, weights: Ints, takes_part: Bools, table: Ints, marks: Ints, leaders: Ints
) -> None:
    least, slots = np.empty(2 * _BANDS, np.uint64), np.empty(_BANDS + 1, np.uint64)
    for row in range(len(leaders)):
        if not takes_part[row]:
            continue
        least[:], weight, whole = 1 << 32, 0, np.uint64(0)
        for term in terms[starts[row] : starts[row + 1]]:
            marks[term] = row
            weight += weights[term]
            code = _mixed(np.uint64(term + 1))
            whole += code
            part = code % np.uint64(2 * _BANDS)
            least[part] = min(least[part], code >> np.uint64(32))
        for band in range(_BANDS + 1):
            code = whole  # the last band finds equal rows, even if rows like them have taken the other slots
            if band < _BANDS:
                code = _mixed(_mixed(least[2 * band] + np.uint64(band)) + least[2 * band + 1])
            slots[band] = code & np.uint64(len(table) - 1)
            other = table[slots[band]]
            if other >= 0 and weight and leaders[row] == row:
                shared, apart = 0, weight
                for term in terms[starts[other] : starts[other + 1]]:
                    shared += marks[term] == row
                    apart += -weights[term] if marks[term] == row else weights[term]
                if shared >= _OVERLAP * (shared + apart):
                    leaders[row] = other
        if leaders[row] == row:
            for slot in slots:
                table[slot] = row


@kernel
def _mixed(value: np.uint64) -> np.uint64:
    value *= np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(31))) * np.uint64(0x2545F4914F6CDD1D)
    return value ^ (value >> np.uint64(32))
