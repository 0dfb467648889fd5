"""Results, on standard output."""

import re
import shutil
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from textclust.jobs.assignments import Tally
    from textclust.jobs.compare import Comparison

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SCORES = {"nmi": "NMI", "ami": "AMI", "ari": "ARI", "f_measure": "F-measure"}
_WIDEST_CONFUSION = 30


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROLS.sub(" ", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Aligned columns, numbers to the right. Lines are cut to the width of a terminal, and whole in a pipe."""
    cells = [[printable(_cell(value)) for value in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    is_text = [any(isinstance(row[i], str) for row in rows) for i in range(len(header))]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        line = "  ".join(c + gap if text else gap + c for c, gap, text in zip(row, gaps, is_text, strict=True)).rstrip()
        while _width(line) > room > 1:
            line = line[: min(len(line), room + 1) - 2] + "…"
        print(line)


def print_summary(summary: dict[str, Any], folder: Path) -> None:
    clusters = summary["clusters"]
    rows = [[c["cluster"], c["size"], c["name"], ", ".join(c["keywords"][:8])] for c in clusters]
    print_table(["cluster", "size", "name", "keywords"], rows)
    print(f"\n{_documents(summary['n_documents'], summary['n_unassigned'])}; {counted(len(clusters), 'cluster')}.")
    if choice := summary["k_choice"]:
        others = ", ".join(map(str, choice["alternatives"])) or "none"
        print(f"Chose k = {choice['chosen']}. Next best: {others}.")
    if summary["diagnostics"].get("pooled") and "members" not in summary["diagnostics"]:
        print(f"The documents were pooled into {summary['diagnostics']['n_points']:,} points to bound AP's memory.")
    if violations := summary["violations"]:
        first = ", ".join(f"{pair['link']}-link {pair['a']} and {pair['b']}" for pair in violations[:3])
        print(printable(f"{counted(len(violations), 'constraint')} could not be honoured (see the summary): {first}."))
    if "scores" in summary:
        _print_scores(summary["scores"])
    print(printable(f"Wrote {', '.join(summary['files'])} to {folder}"))


def print_prediction(tally: "Tally", path: Path) -> None:
    if scores := tally.scores():
        _print_scores(scores.to_dict())
    documents = _documents(tally.n_documents, tally.n_unassigned, " or no word that the model knows")
    print(printable(f"Wrote {path}: {documents}."))


def print_evaluation(scores: dict[str, Any]) -> None:
    columns = ["topic", "size", "cluster", "precision", "recall", "f1"]
    print_table(columns, [[topic[name] for name in columns] for topic in scores["topics"]])
    confusion = scores["confusion"]
    if len(confusion["clusters"]) <= _WIDEST_CONFUSION:
        print()
        rows = [[str(topic), *counts] for topic, counts in zip(confusion["topics"], confusion["counts"], strict=True)]
        print_table(["topic by cluster", *map(str, confusion["clusters"])], rows)
    else:
        print("\nThe confusion table is too wide to print; --json has it.")
    print(f"\nScored {counted(scores['n_documents'], 'document')}.")
    _print_scores(scores)


def print_comparison(results: Sequence["Comparison"]) -> None:
    print_table(
        ["method", "clusters", "NMI", "spread", "ARI", "accuracy", "ARI between seeds", "seconds"],
        [
            [r.method, round(r.n_clusters), r.nmi, r.nmi_spread, r.ari, r.accuracy, r.seed_agreement, r.seconds]
            for r in results
        ],
    )


def _print_scores(scores: dict[str, Any]) -> None:
    names = ("nmi", "ami", "ari", "accuracy", "purity", "entropy", "f_measure")
    print("Against the known topics:", ", ".join(f"{_SCORES.get(name, name)} {scores[name]:.3f}" for name in names))


def _documents(count: int, n_unassigned: int, reason: str = "") -> str:
    unassigned = f" ({n_unassigned:,} with nothing usable{reason}, in cluster -1)" if n_unassigned else ""
    return counted(count, "document") + unassigned


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
