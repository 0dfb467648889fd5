"""The selective spectral ensemble (Xu et al., CN103995821A)."""

import numpy as np

from textclust.arrays import divide_rows
from textclust.ensemble import Units, hypergraph, lloyd, lloyd_members, select_members, spectral_embedding
from textclust.methods.apcesa import DEFAULT_MEMBERS
from textclust.methods.families import first_members, with_embedding_members
from textclust.methods.rows import Outcome, Task
from textclust.progress import stage


def selective(task: Task, sequential: bool = True, n_selected: int | None = None) -> Outcome:
    k, n_members, rng = task.k, task.n_members or DEFAULT_MEMBERS, np.random.default_rng(task.seed)

    # 1. Run k-means l times.
    if sequential:
        units = Units.of(len(task.rows), task.constraints)
        members = with_embedding_members(task, first_members(task, n_members, units, rng), units, rng)
    else:
        members = lloyd_members(task.rows.points(), k, n_members, rng, task.threads)

    with stage("consensus"):
        # 2 to 4. Group the members by their NMI, and keep the most central of each group.
        kept = select_members(members, n_selected, task.seed)

        # 5. The similarity S = H Hᵀ counts the kept members that put two documents together. It stays implicit.
        graph = hypergraph(members[kept])
        root_degrees = np.sqrt(graph @ graph.sum(axis=0))

        # 6. Run k-means on the leading eigenvectors of D⁻¹S, which are those of D^-½ S D^-½ over the roots of D.
        vectors, _ = spectral_embedding(divide_rows(graph, root_degrees), k, seed=task.seed)
        embedding = divide_rows(vectors, root_degrees / root_degrees.max())
        return Outcome(lloyd(embedding, k, task.seed, n_starts=10), members=members, kept=kept, embedding=embedding)
