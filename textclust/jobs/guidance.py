"""Known labels and links: from files that name ids to constraints on documents."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textclust.affinity import Constraints
from textclust.corpus import Source, read_labels, read_links
from textclust.corpus.names import listed
from textclust.errors import InputError
from textclust.model import Guidance, Sample
from textclust.model.sample import take


@dataclass(frozen=True)
class Knowledge:
    """Labels and links by id. A link is True for "must"."""

    labels: dict[str, str]
    links: list[tuple[str, str, bool]]

    @classmethod
    def read(cls, known: Path | None, links: Path | None) -> "Knowledge":
        labels: dict[str, str] = {}
        if known is not None:
            ids, topics = read_labels(known)
            if ids is None:
                raise InputError(f"{known} has no ids. Give it the columns id and label.")
            for name, topic in zip(ids, topics, strict=True):
                if topic not in (None, "-1") and labels.setdefault(name.strip(), topic) != topic:
                    raise InputError(f"{known} labels {name!r} both {labels[name.strip()]!r} and {topic!r}. Keep one.")
        return cls(labels, [] if links is None else read_links(links))

    def find_in(self, source: Source) -> Guidance | None:
        """Fetch the documents that are named, in a pass of its own."""
        wanted = {*self.labels, *(name for link in self.links for name in link[:2])}
        if not wanted:
            return None
        documents = _fetch(source, wanted)
        names = [documents.name(row).strip() for row in range(len(documents.keys))]
        if missing := wanted - set(names):
            raise InputError(
                f"--known or --links names ids that the input lacks: {listed(map(repr, sorted(missing)))}."
            )
        if repeated := [repr(name) for name, count in Counter(names).items() if count > 1]:
            raise InputError(
                f"The input repeats ids that --known or --links names: {listed(repeated)}. Make them unique."
            )
        row_of = {name: row for row, name in enumerate(names)}
        class_names = sorted(set(self.labels.values()))
        class_of = {name: number for number, name in enumerate(class_names)}
        constraints = Constraints.build(
            len(names),
            must_link=[(row_of[a], row_of[b]) for a, b, must in self.links if must],
            cannot_link=[(row_of[a], row_of[b]) for a, b, must in self.links if not must],
            known=np.array([class_of[self.labels[name]] if name in self.labels else -1 for name in names]),
            names=names,
        )
        return Guidance(documents, constraints, class_names)


def _fetch(source: Source, wanted: set[str]) -> Sample:
    parts, n_rows = [], 0
    for batch in source.batches():
        ids = batch.ids or [str(n_rows + row + 1) for row in range(len(batch))]
        rows = np.flatnonzero([name.strip() in wanted for name in ids])
        found = Sample.of(take(batch.content, rows), [ids[row] for row in rows])
        parts.append(Sample(found.keys, found.documents, rows + n_rows, found.tags, 0))
        n_rows += len(batch)
    return Sample.concatenate(parts, n_rows)
