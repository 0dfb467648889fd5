"""The peers, each as a user would script it: read the file, cluster, write one label a line.

Every recipe imports only what it needs, because the whole process is timed.
"""

import argparse
from pathlib import Path

from benchmarks.common import read_field


def _tfidf(texts):
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(stop_words="english", min_df=5, max_df=0.5).fit_transform(texts)


def _kmeans(rows, k, seed):
    from sklearn.cluster import KMeans

    return KMeans(k, n_init=10, random_state=seed).fit_predict(rows)


def kmeans(texts, k, seed):
    return _kmeans(_tfidf(texts), k, seed)


def lsa(texts, k, seed):
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    return _kmeans(normalize(TruncatedSVD(100, random_state=seed).fit_transform(_tfidf(texts))), k, seed)


def sib(texts, k, seed):
    from sib import SIB
    from sklearn.feature_extraction.text import CountVectorizer

    counts = CountVectorizer(stop_words="english", max_features=10000, max_df=0.5).fit_transform(texts)
    return SIB(k, n_init=10, n_jobs=-1, random_state=seed).fit(counts).labels_


PEERS = {"kmeans": kmeans, "lsa": lsa, "sib": sib, "lsa-rjieba": lsa}
CHINESE_ONLY = {"lsa-rjieba"}


def _segment(texts, peer):
    if peer == "lsa-rjieba":
        from rjieba import cut
    else:
        from jieba import cut
    return [" ".join(cut(text)) for text in texts]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("file", type=Path, help="gzipped JSON Lines with a text field")
    parser.add_argument("-k", type=int, required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--chinese", action="store_true", help="segment the texts first")
    options = parser.parse_args()
    texts = read_field(options.file, "text")
    if options.chinese:
        texts = _segment(texts, options.peer)
    labels = PEERS[options.peer](texts, options.k, options.seed)
    options.output.write_text("".join(f"{label}\n" for label in labels))


if __name__ == "__main__":
    main()
