"""Score a clustering against known topics."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Floats, Ints
from textclust.errors import InputError
from textclust.scores.contingency import Contingency
from textclust.scores.labels import Label, number_labels, tidy_label
from textclust.scores.matching import best_matching
from textclust.scores.results import Confusion, Scores, TopicScore

MAX_CONFUSION_SIDE = 1000
_UNASSIGNED = -1
_SPELLINGS_OF_UNASSIGNED = ("-1", "-1.0")


def evaluate(truth: Iterable[Any], predicted: Iterable[Any]) -> Scores:
    """Score clusters against known topics, given one label of each for every document, in the same order.

    Documents without a topic are left out and counted. A cluster of -1, or none, means unassigned.
    docs/scores.md defines each score.

    Examples
    --------
    >>> scores = evaluate(["sport", "sport", "tax", "tax"], [1, 1, 0, 1])
    >>> scores.accuracy
    0.75
    """
    topics, clusters = _as_list(truth, "truth"), _as_list(predicted, "predicted")
    if len(topics) != len(clusters):
        raise InputError(
            f"There are {len(topics):,} true labels but {len(clusters):,} predicted ones. "
            "Give one of each for every document, with None where the topic is unknown."
        )
    try:
        counts = Counter(zip(topics, clusters, strict=True))
    except TypeError as error:
        raise InputError(f"Each document needs a single label, such as a string or a number ({error}).") from error
    return score_counts(counts)


def score_counts(counts: Mapping[tuple[Any, Any], int]) -> Scores:
    """The same as `evaluate`, from the number of documents with each (topic, cluster) pair."""
    table, topics, clusters = _tabulate(counts)
    assigned = np.array([cluster != _UNASSIGNED for cluster in clusters])[table.columns]
    candidates = np.flatnonzero(assigned)
    matched = candidates[best_matching(table.rows[assigned], table.columns[assigned], table.counts[assigned])]
    f1 = 2 * table.counts / (table.row_sizes[table.rows] + table.column_sizes[table.columns])
    return Scores(
        nmi=table.nmi(),
        ami=table.ami(),
        ari=table.ari(),
        accuracy=int(table.counts[matched].sum()) / table.total,
        purity=float(_largest(table.counts, table.columns, assigned).sum()) / table.total,
        entropy=_entropy_within_clusters(table),
        f_measure=float((_largest(f1, table.rows, assigned) * table.row_sizes).sum()) / table.total,
        n_documents=table.total,
        n_unlabelled=int(sum(counts.values())) - table.total,
        topics=_topic_scores(table, topics, clusters, matched, f1),
        confusion=_confusion(table, topics, clusters),
    )


def _as_list(labels: Iterable[Any], name: str) -> list[Any]:
    is_one_column = len(getattr(labels, "shape", [0])) == 1
    if not isinstance(labels, Iterable) or isinstance(labels, str | bytes | Mapping | set) or not is_one_column:
        raise InputError(f"'{name}' must be a list or one column of labels, not this {type(labels).__name__}.")
    return labels.tolist() if isinstance(labels, np.ndarray) else list(labels)


def _tabulate(counts: Mapping[tuple[Any, Any], int]) -> tuple[Contingency, list[Label], list[Label]]:
    """The table of the documents that have a topic, and the names of its rows and columns."""
    topics: list[Label] = []
    clusters: list[Label] = []
    sizes: list[int] = []
    for (truth, predicted), size in counts.items():
        topic, cluster = tidy_label(truth), tidy_label(predicted)
        if topic is not None and size:
            topics.append(topic)
            clusters.append(_UNASSIGNED if cluster is None or cluster in _SPELLINGS_OF_UNASSIGNED else cluster)
            sizes.append(size)
    if not sizes:
        raise InputError("No document has a known topic, so there is nothing to score against. Check the true labels.")
    topics, rows = number_labels(topics, sizes)
    clusters, columns = number_labels(clusters, sizes)
    cells = sparse.coo_array((np.array(sizes, np.int64), (rows, columns)))
    cells.sum_duplicates()
    return Contingency(cells.row, cells.col, cells.data), topics, clusters


def _largest(values: Floats | Ints, lines: Ints, allowed: Bools) -> Floats:
    """The largest allowed value of each row (or column), or 0."""
    largest = np.zeros(lines.max() + 1)
    np.maximum.at(largest, lines[allowed], values[allowed].astype(float))
    return largest


def _entropy_within_clusters(table: Contingency) -> float:
    n_topics = len(table.row_sizes)
    nats = float((table.counts * np.log(table.column_sizes[table.columns] / table.counts)).sum()) / table.total
    return min(1.0, nats / math.log(n_topics)) if n_topics > 1 else 0.0


def _topic_scores(
    table: Contingency, topics: list[Label], clusters: list[Label], matched: Ints, f1: Floats
) -> list[TopicScore]:
    rows, columns, hits = table.rows[matched], table.columns[matched], table.counts[matched]
    partners: list[Label | None] = [None] * len(topics)
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        partners[row] = clusters[column]
    scores = np.zeros((3, len(topics)))
    scores[:, rows] = hits / table.column_sizes[columns], hits / table.row_sizes[rows], f1[matched]
    return list(map(TopicScore, topics, table.row_sizes.tolist(), partners, *scores.tolist()))


def _confusion(table: Contingency, topics: list[Label], clusters: list[Label]) -> Confusion:
    rows, columns = (
        np.sort(np.argsort(-sizes, kind="stable")[:MAX_CONFUSION_SIDE])
        for sizes in (table.row_sizes, table.column_sizes)
    )
    counts = sparse.csr_array((table.counts, (table.rows, table.columns)))[rows][:, columns].toarray()
    n_omitted = table.total - int(counts.sum())
    return Confusion([topics[i] for i in rows], [clusters[j] for j in columns], counts.tolist(), n_omitted)
