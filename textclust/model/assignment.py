"""What a model says about documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.features.encoded import Reasons
from textclust.topics import TopicTree


@dataclass(frozen=True)
class Assignment:
    """One entry per document. One in cluster -1 has confidence 0 and a `reason`."""

    cluster: Ints  # the topic's id on the main level
    confidence: Floats
    runner_up: Ints
    novelty: Floats
    reason: Reasons
    levels: Ints  # documents by levels: the topic's id on each, coarsest first
    bin: Ints  # which no rename, merge or drop changes
    misfit: Floats  # what `novelty` is the rank of

    @classmethod
    def concatenate(cls, parts: Sequence["Assignment"]) -> "Assignment":
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])})

    def take(self, places: Ints) -> "Assignment":
        return Assignment(**{name: column[places] for name, column in vars(self).items()})

    def put(self, places: Ints, other: "Assignment") -> None:
        for name, column in vars(self).items():
            column[places] = getattr(other, name)

    def table(self, tree: TopicTree) -> dict[str, Any]:
        """The columns of an assignments file, but for the id: arrays of numbers, and lists of text."""
        names = np.full(tree.paths.max() + 2, None, object)
        names[[topic.cluster for topic in tree.topics]] = [topic.name for topic in tree.topics]
        reasons = np.full(len(self.cluster), None, object)
        reasons[self.cluster < 0] = self.reason[self.cluster < 0]
        return {
            "cluster": self.cluster.astype(np.int32),
            "confidence": self.confidence.round(4),
            "name": names[self.cluster].tolist(),
            "runner_up": self.runner_up.astype(np.int32),
            "novelty": self.novelty.round(3),
            "reason": reasons.tolist(),
            **{
                f"level_{level + 1}": self.levels[:, level].copy()
                for level in range(tree.n_levels * (tree.n_levels > 1))
            },
        }
