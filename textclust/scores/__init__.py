"""Agreement of a clustering with known topics, or with other clusterings."""

from textclust.scores.agreement import anmi, ari, nmi, pairwise_nmi
from textclust.scores.evaluation import evaluate, score_counts
from textclust.scores.labels import label_key, tidy_label
from textclust.scores.results import Confusion, Scores, TopicScore

__all__ = [
    "Confusion",
    "Scores",
    "TopicScore",
    "anmi",
    "ari",
    "evaluate",
    "label_key",
    "nmi",
    "pairwise_nmi",
    "score_counts",
    "tidy_label",
]
