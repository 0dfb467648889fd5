import errno
import subprocess
import sys
from pathlib import Path

import pytest

from textclust.errors import InputError
from textclust.files import staged

NAMES = ["a.csv", "added.csv", "b.npz", "summary.json"]
BEFORE = {"a.csv": "old", "b.npz": "old", "report.html": "old", "summary.json": "old"}
RENAMES = 7  # three old files out, four new ones in

KILLED_AT_A_RENAME = f"""
import os, pathlib, sys
from textclust.files import staged
replace, calls = pathlib.Path.replace, []
def dying(self, target):
    calls.append(self)
    return os._exit(9) if len(calls) > int(sys.argv[2]) else replace(self, target)
pathlib.Path.replace = dying
with staged(pathlib.Path(sys.argv[1]), {NAMES}, ["report.html"]) as staging:
    for name in {NAMES}:
        (staging / name).write_text("new")
"""


@pytest.fixture
def folder(tmp_path):
    for name, text in BEFORE.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def fill(staging):
    for name in NAMES:
        (staging / name).write_text("new")


def test_new_files_come_and_outdated_ones_go_together(folder):
    with staged(folder, NAMES, ["report.html", "absent.csv"]) as staging:
        fill(staging)
    assert contents(folder) == dict.fromkeys(NAMES, "new")


@pytest.mark.parametrize("failing", range(RENAMES))
@pytest.mark.parametrize("error", [OSError(errno.EACCES, "In use"), KeyboardInterrupt()])
def test_a_failed_rename_restores_the_old_files(folder, monkeypatch, failing, error):
    replace, calls = Path.replace, iter(range(100))

    def flaky(self, target):
        if next(calls) == failing:
            raise error
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", flaky)
    with pytest.raises((InputError, KeyboardInterrupt)), staged(folder, NAMES, ["report.html"]) as staging:
        fill(staging)
    assert contents(folder) == BEFORE


@pytest.mark.parametrize("renames", [0, 2, RENAMES - 1])
def test_the_next_writer_undoes_a_swap_that_was_killed(folder, renames):
    assert subprocess.run([sys.executable, "-c", KILLED_AT_A_RENAME, folder, str(renames)]).returncode == 9
    with pytest.raises(KeyboardInterrupt), staged(folder, NAMES):
        raise KeyboardInterrupt
    assert contents(folder) == BEFORE


def test_a_second_writer_is_refused_and_the_first_unharmed(folder):
    with staged(folder, NAMES, ["report.html"]) as staging:
        fill(staging)
        with pytest.raises(InputError, match="Another run"), staged(folder, NAMES):
            pass
        other = subprocess.run([sys.executable, "-c", KILLED_AT_A_RENAME, folder, "99"], capture_output=True)
        assert b"Another run" in other.stderr
    assert contents(folder) == dict.fromkeys(NAMES, "new")


def test_writers_of_different_files_share_a_folder(tmp_path):
    with staged(tmp_path, ["a.csv"]) as first, staged(tmp_path, ["b.csv"]) as second:
        (first / "a.csv").write_text("a")
        (second / "b.csv").write_text("b")
    assert contents(tmp_path) == {"a.csv": "a", "b.csv": "b"}
