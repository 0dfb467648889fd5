import json
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from textclust import InputError, TextClusterer
from textclust.report import read_documents


@pytest.fixture
def fitted(terminal, english):
    """A result folder with a report and a breakdown, and the cluster of each id."""
    rows = [[r["id"], r["text"], r["label"], "=north" if n % 3 else "south"] for n, r in enumerate(english)]
    terminal.write("news.csv", [["id", "text", "label", "region"], *rows, ["blank", "", "", "south"]])
    terminal.ok("cluster", "news.csv", "-k", 6, "-o", "out", "--by", "region", "--carry", "region")
    return terminal.clusters()


def check_files_agree(terminal):
    """Every file tells of the same topics, and the model predicts them."""
    rows, summary = terminal.rows(), terminal.summary()
    sizes = Counter((int(row["cluster"]), row["name"]) for row in rows if row["cluster"] != "-1")
    assert {(topic["cluster"], topic["name"]): topic["size"] for topic in summary["clusters"]} == sizes
    main = str(summary["clusters"][0]["level"])
    topics = [row for row in terminal.rows("out/clusters.csv") if row["level"] == main]
    assert {(int(row["cluster"]), row["name"]): int(row["size"]) for row in topics} == sizes
    assert all(row["quote_1"] for row in topics)
    if "breakdown.csv" in summary["files"]:
        cells = {(row["value"], row["cluster"]): int(row["count"]) for row in terminal.rows("out/breakdown.csv")}
        assert cells == Counter((row["region"], row["cluster"]) for row in rows)
    shown, finest = read_documents(Path("out/report.html").read_text()), f"level_{len(summary['levels'])}"
    leaves = {row["id"]: int(row.get(finest, row["cluster"])) for row in rows}
    assert shown.clusters.tolist() == [leaves[name] for name in shown.ids]
    terminal.ok("predict", "out", summary["inputs"][0], "-o", "again.csv")
    same = [name for name in rows[0] if name in ("id", "cluster", "name", "reason") or name.startswith("level_")]
    assert [[row[name] for name in same] for row in terminal.rows("again.csv")] == [
        [row[n] for n in same] for row in rows
    ]
    assert json.loads(terminal.ok("evaluate", "out", summary["inputs"][0], "--json").out)["nmi"] == pytest.approx(
        summary["scores"]["nmi"]
    )


def test_edits_change_only_the_topics_that_they_name(terminal, fitted):
    names = {topic["cluster"]: topic["name"] for topic in terminal.summary()["clusters"]}
    Path("news.csv").rename("elsewhere.csv")  # none of these needs the documents
    terminal.ok("edit", "out", "--merge", "4,1", "--rename", "4=A=B", "--drop", 2)
    Path("elsewhere.csv").rename("news.csv")
    assert terminal.clusters() == {name: {1: 4, 2: -1}.get(cluster, cluster) for name, cluster in fitted.items()}
    assert {t["cluster"]: t["name"] for t in terminal.summary()["clusters"]} == {4: "A=B"} | {
        n: names[n] for n in (0, 3, 5)
    }
    assert terminal.summary()["unassigned"] == {"blank": 1, "dropped": list(fitted.values()).count(2)}
    check_files_agree(terminal)


def test_a_split_takes_unused_ids_even_after_an_undo(terminal, fitted):
    for new_ids in ({6, 7}, {8, 9}):
        terminal.ok("edit", "out", "--split", "1=2")
        found = terminal.clusters()
        assert {found[name] for name in fitted if fitted[name] == 1} == new_ids
        assert all(found[name] == cluster for name, cluster in fitted.items() if cluster != 1)
        check_files_agree(terminal)
        terminal.ok("edit", "out", "--undo")


def test_undo_restores_every_table(terminal, fitted):
    tables = {name: Path("out", name).read_bytes() for name in ("assignments.csv", "clusters.csv", "breakdown.csv")}
    terminal.ok("edit", "out", "--merge", "0,1", "--split", "2=3", "--rename", "0=Both", "--drop", 3)
    assert [edit["edit"] for edit in json.loads(Path("out/edits.json").read_text())["edits"]] == [
        "merge",
        "split",
        "rename",
        "drop",
    ]
    check_files_agree(terminal)
    terminal.ok("edit", "out", *["--undo"] * 4)
    assert {name: Path("out", name).read_bytes() for name in tables} == tables
    assert not Path("out/edits.json").exists()
    assert "no edit to undo" in terminal.refused("edit", "out", "--undo")


def test_the_log_replays_on_the_same_fit_and_on_no_other(terminal, fitted):
    before = terminal.files("out")
    terminal.ok("edit", "out", "--merge", "0,1", "--split", "2=2", "-o", "copy")
    assert terminal.files("out") == before
    for _ in range(2):  # the second time, all of it is done already
        terminal.ok("edit", "out", "--edits", "copy/edits.json")
        assert terminal.clusters() == terminal.clusters("copy/assignments.csv")
    terminal.ok("cluster", "news.csv", "-k", 5, "-o", "other", "--no-report")
    assert "another model" in terminal.refused("edit", "other", "--edits", "copy/edits.json")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rename", "0=Fine", "--drop", 17], "no topic 17"),
        (["--merge", "1"], "at least two"),
        (["--merge", "1,x"], "--merge takes"),
        (["--rename", "1= "], "blank"),
        (["--split", "1=500"], "cannot be split"),
        (["--level", 2], "only one level"),
        (["--drop", "0,1,2,3,4,5"], "only one that is left"),
        (["--edits", "news.csv"], "no file of edits"),
    ],
)
def test_a_refused_edit_changes_nothing(terminal, fitted, arguments, cause):
    before = terminal.files("out")
    assert cause in terminal.refused("edit", "out", *arguments)
    assert terminal.files("out") == before


@pytest.mark.parametrize(("old", "new"), [(" the ", " a "), ("en-001", "en-999")])
def test_an_edit_that_needs_the_documents_refuses_changed_ones(terminal, fitted, old, new):
    before = terminal.files("out")
    Path("news.csv").write_text(Path("news.csv").read_text().replace(old, new, 1))
    assert "changed" in terminal.refused("edit", "out", "--split", "0=2")
    assert terminal.files("out") == before


def test_the_inputs_are_found_from_any_folder(terminal, fitted, monkeypatch, tmp_path):
    monkeypatch.chdir("out")
    terminal.ok("edit", ".", "--split", "0=2")
    monkeypatch.chdir(tmp_path)
    check_files_agree(terminal)


def test_a_rerun_never_loses_edits(terminal, news):
    terminal.ok("batch", news, "-k", 6, "-o", "all", "--no-report")
    terminal.ok("edit", "all/news", "--rename", "0=Mine")
    before = terminal.files("all/news")
    assert "edited" in terminal.refused("cluster", news, "-k", 6, "-o", "all/news")
    assert "edited" in terminal.run("batch", news, "-k", 6, "-o", "all", "--no-report").out
    assert terminal.files("all/news") == before


def test_edits_on_levels_keep_them_nested(terminal, news):
    terminal.ok("cluster", news, "-k", "3,6,12", "-o", "out")
    coarse, middle, fine = ([t["cluster"] for t in level["clusters"]] for level in terminal.summary()["levels"])
    assert (fine, sorted(coarse + middle)) == (list(range(12)), list(range(12, 21)))
    assert "one level" in terminal.refused("edit", "out", "--merge", f"{coarse[0]},0")
    parents = {t["cluster"]: t["parent"] for t in terminal.summary()["levels"][1]["clusters"]}
    a, b = middle[0], next(other for other in middle if parents[other] != parents[middle[0]])
    for edit in (["--level", 2], ["--merge", f"{a},{b}"], ["--split", f"{a}=3"], ["--drop", parents[a]], ["--undo"]):
        terminal.ok("edit", "out", *edit)
        check_files_agree(terminal)
        parent_of = {t["cluster"]: t["parent"] for level in terminal.summary()["levels"] for t in level["clusters"]}
        for row in (row for row in terminal.rows() if row["cluster"] != "-1"):
            assert [parent_of[int(row[f"level_{n}"])] for n in (2, 3)] == [int(row["level_1"]), int(row["level_2"])]
            assert row["cluster"] == row["level_2"]
    assert [parent_of[part] for part in (21, 22, 23)] == [parents[a]] * 3


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet", "xlsx"])
def test_an_edit_keeps_every_other_cell(terminal, english, form):
    awkward = ["=1+1", "'=x", "007", "", 'a "b",\nc', "-5", "12345678901234567890"]
    terminal.write("in.jsonl", [record | {"@note": awkward[n % 7]} for n, record in enumerate(english)])
    terminal.ok("cluster", "in.jsonl", "-k", 6, "-o", "out", "--format", form, "--carry", "*", "--no-report")
    path = Path(f"out/assignments.{form}")
    read = {
        "csv": lambda: pl.read_csv(path, infer_schema=False),
        "jsonl": lambda: pl.read_ndjson(path),
        "parquet": lambda: pl.read_parquet(path),
        "xlsx": lambda: pl.read_excel(path, sheet_name="Documents"),
    }[form]
    before = read()
    terminal.ok("edit", "out", "--rename", "0=Mine")
    assert read().drop("name").equals(before.drop("name"))
    assert "Mine" in read()["name"]


def test_python_saves_an_edit_into_its_folder_whole_and_another_model_not_at_all(terminal, fitted, english):
    TextClusterer.load("out").merge([0, 1]).save("out")
    assert terminal.summary()["n_clusters"] == 5
    check_files_agree(terminal)
    before = terminal.files("out")
    for path in ("out", "out/model.npz", "out/summary.json"):
        with pytest.raises(InputError, match="another path"):
            TextClusterer(3).fit([record["text"] for record in english]).save(path)
    assert terminal.files("out") == before


def test_python_and_the_command_line_edit_alike(terminal, fitted, english):
    texts = [record["text"] for record in english] + [""]
    terminal.ok("edit", "out", "--merge", "3,0", "--split", "3=3", "--drop", 1)
    model = TextClusterer(6).fit(texts).merge([3, 0]).split(3, 3, texts).drop(1)
    assert model.labels_.tolist() == list(terminal.clusters().values())
    assert [topic.name for topic in model.clusters_] == [topic["name"] for topic in terminal.summary()["clusters"]]
    assert model.undo().undo().undo().labels_.tolist() == list(fitted.values())
