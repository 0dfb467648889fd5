"""Known topics against clusters: each topic's main cluster, and the heat map."""

from typing import Any

import numpy as np

from textclust.errors import InputError
from textclust.report.style import Figure, Summary, brief_name, figure, label_axis, literal, shorten

_SIDE = 80  # rows or columns of the heat map


def main_clusters(confusion: dict[str, Any]) -> list[dict[str, Any]]:
    """Each known topic, largest first, with the cluster that holds most of it. Two topics may share one."""
    counts = np.array(confusion["counts"])
    sizes, totals, main = counts.sum(axis=1), counts.sum(axis=0), counts.argmax(axis=1)
    return [
        {
            "topic": shorten(confusion["topics"][row], 200),
            "size": int(sizes[row]),
            "cluster": confusion["clusters"][main[row]],
            "count": int(counts[row, main[row]]),
            "cluster_size": int(totals[main[row]]),
        }
        for row in np.argsort(-sizes, kind="stable")
    ]


def heat_table(confusion: dict[str, Any]) -> dict[str, Any]:
    """The largest topics, and their main clusters in the same order, which makes a diagonal; then other clusters."""
    counts = np.array(confusion["counts"])
    sizes, main = counts.sum(axis=1), counts.argmax(axis=1)
    rows = np.argsort(-sizes, kind="stable")[:_SIDE].tolist()
    others = np.argsort(-counts[rows].sum(axis=0), kind="stable")
    columns = list(dict.fromkeys([*main[rows].tolist(), *others.tolist()]))[:_SIDE]
    rows.sort(key=lambda row: columns.index(main[row]))
    shown = counts[np.ix_(rows, columns)]
    return {
        "topics": [shorten(confusion["topics"][row], 200) for row in rows],
        "clusters": [confusion["clusters"][column] for column in columns],
        "counts": shown.tolist(),
        "shares": (shown / np.maximum(sizes[rows, None], 1)).round(3).tolist(),
        "is_whole": shown.shape == counts.shape,
    }


def confusion_figure(summary: Summary) -> Figure:
    """Known topics by clusters, shaded by the share of the topic. Needs `scores`."""
    if not summary.get("scores"):
        raise InputError("There is no confusion table, since no topics are known. Give the documents labels.")
    table = heat_table(summary["scores"]["confusion"])
    counts, shares = np.array(table["counts"]), np.array(table["shares"])
    names = {cluster["cluster"]: cluster["name"] for cluster in summary.get("clusters", [])} | {-1: "Unassigned"}
    clusters = [names.get(cluster, f"Cluster {cluster}") for cluster in table["clusters"]]
    topics = [literal(topic, 26) for topic in table["topics"]]
    headings = [literal(name, 40) for name in clusters]
    heat = {
        "type": "heatmap",
        "z": table["shares"],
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
    at_rows, at_columns = np.nonzero((shares >= 0.02) & (len(clusters) <= 30))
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
    return figure([heat, numbers], 150 + 26 * len(topics), {"xaxis": across, "yaxis": label_axis(topics)})
