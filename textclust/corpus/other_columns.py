"""The columns that are delivered beside the text, the id and the label."""

from collections import Counter
from collections.abc import Sequence

from textclust.corpus.columns import Columns
from textclust.corpus.names import matching_columns, name_key, named_column
from textclust.corpus.table import Table

_MOST_GROUP_COLUMNS = 8
_MOST_GROUPS = 50  # more would not fit in a chart


def column_of_any(name: str, option: str, tables: list[Table]) -> str:
    """The column that the user means, in the first table that has it."""
    table = next((table for table in tables if matching_columns(name, list(table.sample))), tables[0])
    return named_column(name, list(table.sample), option, table.name)


def carried_columns(tables: list[Table], chosen: list[Columns], carry: Sequence[str]) -> list[str]:
    outputs: list[str] = []
    for name in carry:
        if name != "*":
            outputs.append(column_of_any(name, "--carry", tables))
            continue
        for table, columns in zip(tables, chosen, strict=True):
            seen = set(map(name_key, outputs))
            outputs += [name for name in table.sample if name != columns.id and name_key(name) not in seen]
    return list(dict.fromkeys(outputs))


def group_columns(tables: list[Table], chosen: list[Columns]) -> list[str]:
    """Columns with a few short values that repeat."""
    values: dict[str, Counter[str]] = {}
    for table, columns in zip(tables, chosen, strict=True):
        for name, cells in table.sample.items():
            if name not in (*columns.texts, columns.id, columns.label):
                values.setdefault(name, Counter()).update(filter(None, cells))
    return [
        name
        for name, found in values.items()
        if 2 <= len(found) <= min(_MOST_GROUPS, found.total() / 2) and max(map(len, found)) <= 100
    ][:_MOST_GROUP_COLUMNS]
