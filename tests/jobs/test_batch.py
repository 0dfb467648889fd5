import csv
import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from textclust.corpus import ReadOptions
from textclust.errors import InputError
from textclust.features.analyzer import Analyzer
from textclust.jobs import batch
from textclust.jobs.batch import run_batch
from textclust.jobs.cluster import ClusterJob, run_cluster
from textclust.jobs.dumps import claim_folders, find_dumps
from textclust.model import Settings

LINES = (Path(__file__).parents[2] / "corpora/english.jsonl").read_bytes().splitlines(keepends=True)
WHOLE = b"".join(LINES)
IDS = [json.loads(line)["id"] for line in LINES]
COMMAND = [sys.executable, "-m", "textclust", "batch"]


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content=WHOLE):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    return name


def job_for(*inputs):
    return ClusterJob(inputs, Path("out"), Settings(3), report=False)


def statuses(job):
    return [outcome.status for outcome in run_batch(job, 1)]


def table(folder="out"):
    with Path(folder, "batch.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_folder_equals_a_run_of_its_own():
    inputs = write("a.jsonl", b"".join(LINES[:70])), write("b.jsonl.gz", gzip.compress(b"".join(LINES[20:])))
    run_batch(job_for(*inputs), 1)
    for name, row, size in zip(inputs, table(), (70, len(LINES) - 20), strict=True):
        summary = run_cluster(replace(job_for(name), output=Path("alone")), 1)
        assert Path("out", name[0], "assignments.csv").read_bytes() == Path("alone/assignments.csv").read_bytes()
        assert (row["dump"], row["status"], row["documents"], row["clusters"]) == (name, "done", str(size), "3")
        assert float(row["nmi"]) == pytest.approx(summary["scores"]["nmi"], abs=1e-4)


def test_a_bad_dump_stops_no_other_and_sets_the_exit_status():
    inputs = [write("=bad.jsonl", LINES[0] + b'{"text": "cut'), "missing.csv", write("good.jsonl")]
    done = subprocess.run([*COMMAND, *inputs, "-k", "3", "-o", "out", "-q"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "=bad.jsonl, line 2" in done.stdout
    assert done.stderr.startswith("Error: 2 of 3 dumps failed")
    assert [row["status"] for row in table()] == ["failed", "failed", "done"]
    assert all(table()[0][column].startswith("'=bad") for column in ("dump", "folder", "error"))
    assert Path("out/good/report.html").is_file()


def test_an_unforeseen_error_stops_no_other_dump(monkeypatch):
    def cluster_source(job, source, jobs, real=batch.cluster_source):
        if job.inputs == ["a.jsonl"]:
            raise MemoryError("too large")
        return real(job, source, jobs)

    monkeypatch.setattr(batch, "cluster_source", cluster_source)
    assert statuses(job_for(write("a.jsonl"), write("b.jsonl"))) == ["failed", "done"]
    assert table()[0]["error"] == "MemoryError: too large"


def test_content_decides_what_is_redone_not_the_time_of_the_file():
    job = job_for(write("a.jsonl"), write("b.jsonl"))
    assert statuses(job) == ["done", "done"]
    untouched, before = Path("out/a/assignments.csv").stat().st_mtime_ns, Path("b.jsonl").stat()
    os.utime("a.jsonl", (1, 1))
    write("b.jsonl", b"".join(reversed(LINES)))
    os.utime("b.jsonl", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert statuses(job) == ["unchanged", "done"]
    assert Path("out/a/assignments.csv").stat().st_mtime_ns == untouched


@pytest.mark.parametrize(
    "change",
    [
        {"settings": Settings(4)},
        {"settings": Settings(3, seed=1)},
        {"settings": Settings(3, analyzer=Analyzer(stop_words=("team",)))},
        {"read_options": ReadOptions(carry=("label",))},
        {"form": "jsonl"},
    ],
)
def test_other_settings_redo_a_dump(change):
    job = job_for(write("a.jsonl"))
    changed = replace(job, **change)
    assert [statuses(job), statuses(changed), statuses(changed)] == [["done"], ["done"], ["unchanged"]]


@pytest.mark.parametrize(
    ("option", "content", "more"),
    [
        ("known", f"id,label\n{IDS[0]},x\n", f"{IDS[1]},y\n"),
        ("links", f"a,b,link\n{IDS[0]},{IDS[1]},must\n", f"{IDS[2]},{IDS[3]},cannot\n"),
    ],
)
def test_an_edited_side_file_redoes_a_dump(option, content, more):
    job = replace(job_for(write("a.jsonl")), **{option: Path(write("side.csv", content.encode()))})
    assert [statuses(job), statuses(job)] == [["done"], ["unchanged"]]
    write("side.csv", (content + more).encode())
    assert statuses(job) == ["done"]


def test_the_labels_beside_a_matrix_are_part_of_its_content():
    rows = "".join(f"{row} {1 + row % 4} {row}\n{row} 5 1\n" for row in range(1, 13))
    job = job_for(write("m.mtx", f"%%MatrixMarket matrix coordinate real general\n12 5 24\n{rows}".encode()))
    write("m.labels", b"a\nb\n" * 6)
    assert [statuses(job), statuses(job)] == [["done"], ["unchanged"]]
    write("m.labels", b"a\nb\nc\n" * 4)
    assert statuses(job) == ["done"]


def test_a_folder_of_documents_may_hold_the_output_and_is_redone_after_a_rename():
    for number, line in enumerate(LINES[:30]):
        write(f"docs/{number % 2}/{number}.txt", json.loads(line)["text"].encode())
    job = replace(job_for("docs"), output=Path("docs/out"), report=True)
    assert [statuses(job), statuses(job)] == [["done"], ["unchanged"]]
    Path("docs/0/0.txt").rename("docs/0/00.txt")
    assert statuses(job) == ["done"]
    assert table("docs/out")[0]["documents"] == "30"


def test_missing_or_foreign_results_are_redone():
    job = job_for(write("a.jsonl"), write("b.jsonl"))
    run_batch(job, 1)
    Path("out/a/model.npz").unlink()
    run_cluster(ClusterJob(["b.jsonl"], Path("out/b"), Settings(5), report=False), 1)
    assert statuses(job) == ["done", "done"]
    assert [row["clusters"] for row in table()] == ["3", "3"]


@pytest.mark.parametrize(
    ("files", "dumps"),
    [
        ("a.csv b.jsonl.gz c.tar.gz m.mtx m.labels README.md .x.csv", "d/a.csv d/b.jsonl.gz d/c.tar.gz d/m.mtx"),
        ("jan/0.parquet jan/1.parquet feb/0.parquet", "d/feb d/jan"),
        ("a.csv b.zip c/1.txt c/2.txt c/3.txt", "d/a.csv d/b.zip d/c"),
        ("a.csv out/batch.csv out/a/assignments.csv", "d/a.csv"),
        ("index.csv sport/1.txt art/2.txt", "d"),
        ("1.txt 2.html index.csv", "d"),
    ],
)
def test_what_a_folder_stands_for(files, dumps):
    for name in files.split():
        write(f"d/{name}", b"")
    assert find_dumps(["d", "./d/"], Path("d/out")) == [Path(name) for name in dumps.split()]


def test_names_are_distinct_whatever_the_order():
    paths = ["jan/news.csv", "feb/news.csv", "x/feb/News.csv", "a.csv", "a.jsonl.gz", "v1.2.tar.gz", "batch.csv.csv"]
    dumps = [Path(path) for path in paths]
    names = claim_folders(dumps, Path("out"))
    assert claim_folders(dumps[::-1], Path("other"))[::-1] == names
    assert len({name.lower() for name in [*names, "batch.csv"]}) == len(paths) + 1
    assert [names[0], *names[3:6]] == ["jan-news", "a-csv", "a-jsonl-gz", "v1.2"]


def test_a_dump_keeps_its_folder_and_takes_no_other():
    write("out/notes/mine.txt")
    assert claim_folders([Path("jan/news.csv"), Path("notes.csv")], Path("out")) == ["news", "notes-csv"]
    assert claim_folders([Path("feb/news.csv")], Path("out")) == ["news-csv"]
    assert claim_folders([Path("feb/news.csv"), Path("jan/news.csv").absolute()], Path("out")) == ["news-csv", "news"]


def test_the_output_is_never_an_input():
    with pytest.raises(InputError, match="both an input and the output"):
        run_batch(job_for(write("a.jsonl"), "out"), 1)
    with pytest.raises(InputError, match="would be overwritten"):
        run_batch(job_for(write("out/batch.csv", b"text\nmine\n")), 1)
    with pytest.raises(InputError, match="standard input"):
        run_batch(job_for("-"), 1)
    assert statuses(job_for("a.jsonl")) == ["done"]
    assert statuses(job_for("a.jsonl", "out", "out/a", "out/batch.csv")) == ["unchanged"]


def results(folder):
    """Every file's name, with the content of those that hold no timings."""
    paths = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*")}
    return {name: path.read_bytes() if name.endswith(".csv") else None for name, path in paths.items()}


@pytest.mark.parametrize(
    ("sent", "status", "options"),
    [(signal.SIGKILL, -9, []), (signal.SIGINT, 130, []), (signal.SIGINT, 130, ["--scheduler", "local", "--jobs", "1"])],
    ids=["SIGKILL", "Ctrl-C", "Ctrl-C on Dask"],
)
def test_the_rerun_after_an_interruption_equals_an_uninterrupted_run(sent, status, options):
    for number in range(4):
        write(f"dumps/{number}.jsonl", b"".join(LINES[number:]) * (100 if number == 1 else 1))
    run_batch(job_for("dumps"), 1)
    shutil.move("out", "uninterrupted")
    command = [*COMMAND, "dumps", "-k", "3", "-o", "out", "--no-report", "-q"]
    with subprocess.Popen(
        command + options,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as process:
        while not any(Path("out/1").glob(".summary.json*")):
            assert process.poll() is None
            time.sleep(0.002)
        os.killpg(process.pid, sent)  # as a terminal does
        assert process.communicate(timeout=60)[1].strip() == b""
    assert process.returncode == status
    statuses_left = [row["status"] for row in table()]
    assert statuses_left[1] == "pending"
    rerun = subprocess.run(command, capture_output=True, text=True, check=True)
    if not options:  # Dask takes the dumps in any order
        assert statuses_left[-1] == "pending"
        assert "unchanged" in rerun.stdout.splitlines()[1]
    assert results("out") == results("uninterrupted")
