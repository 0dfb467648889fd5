"""How well names describe their clusters, and what naming costs."""

import re
import time
from collections import Counter
from typing import Any
from unittest.mock import patch

import numpy as np
import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.common import CORPORA, Corpus, announced, make_parser, print_section, read_field
from textclust import TextClusterer
from textclust.model import describing

ALL_CORPORA = CORPORA | {
    corpus.name: corpus
    for corpus in (
        Corpus("airline-complaints", 10),
        Corpus("cfpb-complaints", 15),
        Corpus("clinc150-test", 150),
        Corpus("uci-news", 20),
        Corpus("weibo-trends-zh", 20, chinese=True),
    )
}
QUICK = ["bbc", "tweet", "banking77", "stackoverflow", "cfpb-complaints", "shopping10", "thucnews-titles"]
TIMED = ["20ng", "banking77", "stackoverflow", "thucnews-titles"]
LEVELS = [20, 60, 220]

_HAN_OR_WORD = re.compile(r"[㐀-鿿]+|[^\W_㐀-鿿]+(?:'\w+)?")
_MARKS = re.compile(r"^Mixed: |(, etc\.)?( \(\d+\))*$")
_STEMMER = Stemmer.Stemmer("english")


def stems(text: str) -> set[str]:
    return set(_STEMMER.stemWords(_HAN_OR_WORD.findall(text.lower().replace("’", "'"))))


def coverage(name: str, texts: list[str]) -> float:
    """The share of the texts that have the content words of a part of the name, or two of them if it has more.

    It reads all texts, and with its own rules rather than the product's tokenizer.
    """
    parts = []
    for part in _MARKS.sub("", name).split(", "):
        words = _HAN_OR_WORD.findall(part.lower())
        content = [word for word in words if word not in ENGLISH_STOP_WORDS and not word.endswith("n't")]
        parts.append(stems(" ".join(content or words)))

    def mentions(text: str) -> bool:
        own = stems(text)
        found = ([word in own or (not word.isascii() and word in text) for word in part] for part in parts if part)
        return any(sum(hits) >= min(2, len(hits)) for hits in found)

    return float(np.mean([mentions(text) for text in texts]))


def judge(corpus: Corpus, seed: int) -> list[tuple[str, float, float]]:
    """For each cluster: the kind of its name, its coverage, and the share of its commonest known label."""
    texts, labels = read_field(corpus.path, "text"), read_field(corpus.path, "label")
    fitted = TextClusterer(n_clusters=corpus.k, random_state=seed).fit(texts)
    judged = []
    for cluster, topic in enumerate(fitted.clusters_):
        rows = np.flatnonzero(fitted.labels_ == cluster).tolist()
        kind = "mixed" if topic.name.startswith("Mixed: ") else "broad" if ", etc." in topic.name else "plain"
        purity = max(Counter(labels[row] for row in rows).values()) / len(rows)
        judged.append((kind, coverage(topic.name, [texts[row] for row in rows]), purity))
    return judged


def summarise(judged: list[tuple[str, float, float]]) -> list[object]:
    kinds = Counter(kind for kind, _, _ in judged)
    plain = np.array([covered for kind, covered, _ in judged if kind == "plain"])
    shares = [f"{kinds[kind] / len(judged):.0%}" for kind in ("plain", "broad", "mixed")]
    fit = [f"{value:.0%}" for value in (plain.mean(), plain.min(), np.mean(plain < 0.5))] if len(plain) else ["-"] * 3
    return [len(judged), *shares, *fit]


def cost(corpus: Corpus) -> list[object]:
    """CPU seconds of a fit with three levels on one thread, and of the naming in it."""
    texts, spent, describe = read_field(corpus.path, "text"), [], describing.describe_texts

    def timed_describe(*arguments: Any) -> object:
        start = time.process_time()
        described = describe(*arguments)
        spent.append(time.process_time() - start)
        return described

    TextClusterer(n_clusters=[2, 4]).fit(texts[::20])  # loads the compiled code
    with patch.object(describing, "describe_texts", timed_describe):
        start = time.process_time()
        TextClusterer(n_clusters=LEVELS, n_jobs=1).fit(texts)
        whole = time.process_time() - start
    return [corpus.name, f"{whole:.2f}", f"{sum(spent):.2f}", f"{sum(spent) / whole:.0%}"]


def main() -> None:
    parser = make_parser("names", __doc__, ALL_CORPORA, n_seeds=1)
    parser.add_argument("--quick", action="store_true", help=f"only {', '.join(QUICK)}")
    options = parser.parse_args()
    names = QUICK if options.quick else options.corpora
    judged = {
        name: [row for seed in range(options.seeds) for row in judge(ALL_CORPORA[name], seed)]
        for name in announced(names)
    }
    everything = [row for rows in judged.values() for row in rows]
    print_section(
        "Names",
        "Names by their kind, and the coverage of the plain ones: the share of a cluster that mentions its name.",
        ["corpus", "clusters", "plain", "etc.", "mixed", "mean coverage", "lowest", "under a half"],
        [[name, *summarise(rows)] for name, rows in (judged | {"**all**": everything}).items()],
    )
    print_section(
        "Names against known labels",
        "The share of a cluster that has its commonest label, as a mean over the clusters with each kind of name.",
        ["name", "purity"],
        [
            [kind, float(np.mean(purities))]
            for kind in ("plain", "broad", "mixed")
            if (purities := [purity for own, _, purity in everything if own == kind])
        ],
    )
    print_section(
        "The cost of names",
        f"CPU seconds of a fit with levels of {LEVELS} topics, on one thread.",
        ["corpus", "fit", "naming", "share"],
        [cost(ALL_CORPORA[name]) for name in announced(names) if name in TIMED],
    )


if __name__ == "__main__":
    main()
