"""Quality, time and memory of textclust and its peers, each run as a whole process with the true k.

The scores come from scikit-learn and scipy, so that textclust does not mark its own work.
"""

import argparse
import csv
import gzip
import sys
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import combinations, islice
from pathlib import Path
from statistics import fmean, geometric_mean, median

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.common import CORPORA, TEXTCLUST, Corpus, Cost, print_table, read_field, run_process
from benchmarks.peers import CHINESE_ONLY, PEERS

OURS = "textclust"
WARM_UP_DOCUMENTS = 2500  # of short titles, fewer leave LSA under 100 terms


@dataclass(frozen=True)
class Run:
    labels: list[int]
    cost: Cost


@dataclass(frozen=True)
class Result:
    """One tool on one corpus: scores and seconds are means over its runs, memory is their peak."""

    nmi: float
    accuracy: float
    seconds: float
    megabytes: float
    seed_ari: float | None


def run_textclust(corpus: Corpus, seed: int, folder: Path, environment: dict[str, str] | None = None) -> Run:
    command = [TEXTCLUST, "cluster", corpus.path, "-k", corpus.k, "-o", folder / "out", "--seed", seed, "--quiet"]
    cost = run_process(command, environment)
    with (folder / "out" / "assignments.csv").open(encoding="utf-8-sig", newline="") as file:
        clusters = {row["id"]: int(row["cluster"]) for row in csv.DictReader(file)}
    return Run([clusters[id_] for id_ in read_field(corpus.path, "id")], cost)


def run_peer(peer: str, corpus: Corpus, file: Path, folder: Path) -> Run:
    command = [sys.executable, "-m", "benchmarks.peers", peer, file, "-k", corpus.k, "-o", folder / "labels.txt"]
    cost = run_process([*command, "--chinese"] if corpus.chinese else command)
    return Run([int(label) for label in (folder / "labels.txt").read_text().split()], cost)


def peers_for(corpus: Corpus, peers: list[str]) -> list[str]:
    return [peer for peer in peers if corpus.chinese or peer not in CHINESE_ONLY]


def warm_up_peers(corpora: list[Corpus], peers: list[str], folder: Path) -> None:
    """Run each peer on an excerpt in each language, so that no timed run reads cold libraries or builds a cache."""
    excerpt = folder / "excerpt.jsonl.gz"
    for corpus in {corpus.chinese: corpus for corpus in reversed(corpora)}.values():
        with gzip.open(corpus.path) as lines:
            excerpt.write_bytes(gzip.compress(b"".join(islice(lines, WARM_UP_DOCUMENTS))))
        for peer in peers_for(corpus, peers):
            run_peer(peer, corpus, excerpt, folder)


def accuracy(truth: list[str], labels: list[int]) -> float:
    """Under the best one-to-one matching; unassigned documents are wrong."""
    table = contingency_matrix(truth, labels)[:, np.unique(labels) != -1]
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / len(truth))


def summarise(truth: list[str], runs: list[Run]) -> Result:
    agreements = [adjusted_rand_score(a.labels, b.labels) for a, b in combinations(runs, 2)]
    return Result(
        nmi=fmean(normalized_mutual_info_score(truth, run.labels) for run in runs),
        accuracy=fmean(accuracy(truth, run.labels) for run in runs),
        seconds=fmean(run.cost.seconds for run in runs),
        megabytes=max(run.cost.megabytes for run in runs),
        seed_ari=fmean(agreements) if agreements else None,
    )


def measure(corpus: Corpus, peers: list[str], n_seeds: int, folder: Path) -> dict[str, Result]:
    print(f"Running {corpus.name}", file=sys.stderr)
    truth = read_field(corpus.path, "label")
    run_textclust(corpus, 0, folder)  # warm-up: compiles whatever this corpus needs
    results = {OURS: summarise(truth, [run_textclust(corpus, seed, folder) for seed in range(n_seeds)])}
    for peer in peers_for(corpus, peers):
        results[peer] = summarise(truth, [run_peer(peer, corpus, corpus.path, folder)])
    return results


def table_row(tool: str, corpora: list[dict[str, Result]]) -> list[object]:
    """The tool's figures on one corpus, or their means over several."""
    results = [by_tool[tool] for by_tool in corpora]
    agreements = [result.seed_ari for result in results if result.seed_ari is not None]
    return [
        tool,
        fmean(result.nmi for result in results),
        fmean(result.accuracy for result in results),
        f"{fmean(result.seconds for result in results):.2f}",
        f"{geometric_mean(by_tool[tool].seconds / by_tool[OURS].seconds for by_tool in corpora):.2f}",
        f"{max(result.megabytes for result in results):.0f}",
        fmean(agreements) if agreements else "",
    ]


def print_results(results: dict[str, dict[str, Result]], n_seeds: int) -> None:
    columns = ["tool", "NMI", "accuracy", "seconds", "ratio", "peak MB", "ARI between seeds"]
    print(f"textclust: mean of {n_seeds} seed(s). Peers: one run. Ratio: the tool's seconds over textclust's.")
    print("Peak MB: the largest single process.\n")
    rows = [[name, *table_row(tool, [by_tool])] for name, by_tool in results.items() for tool in by_tool]
    print_table(["corpus", *columns], rows)
    print("Means over the corpora that each tool ran on (ratio: geometric mean; memory: maximum).\n")
    tools = dict.fromkeys(tool for by_tool in results.values() for tool in by_tool)
    covered = {tool: [by_tool for by_tool in results.values() if tool in by_tool] for tool in tools}
    print_table(["corpora", *columns], [[len(ran), *table_row(tool, ran)] for tool, ran in covered.items()])


def print_start_up(corpus: Corpus, folder: Path) -> None:
    help_seconds = median(run_process([TEXTCLUST, "--help"]).seconds for _ in range(5))
    empty_cache = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
    first, second = (run_textclust(corpus, 0, folder, empty_cache).cost.seconds for _ in range(2))
    rows = [
        ["`textclust --help`, median of 5", f"{help_seconds:.2f}"],
        [f"one-time compilation: first run on {corpus.name} minus the second", f"{first - second:.1f}"],
    ]
    print_table(["start-up", "seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.headline", description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=[*CORPORA], help="default: all")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=[*PEERS], help="default: all; may be empty")
    parser.add_argument("--seeds", type=int, default=3, help="timed runs of textclust on each corpus (default: 3)")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    if "sib" in options.peers and not find_spec("sib"):
        parser.error("the sib peer needs: pip install '.[bench]'")
    corpora = [CORPORA[name] for name in options.corpora]
    for corpus in corpora:
        read_field(corpus.path, "label")  # a missing or broken file should not end the run when it is nearly done
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        warm_up_peers(corpora, options.peers, folder)
        results = {corpus.name: measure(corpus, options.peers, options.seeds, folder) for corpus in corpora}
        print_results(results, options.seeds)
        print_start_up(corpora[0], folder)


if __name__ == "__main__":
    main()
