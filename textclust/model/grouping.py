"""The stage that clusters: near-copies pull once, and a much repeated text may get a cluster of its own."""

from dataclasses import dataclass, replace

import numpy as np

from textclust.affinity import Constraints
from textclust.arrays import Ints
from textclust.features.encoded import Features
from textclust.methods import METHODS, Clustering, Outcome, Rows, Rule, Task, cluster_rows
from textclust.model.settings import Settings

_ENOUGH_FOR_STRAYS = 10  # other rows; with fewer, a new text is better off with the repeated text most like it


@dataclass(frozen=True)
class Grouping:
    """A clustering of `rows`, which are some of the features' rows. Each of those goes with `rows[place_of[row]]`."""

    clustering: Clustering
    rows: Rows
    place_of: Ints
    n_alone: int = 0  # the last of `rows`, each of which is a cluster of its own

    def labels(self, features: Features, outcome: Outcome) -> Ints:
        """The cluster of each document on one level, or -1."""
        return features.per_document(outcome.labels[self.place_of])

    def rule(self, features: Features) -> Rule:
        """A rule for the finest level, which remembers every fitted row."""
        labels = self.clustering.levels[-1].labels
        n_pulling = len(labels) - self.n_alone
        closed = labels[n_pulling:] if n_pulling >= _ENOUGH_FOR_STRAYS else labels[:0]
        return replace(Rule.fit(self.rows, features.rows.keys(), labels), labels=labels[self.place_of], closed=closed)


def group_rows(features: Features, settings: Settings, constraints: Constraints | None, threads: int) -> Grouping:
    leaders, alone = _roles(features, settings, constraints)
    pulling = np.setdiff1d(leaders, alone)
    chosen = np.concatenate([pulling, alone])
    place_of = np.full(len(leaders), -1)
    place_of[chosen] = np.arange(len(chosen))
    place_of = place_of[leaders]
    copies = np.bincount(place_of, features.copies).astype(float)
    rows = features.rows if np.array_equal(chosen, np.arange(len(leaders))) else features.rows.take(chosen)
    counts = settings.counts
    if counts is not None:
        counts = tuple(k - len(alone) for k in counts) if isinstance(counts, tuple) else counts - len(alone)
    task = Task(
        rows=rows.take(slice(len(pulling))) if len(alone) else rows,
        n_clusters=counts,
        constraints=constraints and constraints.merged(np.where(place_of < len(pulling), place_of, -1), len(pulling)),
        n_members=settings.members,
        select=settings.select,
        seed=settings.seed,
        threads=threads,
        copies=copies[: len(pulling)],
        word_columns=features.word_columns,
    )
    clustering = cluster_rows(task, METHODS[settings.method])
    if len(alone):
        # Repeated texts are groups beyond doubt, whatever the rest is like.
        is_mostly_repeats = 2 * copies[len(pulling) :].sum() >= copies.sum()
        structure = "weak" if clustering.structure == "none" else clustering.structure
        levels = [_with_own_clusters(level, len(alone)) for level in clustering.levels]
        clustering = replace(clustering, levels=levels, structure="clear" if is_mostly_repeats else structure)
        if (choice := clustering.choice) is not None:
            reason = f"{choice.reason} Besides these, much repeated texts have clusters of their own: {len(alone)}."
            clustering = replace(clustering, choice=replace(choice, reason=reason))
    return Grouping(clustering=clustering, rows=rows, place_of=place_of, n_alone=len(alone))


def _roles(features: Features, settings: Settings, constraints: Constraints | None) -> tuple[Ints, Ints]:
    """The leader of each row, and the leaders that get a cluster of their own."""
    own, counts = np.arange(len(features.rows)), settings.counts
    is_named = np.zeros(len(own), bool) if constraints is None else constraints.groups >= 0
    leaders = np.where(is_named, own, features.leaders)
    n_free = len(np.unique(leaders[~is_named[leaders]]))
    if counts is not None and n_free + (constraints.n_groups if constraints else 0) < settings.most:
        return own, own[:0]  # so many clusters can only be had by parting near-copies
    alone = features.standalone[~is_named[features.standalone]]
    room = len(np.unique(leaders)) - 1
    if counts is not None:
        fewest = min(counts) if isinstance(counts, tuple) else counts
        room = min(room, fewest // 2, fewest - (constraints.n_known if constraints else 0))
    return leaders, alone[: max(room, 0)]


def _with_own_clusters(level: Outcome, count: int) -> Outcome:
    """The level with `count` more rows, each a cluster on which all members agree."""
    new, members = np.arange(count, dtype=np.int32), level.members
    is_one_text = len(level.labels) == 1  # then all the others were repeated texts, and this is one more
    return replace(
        level,
        labels=np.concatenate([level.labels, level.n_clusters + new]),
        members=None if members is None else np.hstack([members, members.max(axis=1, keepdims=True) + 1 + new]),
        embedding=None if level.embedding is None else np.pad(level.embedding, ((0, count), (0, 0))),
        quality=None if level.quality is None else np.append(np.maximum(level.quality, is_one_text), np.ones(count)),
        strayed=None if level.strayed is None else np.append(level.strayed, np.zeros(count, bool)),
    )
