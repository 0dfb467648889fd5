"""The report: one HTML page that needs no network."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textclust.report.charts import MAX_ROWS, confusion_figure, k_figure, sizes_figure
from textclust.report.dendrogram import tree_figure
from textclust.report.documents import Packed, ReportDocuments, pack
from textclust.report.scatter import bare_map
from textclust.report.style import Summary, colour, script_json, shorten

if TYPE_CHECKING:
    from jinja2 import Environment

MAX_BYTES = 10_000_000
_SPARE_BYTES = 100_000  # for the map's labels and the note on what was left out
_MAX_LISTED = 100  # notices, settings, topics or broken links
_ASSETS = Path(__file__).parent / "assets"

_SCORES = (
    ("nmi", "NMI", "Information shared by clusters and topics"),
    ("ari", "ARI", "Agreement on pairs, beyond chance"),
    ("accuracy", "Accuracy", "With one cluster matched to each topic"),
    ("purity", "Purity", "Share in their cluster's main topic"),
    ("f_measure", "F-measure", "Balance of precision and recall"),
)


def render_report(summary: Summary, documents: ReportDocuments) -> str:
    """The page for the content of summary.json, in under 10 MB. It says what it had to leave out."""
    library, script, style = _plotly_js(), (_ASSETS / "report.js").read_bytes(), (_ASSETS / "report.css").read_bytes()
    room = MAX_BYTES - _SPARE_BYTES - len(library) - len(script) - len(style)
    figures = _figures(summary)
    room -= len(script_json(figures))
    clusters = summary["clusters"]
    while len(body := _body(summary, clusters)) > room // 2 and len(clusters) > 1:
        clusters = clusters[: len(clusters) // 2]
    packed = pack(summary, documents, room - len(body))
    figures["map"] = bare_map(summary, packed.documents)
    run = {"figures": figures, "coverage": _coverage(summary, packed), "total": summary["n_documents"]}
    parts = [
        body.replace(b"<style></style>", b"<style>%b</style>" % style, 1),
        *(b'<script type="application/json" id="run">', script_json(run), b"</script>\n"),
        *(b'<script type="application/json" id="documents">', packed.json, b"</script>\n"),
        *(b"<script>", library, b"</script>\n<script>", script, b"</script>\n</body>\n</html>\n"),
    ]
    return b"".join(parts).decode()


def cluster_table_html(clusters: list[dict[str, Any]]) -> str:
    """The clusters as a table that takes a notebook's own styling."""
    return _templates().get_template("table.html").render(clusters=clusters)


def _figures(summary: Summary) -> dict[str, Any]:
    figures = {"sizes": sizes_figure(summary), "tree": tree_figure(summary)} if len(summary["clusters"]) > 1 else {}
    if summary.get("k_choice"):
        figures["evidence"] = k_figure(summary)
    if summary.get("scores"):
        figures["confusion"] = confusion_figure(summary)
    return figures


def _body(summary: Summary, clusters: list[dict[str, Any]]) -> bytes:
    """The page up to its scripts, with a card for each of `clusters`."""
    inputs = [Path(path).name or path for path in summary["inputs"]]
    title = ", ".join(shorten(name, 60) for name in inputs[:2]) + (f" and {len(inputs) - 2:,} more" * (len(inputs) > 2))
    tables = {
        "Settings": summary["settings"],
        "Diagnostics": summary["diagnostics"],
        "Time": {stage: f"{seconds:.2f} s" for stage, seconds in summary["timings"].items()},
    }
    page = _templates().get_template("report.html")
    return page.render(
        summary,
        title=title or "Documents",
        cards=clusters,
        names={cluster["cluster"]: cluster["name"] for cluster in summary["clusters"]},
        tables={heading: _rows(table) for heading, table in tables.items() if table},
        score_names=_SCORES,
        max_rows=MAX_ROWS,
        max_listed=_MAX_LISTED,
    ).encode(errors="replace")


def _rows(table: dict[str, Any]) -> list[tuple[str, str]]:
    given = [(name, value) for name, value in table.items() if value not in (None, [], ())]
    return [(name.replace("_", " "), _plain(value)) for name, value in given[:_MAX_LISTED]]


def _plain(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_plain, value[:5])) + f", … ({len(value):,} in all)" * (len(value) > 5)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else shorten(value, 200)


def _coverage(summary: Summary, packed: Packed) -> str:
    """What the map and the search do not hold."""
    shown, total, notes = len(packed.documents.ids), summary["n_documents"], []
    if shown < total:
        notes.append(f"This page holds {shown:,} of the {total:,} documents; the assignments file has them all.")
    if packed.text_length:
        notes.append(f"Only the first {packed.text_length} characters of a text are shown and searched.")
    if packed.n_thumbnails_dropped:
        notes.append(f"{packed.n_thumbnails_dropped:,} thumbnails were left out to keep the page under 10 MB.")
    return " ".join(notes)


def _plotly_js() -> bytes:
    """The library that the plotly package bundles, found without the cost of importing the package."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("The report needs plotly. Run: pip install plotly")
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_bytes()


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(_ASSETS), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.filters |= {"shorten": shorten, "colour": colour, "number": "{:,}".format, "score": "{:.2f}".format}
    return templates
