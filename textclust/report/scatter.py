"""The map of the documents: where its labels stand, and the map as a plotly figure dict."""

import textwrap

import numpy as np

from textclust.arrays import Floats
from textclust.report.documents import ReportDocuments, levels_of, memberships
from textclust.report.style import Figure, Summary, brief_name, colour, figure, literal, shorten

_LABELS = 30  # in the figure, which cannot hide those that overlap
_CANDIDATES = 60  # dots of a topic that are tried as the place of its label


def label_places(summary: Summary, documents: ReportDocuments) -> dict[int, list[float]]:
    """For each topic with dots, the dot where they lie thickest. Their mean may well lie among those of another."""
    dots = np.flatnonzero(~np.isnan(documents.positions[:, 0]))
    places = {}
    for topics in memberships(summary, documents.clusters[dots]):
        for topic in np.unique(topics[topics >= 0]).tolist():
            places[topic] = _thickest(documents.positions[dots[topics == topic]])
    return places


def _thickest(positions: Floats) -> list[float]:
    points = (positions @ np.array([1, 1j]))[:: len(positions) // _CANDIDATES + 1]
    best = points[np.sort(np.abs(points[:, None] - points))[:, : len(points) // 3 + 2].sum(axis=1).argmin()]
    return [round(float(best.real), 3), round(float(best.imag), 3)]


def map_figure(summary: Summary, documents: ReportDocuments) -> Figure:
    """A dot for each document that has a position, with its text on hover. Needs `clusters`, and `levels` if any."""
    documents = documents.take(np.flatnonzero(~np.isnan(documents.positions[:, 0])))
    main = [level["main"] for level in levels_of(summary)].index(True)
    clusters = memberships(summary, documents.clusters)[main].tolist()
    names = {cluster["cluster"]: literal(cluster["name"], 60) for cluster in summary["clusters"]}
    x, y = np.asarray(documents.positions, np.float64).round(3).T.tolist()
    size = float(np.clip(260 / max(len(x), 1) ** 0.5, 4.5, 13))
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": {"color": list(map(colour, clusters)), "size": size, "opacity": 0.8},
        "hovertext": [
            "<br>".join([f"<b>{names.get(cluster, 'Unassigned')}</b>", literal(identifier, 60), *_lines(text)])
            for cluster, identifier, text in zip(clusters, documents.ids, documents.texts, strict=True)
        ],
        "hoverinfo": "text",
    }
    places = label_places(summary, documents)
    style = {"showarrow": False, "bgcolor": "rgba(255,255,255,0.85)", "yshift": 14, "font": {"weight": 600}}
    labels = [
        {"text": brief_name(cluster["name"], 24), "x": place[0], "y": place[1], **style}
        for cluster in sorted(summary["clusters"], key=lambda cluster: -cluster["size"])[:_LABELS]
        if (place := places.get(cluster["cluster"]))
    ]
    axes = {"xaxis": {"visible": False}, "yaxis": {"visible": False, "scaleanchor": "x"}}
    return figure([dots], 560, {**axes, "annotations": labels})


def _lines(text: str) -> list[str]:
    width = 60 if text[:60].isascii() else 36
    return [literal(line, width) for line in textwrap.wrap(shorten(text, 4 * width), width)]
