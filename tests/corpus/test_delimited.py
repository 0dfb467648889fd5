import csv

import pytest

from textclust.corpus import read_corpus
from textclust.errors import InputError


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "export"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(save_table, rows_of, english, name, delimiter, line_end):
    path = save_table(name, english, delimiter=delimiter, lineterminator=line_end, quoting=csv.QUOTE_ALL)
    assert rows_of(path) == english[1:]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
@pytest.mark.parametrize(
    "titles", [[["Comments"], []], [["Survey, 2024", "", ""], ["", "", ""]], [["Exported", "today", "by", "us"]]]
)
def test_titles_and_blank_rows(save_table, rows_of, english, name, titles):
    path = save_table(name, [*titles, *english[:2], [], ["", " ", ""], *english[2:], []])
    assert rows_of(path) == english[1:]
    assert titles[0][0] in read_corpus(path).notices[1]


def test_title_with_a_stray_quote_and_a_separator_hint(save):
    assert read_corpus(save("a.csv", 'sep=;\nThe 5" list\nid;text\n1;"a;\nb"\n')).texts == ["a;\nb"]


def test_quotes_that_quote_nothing_merge_no_rows(save):
    texts = ['a 5" disk', '"Yes" she said', 'another 3" disk', "two\nlines"]
    assert read_corpus(save("a.csv", 'id,text\n1,{}\n2,{}\n3,{}\n4, "{}"\n'.format(*texts))).texts == texts


def test_tsv_without_quoting(save):
    texts = ['"An open quote', "plain", 'say "hi" now']
    assert read_corpus(save("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts))).texts == texts


def test_one_column_keeps_its_commas(save):
    assert read_corpus(save("a.csv", 'text\nwell, yes\n"a\nb"\nno, never\n')).texts == [
        "well, yes",
        "a\nb",
        "no, never",
    ]


def test_short_rows_and_trailing_separators(save, rows_of):
    assert rows_of(save("a.csv", "id,text,label\n1,one\n2,two,x,,\n")) == [["1", "one", None], ["2", "two", "x"]]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "a.parquet"])
def test_ten_megabyte_first_document(save_table, name):
    text = 'a "long" text,\n' * 700_000
    assert read_corpus(save_table(name, [["id", "text"], ["1", text], ["2", "short"]])).texts == [text, "short"]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(("bad", "cause"), [("9,one, two\n", "3 cells"), ('9,"cut short\nhere', "quote")])
def test_bad_row_in_a_late_partition_names_its_true_line(save, bad, cause):
    with pytest.raises(InputError, match=f"a.csv, line 203: .*{cause}"):
        read_corpus(save("a.csv", "Title\nid,text\n" + '1,"two\nlines"\n' * 100 + bad))


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(("opens", "closes"), [(0, 1), (5, 60), (450, 499)])
@pytest.mark.parametrize("width", [2, 3])
def test_two_stray_quotes_in_tsv_merge_no_rows(save, opens, closes, width):
    texts = ['"' * (n == opens) + f"screen {n}" + '"' * (n == closes) for n in range(500)]
    rows = [("id", "text", "label"), *((str(n), text, "x") for n, text in enumerate(texts))]
    assert read_corpus(save("a.tsv", "".join("\t".join(row[:width]) + "\r\n" for row in rows))).texts == texts


@pytest.mark.parametrize("width", [2, 3])
def test_quoted_tsv_keeps_its_line_breaks_and_tabs(save_table, width):
    texts = ["a\nb", "a\tb", "a\nb\tc\nd", 'a\t"b"\n\nc']
    rows = [("id", "text", "label"), *((n, text, "x") for n, text in enumerate(texts))]
    assert read_corpus(save_table("a.tsv", [row[:width] for row in rows])).texts == texts


@pytest.mark.parametrize("middle", ["2\n", '2\tsay ""hi""\n', "price\tten\n"])
def test_tsv_that_reads_both_ways_is_a_message(save, middle):
    with pytest.raises(InputError, match=r"line 2: cannot tell.*line 4"):
        read_corpus(save("a.tsv", f'id\ttext\n1\t"one\n{middle}3\tmy 24"\n'))


@pytest.mark.parametrize(
    "table",
    [
        "```csv\nid,text\n1,late\n2,---\n```\n",
        "|id|text|\n|---|:--|\n|1|late|\n|2|---|\n",
        "id|text\n--+----\n1|late\n2|---\n(2 rows)\n",
        "# Filter: new, open\nno,feedback\n1,late\n2,---\n",
    ],
)
def test_fences_rules_and_comments_are_no_rows(save, rows_of, table):
    assert rows_of(save("a.csv", table)) == [["1", "late", None], ["2", "---", None]]
