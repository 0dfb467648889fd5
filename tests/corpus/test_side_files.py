import polars as pl
import pytest

from textclust.corpus import escape_cells, read_labels, read_lines, read_links
from textclust.errors import InputError

TABLES = ["a.csv", "a.tsv", "a.txt", "a.jsonl", "a.parquet", "a.xlsx"]


@pytest.mark.parametrize("name", TABLES)
def test_clusters_or_labels_as_preferred(save_table, name):
    path = save_table(name, [["id", "cluster", "confidence", "label"], ["007", 0, 0.5, "NA"], ["8", -1, 0.0, "na"]])
    assert read_labels(path, prefer="cluster") == (["007", "8"], ["0", "-1"])
    assert read_labels(path) == (["007", "8"], ["NA", "NA"])


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("x\ny\nx\n", None),
        ("label\nx\ny\nx", None),
        ("a1,x\na2,y\na3,x\n", ["a1", "a2", "a3"]),
        ("a1\tx\na2\ty\na3\tx\n", ["a1", "a2", "a3"]),
        ("file;group\na1;x\na2;y\na3;x\n", ["a1", "a2", "a3"]),
        ("x\tthe first long text\ny\t今天股市大幅下跌\nx\tand one more, longer text\n", None),
    ],
)
def test_label_files_as_typed(save, text, ids):
    assert read_labels(save("truth.txt", text)) == (ids, ["x", "y", "x"])


def test_a_bare_list_loses_no_first_label(save):
    labels = ["art", "international politics", "international politics", "science and technology"]
    assert read_labels(save("truth.txt", "\n".join(labels))) == (None, labels)


def test_a_folder_is_a_truth(save):
    save("news/x/1.txt", "one")
    assert read_labels(save("news/y/1.txt", "two").parents[1]) == (["x/1.txt", "y/1.txt"], ["x", "y"])


@pytest.mark.parametrize("text", ["id,text\n1,hello\n", "one long line of text\nand one more line of it\n"])
def test_a_corpus_without_labels_is_no_truth(save, text):
    with pytest.raises(InputError, match="--label-field"):
        read_labels(save("a.csv", text))


def test_formulas_become_text_and_come_back(tmp_path):
    formulas, plain = (
        ["=1+1", "@x", "+a", "-2+3", "\tx", "\rx", "'=x", "'-1", "-1\n=2"],
        ["-1", "+2.5e3", "'tis", "<b>"],
    )
    exact = pl.DataFrame({"id": formulas + plain, "cluster": "0"})
    escaped = exact.select(escape_cells(pl.col("id")).alias("id"), "cluster")
    assert escaped["id"].to_list() == ["'" + cell for cell in formulas] + plain
    escaped.write_csv(tmp_path / "a.csv", include_bom=True)
    exact.write_ndjson(tmp_path / "a.jsonl")
    assert read_labels(tmp_path / "a.csv")[0] == read_labels(tmp_path / "a.jsonl")[0] == formulas + plain


def test_escaping_keeps_the_column_name_and_nulls():
    assert pl.DataFrame({"id": ["=", None]}).select(escape_cells(pl.col("id"))).to_dicts() == [
        {"id": "'="},
        {"id": None},
    ]


@pytest.mark.parametrize("name", TABLES)
def test_links(save_table, name):
    path = save_table(name, [["Link", "A", "B"], [" Must", "007", "=x"], ["cannot-link", "2", "3"]])
    assert read_links(path) == [("007", "=x", True), ("2", "3", False)]


def test_links_without_a_header(save):
    assert read_links(save("a.csv", "a,b,must\n'=c,d,cannot\n")) == [("a", "b", True), ("=c", "d", False)]


def test_an_unknown_kind_of_link(save):
    with pytest.raises(InputError, match=r"link 2 .*'maybe'.*must or cannot"):
        read_links(save("a.csv", "a,b,link\n1,2,must\n3,4,maybe\n"))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("header", [[], [["Word", "count"]]])
def test_word_lists_in_tables(save_table, name, header):
    assert read_lines(save_table(name, [*header, ["of"], ["machine learning", "5"]])) == ["of", "machine learning 5"]


def test_word_lists_keep_their_punctuation(save):
    assert read_lines(save("a.txt", ' the \r\n\r\n"\n,\nword\n云计算 5 n')) == ["the", '"', ",", "word", "云计算 5 n"]
