"""The HTML report, and its figures for notebooks."""

from textclust.report.charts import k_figure, sizes_figure
from textclust.report.confusion import confusion_figure
from textclust.report.dendrogram import tree_figure
from textclust.report.documents import ReportDocuments
from textclust.report.page import read_documents, render_report
from textclust.report.scatter import map_figure
from textclust.report.table import cluster_table_html

__all__ = [
    "ReportDocuments",
    "cluster_table_html",
    "confusion_figure",
    "k_figure",
    "map_figure",
    "read_documents",
    "render_report",
    "sizes_figure",
    "tree_figure",
]
