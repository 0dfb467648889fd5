"""Scoring one file of assignments against another of known topics."""

from pathlib import Path
from typing import Any

from textclust.corpus import ReadOptions, join_labels, read_labels
from textclust.corpus.columns import ROW_NUMBERS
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
    known = read_labels(truth, options.encoding, "label", options.id_field, options.label_field)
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


def _level_column(predicted: str, level: int) -> str | None:
    levels = (read_summary(Path(predicted)) or {}).get("levels")
    if levels:
        check_whole("The level", level, 1, len(levels))
    return None if levels and len(levels) == 1 else f"level_{level}"
