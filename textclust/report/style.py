"""What the figures and the page share: colours, layout and the handling of users' text."""

import html
from typing import Any, TypeAlias

import orjson

Figure: TypeAlias = dict[str, Any]
Summary: TypeAlias = dict[str, Any]

MAX_ROWS = 50  # of a figure that names each row
ACCENT = "#3f7fe0"
GREY = "#8b93a1"
GRID = "rgba(139,147,161,0.22)"
# Middle tones, which read on a light and on a dark ground.
PALETTE = (
    *("#3f7fe0", "#ee8434", "#2fa66a", "#e0505e", "#9468d8", "#1fb0c4", "#d9ad1c", "#e070b8", "#8fb536", "#b0764c"),
    *("#7aaef0", "#c2571f", "#66c7a3", "#b83d7a", "#6564d6", "#2b8791", "#a08c2c", "#c49be6", "#588c3a", "#f0958a"),
)


def colour(cluster: int) -> str:
    """A cluster's colour, the same in every figure."""
    return PALETTE[cluster % len(PALETTE)] if cluster >= 0 else GREY


def shorten(value: object, limit: int) -> str:
    """As text of at most `limit` characters that UTF-8 can hold."""
    text = str(value)
    text = text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
    return text if text.isascii() else text.encode(errors="replace").decode()


def literal(value: object, limit: int) -> str:
    """Shortened, and escaped so that plotly takes none of it for a tag, a formula or a template field."""
    text = " ".join(shorten(value, limit).split())
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def brief_name(name: str, limit: int) -> str:
    """A label for a figure: as many whole keywords of the name as fit. A Chinese character takes two places."""
    name = shorten(name, 2 * limit)
    while len(name) + sum(character >= "⺀" for character in name) > limit and ", " in name:
        name = name.rpartition(", ")[0]
    return literal(name, limit)


def script_json(value: object) -> bytes:
    """JSON that cannot end the script element it stands in."""
    return orjson.dumps(value).replace(b"<", b"\\u003c")


def axis(title: str = "") -> dict[str, Any]:
    """An axis with a scale and a faint grid."""
    heading = {"text": title, "standoff": 10}
    return {"title": heading, "gridcolor": GRID, "zeroline": False, "automargin": True, "fixedrange": True}


def label_axis(labels: list[str]) -> dict[str, Any]:
    """An axis that names positions 0, 1, 2 and so on. Labels may repeat or look like numbers."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "ticks": "", "ticklabelstandoff": 6}
    return {**axis(), **ticks, "showgrid": False, "range": [len(labels) - 0.5, -0.5]}


def figure(traces: list[dict[str, Any]], height: int, layout: dict[str, Any]) -> Figure:
    """A plotly figure."""
    common = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#1c2230"},
        "paper_bgcolor": "#ffffff",
        "plot_bgcolor": "#ffffff",
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "#1c2230", "font": {"color": "#ffffff"}},
    }
    return {"data": traces, "layout": common | layout}
