"""The report's size, what it holds, how true its map is, and the processor time that it adds to a run."""

import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from scipy.spatial import KDTree

from benchmarks.common import CORPORA, announced, make_parser, print_section, run_process
from textclust.report import ReportDocuments, read_documents

NEIGHBOURS = 10


def processor_seconds(command: list[object]) -> float:
    before = os.times()
    run_process(command)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def neighbour_agreement(documents: ReportDocuments) -> float:
    """How often a dot's nearest dots have its known topic. Copies count once."""
    dots = np.flatnonzero(~np.isnan(documents.positions[:, 0]))
    positions, first = np.unique(documents.positions[dots], axis=0, return_index=True)
    labels = np.array(documents.labels)[dots[first]]
    return float((labels[KDTree(positions).query(positions, NEIGHBOURS + 1)[1][:, 1:]] == labels[:, None]).mean())


def measure(name: str, n_runs: int, folder: Path) -> list[object]:
    corpus = CORPORA[name]
    command = [sys.executable, "-m", "textclust", "cluster", corpus.path, "-k", corpus.k, "-q", "-o", folder]
    run_process(command)  # so that no timed run compiles
    runs = [(processor_seconds([*command, "--no-report"]), processor_seconds(command)) for _ in range(n_runs)]
    without, added = median(plain for plain, _ in runs), median(whole - plain for plain, whole in runs)
    page = (folder / "report.html").read_bytes()
    documents = read_documents(page.decode())
    total = json.loads((folder / "summary.json").read_bytes())["n_documents"]
    n_cut = int((documents.lengths > [len(text) for text in documents.texts]).sum())
    held = [f"{len(page) / 1e6:.2f}", f"{len(documents.ids):,} of {total:,}", f"{n_cut:,}"]
    return [name, *held, neighbour_agreement(documents), f"{without:.2f}", f"{added:.2f}", f"{added / without:.0%}"]


def main() -> None:
    parser = make_parser("report", __doc__, CORPORA, n_seeds=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(name, options.seeds, Path(folder) / name) for name in announced(options.corpora)]
    note = (
        f"With the true k. Map: the share of a dot's {NEIGHBOURS} nearest dots that have its known topic. Processor "
        f"seconds of the whole command, median of {options.seeds} pair(s) of runs with and without `--no-report`."
    )
    header = ["corpus", "MB", "documents held", "texts cut", "map", "seconds without", "seconds added", "added"]
    print_section("The report", note, header, rows)


if __name__ == "__main__":
    main()
