"""The report's figures, for a fitted model in a notebook."""

from typing import Any

from textclust.arrays import Ints
from textclust.errors import InputError
from textclust.jobs.shown import Shown
from textclust.jobs.summary import describe_model
from textclust.model import Model
from textclust.scores import evaluate


def draw(kind: str, model: Model, shown: Shown | None, labels: Ints | None, truth: Any) -> Any:
    from plotly.graph_objects import Figure

    from textclust import report

    summary = describe_model(model)
    if kind == "k" and model.choice is None:
        raise InputError("There is evidence for k only where an ensemble chose it: fit with n_clusters='auto'.")
    if kind in ("map", "confusion") and (shown is None or labels is None):
        raise InputError(f"The {kind} needs the fitted texts, which a saved model does not hold.")
    if kind == "map" and shown is not None:
        return Figure(report.map_figure(summary, shown.documents(model)))
    if kind == "confusion" and labels is not None:
        if truth is None:
            raise InputError("The confusion table needs the known topics: plot('confusion', truth=labels).")
        return Figure(report.confusion_figure(summary | {"scores": evaluate(truth, labels).to_dict()}))
    figures = {"tree": report.tree_figure, "sizes": report.sizes_figure, "k": report.k_figure}
    if kind not in figures:
        raise InputError(f"Unknown figure {kind!r}. Choose one of: map, tree, sizes, k, confusion.")
    return Figure(figures[kind](summary))
