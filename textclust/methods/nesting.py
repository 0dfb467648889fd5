"""Making clusterings with different counts nest, so that each cluster lies wholly within one of the level above."""

from dataclasses import replace

import numpy as np

from textclust.arrays import Floats, Ints, cluster_sums
from textclust.ensemble import Units, keep_clusters
from textclust.methods.rows import Outcome, Task
from textclust.methods.rule import Rule

_ROUNDS = 3  # as in the polish: all rows move at once, so one round does not settle them
_PARENTS_SAY = 1.1  # against the finer level's 1: less costs the coarse level its quality, and more the fine one


def nest_together(task: Task, levels: list[Outcome]) -> list[Outcome]:
    """Let both levels give way: a row takes the cluster that, with its parent, suits it best. The counts stay."""
    nested = levels[:1]
    for level in levels[1:]:
        coarse, fine = nested[-1].labels, level.labels
        coarse_rule, parents = _rule(task, coarse), _parents(coarse, fine)
        for _ in range(_ROUNDS):
            rule, moved = _rule(task, fine), np.empty_like(fine)
            for block in task.rows.slices(level.n_clusters):
                rows = task.rows.take(block)
                scores = rule.scores(rows, fine[block])
                moved[block] = (scores + _PARENTS_SAY * coarse_rule.scores(rows, coarse[block])[:, parents]).argmax(1)
            is_free = True if task.constraints is None else task.constraints.groups < 0
            fine = keep_clusters(fine, np.where(is_free, moved, fine))
        nested = [_following(upper, coarse, parents[fine]) for upper in nested] + [replace(level, labels=fine)]
    return nested


def group_into(themes: Outcome, main: Outcome) -> Outcome:
    """The coarser level, changed so that it takes each main cluster whole."""
    return replace(themes, labels=_parents(themes.labels, main.labels)[main.labels])


def divide_into(task: Task, main: Outcome, subtopics: Outcome) -> Outcome:
    """The finer level, changed so that each row takes a child of its main cluster. A child left empty is dropped."""
    fine = subtopics.labels
    for _ in range(_ROUNDS):
        rule, parents = _rule(task, fine), _parents(main.labels, fine)
        scores = np.vstack([rule.scores(task.rows.take(b), fine[b]) for b in task.rows.slices(len(parents))])
        best = np.where(parents == main.labels[:, None], _shared_by_links(task, scores), -np.inf).argmax(axis=1)
        fine = np.unique(best, return_inverse=True)[1]
    return replace(subtopics, labels=fine)


def _parents(coarse: Ints, fine: Ints) -> Ints:
    """For each fine cluster the coarse one that holds most of it, except that every coarse one gets a child."""
    overlaps = np.zeros((coarse.max() + 1, fine.max() + 1), np.int64)
    np.add.at(overlaps, (coarse, fine), 1)
    parents: Ints = overlaps.argmax(axis=0)
    for childless in np.setdiff1d(coarse, parents):
        has_sibling = np.bincount(parents)[parents] > 1
        parents[np.where(has_sibling, overlaps[childless] / overlaps.sum(axis=0), -1).argmax()] = childless
    return parents


def _following(upper: Outcome, before: Ints, after: Ints) -> Outcome:
    """A level that holds the clusters of `before`, once their rows have moved to `after`."""
    return replace(upper, labels=upper.labels[np.unique(before, return_index=True)[1]][after])


def _shared_by_links(task: Task, scores: Floats) -> Floats:
    """Must-linked rows get the sum of their scores, and so choose alike."""
    if task.constraints is None:
        return scores
    units = Units.of(len(scores), task.constraints)
    return cluster_sums(scores, units.of_row, len(units))[units.of_row]


def _rule(task: Task, labels: Ints) -> Rule:
    return Rule.fit(task.rows, np.empty(0, np.uint64), labels)
