"""A labelled corpus in memory, for the benchmarks that fit in process. scikit-learn and scipy do the scoring."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.common import Corpus
from textclust import read_corpus
from textclust.arrays import Bools, Ints, Keys
from textclust.corpus.documents import Content, Documents
from textclust.model import Assignment, Settings
from textclust.model.sample import document_keys
from textclust.parallel import count_threads
from textclust.pipeline import Extras, Result, fit

ALL_CORES = count_threads(None)


@dataclass(frozen=True)
class Labelled:
    documents: Content
    topics: np.ndarray

    @classmethod
    def read(cls, corpus: Corpus) -> "Labelled":
        found = read_corpus(corpus.path)
        return cls(found.texts if found.matrix is None else found.matrix, np.array(found.labels))

    @cached_property
    def k(self) -> int:
        return len(np.unique(self.topics))

    @cached_property
    def keys(self) -> Keys:
        """Copies of a document share a key."""
        return document_keys(self.documents)

    def where(self, chosen: Bools) -> "Labelled":
        return replace(
            self, documents=Documents(self.documents).take(np.flatnonzero(chosen)).content, topics=self.topics[chosen]
        )

    def fit(self, settings: Settings, **extras: object) -> Result:
        return fit(Documents(self.documents), settings, ALL_CORES, Extras(**extras))

    def assign(self, result: Result) -> Assignment:
        return result.assigner()(self.documents, self.keys, None)

    def nmi(self, labels: Ints) -> float:
        return float(normalized_mutual_info_score(self.topics, labels))

    def matched_topics(self, labels: Ints) -> np.ndarray:
        """Each document's topic under the best one-to-one matching of clusters to topics, or "" if it has none."""
        clusters, positions = np.unique(labels, return_inverse=True)
        table = contingency_matrix(labels, self.topics)
        real = np.flatnonzero(clusters != -1)
        rows, columns = linear_sum_assignment(table[real], maximize=True)
        names = np.full(len(clusters), "", self.topics.dtype)
        names[real[rows]] = np.unique(self.topics)[columns]
        return names[positions]
