"""Choosing the number of clusters, from an ensemble whose members have widely varied numbers of their own."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools, Floats, Ints, to_dense
from textclust.ensemble import Family, Units, hypergraph, sequential_members
from textclust.methods.families import vector_views, word_views
from textclust.methods.rows import Task
from textclust.scores import ari

MOST_CLUSTERS = 100
_RUNS = 32
_ROWS = 10_000
_ENTRIES = 600_000  # of the matrix; long documents show their topics in fewer rows


@dataclass(frozen=True)
class Choice:
    """`evidence` has a value for each of the `candidates`, and higher is better."""

    chosen: int
    alternatives: list[int]
    candidates: list[int]
    evidence: list[float]


def choose_k(task: Task) -> Choice:
    """The count after which the ensemble's eigenvalues drop, weighed by how well members of that size agree."""
    lengths = np.diff(task.rows.counts.indptr) if task.rows.counts is not None else np.zeros(len(task.rows))
    n_rows = min(len(task.rows), _ROWS, max(3000, int(np.searchsorted(np.minimum(lengths, 100).cumsum(), _ENTRIES))))
    n_units = len(Units.of(len(task.rows), task.constraints))
    fewest = min(max(2, task.constraints.n_known if task.constraints else 0), n_units)
    largest = min(round(1.28 * MOST_CLUSTERS), n_rows // 6 if n_rows >= 60 else n_rows // 2)
    candidates = np.arange(fewest, min(int(0.8 * largest), n_units) + 1)
    if len(candidates) < 2:
        return Choice(fewest, [], [fewest], [1.0])

    rows = task.rows.take(np.arange(n_rows))
    views = vector_views(rows.vectors)[:1] * 2 if rows.counts is None else word_views(rows.counts)[:2]
    counts = np.geomspace(2, largest, _RUNS).round().astype(int)
    families = [Family(*view, counts[first::2].tolist()) for first, view in enumerate(views)]
    members = sequential_members(families, Units.of(n_rows, None), np.random.default_rng(task.seed), task.threads)
    members = members[np.argsort(members.max(axis=1), kind="stable")]

    graph = hypergraph(members, balanced=True)
    values = np.log(np.linalg.eigvalsh(to_dense(graph.T @ graph))[::-1].clip(1e-3 * _RUNS))
    agreement = _agreement(members, candidates)
    evidence = (values[candidates - 1] - values[candidates]) * agreement
    if rows.counts is not None:  # topics overlap, so their gaps shrink as they grow many
        evidence *= np.sqrt(candidates)
    evidence = np.maximum(evidence, 1e-9) / max(evidence.max(), 1e-9)
    chosen = _pick(candidates, evidence, agreement)
    alternatives = [k for k in candidates[np.argsort(-evidence, kind="stable")].tolist() if k != chosen][:3]
    return Choice(chosen, alternatives, candidates.tolist(), [round(value, 4) for value in evidence.tolist()])


def _agreement(members: Ints, candidates: Ints) -> Floats:
    """The mean ARI between members that have about as many clusters as each candidate."""
    pairs = np.array([(i, j) for i in range(len(members)) for j in range(i + 1, min(i + 4, len(members)))])
    scores = np.array([ari(members[i, :2000], members[j, :2000]) for i, j in pairs])
    sizes = np.log(members.max(axis=1) + 1)[pairs].mean(axis=1)
    nearness = np.exp(-0.5 * ((np.log(candidates)[:, None] - sizes) / 0.2) ** 2) + 1e-12
    return np.asarray(nearness @ scores / nearness.sum(axis=1))


def _pick(candidates: Ints, evidence: Floats, agreement: Floats) -> int:
    """A peak that stands out and that members agree on; else, as topics nest, the middle of the supported levels."""
    clarity = evidence * agreement**2
    best = int(clarity.argmax())
    if agreement[best] >= 0.5 and clarity[best] >= 1.3 * clarity[~_near(candidates, best, 1.3)].max(initial=0):
        return int(candidates[best])
    support = np.cumsum(evidence**2)
    middle = int(np.searchsorted(support, 0.55 * support[-1]))
    return int(candidates[np.argmax(evidence * _near(candidates, middle, 1.15))])


def _near(candidates: Ints, index: int, factor: float) -> Bools:
    return np.asarray(np.abs(np.log(candidates / candidates[index])) <= np.log(factor))
