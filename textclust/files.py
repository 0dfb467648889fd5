"""The names of result files, and writing files so that none is ever left half-written."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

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


@contextmanager
def staged(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """A hidden folder to write the named files in. Once all are whole, they replace those in `folder`, in order."""
    prefix = f".{names[-1][:100]}.textclust-"
    is_new = not os.path.lexists(folder)
    try:
        if blocking := next((path for path in (folder, *folder.parents) if path.is_file()), None):
            raise InputError(f"Cannot write to {folder}: {blocking} is a file, not a folder. Choose another path.")
        folder.mkdir(parents=True, exist_ok=True)
        if taken := [name for name in names if (folder / name).exists() and not (folder / name).is_file()]:
            raise InputError(f"Cannot write {folder / taken[0]}: it is not a plain file. Choose another path.")
        for leftover in folder.iterdir():
            if leftover.name.startswith(prefix):  # from a run that was killed
                shutil.rmtree(leftover, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=prefix, dir=folder) as staging:
            yield Path(staging)
            for name in names:
                with (Path(staging) / name).open("rb+") as file:
                    os.fsync(file.fileno())
            for name in names:
                (Path(staging) / name).replace(folder / name)
    except OSError as error:
        remedy = "Free some space or choose" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Choose"
        raise InputError(f"Cannot write to {folder}: {error.strerror or error}. {remedy} another path.") from error
    finally:
        if is_new:
            with suppress(OSError):  # it is empty only if the run failed
                folder.rmdir()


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
