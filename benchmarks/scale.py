"""Time, memory and quality as the dump, the sample and k grow. Every run is a whole process with its report.

The small dump is arxiv-large, shuffled. The large one holds it and nine varied copies: each copy of an abstract loses
a random tenth of its words and gains one made-up word of its own, so that all documents are distinct and the
vocabulary keeps growing, as in a real dump. A copy keeps its label. Both dumps are plain JSON Lines.
"""

import argparse
import csv
import gzip
import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, islice
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.common import TEXTCLUST, Corpus, Cost, print_table, run_process

ARXIV = Corpus("arxiv-large", 100)
COPIES = 10
DROPPED_SHARE = 0.1
LARGE_K = (500, 1000)
ESTIMATED_DOCUMENTS = 100_000_000
STREAMED_STAGES = ("reading", "assigning")

_FIRST_DAY = np.datetime64("2024-01-01")  # the dates are made up, to time a breakdown
_LETTERS = str.maketrans("0123456789", "bcdfghjkmp")


@dataclass(frozen=True)
class Dump:
    path: Path
    labels: tuple[str, ...] = field(hash=False)


@dataclass(frozen=True)
class Run:
    cost: Cost
    nmi: float
    timings: dict[str, float] = field(default_factory=dict)
    n_fitted: int | None = None

    @property
    def cells(self) -> list[object]:
        return [f"{self.cost.seconds:.1f}", f"{self.cost.megabytes:.0f}", self.nmi]


Dumps = Callable[[int], Dump]  # by the number of copies
COLUMNS = ["seconds", "peak MB", "NMI"]


def write_dump(records: list[dict[str, str]], copies: int, path: Path) -> Dump:
    """Shuffled, since the crawl is in order of date and field, which would hurt a learner that streams."""
    rng, labels = np.random.default_rng(0), []
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            for row in rng.permutation(len(records)):
                text, label = records[row]["text"], records[row]["label"]
                if copy:
                    words = text.split(" ")
                    own_word = "zq" + str(len(labels)).translate(_LETTERS)
                    text = " ".join([*compress(words, rng.random(len(words)) > DROPPED_SHARE), own_word])
                record = {"id": f"{copy}-{row}", "text": text, "label": label, "date": str(_FIRST_DAY + row % 730)}
                print(json.dumps(record, ensure_ascii=False), file=file)
                labels.append(label)
    return Dump(path, tuple(labels))


@cache
def run_textclust(dump: Dump, k: int, *options: object) -> Run:
    print(f"Running textclust on {len(dump.labels):,} documents: -k", k, *options, file=sys.stderr)
    output = dump.path.with_name("out")
    cost = run_process([TEXTCLUST, "cluster", dump.path, "-k", k, "-o", output, "--quiet", *options])
    with (output / "assignments.csv").open(encoding="utf-8-sig", newline="") as file:
        clusters = [int(row["cluster"]) for row in csv.DictReader(file)]
    summary = json.loads((output / "summary.json").read_bytes())
    return Run(cost, normalized_mutual_info_score(dump.labels, clusters), summary["timings"], summary["n_fitted"])


def run_peer(dump: Dump) -> Run:
    print(f"Running scikit-learn on {len(dump.labels):,} documents", file=sys.stderr)
    output = dump.path.with_name("labels.txt")
    cost = run_process([sys.executable, "-m", "benchmarks.streaming_peer", dump.path, "-k", ARXIV.k, "-o", output])
    return Run(cost, normalized_mutual_info_score(dump.labels, list(map(int, output.read_text().split()))))


def growth(dumps: Dumps) -> None:
    both = dumps(1), dumps(COPIES)
    small, large = runs = [run_textclust(dump, ARXIV.k) for dump in both]
    sizes = [[f"{len(dump.labels):,}", f"{dump.path.stat().st_size / 1e6:.0f}"] for dump in both]
    ratios = [f"{large.cost.seconds / small.cost.seconds:.2f}", f"{large.cost.megabytes / small.cost.megabytes:.2f}"]
    rows = [[*size, *run.cells] for size, run in zip(sizes, runs, strict=True)]
    print_table(["documents", "file MB", *COLUMNS], [*rows, ["ratio", "", *ratios, ""]])


def stages(dumps: Dumps) -> None:
    sizes = len(dumps(1).labels), len(dumps(COPIES).labels)
    runs = [run_textclust(dumps(copies), ARXIV.k) for copies in (1, COPIES)]
    print_stages([f"{size:,} documents" for size in sizes], runs)
    # All but the fit and the report grows with the dump, opening the file and scoring included.
    fixed = sum(seconds for name, seconds in runs[1].timings.items() if name not in STREAMED_STAGES)
    hours = (fixed + (runs[1].cost.seconds - fixed) * ESTIMATED_DOCUMENTS / sizes[1]) / 3600
    print(f"Estimate, not measured: {ESTIMATED_DOCUMENTS:,} such documents would take {hours:.1f} hours here.\n")


def print_stages(titles: list[str], runs: list[Run]) -> None:
    names = dict.fromkeys(name for run in runs for name in run.timings)
    rows = [[name, *(f"{run.timings.get(name, 0):.1f}" for run in runs)] for name in names]
    rest = [f"{run.cost.seconds - sum(run.timings.values()):.1f}" for run in runs]
    print_table(["seconds by stage", *titles], [*rows, ["start-up and the rest", *rest]])


def peer(dumps: Dumps) -> None:
    large = dumps(COPIES)
    runs = {
        "textclust": run_textclust(large, ARXIV.k),
        "textclust --jobs 1": run_textclust(large, ARXIV.k, "--jobs", 1),  # the peer hashes on one core
        "HashingVectorizer and MiniBatchKMeans": run_peer(large),
    }
    ours = runs["textclust"].cost.seconds
    rows = [[name, *run.cells, f"{run.cost.seconds / ours:.2f}"] for name, run in runs.items()]
    print_table([f"{len(large.labels):,} documents", *COLUMNS, "time ratio"], rows)


def sample(dumps: Dumps) -> None:
    small = dumps(1)
    default, whole = run_textclust(small, ARXIV.k), run_textclust(small, ARXIV.k, "--sample", len(small.labels))
    rows = [[name, f"{run.n_fitted:,}", *run.cells] for name, run in (("default", default), ("all", whole))]
    print_table(["sample", "fitted", *COLUMNS], [*rows, ["NMI lost", "", "", "", whole.nmi - default.nmi]])


def large_k(dumps: Dumps) -> None:
    runs = {k: run_textclust(dumps(1), k) for k in (ARXIV.k, *LARGE_K)}
    print_table(["k", *COLUMNS], [[k, *run.cells] for k, run in runs.items()])
    print_stages([f"k = {k}" for k in runs], list(runs.values()))


def edits(dumps: Dumps) -> None:
    large = dumps(COPIES)
    seconds = {"cluster": run_textclust(large, ARXIV.k).cost.seconds}
    seconds["cluster --by date"] = run_textclust(large, ARXIV.k, "--by", "date").cost.seconds
    for edit in (["--rename", "0=Mine"], ["--merge", "1,2"]):
        seconds[f"edit {edit[0]}"] = run_process([TEXTCLUST, "edit", large.path.with_name("out"), *edit]).seconds
    rows = [[name, f"{taken:.1f}", f"{taken / seconds['cluster']:.2f}"] for name, taken in seconds.items()]
    print_table([f"{len(large.labels):,} documents", "seconds", "against the run"], rows)


PARTS = {"growth": growth, "stages": stages, "peer": peer, "sample": sample, "large-k": large_k, "edits": edits}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=[*PARTS], help="default: all; they share runs")
    parser.add_argument("--limit", type=int, metavar="N", help="a trial on the first N abstracts only")
    options = parser.parse_args()
    least = max(LARGE_K) if "large-k" in options.parts else ARXIV.k
    if options.limit is not None and options.limit < least:
        parser.error(f"--limit must be at least {least} for these parts")
    with gzip.open(ARXIV.path) as lines:
        records = [json.loads(line) for line in islice(lines, options.limit)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        dumps = cache(lambda copies: write_dump(records, copies, folder / f"{copies}.jsonl"))
        # Compiles the kernels and warms the libraries, also those for documents beyond the sample.
        excerpt = write_dump(records[:1000], 3, folder / "warm-up.jsonl")
        run_textclust(excerpt, ARXIV.k, "--sample", 2000)
        if "peer" in options.parts:
            run_peer(excerpt)
        print(f"k = {ARXIV.k} unless stated, seed 0, one run each. NMI is scikit-learn's, over all documents.\n")
        for part in options.parts:
            PARTS[part](dumps)


if __name__ == "__main__":
    main()
