"""How far to trust the chosen k, the confidence, the assignment of unseen documents, and the novelty score."""

from dataclasses import dataclass
from statistics import fmean, geometric_mean

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import CORPORA, MATRICES, Corpus, announced, make_parser, print_figures, print_section, timed
from benchmarks.labelled import Labelled, fit
from textclust.arrays import Bools
from textclust.model import Assignment, Settings

SIB200 = {name: Corpus(name, 7, chinese=True) for name in ("sib200-zh-hans", "sib200-zh-hant")}
EVERY_CORPUS = CORPORA | MATRICES | SIB200
NEAR = 1.5


@dataclass(frozen=True)
class ChosenK:
    """The k that each seed chose; the rest are means over the seeds."""

    true: int
    chosen: list[int]
    nmi_true: float
    nmi_chosen: float
    time_ratio: float

    @property
    def share_near(self) -> float:
        return fmean(self.true / NEAR <= k <= self.true * NEAR for k in self.chosen)


def choose_k(corpus: Labelled, seeds: range) -> tuple[ChosenK, list[Assignment]]:
    """The figures, and each seed's assignment at the true k."""
    fit(corpus.where(np.arange(len(corpus.topics)) < 200).prepare(), Settings())  # loads code and dictionaries
    prepared, tokenizing = timed(corpus.prepare)
    assignments, seconds = {}, {}
    for k in (corpus.k, "auto"):
        runs = [timed(fit, prepared, Settings(k, seed=seed)) for seed in seeds]
        assignments[k] = [assigner.assign(corpus.documents) for assigner, _ in runs]
        seconds[k] = tokenizing + fmean(taken for _, taken in runs)
    chosen = [int(assignment.cluster.max()) + 1 for assignment in assignments["auto"]]
    nmis = [fmean(corpus.nmi(assignment.cluster) for assignment in runs) for runs in assignments.values()]
    return ChosenK(corpus.k, chosen, *nmis, seconds["auto"] / seconds[corpus.k]), assignments[corpus.k]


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
    assigner = fit(fitted.prepare(), Settings(corpus.k, seed=seed))
    labels, as_many = assigner.assign(fitted.documents).cluster, held_back(fitted, seed + 1)
    predicted = assigner.model.assign(unseen.documents).cluster
    return [fitted.nmi(labels), fitted.where(as_many).nmi(labels[as_many]), unseen.nmi(predicted)]


def novelty_auroc(corpus: Labelled, seed: int) -> float:
    topics = np.random.default_rng(seed).permutation(np.unique(corpus.topics))
    is_new, is_held = np.isin(corpus.topics, topics[: max(1, corpus.k // 5)]), held_back(corpus, seed)
    fitted, tested = corpus.where(~is_new & ~is_held), is_new | is_held
    model = fit(fitted.prepare(), Settings(fitted.k, seed=seed)).model
    return roc_auc_score(is_new[tested], model.assign(corpus.where(tested).documents).novelty)


def print_choices(title: str, choices: dict[str, ChosenK]) -> None:
    def row(name: str, true: object, chosen: str, group: list[ChosenK]) -> list[object]:
        at_true, at_chosen = fmean(c.nmi_true for c in group), fmean(c.nmi_chosen for c in group)
        time_ratio = geometric_mean(c.time_ratio for c in group)
        return [name, true, chosen, at_true, at_chosen, f"{at_chosen / at_true:.1%}", f"{time_ratio:.2f}"]

    rows = [row(name, c.true, ", ".join(map(str, c.chosen)), [c]) for name, c in choices.items()]
    if len(choices) > 1:
        near = f"{sum(c.share_near for c in choices.values()):.1f} of {len(choices)} within a factor {NEAR}"
        rows.append(row("**mean**", "", near, [*choices.values()]))
    note = "Time ratio: tokenizing, fitting and describing in a warm process, with k chosen over k given."
    header = ["corpus", "true k", "chosen, by seed", "NMI at the true k", "at the chosen k", "share", "time ratio"]
    print_section(title, note, header, rows)


def main() -> None:
    options = make_parser("trust", __doc__, EVERY_CORPUS, n_seeds=3).parse_args()
    seeds, choices, rankings, unseen = range(options.seeds), {}, {}, {}
    for name in announced(options.corpora):
        corpus = Labelled.read(EVERY_CORPUS[name])
        choices[name], assignments = choose_k(corpus, seeds)
        if name in CORPORA:
            confidence = fmean(confidence_auroc(corpus, assignment) for assignment in assignments)
            rankings[name] = [confidence, fmean(novelty_auroc(corpus, seed) for seed in seeds)]
            nmis = np.mean([unseen_nmi(corpus, seed) for seed in seeds], axis=0).tolist()
            unseen[name] = [*nmis, nmis[2] / nmis[1]]
    print_choices("Choosing k: the text corpora", {name: c for name, c in choices.items() if name in CORPORA})
    print_choices("Choosing k: other corpora", {name: c for name, c in choices.items() if name not in CORPORA})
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
