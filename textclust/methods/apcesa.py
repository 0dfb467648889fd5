"""APCESA (Lu, Li and Zhang 2012): affinity propagation on the spectral embedding of a k-means ensemble."""

from dataclasses import dataclass, replace

import numpy as np

from textclust.affinity import Constraints, find_exemplars
from textclust.arrays import Bools, Ints, unit_rows
from textclust.ensemble import Units, hypergraph, lloyd_members, refine, select_members, spectral_embedding
from textclust.ensemble.refinement import SIZE_PRIOR, UNEQUAL_SIZE_PRIOR
from textclust.methods.families import first_members, second_members, with_embedding_members
from textclust.methods.joining import count_spares, join_clusters
from textclust.methods.joint import refine_jointly
from textclust.methods.plain import describe_run
from textclust.methods.rows import Outcome, Task
from textclust.progress import stage
from textclust.weighting import tfidf

DEFAULT_MEMBERS = 36  # six in each of three families, and as many again in the second round
PAPER_MEMBERS = 20
EIGENVALUE_POWER = 1.5  # mutes the last eigenvectors, on which the members agree least


@dataclass(frozen=True)
class Recipe:
    """Where the default departs from the paper."""

    sequential: bool = True  # sequential k-means in three families, rather than Lloyd's
    balanced: bool = True  # scale H by cluster size, the vectors by their eigenvalues, and the rows to length one
    reweight: bool = True  # a second round of members and a final polish, on terms weighted by the consensus
    swap: bool = True  # improve AP's exemplars by local search
    max_points: int = 600  # beyond this, or 3k, rows are pooled for AP


DEFAULT = Recipe()
PAPER = Recipe(sequential=False, balanced=False, reweight=False, swap=False, max_points=2000)


def apcesa(task: Task, recipe: Recipe = DEFAULT) -> Outcome:
    # 1. Run k-means m times on TF-IDF.
    members, second_round = _members(task, recipe)
    kept = select_members(members, seed=task.seed) if task.select else np.arange(len(members))

    # 2 to 5. Find the members' consensus, with spare clusters if the topics are unequal.
    n_spares = count_spares(task, members[kept[second_round[kept]]])
    outcome = consensus(members[kept], task.k + n_spares, task.constraints, task.seed, recipe)
    if recipe.reweight and task.rows.counts is not None:
        outcome = replace(outcome, labels=_polish(task, members[kept], outcome.labels))
    witnesses = members[~second_round] if recipe.sequential else None
    return replace(outcome, members=members, kept=kept, witnesses=witnesses)


def consensus(
    members: Ints, n_clusters: int, constraints: Constraints | None = None, seed: int = 0, recipe: Recipe = DEFAULT
) -> Outcome:
    """Exactly `n_clusters` clusters that the members (each a row of labels from 0) agree on."""
    with stage("consensus"):
        # 2. Lay the members' clusters side by side as the hypergraph H.
        graph = hypergraph(members, recipe.balanced)

        # 3. Embed the documents with the k leading eigenvectors of H Hᵀ, found through HᵀH.
        embedding, _ = spectral_embedding(graph, n_clusters, EIGENVALUE_POWER if recipe.balanced else 0, seed)
        embedding = unit_rows(embedding) if recipe.balanced else embedding

        # 4. Run AP, and adjust its preference until it gives k clusters.
        max_points = max(recipe.max_points, 3 * n_clusters)
        found = find_exemplars(
            embedding, n_clusters, constraints=constraints, max_points=max_points, seed=seed, swap=recipe.swap
        )

    # 5. Each document takes the cluster of its row.
    return Outcome(found.labels, found.exemplars, embedding=embedding, diagnostics=describe_run(found))


def _members(task: Task, recipe: Recipe) -> tuple[Ints, Bools]:
    """The members, and which of them ran in the second round."""
    rows, rng = task.rows, np.random.default_rng(task.seed)
    if not recipe.sequential:
        points = tfidf(rows.counts, sublinear=False) if rows.vectors is None else rows.vectors
        members = lloyd_members(points, task.k, task.n_members or PAPER_MEMBERS, rng, task.threads)
        return members, np.zeros(len(members), bool)
    units, n_members = Units.of(len(rows), task.constraints), task.n_members or DEFAULT_MEMBERS
    n_later = n_members // 2 if recipe.reweight and rows.counts is not None else 0
    members = first_members(task, n_members - n_later, units, rng)
    if n_later:
        draft = consensus(members, task.k, task.constraints, task.seed, recipe).labels
        with stage("polishing"):
            draft = refine(rows.counts, draft, task.k, units, rounds=1)
        members = np.vstack([members, second_members(task, draft, n_later, units, rng)])
    members = with_embedding_members(task, members, units, rng)
    return members, np.isin(np.arange(len(members)), range(n_members - n_later, n_members))


def _polish(task: Task, members: Ints, labels: Ints) -> Ints:
    with stage("polishing"):
        size_prior = SIZE_PRIOR
        if labels.max() >= task.k:
            labels, size_prior = join_clusters(task.rows.counts, members, labels, task.k), UNEQUAL_SIZE_PRIOR
        if task.rows.vectors is not None:
            return refine_jointly(task, labels)
        units = Units.of(len(task.rows), task.constraints)
        return refine(task.rows.counts, labels, task.k, units, size_prior=size_prior)
