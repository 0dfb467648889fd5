"""Cluster sizes, the evidence for k and the confusion heat map, as plotly figure dicts."""

import numpy as np

from textclust.errors import InputError
from textclust.report.style import ACCENT, GREY, Figure, Summary, axis, brief_name, colour, figure, label_axis, literal

MAX_ROWS = 50  # of a figure that names each row
_ROUND = (2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000)


def sizes_figure(summary: Summary) -> Figure:
    """A bar for each of the 50 largest clusters. Needs `clusters`."""
    clusters = sorted(summary["clusters"], key=lambda cluster: -cluster["size"])[:MAX_ROWS]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [cluster["size"] for cluster in clusters],
        "y": list(range(len(clusters))),
        "customdata": [cluster["cluster"] for cluster in clusters],
        "marker": {"color": [colour(cluster["cluster"]) for cluster in clusters]},
        "hovertext": [f"{literal(cluster['name'], 60)}<br>{cluster['size']:,} documents" for cluster in clusters],
        "hoverinfo": "text",
    }
    names = [brief_name(cluster["name"], 26) for cluster in clusters]
    layout = {"xaxis": axis("Documents"), "yaxis": label_axis(names), "bargap": 0.35}
    return figure([bars], 70 + 24 * len(clusters), layout)


def k_figure(summary: Summary) -> Figure:
    """The evidence for each number of clusters, with the chosen and the next best marked. Needs `k_choice`."""
    if not (choice := summary.get("k_choice")):
        raise InputError("There is no evidence for k, since k was given. Fit with k set to 'auto'.")
    evidence = dict(sorted(zip(choice["candidates"], choice["evidence"], strict=True)))

    def trace(ks: list[int]) -> Figure:
        ks = [k for k in ks if k in evidence]
        hover = "k = %{x}<br>evidence %{y:.3g}<extra></extra>"
        return {"type": "scatter", "x": ks, "y": [evidence[k] for k in ks], "hovertemplate": hover}

    marked = {"mode": "markers+text", "texttemplate": "%{x}", "textposition": "top center", "cliponaxis": False}
    traces = [
        trace(list(evidence)) | {"mode": "lines+markers", "line": {"color": GREY, "width": 1.5}, "marker": {"size": 4}},
        trace(choice["alternatives"]) | marked | {"marker": {"color": GREY, "size": 9}},
        trace([choice["chosen"]]) | marked | {"marker": {"color": ACCENT, "size": 13}, "texttemplate": "<b>%{x}</b>"},
    ]
    # Candidates may run to hundreds, while the good ones are often small and close together.
    last = max(evidence, default=1)
    ticks = [k for k in _ROUND if k <= last] if last > 20 else list(range(1, last + 1))
    across = axis("Number of clusters") | {"type": "log" if last > 20 else "linear", "tickvals": ticks}
    margin = {"l": 8, "r": 8, "t": 24, "b": 8}
    return figure(traces, 280, {"xaxis": across, "yaxis": axis("Evidence"), "margin": margin})


def confusion_figure(summary: Summary) -> Figure:
    """Known topics by clusters, shaded by the share of the topic: the 50 largest of each. Needs `scores`."""
    if not summary.get("scores"):
        raise InputError("There is no confusion table, since no topics are known. Give the documents labels.")
    table = summary["scores"]["confusion"]
    counts = np.array(table["counts"])
    rows, columns = (np.argsort(-counts.sum(axis=a), kind="stable")[:MAX_ROWS] for a in (1, 0))
    # Topics in order of their main cluster, so that a good result reads as a diagonal.
    rows = rows[np.lexsort((rows, counts[np.ix_(rows, columns)].argmax(axis=1)))]
    shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))[np.ix_(rows, columns)]
    counts = counts[np.ix_(rows, columns)]
    names = {cluster["cluster"]: cluster["name"] for cluster in summary.get("clusters", [])} | {-1: "Unassigned"}
    clusters = [names.get(cluster, f"Cluster {cluster}") for cluster in (table["clusters"][j] for j in columns)]
    topics = [literal(table["topics"][i], 26) for i in rows]
    headings = [literal(name, 40) for name in clusters]
    heat = {
        "type": "heatmap",
        "z": shares.round(3).tolist(),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "rgba(63,127,224,0.04)"], [0.15, "rgba(63,127,224,0.28)"], [1, "rgba(63,127,224,0.95)"]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertext": [
            [f"{count:,} of {topic}<br>in {heading}" for count, heading in zip(row, headings, strict=True)]
            for row, topic in zip(counts.tolist(), topics, strict=True)
        ],
        "hoverinfo": "text",
    }
    at_rows, at_columns = np.nonzero((shares >= 0.02) & (len(columns) <= 30))
    numbers = {
        "type": "scatter",
        "mode": "text",
        "x": at_columns.tolist(),
        "y": at_rows.tolist(),
        "text": [str(count) for count in counts[at_rows, at_columns]],
        "textfont": {"size": 11},
        "hoverinfo": "skip",
    }
    across = label_axis([brief_name(name, 20) for name in clusters])
    across |= {"range": [-0.5, len(clusters) - 0.5], "tickangle": -45, "ticklabeloverflow": "allow"}
    return figure([heat, numbers], 150 + 26 * len(rows), {"xaxis": across, "yaxis": label_axis(topics)})
