"""The map of the documents as a plotly figure dict."""

import textwrap
from typing import Any

import numpy as np

from textclust.arrays import Floats
from textclust.report.documents import ReportDocuments
from textclust.report.style import Figure, Summary, brief_name, colour, figure, literal, shorten

_LABELS = 50
_CROWDED = 400  # with fewer dots, a label stands above its cloud, where it hides none


def map_figure(summary: Summary, documents: ReportDocuments) -> Figure:
    """A dot for each document, with its text on hover. Needs `clusters`."""
    names = {cluster["cluster"]: literal(cluster["name"], 60) for cluster in summary["clusters"]}
    hovers = [
        "<br>".join([f"<b>{names.get(cluster, 'Unassigned')}</b>", literal(identifier, 60), *_lines(text)])
        for cluster, identifier, text in zip(documents.clusters.tolist(), documents.ids, documents.texts, strict=True)
    ]
    drawing = bare_map(summary, documents)
    drawing["data"][0] |= {"hovertext": hovers, "hoverinfo": "text"}
    return drawing


def bare_map(summary: Summary, documents: ReportDocuments) -> Figure:
    """The map without hover text, for the page, which already holds the documents."""
    x, y = np.asarray(documents.positions, np.float64).round(3).T.tolist()
    size = float(np.clip(260 / max(len(x), 1) ** 0.5, 4.5, 13))
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": {"color": [colour(cluster) for cluster in documents.clusters.tolist()], "size": size, "opacity": 0.8},
        "selected": {"marker": {"opacity": 0.95}},
        "unselected": {"marker": {"opacity": 0.1}},
        "hoverinfo": "none",
    }
    largest = sorted(summary["clusters"], key=lambda cluster: -cluster["size"])[:_LABELS]
    clouds = [(cluster["name"], documents.positions[documents.clusters == cluster["cluster"]]) for cluster in largest]
    labels = [_label(name, points, len(x) < _CROWDED) for name, points in clouds if len(points)]
    axes = {"xaxis": {"visible": False}, "yaxis": {"visible": False, "scaleanchor": "x"}}
    return figure([dots], 560, {**axes, "annotations": labels})


def _label(name: str, points: Floats, above: bool) -> dict[str, Any]:
    x, y = points.mean(axis=0).tolist()
    place = {"x": x, "y": float(points[:, 1].max()), "yshift": 18} if above else {"x": x, "y": y}
    style = {"showarrow": False, "bgcolor": "rgba(255,255,255,0.85)", "borderpad": 2, "font": {"weight": 600}}
    return {"text": brief_name(name, 26 if above else 20), **place, **style}


def _lines(text: str) -> list[str]:
    width = 60 if text[:60].isascii() else 36
    return [literal(line, width) for line in textwrap.wrap(shorten(text, 4 * width), width)]
