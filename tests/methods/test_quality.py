"""Floors far enough below the measured scores that only a fault, and no tuning, breaks them."""

import numpy as np
import pytest
from scipy.io import mmread
from sklearn.metrics import normalized_mutual_info_score

from textclust import TextClusterer, read_corpus
from textclust.methods import METHODS, Rows, Task, cluster_rows


@pytest.mark.parametrize(("name", "floor"), [("bbc", 0.78), ("cnews-1k", 0.75), ("tweet", 0.78)])
def test_texts(public_corpora, name, floor):
    corpus = read_corpus(public_corpora / f"{name}.jsonl.gz")
    labels = TextClusterer(len(set(corpus.labels))).fit(corpus.texts).labels_
    assert normalized_mutual_info_score(corpus.labels, labels) > floor


@pytest.mark.parametrize(("name", "floor"), [("apcesa", 0.58), ("apcesa-paper", 0.5), ("selective", 0.55)])
def test_a_matrix_of_counts(public_corpora, name, floor):
    truth = np.loadtxt(public_corpora / "matrices" / "tr11.labels", str)
    rows = Rows.of_matrix(mmread(public_corpora / "matrices" / "tr11.mtx.gz"), as_counts=True)
    labels = cluster_rows(Task(rows, len(set(truth))), METHODS[name]).labels
    assert normalized_mutual_info_score(truth, labels) > floor
