"""What the one pipeline promises through both interfaces."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from textclust import InputError, TextClusterer


def texts_of(records):
    return [record["text"] for record in records]


def test_numbers_as_known_labels_give_the_same_ids_both_ways(terminal, english, news):
    known = [row + 1 if row < 12 else None for row in range(len(english))]  # as text, 10 would come before 2
    terminal.write("known.csv", [["id", "label"], *([r["id"], n] for r, n in zip(english, known, strict=True) if n)])
    found = terminal.cluster(news, "-k", 15, "--known", "known.csv")
    assert TextClusterer(15).fit(texts_of(english), known=known).labels_.tolist() == list(found.values())


def test_the_known_label_minus_one_is_announced_and_spellings_are_one_label(terminal, news):
    rows = [["en-001", "café"], ["en-002", "cafe\u0301"], ["en-002", "CAFÉ"], ["en-003", "-1"]]
    result = terminal.ok(
        "cluster", news, "-k", 6, "-o", "out", "--known", terminal.write("k.csv", [["id", "label"], *rows])
    )
    assert "-1 means unknown" in result.err
    assert terminal.clusters()["en-001"] == terminal.clusters()["en-002"]


@pytest.mark.parametrize("fields", [["Customer wrote"], ["subject", "Customer wrote"]])
def test_predict_reads_the_fitted_columns(terminal, english, fields):
    rows = [
        [r["text"][:20], r["text"][20:], "Thank you for writing to us. We will be in touch soon. " * 9] for r in english
    ]
    terminal.write("in.csv", [["subject", "Customer wrote", "text"], *rows])
    fitted = terminal.cluster("in.csv", "-k", 6, *(part for field in fields for part in ("--text-field", field)))
    terminal.ok("predict", "out", "in.csv", "-o", "new.csv")
    assert terminal.clusters("new.csv") == fitted
    terminal.write("other.csv", [["subject", "body", "text"], *rows])
    assert "Customer wrote" in terminal.refused("predict", "out", "other.csv", "-o", "new.csv")
    terminal.ok("predict", "out", "other.csv", "-o", "new.csv", "--text-field", "body")


def test_an_option_that_the_method_does_not_use_is_named_and_not_recorded(terminal, english, news):
    result = terminal.ok("cluster", news, "-k", 6, "-o", "out", "--method", "ap", "--select", "--members", 5)
    assert "members, select" in result.err
    assert (terminal.summary()["settings"]["select"], terminal.summary()["settings"]["members"]) == (False, None)
    with pytest.warns(UserWarning, match="select"):
        TextClusterer(6, method="kmeans", select=True).fit(texts_of(english))


def test_levels_are_the_same_both_ways_and_each_can_be_scored(terminal, english, news):
    terminal.ok("cluster", news, "-k", "12,3,6", "-o", "out")
    levels = [[int(row[f"level_{n}"]) for n in (1, 2, 3)] for row in terminal.rows()]
    assert [len(set(column)) for column in zip(*levels, strict=True)] == [3, 6, 12]
    model = TextClusterer([3, 6, 12]).fit(texts_of(english))
    assert model.level_labels_.tolist() == levels == model.assign(texts_of(english)).levels.tolist()
    for level in terminal.summary()["levels"]:
        scores = json.loads(terminal.ok("evaluate", "out", news, "--json", "--level", level["level"]).out)
        assert scores["nmi"] == pytest.approx(level["scores"]["nmi"])
    assert "level" in terminal.refused("evaluate", "out", news, "--level", 4)


def test_outliers_are_that_share_and_the_worst_and_never_known(terminal, english, news):
    terminal.cluster(news, "-k", 6, "--outliers", "10%")
    rows = terminal.rows()
    outliers = [row for row in rows if row["reason"] == "outlier"]
    assert (len(outliers), {row["cluster"] for row in outliers}) == (12, {"-1"})
    assert min(float(row["novelty"]) for row in outliers) >= max(float(r["novelty"]) for r in rows if not r["reason"])
    terminal.ok("predict", "out", news, "-o", "new.csv")
    assert terminal.rows("new.csv") == rows
    known = [record["label"] if row["reason"] else None for record, row in zip(english, rows, strict=True)]
    model = TextClusterer(6, outliers=0.5).fit(texts_of(english), known=known)
    assert (model.labels_ < 0).sum() == 60
    assert all(label >= 0 for label, name in zip(model.predict(texts_of(english)), known, strict=True) if name)


@pytest.mark.parametrize("library", [pd, pl])
def test_a_data_frame_gives_what_its_file_gives(terminal, english, library):
    table = {"comment": texts_of(english), "stars": [1, 1, 5] * 40, "name": ["north", "south"] * 60}
    pd.DataFrame(table).to_csv("in.csv", index=False)
    result = terminal.ok(
        "cluster", "in.csv", "-k", 4, "-o", "out", "--where", "stars=1", "--by", "name", "--sample", 50
    )
    assert "40" in result.err
    frame = library.DataFrame(table)
    model = TextClusterer(4, sample=50).fit(frame, where={"stars": 1})
    assert dict(zip(model.ids_, model.labels_.tolist(), strict=True)) == terminal.clusters()
    assert list(terminal.clusters())[:3] == ["1", "2", "4"]

    matching = frame[frame["stars"] == 1] if library is pd else frame.filter(stars=1)
    assigned, topics, cells = model.assign_frame(matching), model.topic_frame(), model.breakdown(matching, by="name")
    assert {type(assigned), type(topics), type(cells)} == {library.DataFrame}
    assert list(assigned["cluster"]) == model.labels_.tolist()
    assert list(topics["quote_1"]) == [row["quote_1"] for row in terminal.rows("out/clusters.csv")]
    grouped = Counter(zip(assigned["input_name"], assigned["cluster"], strict=True))
    assert {(v, c): n for v, c, n in zip(cells["value"], cells["cluster"], cells["count"], strict=True)} == grouped
    assert {(r["value"], int(r["cluster"])): int(r["count"]) for r in terminal.rows("out/breakdown.csv")} == grouped
    assert "--where left out: 120" in terminal.refused("cluster", "in.csv", "-o", "none", "--where", "stars=3")


def test_passages_are_the_same_both_ways_and_predict_keeps_the_unit(terminal, english):
    texts = [f"{a['text']}\n\n{b['text']}" for a, b in zip(english[::2], english[1::2], strict=True)]
    found = terminal.cluster(
        terminal.write("in.csv", [["text"], *([text] for text in texts)]), "-k", 6, "--unit", "paragraph"
    )
    assert [row["text"] for row in terminal.rows()] == texts_of(english)
    terminal.ok("predict", "out", "in.csv", "-o", "new.csv")
    model = TextClusterer(6, unit="paragraph").fit(texts)
    assert terminal.clusters("new.csv") == found == dict(zip(model.ids_, model.predict(texts).tolist(), strict=True))


def test_topics_that_follow_a_column_are_questioned(terminal, english):
    rows = [[record["text"], record["label"], "ab"[row % 2]] for row, record in enumerate(english)]
    result = terminal.ok("cluster", terminal.write("in.csv", [["text", "desk", "shift"], *rows]), "-k", 6, "-o", "out")
    assert "--ignore 'desk'" in result.out
    assert "shift" not in result.out


def test_a_workbook_too_long_for_excel_is_refused_before_the_fit(terminal, news, monkeypatch):
    monkeypatch.setattr("textclust.jobs.workbook.MAX_ROWS", 100)
    monkeypatch.setattr("textclust.jobs.cluster.fit", lambda *arguments: pytest.fail("it fitted"))
    assert "Excel" in terminal.refused("cluster", news, "-o", "out", "--format", "xlsx")


def test_a_model_finds_its_embedding_folder_without_an_absolute_path(terminal, english, news, monkeypatch, tmp_path):
    class Lengths:
        def encode(self, texts):
            return [[len(text), text.count("e"), 1] for text in texts]

    def load(name):
        if not Path(name).is_dir():
            raise InputError(f"Cannot load the embedding model {name!r}.")
        return Lengths()

    monkeypatch.setattr("textclust.features.embeddings.load_embedder", load)
    Path("models/small").mkdir(parents=True)
    fitted = terminal.cluster(news, "-k", 6, "--embed", "models/small")
    with np.load("out/model.npz") as arrays:
        assert tmp_path.name not in arrays["header"].tobytes().decode()
    monkeypatch.chdir("models")
    terminal.ok("predict", "../out", f"../{news}", "-o", "new.csv")
    assert terminal.clusters("new.csv") == fitted
    Path("small").rename("moved")
    assert "models/small" in terminal.refused("predict", "../out", f"../{news}", "-o", "new.csv")
    terminal.ok("predict", "../out", f"../{news}", "-o", "new.csv", "--embed", "moved")
