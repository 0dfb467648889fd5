"""The documents that a report shows, and how they are cut down to fit it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.report.style import Summary, script_json, shorten

_TEXT_LENGTHS = (600, 300, 150, 80)
_DOT_BYTES = 32  # a document's position and colour in the map


@dataclass(frozen=True)
class ReportDocuments:
    """One entry per shown document. `labels` are known topics; `thumbnails` are JPEG data URIs."""

    ids: list[str]
    texts: list[str]
    clusters: Ints
    confidence: Floats
    runner_up: Ints
    positions: Floats
    labels: list[str | None] | None = None
    thumbnails: list[str] | None = None

    def take(self, rows: Ints) -> "ReportDocuments":
        """Only these rows."""
        return ReportDocuments(
            [self.ids[i] for i in rows],
            [self.texts[i] for i in rows],
            self.clusters[rows],
            self.confidence[rows],
            self.runner_up[rows],
            self.positions[rows],
            None if self.labels is None else [self.labels[i] for i in rows],
            None if self.thumbnails is None else [self.thumbnails[i] for i in rows],
        )


@dataclass(frozen=True)
class Packed:
    """The documents that fit, and their JSON. `text_length` is None if no text was cut."""

    documents: ReportDocuments
    json: bytes
    text_length: int | None
    n_thumbnails_dropped: int


def pack(summary: Summary, documents: ReportDocuments, room: int) -> Packed:
    """Fit into `room` bytes: shorten the texts, then drop documents, and fill what is left with thumbnails.

    Exemplars, and then typical documents, are the last to go.
    """
    for_text = room // 3 if documents.thumbnails else room
    while True:
        roles = _roles(summary, documents)
        precedence = np.lexsort((np.random.default_rng(0).random(len(roles)), -roles))
        for length in _TEXT_LENGTHS:
            columns = _columns(documents, roles, length)
            json = script_json(columns)
            if (size := len(json) + _DOT_BYTES * len(roles)) <= for_text or not len(roles):
                dropped = 0
                if documents.thumbnails:
                    columns["thumbnail"] = _fitting(documents.thumbnails, precedence, room - size)
                    json, dropped = (
                        script_json(columns),
                        columns["thumbnail"].count("") - documents.thumbnails.count(""),
                    )
                was_cut = any(len(text) > length for text in documents.texts)
                return Packed(documents, json, length if was_cut else None, dropped)
        documents = documents.take(np.sort(precedence[: int(0.95 * len(roles) * max(for_text, 0) / size)]))


def _roles(summary: Summary, documents: ReportDocuments) -> Ints:
    """2 for an exemplar, 1 for a typical document, else 0. Of documents that share an id, the first counts."""
    roles = {(cluster["cluster"], str(i)): 1 for cluster in summary["clusters"] for i in cluster["typical"]}
    roles |= {(cluster["cluster"], str(cluster["exemplar"])): 2 for cluster in summary["clusters"]}
    return np.array([roles.pop(key, 0) for key in zip(documents.clusters.tolist(), documents.ids, strict=True)], int)


def _columns(documents: ReportDocuments, roles: Ints, text_length: int) -> dict[str, Any]:
    return {
        "id": [shorten(identifier, 120) for identifier in documents.ids],
        "text": [shorten(text, text_length) for text in documents.texts],
        "cluster": documents.clusters.tolist(),
        "confidence": np.asarray(documents.confidence, np.float64).round(3).tolist(),
        "runnerUp": documents.runner_up.tolist(),
        "label": ["" if label is None else shorten(label, 60) for label in documents.labels or []],
        "role": roles.tolist(),
        "thumbnail": [],
    }


def _fitting(thumbnails: list[str], precedence: Ints, room: int) -> list[str]:
    kept = [""] * len(thumbnails)
    room -= 3 * len(thumbnails)
    for row in precedence.tolist():
        if len(thumbnails[row]) <= room:
            kept[row] = thumbnails[row]
            room -= len(kept[row])
    return kept
