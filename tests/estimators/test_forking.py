"""A forked worker inherits no threads, so it hangs in any library whose thread pool the parent has started."""

import multiprocessing
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import json, multiprocessing, sys
from textclust import TextClusterer, TextVectorizer

texts = [json.loads(line)["text"] + " <b>See</b> www.example.org" for name in sys.argv[1:] for line in open(name, "rb")]
model = TextClusterer(4, n_jobs=2).fit(texts)

def predicted():
    return model.predict(texts).tolist()

def fitted():
    TextVectorizer().fit(texts)
    return TextClusterer(4, n_jobs=2).fit(texts).labels_.tolist()

assert predicted() == fitted() == model.labels_.tolist()
with multiprocessing.get_context("fork").Pool(2) as pool:
    for job in [pool.apply_async(predicted), pool.apply_async(fitted)]:
        assert job.get(timeout=300) == model.labels_.tolist()
"""


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork here")
def test_a_fork_pool_can_fit_and_predict_after_a_fit():
    corpora = sorted((Path(__file__).parents[2] / "corpora").glob("*.jsonl"))
    done = subprocess.run([sys.executable, "-c", PROGRAM, *corpora], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
