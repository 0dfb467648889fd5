"""What the user already knows: must-links, cannot-links and known classes (SAP; Xiao and Yu 2008)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from textclust.affinity.placement import place_groups
from textclust.arrays import Bools, Floats, Ints, cluster_sums
from textclust.errors import InputError

Pairs: TypeAlias = Sequence[Sequence[int]] | Ints
Violation: TypeAlias = tuple[int, int, Literal["must", "cannot"]]

_NO_PAIRS = np.empty((0, 2), np.intp)


@dataclass(frozen=True, eq=False)
class Constraints:
    """Rows that belong together, as groups, and groups that belong apart.

    `groups` is -1 for an unconstrained row. The known classes are groups 0 to `n_known - 1`, in ascending order of
    class. `cannot` holds distinct pairs of groups, lower first, and includes every pair of known classes.
    `must_link`, `cannot_link` and `known` are the knowledge as given, by row.
    """

    groups: Ints
    n_known: int
    cannot: Ints
    must_link: Ints
    cannot_link: Ints
    known: Ints
    names: Sequence[str] | None = None

    @classmethod
    def build(
        cls,
        n_rows: int,
        *,
        must_link: Pairs = (),
        cannot_link: Pairs = (),
        known: Ints | None = None,
        names: Sequence[str] | None = None,
    ) -> "Constraints":
        """Close the must-links into groups, and refuse contradictions. `known` is a class per row, -1 if unknown."""
        must, cannot = _read_pairs(must_link, n_rows, "must_link"), _read_pairs(cannot_link, n_rows, "cannot_link")
        classes = np.full(n_rows, -1, np.int32)
        if known is not None:
            known = np.asarray(known)
            if known.shape != (n_rows,) or known.dtype.kind not in "iu":
                raise InputError(f"known needs one whole number for each of the {n_rows} rows, with -1 for unknown.")
            classes[known >= 0] = np.unique(known[known >= 0], return_inverse=True)[1]
        n_known = int(classes.max(initial=-1)) + 1
        groups = _close(classes, n_known, must, cannot, _NO_PAIRS, names)
        return cls(
            groups=groups,
            n_known=n_known,
            cannot=_lift(groups, cannot, n_known),
            must_link=must,
            cannot_link=cannot,
            known=classes,
            names=names,
        )

    @property
    def n_groups(self) -> int:
        return max(int(self.groups.max(initial=-1)) + 1, self.n_known)

    def merged(self, inverse: Ints, n_distinct: int) -> "Constraints":
        """The same knowledge about distinct rows, where row i is a copy of `inverse[i]`, or left out if that is -1.

        Known classes keep their numbers. For violations by the user's rows, ask the original about `labels[inverse]`.
        """
        rows = np.flatnonzero((self.groups >= 0) & (inverse >= 0))
        copies = _stars(rows, inverse[rows])
        closed = _close(self.known, self.n_known, self.must_link, self.cannot_link, copies, self.names)
        surviving = np.union1d(np.arange(self.n_known), closed[rows])
        closed = np.where(np.isin(closed, surviving), np.searchsorted(surviving, closed), -1)

        groups, known = np.full((2, n_distinct), -1, np.int32)
        groups[inverse[rows]] = closed[rows]
        known[groups < self.n_known] = groups[groups < self.n_known]
        # Without the known classes, whose rows may part on a finer level.
        linked = _close(np.full_like(self.known, -1), 0, self.must_link, _NO_PAIRS, copies, None)
        joined = rows[linked[rows] >= 0]
        must = np.unique(_stars(inverse[joined], linked[joined]), axis=0)
        cannot = _lift(closed, self.cannot_link, self.n_known)
        first = _first_rows(groups, len(surviving))
        cannot_link = first[cannot[cannot[:, 1] >= self.n_known]]
        names = None if self.names is None else [self.names[row] for row in _first_rows(inverse, n_distinct)]
        return Constraints(
            groups=groups,
            n_known=self.n_known,
            cannot=cannot,
            must_link=must,
            cannot_link=cannot_link[(cannot_link >= 0).all(axis=1)],
            known=known,
            names=names,
        )

    def assign(self, scores: Floats) -> Ints:
        """Labels from rows-by-clusters scores (higher is better) that honour the constraints where possible."""
        labels: Ints = scores.argmax(axis=1)
        rows = np.flatnonzero(self.groups >= 0)
        if len(rows):
            totals = cluster_sums(_finite(scores[rows]), self.groups[rows], self.n_groups)
            labels[rows] = place_groups(totals, self.cannot, self.n_known)[self.groups[rows]]
        self._fill_empty_clusters(labels, scores)
        return labels

    def violations(self, labels: Ints) -> list[Violation]:
        """The given pairs that the labels break. A row labelled -1 is in no cluster.

        A known class is read as must-links from its first row, and cannot-links between first rows.
        """
        rows = np.flatnonzero(self.known >= 0)
        first = _first_rows(self.known, self.n_known)
        first = first[first >= 0]
        must = np.concatenate([self.must_link, _stars(rows, self.known[rows])])
        cannot = np.concatenate([self.cannot_link, first[_all_pairs(len(first))]])

        def together(pairs: Ints) -> Bools:
            return np.asarray((labels[pairs[:, 0]] == labels[pairs[:, 1]]) & (labels[pairs[:, 0]] >= 0))

        broken: list[Violation] = [(a, b, "must") for a, b in must[~together(must)].tolist() if a != b]
        broken += [(a, b, "cannot") for a, b in cannot[together(cannot)].tolist()]
        return list(dict.fromkeys(broken))

    def _fill_empty_clusters(self, labels: Ints, scores: Floats) -> None:
        """Give each empty cluster the row or group that loses least by moving, and leaves no cluster empty."""
        n_rows, n_clusters = scores.shape
        empty = np.flatnonzero(np.bincount(labels, minlength=n_clusters) == 0)
        if not len(empty):
            return
        units = np.where(self.groups >= 0, self.groups, self.n_groups + np.arange(n_rows))
        _, first, units = np.unique(units, return_index=True, return_inverse=True)
        for cluster in empty:
            can_leave = np.flatnonzero(np.bincount(labels[first])[labels[first]] > 1)
            if not len(can_leave):
                return
            now, then = _finite(np.stack([scores[np.arange(n_rows), labels], scores[:, cluster]]))
            labels[units == can_leave[np.bincount(units, now - then)[can_leave].argmin()]] = cluster


def _finite(scores: Floats) -> Floats:
    """Scores that can be summed: minus infinity, as from the log of zero, becomes merely very low."""
    finite = np.isfinite(scores)
    return np.where(finite, scores, -1e6 * (1 + float(np.abs(scores[finite]).max(initial=0)))).astype(np.float64)


def _read_pairs(pairs: Pairs, n_rows: int, name: str) -> Ints:
    if not len(pairs):
        return _NO_PAIRS
    malformed = InputError(f"{name} must be a list of pairs of row numbers, such as [(0, 5), (2, 3)].")
    try:
        array = np.asarray(pairs)
    except ValueError:
        raise malformed from None
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu":
        raise malformed
    outside = array[(array < 0) | (array >= n_rows)]
    if len(outside):
        raise InputError(f"{name} names row {outside[0]}, but the rows are numbered 0 to {n_rows - 1}.")
    return array.astype(np.intp)


def _first_rows(labels: Ints, count: int) -> Ints:
    """The first row with each label from 0 to `count - 1`, or -1."""
    present, rows = np.unique(labels, return_index=True)
    first = np.full(count, -1, np.intp)
    first[present[present >= 0]] = rows[present >= 0]
    return first


def _stars(rows: Ints, keys: Ints) -> Ints:
    """Pairs that join each row to the first row with the same key."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    pairs = np.column_stack([rows[first][inverse], rows])
    return np.asarray(pairs[pairs[:, 0] != pairs[:, 1]])


def _all_pairs(count: int) -> Ints:
    return np.column_stack(np.triu_indices(count, 1))


def _lift(groups: Ints, cannot_link: Ints, n_known: int) -> Ints:
    """Cannot-links between rows as distinct pairs of groups, with those between known classes."""
    pairs = np.sort(groups[cannot_link], axis=1)
    pairs = np.unique(pairs[(pairs[:, 0] >= 0) & (pairs[:, 1] >= n_known)], axis=0)
    return np.concatenate([_all_pairs(n_known), pairs]).astype(np.int32)


def _close(known: Ints, n_known: int, must: Ints, cannot: Ints, copies: Ints, names: Sequence[str] | None) -> Ints:
    """Each row's group, after following must-links, copies and known classes."""
    from scipy.sparse import csgraph  # slow to import

    n_rows, labelled = len(known), np.flatnonzero(known >= 0)
    edges = np.concatenate([must, copies, _stars(labelled, known[labelled])]).astype(np.int32)
    graph = sparse.csr_array((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(n_rows, n_rows))
    n_components, component = csgraph.connected_components(graph, directed=False)

    anchors = _stars(labelled, component[labelled])
    clashes = np.concatenate([anchors[known[anchors[:, 0]] != known[anchors[:, 1]]], cannot])
    clashes = clashes[component[clashes[:, 0]] == component[clashes[:, 1]]]
    if len(clashes):
        start, end = clashes[0].tolist()
        previous = csgraph.breadth_first_order(graph, end, directed=False)[1]
        path = [start]
        while path[-1] != end:
            path.append(int(previous[path[-1]]))
        raise InputError(_contradiction(path, known, must, copies, names))

    number = np.full(n_components, -1, np.int32)
    number[component[labelled]] = known[labelled]
    linked = np.unique(component[np.concatenate([must, cannot]).ravel()])
    others = linked[number[linked] < 0]
    number[others] = n_known + np.arange(len(others))
    return np.asarray(number[component])


def _contradiction(path: list[int], known: Ints, must: Ints, copies: Ints, names: Sequence[str] | None) -> str:
    """Why the two ends of a path of joined rows should be apart, and what joins them."""

    def name(row: int) -> str:
        return f"row {row}" if names is None else f"'{names[row]}'"

    def bond(a: int, b: int) -> str:
        for pairs, words in ((copies, "are identical"), (must, "have a must-link")):
            if (np.sort(pairs, axis=1) == sorted((a, b))).all(axis=1).any():
                return f"{name(a)} and {name(b)} {words}"
        return f"{name(a)} and {name(b)} have the same known label"

    if len(path) == 1:
        return f"There is a cannot-link from {name(path[0])} to itself. Remove it."
    start, end = path[0], path[-1]
    differ = min(known[start], known[end]) >= 0 and known[start] != known[end]
    bonds = [bond(a, b) for a, b in pairwise(path[:11])] + ["and so on"] * (len(path) > 11)
    return (
        f"The constraints contradict each other: {name(start)} and {name(end)} have "
        f"{'different known labels' if differ else 'a cannot-link'}, but {'; '.join(bonds)}. "
        "Correct or remove one of these."
    )
