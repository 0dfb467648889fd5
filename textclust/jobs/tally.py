"""What the pass over all rows counts. It goes by bins, so it still holds after the topics are regrouped."""

import base64
import json
import zlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textclust.arrays import Ints
from textclust.model import Model
from textclust.scores import Scores, score_counts
from textclust.topics.breakdown import Breakdown, break_down
from textclust.topics.counts import Counts


@dataclass
class Tally:
    sizes: Ints  # rows in each bin
    reasons: Counter[str] = field(default_factory=Counter)  # rows in no bin
    pairs: Counter[tuple[str | None, int]] = field(default_factory=Counter)  # of known topic and bin
    counts: Counts = field(default_factory=Counts)  # for the breakdowns
    skipped: Counter[Any] = field(default_factory=Counter)  # what the readers passed over or mended
    quotes: dict[int, str] = field(default_factory=dict)  # the typical texts, by key
    checksums: tuple[int, int] = (0, 0)  # of the documents and of their ids, in order

    @property
    def n_documents(self) -> int:
        return int(self.sizes.sum()) + self.reasons.total()

    def add(self, other: "Tally") -> None:
        """Count the following rows too. The checksums cannot be added, and stay."""
        self.sizes, self.counts, self.quotes = (
            self.sizes + other.sizes,
            self.counts + other.counts,
            other.quotes | self.quotes,
        )
        self.reasons.update(other.reasons)
        self.pairs.update(other.pairs)
        self.skipped.update(other.skipped)

    def unassigned(self, model: Model) -> dict[str, int]:
        """The rows in cluster -1, by reason."""
        dropped = Counter(dropped=int(self.sizes[model.tree.leaves < 0].sum()))
        return dict(sorted((self.reasons + dropped).items()))

    def scores(self, model: Model, level: int | None = None) -> Scores | None:
        """Against the known topics, if there are any: of the main level, or of this one."""
        clusters = model.tree.paths[:, (level or model.tree.main_level) - 1].tolist()
        pairs = Counter[tuple[str | None, int]]()
        for (topic, place), count in self.pairs.items():
            pairs[topic, clusters[place]] += count
        return score_counts(pairs) if any(topic is not None for topic, _ in pairs) else None

    def breakdowns(self, model: Model) -> list[Breakdown]:
        main_of = dict(enumerate(model.tree.paths[:-1, model.tree.main_level - 1].tolist()))
        return break_down(self.counts, main_of, {topic.cluster: topic.name for topic in model.tree.main})

    def pack(self) -> str:
        """As one string for the summary, from which an edit redoes the results without the inputs."""
        values = {
            "sizes": self.sizes.tolist(),
            "reasons": sorted(self.reasons.items()),
            "pairs": sorted(([topic, place, count] for (topic, place), count in self.pairs.items()), key=str),
            "counts": base64.b64encode(self.counts.to_bytes()).decode(),
            "quotes": sorted(self.quotes.items()),
            "checksums": self.checksums,
        }
        return base64.b64encode(zlib.compress(json.dumps(values).encode())).decode()

    @classmethod
    def unpack(cls, packed: str) -> "Tally":
        values = json.loads(zlib.decompress(base64.b64decode(packed)))
        return cls(
            sizes=np.array(values["sizes"], np.int64),
            reasons=Counter(dict(values["reasons"])),
            pairs=Counter({(topic, place): count for topic, place, count in values["pairs"]}),
            counts=Counts.from_bytes(base64.b64decode(values["counts"])),
            quotes=dict(values["quotes"]),
            checksums=tuple(values["checksums"]),
        )
