import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from textclust.jobs.cluster import ClusterJob, run_cluster
from textclust.model import Settings
from textclust.report import read_documents

ENGLISH = Path(__file__).parents[2] / "corpora" / "english.jsonl"
TEXTS = [json.loads(line)["text"] for line in ENGLISH.read_text("utf-8").splitlines()]
COPY = "The parcel never arrived and nobody answers"


def run(folder, texts, settings, by=()):
    """The summary, the assignments and the documents of the report."""
    table = {"text": texts, "shop": [f"shop{i % 3}" for i in range(len(texts))], "mail": "someone@example.org"}
    pl.DataFrame(table).write_ndjson(folder / "in.jsonl")
    summary = run_cluster(ClusterJob([str(folder / "in.jsonl")], folder / "out", settings, by=by), 1)
    held = read_documents((folder / "out" / "report.html").read_text("utf-8"))
    return summary, pl.read_csv(folder / "out" / "assignments.csv"), held


def test_every_row_is_held_as_it_was_written_and_assigned(tmp_path, monkeypatch):
    monkeypatch.setattr("textclust.corpus.limits.BATCH_ROWS", 50)
    texts = [*TEXTS, "", TEXTS[0].upper(), "Two\nlines on football " * 500]
    _, assignments, held = run(tmp_path, texts, Settings(6, sample=60), by=["shop"])
    assert held.texts == texts
    assert held.ids == assignments["id"].cast(pl.String).to_list()
    assert held.clusters.tolist() == assignments["cluster"].to_list()
    assert held.reasons == assignments["reason"].to_list()
    assert held.columns == {"shop": [f"shop{i % 3}" for i in range(len(texts))]}, "and no other column"
    assert 60 <= np.isfinite(held.positions[:, 0]).sum() <= 61


def test_a_share_keeps_copies_in_proportion_and_the_typical_documents(tmp_path, monkeypatch):
    monkeypatch.setattr("textclust.jobs.shown._ROWS", 260)
    monkeypatch.setattr("textclust.jobs.shown._DOTS", 20)
    summary, _, held = run(tmp_path, TEXTS + [COPY] * 400, Settings(3))
    assert held.texts.count(COPY) == 200
    assert 45 < len(held.ids) - 200 < 85
    assert {name for topic in summary["clusters"] for name in topic["typical"]} <= set(held.ids)
    has_dot = np.isfinite(held.positions[:, 0])
    assert len(np.unique(held.positions[has_dot], axis=0)) == 20
    assert has_dot[-200:].all()


def test_the_map_does_not_depend_on_the_clusters_or_the_row_order(tmp_path):
    first = run(tmp_path, TEXTS, Settings(2))[2]
    second = run(tmp_path, TEXTS[::-1], Settings(9, method="kmeans"))[2]
    assert first.positions == pytest.approx(second.positions[::-1])
