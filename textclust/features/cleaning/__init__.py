"""Setting aside what is not a text's own matter, so that clusters follow the topic."""

from textclust.features.cleaning.cleaner import Cleaner
from textclust.features.cleaning.marked import Marked
from textclust.features.cleaning.patterns import Kind

__all__ = ["Cleaner", "Kind", "Marked"]
