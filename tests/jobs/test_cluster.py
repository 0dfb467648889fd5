import json
import shutil
from pathlib import Path

import polars as pl
import pytest

from textclust import InputError
from textclust.corpus import ReadOptions
from textclust.jobs.cluster import ClusterJob, run_cluster
from textclust.jobs.predict import run_predict
from textclust.jobs.runner import LocalRunner
from textclust.model import Settings

ENGLISH = Path(__file__).parents[2] / "corpora" / "english.jsonl"


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_streaming_in_small_batches_equals_reading_once(tmp_path, monkeypatch, form):
    def run(name):
        summary = run_cluster(ClusterJob([str(ENGLISH)], tmp_path / name, Settings(5, sample=60), form=form), 2)
        saved = json.loads((tmp_path / name / "summary.json").read_bytes())
        assert summary["clusters"] == saved["clusters"]
        return saved | {"timings": None}

    expected = run("once")
    monkeypatch.setattr("textclust.jobs.runner._KEPT_BYTES", 0)
    monkeypatch.setattr("textclust.corpus.limits.BATCH_ROWS", 7)
    assert run("streamed") == expected
    counts = run_predict(tmp_path / "once", [str(ENGLISH)], tmp_path / f"new.{form}", ReadOptions(), None, 2)
    assert counts["n_documents"] == sum(cluster["size"] for cluster in expected["clusters"])
    paths = [tmp_path / "once" / f"assignments.{form}", tmp_path / "streamed" / f"assignments.{form}"]
    read = (lambda path: pl.read_parquet(path).write_csv()) if form == "parquet" else Path.read_bytes
    assert read(paths[0]) == read(paths[1]) == read(tmp_path / f"new.{form}")


def test_an_input_that_shrinks_between_the_passes_is_refused(tmp_path, monkeypatch):
    path = Path(shutil.copy(ENGLISH, tmp_path))

    class Shrinking(LocalRunner):
        def reduce(self, work, combine, source):
            sample = super().reduce(work, combine, source)
            path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:50]))
            return sample

    monkeypatch.setattr("textclust.jobs.runner._KEPT_BYTES", 0)
    with pytest.raises(InputError, match="changed"):
        run_cluster(ClusterJob([str(path)], tmp_path / "out", Settings(3)), 1, Shrinking(1))
    assert not (tmp_path / "out").exists()
