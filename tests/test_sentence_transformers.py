import json
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from textclust import TextClusterer, read_corpus
from textclust.cli.commands import app

pytest.importorskip("sentence_transformers")

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ENGLISH = Path(__file__).parents[1] / "corpora" / "english.jsonl"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("sample", [50_000, 70])
def test_cluster_and_predict_with_a_real_model(tmp_path, sample):
    run("cluster", ENGLISH, "-k", 6, "--embed", MODEL, "--sample", sample, "-o", tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_bytes())
    assert (summary["settings"]["embed"], summary["n_fitted"]) == (MODEL, min(sample, 120))
    assert summary["scores"]["nmi"] > 0.8

    run("predict", tmp_path, ENGLISH, "-o", tmp_path / "again.csv")
    fitted, again = pl.read_csv(tmp_path / "assignments.csv"), pl.read_csv(tmp_path / "again.csv")
    assert again["cluster"].to_list() == fitted["cluster"].to_list()
    assert again["confidence"].to_list() == pytest.approx(fitted["confidence"].to_list(), abs=1e-3)
    assert TextClusterer.load(tmp_path).predict(read_corpus(ENGLISH).texts[:5]).tolist() == list(fitted["cluster"][:5])
