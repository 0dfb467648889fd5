"""Sentence embeddings as one more family of members, against k-means on them and against words alone."""

from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.common import CORPORA, announced, make_parser, print_figures
from benchmarks.labelled import Labelled
from textclust import TextClusterer
from textclust.arrays import Floats
from textclust.errors import import_extra

NAMES = ("20ng", "bbc", "agnews-test", "stackoverflow", "tweet", "banking77", "thucnews-titles", "cnews-1k")
ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
CHINESE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def load_embeddings(name: str, texts: list[str], cache: Path) -> Floats:
    path = cache / f"{name}.npy"
    if not path.is_file():
        library = import_extra("sentence_transformers", "embed")
        model = library.SentenceTransformer(CHINESE_MODEL if CORPORA[name].chinese else ENGLISH_MODEL)
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, model.encode(texts, normalize_embeddings=True, show_progress_bar=True))
    embeddings = np.load(path)
    if len(embeddings) != len(texts):
        raise SystemExit(f"{path} has {len(embeddings):,} rows for {len(texts):,} documents. Delete it and run again.")
    return embeddings


def measure(corpus: Labelled, embeddings: Floats, seeds: range) -> list[float]:
    def mean_nmi(estimator, rows) -> float:
        return fmean(corpus.nmi(estimator.set_params(random_state=seed).fit(rows).labels_) for seed in seeds)

    kmeans = mean_nmi(KMeans(corpus.k, n_init=10), embeddings)
    words = mean_nmi(TextClusterer(corpus.k), corpus.documents)
    both = mean_nmi(TextClusterer(corpus.k, embed=embeddings), corpus.documents)
    return [kmeans, words, both, both - kmeans, both - words]


def main() -> None:
    parser = make_parser("embeddings", __doc__, NAMES, n_seeds=3)
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path("out/embeddings"),
        help="folder of NAME.npy, unit rows in file order; missing ones are computed (default: %(default)s)",
    )
    options, figures = parser.parse_args(), {}
    for name in announced(options.corpora):
        corpus = Labelled.read(CORPORA[name])
        figures[name] = measure(corpus, load_embeddings(name, corpus.documents, options.cache), range(options.seeds))
    note = f"NMI, mean of {options.seeds} seed(s). English: {ENGLISH_MODEL}. Chinese: {CHINESE_MODEL}."
    columns = ["k-means on embeddings", "default", "with embeddings", "over k-means", "over the default"]
    print_figures("Sentence embeddings", note, columns, figures)


if __name__ == "__main__":
    main()
