"""Wall time of the command line and of Python, by size, length, language and k, and of predict."""

import gzip
import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean, median

import jieba
import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.common import CORPORA, TEXTCLUST, Corpus, announced, make_parser, print_section, run_process, timed
from benchmarks.labelled import Labelled
from textclust import TextClusterer

SOURCES = {
    "stackoverflow": CORPORA["stackoverflow"],
    "arxiv-large": Corpus("arxiv-large", 107),
    "thucnews-titles": CORPORA["thucnews-titles"],
    "csldcp": CORPORA["csldcp"],
}
SIZES = (200, 5000, 100_000)
SMALL_K, LARGE_K = 10, 100
N_FITTED, N_PREDICTED, N_SINGLE = 2500, 10_000, 200


def stretch(corpus: Labelled, count: int) -> list[str]:
    """`count` texts. Those past the corpus's own join the first half of one text to the second half of another."""
    texts = corpus.documents
    pairs = np.random.default_rng(0).integers(len(texts), size=(max(0, count - len(texts)), 2))
    by_topic = {topic: np.flatnonzero(corpus.topics == topic) for topic in np.unique(corpus.topics)}
    spliced = []
    for row, draw in pairs:
        same_topic = by_topic[corpus.topics[row]]
        spliced.append(halves(texts[row])[0] + halves(texts[same_topic[draw % len(same_topic)]])[1])
    return texts[:count] + spliced


def halves(text: str) -> tuple[str, str]:
    middle = max(text.find(" ", len(text) // 2), len(text) // 2)
    return text[:middle], text[middle:]


def write_texts(texts: list[str], file: Path) -> None:
    lines = "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    file.write_bytes(gzip.compress(lines.encode(), compresslevel=1))


def time_command(file: Path, k: int, seed: int, folder: Path, *options: str) -> float:
    return run_process([TEXTCLUST, "cluster", file, "-k", k, "-o", folder, "--seed", seed, "--quiet", *options]).seconds


def time_lsa(source: Corpus, file: Path, k: int, seed: int) -> float:
    command = [sys.executable, "-m", "benchmarks.peers", "lsa", file, "-k", k, "-o", file.with_name("labels.txt")]
    return run_process([*command, "--seed", seed, *["--chinese"] * source.chinese]).seconds


def lsa_runs_on(texts: list[str], k: int) -> bool:
    """Its recipe needs 100 terms that each occur in 5 texts. On large inputs it would take most of the benchmark."""
    n_bytes = sum(len(text.encode()) for text in texts)
    return n_bytes > 30_000 and (len(texts) <= 10_000 or (k == SMALL_K and n_bytes < 10_000_000))


def time_fits(source: Corpus, texts: list[str], seeds: range, folder: Path) -> list[list[object]]:
    file, rows = folder / "texts.jsonl.gz", []
    write_texts(texts, file)
    for k in (SMALL_K, min(LARGE_K, len(texts) // 4)):
        python = median(timed(TextClusterer(k, random_state=seed).fit, texts)[1] for seed in seeds)
        command = median(time_command(file, k, seed, folder / "out") for seed in seeds)
        against = ["", ""]
        if lsa_runs_on(texts, k):
            lsa = median(time_lsa(source, file, k, seed) for seed in seeds)
            against = [f"{lsa:.2f}", f"{lsa / command:.1f}"]
        length = round(fmean(map(len, texts)))
        rows.append([source.name, f"{len(texts):,}", length, k, f"{python:.2f}", f"{command:.2f}", *against])
    return rows


def time_predict(source: Corpus, texts: list[str], folder: Path) -> list[object]:
    fitted, unseen = texts[:N_FITTED], texts[N_FITTED:]

    def segment(texts: list[str]) -> list[str]:
        return [" ".join(jieba.cut(text)) for text in texts] if source.chinese else texts

    vectorizer = TfidfVectorizer(stop_words="english", min_df=5, max_df=0.5)
    kmeans = KMeans(SMALL_K, random_state=0).fit(vectorizer.fit_transform(segment(fitted)))
    theirs = len(unseen) / timed(lambda: kmeans.predict(vectorizer.transform(segment(unseen))))[1]

    TextClusterer(SMALL_K).fit(fitted).save(folder / "model.npz")
    model = TextClusterer.load(folder / "model.npz")
    model.predict(fitted[:10])
    ours = len(unseen) / timed(model.predict, unseen)[1]
    latency = median(timed(model.predict, [text])[1] for text in unseen[:N_SINGLE])
    return [source.name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}", f"{1000 * latency:.2f}"]


def warm_up(source: Corpus, texts: list[str], folder: Path) -> None:
    """So that no timed run compiles, builds a cache or reads cold libraries."""
    write_texts(texts, folder / "warm.jsonl.gz")
    TextClusterer(LARGE_K).fit(texts)
    time_command(folder / "warm.jsonl.gz", SMALL_K, 0, folder / "out")
    if source.chinese:
        jieba.initialize()


def main() -> None:
    parser = make_parser("speed", __doc__, SOURCES, n_seeds=1)
    parser.add_argument("--sizes", nargs="+", type=int, choices=SIZES, default=SIZES, help="default: all")
    options, fits, predictions = parser.parse_args(), [], []
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name in announced(options.corpora):
            source = SOURCES[name]
            texts = stretch(Labelled.read(source), max(*options.sizes, N_FITTED + N_PREDICTED))
            warm_up(source, texts[:N_FITTED], folder)
            for size in options.sizes:
                fits += time_fits(source, texts[:size], range(options.seeds), folder)
            predictions.append(time_predict(source, texts[: N_FITTED + N_PREDICTED], folder))
    note = (
        f"Seconds, median of {options.seeds} run(s). Python: `fit` in a warm process. Command (report included) and "
        "LSA: whole processes. A corpus that is too small is filled up by splicing halves of texts of one topic. "
        "LSA is left out where it has too few terms to run, and on the slowest inputs."
    )
    header = ["corpus", "documents", "characters each", "k", "Python", "command", "LSA", "LSA / command"]
    print_section("Clustering", note, header, fits)
    note = (
        f"{N_PREDICTED:,} unseen documents, k = {SMALL_K}. textclust may use every core. The peer is "
        "`TfidfVectorizer.transform` and `KMeans.predict`, after jieba for Chinese. One document: median on a loaded "
        "model."
    )
    header = ["corpus", "documents a second", "the peer's", "ratio", "one document, ms"]
    print_section("Predicting", note, header, predictions)


if __name__ == "__main__":
    main()
