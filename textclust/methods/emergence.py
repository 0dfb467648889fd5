"""Finding the topics among new rows that the earlier documents lacked."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools, Floats, Ints, Sparse, as_sparse, to_dense, unit_rows, with_values
from textclust.ensemble import Family, Units, sequential_members
from textclust.ensemble.refinement import SIZE_PRIOR
from textclust.methods.families import TRACE, word_views
from textclust.methods.memory import Memory
from textclust.methods.rule import TermRule
from textclust.methods.surge import Surge
from textclust.weighting import tfidf, without_traces

FEWEST_ROWS = 8
_MOST_TOPICS = 50
_RUNS = 8  # in each of three families, from 2 clusters to one for every dozen rows
_FINEST_RUN = 120
_SURGING_TERMS = 40
# The least newness and surprise. In samples of a dozen corpora that held nothing new, settled groups reached 5.
_SEED, _TOPIC = (0.45, 0), (0.4, 5)
_RELATED = 1.1  # an affinity. Halves of one topic mostly had more, and different topics under 1
_ROUNDS = 8


def find_new_topics(
    memory: Memory, counts: Sparse, hosts: Ints, word_columns: Bools | None, seed: int, threads: int
) -> Ints:
    """Each row's host or, numbered on from the old clusters and largest first, its new topic."""
    if len(hosts) < FEWEST_ROWS:
        return hosts
    surge = Surge.of(memory, counts, hosts, word_columns)
    search = _Search(memory=memory, counts=counts, hosts=hosts, surge=surge, rng=np.random.default_rng(seed))
    labels = search.seeds(threads)
    labels = search.parted(search.parted(labels))
    for rounds_done in range(_ROUNDS):
        if labels.max() < search.k:
            break
        grown = search.grown(search.grown(labels))
        labels = search.merged(grown)
        if np.array_equal(labels, grown):  # a merged topic is judged once it has settled
            labels = search.pruned(grown)
            if rounds_done and labels.max() == grown.max():
                break
    labels = search.pruned(labels)
    return np.where(labels < search.k, hosts, labels)


@dataclass(frozen=True, eq=False)
class _Search:
    """In all labels here, those from `k` on are new topics."""

    memory: Memory
    counts: Sparse
    hosts: Ints
    surge: Surge
    rng: np.random.Generator

    @property
    def k(self) -> int:
        return len(self.memory.sizes)

    def seeds(self, threads: int) -> Ints:
        """Of many candidate groups, the large and clearly new ones that hardly overlap."""
        candidates = []
        for run in self._runs(threads):
            merits = np.bincount(run) * self._margins(run, _SEED)
            candidates += [(merits[group], np.flatnonzero(run == group)) for group in np.flatnonzero(merits)]
        labels, label = self.hosts.copy(), self.k
        for _, rows in sorted(candidates, key=lambda candidate: -candidate[0]):
            if (labels[rows] >= self.k).mean() < 0.25 and label < self.k + _MOST_TOPICS:
                labels[rows[labels[rows] < self.k]] = label
                label += 1
        return labels

    def parted(self, labels: Ints) -> Ints:
        """Halve each group that is two unrelated new topics."""
        for label in range(self.k, labels.max() + 1):
            rows, other = np.flatnonzero(labels == label), labels.max() + 1
            if len(rows) < 2 * FEWEST_ROWS:
                continue
            view, least = word_views(self.counts[rows])[2], _RELATED
            family = Family(rows=view.rows, by_cosine=view.by_cosine, cluster_counts=[2, 2, 2])
            for halves in sequential_members([family], Units.of(len(rows), None), self.rng, 1):
                trial = labels.copy()
                trial[rows] = np.where(halves, other, label)
                if self._margins(trial, _TOPIC)[[label, other]].all():
                    affinity = self._affinities(trial)[label - self.k, other]
                    labels, least = (trial, affinity) if affinity < least else (labels, least)
        return labels

    def grown(self, labels: Ints) -> Ints:
        """Let the new topics compete for every row. The old ones learn nothing yet, or they would hold on to theirs."""
        own = np.where(labels < self.k, -1, labels)
        sizes = np.concatenate([self._strength * self.memory.sizes, np.bincount(labels)[self.k :]])
        scores = self._rule(labels).scores(self.counts, own)
        return np.asarray((scores + SIZE_PRIOR * np.log(sizes + 1e-9)).argmax(axis=1))

    def merged(self, labels: Ints) -> Ints:
        """Join each new topic to a larger one that is about as close to it as any old topic, and not unrelated."""
        sizes, targets = np.bincount(labels)[self.k :], np.arange(labels.max() + 1)
        if len(sizes) < 2:
            return labels
        affinities = self._affinities(labels)
        for topic in np.argsort(sizes, kind="stable"):
            to_old, to_new = np.split(affinities[topic], [self.k])
            to_new[topic] = 0
            kin = to_new.argmax()
            is_free = sizes[kin] >= sizes[topic] and targets[self.k + kin] == self.k + kin
            if is_free and to_new[kin] > max(_RELATED, 0.8 * to_old.max()):
                targets[targets == self.k + topic] = self.k + kin
        return np.asarray(targets[labels])

    def pruned(self, labels: Ints) -> Ints:
        """Without the topics that are too small or not new after all. The rest are numbered from the largest."""
        sizes = np.bincount(labels)
        is_new = (self._margins(labels, _TOPIC) > 0) & self.surge.is_more_than_a_word(labels)
        kept = self.k + np.flatnonzero(is_new[self.k :])
        numbers = np.full(len(sizes), -1)
        numbers[kept[np.argsort(-sizes[kept], kind="stable")]] = self.k + np.arange(len(kept))
        return np.where(numbers[labels] < 0, self.hosts, numbers[labels])

    def _margins(self, labels: Ints, least: tuple[float, float]) -> Floats:
        """0 for a group that is too small or lacks the least evidence. For the others, more the newer they are."""
        newness, surprise = self.surge.evidence(labels)
        passes = (newness > least[0]) & (surprise > least[1]) & (np.bincount(labels) >= FEWEST_ROWS)
        return np.where(passes, newness - least[0] + 0.1, 0)

    def _runs(self, threads: int) -> list[Ints]:
        """Clusterings of all sizes, some on the surging terms. Each such term marks a group too, however small."""
        surge, n_rows = self.surge, len(self.hosts)
        sizes = np.geomspace(2, np.clip(n_rows // 12, 2, _FINEST_RUN), _RUNS).round().astype(int).tolist()
        stress = (surge.surplus(0).clip(0) / (surge.observed + 2) + 0.1).astype(np.float32)
        stressed = with_values(self.counts, tfidf(self.counts).data * stress[self.counts.indices])
        views = [*word_views(self.counts)[1:], (as_sparse(unit_rows(without_traces(stressed, TRACE))), True)]
        families = [Family(rows=rows, by_cosine=by_cosine, cluster_counts=sizes) for rows, by_cosine in views]
        surging = np.argsort(-surge.surprise(surge.observed, surge.expected), kind="stable")[:_SURGING_TERMS]
        by_term = to_dense(surge.present[:, surging]).T.astype(np.int32)
        members = sequential_members(families, Units.of(n_rows, None), self.rng, threads)
        return [np.zeros(n_rows, np.int32), *members, *by_term]

    @property
    def _strength(self) -> float:
        """The memory weighs no more than the new rows: else its smoothing would swamp a small topic."""
        return min(1.0, len(self.hosts) / int(self.memory.sizes.sum()))

    def _rule(self, labels: Ints) -> TermRule:
        rows = np.flatnonzero(labels >= self.k)
        return self.memory.joined(self.counts[rows], labels[rows], max(labels.max() + 1, self.k), self._strength)

    def _affinities(self, labels: Ints) -> Floats:
        """New topics by all: how many times likelier the one's terms are in the other than in all the documents."""
        sums = self._rule(labels).sums
        profiles = sums / sums.sum(axis=0).clip(1e-9)
        background = (sums.sum(axis=1) / sums.sum()).clip(1e-12)
        return to_dense((profiles.tocsc()[:, self.k :] / background[:, None]).T @ profiles)
