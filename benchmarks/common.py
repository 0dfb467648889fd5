"""What the benchmarks share: the corpora, options, timing, and Markdown tables.

The timed peers import this, so it uses the standard library alone.
"""

import argparse
import gzip
import json
import os
import shlex
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

TEXTCLUST = Path(sysconfig.get_path("scripts")) / "textclust"
Result = TypeVar("Result")

# These pin OpenBLAS to slower kernels, which would cost the peers more than textclust.
_BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass(frozen=True)
class Corpus:
    """A labelled corpus and its number of topics."""

    name: str
    k: int
    chinese: bool = False
    matrix_file: str | None = None

    @property
    def path(self) -> Path:
        path = corpora_folder() / (self.matrix_file or f"{self.name}.jsonl.gz")
        if not path.is_file():
            raise SystemExit(f"{path} is missing. Add it, or name the other corpora with --corpora.")
        return path


CORPORA = {
    corpus.name: corpus
    for corpus in (
        Corpus("20ng", 20),
        Corpus("bbc", 5),
        Corpus("reuters-r8", 8),
        Corpus("agnews-test", 4),
        Corpus("stackoverflow", 20),
        Corpus("tweet", 89),
        Corpus("banking77", 77),
        Corpus("thucnews-titles", 10, chinese=True),
        Corpus("csldcp", 67, chinese=True),
        Corpus("cnews-1k", 10, chinese=True),
        Corpus("fudan20-3k", 20, chinese=True),
        Corpus("shopping10", 10, chinese=True),
    )
}
MATRICES = {
    **{
        name: Corpus(name, k, matrix_file=f"matrices/{name}.mtx.gz")
        for name, k in (("tr11", 9), ("tr31", 7), ("hitech", 6), ("classic", 4))
    },
    "re0": Corpus("re0", 13, matrix_file="matrices/re0.mat"),
}


def make_parser(name: str, description: str, corpora: Iterable[str], n_seeds: int) -> argparse.ArgumentParser:
    """A parser with --corpora and --seeds."""
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{name}", description=description)
    parser.add_argument("--corpora", nargs="+", choices=[*corpora], default=[*corpora], help="default: all")
    parser.add_argument("--seeds", type=_at_least_one, default=n_seeds, help=f"runs to average (default: {n_seeds})")
    return parser


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("must be a whole number, at least 1")
    return int(text)


def announced(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        print(f"Running {name}", file=sys.stderr, flush=True)
        yield name


def timed(work: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    """What the call returns, and its wall seconds."""
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def corpora_folder() -> Path:
    folder = os.environ.get("TEXTCLUST_CORPORA")
    if not folder:
        raise SystemExit("Set TEXTCLUST_CORPORA to the folder that holds the public corpora.")
    return Path(folder).resolve()


def read_field(path: Path, field: str) -> list[str]:
    """One field (id, text or label) of every document in a gzipped JSON Lines file."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)[field] for line in lines]


@dataclass(frozen=True)
class Cost:
    """Wall time, and the peak resident memory of the largest process; that of worker processes is not added up."""

    seconds: float
    megabytes: float


def run_process(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Cost:
    """Run a command to its end, with any further environment variables. A failure ends the benchmark."""
    words = [str(word) for word in command]
    inherited = {name: value for name, value in os.environ.items() if name not in _BLAS_OVERRIDES}
    # Linux counts a parent's memory towards its child's peak, so a small process in between does the measuring.
    done = subprocess.run(
        [sys.executable, "-I", "-S", __file__, *words],
        env={**inherited, **(environment or {})},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise SystemExit(f"{shlex.join(words)} failed:\n{done.stderr}")
    return Cost(*json.loads(done.stdout))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table and a blank line. Floats get three decimals; format them first for any other form."""
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in [header, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |")
    print(flush=True)


def print_figures(title: str, note: str, columns: Sequence[str], figures: Mapping[str, Sequence[float]]) -> None:
    """Print a section with a row for each corpus, and their means: the text corpora apart from the matrices."""
    rows = []
    for kind, is_matrix in (("texts", False), ("matrices", True)):
        group = {name: values for name, values in figures.items() if (name in MATRICES) == is_matrix}
        rows += [[name, *values] for name, values in group.items()]
        if len(group) > 1:
            means = [sum(column) / len(group) for column in zip(*group.values(), strict=True)]
            rows.append([f"**mean of {len(group)} {kind}**", *means])
    print_section(title, note, ["corpus", *columns], rows)


def print_section(title: str, note: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        print(f"### {title}\n\n{note}\n")
        print_table(header, rows)


def _measure(command: list[str]) -> int:
    import resource

    start = time.perf_counter()
    status = subprocess.call(command, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    peak_bytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([seconds, peak_bytes / 1e6]))
    return status


if __name__ == "__main__":
    sys.exit(_measure(sys.argv[1:]))
