"""The views of the documents on which the sequential members run. No one view is safe on every corpus."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from textclust.arrays import Ints, Matrix, Sparse, as_sparse, squared_lengths, unit_rows
from textclust.ensemble import Family, Units, sequential_members, spread_counts
from textclust.methods.joint import main_directions
from textclust.methods.rows import Task
from textclust.weighting import shares, tfidf, topical_weights, weigh_terms, without_traces

TRACE = 0.01  # dropping weights below this share of a long text costs no quality, and a third of the time
_WEIGHT_POWER = 0.75  # softens the draft's weights, so that the second round can still overrule it


class View(NamedTuple):
    rows: Sparse
    by_cosine: bool  # rather than by KL divergence


def word_views(counts: Sparse) -> list[View]:
    """KL on counts, cosine on TF-IDF, and KL on TF-IDF."""
    weighted = without_traces(tfidf(counts), TRACE)
    return [_by_divergence(without_traces(counts, TRACE)), _by_cosine(weighted), _by_divergence(weighted)]


def vector_views(vectors: Matrix) -> list[View]:
    """Cosine on a sphere so large that angles follow distances and, in many dimensions, on the directions too."""
    points = vectors - vectors.mean(axis=0) if isinstance(vectors, np.ndarray) else vectors
    height = 2 * np.sqrt(squared_lengths(points).mean()) or 1
    lifted = sparse.hstack([as_sparse(points / height), np.ones((points.shape[0], 1), np.float32)])
    by_distance = _by_cosine(as_sparse(lifted))
    return [by_distance] if points.shape[1] < 32 else [by_distance, _by_cosine(vectors)]


def first_members(task: Task, n_members: int, units: Units, rng: np.random.Generator) -> Ints:
    """Members in equal families, on the counts if there are any."""
    views = vector_views(task.rows.vectors) if task.rows.counts is None else word_views(task.rows.counts)
    return _run(task, views, [len(range(family, n_members, len(views))) for family in range(len(views))], units, rng)


def with_embedding_members(task: Task, members: Ints, units: Units, rng: np.random.Generator) -> Ints:
    """Add a family on the sentence embeddings, if there are any beside the counts: three runs for every five."""
    if task.rows.counts is None or task.rows.vectors is None:
        return members
    view = View(rows=as_sparse(main_directions(task.rows.vectors)), by_cosine=True)
    return np.vstack([members, _run(task, [view], [round(0.6 * len(members))], units, rng)])


def second_members(task: Task, draft: Ints, n_members: int, units: Units, rng: np.random.Generator) -> Ints:
    """Fresh members on terms weighted by what they say about a draft clustering, which mutes style and filler."""
    weights = topical_weights(task.rows.counts, draft, int(draft.max()) + 1) ** _WEIGHT_POWER
    rows = without_traces(weigh_terms(task.rows.counts, weights), TRACE)
    third = n_members // 3
    return _run(task, [_by_divergence(rows), _by_cosine(rows)], [n_members - third, third], units, rng)


def _by_cosine(rows: Matrix) -> View:
    return View(rows=as_sparse(unit_rows(rows)), by_cosine=True)


def _by_divergence(rows: Sparse) -> View:
    return View(rows=shares(rows), by_cosine=False)


def _run(task: Task, views: list[View], sizes: list[int], units: Units, rng: np.random.Generator) -> Ints:
    families = [
        Family(rows=view.rows, by_cosine=view.by_cosine, cluster_counts=spread_counts(task.k, size))
        for view, size in zip(views, sizes, strict=True)
    ]
    return sequential_members(families, units, rng, task.threads)
