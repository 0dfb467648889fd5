"""The passages that recur in a corpus. Shingles that stand in the very same documents make one."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools, Floats, Ints, Keys, Sparse
from textclust.features.cleaning.kinship import membership
from textclust.features.cleaning.shingles import WIDTH, Blocks, Hits, Stream


@dataclass(frozen=True)
class Cover:
    """The blocks that some passages cover together."""

    blocks: Blocks
    passages: Ints  # of each hit
    n_passages: int

    def mean(self, values: Ints | Bools) -> Floats:
        """For each passage, the mean of a value of the blocks that it lies in."""
        totals = np.bincount(self.passages, values[self.blocks.of_hit], self.n_passages)
        return totals / np.maximum(np.bincount(self.passages, minlength=self.n_passages), 1)


@dataclass(frozen=True)
class Passages:
    stream: Stream
    shingles: Keys
    of_shingle: Ints
    hits: Hits
    documents: Sparse  # passages by documents
    sizes: Ints  # in documents
    lengths: Ints  # in words, roughly
    begins: Ints  # of the first place where each stands
    ends: Ints

    @classmethod
    def find(cls, stream: Stream, least: int) -> "Passages | None":
        """Those in at least this many documents, if there are any."""
        shingles = stream.frequent(least)
        hits = stream.find(shingles)
        documents = membership(hits.kinds, hits.texts, (len(shingles), len(stream)))
        is_shared = np.diff(documents.indptr) >= least
        if not is_shared.any():
            return None
        hits, documents, shingles = hits.where(is_shared[hits.kinds]), documents[is_shared], shingles[is_shared]
        hits = hits.renamed(is_shared.cumsum() - 1)
        marks = np.random.default_rng(0).integers(2**63, size=len(stream), dtype=np.uint64)
        signatures = np.add.reduceat(marks[documents.indices], documents.indptr[:-1])
        _, first, of_shingle = np.unique(signatures, return_index=True, return_inverse=True)
        widths = np.zeros(len(shingles), np.int32)
        widths[hits.kinds] = hits.ends - hits.begins
        n_full = np.bincount(of_shingle, widths == WIDTH).astype(np.int64)
        hits = hits.renamed(of_shingle).joined()
        earliest = np.full(len(first), len(hits.kinds))
        np.minimum.at(earliest, hits.kinds, np.arange(len(hits.kinds)))
        return cls(
            stream=stream,
            shingles=shingles,
            of_shingle=of_shingle,
            hits=hits,
            documents=documents[first],
            sizes=np.diff(documents.indptr)[first],
            lengths=np.where(n_full > 0, n_full + WIDTH - 1, widths[first]),
            begins=hits.begins[earliest],
            ends=hits.ends[earliest],
        )

    def cover(self, chosen: Bools) -> Cover:
        hits = self.hits.where(chosen[self.hits.kinds])
        return Cover(blocks=Blocks.of(hits, self.stream.bounds), passages=hits.kinds, n_passages=len(chosen))
