import datetime
import uuid

import polars as pl
import pytest
import xlsxwriter

from textclust.corpus import ReadOptions, open_source, read_corpus
from textclust.errors import InputError


def test_parquet_types_become_text(tmp_path, rows_of):
    path = tmp_path / "a[1].parquet"
    columns = {"id": [1.0, 2.5], "text": [None, "b"], "label": pl.Series(["x", None], dtype=pl.Categorical)}
    more = {"^day$": [datetime.date(2024, 1, 2), None], "meta": [{"tags": [1, 2]}, {"tags": None}]}
    pl.DataFrame(columns | more).write_parquet(path)
    assert rows_of(path) == [["1", "", "x"], ["2.5", "b", None]]
    with open_source([path], ReadOptions(carry=("^day$", "meta.tags"))) as source:
        assert next(source.batches()).columns == dict(
            zip(next(source.batches()).columns, [["2024-01-02", None], ["[1, 2]", None]], strict=True)
        )


def test_the_sheet_with_documents_is_read_and_others_are_named(tmp_path, rows_of):
    path = tmp_path / "a.xlsx"
    with xlsxwriter.Workbook(path) as workbook:
        workbook.add_worksheet("Empty")
        workbook.add_worksheet("Cover").write(0, 0, "Our survey")
        sheet = workbook.add_worksheet("Data")
        for number, row in enumerate([["id", "text", "label"], [1, "NA", 2], [1234567890123, "null", 2.5]], 2):
            sheet.write_row(number, 1, row)
    assert rows_of(path) == [["1", "NA", "2"], ["1234567890123", "null", "2.5"]]
    assert "'Cover'" in read_corpus(path).notices[1]


def test_a_stray_far_cell_is_a_message(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["text", "one"])
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match=r"column XFD and row 1048576.*limit"):
        read_corpus(tmp_path / "a.xlsx")


@pytest.mark.parametrize("heading", ["Q3 export", "Summary"])
def test_a_cover_loses_to_unfamiliar_columns_and_text_field_picks_a_sheet(tmp_path, heading):
    path, texts = tmp_path / "a.xlsx", [f"The parcel number {n} came late and torn" for n in range(20)]
    with xlsxwriter.Workbook(path) as workbook:
        workbook.add_worksheet().write_column(0, 0, [heading, "Prepared in May"])
        workbook.add_worksheet().write_column(0, 0, ["Complaint", *texts])
        workbook.add_worksheet().write_column(0, 0, ["Praise", "All was well"])
    assert read_corpus(path).texts == texts
    assert "--sheet" in read_corpus(path).notices[-1]
    assert read_corpus(path, text_field="Praise").texts == ["All was well"]


@pytest.mark.parametrize("writer", ["write_ipc", "write_ipc_stream"])
@pytest.mark.parametrize("compression", ["uncompressed", "lz4", "zstd"])
def test_arrow_files_and_streams(tmp_path, save, rows_of, english, writer, compression):
    frame = pl.DataFrame(english[1:], english[0], orient="row").cast({"label": pl.Categorical})
    path = save("set/state.json", '{"_fingerprint": "a1"}').with_name("data")
    getattr(frame, writer)(path, compression=compression)
    assert rows_of(path) == rows_of(path.parent) == english[1:]
    with pytest.raises(InputError, match="cut short"):
        read_corpus(save("cut.arrow", path.read_bytes()[:-100]))


def test_partition_folders_are_columns_and_uuids_are_readable(tmp_path, rows_of):
    key = uuid.UUID(int=2**127 + 5)
    frame = pl.DataFrame({"id": [key.bytes, b"sixteen letters!"], "text": ["one", "two"], "label": ["a/b", None]})
    frame.write_parquet(tmp_path / "all.parquet")
    for row, value in enumerate(["a%2Fb", "__HIVE_DEFAULT_PARTITION__"]):
        frame[row].drop("label").write_parquet(tmp_path / f"set/part={row}/label={value}/0.parquet", mkdir=True)
    expected = [[str(key), "one", "a/b"], ["sixteen letters!", "two", None]]
    assert rows_of(tmp_path / "set") == rows_of(tmp_path / "all.parquet") == expected
