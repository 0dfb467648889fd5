"""Texts and data frames in, data frames out."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from textclust.corpus import Documents, ReadOptions, as_texts, open_frame
from textclust.corpus.passages import split_passages
from textclust.errors import InputError

# The names of a data frame's columns, or a value for each row.
Columns: TypeAlias = str | int | Iterable[Any] | None
Conditions: TypeAlias = tuple[tuple[str, str], ...]


def is_frame(data: object) -> bool:
    return hasattr(type(data), "columns")


def is_column_of(frame: Any, given: Any) -> bool:
    """Whether this is the name of one column, or such a column itself."""
    return isinstance(given, str) or _has_a_value_per_row(frame, given)


def _has_a_value_per_row(frame: Any, given: Any) -> bool:
    if isinstance(given, str | Mapping) or not isinstance(given, Collection) or getattr(given, "ndim", 1) != 1:
        return False
    names = set(map(str, frame.columns))
    return len(given) == len(frame) and not all(str(value) in names for value in given)


def _attach(table: dict[str, Any], argument: str, values: Any) -> str:
    """Add a column under a name that is free, and return that. The table's own column is not added again."""
    name = str(getattr(values, "name", None) or argument)
    if name in table and as_texts(table[name]) == as_texts(values):
        return name
    while name in table:
        name += f" ({argument})"
    table[name] = values
    return name


def read_documents(data: Any, options: ReadOptions, **wanted: Columns) -> tuple[Documents, tuple[str, ...]]:
    """The documents, with the columns that the `wanted` arguments ask for, and the text columns that were read."""
    given = {argument: value for argument, value in wanted.items() if value is not None}
    if is_frame(data):
        table, columns = {str(name): data[name] for name in data.columns}, dict[str, str]()
        for argument, value in given.items():
            names = names_of(value) if not _has_a_value_per_row(data, value) else (_attach(table, argument, value),)
            columns |= dict.fromkeys(names, argument)
        source = open_frame(table, replace(options, columns=columns))
        return Documents.concatenate(list(source.batches())), source.text_fields
    listed = {argument: value for argument, value in given.items() if not isinstance(value, str | int)}
    if options.text_fields or options.id_field or options.where or len(listed) < len(given):
        raise InputError("A column can be named only for a data frame. Pass the frame, not its column of texts.")
    texts = as_texts(data)
    cells: dict[str, list[str | None]] = {
        argument: [text or None for text in as_texts(values)] for argument, values in listed.items()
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
    if columns is None:
        return ()
    return (
        (str(columns),) if isinstance(columns, str) or not isinstance(columns, Iterable) else tuple(map(str, columns))
    )


def conditions(where: Mapping[str, Any] | None) -> Conditions:
    """Pairs of a column and a value. A list stands for any of its values."""
    return tuple(
        (str(column), str(value))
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
