"""The clustering methods, one plain function each, with the choice of k and the rule for unseen documents."""

from textclust.methods.choice import Choice
from textclust.methods.clustering import METHODS, Clustering, Method, check_task, cluster_rows
from textclust.methods.rows import Outcome, Rows, Task
from textclust.methods.rule import Rule

__all__ = ["METHODS", "Choice", "Clustering", "Method", "Outcome", "Rows", "Rule", "Task", "check_task", "cluster_rows"]
