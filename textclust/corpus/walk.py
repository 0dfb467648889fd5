"""Listing the files under a folder."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from textclust.corpus.names import listed
from textclust.corpus.streams import printable_path, read_errors
from textclust.files import NAMES_FILE, REPORT_FILE, RESULT_FILES, SUMMARY_FILE, TABLE_FILE

HIDDEN = "hidden or system"
NOT_A_FILE = "broken link or special"
RESULT = "results of textclust"
_SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "$recycle.bin", "system volume information"}


@dataclass(frozen=True)
class Listing:
    """Both are keyed by the path relative to the folder, with forward slashes, in sorted order."""

    files: dict[str, Path]  # absolute paths
    skipped: dict[str, str]  # the reason for each


def is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in _SYSTEM_NAMES


def result_files(names: Collection[str]) -> dict[str, str]:
    """Those of the paths that a run wrote, each with the reason to skip it. They are known by the names beside them."""
    found: list[str] = []
    for name in names:
        last = name.rpartition("/")[2]
        folder = name.removesuffix(last)
        if last == NAMES_FILE:
            found.append(folder + TABLE_FILE)
        elif last == SUMMARY_FILE and any(folder + n in names for n in RESULT_FILES if n not in (last, REPORT_FILE)):
            found += [folder + result for result in RESULT_FILES]
    return {name: RESULT for name in found if name in names}


def list_files(folder: str | os.PathLike[str], exclude: Sequence[Path] = ()) -> Listing:
    """Every file under the folder but those in `exclude`. Links are followed, but into no folder twice."""
    root = Path(os.path.realpath(folder))
    excluded = {os.path.realpath(path) for path in exclude}
    files, skipped, seen = {}, {}, {root}
    folders = [("", root)]
    for prefix, current in folders:
        with read_errors(printable_path(current)), os.scandir(current) as found:
            entries = sorted(found, key=lambda entry: entry.name)
        for entry in entries:
            name = prefix + printable_path(entry.name)
            real = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
            if real in excluded:
                continue
            path = Path(real)
            if is_hidden(entry.name):
                skipped[name] = HIDDEN
            elif entry.is_file(follow_symlinks=False) or os.path.isfile(real):  # noqa: PTH113 (Path.is_file may raise)
                files[name] = path
            elif not os.path.isdir(real):  # noqa: PTH112
                skipped[name] = NOT_A_FILE
            elif path in seen or (entry.is_symlink() and (path.is_relative_to(root) or root.is_relative_to(path))):
                skipped[name] = "looping or repeated link"
            else:
                seen.add(path)
                folders.append((name + "/", path))
    skipped |= result_files({*files, *skipped})
    return Listing({name: files[name] for name in sorted(files) if name not in skipped}, dict(sorted(skipped.items())))


def skip_notices(folder: str, skipped: dict[str, str]) -> list[str]:
    """One line for each reason, with the count and the first names."""
    reasons = dict.fromkeys(skipped.values())
    groups = {reason: [name for name in skipped if skipped[name] == reason] for reason in reasons}
    return [f"{folder}: skipped {len(names):,} ({reason}): {listed(names, 10)}" for reason, names in groups.items()]
