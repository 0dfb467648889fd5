import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import io, sparse
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from textclust import TextClusterer
from textclust.methods import METHODS

COLUMNS = ["id", "cluster", "confidence", "name", "runner_up", "novelty", "reason"]
FORMULAS = ["=1+1", "@x", "+a", "-b", "'=c", "<script>", "007", "1e5", "NA", 'a,"b"\nc', "-5", "12345678901234567890"]


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_result_folder_keeps_the_contract(terminal, request, language):
    records = request.getfixturevalue(language)
    result = terminal.ok("cluster", terminal.write("in.jsonl", records), "-k", 6, "-o", "out")
    rows, summary = terminal.rows(), terminal.summary()
    labels, truth = [int(row["cluster"]) for row in rows], [record["label"] for record in records]

    assert {p.name for p in Path("out").iterdir()} == {
        "assignments.csv",
        "clusters.csv",
        "summary.json",
        "model.npz",
        "report.html",
    }
    assert Path("out/assignments.csv").read_bytes().startswith(b"\xef\xbb\xbf" + ",".join(COLUMNS).encode())
    assert [row["id"] for row in rows] == [record["id"] for record in records]
    assert all(0 <= float(row[name]) <= 1 for row in rows for name in ("confidence", "novelty"))
    assert all(row["runner_up"] != row["cluster"] for row in rows)
    assert (summary["n_documents"], summary["n_clusters"], summary["n_unassigned"]) == (120, 6, 0)
    assert [c["size"] for c in summary["clusters"]] == np.bincount(labels).tolist()
    assert np.bincount(labels).tolist() == sorted(np.bincount(labels), reverse=True)
    for number, cluster in enumerate(summary["clusters"]):
        assert cluster["cluster"] == number
        assert {terminal.clusters()[name] for name in (cluster["exemplar"], *cluster["typical"])} == {number}
        assert {row["name"] for row in rows if row["cluster"] == str(number)} == {cluster["name"]}
        assert cluster["keywords"][0] in result.out
    assert summary["scores"]["nmi"] == pytest.approx(normalized_mutual_info_score(truth, labels), abs=0.01)
    assert summary["scores"]["ari"] == pytest.approx(adjusted_rand_score(truth, labels))
    assert summary["scores"]["purity"] >= summary["scores"]["accuracy"] > 0.6
    assert summary["settings"]["seed"] == 0
    assert summary["timings"]
    assert "text from 'text'" in result.err


@pytest.mark.parametrize("method", METHODS)
def test_every_method_equals_the_estimator(terminal, news, english, method):
    found = terminal.cluster(news, "-k", 5, "--method", method, "--seed", 3, "--sample", 90)
    model = TextClusterer(5, method=method, random_state=3, sample=90).fit([record["text"] for record in english])
    assert list(found.values()) == model.labels_.tolist()
    assert set(found.values()) == set(range(5))
    assert [c["name"] for c in terminal.summary()["clusters"]] == [c.name for c in model.clusters_]
    assert [float(row["confidence"]) for row in terminal.rows()] == pytest.approx(model.confidence_, abs=1e-4)


@pytest.mark.parametrize("shift", [0, 0.5])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_on_a_matrix(terminal, write_matrix, method, shift):
    terminal.ok("cluster", write_matrix(shift=shift), "-k", 3, "--method", method, "-o", "out")
    assert terminal.summary()["scores"]["nmi"] > 0.8
    assert all(bool(c["keywords"]) == (shift == 0) for c in terminal.summary()["clusters"])
    terminal.ok("predict", "out", "counts.mtx", "-o", "again.csv")
    assert terminal.clusters("again.csv") == terminal.clusters()


def test_a_very_wide_matrix_costs_only_its_used_columns(terminal, write_matrix):
    narrow = io.mmread(write_matrix(), spmatrix=False)
    io.mmwrite("wide.mtx", sparse.coo_array((narrow.data, (narrow.row, narrow.col * 30_000)), shape=(61, 1_000_000)))
    assert terminal.cluster("wide.mtx", "-k", 5) == terminal.cluster("counts.mtx", "-k", 5) | {"61": -1}
    expected = terminal.cluster("wide.mtx", "-k", 5, "--sample", 40)
    assert Path("out/model.npz").stat().st_size < 50_000
    terminal.ok("predict", "out", "wide.mtx", "-o", "again.csv")
    assert terminal.clusters("again.csv") == expected
    assert "1,000,000 columns" in terminal.refused("predict", "out", "counts.mtx", "-o", "again.csv")


def test_a_sample_is_announced(terminal, news):
    assert "119 of the 120" in terminal.ok("cluster", news, "-k", 2, "-o", "out", "--sample", 119).err
    assert "--sample" not in terminal.ok("cluster", news, "-k", 2, "-o", "out", "--sample", 120).err


def test_transposed_matrix(terminal, write_matrix):
    expected = terminal.cluster(write_matrix(), "-k", 3, "--sample", 40)
    assert terminal.cluster(write_matrix("other", transpose=True), "-k", 3, "--sample", 40, "--transpose") == expected


@pytest.mark.parametrize("method", METHODS)
def test_k_is_chosen_by_default(terminal, news, method):
    result = terminal.ok("cluster", news, "--method", method, "-o", "out")
    summary = terminal.summary()
    assert set(terminal.clusters().values()) == set(range(summary["n_clusters"]))
    assert (summary["k_choice"] is None) == (method in ("ap", "fast-ap", "ap-kmeans")) == ("Chose k" not in result.out)


@pytest.mark.parametrize("sample", [50_000, 70])
def test_same_answer_for_any_workers_order_copies_and_files(terminal, english, chinese, sample, monkeypatch):
    records, options = english + chinese[:40], ["-k", 7, "--sample", sample]
    expected = terminal.cluster(terminal.write("a.jsonl", records), *options, "--jobs", 1)
    assert terminal.summary()["n_fitted"] == min(sample, 160)
    monkeypatch.setattr("textclust.corpus.limits.BATCH_ROWS", 17)
    assert terminal.cluster("a.jsonl", *options, "--jobs", 5) == expected

    # A text that filled 2% of the rows would count as a flood.
    mixed = records + [{"id": f"{r['id']}/{n}", "text": r["text"]} for n, r in enumerate(records[:90] * 3)]
    random.Random(0).shuffle(mixed)
    parts = [terminal.write(f"part{n}.jsonl", mixed[n::10]) for n in range(10)]
    for inputs in ([terminal.write("b.jsonl", mixed)], parts):
        found = terminal.cluster(*inputs, *options)
        assert found == {r["id"]: expected[r["id"].partition("/")[0]] for r in mixed}
        assert {c["cluster"]: c["size"] for c in terminal.summary()["clusters"]} == Counter(
            cluster for cluster in found.values() if cluster >= 0
        )


def test_a_flood_of_one_text_has_its_own_cluster_whatever_its_size(terminal, english):
    flood = {"id": "spam", "text": "Win a free telescope"}
    expected = terminal.cluster(terminal.write("a.jsonl", english + [flood] * 1000), "-k", 6)
    assert terminal.cluster(terminal.write("b.jsonl", [flood] * 100_000 + english), "-k", 6) == expected
    assert terminal.summary()["clusters"][expected["spam"]]["size"] == 100_000


def test_labels_never_reach_the_fit(terminal, news, english):
    terminal.cluster(news)
    expected = Path("out/assignments.csv").read_bytes(), Path("out/model.npz").read_bytes()
    for label in (lambda n: {}, lambda n: {"label": f"topic {n % 2}"}):
        records = [{"id": r["id"], "text": r["text"], **label(n)} for n, r in enumerate(english)]
        terminal.cluster(terminal.write("other.jsonl", records))
        assert (Path("out/assignments.csv").read_bytes(), Path("out/model.npz").read_bytes()) == expected
        assert ("scores" in terminal.summary()) == bool(label(0))


def test_documents_without_terms_keep_their_rows(terminal, english):
    records = [{"text": text, "label": "x"} for text in [None, "", " ?! ", *(r["text"] for r in english), "the 12"]]
    result = terminal.ok("cluster", terminal.write("in.jsonl", records), "-k", 4, "-o", "out")
    assert [name for name, cluster in terminal.clusters().items() if cluster < 0] == ["1", "2", "3", "124"]
    assert list(terminal.rows()[0].values()) == ["1", "-1", "0.0", "", "-1", "1.0", "blank"]
    assert terminal.summary()["n_unassigned"] == 4
    assert "in cluster -1)" in result.out


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3), (1, "auto"), (3, "auto")])
def test_tiny_corpora(terminal, method, n, k):
    path = terminal.write("in.jsonl", [{"text": text} for text in ["cats purr", "dogs bark", "猫"][:n]])
    terminal.ok("cluster", path, "-k", k, "--method", method, "-o", "out", *["--no-report"] * (method != "apcesa"))
    assert set(terminal.clusters().values()) == set(range(terminal.summary()["n_clusters"] if k == "auto" else k))
    terminal.ok("predict", "out", path, "-o", "again.csv")
    assert terminal.rows("again.csv") == terminal.rows()


def test_duplicate_ids_are_kept_but_cannot_be_joined(terminal, english):
    path = terminal.write("in.jsonl", [record | {"id": "same"} for record in english])
    terminal.cluster(path, "-k", 3)
    assert len(terminal.rows()) == 120
    assert "'same'" in terminal.refused("evaluate", "out", path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_files_as_people_save_them(terminal, chinese, encoding):
    Path("stop.txt").write_text("汽车\n轮胎\n医生\n学生\n老师\n比赛\n我们的孩子\n", encoding)
    options = ["-k", 6, "--stop-words", "stop.txt"]
    expected = terminal.cluster(terminal.write("in.jsonl", chinese), *options)
    lines = ["导出的新闻", "", "编号;内容", *(f'{r["id"]};"{r["text"]}"' for r in chinese), ";"]
    Path("in.csv").write_text("\n".join(lines), encoding, newline="\r\n")
    assert terminal.cluster("in.csv", *options) == expected
    assert not {"汽车", "医生"} & {word for c in terminal.summary()["clusters"] for word in c["keywords"]}


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_formulas_stay_text_and_still_join(terminal, english, form):
    for record, name in zip(english, FORMULAS, strict=False):
        record["id"] = name
    path = terminal.write("in.jsonl", [record | {"=note": "@here"} for record in english])
    known = terminal.write("known.jsonl", [{"id": "=1+1", "label": "=SUM(A1)"}, {"id": "@x", "label": "<script>x"}])
    folder = "day=1/out[1]"
    terminal.ok("cluster", path, "-k", 6, "-o", folder, "--format", form, "--known", known, "--carry", "=note")
    if form == "csv":
        rows = terminal.rows(f"{folder}/assignments.csv")
        assert [row["id"] for row in rows[:12]] == ["'" + name for name in FORMULAS[:5]] + FORMULAS[5:]
        assert (rows[0]["name"], rows[0]["'=note"]) == ("'=SUM(A1)", "'@here")
    else:
        file = Path(f"{folder}/assignments.{form}").read_bytes()
        table = pl.read_parquet(file) if form == "parquet" else pl.read_ndjson(file)
        assert table.columns == [*COLUMNS, "=note"]
        assert table["id"].to_list() == [record["id"] for record in english]
        assert (table["name"][0], table["=note"][0]) == ("=SUM(A1)", "@here")
    assert "<script>x" not in Path(folder, "report.html").read_text("utf-8")
    scores = json.loads(terminal.ok("evaluate", folder, path, "--json").out)
    assert (scores["n_documents"], scores["n_missing"], scores["n_extra"]) == (120, 0, 0)
    assert scores["nmi"] == pytest.approx(json.loads(Path(folder, "summary.json").read_bytes())["scores"]["nmi"])


def test_carried_columns(terminal, english, monkeypatch):
    monkeypatch.setattr("textclust.corpus.limits.BATCH_ROWS", 50)
    header = ["id", "text", "Cluster", "name", "input_name", "^a.*$", "label"]
    rows = [[r["id"], r["text"], "007", "n", "i", n, r["label"]] for n, r in enumerate(english)]
    terminal.cluster(terminal.write("in.csv", [header, *rows]), "-k", 6, "--carry", "*")
    carried = ["text", "input_Cluster", "input_name", "input_input_name", "^a.*$", "label"]
    assert list(terminal.rows()[0]) == COLUMNS + carried
    assert [[row[name] for name in carried] for row in terminal.rows()] == [list(map(str, row[1:])) for row in rows]
    assert json.loads(terminal.ok("evaluate", "out", "in.csv", "--json").out)["nmi"] == pytest.approx(
        terminal.summary()["scores"]["nmi"]
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-k", 121], "121 clusters from 120"),
        (["-k", 0], "whole number"),
        (["-k", "many"], "many"),
        (["-k", 10**9], "limit of 2,000"),
        (["-k", 9, "--sample", 5], "sample"),
        (["--method", "best"], "apcesa"),
        (["--members", 10**6], "limit of 1,000"),
        (["--seed", -1], "seed"),
        (["--jobs", 10**6], "jobs"),
        (["--format", "xml"], "parquet"),
        (["--language", "klingon"], "english"),
        (["--tokenizer", "x"], "jieba"),
        (["--encoding", "x"], "encoding"),
        (["--text-field", "body"], "'text'"),
        (["--carry", "date"], "date"),
        (["--transpose"], "matrix"),
        (["--colour"], "--colour"),
        *(([option, "absent.csv"], "absent.csv") for option in ("--stop-words", "--user-dict", "--known", "--links")),
        (["absent.csv"], "absent.csv"),
        (["-o", "news.jsonl"], "news.jsonl"),
        (["-o", "news.jsonl/out"], "news.jsonl"),
        (["-o", "x" * 300], "too long"),
    ],
)
def test_bad_options_get_one_message_and_write_nothing(terminal, news, options, words):
    before = terminal.files(".")
    assert words in terminal.refused("cluster", news, "-o", "out", *options)
    assert terminal.files(".") == before


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no documents"),
        (b'{"text": "!!"}\n{"text": null}\n', "usable term"),
        (b'{"text": "cats purr"}\n{"text": "dogs\n', "line 2"),
        (b'{"text": "Cats  purr"}\n{"text": "cats purr"}\n', "2 clusters from 1"),
        (b'{"text": "%s"}\n' % (b"long " * 300), "limit of 1,000"),
    ],
    ids=["empty", "no terms", "broken", "copies", "long"],
)
def test_bad_input_gets_one_message(terminal, content, words, monkeypatch):
    monkeypatch.setattr("textclust.corpus.limits.MAX_DOCUMENT_CHARACTERS", 1000)
    Path("in.jsonl").write_bytes(content)
    assert words in terminal.refused("cluster", "in.jsonl", "-k", 2, "-o", "out")


def test_embed_names_its_extra_and_needs_texts(terminal, news, write_matrix, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert "pip install '.[embed]'" in terminal.refused("cluster", news, "--embed", "a-model", "-o", "out")
    assert "needs texts" in terminal.refused("cluster", write_matrix(), "--embed", "a-model", "-o", "out")


def test_standard_input_and_quiet_in_a_real_process_without_slow_imports(terminal, news):
    command = [sys.executable, "-X", "importtime", "-m", "textclust", "cluster", "-", "-k", "6", "-o", "piped", "-q"]
    run = subprocess.run(command, input=Path(news).read_bytes(), capture_output=True, check=True)
    lines = run.stderr.decode().splitlines()
    assert all(line.startswith("import time:") for line in lines)
    assert not {line.rpartition("|")[2].strip() for line in lines} & {"sklearn", "nltk", "pandas", "plotly"}
    assert terminal.clusters("piped/assignments.csv") == terminal.cluster(news, "-k", 6)


@pytest.mark.parametrize("arguments", [["--help"], ["cluster", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "textclust", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "scipy", "numba", "polars", "sklearn", "rich", "jinja2"}
    assert "Usage: textclust" in run.stdout
