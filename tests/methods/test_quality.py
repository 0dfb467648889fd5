"""Floors between the default's scores and those of what it improves on. Each is shown to tell the two apart."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest
from scipy.io import mmread
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from textclust import TextClusterer, read_corpus
from textclust.methods import METHODS, Rows, Task, cluster_rows
from textclust.methods.apcesa import DEFAULT, apcesa

FLOORS = {"stackoverflow": 0.77, "tweet": 0.915, "cnews-1k": 0.885}
read = cache(read_corpus)


def score(folder, name, **settings):
    corpus = read(folder / f"{name}.jsonl.gz")
    labels = TextClusterer(len(set(corpus.labels)), **settings).fit(corpus.texts).labels_
    return normalized_mutual_info_score(corpus.labels, labels)


@pytest.mark.parametrize("name", FLOORS)
def test_the_default_is_above_the_floor_and_k_means_below(public_corpora, name):
    assert score(public_corpora, name) > FLOORS[name] > score(public_corpora, name, method="kmeans", n_members=2)


@pytest.mark.parametrize("name", ["stackoverflow", "tweet"])
def test_without_its_improvements_the_default_is_below_the_floor(public_corpora, name, monkeypatch):
    plainer = replace(DEFAULT, reweight=False, balanced=False, swap=False)
    monkeypatch.setitem(METHODS, "apcesa", partial(apcesa, recipe=plainer))
    assert score(public_corpora, name) < FLOORS[name]


def test_large_topics_are_not_cut_up(public_corpora):
    corpus = read(public_corpora / "reuters-single.jsonl.gz")
    table = contingency_matrix(corpus.labels, TextClusterer(66).fit(corpus.texts).labels_)
    assert table[linear_sum_assignment(table, maximize=True)].sum() / table.sum() > 0.46


@pytest.mark.parametrize(("name", "floor"), [("apcesa", 0.68), ("apcesa-paper", 0.6), ("selective", 0.6)])
def test_a_matrix_of_counts(public_corpora, name, floor):
    truth = np.loadtxt(public_corpora / "matrices" / "tr11.labels", str)
    rows, _, row_of = Rows.of_matrix(mmread(public_corpora / "matrices" / "tr11.mtx.gz"), as_counts=True).distinct()
    labels = cluster_rows(Task(rows, len(set(truth))), METHODS[name]).outcome.labels
    assert normalized_mutual_info_score(truth, labels[row_of]) > floor


def test_three_levels_with_no_count_come_near_the_true_one(public_corpora):
    corpus = read(public_corpora / "tweet.jsonl.gz")
    levels = TextClusterer().fit(corpus.texts).level_labels_.T
    assert len(levels) == 3
    assert max(normalized_mutual_info_score(corpus.labels, level) for level in levels) > 0.88
