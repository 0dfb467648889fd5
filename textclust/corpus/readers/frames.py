"""Parquet, Arrow and Feather, which come as data frames with typed columns."""

import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias

from textclust.corpus import limits
from textclust.corpus.cells import cell_text
from textclust.corpus.documents import Counts
from textclust.corpus.header import Expectation
from textclust.corpus.streams import Blob, plain_path, read_errors
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table

if TYPE_CHECKING:
    import polars as pl

_Frames: TypeAlias = Callable[[Sequence[str]], Iterator["pl.DataFrame"]]
_FILLED = r"[^\s`]"  # the fence of a table that was copied from a chat is no row


def first_rows(grid: "pl.DataFrame") -> dict[int, tuple[str, ...]]:
    """The first rows that are not blank, by their place."""
    filled = ((place, row) for place, row in enumerate(grid.fill_null("").iter_rows()) if "".join(row).strip())
    return dict(islice(filled, SAMPLE_ROWS))


def data_rows(frame: "pl.DataFrame", names: Sequence[str], file: str, counts: Counts) -> "pl.DataFrame":
    """A grid of strings without its blank rows, and without the header where joined files repeat it."""
    import polars as pl

    filled = frame.filter(pl.any_horizontal(pl.all().str.contains(_FILLED))) if frame.width else frame
    counts["blank rows skipped", file] += frame.height - filled.height
    if len(names) < 2 or names[0] == "1" or not filled.to_series().str.ends_with(names[0]).any():
        return filled
    cells = (pl.nth(at).str.strip_chars('\ufeff" ').eq_missing(name) for at, name in enumerate(names[:10]))
    rows = filled.filter(~pl.all_horizontal(cells))
    counts["repeated headers skipped", file] += filled.height - rows.height
    return rows


def open_parquet(blob: Blob, _: Expectation) -> list[Table]:
    import polars as pl

    with read_errors(blob.name), plain_path(blob) as path:
        scan = _scan(path)
        n_rows, first = scan.select(pl.len()).collect().item(), scan.head(SAMPLE_ROWS).collect()
        sample = {column.name: _strings(column) for column in first}
    row_bytes = max(first.estimated_size() / max(1, first.height), blob.size / max(1, n_rows), 100)
    step = max(1, int(limits.PARTITION_BYTES / row_bytes) if blob.is_plain() else n_rows)
    shares = [partial(_parquet_frames, blob, start, step) for start in range(0, n_rows, step)]
    return [Table(blob.name, "Parquet", sample, [partial(_read, blob, frames) for frames in shares])]


def open_arrow(blob: Blob, _: Expectation) -> list[Table]:
    with read_errors(blob.name):
        first = next((frame.head(SAMPLE_ROWS) for frame in _arrow_frames(blob, ()) if frame.height), ())
        sample = {column.name: _strings(column) for column in first}
    return [Table(blob.name, "Arrow", sample, [partial(_read, blob, partial(_arrow_frames, blob))])]


def _scan(path: os.PathLike[str]) -> "pl.LazyFrame":
    import polars as pl

    _allow_offsets()
    return _unnested(pl.scan_parquet(os.fspath(path), glob=False))


def _allow_offsets() -> None:
    """Polars panics at a time zone such as +05:30, even in a column that is not read, and has only this switch."""
    os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")


def _unnested(frame: "pl.LazyFrame") -> "pl.LazyFrame":
    import polars as pl

    while structs := [name for name, dtype in frame.collect_schema().items() if dtype == pl.Struct]:
        frame = frame.unnest(pl.selectors.by_name(structs), separator=".")
    return frame


def _parquet_frames(blob: Blob, start: int, n_rows: int, columns: Sequence[str]) -> Iterator["pl.DataFrame"]:
    import polars as pl

    with plain_path(blob) as path:
        frame = _scan(path).slice(start, n_rows).select(pl.selectors.by_name(columns)).collect()
    yield frame


def _arrow_frames(blob: Blob, columns: Sequence[str]) -> Iterator["pl.DataFrame"]:
    """One stored batch at a time. Polars alone would load a whole stream."""
    import polars as pl
    from arro3.io import read_ipc, read_ipc_stream

    _allow_offsets()
    with plain_path(blob) as path:
        for batch in (read_ipc if blob.start().startswith(b"ARROW1") else read_ipc_stream)(path):
            frame = pl.DataFrame(batch)
            frame = _unnested(frame.lazy()).collect() if pl.Struct in frame.dtypes else frame
            blob.check_unchanged()
            yield pl.DataFrame([frame.get_column(name) for name in columns]) if columns else frame


def _read(blob: Blob, frames: _Frames, columns: Sequence[str], _: Counts) -> Iterator[Cells]:
    import polars as pl

    total = 0
    with read_errors(blob.name):
        for frame in frames(columns):
            # Repeated texts are stored once, in the file and in the frame, but not as Python strings.
            texts = (column.cast(pl.String) for column in frame if column.dtype in (pl.String, pl.Categorical, pl.Enum))
            size = sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in texts)
            limits.check_unpacked_size(total := total + size, blob.size, blob.name)
            for rows in frame.iter_slices(min(limits.BATCH_ROWS, 1 + frame.height * limits.BATCH_BYTES // (size + 1))):
                yield {column.name: _strings(column) for column in rows}


def _strings(column: "pl.Series") -> list[str | None]:
    import polars as pl

    if isinstance(column.dtype, pl.BaseExtension):
        return _strings(column.ext.storage())
    if isinstance(column.dtype, pl.Datetime) and (zone := column.dtype.time_zone or "").startswith(("+", "-")):
        local = column.to_physical().cast(pl.Datetime(column.dtype.time_unit))
        return (local.dt.offset_by(f"{zone[:3]}h{zone[-2:]}m".lstrip("+")).cast(pl.String) + zone).to_list()
    if column.dtype.is_float():  # pandas turns whole numbers into floats when one is missing
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0").to_list()
    if column.dtype == pl.Binary:
        return [value and _bytes_text(value) for value in column.to_list()]
    if column.dtype.is_nested() or column.dtype == pl.Duration:
        return [cell_text(value) for value in column.to_list()]
    return column.cast(pl.String).to_list()


def _bytes_text(value: bytes) -> str:
    """Old writers store text as bytes. Polars does not mark a UUID, so 16 bytes that are no text count as one."""
    text = value.decode(errors="surrogateescape")
    is_uuid = len(value) == 16 and not "".join(text.split()).isprintable()
    return str(uuid.UUID(bytes=value)) if is_uuid else value.decode(errors="backslashreplace")
