"""What clusters are about and how they relate: keywords, names, the cluster tree and the map."""

from textclust.describe.keywords import matrix_keywords, merge_keywords, text_keywords
from textclust.describe.layout import document_map
from textclust.describe.names import name_clusters
from textclust.describe.tree import cluster_tree, cut_tree

__all__ = [
    "cluster_tree",
    "cut_tree",
    "document_map",
    "matrix_keywords",
    "merge_keywords",
    "name_clusters",
    "text_keywords",
]
