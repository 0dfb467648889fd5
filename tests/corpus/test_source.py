import bz2
import gzip
import io
import lzma
import os
import pickle
import random
import shutil
import threading
import zipfile

import polars as pl
import pytest

from textclust.corpus import ReadOptions, limits, open_source, read_corpus, read_labels, read_lines, read_links
from textclust.errors import InputError

TABLES = ["a.csv", "a.tsv", "a.jsonl", "a.json", "a.parquet", "a.xlsx"]
PIECES = ["word", "猫", "é", "😀", " ", ",", ";", "\t", "\n", '"', '""', '","', "\\", "NA", "007", "{", "]", "|", "#"]


def random_table(seed, more_pieces=()):
    rng = random.Random(seed)

    def cell(most):
        return "".join(rng.choices([*PIECES, *more_pieces], k=rng.randrange(most)))

    return [["id", "text", "label"], *([f"{n}{cell(3)}", cell(30), rng.choice("xyz")] for n in range(60))]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("seed", range(6))
def test_random_tables_come_back(save_table, rows_of, name, seed):
    table = random_table(seed, () if name == "a.xlsx" else ("\r\n", "\r"))
    encoding = ["utf-8", "utf-16", "gb18030"][seed % 3]
    assert rows_of(save_table(name, table, encoding), encoding=encoding) == table[1:]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("seed", range(6))
def test_random_tables_with_bare_quotes_come_back(save, rows_of, seed):
    table = random_table(seed)
    for row in table[1::3]:
        row[1] = 'a 5" disk'
    lines = [",".join(c if c == 'a 5" disk' else '"' + c.replace('"', '""') + '"' for c in row) for row in table]
    assert rows_of(save("a.csv", "\r\n".join(lines))) == table[1:]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_partitions_pickle_and_read_anywhere_in_any_order(save_table, monkeypatch, tmp_path, name):
    table = random_table(0)
    save_table(name, table)
    monkeypatch.chdir(tmp_path)
    with open_source([name]) as source:
        monkeypatch.chdir("/")
        copies = [pickle.loads(pickle.dumps(partition)) for partition in source.partitions]
        parts = [[text for batch in copy.batches() for text in batch.content] for copy in reversed(copies)]
        assert len(parts) > 3
        assert [text for part in reversed(parts) for text in part] == [row[1] for row in table[1:]]
        assert source.files == [tmp_path / name]


def test_batches_are_bounded_in_rows(save):
    with open_source([save("a.txt", "word\n" * 45_000)]) as source:
        assert [len(batch) for batch in source.batches()] == [20_000, 20_000, 5_000]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, bytes])
@pytest.mark.parametrize("name", TABLES)
def test_compressed_files_and_standard_input(save, save_table, rows_of, english, monkeypatch, compress, name):
    data = compress(save_table(name, english).read_bytes())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert rows_of(save(f"{name}.gz", data)) == rows_of("-") == english[1:]


def test_a_pipe_can_be_read_twice(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_text, args=["one\ntwo\n"], daemon=True).start()
    with open_source([pipe]) as source:
        assert [next(source.batches()).content for _ in range(2)] == [["one", "two"]] * 2
    assert not source.files[0].exists()


def test_a_truncated_file_names_its_last_line(save):
    whole, rest = (gzip.compress(b"word %d\n" % number * 500) for number in range(2))
    with pytest.raises(InputError, match=r"a\.gz, line 501: .*cut short"):
        read_corpus(save("a.gz", whole + rest[:12]))


def test_several_files_share_row_numbers_labels_and_carried_columns(save, rows_of):
    paths = [
        save("a.csv", "text,Year\none,1999\n"),
        save("b.csv", "id,text\n"),
        save("c.csv", "year,label,TEXT\n5,x,two"),
    ]
    assert rows_of(paths) == [["1", "one", None], ["2", "two", "x"]]
    with open_source(paths, ReadOptions(carry=("*",))) as source:
        assert [row for batch in source.batches() for row in pl.DataFrame(batch.columns).to_dicts()] == [
            {"text": "one", "Year": "1999", "label": None},
            {"text": "two", "Year": "5", "label": "x"},
        ]


def test_duplicate_ids_are_kept(save):
    assert read_corpus(save("a.csv", "id,text\n1,a\n1,b\n")).ids == ["1", "1"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no documents"),
        ("a.csv", "id,text\n", "no documents"),
        ("a.json", "[]", "no documents"),
        ("a.rtf", "{\\rtf1}", "not read"),
        ("a.bin", bytes(range(32)) * 9, "not text"),
    ],
)
def test_files_without_documents(save, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_corpus(save(name, content))


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"a\.csv does not exist"):
        read_corpus(tmp_path / "a.csv")


@pytest.mark.parametrize("limit", ["MAX_DOCUMENT_CHARACTERS", "MAX_RECORD_BYTES"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "folder/a.md"])
@pytest.mark.usefixtures("small_blocks")
def test_a_document_past_the_limit(save_table, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 1000)
    path = save_table(name, [["id", "text"], ["1", "short"], ["2", "word " * 500]])
    with pytest.raises(InputError, match="limit of 1,000"):
        read_corpus(path.parent if "/" in name else path)


def test_decompressed_size_past_the_limit(save, save_table, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 100_000)
    monkeypatch.setattr(limits, "MAX_EXPANSION", 10)
    table = [["text"], *([f"{number} " + "word " * 2000] for number in range(50))]
    data = save_table("plain/a.csv", table).read_bytes()
    archives = [shutil.make_archive(str(tmp_path / "a"), form, tmp_path / "plain") for form in ("zip", "gztar")]
    with zipfile.ZipFile(tmp_path / "nested.zip", "w") as nested:
        for number in range(2):
            nested.writestr(f"{number}.txt.gz", gzip.compress(data))
    paths = [save("a.gz", gzip.compress(data)), save_table("a.xlsx", table), save_table("a.parquet", table)]
    for path in [*paths, *archives, tmp_path / "nested.zip"]:
        with pytest.raises(InputError, match="decompressed size is over the limit"):
            read_corpus(path)


def damage(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        stop = rng.choice([at, at + 1, at + 1, at + 9, len(data)])
        data[at:stop] = rng.choice([b"", b'"', b"\n", b"\r", b"\0", b",", b"[", b"{", b"9", rng.randbytes(1)])
    return bytes(data)


@pytest.mark.parametrize("name", [*TABLES, "a.txt", "a.csv.gz", "a.zip", "a.tar", "a.tar.gz", "a.mtx", "a.mat"])
def test_damaged_files_give_valid_text_or_a_message(save, save_table, english, tmp_path, name):
    save("folder/x/a.html", "<p>one &#233;")
    save("folder/y/b.txt", "two")
    for form in ("zip", "tar", "gztar"):
        shutil.make_archive(str(tmp_path / "a"), form, tmp_path / "folder")
    for table in [*TABLES, "a.txt"]:
        save_table(table, english)
    save("a.csv.gz", gzip.compress((tmp_path / "a.csv").read_bytes()))
    save("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 1 2.5\n2 3 1\n")
    save("a.mat", "2 3 2\n1 2.5\n3 1\n")
    data, rng, messages = (tmp_path / name).read_bytes(), random.Random(name), []
    for number in range(40):
        path = save(name, damage(data, rng))
        try:
            [read_labels, read_lines, read_links, str][number % 4](path)
        except InputError as error:
            messages.append(str(error))
        try:
            assert all(text == text.encode().decode() for text in read_corpus(path).texts)
        except InputError as error:
            messages.append(str(error))
    assert messages
    assert all(name in message for message in messages)
