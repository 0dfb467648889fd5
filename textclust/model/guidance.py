"""What the user already knows: labels and links, as constraints on documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar

import numpy as np

from textclust.affinity import Constraints
from textclust.affinity.constraints import Violation
from textclust.arrays import Ints
from textclust.corpus import Documents
from textclust.errors import InputError
from textclust.model.sample import Sample
from textclust.scores.labels import label_key, number_labels, tidy_label

Id = TypeVar("Id")
Known: TypeAlias = Iterable[object] | None
Links: TypeAlias = Iterable[Sequence[int]] | None


@dataclass(frozen=True)
class Guidance:
    """The constraints number the documents as `named` lists them."""

    named: Sample
    constraints: Constraints
    class_names: list[str]

    @classmethod
    def of(
        cls, documents: Documents, known: Known, must_link: Links, cannot_link: Links, rows: Ints | None = None
    ) -> "Guidance | None":
        """None if nothing is known. `rows` are the documents' positions in the input, if they are not all of it.

        `known` has a label for each document: None, NaN, a blank or -1 where it is unknown. Links are pairs of them.
        """
        whole, class_names = read_constraints(len(documents), known, must_link, cannot_link, documents.ids)
        if whole is None:
            return None
        places = np.flatnonzero(whole.groups >= 0)
        named = replace(Sample.of(documents.take(places)), rows=places if rows is None else rows[places])
        constraints = Constraints.build(
            len(places),
            must_link=np.searchsorted(places, whole.must_link),
            cannot_link=np.searchsorted(places, whole.cannot_link),
            known=whole.known[places],
            names=named.documents.ids if documents.ids else [f"row {row}" for row in named.rows.tolist()],
        )
        return cls(named=named, constraints=constraints, class_names=class_names)

    def places_in(self, sample: Sample) -> Ints:
        return np.searchsorted(sample.keys, self.named.keys)

    def on_rows(self, rows: Ints, n_rows: int) -> Constraints:
        """The same knowledge about distinct rows, given the row of each named document, or -1."""
        usable_classes = set(self.constraints.known[rows >= 0].tolist())
        if lost := [name for number, name in enumerate(self.class_names) if number not in usable_classes]:
            raise InputError(f"No document with the known label {lost[0]!r} has a usable term. Label another one.")
        return self.constraints.merged(rows, n_rows)

    def violations(self, labels: Ints) -> list[Violation]:
        """The broken pairs. A known document without terms counts once, and not against each other one of its class."""
        known = self.constraints.known
        placed = np.where(labels >= 0, known, -1)
        strays: list[Violation] = [
            (int(np.argmax(placed == known[place])), place, "must")
            for place in np.flatnonzero(placed != known).tolist()
        ]
        return replace(self.constraints, known=placed).violations(labels) + strays

    def named_pairs(self, pairs: list[Violation], identify: Callable[[Sample, int], Id]) -> list[tuple[Id, Id, str]]:
        """Violations by the documents' ids or positions."""
        return [(identify(self.named, a), identify(self.named, b), link) for a, b, link in pairs]


def read_constraints(
    n_rows: int, known: Known, must_link: Links, cannot_link: Links, ids: Sequence[str] | None = None
) -> tuple[Constraints | None, list[str]]:
    """The constraints on all rows, or None if there are none, and the name of each known class."""
    classes, names = (None, []) if known is None else _number_classes(known, n_rows)
    must, cannot = _list_pairs(must_link), _list_pairs(cannot_link)
    if not (names or must or cannot):
        return None, []
    return Constraints.build(n_rows, must_link=must, cannot_link=cannot, known=classes, names=ids), names


def known_names(constraints: Constraints, class_names: list[str], labels: Ints) -> dict[int, str]:
    """The known label of each cluster that has one, given the cluster of each of the constraints' rows."""
    pairs = zip(labels.tolist(), constraints.known.tolist(), strict=True)
    return {label: class_names[known] for label, known in pairs if min(label, known) >= 0}


def means_unknown(label: object) -> bool:
    return (tidy := tidy_label(label)) is None or label_key(tidy) == "-1"


def _number_classes(known: Iterable[object], n_rows: int) -> tuple[Ints, list[str]]:
    if isinstance(known, str | Mapping) or not isinstance(known, Iterable) or getattr(known, "ndim", 1) != 1:
        raise InputError("known must be a flat list with one label per row, and None where the label is unknown.")
    labels = [tidy_label(label) for label in known]
    if len(labels) != n_rows:
        raise InputError(f"known has {len(labels)} labels for {n_rows} rows. Give one per row, and None where unknown.")
    counts = Counter(label for label in labels if label is not None and not means_unknown(label))
    names, places = number_labels(list(counts), list(counts.values()))
    place_of = dict(zip(counts, places.tolist(), strict=True))
    return np.array([-1 if label is None else place_of.get(label, -1) for label in labels]), list(map(str, names))


def _list_pairs(links: Links) -> list[Sequence[int]]:
    if links is None:
        return []
    return list(np.asarray(links) if hasattr(links, "shape") else links)  # a data frame iterates over its columns
