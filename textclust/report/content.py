"""What the page's scripts are told about a run: the parts of its summary that they show, each of bounded size."""

from pathlib import PurePath
from typing import Any

from textclust.report.charts import k_evidence
from textclust.report.confusion import heat_table, main_clusters
from textclust.report.dendrogram import tree_layout
from textclust.report.documents import levels_of
from textclust.report.paths import Folders
from textclust.report.style import GREY, PALETTE, Summary, shorten

_LISTED = 100  # notices, edits, settings or broken links
_AS_THEY_ARE = (
    "n_documents",
    "n_fitted",
    "n_unassigned",
    "unassigned",
    "structure",
    "cleaning",
    "breakdowns",
    "model_id",
)
_OF_A_TOPIC = ("cluster", "parent", "size", "share", "cohesion", "agreement", "quality", "new", "share_before")
_EDITS = {
    "rename": "Named cluster {id} “{name}”",
    "merge": "Merged clusters {ids}",
    "split": "Split cluster {id} into {into}",
    "drop": "Dropped cluster {id}",
    "level": "Made level {level} the main one",
}


def title_of(summary: Summary) -> str:
    names = [shorten(PurePath(path).name or path, 60) for path in summary["inputs"]]
    return ", ".join(names[:2]) + f" and {len(names) - 2:,} more" * (len(names) > 2) or "Documents"


def page_content(summary: Summary, folders: Folders) -> dict[str, Any]:
    tables = {
        "Settings": summary["settings"],
        "Diagnostics": summary["diagnostics"],
        "Time": {stage: f"{seconds:.2f} s" for stage, seconds in summary["timings"].items()},
    }
    notices = [shorten(folders.hide(notice), 600) for notice in summary["notices"]]
    broken = [f"{link['a']} and {link['b']} ({link['link']} link)" for link in summary.get("violations", [])]
    edits = summary.get("edits", [])
    return {key: summary.get(key) for key in _AS_THEY_ARE} | {
        "palette": [GREY, *PALETTE],
        "levels": [
            {"main": level["main"], "topics": list(map(_topic, level["clusters"]))} for level in levels_of(summary)
        ],
        "notices": _listed(notices),
        "edits": _listed([_edit_in_words(edit) for edit in edits]),
        "n_edits": len(edits),
        "named": _named_by_user(edits),
        "n_violations": len(broken),
        "violations": _listed([shorten(folders.hide(link), 200) for link in broken]),
        "tree": tree_layout(summary) if len(summary["clusters"]) > 2 else None,
        "choice": k_evidence(summary) if summary.get("k_choice") else None,
        "scores": _scores(summary["scores"]) if summary.get("scores") else None,
        "command": shorten(folders.hide(summary["command"]), 20_000),
        "tables": {heading: _rows(table, folders) for heading, table in tables.items() if table},
    }


def _topic(topic: dict[str, Any]) -> dict[str, Any]:
    words = {"name": shorten(topic["name"], 200), "keywords": [shorten(word, 50) for word in topic["keywords"][:15]]}
    return {key: topic.get(key) for key in _OF_A_TOPIC} | words


def _edit_in_words(edit: dict[str, Any]) -> str:
    return shorten(_EDITS[edit["edit"]].format_map({key: _plain(value) for key, value in edit.items()}), 200)


def _named_by_user(edits: list[dict[str, Any]]) -> list[int]:
    """The topics whose names outlast a merge."""
    named = set()
    for edit in edits:
        if edit["edit"] == "rename":
            named.add(edit["id"])
        elif edit["edit"] == "merge" and named.intersection(edit["ids"]):
            named.add(edit["ids"][0])
    return sorted(named)


def _scores(scores: dict[str, Any]) -> dict[str, Any]:
    table = scores["confusion"]
    return scores | {"topics": main_clusters(table), "confusion": heat_table(table), "n_topics": len(scores["topics"])}


def _listed(lines: list[str]) -> list[str]:
    return lines[:_LISTED] + ["The rest are in summary.json."] * (len(lines) > _LISTED)


def _rows(table: dict[str, Any], folders: Folders) -> list[tuple[str, str]]:
    given = [(name, value) for name, value in table.items() if value not in (None, [], (), {})]
    return [(name.replace("_", " "), shorten(folders.hide(_plain(value)), 200)) for name, value in given[:_LISTED]]


def _plain(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_plain, value[:5])) + f", … ({len(value):,} in all)" * (len(value) > 5)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
