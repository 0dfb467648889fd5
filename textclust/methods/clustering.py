"""What happens around every method: settle k, honour constraints, number the clusters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from threadpoolctl import threadpool_limits

from textclust.affinity import Constraints
from textclust.arrays import Ints
from textclust.ensemble import Units, fill_empty_clusters
from textclust.errors import InputError, check_whole
from textclust.methods.apcesa import PAPER, Recipe, apcesa
from textclust.methods.chance import Finding, compare_with_chance
from textclust.methods.choice import Choice, choose_k, counts_around
from textclust.methods.nesting import divide_into, group_into, nest_together
from textclust.methods.plain import ap, ap_kmeans, kmeans
from textclust.methods.quality import cluster_quality, strayed_clusters
from textclust.methods.rows import Outcome, Task
from textclust.methods.rule import Rule
from textclust.methods.selective import selective
from textclust.progress import stage
from textclust.scores import anmi

MAX_CLUSTERS = 2000
MAX_MEMBERS = 1000
CLEAR_QUALITY = 0.35  # corpora whose clusters mostly miss the known topics stay below it
_CLEAR_POINTS_QUALITY = 0.8  # points have no words to shuffle, and runs agree up to 0.7 on how to cut one round cloud
_SIDE_MEMBERS = 12  # for themes and subtopics, which the main level steadies
_SIDE_RECIPE = Recipe(max_points=200)  # with so few members, AP on more points would take most of the time

Method = Callable[[Task], Outcome]
METHODS: dict[str, Method] = {
    "apcesa": apcesa,
    "apcesa-paper": partial(apcesa, recipe=PAPER),
    "selective": selective,
    "ap": ap,
    "fast-ap": partial(ap, fast=True),
    "ap-kmeans": ap_kmeans,
    "kmeans": kmeans,
}
_FIND_THEIR_OWN_COUNT = {METHODS[name] for name in ("ap", "fast-ap", "ap-kmeans")}


Structure = Literal["clear", "weak", "none"]


@dataclass(frozen=True)
class Clustering:
    """Nested `levels`, coarsest first: each cluster lies wholly within one of the level before."""

    levels: list[Outcome]
    main: int = 0  # a position among the levels
    structure: Structure = "clear"
    choice: Choice | None = None

    @property
    def outcome(self) -> Outcome:
        """The main level."""
        return self.levels[self.main]

    def diagnostics(self) -> dict[str, Any]:
        """How the run went, as plain values."""
        outcome = self.outcome
        if outcome.members is None or outcome.kept is None:
            return outcome.diagnostics
        agreement = round(anmi(outcome.labels, outcome.members), 4)
        return {"members": len(outcome.members), "kept": outcome.kept.tolist(), "anmi": agreement} | outcome.diagnostics


def check_task(n_clusters: object, n_members: object, seed: object) -> None:
    """Refuse bad settings before any work is done."""
    if n_clusters is not None:
        counts = n_clusters if isinstance(n_clusters, tuple) and n_clusters else (n_clusters,)
        for count in counts:
            check_whole("The number of clusters, unless it is 'auto',", count, 1, MAX_CLUSTERS)
        if any(coarse >= fine for coarse, fine in pairwise(counts)):
            raise InputError(f"Each level needs more clusters than the one before, as in 5,20,80; not {n_clusters}.")
    if n_members is not None:
        check_whole("The number of members", n_members, 1, MAX_MEMBERS)
    check_whole("The seed", seed, 0, 2**32 - 1)


def cluster_rows(task: Task, method: Method) -> Clustering:
    """Run a method on distinct rows, as `Rows.distinct` gives them. Clusters are numbered from the largest."""
    check_task(task.n_clusters, task.n_members, task.seed)
    counts = task.n_clusters if isinstance(task.n_clusters, tuple) else (task.n_clusters,)
    if len(counts) > 1 and method is not apcesa:
        raise InputError("Only the method apcesa makes levels. Use it, or give one number of clusters.")
    _check_count(task, counts[-1])
    with threadpool_limits(1, "blas"):  # rounding would otherwise depend on the number of cores
        finding = compare_with_chance(task)
        choice = _choose(task, method, finding)
        if choice is None:
            levels = [_fit_level(replace(_with_links_only(task), n_clusters=k), method) for k in counts[:-1]]
            levels = nest_together(task, [*levels, _fit_level(replace(task, n_clusters=counts[-1]), method)])
            main = len(levels) - 1
        else:
            levels, main = _levels_around(choice, task, method)
        levels = [replace(level, labels=number_by_size(level.labels)) for level in levels]
        levels = [replace(level, quality=cluster_quality(task, level)) for level in levels]
        levels[main] = replace(levels[main], strayed=strayed_clusters(task, levels[main].labels))
    return Clustering(levels=levels, main=main, structure=_verdict(task, finding, levels[main]), choice=choice)


def _choose(task: Task, method: Method, finding: Finding) -> Choice | None:
    """None if the count is given, or if the method finds its own."""
    if task.n_clusters is not None:
        return None
    if finding == "chance" and task.constraints is None:
        return Choice.forced(1, "Words occur together no more than by chance, so there are no topics to tell apart.")
    if method in _FIND_THEIR_OWN_COUNT:
        return None
    with stage("choosing k"):
        return choose_k(task)


def _levels_around(choice: Choice, task: Task, method: Method) -> tuple[list[Outcome], int]:
    """The levels and the position of the main one, which is just what its count would give if it were asked for."""
    main = _fit_level(replace(task, n_clusters=choice.chosen), method)
    side_task = replace(_with_links_only(task), n_members=min(task.n_members or _SIDE_MEMBERS, _SIDE_MEMBERS))
    counts = counts_around(choice, side_task) if method is apcesa else ()
    others = [apcesa(replace(side_task, n_clusters=k), _SIDE_RECIPE) for k in counts if k != choice.chosen]
    themes = [group_into(level, main) for level in others if level.n_clusters < choice.chosen]
    subtopics = [divide_into(side_task, main, level) for level in others if level.n_clusters > choice.chosen]
    subtopics = [level for level in subtopics if level.n_clusters > choice.chosen]  # its small clusters may all empty
    return [*themes, main, *subtopics], len(themes)


def _fit_level(task: Task, method: Method) -> Outcome:
    """The method's clusters, with none empty and the constraints honoured."""
    outcome = method(task)
    labels = fill_empty_clusters(outcome.labels, task.k if task.n_clusters else 1)
    if task.constraints is not None and task.constraints.violations(labels):
        rule = Rule.fit(task.rows, task.rows.keys(), labels)
        scores = np.vstack([rule.judge(block)[1] for block in task.rows.blocks(len(rule.sizes))])
        scores[np.arange(len(labels)), labels] += 1  # only constrained rows should move
        labels = task.constraints.assign(scores)
    return replace(outcome, labels=labels)


def _with_links_only(task: Task) -> Task:
    """The task of a level other than the main one. There, nothing has to be kept apart."""
    links = task.constraints and Constraints.build(len(task.rows), must_link=task.constraints.must_link)
    return replace(task, constraints=links)


def _verdict(task: Task, finding: Finding, main: Outcome) -> Structure:
    assert main.quality is not None
    if finding == "chance":
        return "none"
    if finding == "unknown" and task.rows.vectors is None:
        return "weak"
    floor = _CLEAR_POINTS_QUALITY if finding == "unknown" else CLEAR_QUALITY
    return "clear" if main.quality[main.labels].mean() >= floor else "weak"


def _check_count(task: Task, k: int | None) -> None:
    if k is None:
        return
    if k > (n_rows := len(task.rows)):
        raise InputError(f"Cannot make {k} clusters from {n_rows} distinct documents. Ask for at most {n_rows}.")
    if task.constraints is not None:
        if k < (n_known := task.constraints.n_known):
            raise InputError(f"{k} clusters cannot hold {n_known} known labels. Ask for at least {n_known}.")
        if k > (n_units := len(Units.of(n_rows, task.constraints))):
            raise InputError(
                f"Cannot make {k} clusters: known labels and must-links join the documents into {n_units} groups. "
                f"Ask for at most {n_units}."
            )


def number_by_size(labels: Ints, weights: Ints | None = None) -> Ints:
    """The labels from 0 for the largest cluster. Of equal ones, that of the earlier row comes first."""
    _, first, labels = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.lexsort((first, -np.bincount(labels, weights))))[labels].astype(np.int32)
