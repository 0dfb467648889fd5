"""Each cluster's name and keywords."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from textclust.arrays import Ints, Sparse, as_sparse
from textclust.features.tokenized import Tokenized
from textclust.topics.excerpt import Excerpt
from textclust.topics.keywords import Keyword, matrix_keywords, merge_keywords, text_keywords, worth_showing
from textclust.topics.kinship import Kinship
from textclust.topics.names import Draft, finish_names, merge_names, mixed
from textclust.topics.parts import best_parts
from textclust.topics.ranking import Ranking, rank_terms, sample_members

__all__ = ["Description", "describe_matrix", "describe_texts", "describe_union", "distinct", "mixed"]


@dataclass(frozen=True)
class Description:
    """The name is empty where there are no keywords, and two clusters can share one: see `distinct`."""

    name: str
    keywords: list[str]


def describe_texts(
    tokenized: Tokenized,
    labels: Ints,
    n_clusters: int,
    copies: Ints,
    parents: Ints | None = None,
    taken: Collection[str] = (),
) -> list[Description]:
    """Describe one level. `labels` (-1 for none) and `copies` are per document, `parents` per cluster.

    A name that is `taken`, as by a coarser level, gets further words.
    """
    members, terms = sample_members(labels, n_clusters, copies), tokenized.terms
    rankings = [worth_showing(ranking, terms) for ranking in rank_terms(tokenized.counts, members, parents)]
    excerpt = Excerpt(tokenized, members)
    keywords = [text_keywords(ranking, excerpt, cluster) for cluster, ranking in enumerate(rankings)]
    # Rarely, a cluster's terms all stand past the openings that the excerpt holds, or are all units or small words.
    if unseen := [cluster for cluster, ranking in enumerate(rankings) if len(ranking.terms) and not keywords[cluster]]:
        spellings = tokenized.spellings([terms[rankings[cluster].terms[0]] for cluster in unseen])
        for cluster, spelling in zip(unseen, spellings, strict=True):
            keywords[cluster] = [Keyword(text=spelling, rank=0, users=rankings[cluster].users[0])]
    return _described(rankings, keywords, excerpt, Kinship(tokenized.counts, members), taken)


def describe_matrix(
    counts: Sparse,
    terms: Sequence[str],
    labels: Ints,
    n_clusters: int,
    parents: Ints | None = None,
    taken: Collection[str] = (),
) -> list[Description]:
    """The same for a documents-by-terms matrix. Only positive values count."""
    members = sample_members(labels, n_clusters, np.ones(len(labels), np.intp))
    counts = as_sparse(counts)
    rankings = [worth_showing(ranking, terms) for ranking in rank_terms(counts, members, parents)]
    keywords = [matrix_keywords(ranking, terms) for ranking in rankings]
    return _described(rankings, keywords, None, Kinship(counts, members), taken)


def describe_union(descriptions: Sequence[Description], sizes: Sequence[int]) -> Description:
    """Describe merged clusters, where no texts are at hand."""
    names = [own.name if own.keywords else "" for own in descriptions]
    return Description(
        name=merge_names(names, sizes), keywords=merge_keywords([own.keywords for own in descriptions], sizes)
    )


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


def _described(
    rankings: list[Ranking],
    keywords: list[list[Keyword]],
    excerpt: Excerpt | None,
    kinship: Kinship,
    taken: Collection[str],
) -> list[Description]:
    drafts = [
        Draft(
            best_parts(ranking, keywords[cluster], excerpt, cluster),
            ranking,
            partial(kinship.holds_together, cluster, ranking),
        )
        for cluster, ranking in enumerate(rankings)
    ]
    return [
        Description(name=name, keywords=[keyword.text for keyword in own])
        for name, own in zip(finish_names(drafts, taken), keywords, strict=True)
    ]
