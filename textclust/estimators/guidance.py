"""The estimators' `known`, `must_link` and `cannot_link` arguments, as constraints."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from textclust.affinity import Constraints
from textclust.arrays import Ints
from textclust.errors import InputError
from textclust.scores.labels import label_key, number_labels, tidy_label

Known: TypeAlias = Iterable[object] | None
Links: TypeAlias = Iterable[Sequence[int]] | None


def read_guidance(
    n_rows: int, known: Known, must_link: Links, cannot_link: Links
) -> tuple[Constraints | None, list[str]]:
    """The constraints, or None if there are none, and the name of each known class in the order of their groups.

    `known` has one label per row, by position: None, NaN, a blank or -1 where it is unknown. Links are pairs of rows.
    """
    classes, names = (None, []) if known is None else _number_classes(known, n_rows)
    must, cannot = _list_pairs(must_link), _list_pairs(cannot_link)
    if not (names or must or cannot):
        return None, []
    return Constraints.build(n_rows, must_link=must, cannot_link=cannot, known=classes), names


def known_names(constraints: Constraints | None, names: list[str], labels: Ints) -> list[str | None]:
    """The known label of each cluster, or None where it has none."""
    by_cluster: list[str | None] = [None] * (int(labels.max()) + 1)
    if constraints is not None:
        for number, name in enumerate(names):
            by_cluster[labels[np.argmax(constraints.known == number)]] = name
    return by_cluster


def _number_classes(known: Iterable[object], n_rows: int) -> tuple[Ints, list[str]]:
    if isinstance(known, str | Mapping) or not isinstance(known, Iterable) or getattr(known, "ndim", 1) != 1:
        raise InputError("known must be a flat list with one label per row, and None where the label is unknown.")
    labels = [tidy_label(label) for label in known]
    if len(labels) != n_rows:
        raise InputError(f"known has {len(labels)} labels for {n_rows} rows. Give one per row, and None where unknown.")
    counts = Counter(label for label in labels if label is not None and label_key(label) != "-1")
    names, places = number_labels(list(counts), list(counts.values()))
    place_of = dict(zip(counts, places.tolist(), strict=True))
    return np.array([-1 if label is None else place_of.get(label, -1) for label in labels]), list(map(str, names))


def _list_pairs(links: Links) -> list[Sequence[int]]:
    if links is None:
        return []
    return list(np.asarray(links) if hasattr(links, "shape") else links)  # a data frame iterates over its columns
