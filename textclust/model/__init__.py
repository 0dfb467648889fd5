"""The stages of a fit, the fitted model, and its file."""

from textclust.model.assignment import Assignment
from textclust.model.fitted import Model
from textclust.model.guidance import Guidance
from textclust.model.sample import Sample
from textclust.model.settings import Settings
from textclust.model.storage import read_model, write_model

__all__ = ["Assignment", "Guidance", "Model", "Sample", "Settings", "read_model", "write_model"]
