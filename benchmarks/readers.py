"""Time the readers.

python -m benchmarks.readers                  tables on arxiv-large, and reading's share of a whole run
python -m benchmarks.readers --dumps FOLDER   dumps at 100 MB and 1 GB, each against a bare loop over its library
"""

import argparse
import bz2
import gzip
import lzma
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.bare_loops import BARE_LOOPS
from benchmarks.common import TEXTCLUST, Corpus, announced, print_table, run_process
from benchmarks.dump_files import FILES, dump_file
from textclust.corpus import open_source

FOLDER_FILES = 20_000
WHOLE_RUNS = ("CSV", "JSON Lines", "Parquet")


def write_formats(frame: pl.DataFrame, folder: Path) -> Iterator[tuple[str, Path]]:
    """Write the corpus in one format after another."""
    lines = frame.with_columns(pl.col("text").str.replace_all(r"\s+", " "))
    writers = {
        "CSV": ("a.csv", frame.write_csv),
        "JSON Lines": ("a.jsonl", frame.write_ndjson),
        "Parquet": ("a.parquet", frame.write_parquet),
        "TSV": ("a.tsv", lambda path: frame.write_csv(path, separator="\t")),
        "CSV, UTF-16": ("wide.csv", lambda path: path.write_text(frame.write_csv(), "utf-16", newline="")),
        "JSON array": ("a.json", frame.write_json),
        "xlsx": ("a.xlsx", frame.write_excel),
        "lines": ("a.txt", lambda path: path.write_text("\n".join(lines["text"]), "utf-8")),
        "label, tab, text": (
            "tagged.txt",
            lambda path: path.write_text("\n".join(lines["label"] + "\t" + lines["text"]), "utf-8"),
        ),
    }
    for name, (file, write) in writers.items():
        write(folder / file)
        yield name, folder / file
    for suffix, compress in (("gz", gzip.compress), ("bz2", bz2.compress), ("xz", _quick_xz)):
        path = folder / f"a.jsonl.{suffix}"
        path.write_bytes(compress((folder / "a.jsonl").read_bytes()))
        yield f"JSON Lines, {suffix}", path
    for number, (text, label) in enumerate(frame.select("text", "label").head(FOLDER_FILES).rows()):
        (folder / "files" / label).mkdir(parents=True, exist_ok=True)
        (folder / "files" / label / f"{number}.txt").write_text(text, "utf-8")
    yield "folder", folder / "files"
    for name, form in (("folder, zip", "zip"), ("folder, tar.gz", "gztar")):
        yield name, Path(shutil.make_archive(str(folder / "packed"), form, folder / "files"))


def _quick_xz(data: bytes) -> bytes:
    return lzma.compress(data, preset=1)


def time_reading(path: Path) -> tuple[int, float, float, float]:
    """The number of documents, and the seconds for opening and for each of two passes."""
    times = [time.perf_counter()]
    with open_source([path]) as source:
        for _ in range(2):
            times.append(time.perf_counter())
            n_documents = sum(map(len, source.batches()))
    times.append(time.perf_counter())
    return n_documents, times[1] - times[0], times[2] - times[1], times[3] - times[2]


def measure_dump(loop: str, name: str, path: str, result: str) -> None:
    """Save the number of documents, and the CPU seconds for opening the file and one pass."""
    start = time.process_time()
    if loop == "bare":
        n_documents = sum(1 for _ in BARE_LOOPS[name](Path(path)))
    else:
        with open_source([path]) as source:
            n_documents = sum(map(len, source.batches()))
    Path(result).write_text(f"{n_documents} {time.process_time() - start}")


def compare_dumps(names: list[str], sizes: list[int], folder: Path) -> None:
    """Each reading has a process of its own, so that its peak memory is its own."""
    rows, result = [], folder / f"result-{os.getpid()}.txt"
    program = "import sys; from benchmarks.readers import measure_dump; measure_dump(*sys.argv[1:])"
    for name in announced(names):
        for size in sizes:
            path, counts, seconds, peaks = dump_file(name, size, folder), set(), [], []
            for loop in ("textclust", "bare"):
                peaks.append(run_process([sys.executable, "-c", program, loop, name, path, result]).megabytes)
                count, spent = result.read_text().split()
                result.unlink()
                counts.add(int(count))
                seconds.append(float(spent))
            if len(counts) > 1:
                raise SystemExit(f"textclust and the bare loop disagree on the documents in {path}: {counts}")
            speeds = [f"{size / spent:.0f}" for spent in seconds]
            rows.append([name, size, *speeds, f"{seconds[1] / seconds[0]:.0%}", *(f"{peak:.0f}" for peak in peaks)])
    print_table(["dump", "MB", "MB a CPU second", "bare loop", "share of its speed", "peak MB", "bare loop"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--no-runs", action="store_true", help="time the readers of tables only")
    parser.add_argument("--dumps", type=Path, metavar="FOLDER", help="where the generated dumps are kept")
    parser.add_argument("--formats", nargs="+", choices=FILES, default=FILES, help="default: all")
    parser.add_argument("--megabytes", nargs="+", type=int, default=[100, 1000], help="default: 100 1000")
    arguments = parser.parse_args()
    if arguments.dumps:
        compare_dumps(arguments.formats, arguments.megabytes, arguments.dumps)
    else:
        time_tables(with_runs=not arguments.no_runs)


def time_tables(with_runs: bool) -> None:
    frame = pl.read_ndjson(Corpus("arxiv-large", 107).path)
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if with_runs:  # compile first, so that no timed run pays for it
            frame.head(2000).write_csv(folder / "warm.csv")
            run_process([TEXTCLUST, "cluster", folder / "warm.csv", "-k", 10, "-o", folder / "out", "--quiet"])
        for name, path in write_formats(frame, folder):
            n_documents, opening, first, second = time_reading(path)
            whole = ["", ""]
            if with_runs and name in WHOLE_RUNS:
                seconds = run_process([TEXTCLUST, "cluster", path, "-k", 100, "-o", folder / "out", "--quiet"]).seconds
                whole = [f"{seconds:.1f}", f"{(opening + first + second) / seconds:.1%}"]
            rows.append([name, f"{n_documents:,}", f"{opening:.2f}", f"{(first + second) / 2:.2f}", *whole])
    print_table(["format", "documents", "opening, s", "one pass, s", "whole run, s", "opening and two passes"], rows)


if __name__ == "__main__":
    main()
