"""The base clusterings of the ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textclust.arrays import Ints, Sparse
from textclust.ensemble.sequential import Runs
from textclust.ensemble.units import Units
from textclust.parallel import run_all
from textclust.progress import stage
from textclust.weighting import smoothing

LANES = 192  # clusters swept side by side: more would push the table out of the cache
_KNOWN_SHARE = 0.1  # of an average cluster: enough for a few known documents to hold theirs while it grows


@dataclass(frozen=True)
class Family:
    """Runs that share a view of the documents and a measure, with the number of clusters of each."""

    rows: Sparse
    by_cosine: bool
    cluster_counts: Sequence[int]


def spread_counts(n_clusters: int, n_runs: int) -> list[int]:
    """Every other run has k clusters; the rest have up to 2k, so that small topics get clusters of their own."""
    return [round(n_clusters * 2 ** ((run + 1) / n_runs)) if run % 2 else n_clusters for run in range(n_runs)]


def sequential_members(families: Sequence[Family], units: Units, rng: np.random.Generator, jobs: int) -> Ints:
    """Members by rows: the labels of each run."""
    tasks = []
    for family in families:
        counts = [min(max(count, units.n_known), len(units)) for count in family.cluster_counts]
        if counts:
            rows = units.merge(family.rows, min(counts), known_share=_KNOWN_SHARE)
            term_totals = None if family.by_cosine else rows.sum(axis=0)
            # Seeds are drawn before the work is split, so the number of threads changes nothing.
            tasks += [(rows, term_totals, group, rng.spawn(1)[0]) for group in _pack(counts)]

    with stage("k-means runs", sum(len(task[2]) for task in tasks)) as advance:

        def run(index: int) -> Ints:
            rows, term_totals, counts, own_rng = tasks[index]
            pseudo_counts = None if term_totals is None else smoothing(term_totals, min(counts))
            labels = Runs(rows, units, counts, pseudo_counts).run_from_random(own_rng)
            advance(len(counts))
            return labels[units.of_row].T

        return np.vstack(run_all(run, range(len(tasks)), jobs))


def _pack(counts: list[int]) -> list[list[int]]:
    groups: list[list[int]] = [[]]
    for count in counts:
        if groups[-1] and sum(groups[-1]) + count > LANES:
            groups.append([])
        groups[-1].append(count)
    return groups
