from itertools import permutations

import pytest

from textclust.corpus import read_corpus, read_labels
from textclust.errors import InputError

TEXTS = [f"The parcel number {number} arrived late and the box was torn open" for number in range(6)]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx"])
@pytest.mark.parametrize("header", [["ID", "Text", "Label"], [" Doc_ID", " TEXT ", "class "], ["编号", "内容", "类别"]])
def test_usual_names(save_table, rows_of, english, name, header):
    assert rows_of(save_table(name, [header, *english[1:]])) == english[1:]


def test_the_plainly_longest_column_is_the_text(save_table):
    rows = [[f"https://example.org/{'a-very-long/' * 9}{n}", text, "Ann Lee"] for n, text in enumerate(TEXTS)]
    corpus = read_corpus(save_table("a.csv", [["link", "What happened?", "who"], *rows]))
    assert (corpus.texts, corpus.ids, corpus.labels) == (TEXTS, list("123456"), None)
    assert "'What happened?'" in corpus.notices[0]


@pytest.mark.parametrize(
    ("header", "listing"),
    [([["question", "answer"]], "'question'.*'answer'"), ([["text", "text"]], r"'text \(2\)'"), ([], "'1'.*'2'")],
)
def test_several_plausible_columns_are_listed(save_table, header, listing):
    path = save_table("a.csv", [*header, *zip(TEXTS, TEXTS[::-1], strict=True)])
    with pytest.raises(InputError, match=f"--text-field.*{listing}"):
        read_corpus(path)
    assert read_corpus(path, text_field="2").texts == TEXTS[::-1]


def test_labels_are_not_taken_for_a_missing_text(save):
    with pytest.raises(InputError, match="--text-field"):
        read_corpus(save("a.csv", "id,label\n1,sport\n2,food\n"))


def test_named_columns_are_joined(save, rows_of):
    path = save("a.csv", "Key,Head,Story,Desk\nk1,Hello,World,x\nk2,,Alone,y\n")
    rows = rows_of(path, text_field=["head", "Story"], id_field="KEY", label_field="desk")
    assert rows == [["k1", "Hello\nWorld", "x"], ["k2", "Alone", "y"]]
    with pytest.raises(InputError, match=r"no column 'body'.*--text-field.*'Story'"):
        read_corpus(path, text_field="body")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt", "a.xlsx"])
def test_no_header_loses_no_row(save_table, rows_of, name):
    rows = [[f"d{n}", text, ["review", "topic"][n % 2]] for n, text in enumerate(TEXTS)]
    assert rows_of(save_table(name, rows)) == rows


def test_a_short_first_document_is_no_header(save):
    assert read_corpus(save("a.csv", "\n".join(["Great!", *TEXTS]))).texts == ["Great!", *TEXTS]


@pytest.mark.parametrize("name", ["review_id", "reviewId", "reviewid", "Ticket ID", "Ticket #", "微博id", "_id.$oid"])
def test_a_unique_column_that_ends_in_an_id_word_is_the_id(save_table, name):
    rows = [[n % 2, 9 - n, n, text, "x"] for n, text in enumerate(TEXTS)]
    path = save_table("a.csv", [["user_id", name, "paid", "text", "label"], *rows])
    assert read_corpus(path).ids == read_labels(path)[0] == list("987654")


def test_two_possible_id_columns_give_row_numbers_and_say_so(save):
    corpus = read_corpus(save("a.csv", "user_id,review_id,text\n7,5,one\n8,4,two\n"))
    assert corpus.ids == ["1", "2"]
    assert "ids are row numbers" in corpus.notices[0]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx"])
def test_the_text_is_judged_by_content_and_past_the_first_rows(save_table, name):
    rows = [[["Video", "Article"][n % 2], f"see note {n}", f"{TEXTS[0]} {n} " * 3 * (n >= 1500)] for n in range(3000)]
    texts = read_corpus(save_table(name, [["Content", "notes", "story"], *rows])).texts
    assert texts == [row[2] for row in rows]


def test_a_title_of_distinct_values_joins_the_text(save_table):
    rows = [[f"Box {n}", text, "Oak, A, Parcels, 1, (2001); " * 9 + str(n)] for n, text in enumerate(TEXTS)]
    path = save_table("a.csv", [["Title", "Story", "References"], *rows])
    corpus = read_corpus(path)
    assert corpus.texts == [f"{title}\n{text}" for title, text, _ in rows]
    assert "'Title' + 'Story'" in corpus.notices[0]
    assert read_corpus(path, text_field="story").texts == read_corpus(path, id_field="title").texts == TEXTS
    assert read_corpus(save_table("b.csv", [["title", "text"], *(["Dr", text] for text in TEXTS)])).texts == TEXTS


def test_a_column_called_text_may_repeat_a_few_phrases(save_table):
    rows = [[["late parcel", "wrong size"][n % 2], f"{n} Long Oak Street"] for n in range(30)]
    assert read_corpus(save_table("a.csv", [["text", "address"], *rows])).texts == [row[0] for row in rows]


@pytest.mark.parametrize("between", ["┋", ";", ", "])
def test_ticked_choices_times_and_placeholders_do_not_outweigh_a_few_answers(save_table, between):
    choices = ["价格是否合理", "售后服务的态度", "the speed of the delivery", "the state of the packaging", "页面操作"]
    rows = [
        [f"2024/01/02 9:{n % 60:02}:{n // 60:02} AM GMT+1", f"1.2.3.{n}(广东-深圳)", between.join(ticked), "(空)"]
        for n, ticked in enumerate(permutations(choices, 4))
    ]
    for n, row in enumerate(rows[::5]):
        row[-1] = f"My parcel number {n} arrived late and the box was torn open"
    path = save_table("a.csv", [["Timestamp", "来自IP", "What matters to you?", "Anything else?"], *rows])
    assert read_corpus(path).texts == [row[-1] for row in rows]


def test_an_issue_from_jira_is_its_summary_and_description(save_table, rows_of):
    rows = [[f"Box {n}", f"A-{n}", 100 + n, text, text * 9] for n, text in enumerate(TEXTS)]
    path = save_table("a.csv", [["Summary", "Issue key", "Issue id", "Description", "Comment"], *rows])
    assert rows_of(path) == [[row[1], f"{row[0]}\n{row[3]}", None] for row in rows]
