"""Every method with the true k; AP against k-means as APCESA's last step; member selection; and the photos.

Corpora run side by side, each on one thread, and times are CPU seconds.
"""

import time
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

import numpy as np
from joblib import Parallel, delayed, parallel_config
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, precision_recall_fscore_support

from benchmarks.common import CORPORA, MATRICES, announced, corpora_folder, make_parser, print_figures, print_section
from benchmarks.labelled import ALL_CORES, Labelled
from textclust.affinity import find_exemplars
from textclust.arrays import Ints
from textclust.features.encoded import Features
from textclust.jobs.photos import open_photos
from textclust.methods import METHODS
from textclust.methods.apcesa import DEFAULT, PAPER, Recipe
from textclust.model import Settings
from textclust.model.grouping import Grouping, group_rows

SELECTING = "apcesa, select"
VARIANTS = {**{name: Settings(method=name) for name in METHODS}, SELECTING: Settings(select=True)}
ENSEMBLES = ("apcesa", SELECTING, "apcesa-paper", "selective")
RECIPES = {"apcesa-paper": PAPER, "apcesa": DEFAULT}
LAST_STEPS = ("AP", "k-means", "k-means x10")
LAST_STEP_SEEDS = 3
DISTINCT_PHOTOS = ["buses", "dinosaurs", "flowers", "horses"]


@dataclass(frozen=True)
class Scorer:
    """Scores labels of a clustering's distinct rows on all the documents of the sample, copies included."""

    features: Features
    places: Ints
    documents: Labelled

    @classmethod
    def of(cls, corpus: Labelled, raw: bool) -> "Scorer":
        result = corpus.fit(Settings(corpus.k, raw=raw, members=1))
        sampled = corpus.where(np.isin(corpus.keys, result.sample.keys))
        return cls(result.features, np.searchsorted(result.sample.keys, sampled.keys), sampled)

    def nmi(self, grouping: Grouping, labels: Ints) -> float:
        return self.documents.nmi(self.features.per_document(labels[grouping.place_of])[self.places])


@dataclass(frozen=True)
class Figures:
    """One corpus: each method's means over the seeds, and a row of the last-step table for each recipe."""

    nmi: dict[str, float]
    seconds: dict[str, float]
    anmi: dict[str, float]
    last_step: dict[str, list[float]]


def anmi(labels: Ints, members: Ints) -> float:
    return fmean(normalized_mutual_info_score(labels, member, average_method="geometric") for member in members)


def last_step(name: str, embedding: np.ndarray, k: int, recipe: Recipe, seed: int) -> Ints:
    if name == "AP":
        max_points = max(recipe.max_points, 3 * k)
        return find_exemplars(embedding, k, max_points=max_points, seed=seed, swap=recipe.swap).labels
    return KMeans(k, n_init=1 if name == "k-means" else 10, random_state=seed).fit_predict(embedding)


def compare_last_steps(scorer: Scorer, grouping: Grouping, k: int, recipe: Recipe) -> list[float]:
    """Each last step's NMI, then each one's ANMI, then each one's agreement between seeds."""
    outcome, figures = grouping.clustering.outcome, []
    for name in LAST_STEPS:
        runs = [last_step(name, outcome.embedding, k, recipe, seed) for seed in range(LAST_STEP_SEEDS)]
        quality = fmean(scorer.nmi(grouping, labels) for labels in runs)
        agreement = fmean(adjusted_rand_score(*pair) for pair in combinations(runs, 2))
        figures.append([quality, fmean(anmi(labels, outcome.members) for labels in runs), agreement])
    return np.transpose(figures).ravel().tolist()


def measure(name: str, n_seeds: int) -> Figures:
    corpus = Labelled.read((CORPORA | MATRICES)[name])
    scorers, figures = {raw: Scorer.of(corpus, raw) for raw in (False, True)}, Figures({}, {}, {}, {})
    excerpt = corpus.where(np.arange(len(corpus.topics)) < 100)
    for variant, settings in VARIANTS.items():
        excerpt.fit(replace(settings, n_clusters=3))  # loads the method's code
        scorer = scorers[settings.text_options().raw]
        start = time.process_time()
        runs = [
            group_rows(scorer.features, replace(settings, n_clusters=corpus.k, seed=s), None, 1) for s in range(n_seeds)
        ]
        figures.seconds[variant] = (time.process_time() - start) / n_seeds
        figures.nmi[variant] = fmean(scorer.nmi(run, run.clustering.outcome.labels) for run in runs)
        if variant in ENSEMBLES:
            figures.anmi[variant] = fmean(
                anmi(run.clustering.outcome.labels, run.clustering.outcome.members) for run in runs
            )
        if variant in RECIPES:
            figures.last_step[variant] = compare_last_steps(scorer, runs[0], corpus.k, RECIPES[variant])
    return figures


def print_methods(results: dict[str, Figures], n_seeds: int) -> None:
    sampled = f"Mean of {n_seeds} seed(s), on the documents of the default sample of {Settings().sample:,}."
    for title, note, field, columns in (
        ("NMI", sampled, "nmi", VARIANTS),
        ("CPU seconds", "One thread; without reading, tokenizing and describing.", "seconds", VARIANTS),
        ("ANMI", "Mean NMI with all of the method's own members, kept or not.", "anmi", ENSEMBLES),
    ):
        rows = {name: [getattr(figures, field)[column] for column in columns] for name, figures in results.items()}
        print_figures(title, note, [*columns], rows)


def print_claims(results: dict[str, Figures]) -> None:
    columns = [f"{score}: {step}" for score in ("NMI", "ANMI", "seed ARI") for step in LAST_STEPS]
    note = (
        f"One embedding for each corpus, {LAST_STEP_SEEDS} seeds of the last step alone, and no polishing after it. "
        "k-means is scikit-learn's, from one k-means++ start or the best of ten."
    )
    for method in RECIPES:
        rows = {name: figures.last_step[method] for name, figures in results.items()}
        print_figures(f"The last step of {method}", note, columns, rows)
    gains = np.array([figures.nmi[SELECTING] - figures.nmi["apcesa"] for figures in results.values()])
    row = [
        f"{gains.mean():+.3f}",
        *(int(found.sum()) for found in (gains > 0.005, abs(gains) <= 0.005, gains < -0.005)),
    ]
    header = ["mean gain in NMI", "corpora better", "within 0.005", "worse"]
    print_section("Member selection", "apcesa with `select` against apcesa with all its members.", header, [row])


def score_photos(photos: Labelled, n_seeds: int) -> list[float]:
    settings = Settings(photos.k, "ap-kmeans")
    figures = []
    for seed in range(n_seeds):
        labels = photos.assign(photos.fit(replace(settings, seed=seed), is_photos=True)).cluster
        matched = photos.matched_topics(labels)
        scores = precision_recall_fscore_support(photos.topics, matched, labels=DISTINCT_PHOTOS, average="macro")
        figures.append([photos.nmi(labels), *scores[:2]])
    return np.mean(figures, axis=0).tolist()


def print_photos(n_seeds: int) -> None:
    (batch,) = open_photos([str(corpora_folder() / "photos")], ALL_CORES)[0].batches()
    photos = Labelled(batch.content, np.array(batch.labels))
    rows = [
        [name, len(chosen.topics), chosen.k, *score_photos(chosen, n_seeds)]
        for name, chosen in (("all", photos), ("the four", photos.where(np.isin(photos.topics, DISTINCT_PHOTOS))))
    ]
    note = f"ap-kmeans. Precision and recall are means over four distinct classes: {', '.join(DISTINCT_PHOTOS)}."
    print_section("Photos", note, ["classes", "photos", "k", "NMI", "precision", "recall"], rows)


def main() -> None:
    options = make_parser("methods", __doc__, [*CORPORA, *MATRICES, "photos"], n_seeds=1).parse_args()
    if names := [name for name in options.corpora if name != "photos"]:
        with parallel_config("loky", inner_max_num_threads=1):
            found = Parallel(ALL_CORES, batch_size=1)(delayed(measure)(n, options.seeds) for n in announced(names))
        results = dict(zip(names, found, strict=True))
        print_methods(results, options.seeds)
        print_claims(results)
    if "photos" in options.corpora:
        print_photos(options.seeds)


if __name__ == "__main__":
    main()
