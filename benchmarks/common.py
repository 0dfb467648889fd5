"""What the benchmarks share: the corpora, timing a whole process, and Markdown tables."""

import gzip
import json
import os
import shlex
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

TEXTCLUST = Path(sysconfig.get_path("scripts")) / "textclust"

# These pin OpenBLAS to slower kernels, which would cost the peers more than textclust.
_BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass(frozen=True)
class Corpus:
    """A labelled corpus and its number of topics."""

    name: str
    k: int
    chinese: bool = False

    @property
    def path(self) -> Path:
        path = corpora_folder() / f"{self.name}.jsonl.gz"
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
