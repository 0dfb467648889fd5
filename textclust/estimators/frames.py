"""Texts and data frames in, data frames out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from textclust.corpus import Documents, ReadOptions, as_texts, open_frame
from textclust.corpus.passages import split_passages
from textclust.errors import InputError

# The names of a data frame's columns or, beside plain texts, a value for each.
Columns: TypeAlias = str | Iterable[Any] | None


def is_frame(data: object) -> bool:
    return hasattr(type(data), "columns")


def read_documents(data: Any, options: ReadOptions, **wanted: Columns) -> tuple[Documents, tuple[str, ...]]:
    """The documents, with the columns that the `wanted` arguments ask for, and the text columns that were read."""
    given = {argument: value for argument, value in wanted.items() if value is not None}
    if is_frame(data):
        columns = {name: argument for argument, value in given.items() for name in names_of(value)}
        source = open_frame(data, replace(options, columns=columns))
        return Documents.concatenate(list(source.batches())), source.text_fields
    if options.text_fields or options.id_field or options.where or any(isinstance(v, str) for v in given.values()):
        raise InputError("A column can be named only for a data frame. Pass the frame, not its column of texts.")
    texts = as_texts(data)
    cells: dict[str, list[str | None]] = {
        argument: [text or None for text in as_texts(values)] for argument, values in given.items()
    }
    for argument, values in cells.items():
        if len(values) != len(texts):
            raise InputError(f"{argument} has {len(values)} values for {len(texts)} texts. Give one for each.")
    if options.unit == "document":
        return Documents(texts, columns=cells), ()
    return split_passages(
        Documents(texts, ids=[str(row + 1) for row in range(len(texts))], columns=cells), options.unit
    ), ()


def names_of(columns: Columns) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else () if columns is None else tuple(map(str, columns))


def conditions(where: Mapping[str, Any] | None) -> tuple[tuple[str, str], ...]:
    """Pairs of a column and a value. A list stands for any of its values."""
    return tuple(
        (column, str(value))
        for column, values in (where or {}).items()
        for value in (values if isinstance(values, list | tuple | set) else [values])
    )


def library_of(data: object) -> str:
    """Whose data frames to give back."""
    return "pandas" if type(data).__module__.startswith("pandas") else "polars"


def new_frame(columns: Mapping[str, Any], library: str) -> Any:
    if library == "pandas":
        import pandas as pd

        return pd.DataFrame(columns)
    import polars as pl

    return pl.DataFrame(dict(columns), strict=False)


def with_columns(frame: Any, columns: Mapping[str, Any]) -> Any:
    """A copy with these columns added. One of the frame's own that has such a name gets "input_" before it."""
    renames: dict[str, str] = {}
    for name in set(columns).intersection(frame.columns):
        renames[name] = "input_" + name
        while renames[name] in frame.columns:
            renames[name] = "input_" + renames[name]
    if library_of(frame) == "pandas":
        return frame.rename(columns=renames).assign(**columns)
    return frame.rename(renames).hstack(new_frame(columns, "polars"))
