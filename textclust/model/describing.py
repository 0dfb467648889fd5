"""The stage that turns clusters into topics: ids, parents, names and typical documents."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeAlias

import numpy as np

from textclust.arrays import Ints, Matrix, unit_rows
from textclust.features.encoded import Features
from textclust.methods import Outcome
from textclust.methods.clustering import number_by_size
from textclust.model.grouping import Grouping
from textclust.model.sample import Sample
from textclust.parallel import run_all
from textclust.topics import Bins, Topic, TopicTree
from textclust.topics.descriptions import Description, describe_matrix, describe_texts, distinct, mixed
from textclust.topics.profiles import Profiles, profile_clusters
from textclust.topics.tree import DocumentId

Identify: TypeAlias = Callable[[Sample, int], DocumentId]

_UNDIVIDED = "All documents"  # where there are no topics, keywords would pass for one


@dataclass(frozen=True)
class Describer:
    """Describes a grouping of a sample's features. `terms` name the columns, and `identify` the documents."""

    sample: Sample
    features: Features
    grouping: Grouping
    terms: list[str]
    identify: Identify

    def topics(self, first_id: int, known_names: Mapping[int, str], threads: int) -> tuple[TopicTree, Bins]:
        """The tree and its bins, which are the finest clusters. `known_names` are by cluster of the main level."""
        levels, main = self.grouping.clustering.levels, self.grouping.clustering.main
        points, ids = unit_rows(self.grouping.rows.points()), self._ids(first_id)
        parents = [None, *(_parents(levels[at], levels[at + 1]) for at in range(len(levels) - 1))]
        steps: list[Callable[[], Any]] = [
            partial(self._describe_levels, parents, ids, known_names),
            *(partial(profile_clusters, points, level) for level in levels),
        ]
        described, *profiles = run_all(lambda step: step(), steps, threads)
        topics: list[Topic] = []
        for at, (level, above) in enumerate(zip(levels, parents, strict=True)):
            for cluster, description in enumerate(described[at]):
                topics.append(
                    Topic(
                        cluster=int(ids[at][cluster]),
                        name=description.name,
                        is_named_by_user=at == main and cluster in known_names,
                        level=at + 1,
                        parent=None if above is None else int(ids[at - 1][above[cluster]]),
                        keywords=description.keywords,
                        quality=None if level.quality is None else round(float(level.quality[cluster]), 4),
                        **self._profile(profiles[at], cluster),
                    )
                )
        bins = self._bins(points)
        tree = TopicTree(topics=sorted(topics, key=lambda topic: topic.cluster), leaves=ids[-1], main_level=main + 1)
        return tree.measured(bins), bins

    @cached_property
    def _documents(self) -> Ints:
        """For each clustered row, the first document that has that very row."""
        usable = np.flatnonzero(self.features.usable)
        rows = self.features.row_of[usable]
        leaders_first = np.argsort(self.features.leaders[rows] != rows, kind="stable")
        return usable[leaders_first][np.unique(self.grouping.place_of[rows[leaders_first]], return_index=True)[1]]

    def _ids(self, first_id: int) -> list[Ints]:
        """Each level's ids. The main level has the first ones, from the cluster with the most distinct documents."""
        clustering, features = self.grouping.clustering, self.features
        weights = np.bincount(self.grouping.place_of[features.row_of[features.usable]])
        ids = {}
        for at in dict.fromkeys([clustering.main, *range(len(clustering.levels))]):
            labels = clustering.levels[at].labels
            ids[at] = np.empty(labels.max() + 1, np.int32)
            ids[at][labels] = first_id + number_by_size(labels, weights)
            first_id += len(ids[at])
        return [ids[at] for at in sorted(ids)]

    def _describe_levels(
        self, parents: list[Ints | None], ids: list[Ints], known_names: Mapping[int, str]
    ) -> list[list[Description]]:
        """Coarsest first, since a topic is named apart from those above it. An only child is its parent again."""
        clustering = self.grouping.clustering
        described: list[list[Description]] = []
        heirs = [_only_children(above) for above in parents]
        givens = _given_names(clustering.levels[clustering.main], known_names, heirs[1 : clustering.main + 1])
        for at, level in enumerate(clustering.levels):
            given = givens[at] if at < len(givens) else {}
            found = self._describe(level, parents[at], [above.name for coarser in described for above in coarser])
            for cluster, parent in heirs[at].items():
                found[cluster] = described[-1][parent]
            wanted = [given.get(cluster, description.name) for cluster, description in enumerate(found)]
            if clustering.structure == "none" and level.n_clusters == 1 and not given:
                wanted = [_UNDIVIDED]
            names = self._distinct(wanted, ids[at], {*given, *heirs[at]})
            described.append([replace(own, name=name) for own, name in zip(found, names, strict=True)])
        return described

    def _describe(self, level: Outcome, parents: Ints | None, taken: list[str]) -> list[Description]:
        tokenized, counts = self.features.tokenized, self.grouping.rows.counts
        if tokenized is not None:
            labels, copies = self.grouping.labels(self.features, level), self.sample.weights().round().astype(np.int64)
            return describe_texts(tokenized, labels, level.n_clusters, copies, parents, taken)
        if counts is not None:
            return describe_matrix(counts, self.terms, level.labels, level.n_clusters, parents, taken)
        return [Description(name="", keywords=[])] * level.n_clusters

    @staticmethod
    def _distinct(wanted: list[str], ids: Ints, settled: set[int]) -> list[str]:
        """The user's own labels and inherited names, and then the largest clusters, have the first right to a name."""
        order = sorted(range(len(wanted)), key=lambda cluster: (cluster not in settled, ids[cluster]))
        names = dict(zip(order, distinct([wanted[cluster] for cluster in order], ids[order].tolist()), strict=True))
        return [names[cluster] for cluster in range(len(wanted))]

    def _profile(self, profiles: Profiles, cluster: int) -> dict[str, Any]:
        typical = self._documents[profiles.typical[cluster]].tolist()
        return {
            "exemplar": self.identify(self.sample, int(self._documents[profiles.exemplars[cluster]])),
            "typical": [self.identify(self.sample, place) for place in typical],
            "typical_keys": tuple(self.sample.keys[typical].tolist()),
            "agreement": None if profiles.agreement is None else round(float(profiles.agreement[cluster]), 4),
        }

    def _bins(self, points: Matrix) -> Bins:
        labels = self.grouping.clustering.levels[-1].labels
        sizes = np.bincount(labels[self.grouping.place_of], self.features.copies).round().astype(np.int64)
        return Bins.of(points, labels, sizes)


def _given_names(main: Outcome, known_names: Mapping[int, str], heirs: list[dict[int, int]]) -> list[dict[int, str]]:
    """For each level down to the main one, the labels of the user's. One passes up from an only child."""
    strayed = np.zeros(main.n_clusters, bool) if main.strayed is None else main.strayed
    givens = [{cluster: mixed(name) if strayed[cluster] else name for cluster, name in known_names.items()}]
    for parent_of in reversed(heirs):
        givens.insert(0, {parent_of[cluster]: name for cluster, name in givens[0].items() if cluster in parent_of})
    return givens


def _only_children(parents: Ints | None) -> dict[int, int]:
    """The parent of each cluster that has no sibling."""
    if parents is None:
        return {}
    return {int(cluster): int(parents[cluster]) for cluster in np.flatnonzero(np.bincount(parents)[parents] == 1)}


def _parents(coarse: Outcome, fine: Outcome) -> Ints:
    parents = np.empty(fine.n_clusters, np.int32)
    parents[fine.labels] = coarse.labels
    return parents
