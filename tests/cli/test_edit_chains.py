"""Edits and updates in turn, and on a folder that the first release wrote."""

import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from textclust import TextClusterer
from textclust.report import read_documents

FORMAT_1 = Path(__file__).parents[1] / "model" / "format-1"


def test_shares_before_an_update_equal_those_of_the_same_edits_without_it(english, tmp_path):
    texts = [record["text"] for record in english]
    fitted = TextClusterer([2, 6]).fit(texts)
    largest = max(fitted.levels_[0], key=lambda topic: topic.size).cluster
    a, b = (next(t.cluster for t in fitted.clusters_ if (t.parent == largest) == inside) for inside in (True, False))
    edits = [
        lambda model: model.drop(largest),
        lambda model: model.drop(a),
        lambda model: model.merge([b, a]),
        lambda model: model.cut(1),
    ]

    def check(updated, plain):
        updated.save(tmp_path / "model.npz")
        before = {
            t.cluster: t.share_before for level in TextClusterer.load(tmp_path / "model.npz").levels_ for t in level
        }
        assert before == pytest.approx({t.cluster: t.share for level in plain.levels_ for t in level}, abs=1e-4)

    updated = fitted.update(texts[::2])
    for edit in edits:
        check(edit(updated), edit(fitted))
        check(edit(fitted).update(texts[::2]), edit(fitted))
    check(fitted.drop(largest).update(texts[::2]).undo(), fitted)
    split = fitted.drop(b).split(a, 2, texts)
    check(split.rename({split.clusters_[0].cluster: "x"}).update(texts[::2]).undo(), split)


def test_an_update_takes_over_the_options_that_it_is_not_given(terminal, english):
    rows = [[f"k{n}", r["text"], "ab"[n % 2], "xyz"[n % 3]] for n, r in enumerate(english)]
    terminal.write("a.csv", [["code", "text", "shop", "region"], *rows])
    terminal.write("b.jsonl", [{"text": record["text"]} for record in english])
    options = ["--by", "region", "--where", "shop=a", "--id-field", "code", "--carry", "region"]
    terminal.ok("cluster", "a.csv", "-k", 3, "-o", "may", "--no-report", "--encoding", "utf-8", *options)
    assert "--by region --where shop=a" in terminal.ok("update", "may", "a.csv", "-o", "june", "--no-report").err
    terminal.ok("update", "june", "a.csv", "-o", "out", "--no-report", "--where", "shop=b")
    assert [row["id"] for row in terminal.rows("june/assignments.csv")] == [row[0] for row in rows[::2]]
    assert [row["id"] for row in terminal.rows()] == [row[0] for row in rows[1::2]]
    cells = {(row["value"], row["cluster"]): int(row["count"]) for row in terminal.rows("out/breakdown.csv")}
    assert cells == Counter((row["region"], row["cluster"]) for row in terminal.rows())

    refusal = terminal.run("update", "may", "b.jsonl", "-o", "plain")
    assert refusal.status == 2
    assert "may/model.npz" in refusal.err
    assert "--encoding" not in refusal.err
    terminal.ok("update", "may/model.npz", "b.jsonl", "-o", "plain", "--no-report")


def test_passages_are_scored_against_the_topics_of_their_documents(terminal, news):
    terminal.cluster(news, "-k", 6, "--unit", "sentence")
    scores = json.loads(terminal.ok("evaluate", "out", news, "--json").out)
    assert (scores["nmi"], scores["n_missing"]) == (pytest.approx(terminal.summary()["scores"]["nmi"]), 0)


@pytest.fixture
def released(terminal):
    """The folder as it was written, but for the scripts and styles of its report. Returns its rows."""
    shutil.copytree(FORMAT_1 / "folder", ".", dirs_exist_ok=True)
    Path("results").rename("out")
    return terminal.rows()


def test_a_folder_of_the_first_release_is_edited_from_its_own_files(terminal, released):
    Path("posts.csv").rename("away.csv")
    terminal.ok("edit", "out", "--merge", "0,1", "--rename", "0=Both", "--drop", 2)
    rows, moved = terminal.rows(), {"1": "0", "2": "-1"}
    assert [(r["id"], r["cluster"], r["input_reason"]) for r in rows] == [
        (r["id"], moved.get(r["cluster"], r["cluster"]), r["reason"]) for r in released
    ]
    assert [row["reason"] for row in rows] == [
        {"2": "dropped", "-1": "no terms"}.get(r["cluster"], "") for r in released
    ]
    shown = read_documents(Path("out/report.html").read_text("utf-8"))
    clusters, posts = terminal.clusters(), terminal.rows("away.csv")[:-1]  # the last has no word, and was not shown
    assert set(zip(shown.ids, shown.texts, shown.clusters.tolist(), strict=True)) == {
        (post["key"], post["post"], clusters[post["key"]]) for post in posts
    }
    assert np.isfinite(shown.positions).all()
    scores = json.loads(terminal.ok("evaluate", "out", "away.csv", "--id-field", "key", "--json").out)
    assert scores["nmi"] == pytest.approx(terminal.summary()["scores"]["nmi"])

    Path("away.csv").rename("posts.csv")
    terminal.ok("edit", "out", "--undo", "--undo", "--undo")
    assert terminal.clusters() == {row["id"]: int(row["cluster"]) for row in released}


def test_such_a_folder_is_split_only_with_the_inputs_that_it_had(terminal, released):
    header, *rows = [
        list(row) for row in (terminal.rows("posts.csv")[0], *map(dict.values, terminal.rows("posts.csv")))
    ]
    terminal.write("posts.csv", [header, *rows[::-1]])
    assert "changed since" in terminal.refused("edit", "out", "--split", "0=2")
    terminal.write("posts.csv", [header, *rows])
    TextClusterer.load("out").rename({1: "Mine"}).save("out")
    terminal.ok("edit", "out", "--split", "0=2")
    changes = {(old["cluster"], new["cluster"]) for old, new in zip(released, terminal.rows(), strict=True)}
    assert {(old, new) for old, new in changes if old != new} == {("0", "4"), ("0", "5")}
    assert {row["name"] for row in terminal.rows() if row["cluster"] == "1"} == {"Mine"}
