import pytest

from textclust.corpus import read_corpus
from textclust.errors import InputError

TEXTS = [f"The parcel number {number} arrived late and the box was torn open" for number in range(12)]
ANSWERS = [[f"2024-03-{n + 1:02}", f"R_{n}", str(n % 5), text] for n, text in enumerate(TEXTS)]
NAMES, QUESTIONS = ["StartDate", "ResponseId", "Q1", "Q2"], ["Start Date", "Response ID", "Rate us", "Comments"]
GRIDS = ["a.csv", "a.xlsx"]


@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.parametrize(
    "header",
    [
        [NAMES, QUESTIONS, [f'{{"ImportId":"{name}"}}' for name in NAMES]],
        [NAMES, QUESTIONS],
        [["Exported in March"], NAMES, QUESTIONS],
        [["Start Date", "Respondent ID", "", "What went wrong?"], ["", "", "Response", "Open-Ended Response"]],
    ],
)
def test_the_extra_header_rows_of_survey_tools(save_table, name, header):
    corpus = read_corpus(save_table(name, [*header, *ANSWERS]))
    assert (corpus.ids, corpus.texts) == ([row[1] for row in ANSWERS], TEXTS)
    assert any("under the header" in notice for notice in corpus.notices)


@pytest.mark.parametrize("name", GRIDS)
def test_a_row_of_familiar_values_is_no_header(save_table, name):
    rows = [[str(n), *(["Feedback", "Tweet"] if n == 1 else ["Fault", "Mail"]), text] for n, text in enumerate(TEXTS)]
    assert read_corpus(save_table(name, [["Ticket", "Sort", "Channel", "Story"], *rows])).texts == TEXTS


@pytest.mark.parametrize("name", GRIDS)
def test_the_header_row_is_counted_as_a_spreadsheet_shows_it(save_table, name):
    path = save_table(name, [[], ["id", "text"], [], ["key", "story"], ["1", TEXTS[0]]])
    assert read_corpus(path, header_row=4).texts == TEXTS[:1]
    assert read_corpus(path, header_row=0, text_field="2").texts == ["text", "story", TEXTS[0]]
    with pytest.raises(InputError, match=r"row 3 is blank.*--header-row"):
        read_corpus(path, header_row=3)


def test_rows_that_end_in_a_tab(save):
    rows = "".join(f"J\tBox {text[18:20]} is late\t{text}\tWOS:{n}\t\n" for n, text in enumerate(TEXTS))
    corpus = read_corpus(save("savedrecs.txt", "PT\tTI\tAB\tUT\n" + rows))
    assert (corpus.ids[1], corpus.texts[10], corpus.labels) == ("WOS:1", f"Box 10 is late\n{TEXTS[10]}", None)


def test_blank_rows_and_the_headers_of_joined_files_are_counted(save):
    corpus = read_corpus(save("a.csv", "id,text\n1,one\n,\n\n\ufeffid,text\n2,two\n"))
    assert corpus.texts == ["one", "two"]
    assert [n.partition("a.csv: ")[2] for n in corpus.notices[1:]] == [
        "blank rows skipped: 2",
        "repeated headers skipped: 1",
    ]
