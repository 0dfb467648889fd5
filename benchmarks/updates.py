"""Whether an update finds a topic that was kept out, invents none, and keeps old texts in their topics."""

import numpy as np

from benchmarks.common import CORPORA, Corpus, announced, make_parser, print_section, read_field
from textclust import TextClusterer

NAMES = ["20ng", "bbc", "agnews-test", "stackoverflow", "thucnews-titles", "cnews-1k", "shopping10"]
FIRST_SHARE = 0.7
GOOD_F1 = 0.7
MOST_DOCUMENTS = 20_000
COMPLAINTS = 44


def best_f1(updated: TextClusterer, is_hidden: np.ndarray) -> float:
    """That of the one new main topic that matches best."""
    found = [updated.labels_ == topic.cluster for topic in updated.clusters_ if topic.new]
    return float(max((2 * (rows & is_hidden).sum() / (rows.sum() + is_hidden.sum()) for rows in found), default=0))


def count_new(updated: TextClusterer) -> int:
    return sum(topic.new for topic in updated.clusters_)


def read(corpus: Corpus, *fields: str) -> list[np.ndarray]:
    return [np.array(read_field(corpus.path, field)[:MOST_DOCUMENTS], object) for field in fields]


def halves(count: int, seed: int) -> list[np.ndarray]:
    return np.split(np.random.default_rng(seed).permutation(count), [round(FIRST_SHARE * count)])


def fit_and_update(first: np.ndarray, later: np.ndarray, seed: int) -> TextClusterer:
    return TextClusterer(random_state=seed).fit(first.tolist()).update(later.tolist())


def hidden_topics(names: list[str], n_trials: int) -> None:
    rows, all_scores, all_controls = [], [], []
    for name in announced(names):
        texts, labels = read(CORPORA[name], "text", "label")
        scores, controls = [], []
        for seed, hidden in enumerate(np.random.default_rng(0).permutation(np.unique(labels))[:n_trials]):
            first, later = halves(len(texts), seed)
            updated = fit_and_update(texts[first[labels[first] != hidden]], texts[later], seed)
            scores.append(best_f1(updated, labels[later] == hidden))
            controls.append(count_new(fit_and_update(texts[first], texts[later], seed)))
        rows.append([name, ", ".join(f"{score:.2f}" for score in scores), *tallies(scores, controls)])
        all_scores, all_controls = all_scores + scores, all_controls + controls
    print_section(
        "A topic that was kept out",
        f"The fit, with no options, has {FIRST_SHARE:.0%} of a corpus less one topic drawn by lot. The update has the "
        f"rest. In a control nothing is kept out. At most {MOST_DOCUMENTS:,} documents of a corpus are used.",
        ["corpus", "F1 of the best new topic", f"trials with F1 of {GOOD_F1}", "controls with no new topic"],
        [*rows, ["**all**", f"mean {np.mean(all_scores):.2f}", *tallies(all_scores, all_controls)]],
    )


def tallies(scores: list[float], controls: list[int]) -> list[str]:
    return [f"{sum(score >= GOOD_F1 for score in scores)} of {len(scores)}", f"{controls.count(0)} of {len(controls)}"]


def small_complaints(n_trials: int) -> None:
    queries, intents = read(CORPORA["banking77"], "text", "label")
    rows = []
    for n_intents in (12, 76):
        scores = []
        for seed in range(3 * n_trials):
            hidden, *others = np.random.default_rng(seed).permutation(np.unique(intents))[: n_intents + 1]
            usual, complaints = queries[np.isin(intents, others)], queries[intents == hidden][:COMPLAINTS]
            first, later = halves(len(usual), seed)
            updated = fit_and_update(usual[first], np.concatenate([complaints, usual[later]]), seed)
            scores.append(best_f1(updated, np.arange(len(updated.labels_)) < len(complaints)))
        rows.append([n_intents, len(updated.labels_), ", ".join(f"{score:.2f}" for score in sorted(scores)[::-1])])
    print_section(
        f"A complaint that goes from 0 to {COMPLAINTS} messages",
        "The complaint is one intent of banking77, drawn by lot, among other intents. 0.00 means that it was missed.",
        ["other intents", "messages in the last update", "F1 in each trial"],
        rows,
    )


def monthly() -> None:
    texts, dates = read(Corpus("weibo-trends-zh", 28, chinese=True), "text", "date")
    months = np.array([date[:7] for date in dates])
    first, *later = np.unique(months)
    model = start = TextClusterer().fit(texts[months == first].tolist())
    old_ids, rows = [-1, *(topic.cluster for topic in start.clusters_)], []
    for month in later:
        model = model.update(texts[months == month].tolist())
        now = model.predict(texts[months == first].tolist())
        stayed = now == start.labels_
        rows.append([month, count_new(model), stayed.mean(), (stayed | ~np.isin(now, old_ids)).mean()])
    print_section(
        "Month after month",
        f"weibo-trends-zh, fitted on {first} into {start.n_clusters_} topics. Shares are of that month's texts.",
        ["update", "new topics", "predicted into their first topic", "or into one born since"],
        rows,
    )


def main() -> None:
    options = make_parser("updates", __doc__, NAMES, n_seeds=4).parse_args()
    hidden_topics(options.corpora, options.seeds)
    small_complaints(options.seeds)
    monthly()


if __name__ == "__main__":
    main()
