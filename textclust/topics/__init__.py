"""What clusters are about and how they relate: the topic tree, keywords and names, edits and breakdowns."""

from textclust.topics.bins import Bins
from textclust.topics.layout import document_map
from textclust.topics.linkage import cluster_tree, cut_tree
from textclust.topics.tree import Topic, TopicTree

__all__ = ["Bins", "Topic", "TopicTree", "cluster_tree", "cut_tree", "document_map"]
