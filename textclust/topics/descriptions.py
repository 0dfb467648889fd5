"""Each cluster's name and keywords."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from textclust.arrays import Ints, Sparse
from textclust.features.tokenized import Tokenized
from textclust.topics.keywords import matrix_keywords, merge_keywords, text_keywords
from textclust.topics.names import name_clusters

_MIXED = "Mixed: "


@dataclass(frozen=True)
class Description:
    """The name is empty where there are no keywords, and two clusters can share one: see `distinct`."""

    name: str
    keywords: list[str]


def describe_texts(
    tokenized: Tokenized, labels: Ints, n_clusters: int, copies: Ints, parents: Ints | None = None
) -> list[Description]:
    """Describe one level. `labels` (-1 for none) and `copies` are per document, `parents` per cluster."""
    return _described(text_keywords(tokenized, labels, n_clusters))


def describe_matrix(
    counts: Sparse, terms: Sequence[str], labels: Ints, n_clusters: int, parents: Ints | None = None
) -> list[Description]:
    """The same for a documents-by-terms matrix. Only positive values count."""
    return _described(matrix_keywords(counts, terms, labels, n_clusters))


def describe_union(descriptions: Sequence[Description], sizes: Sequence[int]) -> Description:
    """Describe merged clusters, where no texts are at hand."""
    return _described([merge_keywords([part.keywords for part in descriptions], sizes)])[0]


def mixed(name: str) -> str:
    """The name of a cluster of which `name` describes only a small part."""
    return _MIXED + name.removeprefix(_MIXED)


def distinct(names: Sequence[str], ids: Sequence[int], taken: Collection[str] = ()) -> list[str]:
    """Names that differ from each other and from those taken. The id fills an empty name and tells equal ones apart."""
    used, result = set(taken), []
    for wanted, cluster in zip(names, ids, strict=True):
        name = wanted or f"Cluster {cluster}"
        while name in used:
            name += f" ({cluster})"
        used.add(name)
        result.append(name)
    return result


def _described(keywords: list[list[str]]) -> list[Description]:
    return [
        Description(name=name if words else "", keywords=words)
        for name, words in zip(name_clusters(keywords), keywords, strict=True)
    ]
