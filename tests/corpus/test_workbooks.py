import zipfile

import pytest
import xlsxwriter

from textclust.corpus import read_corpus
from textclust.errors import InputError

TEXTS = [f"The parcel number {number} came late and torn" for number in range(40)]


@pytest.fixture
def save_book(tmp_path):
    def write(sheets, hidden=()):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
            for name, rows in sheets.items():
                sheet = workbook.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
                sheet.hide() if name in hidden else sheet.activate()
        return tmp_path / "a.xlsx"

    return write


def test_visible_sheets_with_the_same_columns_are_one_corpus(save_book):
    jan, feb = [["id", "text"], *enumerate(TEXTS[:30])], [["Text", "ID"], [TEXTS[30], 30]]
    path = save_book({"old": jan, "Jan": jan, "Feb": feb}, hidden=["old"])
    corpus = read_corpus(path, columns="sheet")
    assert (corpus.texts, corpus.columns) == (TEXTS[:31], {"sheet": ["Jan"] * 30 + ["Feb"]})
    assert "'old' (hidden)" in corpus.notices[-1]
    assert (read_corpus(path, sheet="feb").ids, len(read_corpus(path, sheet="old"))) == (["30"], 30)
    with pytest.raises(InputError, match=r"no sheet 'Mar'.*--sheet.*Feb"):
        read_corpus(path, sheet="Mar")


def test_a_code_book_and_a_long_sheet_of_numbers_lose_to_the_answers(save_book):
    sheets = {
        "Codes": [["Category", "Description"], ["late", "Answers about delays"], ["torn", "Answers about damage"]],
        "Figures": [["id", "score"], *([n, n / 7] for n in range(400))],
        "Answers": [["When", "What happened?"], *enumerate(TEXTS)],
    }
    assert read_corpus(save_book(sheets)).texts == TEXTS


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#SPILL!"])
def test_an_error_cell_is_blank(tmp_path, error):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["text", "one", "two"])
        sheet.write(0, 1, "sum")
        sheet.write_formula(1, 1, "=1/0", None, "#NUM!")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b"#NUM!", error.encode()))
    corpus = read_corpus(tmp_path / "b.xlsx", columns="sum")
    assert (corpus.texts, corpus.columns) == (["one", "two"], {"sum": [None, None]})


def test_an_html_table_saved_as_xls(save, rows_of):
    page = """<html><body><table><tr><td><table>
        <tr><td colspan="3">Our export</td></tr><tr><th>label<th>id<th>text
        <tr><td rowspan=2>a<td>007<td>Fish &amp;<br><b>ch</b>ips
        <tr><td>8<td>Tea</table></table>"""
    assert rows_of(save("a.xls", page)) == [["007", "Fish & chips", "a"], ["8", "Tea", None]]


def test_text_saved_as_xls(save):
    assert read_corpus(save("a.xls", "id\ttext\n1\tone\n")).texts == ["one"]


@pytest.mark.parametrize("name", ["a.xls", "a.xml"])
def test_a_workbook_in_xml(save, rows_of, name):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = f"""<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
    <Workbook xmlns="{space}" xmlns:ss="{space}"><Worksheet ss:Name="Cover"/><Worksheet ss:Name="Notes"><Table>
    <Row><Cell><Data>id</Data></Cell><Cell><Data>label</Data></Cell><Cell><Data>text</Data></Cell></Row>
    <Row><Cell><Data>1</Data></Cell><Cell ss:Index="3"><Data><![CDATA[a < b]]></Data></Cell></Row>
    <Row><Cell ss:MergeAcross="1"><Data>2</Data></Cell><Cell><Data>too <B>late</B></Data></Cell></Row>
    <Row><Cell/><Cell><Data>x</Data></Cell><Cell><Data>迟到</Data><Comment><Data>note</Data></Comment></Cell></Row>
    </Table></Worksheet></Workbook>"""
    assert rows_of(save(name, book)) == [["1", "a < b", None], ["2", "too late", None], ["", "迟到", "x"]]
