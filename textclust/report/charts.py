"""Cluster sizes and the evidence for k."""

from typing import Any

from textclust.errors import InputError
from textclust.report.style import (
    ACCENT,
    GREY,
    MAX_ROWS,
    Figure,
    Summary,
    axis,
    brief_name,
    colour,
    figure,
    label_axis,
    literal,
)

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


def k_evidence(summary: Summary) -> dict[str, Any]:
    """What the page and the figure draw: the choice with its `candidates` in order, and `ticks` for their axis."""
    if not (choice := summary.get("k_choice")):
        raise InputError("There is no evidence for k, since k was given. Fit with k set to 'auto'.")
    candidates, evidence = zip(*sorted(zip(choice["candidates"], choice["evidence"], strict=True)), strict=True)
    first, last = candidates[0], candidates[-1]
    ticks = [k for k in (_ROUND if last > 12 else range(last + 1)) if first <= k <= last]
    return {**choice, "candidates": list(candidates), "evidence": list(evidence), "ticks": ticks}


def k_figure(summary: Summary) -> Figure:
    """The evidence for each number of clusters, with a line at the chosen one. Needs `k_choice`."""
    choice = k_evidence(summary)
    curve = {
        "type": "scatter",
        "mode": "lines",
        "fill": "tozeroy",
        "x": choice["candidates"],
        "y": choice["evidence"],
        "line": {"color": GREY, "width": 1.5},
        "hovertemplate": "k = %{x}<br>evidence %{y:.3g}<extra></extra>",
    }
    chosen = {
        "type": "scatter",
        "mode": "lines+text",
        "x": [choice["chosen"]] * 2,
        "y": [0, max(choice["evidence"])],
        "text": ["", f"k = {choice['chosen']}"],
        "textposition": "top center",
        "cliponaxis": False,
        "line": {"color": ACCENT},
        "hoverinfo": "skip",
    }
    # Candidates may run to hundreds, while the good ones are often small and close together.
    across = axis("Number of clusters") | {"type": "log", "tickvals": choice["ticks"]}
    margin = {"l": 8, "r": 8, "t": 24, "b": 8}
    return figure([curve, chosen], 280, {"xaxis": across, "yaxis": axis("Evidence"), "margin": margin})
