"""The cluster tree."""

from typing import Any

from textclust.report.style import (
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


def tree_layout(summary: Summary) -> dict[str, Any]:
    """The `leaves` from the top down, and the lines: `x` is a distance, `y` a leaf's place, and None lifts the pen."""
    clusters, tree = summary["clusters"], summary["tree"]
    k = len(clusters)
    children = {k + row: (int(a), int(b)) for row, (a, b, _, _) in enumerate(tree)}
    largest, counts = list(clusters), [1] * k
    for a, b in children.values():
        largest.append(max(largest[a], largest[b], key=lambda cluster: cluster["size"]))
        counts.append(counts[a] + counts[b])
    first_drawn = k + max(k - MAX_ROWS, 0)
    heights = {node: float(tree[node - k][2]) for node in children if node >= first_drawn}
    # Distances between topics crowd near 1, so the axis starts a little before the first merge.
    low, high = min(heights.values(), default=0), max(heights.values(), default=1)
    start = max(low - max(0.15 * (high - low), 0.02), 0)

    leaves: list[int] = []
    xs: list[float | None] = []
    ys: list[float | None] = []

    def draw(node: int) -> tuple[float, float]:
        if node not in heights:
            leaves.append(node)
            return start, len(leaves) - 1
        (x_a, y_a), (x_b, y_b) = map(draw, children[node])
        xs.extend([x_a, heights[node], heights[node], x_b, None])
        ys.extend([y_a, y_a, y_b, y_b, None])
        return heights[node], (y_a + y_b) / 2

    draw(len(largest) - 1)
    named = [{"cluster": largest[leaf]["cluster"], "others": counts[leaf] - 1} for leaf in leaves]
    return {"leaves": named, "x": xs, "y": ys, "start": start, "end": high}


def tree_figure(summary: Summary) -> Figure:
    """Which clusters would merge first. Past 50 clusters, a leaf stands for a group. Needs `clusters` and `tree`."""
    tree, by_id = tree_layout(summary), {cluster["cluster"]: cluster for cluster in summary["clusters"]}
    shown = [(by_id[leaf["cluster"]], f" +{leaf['others']}" if leaf["others"] else "") for leaf in tree["leaves"]]
    lines = {"type": "scatter", "mode": "lines", "x": tree["x"], "y": tree["y"], "line": {"color": GREY, "width": 1.5}}
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": [tree["start"]] * len(shown),
        "y": list(range(len(shown))),
        "customdata": [cluster["cluster"] for cluster, _ in shown],
        "marker": {"size": 10, "color": [colour(cluster["cluster"]) for cluster, _ in shown]},
        "hovertext": [literal(cluster["name"], 60) + more for cluster, more in shown],
        "hoverinfo": "text",
    }
    names = label_axis([brief_name(cluster["name"], 26) + more for cluster, more in shown])
    return figure(
        [lines | {"hoverinfo": "skip"}, dots], 70 + 24 * len(shown), {"xaxis": axis("Distance"), "yaxis": names}
    )
