"""Scoring one file of assignments against another of known topics."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from textclust.corpus import ReadOptions, join_labels, read_labels
from textclust.corpus.columns import ROW_NUMBERS
from textclust.corpus.labels import Labelling
from textclust.corpus.names import listed
from textclust.errors import check_whole
from textclust.jobs.folder import earlier_results, read_summary
from textclust.progress import notify
from textclust.scores import evaluate


def run_evaluate(predicted: str, truth: str, options: ReadOptions, level: int | None = None) -> dict[str, Any]:
    """The scores as plain values, with the number of ids that only one side has."""
    assignments = next(iter(earlier_results(Path(predicted))), predicted)
    column = None if level is None else _level_column(predicted, level)
    found = read_labels(assignments, prefer="cluster", label_field=column)
    known: Labelling = read_labels(truth, options.encoding, "label", options.id_field, options.label_field)
    if (read_summary(Path(predicted)) or {}).get("settings", {}).get("unit", "document") != "document":
        known = _for_passages(known, found[0] or [])
    joined = join_labels(found, known)
    if known[0] not in (None, found[0]) and ROW_NUMBERS in str((read_summary(Path(predicted)) or {}).get("notices")):
        notify(f"In {predicted}, {ROW_NUMBERS}. If those of {truth} are not, run `cluster` again with --id-field.")
    for ids, side, other in ((joined.missing, predicted, truth), (joined.extra, truth, predicted)):
        if ids:
            notify(f"Left out {len(ids):,} id{'s' * (len(ids) > 1)} of {side} that {other} lacks: {listed(ids)}")
    if joined.n_unlabelled:
        notify(f"Left out {joined.n_unlabelled:,} document{'s' * (joined.n_unlabelled > 1)} with a blank label.")
    clusters = joined.predicted
    numbered = all(
        name.removeprefix("-").isdecimal() and len(name) < 10 and str(int(name)) == name for name in clusters
    )
    scores = evaluate(joined.truth, map(int, clusters) if numbered else clusters).to_dict()
    return scores | {
        "n_unlabelled": joined.n_unlabelled,
        "n_missing": len(joined.missing),
        "n_extra": len(joined.extra),
    }


def _for_passages(truth: Labelling, passages: list[str]) -> Labelling:
    """Each passage has its document's topic, unless the truth is one of passages itself."""
    ids, labels = truth[0] or [str(row + 1) for row in range(len(truth[1]))], truth[1]
    if not set(ids).isdisjoint(passages):
        return truth
    owned = defaultdict[str, list[str]](list)
    for passage in passages:
        owned[passage.rpartition("#")[0]].append(passage)
    pairs = [(own, label) for name, label in zip(ids, labels, strict=True) for own in owned.get(name, [name])]
    return [own for own, _ in pairs], [label for _, label in pairs]


def _level_column(predicted: str, level: int) -> str | None:
    levels = (read_summary(Path(predicted)) or {}).get("levels")
    if levels:
        check_whole("The level", level, 1, len(levels))
    return None if levels and len(levels) == 1 else f"level_{level}"
