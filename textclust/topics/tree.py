"""Topics with permanent ids, in nested levels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.corpus.names import listed
from textclust.errors import InputError
from textclust.topics.bins import Bins
from textclust.topics.linkage import cluster_tree

DocumentId = str | int  # as in the input; from Python, a position


@dataclass(frozen=True, kw_only=True)
class Topic:
    """`cluster` is the id, which no edit or update changes. Level 1 is the coarsest, and has no `parent`."""

    cluster: int
    name: str
    level: int = 1
    parent: int | None = None
    size: int = 0  # rows
    share: float = 0.0  # of the rows that are in any topic
    keywords: list[str]
    exemplar: DocumentId | None  # None after an update that gave the topic no document
    typical: list[DocumentId]
    cohesion: float = 0.0
    agreement: float | None = None  # None for a method without an ensemble
    quality: float | None = None
    new: bool | None = None  # this and the next are set by an update
    share_before: float | None = None
    is_named_by_user: bool = False
    typical_keys: tuple[int, ...] = ()  # hashes, by which the typical texts are found again in the input


@dataclass(frozen=True, eq=False)
class TopicTree:
    """Every topic but those of the finest level has children. `leaves` has the finest topic of each bin, or -1."""

    topics: list[Topic]  # by ascending id
    leaves: Ints
    main_level: int = 1

    @cached_property
    def n_levels(self) -> int:
        return max(topic.level for topic in self.topics)

    @cached_property
    def main(self) -> list[Topic]:
        return self.level(self.main_level)

    @cached_property
    def paths(self) -> Ints:
        """Bins by levels: each bin's topic ids, coarsest first. A last row of -1 serves the bin -1."""
        paths = np.full((len(self.leaves) + 1, self.n_levels), -1, np.int32)
        for place, leaf in enumerate(self.leaves.tolist()):
            if leaf >= 0:
                paths[place] = self.path(leaf)
        return paths

    @cached_property
    def _by_id(self) -> dict[int, Topic]:
        return {topic.cluster: topic for topic in self.topics}

    def __getitem__(self, cluster: int) -> Topic:
        if isinstance(cluster, bool) or not isinstance(cluster, int | np.integer) or cluster not in self._by_id:
            raise InputError(f"There is no topic {cluster!r}. The ids are {listed(map(str, self._by_id), 30)}.")
        return self._by_id[int(cluster)]

    def level(self, level: int) -> list[Topic]:
        return [topic for topic in self.topics if topic.level == level]

    def path(self, cluster: int) -> list[int]:
        """The ids of a topic's ancestors, coarsest first, and its own."""
        parent = self[cluster].parent
        return [cluster] if parent is None else [*self.path(parent), cluster]

    def bins_of(self, cluster: int) -> Ints:
        return np.flatnonzero(self.paths[:-1, self[cluster].level - 1] == cluster)

    def places(self, level: int) -> Ints:
        """For each bin, the position of its topic among those of the level, or -1."""
        ids = self.paths[:-1, level - 1]
        return np.where(ids < 0, -1, np.searchsorted([topic.cluster for topic in self.level(level)], ids))

    def linkage(self, bins: Bins) -> Floats:
        """How the main topics would merge, in scipy's format. Leaf i is `main[i]`."""
        grouped = bins.grouped(self.places(self.main_level), len(self.main))
        return cluster_tree(grouped.kinship(), grouped.n_fitted)

    def measured(self, bins: Bins) -> "TopicTree":
        """With each topic's size, share and cohesion as its bins give them."""
        topics = []
        for level in range(1, self.n_levels + 1):
            grouped = bins.grouped(self.places(level), len(self.level(level)))
            total, cohesion = max(int(grouped.sizes.sum()), 1), grouped.cohesion().round(4).tolist()
            for topic, size, own in zip(self.level(level), grouped.sizes.tolist(), cohesion, strict=True):
                topics.append(replace(topic, size=size, share=round(size / total, 6), cohesion=own))
        return self.with_topics(topics)

    def with_topics(self, changed: Iterable[Topic], leaves: Ints | None = None) -> "TopicTree":
        """With these topics added or replaced, and without those that are left with no bin."""
        by_id = self._by_id | {topic.cluster: topic for topic in changed}
        whole = TopicTree(
            topics=[by_id[cluster] for cluster in sorted(by_id)],
            leaves=self.leaves if leaves is None else leaves,
            main_level=self.main_level,
        )
        alive = set(whole.paths.ravel().tolist())
        return replace(whole, topics=[topic for topic in whole.topics if topic.cluster in alive])
