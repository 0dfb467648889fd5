"""Time each reader on arxiv-large, and reading's share of a whole run: python -m benchmarks.readers"""

import argparse
import bz2
import gzip
import lzma
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.common import TEXTCLUST, Corpus, print_table, run_process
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-runs", action="store_true", help="time the readers only")
    with_runs = not parser.parse_args().no_runs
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
