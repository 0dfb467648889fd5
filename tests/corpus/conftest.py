import csv
import io
import json

import polars as pl
import pytest
import xlsxwriter

from textclust.corpus import limits, read_corpus


@pytest.fixture
def save(tmp_path):
    """Write text or bytes, exactly, under a name in the test's folder."""

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def save_table(save):
    """Write a header and rows in the format that the name's suffix stands for."""

    def write(name, table, encoding="utf-8", **dialect):
        suffix = name.rpartition(".")[2]
        records = [dict(zip(table[0], row, strict=False)) for row in table[1:]]
        if suffix == "json":
            return save(name, json.dumps(records, indent=1, ensure_ascii=False), encoding)
        if suffix == "jsonl":
            return save(name, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding)
        data, text = io.BytesIO(), io.StringIO()
        if suffix == "parquet":
            pl.DataFrame(records).write_parquet(data)
        elif suffix == "xlsx":
            with xlsxwriter.Workbook(data, {"strings_to_formulas": False, "in_memory": True}) as workbook:
                sheet = workbook.add_worksheet()
                for number, row in enumerate(table):
                    sheet.write_row(number, 0, row)
        else:
            csv.writer(text, **{"delimiter": "," if suffix == "csv" else "\t", **dialect}).writerows(table)
        return save(name, data.getvalue() or text.getvalue(), encoding)

    return write


@pytest.fixture
def rows_of():
    """Read a corpus as [id, text, label] rows."""

    def read(paths, **options):
        corpus = read_corpus(paths, **options)
        return [list(row) for row in zip(corpus.ids, corpus.texts, corpus.labels or [None] * len(corpus), strict=True)]

    return read


@pytest.fixture
def english():
    return [
        ["id", "text", "label"],
        ["007", "The café on the corner serves crème brûlée, and it’s good", "food"],
        ["1e5", 'He said "no" to the transfer;\nthe club agreed in the end', "sport"],
        ["12345678901234567890", "A naïve model of inflation fails in Zürich", "NA"],
        ["=1+1", "null", "food"],
    ]


@pytest.fixture
def small_blocks(monkeypatch):
    """Blocks and partitions of a few rows, so that small files meet every kind of border."""
    monkeypatch.setattr(limits, "BATCH_BYTES", 101)
    monkeypatch.setattr(limits, "PARTITION_BYTES", 400)
    monkeypatch.setattr(limits, "PARTITION_FILES", 2)
