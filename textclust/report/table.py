"""The clusters as a plain table: for notebooks, and for viewers that run no script."""

from html import escape
from typing import Any

from textclust.report.style import colour, shorten

_LEFT = ' style="text-align:left"'
_HEAD = f"<th>Cluster</th><th{_LEFT}>Name</th><th>Size</th><th{_LEFT}>Keywords</th><th>Cohesion</th><th>Agreement</th>"


def cluster_table_html(clusters: list[dict[str, Any]]) -> str:
    """The clusters, largest first, as a table that takes a notebook's own styling."""
    rows = "\n".join(map(_row, sorted(clusters, key=lambda cluster: -cluster["size"])))
    return f'<table><thead><tr>{_HEAD}</tr></thead><tbody class="tex2jax_ignore mathjax_ignore">{rows}</tbody></table>'


def _row(cluster: dict[str, Any]) -> str:
    dot = f'<span style="color:{colour(cluster["cluster"])}">●</span>'
    scores = ("" if cluster[key] is None else f"{cluster[key]:.2f}" for key in ("cohesion", "agreement"))
    return (
        f'<tr><td style="white-space:nowrap">{dot} {cluster["cluster"]}</td>'
        f"<td{_LEFT}><b>{escape(shorten(cluster['name'], 200))}</b></td><td>{cluster['size']:,}</td>"
        f"<td{_LEFT}>{escape(shorten(', '.join(cluster['keywords']), 400))}</td>"
        f"{''.join(f'<td>{score}</td>' for score in scores)}</tr>"
    )
