"""The documents that a fit sees: the distinct ones with the lowest keys.

That one rule makes the result independent of row order, copies, partitioning and the number of workers.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

import numpy as np
from scipy import sparse

from textclust.affinity import row_keys
from textclust.arrays import Ints, Keys, Sparse
from textclust.features.keys import text_keys
from textclust.parallel import text_slices

Content: TypeAlias = list[str] | Sparse  # texts, or the rows of a matrix
Tag: TypeAlias = tuple[str | None, str | None]  # an id and a label, which only a report or a score looks at

_NO_CEILING = 2**64 - 1
_CHARACTERS_PER_DOCUMENT = 3000  # the sample's budget, on average
_LEAST_BUDGET = 150_000_000


@dataclass(frozen=True)
class Sample:
    """Documents by ascending key, from a stretch of `n_rows` rows. None with a key above `ceiling` was kept."""

    keys: Keys
    documents: Content
    rows: Ints  # the position of each in the stretch
    tags: list[Tag]
    n_rows: int
    ceiling: int = _NO_CEILING

    @classmethod
    def of(
        cls, documents: Content, ids: Sequence[str] | None = None, labels: Sequence[str | None] | None = None
    ) -> "Sample":
        """All these documents, as yet unsorted."""
        keys = document_keys(documents)
        absent = [None] * len(keys)
        tags: list[Tag] = list(zip(ids or absent, labels or absent, strict=True))
        return cls(keys, documents, np.arange(len(keys)), tags, len(keys))

    @classmethod
    def draw(cls, stretches: Iterable["Sample"], size: int) -> "Sample":
        """One sample of at most `size` documents, and of bounded length, from those of consecutive stretches."""
        held: list[Sample] = []
        n_rows, ceiling, n_held, length = 0, _NO_CEILING, 0, 0
        for stretch in stretches:
            ceiling = min(ceiling, stretch.ceiling)
            low = stretch.take(np.flatnonzero(stretch.keys <= np.uint64(ceiling)))
            held.append(cls(low.keys, low.documents, low.rows + n_rows, low.tags, 0))
            n_rows += stretch.n_rows
            n_held, length = n_held + len(low.keys), length + int(_lengths(low.documents).sum())
            if n_held > 1.25 * size + 1000 or length > 1.25 * _budget(size):
                held = [cls.concatenate(held, 0, ceiling).distinct()._cut(size)]
                ceiling, n_held, length = held[0].ceiling, len(held[0].keys), int(_lengths(held[0].documents).sum())
        return cls.concatenate(held, n_rows, ceiling).distinct()._cut(size)

    @classmethod
    def concatenate(cls, parts: Sequence["Sample"], n_rows: int, ceiling: int = _NO_CEILING) -> "Sample":
        """All documents of parts whose `rows` count from the same origin."""
        pieces = [part.documents for part in parts]
        documents = list(chain(*pieces)) if isinstance(pieces[0], list) else sparse.vstack(pieces, format="csr")
        keys, rows = np.concatenate([part.keys for part in parts]), np.concatenate([part.rows for part in parts])
        return cls(keys, documents, rows, list(chain.from_iterable(part.tags for part in parts)), n_rows, ceiling)

    @property
    def is_partial(self) -> bool:
        return self.ceiling < _NO_CEILING

    def distinct(self) -> "Sample":
        """One document for each key, in ascending order."""
        order = np.lexsort((self.rows, self.keys))
        is_first = np.concatenate([[True], np.diff(self.keys[order]) != 0])[: len(order)]
        chosen, texts = order[is_first], self.documents
        # Copies may differ in case or spacing, and their order must not decide which is kept. The longest wins, so that
        # a later copy never frees room that an earlier cut has already given up.
        if isinstance(texts, list):
            for place, copy in zip((is_first.cumsum() - 1)[~is_first].tolist(), order[~is_first].tolist(), strict=True):
                if (-len(texts[copy]), texts[copy]) < (-len(kept := texts[chosen[place]]), kept):
                    chosen[place] = copy
        return self.take(chosen)

    def take(self, index: Ints, ceiling: int | None = None) -> "Sample":
        tags = [self.tags[i] for i in index.tolist()]
        ceiling = self.ceiling if ceiling is None else ceiling
        return Sample(self.keys[index], take(self.documents, index), self.rows[index], tags, self.n_rows, ceiling)

    def name(self, index: int) -> str:
        """A document's id, or else its row number."""
        given = self.tags[index][0]
        return str(self.rows[index] + 1) if given is None else given

    def _cut(self, size: int) -> "Sample":
        allowed = int(np.searchsorted(self.keys, np.uint64(self.ceiling), "right"))
        affordable = int(np.searchsorted(_lengths(self.documents).cumsum(), _budget(size), "right"))
        count = min(size, max(affordable, 1), allowed)
        return self.take(np.arange(count), int(self.keys[count]) - 1 if count < allowed else None)


def document_keys(documents: Content) -> Keys:
    if isinstance(documents, list):
        return np.concatenate([text_keys(documents[rows]) for rows in text_slices(documents)])
    return row_keys(documents)


def take(documents: Content, index: Ints) -> Content:
    return [documents[i] for i in index.tolist()] if isinstance(documents, list) else documents[index]


def _lengths(documents: Content) -> Ints:
    """Characters, or the bytes of a matrix row."""
    if isinstance(documents, list):
        return np.fromiter(map(len, documents), np.int64, len(documents))
    return np.asarray(8 * np.diff(documents.indptr).astype(np.int64))


def _budget(size: int) -> int:
    return max(_LEAST_BUDGET, size * _CHARACTERS_PER_DOCUMENT)
