from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

from textclust import TextClusterer, read_corpus
from textclust.arrays import as_sparse
from textclust.corpus import Documents
from textclust.model import Settings
from textclust.model.familiarity import Familiarity
from textclust.model.novelty import Novelty
from textclust.pipeline import fit

NO_PARTS = np.empty(0, int)


def random_counts(rng, n_rows=60, n_terms=25):
    counts = rng.poisson(np.geomspace(1, 0.02, n_terms), (n_rows, n_terms))
    counts[:, 0] += 1
    return counts


def texts_on(rng, topic, count, shared="common"):
    """Half of each text is from the topic's own words, and half from the `shared` ones."""
    return [
        " ".join(f"{kind}x{i}" for kind in (topic, shared) for i in rng.integers(40, size=12)) for _ in range(count)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_measures_match_their_definitions(seed):
    rng = np.random.default_rng(seed)
    counts, labels = random_counts(rng), np.arange(60) % 7
    familiarity = Familiarity.fit(as_sparse(counts[:50]), labels[:50], 7, parts=np.arange(20, 25))
    found = familiarity.measures(as_sparse(counts), labels, np.arange(60) < 50)
    idf = 1 + np.log(50 / (counts[:50] > 0).sum(axis=0).clip(1))
    units = np.sqrt(counts) * idf / np.linalg.norm(np.sqrt(counts) * idf, axis=1, keepdims=True)
    for row in range(60):
        others = np.setdiff1d(np.arange(50), row)
        users = (counts[others[labels[others] == labels[row]]] > 0).sum(axis=0)
        expected = [
            (units[others] @ units[row]).sum() / 50,
            np.average(np.sqrt((counts[others] > 0).sum(axis=0) / 50), weights=np.sqrt(counts[row])),
            np.average(np.log1p(users), weights=np.sqrt(counts[row])),
            (users * idf)[counts[row] > 0].max() / (labels[:50] == labels[row]).sum(),
            np.average((counts[others] > 0).sum(axis=0) >= 2, weights=counts[row] * (np.arange(25) < 20)),
        ]
        assert found[row] == pytest.approx(expected, abs=1e-4)


def test_an_update_adds_to_the_counts():
    counts, labels = random_counts(np.random.default_rng(0)), np.r_[np.arange(40) % 3, np.arange(20) % 4]
    counts[:40, 20:] = 0
    earlier = Familiarity.fit(as_sparse(counts[:40, :20]), labels[:40], 3, NO_PARTS)
    grown, whole = (
        Familiarity.fit(as_sparse(counts[40:]), labels[40:], 4, NO_PARTS, earlier),
        Familiarity.fit(as_sparse(counts), labels, 4, NO_PARTS),
    )
    assert np.array_equal(grown.uses.toarray(), whole.uses.toarray())
    assert np.array_equal(grown.sizes, whole.sizes)


@pytest.fixture(scope="module")
def gathered():
    """Three topics with words in common, and strays that have a cluster to themselves."""
    rng = np.random.default_rng(0)
    texts = [text for topic in "abc" for text in texts_on(rng, topic, 100)] + texts_on(rng, "stray", 15, "foreign")
    return texts, TextClusterer(4).fit(texts)


def test_strays_are_novel_though_they_formed_a_cluster(gathered):
    texts, clusterer = gathered
    assert not set(clusterer.labels_[300:]) & set(clusterer.labels_[:300])
    assert roc_auc_score(np.arange(315) >= 300, clusterer.assign(texts).novelty) > 0.99


def test_new_documents_of_the_topics_are_as_novel_as_fitted_ones(public_corpora):
    news = read_corpus(public_corpora / "bbc.jsonl.gz").texts
    clusterer = TextClusterer(5, outliers=0.05).fit(news[:1200])
    later = clusterer.assign(news[1200:])
    assert later.novelty.mean() == pytest.approx(0.5, abs=0.1)
    assert (later.reason == "outlier").mean() == pytest.approx(0.05, abs=0.025)


def test_misfit_has_no_ties_and_outlasts_saving_and_batching(gathered, tmp_path):
    texts, clusterer = gathered
    misfit = clusterer.assign(texts).misfit
    assert len(np.unique(misfit)) == len(texts)
    clusterer.save(tmp_path / "model")
    assert np.array_equal(TextClusterer.load(tmp_path / "model").assign(texts[::7]).misfit, misfit[::7])


def test_a_much_repeated_text_with_its_own_cluster_is_no_stray():
    rng, notice = np.random.default_rng(0), "cannot log in: password reset link expired, account locked"
    texts = [text for topic in "abc" for text in texts_on(rng, topic, 50)]
    result = fit(Documents([*texts, *[notice] * 40]), Settings(4))
    # Put it in a cluster of its own, whether or not the fit did.
    features, rule = result.features, result.model.rule
    row = features.copies.argmax()
    labels = np.where(np.arange(len(rule.labels)) == row, 0, 1 + np.arange(len(rule.labels)) % 3).astype(np.int32)
    rule = type(rule).fit(features.rows, rule.keys, labels)
    novelty = Novelty.fit(rule, replace(features, standalone=np.array([row])))
    probes = result.model.encoder.encode([notice, notice + " again today", "password pizza volcano ballet"])
    ranks = novelty.rank(novelty.misfit(rule, probes, *rule.judge(probes.rows)[::2]))
    assert ranks[0] < 0.6 and ranks[1] < 0.6 and ranks[2] > 0.95  # noqa: PT018


def test_vectors_are_judged_by_distance():
    points = np.random.default_rng(0).normal(size=(200, 5)) + 8 * (np.arange(200) % 2)[:, None]
    model = fit(Documents(sparse.csr_array(points)), Settings(2)).model
    near, far = model.assign(sparse.csr_array([[8.0] * 5, [4.0] * 5])).novelty
    assert near < 0.1 < 0.99 < far


def test_strays_mixed_into_news(public_corpora):
    news = read_corpus(public_corpora / "bbc.jsonl.gz").texts
    others = ("wos1k", "cfpb-complaints", "mtop-en", "sib200-es", "uci-news")
    strays = [text for name in others for text in read_corpus(public_corpora / f"{name}.jsonl.gz").texts[:23]]
    novelty = TextClusterer(15).fit(news + strays).assign(news + strays).novelty
    assert roc_auc_score(np.arange(len(novelty)) >= len(news), novelty) > 0.9
