"""How far to trust the confidence, the assignment of unseen documents, and the novelty score."""

from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import CORPORA, announced, make_parser, print_figures
from benchmarks.labelled import Labelled
from textclust.arrays import Bools
from textclust.model import Assignment, Settings


def confidence_auroc(corpus: Labelled, assignment: Assignment) -> float:
    assigned = assignment.cluster >= 0
    correct = corpus.matched_topics(assignment.cluster) == corpus.topics
    return roc_auc_score(correct[assigned], assignment.confidence[assigned])


def held_back(corpus: Labelled, seed: int) -> Bools:
    """A fifth of the documents, chosen by content so that no copy of one is fitted."""
    return corpus.keys % 5 == seed % 5


def unseen_nmi(corpus: Labelled, seed: int) -> list[float]:
    """NMI on all fitted documents, on as many of them as are held back, and on those held back."""
    fitted, unseen = corpus.where(~held_back(corpus, seed)), corpus.where(held_back(corpus, seed))
    result = fitted.fit(Settings(corpus.k, seed=seed))
    labels, as_many = fitted.assign(result).cluster, held_back(fitted, seed + 1)
    predicted = result.model.assign(unseen.documents).cluster
    return [fitted.nmi(labels), fitted.where(as_many).nmi(labels[as_many]), unseen.nmi(predicted)]


def novelty_auroc(corpus: Labelled, seed: int) -> float:
    topics = np.random.default_rng(seed).permutation(np.unique(corpus.topics))
    is_new, is_held = np.isin(corpus.topics, topics[: max(1, corpus.k // 5)]), held_back(corpus, seed)
    fitted, tested = corpus.where(~is_new & ~is_held), is_new | is_held
    model = fitted.fit(Settings(fitted.k, seed=seed)).model
    return roc_auc_score(is_new[tested], model.assign(corpus.where(tested).documents).novelty)


def main() -> None:
    options = make_parser("trust", __doc__, CORPORA, n_seeds=3).parse_args()
    seeds, rankings, unseen = range(options.seeds), {}, {}
    for name in announced(options.corpora):
        corpus = Labelled.read(CORPORA[name])
        assignments = [corpus.assign(corpus.fit(Settings(corpus.k, seed=seed))) for seed in seeds]
        confidence = fmean(confidence_auroc(corpus, assignment) for assignment in assignments)
        rankings[name] = [confidence, fmean(novelty_auroc(corpus, seed) for seed in seeds)]
        nmis = np.mean([unseen_nmi(corpus, seed) for seed in seeds], axis=0).tolist()
        unseen[name] = [*nmis, nmis[2] / nmis[1]]
    note = (
        f"AUROC, mean of {options.seeds} seed(s). Confidence: correct against wrong among the assigned documents, "
        "under the best matching. Novelty: a random fifth of the topics, kept out of the fit, against held-back "
        "documents of the other topics."
    )
    print_figures("Confidence and novelty", note, ["confidence", "novelty"], rankings)
    note = "NMI after a fit on four fifths. NMI is higher on fewer documents, so the ratio is between equal shares."
    print_figures("Unseen documents", note, ["fitted", "a fitted fifth", "the held-back fifth", "ratio"], unseen)


if __name__ == "__main__":
    main()
