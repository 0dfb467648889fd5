"""Affinity propagation on arrays: message passing, the search for exactly k clusters, pooling and constraints."""

from textclust.affinity.constraints import Constraints
from textclust.affinity.exemplars import MAX_POINTS, Exemplars, find_exemplars
from textclust.affinity.messages import CONSTRICTION
from textclust.affinity.spaces import row_keys

__all__ = ["CONSTRICTION", "MAX_POINTS", "Constraints", "Exemplars", "find_exemplars", "row_keys"]
