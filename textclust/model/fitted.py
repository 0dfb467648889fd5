"""A fitted model: it assigns documents, explains itself, and can be regrouped without refitting."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from textclust.arrays import Floats, Ints, cluster_sums
from textclust.errors import InputError, check_whole
from textclust.features.parts import PART
from textclust.methods import Choice, Rows, Rule
from textclust.model.encoders import Encoded, Encoder
from textclust.model.sample import Content
from textclust.model.settings import Settings
from textclust.parallel import run_all
from textclust.topics import cluster_tree, cut_tree, merge_keywords, name_clusters

_USUAL_AGREEMENT = 0.75


@dataclass(frozen=True)
class Cluster:
    """`exemplar` and `typical` are ids. `agreement` is None for a method without an ensemble."""

    cluster: int
    name: str
    size: int
    keywords: list[str]
    exemplar: str | int
    typical: list[str | int]
    cohesion: float
    agreement: float | None


@dataclass(frozen=True)
class Assignment:
    """One entry per document. One without a usable term has cluster -1, confidence 0 and novelty 1."""

    cluster: Ints
    confidence: Floats
    runner_up: Ints
    novelty: Floats

    @classmethod
    def empty(cls, count: int) -> "Assignment":
        return cls(np.full(count, -1, np.int32), np.zeros(count), np.full(count, -1, np.int32), np.ones(count))

    @classmethod
    def concatenate(cls, parts: Iterable["Assignment"]) -> "Assignment":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def take(self, index: Ints) -> "Assignment":
        return Assignment(*(column[index] for column in vars(self).values()))

    def put(self, index: Ints, other: "Assignment") -> None:
        for column in fields(self):
            getattr(self, column.name)[index] = getattr(other, column.name)


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    encoder: Encoder
    rule: Rule
    clusters: list[Cluster]
    groups: Ints  # the cluster that each of the rule's clusters now belongs to
    similarity: Floats  # between the clusters
    usual_fit: Floats  # ascending quantiles of how well the fitted documents fit: the scale of novelty
    choice: Choice | None
    diagnostics: dict[str, Any]

    def assign(self, documents: Content, vectors: Floats | None = None) -> Assignment:
        if vectors is not None and self.rule.vectors is None:
            raise InputError("This model was fitted without embeddings, and cannot use them. Leave them out.")
        return self.assign_encoded(self.encoder.encode(documents, self.settings, vectors))

    def assign_encoded(self, encoded: Encoded, threads: int = 1) -> Assignment:
        assignment = Assignment.empty(len(encoded.usable))
        if encoded.usable.any():
            parts = run_all(self._judge, encoded.rows.blocks(len(self.groups)), threads)
            labels, confidence, runner_up, fit = map(np.concatenate, zip(*parts, strict=True))
            novelty = 1 - np.searchsorted(self.usual_fit, fit * encoded.known_share, "right") / len(self.usual_fit)
            assignment.put(np.flatnonzero(encoded.usable), Assignment(labels, confidence, runner_up, novelty))
        return assignment

    def judge(self, rows: Rows) -> tuple[Ints, Floats, Floats]:
        """The rule's judgement, in terms of the clusters as they are now grouped."""
        labels, probabilities, fit = self.rule.judge(rows)
        if len(self.clusters) < len(self.groups):
            probabilities = cluster_sums(probabilities.T, self.groups, len(self.clusters)).T
        return self.groups[labels], probabilities, fit

    def confidence(self, labels: Ints, probabilities: Floats) -> tuple[Floats, Ints]:
        """How far to trust each row's cluster, and the likeliest other cluster (-1 if there is none).

        The rule takes the clusters for granted, so its odds are tempered, and lowered where the ensemble is in doubt.
        """
        is_own = np.arange(probabilities.shape[1]) == labels[:, None]
        others = np.where(is_own, -1, probabilities)
        runner_up = others.argmax(axis=1)
        agreement = np.array([_USUAL_AGREEMENT if c.agreement is None else c.agreement for c in self.clusters])
        support = np.cbrt(probabilities[is_own], dtype=float) * (agreement[labels] / _USUAL_AGREEMENT) ** 1.7 + 1e-30
        doubt = np.cbrt(others.clip(0).sum(axis=1), dtype=float)
        return support / (support + doubt), np.where(runner_up == labels, -1, runner_up)

    def explain(self, text: str, count: int) -> list[tuple[str, float]]:
        """The terms that speak most for the text's cluster, each with what it adds to the log odds."""
        check_whole("The number of terms", count, 1, 10**9)
        encoded = self.encoder.encode([text], self.settings)
        if self.rule.terms is None or not encoded.usable[0]:
            return []
        columns, gains = self.rule.terms.contributions(encoded.rows.counts, int(self.rule.judge(encoded.rows)[0][0]))
        order = np.argsort(-gains, kind="stable")[:count]
        return [(self.encoder.spellings[columns[i]].removeprefix(PART), float(gains[i])) for i in order if gains[i] > 0]

    def tree(self) -> Floats:
        return cluster_tree(self.kinship(), np.array([cluster.size for cluster in self.clusters]))

    def kinship(self) -> Floats:
        """The cosine between centroids less the corpus's mean. With the mean left in, all large clusters are kin."""
        cohesion, sizes = np.array([(cluster.cohesion, cluster.size) for cluster in self.clusters]).T
        products = self.similarity * np.outer(cohesion, cohesion)
        with_mean = products @ sizes / sizes.sum()
        centred = products - with_mean - with_mean[:, None] + with_mean @ sizes / sizes.sum()
        lengths = np.sqrt(np.diag(centred).clip(1e-12))
        return np.asarray((centred / np.outer(lengths, lengths)).clip(-1, 1))

    def with_sizes(self, sizes: Ints) -> "Model":
        return replace(self, clusters=[replace(c, size=int(sizes[c.cluster])) for c in self.clusters])

    def renamed(self, names: Mapping[int, str]) -> "Model":
        for number in names:
            self._check_cluster(number)
        return replace(self, clusters=[replace(c, name=str(names.get(c.cluster, c.name))) for c in self.clusters])

    def cut(self, n_clusters: int) -> "Model":
        check_whole("The number of clusters to cut to", n_clusters, 1, len(self.clusters))
        return self._regrouped(cut_tree(self.tree(), n_clusters))

    def merged(self, clusters: Iterable[int]) -> "Model":
        groups, chosen = np.arange(len(self.clusters)), list(clusters)
        for number in chosen:
            self._check_cluster(number)
        groups[chosen] = min(chosen, default=0)
        return self._regrouped(groups)

    def _check_cluster(self, number: int) -> None:
        check_whole("A cluster's number", number, 0, len(self.clusters) - 1)

    def _judge(self, rows: Rows) -> tuple[Ints, Floats, Ints, Floats]:
        labels, probabilities, fit = self.judge(rows)
        return labels, *self.confidence(labels, probabilities), fit

    def _regrouped(self, groups: Ints) -> "Model":
        """Cluster i joins `groups[i]`. The new clusters are again numbered from the largest."""
        groups = np.unique(groups, return_inverse=True)[1]
        if groups.max() + 1 == len(groups):
            return self
        groups = np.argsort(np.argsort(-np.bincount(groups[self.groups], self.rule.sizes), kind="stable"))[groups]
        k = int(groups.max()) + 1
        # Centroids of unit rows add up, which gives the merged clusters' cohesion and similarity exactly.
        sizes = np.bincount(self.groups, self.rule.sizes)
        lengths = sizes * [cluster.cohesion for cluster in self.clusters]
        products = cluster_sums(cluster_sums(self.similarity, groups, k, lengths).T, groups, k, lengths)
        new_lengths = np.sqrt(np.diag(products).clip(1e-12))
        cohesion = new_lengths / np.bincount(groups, sizes)
        parts = [[c for c in self.clusters if groups[c.cluster] == number] for number in range(k)]
        clusters = [_join(number, parts[number], float(cohesion[number])) for number in range(k)]
        names = name_clusters([cluster.keywords for cluster in clusters])
        clusters = [replace(cluster, name=cluster.name or name) for cluster, name in zip(clusters, names, strict=True)]
        similarity = products / np.outer(new_lengths, new_lengths)
        return replace(self, clusters=clusters, groups=groups[self.groups], similarity=similarity)


def _join(number: int, parts: list[Cluster], cohesion: float) -> Cluster:
    """One cluster from several, largest first, as yet unnamed. Its agreement is at least their mean."""
    if len(parts) == 1:
        return replace(parts[0], cluster=number)
    sizes = [part.size for part in parts]
    keywords = merge_keywords([part.keywords for part in parts], sizes)
    typical = [part.typical[rank] for rank in range(5) for part in parts if rank < len(part.typical)][:5]
    known = [part.agreement for part in parts if part.agreement is not None]
    agreement = round(float(np.average(known, weights=sizes)), 4) if len(known) == len(parts) else None
    return Cluster(number, "", sum(sizes), keywords, parts[0].exemplar, typical, round(min(cohesion, 1), 4), agreement)
