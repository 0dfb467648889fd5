import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

KILLED_WHILE_WRITING = """
import os, signal, textclust.cli, textclust.jobs.results
textclust.jobs.results.write_model = lambda model, path, folder: os.kill(os.getpid(), signal.SIGKILL)
textclust.cli.main()
"""


@pytest.fixture
def folder(terminal, english):
    for record in english[:30]:
        terminal.write(f"docs/{record['label']}/{record['id']}.txt", [[record["text"]]])
    return "docs"


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_run_leaves_the_earlier_result(terminal, news):
    terminal.cluster(news, "-k", 3)
    before = terminal.files("out")
    command = [sys.executable, "-c", KILLED_WHILE_WRITING, "cluster", news, "-k", "5", "-o", "out"]
    assert subprocess.run(command, capture_output=True).returncode == -9
    assert {path: data for path, data in terminal.files("out").items() if path.parts[1][0] != "."} == before
    terminal.cluster(news, "-k", 5)
    assert terminal.files("out").keys() == before.keys()


@pytest.mark.parametrize("form", ["csv", "parquet"])
@pytest.mark.parametrize("step", ["numpy.savez", "pathlib.Path.write_text", "os.fsync"])
def test_a_full_disk_leaves_the_earlier_result(terminal, news, monkeypatch, step, form):
    def fail(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    terminal.cluster(news, "-k", 3)
    before = terminal.files("out")
    monkeypatch.setattr(step, fail)
    assert "No space" in terminal.refused("cluster", news, "-k", 5, "-o", "out", "--format", form)
    assert terminal.files("out") == before


def test_a_rerun_drops_its_outdated_files_and_no_others(terminal, news):
    foreign = [terminal.write(f"out/{name}", [["mine"]]) for name in ("notes.txt", "assignments.parquet", ".hidden")]
    terminal.ok("cluster", news, "-k", 3, "-o", "out")
    terminal.ok("cluster", news, "-k", 3, "-o", "out", "--format", "jsonl", "--no-report")
    own = ["out/assignments.jsonl", "out/clusters.csv", "out/model.npz", "out/summary.json"]
    assert terminal.files("out").keys() == set(map(Path, foreign + own))
    assert {Path(path).read_text() for path in foreign} == {"mine\n"}


def test_an_input_is_never_overwritten(terminal, news, english):
    path = terminal.write("data/assignments.csv", [("id", "text"), *((r["id"], r["text"]) for r in english)])
    terminal.cluster(news, "-k", 3)
    Path("link.csv").symlink_to(path)
    before = terminal.files(".")
    for command in (
        ["cluster", path, "-o", "data"],
        ["cluster", "link.csv", "-o", "data"],
        ["cluster", "data", "-o", "data"],
        ["cluster", news, "-o", "out", "--known", "out/assignments.csv"],
        ["cluster", news, "-o", "data", "--stop-words", path],
        ["predict", "out", path, "-o", path],
        ["predict", "out", path, "-o", "link.csv"],
        ["predict", "out", "data", "-o", path],
        ["predict", "out", news, "-o", "out/model.npz", "--format", "csv"],
    ):
        assert "is an input" in terminal.refused(*command)
    assert "too long" in terminal.refused("cluster", news, "-o", "out", "--known", "x" * 300)
    assert terminal.files(".") == before


@pytest.mark.parametrize("output", ["docs", "docs/results"])
def test_results_inside_the_input_folder_are_no_documents(terminal, folder, output):
    expected = terminal.cluster(folder, "-k", 3)
    for _ in range(2):
        terminal.ok("cluster", folder, "-k", 3, "-o", output)
        assert terminal.clusters(f"{output}/assignments.csv") == expected
    terminal.ok("predict", output, folder, "-o", "again.csv")
    assert terminal.clusters("again.csv") == expected


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_predictions_inside_the_input_folder_are_no_documents(terminal, english, form):
    terminal.cluster(terminal.write("dumps/a.jsonl", english), "-k", 3)
    for _ in range(2):
        assert "120 documents" in terminal.ok("predict", "out", "dumps", "-o", f"dumps/new.{form}").out


def test_a_link_to_the_output_stays_a_link(terminal, news):
    expected = terminal.cluster(news, "-k", 3)
    Path("latest.csv").symlink_to(terminal.write("store/old.csv", [["old"]]))
    terminal.ok("predict", "out", news, "-o", "latest.csv")
    assert Path("latest.csv").is_symlink()
    assert terminal.clusters("store/old.csv") == expected


def test_a_folder_in_the_way_is_left_alone(terminal, news):
    terminal.write("out/model.npz/notes.txt", [["mine"]])
    before = terminal.files("out")
    assert "not a plain file" in terminal.refused("cluster", news, "-o", "out")
    assert terminal.files("out") == before


@pytest.mark.parametrize("name", ["assignments.csv", "model.npz", "report.html", "summary.json"])
def test_a_foreign_file_with_the_name_of_a_result_is_kept(terminal, news, name):
    terminal.write(f"out/{name}", [["mine"]])
    before = terminal.files("out")
    assert name in terminal.refused("cluster", news, "-o", "out")
    assert terminal.files("out") == before


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_a_run_that_stopped_before_its_summary_is_replaced(terminal, news, form):
    terminal.ok("cluster", news, "-k", 3, "-o", "out", "--format", form)
    Path("out/summary.json").unlink()
    assert set(terminal.cluster(news, "-k", 2).values()) == {0, 1}


def test_predict_and_cluster_keep_each_others_files(terminal, news):
    terminal.ok("cluster", news, "-k", 3, "-o", "out")
    terminal.ok("predict", "out", news, "-o", "out/assignments.jsonl")
    before = terminal.files("out")
    for name in ("assignments.csv", "report.html", "summary.json"):
        assert "is a result" in terminal.refused("predict", "out", news, "-o", f"out/{name}", "--format", "csv")
    assert "not from an earlier run" in terminal.refused("cluster", news, "-o", "out", "--format", "jsonl")
    assert terminal.files("out") == before


def test_the_results_of_another_run_are_no_documents(terminal, folder):
    terminal.ok("cluster", folder, "-k", 3, "-o", "docs/first")
    for given in (folder, shutil.make_archive("docs", "zip", folder)):
        result = terminal.ok("cluster", given, "-k", 3, "-o", "out")
        assert "skipped 5 (results of textclust)" in result.err
        assert len(terminal.rows()) == 30


@pytest.mark.parametrize("output", ["mine.txt", "mine.txt/out"])
def test_a_file_in_place_of_the_output_folder(terminal, news, output):
    terminal.write("mine.txt", [["mine"]])
    assert "mine.txt is a file, not a folder" in terminal.refused("cluster", news, "-o", output)
