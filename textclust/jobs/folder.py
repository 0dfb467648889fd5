"""The files of a result folder."""

import json
from pathlib import Path
from typing import Any

FORMATS = ("csv", "jsonl", "parquet")
MODEL_FILE = "model.npz"
REPORT_FILE = "report.html"
SUMMARY_FILE = "summary.json"
RESULT_FILES = (*(f"assignments.{form}" for form in FORMATS), MODEL_FILE, REPORT_FILE, SUMMARY_FILE)


def read_summary(folder: Path) -> dict[str, Any] | None:
    """The summary of the run that last wrote to this folder, if there is one."""
    try:
        summary = json.loads((folder / SUMMARY_FILE).read_bytes())
    except (OSError, ValueError):
        return None
    return summary if isinstance(summary, dict) and isinstance(summary.get("files"), list) else None


def earlier_results(folder: Path) -> list[Path]:
    """The files that an earlier run left, which are neither input nor foreign."""
    summary = read_summary(folder)
    return [folder / name for name in RESULT_FILES if summary is not None and name in summary["files"]]


def model_file(path: Path) -> Path:
    """The model of a result folder, or else the path itself."""
    return path / MODEL_FILE if path.is_dir() else path
