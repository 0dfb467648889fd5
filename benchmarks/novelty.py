"""How well novelty finds documents that belong to no topic, both when they were in the fit and when they come later."""

from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import Corpus, announced, make_parser, print_section, read_field
from benchmarks.labelled import Labelled
from textclust.model import Settings

STRAY = "oos"  # clinc150's label for a query that is out of scope
STRAY_SHARE = 0.05
MIXES = {
    "bbc+english": ("bbc", ["20ng", "reuters-r8", "agnews-test", "stackoverflow", "banking77"]),
    "bbc+bilingual": ("bbc", ["20ng", "stackoverflow", "banking77", "csldcp", "shopping10"]),
    "bbc+long": ("bbc", ["20ng", "reuters-r8", "wos1k", "cfpb-complaints", "swde-cameras"]),
    "banking77+short": ("banking77", ["stackoverflow", "uci-news", "mtop-en", "airline-complaints", "tweet"]),
}


def with_strays(name: str, seed: int) -> tuple[Labelled, int]:
    """The corpus, and its number of true topics."""
    if name == "clinc150":
        return Labelled.read(Corpus(name, 150)), 150
    base, others = MIXES[name]
    corpus, rng = Labelled.read(Corpus(base, 0)), np.random.default_rng(seed)
    each = round(len(corpus.topics) * STRAY_SHARE / (1 - STRAY_SHARE) / len(others))
    pools = (np.array(read_field(Corpus(other, 0).path, "text"), object) for other in others)
    strays = [text for pool in pools for text in rng.choice(pool, each, replace=False)]
    return Labelled([*corpus.documents, *strays], np.array([*corpus.topics, *[STRAY] * len(strays)])), corpus.k


def aurocs(name: str, seed: int) -> list[float]:
    corpus, k = with_strays(name, seed)
    is_stray = corpus.topics == STRAY
    in_fit = [corpus.assign(corpus.fit(Settings(count, seed=seed))).novelty for count in (k, "auto")]
    tested = is_stray | (corpus.keys % 5 == seed % 5)
    later = corpus.where(~tested).fit(Settings(k, seed=seed)).model.assign(corpus.where(tested).documents).novelty
    return [*(roc_auc_score(is_stray, novelty) for novelty in in_fit), roc_auc_score(is_stray[tested], later)]


def main() -> None:
    options = make_parser("novelty", __doc__, ["clinc150", *MIXES], n_seeds=3).parse_args()
    rows = [
        [name, *map(fmean, zip(*(aurocs(name, seed) for seed in range(options.seeds)), strict=True))]
        for name in announced(options.corpora)
    ]
    mixes = " ".join(f"{name}: {', '.join(others)}." for name, (_, others) in MIXES.items())
    note = (
        f"AUROC, mean of {options.seeds} seed(s). The strays of clinc150 are its out-of-scope queries. The others are "
        f"{STRAY_SHARE:.0%} of the documents, drawn evenly from five corpora. {mixes}"
    )
    print_section("Novelty of strays", note, ["corpus", "fitted, true k", "fitted, k chosen", "not fitted"], rows)


if __name__ == "__main__":
    main()
