"""Which rows of the input a report holds: all if there is room, else a fair share, and the typical ones."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textclust.arrays import Floats, Ints, Keys, find_keys
from textclust.corpus import Documents
from textclust.model import Assignment, Model
from textclust.pipeline import Result
from textclust.report import ReportDocuments
from textclust.report.packing import LONGEST_TEXT, SHORTEST_CUT, fair_cut
from textclust.report.style import shorten
from textclust.topics import document_map

_ROWS = 200_000  # a browser searches these between two keystrokes
_PHOTOS = 1000
_CHARACTERS = 30_000_000  # more than a page takes of ordinary text; it bounds the memory of the pass
_CELL = 200  # characters of another column's value
_DOTS = 4000  # the map's time grows with their square, and more would only hide one another
_MAP_ENTRIES = 300_000  # of the matrix. Short texts need more rows than dots to show which terms go together


@dataclass(frozen=True)
class Picked:
    """Rows from a stretch of `n_rows` rows. Matrices have blank texts."""

    documents: Documents
    keys: Keys
    assignment: Assignment
    rows: Ints
    lengths: Ints  # of the texts before they were cut
    n_rows: int

    def take(self, places: Ints) -> "Picked":
        arrays = {name: getattr(self, name)[places] for name in ("keys", "rows", "lengths")}
        return replace(self, documents=self.documents.take(places), assignment=self.assignment.take(places), **arrays)


@dataclass(frozen=True)
class Picker:
    """The part of the choice that runs with each batch. Keys are hashes, so a ceiling on them draws a fair share."""

    ceiling: int
    wanted: Keys  # whatever the ceiling
    typical: Keys  # their texts are not cut
    text_length: int
    columns: Sequence[str]

    def pick(self, batch: Documents, keys: Keys, assignment: Assignment) -> Picked:
        rows = np.flatnonzero((keys <= np.uint64(self.ceiling)) | np.isin(keys, self.wanted))
        held = batch.take(rows)
        texts = held.content if isinstance(held.content, list) else [""] * len(rows)
        limits = np.where(np.isin(keys[rows], self.typical), LONGEST_TEXT, self.text_length).tolist()
        columns = {
            name: [cell and shorten(cell, _CELL) for cell in held.columns.get(name, [])] for name in self.columns
        }
        return Picked(
            documents=replace(held, content=[text[:n] for text, n in zip(texts, limits, strict=True)], columns=columns),
            keys=keys[rows],
            assignment=assignment.take(rows),
            rows=rows,
            lengths=Documents(texts).lengths(),
            n_rows=len(batch),
        )


class Shown:
    """Collects what the picker finds, in input order. `columns` are the other columns that the page shows."""

    def __init__(self, result: Result, columns: Sequence[str] = ()) -> None:
        sample, topics = result.sample, result.model.tree.topics
        weights, lengths = sample.weights(), sample.documents.lengths() * isinstance(sample.documents.content, list)
        most = _PHOTOS if result.model.encoder.kind == "photos" else _ROWS
        shortest = float(weights @ np.minimum(lengths, SHORTEST_CUT))
        share = min(1, most / sample.n_rows, _CHARACTERS / max(shortest, 1))
        typical = np.array([key for topic in topics for key in topic.typical_keys], np.uint64)
        is_typical = np.isin(sample.keys, typical)

        # A text with many copies is always held, with its share of them: left to chance, it would be all or none.
        copies = np.where(sample.keys > np.uint64(sample.ceiling), weights, sample.copies)
        is_frequent = copies * share >= 1 if share < 1 else np.zeros(len(sample), np.bool_)
        quotas = np.rint(copies * share)[is_frequent].astype(int).tolist()
        self._quotas = dict(zip(sample.keys[is_frequent].tolist(), quotas, strict=True))
        self._usual_quota = sample.n_rows if share == 1 else int(1 / share) + 1
        self._typical_rows = set(sample.rows[is_typical].tolist())
        self.picker = Picker(
            ceiling=int(share * 2**64) - 1,
            wanted=sample.keys[is_typical | is_frequent],
            typical=typical,
            text_length=fair_cut(lengths, _CHARACTERS * len(sample) / (share * sample.n_rows)),
            columns=columns,
        )
        self._map = _Map(result, copies)
        self._parts: list[Picked] = []
        self._seen = Counter[int]()
        self._n_rows = 0

    @classmethod
    def of_sample(cls, result: Result) -> "Shown":
        """Without a pass over the input: the documents of the sample that have a dot."""
        shown, sample = cls(result), result.sample
        places = np.searchsorted(sample.keys, shown._map.keys)
        documents = replace(sample.documents.take(places), ids=[sample.id_at(place) for place in places.tolist()])
        shown.picker = replace(shown.picker, wanted=shown._map.keys, text_length=SHORTEST_CUT)
        shown.add(shown.picker.pick(documents, sample.keys[places], result.assignment.take(places)))
        return shown

    def lay_out(self) -> None:
        """Work out the map now. It needs only the sample, so that can go on beside the pass over the input."""
        self._map.layout()

    def add(self, picked: Picked) -> None:
        picked = replace(picked, rows=picked.rows + self._n_rows)
        self._n_rows += picked.n_rows
        kept = []
        for place, (key, row) in enumerate(zip(picked.keys.tolist(), picked.rows.tolist(), strict=True)):
            self._seen[key] += 1
            if self._seen[key] <= self._quotas.get(key, self._usual_quota) or row in self._typical_rows:
                kept.append(place)
        self._parts.append(picked if len(kept) == len(picked.keys) else picked.take(np.array(kept, np.intp)))

    def documents(self, model: Model, thumbnail: Callable[[str], str] | None = None) -> ReportDocuments:
        """In the topics of `model`, which may have been edited since. `thumbnail` draws the photo with an id."""
        documents = Documents.concatenate([part.documents for part in self._parts])
        assignment = Assignment.concatenate([part.assignment for part in self._parts])
        rows = np.concatenate([part.rows for part in self._parts])
        ids = documents.ids or [str(row + 1) for row in rows.tolist()]
        is_readable = (assignment.bin >= 0) | (assignment.reason == "outlier")
        pictures = (thumbnail(name) if thumbnail and can else "" for name, can in zip(ids, is_readable, strict=True))
        clusters = model.tree.paths[assignment.bin, -1]
        why = np.where(assignment.bin < 0, assignment.reason, "dropped")
        return ReportDocuments(
            ids=ids,
            texts=list(documents.content),
            clusters=clusters,
            confidence=assignment.confidence,
            runner_up=assignment.runner_up,
            positions=self._map.positions(np.concatenate([part.keys for part in self._parts])),
            labels=documents.labels,
            thumbnails=list(pictures) if thumbnail else None,
            reasons=np.where(clusters < 0, why, np.array(None)).tolist(),
            rows=rows,
            lengths=np.concatenate([part.lengths for part in self._parts]),
            columns=documents.columns,
        )


class _Map:
    """The documents that get a dot, by a chance that grows with their copies. Their topics play no part."""

    def __init__(self, result: Result, copies: Floats) -> None:
        keys, row_of, rows = result.sample.keys, result.features.row_of, result.features.rows
        order = np.argsort(keys / np.maximum(copies, 1), kind="stable")
        in_turn = row_of[order][row_of[order] >= 0]
        in_turn = in_turn[np.sort(np.unique(in_turn, return_index=True)[1])]
        self._n_dots = n_rows = min(len(in_turn), _DOTS)
        if rows.vectors is None and rows.counts is not None:
            n_rows = max(n_rows, int(np.searchsorted(np.diff(rows.counts.indptr)[in_turn].cumsum(), _MAP_ENTRIES)))
        self._rows = rows.take(in_turn[:n_rows])
        self._layout: Floats | None = None
        dot_of = np.full(len(rows) + 1, -1)
        dot_of[in_turn[: self._n_dots]] = np.arange(self._n_dots)
        self.keys, self._dots = keys[dot_of[row_of] >= 0], dot_of[row_of][dot_of[row_of] >= 0]

    def layout(self) -> Floats:
        if self._layout is None:
            self._layout = document_map(self._rows.points(), self._n_dots)
        return self._layout

    def positions(self, keys: Keys) -> Floats:
        """For the documents with these keys; NaN for those without a dot."""
        places, has_dot = find_keys(self.keys, keys)
        return np.where(has_dot[:, None], self.layout()[self._dots[places]], np.nan)
