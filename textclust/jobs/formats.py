"""Writing tables in the formats of the results, a frame at a time, and reading them back."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import polars as pl

from textclust.corpus.cells import escape_cells, unescape_cell, unescape_cells
from textclust.errors import InputError
from textclust.files import FORMATS
from textclust.jobs import workbook

Columns: TypeAlias = Mapping[str, list[Any]]
Sheets: TypeAlias = Callable[[], Mapping[str, Columns]]  # the other tables of a workbook, asked for last


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise InputError(f"Unknown format {name!r}. Choose one of: {', '.join(FORMATS)}.")


def write_frames(frames: Iterable[pl.DataFrame], path: Path, form: str, sheets: Sheets) -> None:
    if form == "xlsx":
        workbook.write_workbook(path, frames, sheets)
    elif form == "parquet":
        _write_parquet(frames, path)
    else:
        with path.open("wb") as file:
            for frame in frames:
                file.write(_csv(frame, not file.tell()) if form == "csv" else frame.write_ndjson().encode())


def write_csv(columns: Columns, path: Path, **options: Any) -> None:
    path.write_bytes(_csv(pl.DataFrame(dict(columns), strict=False), True, **options))


def read_frames(path: Path, form: str) -> Iterator[pl.DataFrame]:
    """The frames of an assignments file, as `write_frames` was given them."""
    if form == "xlsx":
        return workbook.read_documents(path)
    if form == "parquet":
        return iter(pl.scan_parquet(path, glob=False).collect_batches())
    if form == "jsonl":
        with path.open("rb") as file:
            table = pl.scan_ndjson(path, schema=dict.fromkeys(json.loads(file.readline()), pl.String))
    else:
        table = pl.scan_csv(path, infer_schema=False, glob=False).with_columns(unescape_cells(pl.all()))
        table = table.rename(unescape_cell)
    return iter(
        table.with_columns(pl.col(names).cast(kind) for names, kind in workbook.NUMBERS.items()).collect_batches()
    )


def _csv(frame: pl.DataFrame, with_header: bool, **options: Any) -> bytes:
    """With a BOM before the header, for Excel."""
    header = pl.DataFrame([frame.columns], orient="row").select(escape_cells(pl.all())) if with_header else None
    rows = frame.with_columns(escape_cells(pl.col(pl.String))).write_csv(include_header=False, **options)
    return (b"" if header is None else header.write_csv(include_header=False).encode("utf-8-sig")) + str(rows).encode()


def _write_parquet(frames: Iterable[pl.DataFrame], path: Path) -> None:
    """Parquet cannot be appended to, so the parts wait on disk."""
    with TemporaryDirectory(dir=path.parent) as folder:
        parts = []
        for number, frame in enumerate(frames):
            parts.append(Path(folder) / f"{number}.arrow")
            parts[-1].write_bytes(frame.write_ipc(None).getvalue())
        try:
            pl.scan_ipc(parts, glob=False).sink_parquet(path)
        except pl.exceptions.PolarsError as error:  # a full disk comes as one of these
            raise OSError(str(error)) from error
