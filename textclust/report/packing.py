"""How data is stored in the page, and how documents are cut down to fit it."""

import base64
import zlib
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import orjson
from isal import isal_zlib

from textclust.arrays import Bools, Ints
from textclust.corpus.cells import valid_unicode
from textclust.report.documents import ReportDocuments

SHORTEST_CUT = 800  # characters. Rather than cut texts shorter, the page holds fewer
LONGEST_TEXT = 200_000  # characters, past which a browser is slow to lay a text out
_FEATURED_CUT = 20_000  # typical documents are the ones that people open
_ROW_WEIGHT = 40  # the numbers and short fields of an entry, in characters
_PROBE = 400  # entries that are compressed to learn what a character costs


def compress(value: object) -> bytes:
    """As JSON, deflated, in Base64: no text of a user can end the element that holds it."""
    try:
        data = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    except TypeError:
        data = orjson.dumps(_mended(value), option=orjson.OPT_SERIALIZE_NUMPY)
    return base64.b64encode(isal_zlib.compress(data, 3))


def decompress(packed: str) -> Any:
    return orjson.loads(zlib.decompress(base64.b64decode(packed)))


def _mended(value: Any) -> Any:
    """Without halves of surrogate pairs, which JSON in UTF-8 cannot hold."""
    if isinstance(value, dict):
        return {valid_unicode(name): _mended(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_mended, value))
    return valid_unicode(value) if isinstance(value, str) else value


def pack(documents: ReportDocuments, is_featured: Bools, room: int) -> tuple[ReportDocuments, bytes]:
    """What fits into `room` bytes, and its packed form without the thumbnails.

    The longest texts are cut first. Then documents go at random: those on the map later, the featured ones last.
    """
    n_documents = len(documents.ids)
    sizes = np.fromiter(map(len, documents.texts), np.int64, n_documents)
    documents = replace(
        documents,
        rows=np.arange(n_documents) if documents.rows is None else documents.rows,
        lengths=sizes if documents.lengths is None else documents.lengths,
    )
    chance = np.random.default_rng(0).random(n_documents)
    precedence = np.lexsort((chance, np.isnan(documents.positions[:, 0]), ~is_featured))
    least = np.minimum(sizes, SHORTEST_CUT)
    probe = np.flatnonzero(chance * n_documents < _PROBE)
    cost = len(compress(_columns(_cut(documents.take(probe), least[probe]))))
    room_for_texts = room // 4 if documents.thumbnails else room
    budget = room_for_texts * float((least[probe] + _ROW_WEIGHT).sum()) / cost
    for attempt in count():
        kept = np.sort(precedence[(least[precedence] + _ROW_WEIGHT).cumsum() <= budget])
        allowed = _allowances(sizes[kept], is_featured[kept], budget - _ROW_WEIGHT * len(kept))
        fitted = _cut(documents if len(kept) == n_documents else documents.take(kept), allowed)
        packed = compress(_columns(fitted))
        weight, fullness = float((allowed + _ROW_WEIGHT).sum()), len(packed) / room_for_texts
        # The probe is small and compresses worse than the whole, so a first try may leave room that is needed.
        has_room_to_spare = not attempt and fullness < 0.9 and weight > 0.8 * budget
        if (fullness <= 1 and not has_room_to_spare) or not len(kept):
            break
        budget = 0.97 * weight / fullness
    if fitted.thumbnails:
        order = np.argsort(np.argsort(precedence)[kept])
        fitted = replace(fitted, thumbnails=_fitting(fitted.thumbnails, order, room - len(packed)))
    return fitted, packed


def unpack(packed: str, thumbnails: list[str]) -> ReportDocuments:
    columns = decompress(packed)
    whole = {name: np.array(columns[name], np.int64) for name in ("clusters", "runner_up", "rows", "lengths")}
    fractional = {
        "confidence": np.array(columns["confidence"], np.float64),
        "positions": np.array(columns["positions"], np.float64).T,
    }
    return ReportDocuments(**columns | whole | fractional, thumbnails=thumbnails or None)


def fair_cut(sizes: Ints, budget: float) -> int:
    """The greatest length to which the longer texts must be cut, for all to take at most `budget` characters."""
    ascending = np.sort(sizes)
    cuts = (budget - ascending.cumsum() + ascending) / np.arange(len(sizes), 0, -1)
    return int(np.clip(cuts.max(initial=0) if sizes.sum() > budget else np.inf, SHORTEST_CUT, LONGEST_TEXT))


def _allowances(sizes: Ints, is_featured: Bools, budget: float) -> Ints:
    """How much of each text stays. Featured texts may take a tenth of the room beyond their share."""
    extra = np.where(is_featured, np.minimum(sizes, min(_FEATURED_CUT, fair_cut(sizes[is_featured], budget / 10))), 0)
    cut = fair_cut(sizes, budget - (sizes.sum() > budget) * np.maximum(extra - SHORTEST_CUT, 0).sum())
    return np.asarray(np.maximum(np.minimum(sizes, cut), extra))


def _cut(documents: ReportDocuments, allowed: Ints) -> ReportDocuments:
    return replace(documents, texts=[text[:n] for text, n in zip(documents.texts, allowed.tolist(), strict=True)])


def _columns(documents: ReportDocuments) -> dict[str, Any]:
    rounded = {
        "confidence": np.asarray(documents.confidence, np.float64).round(2),
        "positions": np.ascontiguousarray(documents.positions.T, np.float64).round(3),
    }
    return {name: values for name, values in vars(documents).items() if name != "thumbnails"} | rounded


def _fitting(thumbnails: list[str], precedence: Ints, room: int) -> list[str]:
    kept = [""] * len(thumbnails)
    room -= 3 * len(thumbnails)
    for row in precedence.tolist():
        if len(thumbnails[row]) <= room:
            kept[row] = thumbnails[row]
            room -= len(kept[row])
    return kept
