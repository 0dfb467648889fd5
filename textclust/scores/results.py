"""What an evaluation returns. docs/scores.md defines each score."""

from dataclasses import dataclass
from typing import Any

from textclust.scores.labels import Label


@dataclass(frozen=True)
class TopicScore:
    """How well one topic is found by the cluster matched to it. Without a match, `cluster` is None and all is 0."""

    topic: Label
    size: int
    cluster: Label | None
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Confusion:
    """`counts[i][j]` documents of `topics[i]` are in `clusters[j]`.

    A huge table keeps only its largest topics and clusters; `n_omitted` counts the documents that this leaves out.
    """

    topics: list[Label]
    clusters: list[Label]
    counts: list[list[int]]
    n_omitted: int

    def to_dict(self) -> dict[str, Any]:
        """The table, ready for JSON. `n_omitted` appears only when the table was cut."""
        table = {"topics": [*self.topics], "clusters": [*self.clusters], "counts": [[*row] for row in self.counts]}
        return {**table, "n_omitted": self.n_omitted} if self.n_omitted else table


@dataclass(frozen=True, repr=False)
class Scores:
    """Agreement with known topics over `n_documents` documents. Another `n_unlabelled` had no topic.

    Examples
    --------
    >>> from textclust import evaluate
    >>> scores = evaluate(["sport", "sport", "tax", None], [1, 1, 0, 0])
    >>> scores.accuracy, scores.n_documents, scores.n_unlabelled
    (1.0, 3, 1)
    """

    nmi: float
    ami: float
    ari: float
    accuracy: float
    purity: float
    entropy: float
    f_measure: float
    n_documents: int
    n_unlabelled: int
    topics: list[TopicScore]
    confusion: Confusion

    def to_dict(self) -> dict[str, Any]:
        """Every field, ready for JSON."""
        topics = [dict(vars(topic)) for topic in self.topics]
        return {**vars(self), "topics": topics, "confusion": self.confusion.to_dict()}

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name):.3f}" for name in ("nmi", "ari", "accuracy", "purity"))
        return f"Scores({shown}, n_documents={self.n_documents})"
