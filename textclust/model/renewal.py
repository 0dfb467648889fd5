"""The topics of a grown model: new ones are added, and old ones are shown by the new documents."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from textclust.arrays import Ints, Matrix, unit_rows
from textclust.features.encoded import Features
from textclust.methods import Outcome
from textclust.model.describing import Identify
from textclust.model.fitted import Model
from textclust.model.growth import Growth
from textclust.model.sample import Sample
from textclust.topics import Topic, TopicTree
from textclust.topics.descriptions import Description, describe_matrix, describe_texts, distinct
from textclust.topics.profiles import profile_clusters


@dataclass(frozen=True, eq=False)
class Renewal:
    """`before` is the model that `growth` grew from the sample's features."""

    before: Model
    growth: Growth
    sample: Sample
    features: Features
    identify: Identify

    def model(self) -> Model:
        """The trees that an undo would bring back are renewed too, so that edits can still be undone."""
        model, stages, sizes = self.growth.model, self.growth.stages, self.before.bins.sizes
        born, k = self._born(), len(self.before.rule.sizes)

        def with_born(tree: TopicTree) -> TopicTree:
            leaves = [topic.cluster for topic in born if topic.level == tree.n_levels]
            return tree.with_topics(born, np.insert(tree.leaves, k, np.array(leaves, np.int32)))

        tree = self._shown(with_born(self._aged(model.tree, sizes)), stages[-1])
        unedited = model.unedited and self._shown(with_born(self._aged(model.unedited, sizes[:k])), stages[0])
        splits, first = [], k
        for split, bins in zip(model.splits, stages[1:], strict=True):
            parts = self._aged(split.parts, sizes[first : first + len(split.parts.leaves)])
            splits.append(replace(split, parts=self._shown(parts, (bins - first - len(self.growth.new_bins)).clip(-1))))
            first += len(parts.leaves)
        return replace(
            model,
            tree=tree.measured(model.bins),
            unedited=unedited,
            splits=tuple(splits),
            next_id=model.next_id + len(born),
        )

    def _born(self) -> list[Topic]:
        """Each new bin is a topic on every level. Those of the main level have the first of the unused ids."""
        tree, descriptions = self.before.tree, self._descriptions()
        levels = list(dict.fromkeys([tree.main_level, *range(1, tree.n_levels + 1)]))
        ids = dict(
            zip(
                levels,
                self.before.next_id + np.arange(len(levels) * len(descriptions)).reshape(len(levels), -1),
                strict=True,
            )
        )
        topics = []
        for level in levels:
            taken = {topic.name for topic in tree.level(level)}
            names = distinct([description.name for description in descriptions], ids[level].tolist(), taken)
            topics += [
                Topic(
                    cluster=int(ids[level][place]),
                    name=name,
                    level=level,
                    parent=int(ids[level - 1][place]) if level > 1 else None,
                    keywords=description.keywords,
                    exemplar=None,
                    typical=[],
                    new=True,
                    share_before=0.0,
                )
                for place, (name, description) in enumerate(zip(names, descriptions, strict=True))
            ]
        return topics

    def _descriptions(self) -> list[Description]:
        """Of the new bins, in contrast to the old ones."""
        if not (n_new := len(self.growth.new_bins)):
            return []
        present, labels = np.unique(self.growth.stages[0], return_inverse=True)
        if (tokenized := self.features.tokenized) is None:
            terms = self.growth.model.encoder.spellings
            return describe_matrix(self.features.rows.counts, terms, labels, len(present))[-n_new:]
        copies = self.sample.weights().round().astype(np.int64)
        return describe_texts(tokenized, self.features.per_document(labels), len(present), copies)[-n_new:]

    def _aged(self, tree: TopicTree, sizes: Ints) -> TopicTree:
        """With the shares that the topics had, from the `sizes` of the tree's bins."""
        total = max(int(sizes[tree.leaves >= 0].sum()), 1)
        return tree.with_topics(
            replace(topic, new=False, share_before=round(int(sizes[tree.bins_of(topic.cluster)].sum()) / total, 6))
            for topic in tree.topics
        )

    def _shown(self, tree: TopicTree, bins: Ints) -> TopicTree:
        """With typical documents from among the new ones, or none: the old ids would name the wrong rows."""
        shown: dict[int, dict[str, Any]] = {}
        for topic_of_row in tree.paths[bins].T:
            rows = self._leaders[topic_of_row[self._leaders] >= 0]
            if not len(rows):
                continue
            ids, labels = np.unique(topic_of_row[rows], return_inverse=True)
            profiles = profile_clusters(self._points[rows], Outcome(labels=labels))
            for topic, typical in zip(ids.tolist(), profiles.typical, strict=True):
                places = self._documents[rows[typical]].tolist()
                names = [self.identify(self.sample, place) for place in places]
                keys = tuple(self.sample.keys[places].tolist())
                shown[topic] = {"exemplar": names[0], "typical": names, "typical_keys": keys}
        nothing: dict[str, Any] = {"exemplar": None, "typical": [], "typical_keys": ()}
        return tree.with_topics(replace(topic, **shown.get(topic.cluster, nothing)) for topic in tree.topics)

    @cached_property
    def _leaders(self) -> Ints:
        return np.unique(self.features.leaders)

    @cached_property
    def _points(self) -> Matrix:
        return unit_rows(self.features.rows.points())

    @cached_property
    def _documents(self) -> Ints:
        """The first document of each row."""
        usable = np.flatnonzero(self.features.usable)
        return usable[np.unique(self.features.row_of[usable], return_index=True)[1]]
