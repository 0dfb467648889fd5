"""Whether words keep company more than they would if they were dealt out to the documents at random.

Topics make two documents that share one word likely to share another. So the test counts such pairs of shared words,
in the corpus and in a shuffle that keeps each document's length and each word's frequency. It needs no clustering.
Where a single word marks each topic there are no such pairs, but the commonest words then shun each other.
"""

from typing import Literal

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Floats, Ints, Sparse, as_sparse, document_frequencies, with_values
from textclust.compiled import kernel
from textclust.methods.rows import Task

Finding = Literal["beyond chance", "chance", "unknown"]

_WORDS_PER_ROW = 50  # more would let a few long documents decide
_ENTRIES = 12_000  # every public corpus tried is then over 10 standard deviations from its shuffle
_DEVIATIONS = 4.0  # shuffled corpora stay within 3
_JOINED_WORDS = 0.08  # words such as "e-mail" add about this share in shuffled text, and less than the margin
_COMMONEST = 20  # words that may each mark a topic; rarer ones seldom meet even by chance
_FEWEST_WORDS = 30  # with fewer, rows share so many by chance that topics add too little to be seen
_FEWEST_ROWS = 50  # fewer can hold topics of two or three documents, which no test would see


def compare_with_chance(task: Task) -> Finding:
    """It is "chance" only where twice the pairs of a shuffle would have been noticed; else the evidence is too thin."""
    if task.is_few_repeated_rows:
        return "beyond chance"
    if task.rows.counts is None:
        return "unknown"
    rng = np.random.default_rng(task.seed)
    uses = _sample_words(task.rows.counts, task.word_columns, rng)
    frequencies = document_frequencies(uses)
    weights = _word_weights(frequencies, uses.shape[0])
    commonest = np.argsort(-frequencies, kind="stable")[:_COMMONEST]
    found, found_meetings = _shared_pairs(uses, weights), _meetings(uses, commonest)
    rows = np.repeat(np.arange(uses.shape[0]), np.diff(uses.indptr))
    _swap_words(uses.indptr, uses.indices, rows, rng.integers(max(uses.nnz, 1), size=3 * uses.nnz))
    expected, expected_meetings = _shared_pairs(uses, weights), _meetings(uses, commonest)
    # Both are sums of rare events, whose variance is the sum of their squared weights. One event is always possible.
    margin = _DEVIATIONS * np.sqrt(2 * _shared_pairs(uses, weights**2) + weights.max(initial=0) ** 4)
    missing = expected_meetings - found_meetings
    shun_each_other = missing > np.maximum(found_meetings, _DEVIATIONS * np.sqrt(expected_meetings + found_meetings))
    if found > expected + margin + min(_JOINED_WORDS * expected, margin) or shun_each_other.any():
        return "beyond chance"
    is_ample = expected > margin and len(task.rows) >= _FEWEST_ROWS and np.count_nonzero(weights) >= _FEWEST_WORDS
    return "chance" if is_ample and task.rows.vectors is None else "unknown"


def _sample_words(counts: Sparse, word_columns: Bools | None, rng: np.random.Generator) -> Sparse:
    """Ones for some words of the first rows: those that would come first if each text were read in random order."""
    lengths = np.minimum(np.diff(counts.indptr), _WORDS_PER_ROW)
    counts = counts[: np.searchsorted(lengths.cumsum(), _ENTRIES) + 1].tocoo()
    is_word = counts.data > 0 if word_columns is None else word_columns[counts.col] & (counts.data > 0)
    rows, columns = counts.row[is_word], counts.col[is_word]
    arrivals = rng.exponential(size=len(rows)) / counts.data[is_word]
    order = np.argsort(rows + arrivals / (1 + arrivals))
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < _WORDS_PER_ROW]
    return as_sparse(sparse.csr_array((np.ones(len(kept)), (rows[kept], columns[kept])), shape=counts.shape))


def _word_weights(frequencies: Ints, n_rows: int) -> Floats:
    """Less for commoner words, and none for those far commoner than most: their pairs swing too much to be counted."""
    usual = np.median(frequencies[frequencies > 0]) if frequencies.any() else 0
    is_telling = (frequencies > 1) & (frequencies <= max(30, n_rows // 20, min(2 * usual, n_rows // 5)))
    return np.asarray(is_telling / np.sqrt(frequencies.clip(1)))


def _shared_pairs(uses: Sparse, weights: Floats) -> float:
    """The sum, over every two rows and every two words that both use, of the product of the words' weights."""
    weighted = with_values(uses, weights[uses.indices]).copy()
    weighted.eliminate_zeros()
    shared, frequencies = weighted @ uses.T, document_frequencies(uses)
    same_row, same_word = (shared.diagonal() ** 2).sum(), weights**2 @ (frequencies * (frequencies - 1))
    return max(float(shared.data @ shared.data - same_row - same_word) / 4, 0.0)


def _meetings(uses: Sparse, words: Ints) -> Floats:
    """How often two of the first m words stand in one row, for each m."""
    present = uses[:, words].toarray()
    return np.asarray(np.tril(present.T @ present, -1).sum(axis=1).cumsum())


@kernel
def _swap_words(starts: Ints, words: Ints, rows: Ints, partners: Ints) -> None:
    """Let each entry in turn trade its word with a partner, unless a row would then have a word twice."""
    for turn in range(len(partners)):
        a, b, clashes = turn % len(words), partners[turn], 0
        for entry in range(starts[rows[a]], starts[rows[a] + 1]):
            clashes += words[entry] == words[b]
        for entry in range(starts[rows[b]], starts[rows[b] + 1]):
            clashes += words[entry] == words[a]
        if not clashes:
            words[a], words[b] = words[b], words[a]
