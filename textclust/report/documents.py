"""The documents that a report shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.report.style import Summary


@dataclass(frozen=True)
class ReportDocuments:
    """One entry for each row of the input that the page may hold."""

    ids: list[str]
    texts: list[str]
    clusters: Ints  # the id of the topic at the finest level, or -1
    confidence: Floats
    runner_up: Ints
    positions: Floats  # NaN for a document that has no dot
    labels: list[str | None] | None = None  # known topics
    thumbnails: list[str] | None = None  # JPEG data URIs
    reasons: list[str | None] | None = None  # why the cluster is -1
    rows: Ints | None = None  # in the assignments file, from 0
    lengths: Ints | None = None  # in characters, before any cut
    columns: dict[str, list[str | None]] = field(default_factory=dict)  # other columns of the input

    def take(self, index: Ints) -> "ReportDocuments":
        """Only these entries."""
        places = index.tolist()

        def part(values: Any) -> Any:
            if isinstance(values, dict):
                return {name: part(column) for name, column in values.items()}
            if isinstance(values, list):
                return [values[place] for place in places]
            return None if values is None else values[index]

        return ReportDocuments(**{name: part(values) for name, values in vars(self).items()})

    def moved(self, targets: Mapping[int, int]) -> "ReportDocuments":
        """After a merge or a drop: `targets` gives a topic's new id, or -1. Topics that it does not name stay."""
        clusters, runner_up = _mapped(self.clusters, targets), _mapped(self.runner_up, targets)
        reasons = list(self.reasons or [None] * len(self.ids))
        for place in np.flatnonzero((clusters < 0) & (self.clusters >= 0)).tolist():
            reasons[place] = "dropped"
        return replace(self, clusters=clusters, runner_up=runner_up, reasons=reasons)


def levels_of(summary: Summary) -> list[dict[str, Any]]:
    """The levels, coarsest first. A summary that lists none has its clusters as the only one."""
    return summary.get("levels") or [{"level": 1, "main": True, "clusters": summary["clusters"]}]


def memberships(summary: Summary, finest: Ints) -> list[Ints]:
    """For each level, coarsest first, the topic of each document."""
    found = [finest]
    for level in levels_of(summary)[:0:-1]:
        found.insert(0, _mapped(found[0], {topic["cluster"]: topic["parent"] for topic in level["clusters"]}))
    return found


def featured(summary: Summary, documents: ReportDocuments, as_shown: Callable[[str], str]) -> dict[int, list[int]]:
    """For each topic, the entries of its exemplar and its typical documents. Ids may repeat; the first counts."""
    entries = {}
    for level, topics in zip(levels_of(summary), memberships(summary, documents.clusters), strict=True):
        names = {t["cluster"]: [as_shown(str(n)) for n in (t["exemplar"], *t["typical"])] for t in level["clusters"]}
        wanted = set(chain(*names.values()))
        first = {
            (topics[i], name): i for i, name in [pair for pair in enumerate(documents.ids) if pair[1] in wanted][::-1]
        }
        for topic, own in names.items():
            entries[topic] = [first[topic, name] for name in dict.fromkeys(own) if (topic, name) in first]
    return entries


def _mapped(ids: Ints, targets: Mapping[int, int]) -> Ints:
    distinct, places = np.unique(ids, return_inverse=True)
    return np.array([targets.get(topic, topic) for topic in distinct.tolist()], np.int64)[places]
