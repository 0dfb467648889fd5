"""A table of a SQLite database, which is never written to."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from textclust.corpus.names import listed, matching_columns
from textclust.corpus.readers.contract import Record, RecordFile
from textclust.corpus.streams import damaged
from textclust.corpus.table import Hints
from textclust.errors import InputError

if TYPE_CHECKING:
    from sqlite3 import Connection

SQLITE_SIGNATURE = re.compile(rb"SQLite format 3\0")
_SURVEYED_ROWS = 1000


def read_sqlite(file: RecordFile) -> Iterator[Record]:
    import sqlite3

    with file.path() as path:
        # Read-only alone still leaves files beside the database, but immutable would miss the rows in a journal.
        has_journal = any(Path(f"{path.resolve()}-{ending}").exists() for ending in ("wal", "journal"))
        address = f"{path.as_uri()}?{'mode=ro' if has_journal else 'immutable=1'}"
        with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            (size,) = database.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()
            if size > path.stat().st_size and not has_journal:  # SQLite would read the missing bytes as zeros
                raise damaged(file.name, "its last page is not whole")
            table, others = _chosen_table(database, file)
            aside = f" (--sheet can pick {listed(map(repr, others))})" if others and not file.options.sheet else ""
            file.hints = Hints(form=f"SQLite, table {table!r}{aside}")
            rows = database.execute(f"SELECT * FROM {_quoted(table)}")
            names = [column[0] for column in rows.description]
            for row in rows:
                yield dict(zip(names, map(_without_bytes, row) if bytes in map(type, row) else row, strict=True))


def _without_bytes(value: object) -> object:
    """Scrapers store text as bytes too. Pictures and the like have no place in a table."""
    try:
        return value.decode() if isinstance(value, bytes) else value
    except UnicodeDecodeError:
        return None


def _chosen_table(database: "Connection", file: RecordFile) -> tuple[str, list[str]]:
    """The table that the user named or else the one with the most words, and the other tables and views."""
    kinds = dict(database.execute("SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view')"))
    searchable = [
        name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%'")
    ]
    internal = ("sqlite_", *(name + "_" for name in searchable))
    names = [name for name in kinds if not name.startswith(internal)]
    if file.options.sheet is not None:
        found = matching_columns(file.options.sheet, names)
        if not found:
            raise InputError(
                f"{file.name} has no table {file.options.sheet!r}. Give --sheet one of: {listed(names, 30)}."
            )
    else:  # a search index repeats another table, and a view may take any time
        found = [name for name in names if kinds[name] == "table" and name not in searchable] or names
    if not found:
        raise InputError(f"{file.name} is a database without tables. Check the path or the export.")
    table = found[0] if len(found) == 1 else max(found, key=lambda name: _words(database, name))
    return table, [name for name in names if name != table]


def _words(database: "Connection", table: str) -> float:
    """An estimate from the first rows. Dates, URLs and hashes are long too, but are one word."""
    rows = database.execute(f"SELECT * FROM {_quoted(table)} LIMIT {_SURVEYED_ROWS}")
    words = [sum(_extra_words(value) for value in row if isinstance(value, str)) for row in rows]
    (n_rows,) = database.execute(f"SELECT count(*) FROM {_quoted(table)}").fetchone()
    return float(n_rows * (sum(words) + 1e-3) / max(1, len(words)))


def _extra_words(value: str) -> int:
    return max(0, len(re.findall(r"[\u3040-\u9fff]{1,2}|\S+", value[:2000])) - 2)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
