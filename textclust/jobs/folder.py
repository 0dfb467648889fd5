"""The files of a result folder."""

import json
import os
import re
from pathlib import Path
from typing import Any

import polars as pl

from textclust.errors import InputError
from textclust.files import EDITS_FILE, MODEL_FILE, RESULT_FILES, SUMMARY_FILE


def read_summary(folder: Path) -> dict[str, Any] | None:
    """The summary of the run that last wrote to this folder, if there is one."""
    try:
        summary = json.loads((folder / SUMMARY_FILE).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    return summary if isinstance(summary, dict) and isinstance(summary.get("files"), list) else None


def earlier_results(folder: Path) -> list[Path]:
    """The files that an earlier run left, which are neither input nor foreign."""
    summary = read_summary(folder)
    return [folder / name for name in RESULT_FILES if summary is not None and name in summary["files"]]


def refuse_foreign(folder: Path, names: list[str]) -> None:
    """Only the files that an earlier run wrote may be replaced."""
    own = earlier_results(folder)
    taken = [path for name in names if (path := folder / name) not in own and os.path.isfile(path)]  # noqa: PTH113
    if not taken:
        return
    stopped_early = (
        not own and (folder / MODEL_FILE).is_file() and any(is_assignments(folder / n) for n in RESULT_FILES)
    )
    if not stopped_early:
        raise InputError(f"{taken[0]} is not from an earlier run, and would be overwritten. Choose another folder.")


def refuse_edited(folder: Path) -> None:
    """Edits are the user's own work, and a new fit could not carry them over."""
    if folder / EDITS_FILE in earlier_results(folder):
        raise InputError(
            f"{folder} has edited topics, which this would lose. Choose another folder or delete this one; "
            "`textclust update` adds new documents to its topics."
        )


def refuse_result_file(output: Path) -> None:
    """The files of a result folder belong together, so none is replaced alone."""
    path = Path(os.path.realpath(output))
    if any(own.exists() and path.exists() and own.samefile(path) for own in earlier_results(path.parent)):
        raise InputError(f"{output} is a result of `cluster`, and would be overwritten. Choose another file name.")


def is_assignments(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(4096)
        if start.startswith(b"PAR1"):
            return list(pl.read_parquet_schema(path))[:3] == ["id", "cluster", "confidence"]
    except (OSError, pl.exceptions.PolarsError):
        return False
    return bool(re.match(rb'\xef\xbb\xbfid,cluster,confidence,|\{"id":".*","cluster":-?\d+,"confidence":', start))


def model_file(path: Path) -> Path:
    """The model of a result folder, or else the path itself."""
    return path / MODEL_FILE if os.path.isdir(path) else path  # noqa: PTH112 (Path's can raise)
