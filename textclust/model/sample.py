"""The documents that a fit sees: the distinct ones with the lowest keys, and any that fill much of the input.

That one rule makes the result independent of row order, partitioning and the number of workers.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textclust.affinity import row_keys
from textclust.arrays import Bools, Floats, Ints, Keys
from textclust.corpus.documents import Content, Documents
from textclust.features.keys import text_keys
from textclust.parallel import run_all, text_slices

_NO_CEILING = 2**64 - 1
_CHARACTERS_PER_DOCUMENT = 3000  # the sample's budget, on average
_LEAST_BUDGET = 150_000_000
_FREQUENT_SHARE, _FREQUENT_ROWS = 0.02, 10  # a text with this much of the input may need a cluster of its own
_SLOTS = 1 << 14  # in each line of the sketch, which so overcounts a text by about 0.006% of the rows


@dataclass(frozen=True)
class Sample:
    """Documents from a stretch of `n_rows` rows of the input. Above `ceiling`, only frequent ones were kept."""

    documents: Documents  # an id is "" where the input has none
    keys: Keys
    rows: Ints  # the position of each in the stretch
    copies: Ints  # its rows in the stretch; for a key above the ceiling, see `sketch`
    n_rows: int
    sketch: Ints  # all rows, counted by two parts of their keys
    skipped: Counter[Any]  # what the readers passed over or mended
    ceiling: int = _NO_CEILING

    @classmethod
    def of(cls, documents: Documents) -> "Sample":
        """All these documents, as yet unsorted."""
        keys = document_keys(documents.content)
        return cls(
            documents=replace(documents, ids=documents.ids or [""] * len(keys)),
            keys=keys,
            rows=np.arange(len(keys)),
            copies=np.ones(len(keys), np.int64),
            n_rows=len(keys),
            sketch=np.bincount(_slots(keys).ravel(), minlength=2 * _SLOTS),
            skipped=documents.counts,
        )

    @classmethod
    def draw(cls, stretches: Iterable["Sample"], size: int) -> "Sample":
        """One sample of `size` documents by ascending key, or fewer long ones, from those of consecutive stretches."""
        held: list[Sample] = []
        n_held = length = 0
        for stretch in stretches:
            held.append((stretch._after(held[-1]) if held else stretch)._pruned())
            n_held, length = n_held + len(held[-1]), length + int(held[-1].documents.lengths().sum())
            if n_held > 1.25 * size + 1000 or length > 1.25 * _budget(size) or len(held) > 100:
                held = [_joined(held)._cut(size)]
                n_held, length = len(held[0]), int(held[0].documents.lengths().sum())
        return _joined(held)._cut(size)

    @classmethod
    def draw_from(cls, documents: Documents, size: int, threads: int = 1) -> "Sample":
        """The same from documents in memory."""
        places = np.arange(len(documents))
        slices = text_slices(documents.content) if isinstance(documents.content, list) else [slice(None)]
        return cls.draw(run_all(lambda rows: cls.of(documents.take(places[rows])), slices, threads), size)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def is_partial(self) -> bool:
        return self.ceiling < _NO_CEILING

    def completed(self, named: "Sample | None" = None) -> "Sample":
        """What is fitted, once the whole input is read: this sample and the `named` documents."""
        fitted = self.take(np.flatnonzero(self.is_drawn() | self._is_frequent()))
        if named is None:
            return fitted
        return _joined([replace(named, copies=np.where(named.keys > np.uint64(self.ceiling), named.copies, 0)), fitted])

    def weights(self) -> Floats:
        """How many rows of the input each document stands for."""
        if not self.is_partial:
            return self.copies.astype(float)
        is_frequent = self._is_frequent()
        weights = np.where(is_frequent, self._estimates(), self.copies).astype(float)
        drawn = self.is_drawn() & ~is_frequent
        weights[drawn] *= max(1, (self.n_rows - weights[~drawn].sum()) / max(weights[drawn].sum(), 1))
        return weights

    def take(self, places: Ints) -> "Sample":
        documents, keys = self.documents.take(places), self.keys[places]
        return replace(self, documents=documents, keys=keys, rows=self.rows[places], copies=self.copies[places])

    def id_at(self, place: int) -> str:
        """A document's id, or else its row number."""
        assert self.documents.ids is not None
        return self.documents.ids[place] or str(self.rows[place] + 1)

    def position_at(self, place: int) -> int:
        return int(self.rows[place])

    def _after(self, earlier: "Sample") -> "Sample":
        """The same documents, as the end of a stretch that starts with the earlier one."""
        return replace(
            self,
            rows=self.rows + earlier.n_rows,
            n_rows=self.n_rows + earlier.n_rows,
            sketch=self.sketch + earlier.sketch,
            skipped=self.skipped + earlier.skipped,
            ceiling=min(self.ceiling, earlier.ceiling),
        )

    def is_drawn(self) -> Bools:
        """Which documents are here for their low key, and not only for being frequent or named."""
        return self.keys <= np.uint64(self.ceiling)

    def _estimates(self) -> Ints:
        return np.asarray(self.sketch[_slots(self.keys)].min(axis=0))

    def _is_frequent(self) -> Bools:
        return self._estimates() >= max(_FREQUENT_SHARE * self.n_rows, _FREQUENT_ROWS)

    def _pruned(self) -> "Sample":
        """A text that is frequent in the end has half that share where it last occurs, so it is not lost here."""
        kept = self.is_drawn() | (self._estimates() >= _FREQUENT_SHARE / 2 * self.n_rows)
        return self if kept.all() else self.take(np.flatnonzero(kept))

    def _cut(self, size: int) -> "Sample":
        allowed = int(self.is_drawn().sum())
        affordable = int(np.searchsorted(self.documents.lengths().cumsum(), _budget(size), "right"))
        count = min(size, max(affordable, 1), allowed)
        return replace(self, ceiling=int(self.keys[count]) - 1 if count < allowed else self.ceiling)._pruned()


def document_keys(content: Content) -> Keys:
    if isinstance(content, list):
        return np.concatenate([text_keys(content[rows]) for rows in text_slices(content)])
    return row_keys(content)


def _joined(parts: Sequence[Sample]) -> Sample:
    """One document for each key, in ascending order. The last part knows about the whole stretch."""
    every = replace(
        parts[-1],
        documents=Documents.concatenate([part.documents for part in parts]),
        keys=np.concatenate([part.keys for part in parts]),
        rows=np.concatenate([part.rows for part in parts]),
        copies=np.concatenate([part.copies for part in parts]),
    )
    order = np.lexsort((every.rows, every.keys))
    is_first = np.concatenate([[True], np.diff(every.keys[order]) != 0])[: len(order)]
    chosen, place_of = order[is_first], is_first.cumsum() - 1
    if isinstance(texts := every.documents.content, list):
        columns = list(every.documents.columns.values())

        # Copies may differ in case, spacing or columns, and their order must not decide which is kept. The longest
        # wins, so that a later copy never frees room that an earlier cut has already given up.
        def rank(row: int) -> tuple[int, str, list[str]]:
            return -len(texts[row]), texts[row], [column[row] or "" for column in columns]

        for place, copy in zip(place_of[~is_first].tolist(), order[~is_first].tolist(), strict=True):
            if rank(copy) < rank(chosen[place]):
                chosen[place] = copy
    return replace(every.take(chosen), copies=np.bincount(place_of, every.copies[order], len(chosen)).astype(np.int64))


def _slots(keys: Keys) -> Ints:
    """Two lines of places in the sketch. They use other bits than the ceiling does."""
    low = (keys % np.uint64(_SLOTS**2)).astype(np.intp)
    return np.stack([low % _SLOTS, _SLOTS + low // _SLOTS])


def _budget(size: int) -> int:
    return max(_LEAST_BUDGET, size * _CHARACTERS_PER_DOCUMENT)
