"""The names of result files, and writing files so that none is ever left half-written."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import locket  # type: ignore[import-untyped]

from textclust.errors import InputError

FORMATS = ("csv", "jsonl", "parquet", "xlsx")
BREAKDOWN_FILE = "breakdown.csv"
CLUSTERS_FILE = "clusters.csv"
EDITS_FILE = "edits.json"
MODEL_FILE = "model.npz"
REPORT_FILE = "report.html"
SUMMARY_FILE = "summary.json"
RESULT_FILES = (
    *(f"assignments.{form}" for form in FORMATS),
    BREAKDOWN_FILE,
    CLUSTERS_FILE,
    EDITS_FILE,
    MODEL_FILE,
    REPORT_FILE,
    SUMMARY_FILE,
)
TABLE_FILE = "batch.csv"
NAMES_FILE = ".batch-folders.json"

# In a staging folder: the new files, those that they replace, and an empty file for each that replaces none.
_NEW, _OLD, _ADDED = "new", "old", "added"


@contextmanager
def staged(folder: Path, names: Sequence[str], outdated: Sequence[str] = ()) -> Iterator[Path]:
    """A hidden folder to write the named files in. Once all are whole, they replace those in `folder`, in order.

    The `outdated` files go in the same step, and all of it happens or none. Meanwhile a second writer of the same
    last file is refused, so what is read from `folder` inside the block is still current at its end.
    """
    prefix = f".{names[-1][:100]}.textclust-"
    is_new = not os.path.lexists(folder)
    try:
        if blocking := next((path for path in (folder, *folder.parents) if path.is_file()), None):
            raise InputError(f"Cannot write to {folder}: {blocking} is a file, not a folder. Choose another path.")
        folder.mkdir(parents=True, exist_ok=True)
        if taken := [name for name in names if (folder / name).exists() and not (folder / name).is_file()]:
            raise InputError(f"Cannot write {folder / taken[0]}: it is not a plain file. Choose another path.")
        with _claimed(Path(tempfile.mkdtemp(prefix=prefix, dir=folder)), names[-1]) as staging:
            for other in folder.iterdir():
                if other.name.startswith(prefix) and other != staging and os.access(other, os.W_OK):
                    with _claimed(other, names[-1]):  # clears up after a run that was killed
                        pass
            (staging / _NEW).mkdir()
            yield staging / _NEW
            _swap_in(staging, names, outdated)
    except OSError as error:
        remedy = "Free some space or choose" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Choose"
        raise InputError(f"Cannot write to {folder}: {error.strerror or error}. {remedy} another path.") from error
    finally:
        if is_new:
            with suppress(OSError):  # it is empty only if the run failed
                folder.rmdir()


@contextmanager
def _claimed(staging: Path, last: str) -> Iterator[Path]:
    """Hold a staging folder's lock, which ends with its process. Afterwards undo an unfinished swap, and remove it."""
    with ExitStack() as held:
        try:
            with suppress(OSError):  # some network file systems have no locks
                held.enter_context(locket.lock_file(staging / "lock", timeout=0))
        except locket.LockError:
            raise InputError(
                f"Another run is writing {staging.parent / last}. Wait for it to end, or choose another path."
            ) from None
        try:
            yield staging
        finally:
            if (staging / _NEW / last).exists():
                _swap_back(staging)
            held.close()  # Windows removes no open file
            shutil.rmtree(staging, ignore_errors=True)


def _swap_in(staging: Path, names: Sequence[str], outdated: Sequence[str]) -> None:
    """The last rename completes the swap. Until then the staging folder holds what it takes to undo it."""
    for name in names:
        with (staging / _NEW / name).open("rb+") as file:
            os.fsync(file.fileno())
    (staging / _OLD).mkdir()
    (staging / _ADDED).mkdir()
    for name in (*outdated, *names[:-1]):
        if os.path.lexists(staging.parent / name):
            (staging.parent / name).replace(staging / _OLD / name)
        else:
            (staging / _ADDED / name).touch()
    for name in names:
        (staging / _NEW / name).replace(staging.parent / name)


def _swap_back(staging: Path) -> None:
    for added in staging.glob(f"{_ADDED}/*"):
        (staging.parent / added.name).unlink(missing_ok=True)
    for old in list(staging.glob(f"{_OLD}/*")):
        old.replace(staging.parent / old.name)


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """The same for one file. A link stays a link, and the file that it leads to is replaced."""
    path = Path(os.path.realpath(path)) if os.path.islink(path) else path  # noqa: PTH114 (Path's can raise)
    with staged(path.parent, [path.name]) as staging:
        yield staging / path.name


def refuse_overwriting(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    existing = [output for output in outputs if os.path.exists(output)]  # noqa: PTH110 (Path's can raise)
    for source in inputs if existing else ():
        for output in existing:
            if os.path.exists(source) and output.samefile(source):  # noqa: PTH110
                raise InputError(f"{output} is an input, and would be overwritten. Choose another output path.")
