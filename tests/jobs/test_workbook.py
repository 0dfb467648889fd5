import re
import zipfile

import fastexcel
import polars as pl
import pytest

from textclust.errors import InputError
from textclust.jobs import workbook
from textclust.jobs.workbook import check_rows, read_documents, write_workbook

TEXTS = [
    *("=1+1", "{=A1}", "@x", "'quoted", "007", "1e5", "12345678901234567890", "NA", "null", "NULL", "TRUE", "#N/A"),
    *("http://example.org", "<r>a & b</r>", "<b>&amp;", " spaced ", " ", "two\r\nlines\t", "bell\x07", "_x0041_"),
    *("中文 😀", "\uffff", None),
]


def documents(texts):
    numbers = pl.Series(range(-1, len(texts) - 1), dtype=pl.Int32)
    return pl.DataFrame({"id": texts, "cluster": numbers, "confidence": 0.1234, "level_1": numbers, "=text": texts})


def write(path, frames):
    tables = {"Topics": {"cluster": [4], "share": [0.5], "new": [True]}, "Breakdown": {"value": ["2024-06", None]}}
    write_workbook(path, frames, lambda: tables)
    return path


def test_every_value_comes_back_as_it_was(tmp_path):
    frame = documents(TEXTS)
    path = write(tmp_path / "a.xlsx", frame.iter_slices(5))
    assert pl.concat(read_documents(path)).to_dicts() == frame.to_dicts()
    book = fastexcel.read_excel(path)
    assert book.sheet_names == ["Topics", "Documents", "Breakdown"]
    assert book.load_sheet("Topics").to_polars().rows() == [(4, 0.5, True)]
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet2.xml").decode()
    assert not re.search("<f[ >]|hyperlink", sheet)
    assert 'state="frozen"' in sheet
    assert f'<autoFilter ref="A1:E{len(TEXTS) + 1}"' in sheet
    assert list(tmp_path.iterdir()) == [path]


def test_a_text_past_the_length_of_a_cell_is_cut_visibly(tmp_path):
    (frame,) = read_documents(write(tmp_path / "a.xlsx", [documents(["a" * 32_767, "a" * 32_768, "😀" * 20_000])]))
    assert frame["id"][0] == "a" * 32_767
    for text in frame["id"][1:]:
        assert text.endswith("too long for a cell]")
        assert 32_766 <= len(text.encode("utf-16-le")) // 2 <= 32_767


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path, monkeypatch):
    check_rows(2**20 - 1)
    with pytest.raises(InputError, match="1,048,575 rows"):
        check_rows(2**20)
    monkeypatch.setattr(workbook, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="--format csv"):
        write(tmp_path / "a.xlsx", documents(TEXTS).iter_slices(5))
    assert not list(tmp_path.iterdir())


def test_a_damaged_workbook_is_named(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"PK")
    with pytest.raises(InputError, match="damaged"):
        read_documents(tmp_path / "a.xlsx")
