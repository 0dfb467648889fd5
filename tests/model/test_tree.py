from textclust import TextClusterer, evaluate, read_corpus


def test_cutting_a_fine_model_gives_the_coarse_topics(public_corpora):
    corpus = read_corpus(public_corpora / "bbc.jsonl.gz")
    assert evaluate(corpus.labels, TextClusterer(12).fit(corpus.texts).cut(5).labels_).nmi > 0.75
