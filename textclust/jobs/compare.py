"""Methods by seeds against known topics, on one tokenization."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from textclust.arrays import Ints, Keys, find_keys
from textclust.corpus import ReadOptions, Source, count_notices, open_source
from textclust.errors import InputError, check_whole
from textclust.jobs.results import draw_sample
from textclust.jobs.runner import LocalRunner, Runner
from textclust.model import Settings
from textclust.model.sample import document_keys
from textclust.pipeline import Extras, Result, fit
from textclust.progress import notify, stage, timed
from textclust.scores import ari, score_counts

_NOT_THE_METHOD = ("finding terms", "cleaning", "embedding", "describing")  # stages


@dataclass(frozen=True)
class Comparison:
    """One method's means over the seeds. `seed_agreement` is the mean ARI between seeds, and None for one seed."""

    method: str
    n_clusters: float
    nmi: float
    nmi_spread: float
    ari: float
    accuracy: float
    seed_agreement: float | None
    seconds: float


def run_compare(
    inputs: Sequence[str], settings: Settings, options: ReadOptions, methods: Sequence[str], n_seeds: int, threads: int
) -> list[Comparison]:
    """Score each method on the rows whose documents are in the sample: all of them, unless the corpus is larger."""
    check_whole("The number of seeds", n_seeds, 1, 1000)
    options = replace(options, columns=dict.fromkeys(settings.ignore, "--ignore"), unit=settings.unit)
    with open_source(inputs, options) as source:
        variants = [replace(settings, method=method).in_effect(not source.is_matrix)[0] for method in methods]
        runner = LocalRunner(threads)
        sample = draw_sample(source, runner, settings.sample).completed()
        notify(*source.notices, *count_notices(sample.skipped))
        if not any(sample.documents.labels or ()):
            raise InputError(f"{inputs[0]} has no labels to compare with. Name their column with --label-field.")
        truth = _truth(source, runner, sample.keys)
    results, earlier = [], dict[bool, Result]()  # by whether the texts are raw
    with stage("comparing", len(variants) * n_seeds) as advance:
        for variant in variants:
            runs, raw = [], variant.text_options().raw
            for seed in range(settings.seed, settings.seed + n_seeds):
                with timed() as timings:
                    extras = Extras(terms=source.terms, earlier=earlier.get(raw))
                    earlier[raw] = fit(sample, replace(variant, seed=seed), threads, extras)
                seconds = sum(spent for name, spent in timings.items() if name not in _NOT_THE_METHOD)
                runs.append((earlier[raw].assigner()(sample.documents.content, sample.keys, None).cluster, seconds))
                advance(1)
            results.append(_summarise(variant.method, runs, truth))
    return results


def _truth(source: Source, runner: Runner, keys: Keys) -> Counter[tuple[str | None, int]]:
    """How many rows have each topic and each document of the sample."""
    truth = Counter[tuple[str | None, int]]()
    for labels, found in runner.map(lambda batch: (batch.labels, document_keys(batch.content)), source):
        places, is_sampled = find_keys(keys, found)
        if labels is not None:
            truth.update((labels[row], int(places[row])) for row in np.flatnonzero(is_sampled))
    return truth


def _summarise(method: str, runs: list[tuple[Ints, float]], truth: Counter[tuple[str | None, int]]) -> Comparison:
    scores = []
    for labels, _ in runs:
        pairs, clusters = Counter[tuple[str | None, int]](), labels.tolist()
        for (topic, place), count in truth.items():
            pairs[topic, clusters[place]] += count
        scores.append(score_counts(pairs))
    agreements = [ari(a, b) for (a, _), (b, _) in combinations(runs, 2)]
    return Comparison(
        method=method,
        n_clusters=float(np.mean([labels.max() + 1 for labels, _ in runs])),
        nmi=float(np.mean([score.nmi for score in scores])),
        nmi_spread=float(np.std([score.nmi for score in scores])),
        ari=float(np.mean([score.ari for score in scores])),
        accuracy=float(np.mean([score.accuracy for score in scores])),
        seed_agreement=float(np.mean(agreements)) if agreements else None,
        seconds=float(np.median([seconds for _, seconds in runs])),  # the first run may also load code
    )
