"""What clusters are about and how they relate: keywords, names, the cluster tree and the map."""

from textclust.topics.keywords import matrix_keywords, merge_keywords, text_keywords
from textclust.topics.layout import document_map
from textclust.topics.names import name_clusters
from textclust.topics.tree import cluster_tree, cut_tree

__all__ = [
    "cluster_tree",
    "cut_tree",
    "document_map",
    "matrix_keywords",
    "merge_keywords",
    "name_clusters",
    "text_keywords",
]
