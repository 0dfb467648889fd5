import gzip
import sqlite3
from contextlib import closing

import pytest

from textclust.errors import InputError

TEXTS = ["the parcel came two weeks late", "my card was charged twice today"]


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a #1?.db", isolation_level=None)) as opened:
        opened.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE visits (url); CREATE TABLE "the ""posts" (id, body);
            CREATE VIEW short AS SELECT 'x' AS text;"""
        )
        opened.executemany("INSERT INTO visits VALUES (?)", [(f"http://example.org/{n}",) for n in range(50)])
        opened.executemany('INSERT INTO "the ""posts" VALUES (?, ?)', [(7, TEXTS[0]), (8, TEXTS[1].encode())])
        yield opened, tmp_path / "a #1?.db"


def test_rows_that_are_still_in_the_journal(read, database):
    documents = read(database[1])
    assert (documents.ids, documents.content) == (["7", "8"], TEXTS)


def test_nothing_is_written(read, database, tmp_path):
    database[0].close()
    before = database[1].read_bytes()
    assert read(database[1]).content == TEXTS
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {database[1]: before}


def test_sheet_picks_a_table(read, database):
    assert read(database[1], sheet="Short").content == ["x"]
    with pytest.raises(InputError, match=r"no table 'absent'.*visits"):
        read(database[1], sheet="absent")


def test_compressed_or_cut_short(read, database, save):
    database[0].close()
    data = database[1].read_bytes()
    assert read(save("b.gz", gzip.compress(data))).content == TEXTS
    for lost in (100, 4096):
        with pytest.raises(InputError, match="cut short"):
            read(save("c.db", data[:-lost]))
