"""Ensembles on arrays: k-means members, their hypergraph, member selection and the spectral embedding."""

from textclust.ensemble.lloyd import fill_empty_clusters, lloyd, lloyd_members
from textclust.ensemble.members import Family, sequential_members, spread_counts
from textclust.ensemble.refinement import keep_clusters, refine
from textclust.ensemble.selection import select_members
from textclust.ensemble.spectral import hypergraph, spectral_embedding
from textclust.ensemble.units import Units

__all__ = [
    "Family",
    "Units",
    "fill_empty_clusters",
    "hypergraph",
    "keep_clusters",
    "lloyd",
    "lloyd_members",
    "refine",
    "select_members",
    "sequential_members",
    "spectral_embedding",
    "spread_counts",
]
