"""Making labels comparable: one spelling for each, and two labellings joined by id."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from textclust.corpus.cells import unescape_cell
from textclust.corpus.names import listed
from textclust.errors import InputError
from textclust.scores.labels import merge_spellings

Labelling: TypeAlias = tuple[Sequence[str] | None, Sequence[str | None]]


@dataclass(frozen=True)
class JoinedLabels:
    """Two labels for each document that has both, in the order of the prediction."""

    predicted: list[str]
    truth: list[str]
    missing: list[str]  # ids that are predicted, but missing from the truth
    extra: list[str]  # ids that only the truth has
    n_unlabelled: int  # documents on both sides, left out for a blank label


def is_missing(value: object) -> bool:
    """None, NaN, NaT, or pandas' NA, which refuses to be compared."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def canonical_labels(labels: Iterable[object]) -> list[str | None]:
    """Each label as text, in the commonest of its spellings. Blank is None."""
    return [None if label is None else str(label) for label in merge_spellings(labels)]


def join_labels(predicted: Labelling, truth: Labelling) -> JoinedLabels:
    """Align two results of `read_labels` by id, or by position if one of them has no ids."""
    (predicted_ids, clusters), (truth_ids, topics) = predicted, truth
    clusters, topics = canonical_labels(clusters), canonical_labels(topics)
    missing: list[str] = []
    extra: list[str] = []
    if predicted_ids is None or truth_ids is None:
        if len(clusters) != len(topics):
            raise InputError(
                f"The prediction has {len(clusters):,} rows and the truth {len(topics):,}, and without ids on both "
                "sides they can only be matched by position. Give both an id column."
            )
        pairs = list(zip(clusters, topics, strict=True))
    else:
        partners = _partners(_rows_by_id(predicted_ids, "prediction"), _rows_by_id(truth_ids, "truth"))
        if not partners:
            raise InputError(
                f"The prediction (ids {listed(predicted_ids, 3)}) and the truth (ids {listed(truth_ids, 3)}) have no "
                "id in common. Name the truth's id column with --id-field. If the prediction has the wrong ids, "
                "such as row numbers, run `cluster` or `predict` again with --id-field."
            )
        pairs = [(clusters[row], topics[partners[row]]) for row in sorted(partners)]
        matched = set(partners.values())
        missing = [name for row, name in enumerate(predicted_ids) if row not in partners]
        extra = [name for row, name in enumerate(truth_ids) if row not in matched]
    both = [(cluster, topic) for cluster, topic in pairs if cluster and topic]
    return JoinedLabels([pair[0] for pair in both], [pair[1] for pair in both], missing, extra, len(pairs) - len(both))


def _rows_by_id(ids: Sequence[str], side: str) -> dict[str, int]:
    rows = {name: row for row, name in enumerate(ids)}
    if len(rows) < len(ids):
        repeated = listed(repr(name) for name, count in Counter(ids).items() if count > 1)
        raise InputError(f"The {side} repeats the ids {repeated}. Make the ids unique, so that rows can be matched.")
    return rows


def _partners(left: dict[str, int], right: dict[str, int]) -> dict[int, int]:
    """Rows with equal ids; then, among the rest, ids that differ by outer spaces or a spreadsheet's apostrophe."""
    partners = {row: right[name] for name, row in left.items() if name in right}
    loose = {unescape_cell(name.strip()): row for name, row in right.items() if name not in left}
    for name, row in left.items():
        if row not in partners and (key := unescape_cell(name.strip())) in loose:
            partners[row] = loose.pop(key)
    return partners
