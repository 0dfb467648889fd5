"""The HTML report, and its figures for notebooks."""

from textclust.report.charts import confusion_figure, k_figure, sizes_figure
from textclust.report.dendrogram import tree_figure
from textclust.report.documents import ReportDocuments
from textclust.report.page import cluster_table_html, render_report
from textclust.report.scatter import map_figure

__all__ = [
    "ReportDocuments",
    "cluster_table_html",
    "confusion_figure",
    "k_figure",
    "map_figure",
    "render_report",
    "sizes_figure",
    "tree_figure",
]
