"""The files of known labels and links, which name documents by id."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from textclust.arrays import Ints
from textclust.corpus import Documents, Source, read_labels, read_links
from textclust.corpus.names import listed
from textclust.errors import InputError
from textclust.model import Guidance
from textclust.model.guidance import means_unknown
from textclust.progress import notify
from textclust.scores import label_key


def read_known(path: Path | None) -> tuple[dict[str, str], int]:
    """The label of each id, and the number of rows whose label is -1."""
    if path is None:
        return {}, 0
    ids, topics = read_labels(path)
    if ids is None:
        raise InputError(f"{path} has no ids. Give it the columns id and label.")
    labels: dict[str, str] = {}
    given = [(name.strip(), topic) for name, topic in zip(ids, topics, strict=True) if topic is not None]
    for name, topic in given:
        if not means_unknown(topic) and label_key(labels.setdefault(name, topic)) != label_key(topic):
            raise InputError(f"{path} labels {name!r} both {labels[name]!r} and {topic!r}. Keep one.")
    return labels, sum(means_unknown(topic) for _, topic in given)


def find_guidance(known: Path | None, links: Path | None, source: Source) -> Guidance | None:
    """Fetch the documents that the files name, in a pass of its own."""
    (labels, n_unknown), pairs = read_known(known), [] if links is None else read_links(links)
    if n_unknown:
        notify(f"{known}: the label -1 means unknown, so the {n_unknown:,} rows that have it guide nothing.")
    if not (wanted := {*labels, *(name for pair in pairs for name in pair[:2])}):
        return None
    documents, rows = _fetch(source, wanted)
    names = [name.strip() for name in documents.ids or ()]
    if missing := wanted - set(names):
        raise InputError(f"--known or --links names ids that the input lacks: {listed(map(repr, sorted(missing)))}.")
    if repeated := [repr(name) for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"The input repeats ids that --known or --links names: {listed(repeated)}. Make them unique.")
    place_of = {name: place for place, name in enumerate(names)}
    return Guidance.of(
        documents,
        known=[labels.get(name) for name in names],
        must_link=[(place_of[a], place_of[b]) for a, b, must in pairs if must],
        cannot_link=[(place_of[a], place_of[b]) for a, b, must in pairs if not must],
        rows=rows,
    )


def _fetch(source: Source, wanted: set[str]) -> tuple[Documents, Ints]:
    """The documents with these ids, and their positions."""
    parts, rows, n_rows = [], [], 0
    for batch in source.batches():
        ids = batch.ids or [str(n_rows + row + 1) for row in range(len(batch))]
        found = np.flatnonzero([name.strip() in wanted for name in ids])
        parts.append(replace(batch, ids=ids).take(found))
        rows.append(found + n_rows)
        n_rows += len(batch)
    return Documents.concatenate(parts), np.concatenate(rows)
