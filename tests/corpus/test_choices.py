"""What the caller can ask of a source: fitted fields, more columns, groups and rows."""

import pickle
import subprocess
import sys
from collections import Counter

import pandas as pd
import polars as pl
import pytest

from textclust.corpus import Documents, ReadOptions, count_notices, open_frame, open_source, read_corpus
from textclust.errors import InputError

HEADER = ["Text", "Stars", "Shop", "Serial"]
ROWS = [[f"Parcel {n} came late and torn", f"{n % 3}.0", ["North", "south"][n % 2], f"s{n}"] for n in range(60)]


def whole(source):
    return Documents.concatenate(list(source.batches()))


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx"])
def test_where_keeps_row_numbers_across_files_and_partitions(save_table, name):
    paths = [save_table(name, [HEADER, *ROWS[:40]]), save_table("b.csv", [HEADER, *ROWS[40:]])]
    options = ReadOptions(where=(("stars", "1"), ("STARS", "2"), ("shop", "north")))
    with open_source(paths, options) as source:
        batches = [batch for part in source.partitions for batch in pickle.loads(pickle.dumps(part)).batches()]
    kept = [n for n in range(60) if n % 3 and n % 2 == 0]
    documents = Documents.concatenate(batches)
    assert (documents.ids, documents.content) == ([str(n + 1) for n in kept], [ROWS[n][0] for n in kept])
    assert documents.counts.total() == 60 - len(kept)


def test_where_that_matches_nothing_still_brings_its_count(save_table):
    corpus = read_corpus(save_table("a.csv", [HEADER, *ROWS]), where={"Shop": "east"}, columns="Shop")
    assert (corpus.texts, corpus.columns) == ([], {"Shop": []})
    assert corpus.notices[-1].endswith("a.csv: rows that --where left out: 60")


def test_named_carried_and_group_columns(save_table):
    path = save_table("a.csv", [HEADER, *ROWS])
    with open_source([path], ReadOptions(carry=("serial",), columns={"stars": "--by"}, groups=True)) as source:
        assert (source.text_fields, source.carried, source.group_columns) == (("Text",), ["Serial"], ["Shop"])
        expected = {name: [row[at] for row in ROWS] for name, at in (("stars", 1), ("Shop", 2), ("Serial", 3))}
        assert whole(source).columns == expected
    with (
        pytest.raises(InputError, match=r"no column 'town'.*--ignore"),
        open_source([path], ReadOptions(columns={"town": "--ignore"})),
    ):
        pass


def test_fitted_fields_bind_only_tables_with_named_columns(save):
    def texts(name, content, **options):
        with open_source([save(name, content)], ReadOptions(fitted_fields=("head", "ask"), **options)) as source:
            return whole(source).content

    assert texts("a.csv", "text,Ask,Head\nreply,why,hello\n") == ["hello\nwhy"]
    assert texts("b.csv", "text\nalone\n") == texts("b.txt", "alone\n") == ["alone"]
    with pytest.raises(InputError, match=r"no column 'head'.*--text-field"):
        texts("c.csv", "text,ask\nreply,why\n")
    assert texts("c.csv", "text,ask\nreply,why\n", text_fields=("text",)) == ["reply"]


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_a_frame_is_read_as_a_file_is(make):
    frame = make({"ID": [7, 8, 9], "body": ["one", None, "three"], "year": [2001.0, float("nan"), 2001.0]})
    documents = whole(open_frame(frame, ReadOptions(carry=("year",))))
    assert (documents.ids, documents.content) == (["7", "8", "9"], ["one", "", "three"])
    assert documents.columns == {"year": ["2001", None, "2001"]}


def test_counts_are_summed_by_kind():
    counts = Counter({("blank rows skipped", "b"): 2, ("blank rows skipped", "a"): 1000, ("other", "a"): 0})
    assert count_notices(counts) == ["a, b: blank rows skipped: 1,002"]


@pytest.mark.parametrize("option", [{"input_format": "pdx"}, {"encoding_errors": "ignore"}, {"header_row": -1}])
def test_unknown_choices(save, option):
    with pytest.raises(InputError, match="--" + next(iter(option)).replace("_", "-")):
        read_corpus(save("a.txt", "one"), **option)


def test_texts_in_memory_need_no_polars():
    code = "import sys, textclust.corpus as c; c.as_texts(['a', None]); sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
