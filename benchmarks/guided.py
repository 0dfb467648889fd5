"""What a few known documents, or a few hundred true pairs, add to the default method with the true k."""

import numpy as np

from benchmarks.common import CORPORA, announced, make_parser, print_figures
from benchmarks.labelled import Labelled
from textclust import TextClusterer
from textclust.arrays import Bools, Ints, Keys
from textclust.model import Settings
from textclust.pipeline import Result

KNOWN_PER_TOPIC = 10
N_PAIRS = 500


def without_copies(corpus: Labelled, result: Result) -> Bools:
    """Guidance goes only to documents whose terms no other has. A copy would score for free, or contradict it."""
    usable = result.features.usable
    rows, texts = result.features.row_of[usable], result.sample.keys[usable]
    return _occurs_once(corpus.keys) & np.isin(corpus.keys, texts[_occurs_once(rows)])


def _occurs_once(keys: Keys) -> Bools:
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[inverse] == 1


def with_known(corpus: Labelled, eligible: Bools, unguided: Ints, seed: int) -> list[float]:
    """Accuracy on the documents that are not known, without and with the known ones."""
    rng = np.random.default_rng(seed)
    is_known = np.zeros(len(corpus.topics), bool)
    for topic in np.unique(corpus.topics):
        rows = rng.permutation(np.flatnonzero(eligible & (corpus.topics == topic)))
        is_known[rows[: min(KNOWN_PER_TOPIC, (len(rows) + 1) // 2)]] = True
    known = np.where(is_known, corpus.topics.astype(object), None)
    model = TextClusterer(corpus.k, random_state=seed).fit(corpus.documents, known=known)
    names = np.array(
        [*(cluster.name.removeprefix("Mixed: ") for cluster in model.clusters_), ""]
    )  # the last is for cluster -1
    rest = corpus.where(~is_known)
    answers = rest.matched_topics(unguided[~is_known]), names[model.labels_[~is_known]]
    return [float(np.mean(answer == rest.topics)) for answer in answers]


def with_pairs(corpus: Labelled, eligible: Bools, unguided: Ints, seed: int) -> list[float]:
    """NMI without and with the pairs, and the share of must-links among them."""
    pairs = np.random.default_rng(seed).choice(np.flatnonzero(eligible), (2 * N_PAIRS, 2))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]][:N_PAIRS]
    same = np.equal(*corpus.topics[pairs].T)
    model = TextClusterer(corpus.k, random_state=seed)
    model.fit(corpus.documents, must_link=pairs[same].tolist(), cannot_link=pairs[~same].tolist())
    return [corpus.nmi(unguided), corpus.nmi(model.labels_), float(same.mean())]


def main() -> None:
    options = make_parser("guided", __doc__, CORPORA, n_seeds=3).parse_args()
    known, pairs = {}, {}
    for name in announced(options.corpora):
        corpus = Labelled.read(CORPORA[name])
        seeds = range(options.seeds)
        results = [corpus.fit(Settings(corpus.k, seed=seed)) for seed in seeds]
        eligible, unguided = without_copies(corpus, results[0]), [corpus.assign(result).cluster for result in results]
        known[name] = np.mean([with_known(corpus, eligible, unguided[s], s) for s in seeds], axis=0).tolist()
        pairs[name] = np.mean([with_pairs(corpus, eligible, unguided[s], s) for s in seeds], axis=0).tolist()
    seeds_note = f"Mean of {options.seeds} seed(s), each with its own draw."
    note = (
        "Accuracy on the other documents. A small topic gives half of its documents, rounded up. A guided cluster's "
        f"topic is the known label that names it; unguided clusters get their best matching. {seeds_note}"
    )
    print_figures(f"{KNOWN_PER_TOPIC} known documents a topic", note, ["unguided", "guided"], known)
    note = f"NMI on all documents. A pair is a must-link if it shares a topic, and else a cannot-link. {seeds_note}"
    print_figures(f"{N_PAIRS} random true pairs", note, ["unguided", "guided", "share of must-links"], pairs)


if __name__ == "__main__":
    main()
