"""The choice of k, the levels, the verdict on structure, and unequal topics."""

import time
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean, median

import numpy as np
import rjieba
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.common import CORPORA, Corpus, announced, make_parser, print_section, read_field
from benchmarks.labelled import Labelled
from textclust.arrays import Ints
from textclust.model import Settings
from textclust.pipeline import Result

# The fourteen tasks on raw and short texts: twelve corpora, of which clinc150-test and mtop-en count twice.
RAW = ("clinc150-test", "mtop-en", "uci-news", "wos1k", "iflytek-zh", "weibo-trends-zh", "cfpb-complaints")
RAW += ("reuters-single", "airline-complaints", "swde-cameras", "sib200-es", "sib200-ru")
TWO_LEVELS = ("clinc150-test", "mtop-en", "uci-news", "wos1k", "cfpb-complaints")
QUICK = ("bbc", "reuters-r8", "tweet", "cnews-1k", "mtop-en", "sib200-ru")


@dataclass(frozen=True)
class Figures:
    """One corpus's results. Shares are of the AMI at the true k, capped at 1."""

    true_counts: list[int]
    main_counts: list[int]
    main_share: float
    best_share: float
    nmi: float
    accuracy: float
    verdicts: set[str]
    shuffled_verdict: str | None
    time_ratio: float
    nested_gains: list[float]  # of each level of a fit with both true counts, over a flat fit


def read_levels(name: str) -> list[Labelled]:
    """The corpus under each of its levels of labels, coarsest first."""
    path = Corpus(name, k=0).path
    texts, fields = read_field(path, "text"), ("label", "label2") if name in TWO_LEVELS else ("label",)
    return [Labelled(texts, np.array(read_field(path, field), str)) for field in fields]


def shuffled(corpus: Labelled, is_chinese: bool) -> Labelled:
    """The same words dealt out anew, to texts of the same lengths."""
    texts = [rjieba.cut(text) if is_chinese else text.split() for text in corpus.documents]
    words = np.random.default_rng(0).permutation(np.array([word for text in texts for word in text], object))
    parts = np.split(words, np.cumsum([len(text) for text in texts])[:-1])
    return replace(corpus, documents=[" ".join(part) for part in parts])


def timed_fit(corpus: Labelled, settings: Settings) -> tuple[Result, float]:
    """The result, and the CPU seconds from texts to a described model."""
    start = time.process_time()
    return corpus.fit(settings), time.process_time() - start


def measure(name: str, n_seeds: int) -> Figures:
    truths = read_levels(name)
    corpus = truths[0]
    first, auto_seconds = timed_fit(corpus, Settings())
    finest = len(set(corpus.assign(first).levels[:, -1].tolist()) - {-1})
    runs = [first, *(corpus.fit(Settings(seed=seed), earlier=first) for seed in range(1, n_seeds))]
    fewer = corpus.where(np.random.default_rng(0).random(len(corpus.topics)) >= 0.01).fit(Settings())

    @cache
    def flat(k: int, seed: int) -> Ints:
        return corpus.assign(corpus.fit(Settings(k, seed=seed), earlier=first)).cluster

    def share(truth: Labelled, labels: Ints, seed: int) -> float:
        found, at_true_k = (adjusted_mutual_info_score(truth.topics, each) for each in (labels, flat(truth.k, seed)))
        return min(1.0, found / at_true_k)

    seeds, main_shares, best_shares, gains = range(min(n_seeds, 3)), [], [], []
    for seed in seeds:
        assignment, count = corpus.assign(runs[seed]), runs[seed].model.choice.chosen
        nearest = min(truths, key=lambda truth: abs(np.log(truth.k / count)))
        main_shares.append(share(nearest, assignment.cluster, seed))
        best_shares += [max(share(truth, level, seed) for level in assignment.levels.T) for truth in truths]
        if len(truths) > 1:
            both = corpus.fit(Settings(tuple(truth.k for truth in truths), seed=seed), earlier=first)
            pairs = zip(truths, corpus.assign(both).levels.T, strict=True)
            gains.append([truth.nmi(level) - truth.nmi(flat(truth.k, seed)) for truth, level in pairs])
    is_chinese = CORPORA[name].chinese if name in CORPORA else name.endswith("-zh")
    return Figures(
        true_counts=[truth.k for truth in truths],
        main_counts=[run.model.choice.chosen for run in [*runs, fewer]],
        main_share=fmean(main_shares),
        best_share=fmean(best_shares),
        nmi=fmean(corpus.nmi(flat(corpus.k, seed)) for seed in seeds),
        accuracy=fmean(np.mean(corpus.matched_topics(flat(corpus.k, seed)) == corpus.topics) for seed in seeds),
        verdicts={run.model.structure for run in runs},
        shuffled_verdict=shuffled(corpus, is_chinese).fit(Settings()).model.structure,
        time_ratio=auto_seconds / timed_fit(corpus, Settings(finest))[1],
        nested_gains=np.mean(gains, axis=0).tolist() if gains else [],
    )


def print_choices(results: dict[str, Figures]) -> None:
    numbers = {
        name: [max(found.main_counts) / min(found.main_counts), found.main_share, found.best_share, found.time_ratio]
        for name, found in results.items()
    }
    rows = [
        [name, ", ".join(map(str, found.true_counts)), " ".join(map(str, found.main_counts)), *numbers[name]]
        for name, found in results.items()
    ]
    for summary in (fmean, median, min, max):
        title = summary.__name__.removeprefix("f")
        rows.append([f"**{title}**", "", "", *map(summary, zip(*numbers.values(), strict=True))])
    note = (
        "The main k for each seed, and last with 1% of the rows removed. Shares are of the AMI at the true k, capped "
        "at 1. Time is CPU time from texts to a model, over that of one fit at the finest k."
    )
    header = ["corpus", "true k", "main k", "varies by", "main level's share", "best level's share", "time"]
    print_section("Choosing k", note, header, rows)


def print_true_counts(results: dict[str, Figures]) -> None:
    rows = [
        [name, found.nmi, found.accuracy, ", ".join(sorted(found.verdicts)), found.shuffled_verdict]
        for name, found in results.items()
    ]
    if twelve := [(found.nmi, found.accuracy) for name, found in results.items() if name in CORPORA]:
        rows.append([f"**mean of the first {len(twelve)}**", *map(fmean, zip(*twelve, strict=True)), "", ""])
    note = "NMI and accuracy at the true k. The verdict with no k, and with the words shuffled across the documents."
    print_section("The true k, and structure", note, ["corpus", "NMI", "accuracy", "verdict", "shuffled"], rows)
    rows = [[name, *found.nested_gains] for name, found in results.items() if found.nested_gains]
    note = "NMI with both true counts given, less that of a flat fit."
    print_section("Two given levels", note, ["corpus", "coarse", "fine"], rows)


def print_small_topics() -> None:
    [bbc], rows = read_levels("bbc"), []
    names = np.unique(bbc.topics)
    for large in ("business", "sport"):
        for left_out in names[names != large]:
            sizes = dict.fromkeys(names, 20) | {large: 450, left_out: 0}
            corpus = first_of_each(bbc, sizes)
            levels = corpus.assign(corpus.fit(Settings())).levels.T
            tables = [contingency_matrix(corpus.topics, level) for level in levels]
            best = np.hstack([2 * table / (table.sum(axis=1)[:, None] + table.sum(axis=0)) for table in tables])
            found = zip(np.unique(corpus.topics), best.max(axis=1), strict=True)
            rows.append([large, ", ".join(f"{name} {score:.2f}" for name, score in found if name != large)])
    note = "Three topics of 20 bbc articles beside one of 450, with no k: each one's F1 with its best cluster."
    print_section("Small topics", note, ["large topic", "small topics"], rows)
    pairs = [first_of_each(bbc, {a: 20, b: 20}) for a in names for b in names if a < b]
    verdicts = [pair.fit(Settings()).model.structure for pair in pairs]
    row = [verdicts.count(verdict) for verdict in ("clear", "weak", "none")]
    print_section("Few documents", "Verdicts on 20 + 20 articles of each two topics.", ["clear", "weak", "none"], [row])


def first_of_each(corpus: Labelled, sizes: dict[str, int]) -> Labelled:
    chosen = [np.flatnonzero(corpus.topics == topic)[:size] for topic, size in sizes.items()]
    return corpus.where(np.isin(np.arange(len(corpus.topics)), np.concatenate(chosen)))


def main() -> None:
    parser = make_parser("levels", __doc__, [*CORPORA, *RAW], n_seeds=5)
    parser.add_argument("--quick", action="store_true", help="six small corpora and two seeds")
    options = parser.parse_args()
    print_small_topics()  # first, so that no compiling or importing is timed below
    names, n_seeds = (QUICK, 2) if options.quick else (options.corpora, options.seeds)
    results = {name: measure(name, n_seeds) for name in announced(names)}
    print_choices(results)
    print_true_counts(results)


if __name__ == "__main__":
    main()
