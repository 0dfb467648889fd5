"""The report: one HTML page that needs no network. Scripts draw it from the data that is packed into it."""

import re
import zlib
from dataclasses import replace
from html import escape
from itertools import chain
from pathlib import Path

import numpy as np
import orjson

from textclust.errors import InputError
from textclust.report.content import page_content, title_of
from textclust.report.documents import ReportDocuments, featured
from textclust.report.packing import compress, pack, unpack
from textclust.report.paths import Folders
from textclust.report.scatter import label_places
from textclust.report.style import Summary, script_json
from textclust.report.table import cluster_table_html

MAX_BYTES = 10_000_000
_BYTES_PER_TOPIC = 80  # its place on the map and its featured entries, which are known only after packing
_PLAIN_CLUSTERS = 100  # in the table for viewers that run no script
_ASSETS = Path(__file__).parent / "assets"
_STYLES = ("base", "explorer", "figures", "media")
# The scripts share one scope, and each may use those before it while it loads.
_SCRIPTS = (
    *("dom", "data", "topics", "search", "view", "handing", "editing", "list", "map", "outline", "cards"),
    *("header", "trends", "charts", "scores", "main"),
)


def render_report(summary: Summary, documents: ReportDocuments) -> str:
    """The page for the content of summary.json, in under 10 MB. It says what it had to leave out."""
    folders = Folders(summary)
    documents = replace(documents, ids=folders.hide_in_all(documents.ids))
    largest = sorted(summary["clusters"], key=lambda cluster: -cluster["size"])[:_PLAIN_CLUSTERS]
    parts = {
        "title": escape(title_of(summary)).encode(),
        "style": b"".join((_ASSETS / "styles" / f"{name}.css").read_bytes() for name in _STYLES),
        "table": cluster_table_html(largest).encode(),
        "run": compress(page_content(summary, folders)),
        "script": b"\n".join((_ASSETS / "scripts" / f"{name}.js").read_bytes() for name in _SCRIPTS),
    }
    shell = (_ASSETS / "report.html").read_bytes()
    entries = featured(summary, documents, folders.hide)
    is_featured = np.zeros(len(documents.ids), np.bool_)
    is_featured[list(chain(*entries.values()))] = True
    room = MAX_BYTES - 2 * len(shell) - sum(map(len, parts.values())) - _BYTES_PER_TOPIC * len(entries)
    held, parts["documents"] = pack(documents, is_featured, room)
    if len(held.ids) < len(documents.ids):
        entries = featured(summary, held, folders.hide)
    places = label_places(summary, held)
    parts["anchors"] = compress([[topic, places.get(topic), found] for topic, found in entries.items()])
    parts["thumbnails"] = script_json(held.thumbnails or [])
    return re.sub(rb"\{\{(\w+)\}\}", lambda slot: parts[slot[1].decode()], shell).decode()


def read_documents(page: str) -> ReportDocuments:
    """The documents that `render_report` put into a page, so that it can be drawn again without the inputs."""

    def data(name: str) -> str:
        start = page.index(opening := f'<script type="text/plain" id="{name}-data">') + len(opening)
        return page[start : page.index("</script>", start)]

    try:
        return unpack(data("documents"), orjson.loads(data("thumbnails")))
    except (ValueError, zlib.error) as error:
        raise InputError("The report is damaged, or from an older textclust. Run `cluster` again.") from error
