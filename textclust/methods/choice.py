"""Choosing the number of clusters, from an ensemble whose members have widely varied numbers of their own."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Floats, Ints, to_dense
from textclust.ensemble import Family, Units, hypergraph, sequential_members
from textclust.methods.families import vector_views, word_views
from textclust.methods.rows import Rows, Task
from textclust.scores import ari

_RUNS = 56  # with 32, the falls at small counts are too noisy to tell a peak from a slope
_LARGEST_RUN = 128  # clusters; finer topics are left to the level below
_SPACING = -0.35  # the runs' counts are evenly spaced in this power: small runs are cheap, and vary the most
_FEWEST_ROWS, _MOST_ROWS = 2000, 6000  # enough for a hundred topics; more would cost as much as the fit
_ENTRIES = 300_000  # of the matrix; long documents show their topics in fewer rows
_SHARPNESS = 60  # lets a fall of a third outweigh all other counts, where the runs agree well
_AGREEMENT_POWER = 1.5  # with less, the chance falls of runs that disagree make the choice jump
_FULL_AGREEMENT = 0.55  # what runs reach on well separated topics; more comes only of having few clusters
_FEW_TOPICS = 0.4  # times the cube root of the rows: 4 for a thousand, 11 for twenty thousand
_ROWS_PER_TOPIC = 12  # runs agree on smaller groups by chance, so those need a clear fall to count
_STEP = 3  # between levels; one of three such levels is near the best count on the benchmark corpora
_FEWEST_FOR_THEMES = 8  # fewer topics are taken in at a glance
_ROWS_PER_SUBTOPIC = 20  # smaller ones are mostly chance


@dataclass(frozen=True)
class Choice:
    """`evidence` is the weight of each of the `candidates`, at most 1. `reason` says how `chosen` follows from it."""

    chosen: int
    alternatives: list[int]
    candidates: list[int]
    evidence: list[float]
    reason: str = ""

    @classmethod
    def forced(cls, count: int, reason: str) -> "Choice":
        return cls(chosen=count, alternatives=[], candidates=[count], evidence=[1.0], reason=reason)


def choose_k(task: Task) -> Choice:
    """The geometric mean of the candidates, weighted by their evidence. Unlike a peak, it is smooth in the data."""
    n_units = len(Units.of(len(task.rows), task.constraints))
    fewest = min(max(2, task.constraints.n_known if task.constraints else 0), n_units)
    if task.is_few_repeated_rows:
        return Choice.forced(n_units, "A few documents are repeated many times, so each has a cluster of its own.")
    rows = _surveyed_rows(task.rows)
    largest = min(_LARGEST_RUN, max(len(rows) // 6, min(len(rows) // 2, 10)))
    candidates = np.arange(2, int(0.8 * largest) + 1)  # a count needs some runs beyond it
    if len(candidates) < 2:
        return Choice.forced(fewest, "There are too few distinct documents to compare numbers of clusters.")

    evidence = _evidence(_survey(rows, largest, task), candidates, len(task.rows))
    middle = _weighted_middle(candidates, evidence)
    chosen = min(max(middle, fewest), n_units)
    if chosen != middle:
        reason = (
            f"The evidence points to {middle} clusters, but the known labels and links allow no nearer than {chosen}."
        )
    elif evidence[chosen - 2] > evidence.sum() / 2:
        reason = f"{chosen} clusters stand out: that number has more evidence than all others together."
    else:
        reason = f"No number of clusters stands out, so {chosen} is the average of all, weighted by their evidence."
    return Choice(
        chosen=chosen,
        alternatives=[k for k in candidates[np.argsort(-evidence, kind="stable")].tolist() if k != chosen][:3],
        candidates=candidates.tolist(),
        evidence=[float(f"{weight:.3g}") for weight in evidence],
        reason=reason,
    )


def counts_around(choice: Choice, task: Task) -> tuple[int, ...]:
    """The counts of up to three levels, coarsest first: themes, the chosen topics, and subtopics."""
    k, candidates = choice.chosen, np.array(choice.candidates)
    counts = [k]
    if k >= _FEWEST_FOR_THEMES and (is_coarser := (candidates >= k / 5) & (candidates <= k / 1.6)).any():
        weights = np.array(choice.evidence)[is_coarser] ** 2  # squared, since a peak here is not sharpened otherwise
        counts.insert(0, _weighted_middle(candidates[is_coarser], weights))
    finer = min(_STEP * k, len(Units.of(len(task.rows), task.constraints)) // _ROWS_PER_SUBTOPIC)
    if k > 1 and finer >= 2 * k:
        counts.append(finer)
    return tuple(counts)


def _surveyed_rows(rows: Rows) -> Rows:
    lengths = np.zeros(len(rows)) if rows.counts is None else np.diff(rows.counts.indptr)
    affordable = int(np.searchsorted(np.minimum(lengths, 100).cumsum(), _ENTRIES))  # a run keeps at most 100 terms
    return rows.take(slice(min(max(affordable, _FEWEST_ROWS), _MOST_ROWS)))


def _survey(rows: Rows, largest: int, task: Task) -> Ints:
    """Members with from 2 to `largest` clusters, in that order."""
    views = vector_views(rows.vectors)[:1] * 2 if rows.counts is None else word_views(rows.counts)[:2]
    counts = (np.linspace(2**_SPACING, largest**_SPACING, _RUNS) ** (1 / _SPACING)).round().astype(int)
    families = [
        Family(rows=view.rows, by_cosine=view.by_cosine, cluster_counts=counts[first::2].tolist())
        for first, view in enumerate(views)
    ]
    members = sequential_members(families, Units.of(len(rows), None), np.random.default_rng(task.seed), task.threads)
    return members[np.argsort(members.max(axis=1), kind="stable")]


def _evidence(members: Ints, candidates: Ints, n_rows: int) -> Floats:
    """How far the ensemble's eigenvalues fall after each count, times how well members of about that size agree."""
    graph = hypergraph(members, balanced=True)
    values = np.linalg.eigvalsh(to_dense(graph.T @ graph))[::-1].clip(1e-3 * _RUNS)  # less is rounding noise
    falls = np.log(values[candidates - 1] / values[candidates]) + 1e-9
    agreement = _agreement(members, candidates)
    # A large corpus falls steeply after its few broad themes too. Those belong to the level above the main one.
    fineness = np.minimum(candidates / (_FEW_TOPICS * np.cbrt(n_rows)), 1) ** 4
    trust = np.minimum(agreement, _FULL_AGREEMENT) ** _AGREEMENT_POWER
    support = np.minimum(n_rows / (_ROWS_PER_TOPIC * candidates), 1) ** 6
    log_evidence = np.log(falls * agreement * support) + _SHARPNESS * falls * trust * fineness
    return np.asarray(np.exp(log_evidence - log_evidence.max()), np.float64)


def _agreement(members: Ints, candidates: Ints) -> Floats:
    """The mean ARI between members whose counts are within about a quarter of each candidate."""
    pairs = np.array([(i, j) for i in range(len(members)) for j in range(i + 1, min(i + 6, len(members)))])
    scores = np.array([ari(members[i, :_FEWEST_ROWS], members[j, :_FEWEST_ROWS]) for i, j in pairs])
    sizes = np.log(members.max(axis=1) + 1)[pairs].mean(axis=1)
    nearness = np.exp(-0.5 * ((np.log(candidates)[:, None] - sizes) / 0.25) ** 2) + 1e-12
    return np.asarray(nearness @ scores / nearness.sum(axis=1)).clip(1e-3)


def _weighted_middle(counts: Ints, weights: Floats) -> int:
    return round(float(np.exp(np.average(np.log(counts), weights=weights))))
