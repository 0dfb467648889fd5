import numpy as np

from textclust import TextClusterer


def test_a_digest_of_everything_is_not_a_typical_document():
    random = np.random.default_rng(0)
    topics = [[f"{start}{a}{b}o" for a in "bdfgk" for b in "lmnpr"] for start in ("ka", "zu")]
    texts = [" ".join(random.choice(words, 6, replace=False)) for words in topics for _ in range(40)]
    digests = [" ".join(words) for words in topics]
    for topic in TextClusterer(n_clusters=2).fit(texts + digests).clusters_:
        assert topic.size == 41
        assert max(topic.exemplar, *topic.typical) < len(texts)
