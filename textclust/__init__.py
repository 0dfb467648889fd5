"""Cluster documents into named topics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from textclust.corpus import Corpus, read_corpus
    from textclust.errors import InputError
    from textclust.estimators.affinity import AffinityPropagation
    from textclust.estimators.ap_kmeans import APKMeans
    from textclust.estimators.apcesa import APCESA
    from textclust.estimators.consensus import consensus
    from textclust.estimators.selective import SelectiveEnsemble
    from textclust.estimators.text_clusterer import TextClusterer
    from textclust.estimators.text_vectorizer import TextVectorizer
    from textclust.scores import Scores, evaluate

# Loaded on first use, so that the command line never pays for scikit-learn.
_HOMES = {
    "APCESA": "estimators.apcesa",
    "APKMeans": "estimators.ap_kmeans",
    "AffinityPropagation": "estimators.affinity",
    "Corpus": "corpus",
    "InputError": "errors",
    "Scores": "scores",
    "SelectiveEnsemble": "estimators.selective",
    "TextClusterer": "estimators.text_clusterer",
    "TextVectorizer": "estimators.text_vectorizer",
    "consensus": "estimators.consensus",
    "evaluate": "scores",
    "read_corpus": "corpus",
}

__all__ = [
    "APCESA",
    "APKMeans",
    "AffinityPropagation",
    "Corpus",
    "InputError",
    "Scores",
    "SelectiveEnsemble",
    "TextClusterer",
    "TextVectorizer",
    "consensus",
    "evaluate",
    "read_corpus",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'textclust' has no attribute {name!r}")
    return getattr(import_module(f"textclust.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
