"""Fitting a corpus, the fitted model, and saving and loading it."""

from textclust.model.fitted import Assignment, Cluster, Model
from textclust.model.fitting import Assigner, Fit, Guidance, Prepared, fit_model, prepare
from textclust.model.sample import Content, Sample
from textclust.model.settings import Settings
from textclust.model.storage import read_model, write_model

__all__ = [
    "Assigner",
    "Assignment",
    "Cluster",
    "Content",
    "Fit",
    "Guidance",
    "Model",
    "Prepared",
    "Sample",
    "Settings",
    "fit_model",
    "prepare",
    "read_model",
    "write_model",
]
