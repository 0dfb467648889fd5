"""Inputs in which a code, an emoji or a word of the user's own is the topic."""

import pytest
from sklearn.metrics import normalized_mutual_info_score

from textclust import TextClusterer, read_corpus


@pytest.mark.parametrize(
    ("name", "keyword"),
    [("codes", "404"), ("codes_hy", "ERR-404"), ("codes_v", "v2.4.1"), ("emoji", "🍕"), ("segmented", "内卷")],
)
def test_the_topics_are_found_and_named(public_corpora, name, keyword):
    corpus = read_corpus(public_corpora.parent / "cases" / "text" / f"{name}.csv")
    clusterer = TextClusterer(len(set(corpus.labels))).fit(corpus.texts)
    assert normalized_mutual_info_score(corpus.labels, clusterer.labels_) > 0.95
    assert any(keyword in found.split() for topic in clusterer.clusters_ for found in topic.keywords)


def test_russian_needs_no_option(public_corpora):
    corpus = read_corpus(public_corpora / "sib200-ru.jsonl.gz")
    assert normalized_mutual_info_score(corpus.labels, TextClusterer(7).fit(corpus.texts).labels_) > 0.17
