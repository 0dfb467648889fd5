import gzip
import os
import shutil
import zipfile

import pytest

from textclust.corpus import ReadOptions, list_files, open_source, read_corpus
from textclust.errors import InputError

PAGE = "<html><style>p {}</style><p>Fish &amp; <b>ch</b>ips</p><!-- no --><script>if (a<b) x()</script><p>Tea</p>"
ROWS = [
    ["food/a.TXT", "Bread", "food"],
    ["food/deep/b.html", "Fish & chips\n\nTea", "food"],
    ["loose.md", "# Notes", None],
    ["体育/1001", "Goal", "体育"],
    ["体育/c.txt.gz", "Match", "体育"],
    ["体育/empty.txt", "", "体育"],
]


@pytest.fixture
def folder(save, tmp_path):
    contents = ["Bread", PAGE, "# Notes", "Goal", gzip.compress(b"Match"), ""]
    for row, content in zip(ROWS, contents, strict=True):
        save(f"news/{row[0]}", content)
    for name in (".DS_Store", "food/Thumbs.db", "food/blob.dat", "food/photo.jpg"):
        save(f"news/{name}", bytes(range(32)) * 9)
    return tmp_path / "news"


@pytest.mark.usefixtures("small_blocks")
def test_texts_are_read_and_the_rest_is_named(folder, rows_of):
    (folder / "food" / "loop").symlink_to(folder)
    (folder / "alias").symlink_to(folder / "food")
    (folder / "self").symlink_to(folder / "self")
    os.mkfifo(folder / "pipe")
    assert rows_of(folder) == ROWS
    notices = "\n".join(read_corpus(folder).notices)
    assert "skipped 2 (hidden or system): .DS_Store, food/Thumbs.db" in notices
    assert all(name in notices for name in ("blob.dat", "photo.jpg", "food/loop", "alias", "self", "pipe"))


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_reads_like_its_folder_unless_cut_short(folder, save, rows_of, tmp_path, form):
    archive = tmp_path / shutil.make_archive(str(tmp_path / "packed"), form, tmp_path, "news")
    assert sorted(rows_of(archive)) == ROWS
    data = archive.read_bytes()
    with pytest.raises(InputError, match=r"cut\.bin.*cut short"):
        read_corpus(save("cut.bin", data[: 1536 if form == "tar" else len(data) - 30]))


def test_zip_names_in_an_unmarked_encoding(tmp_path):
    path, names = tmp_path / "a.zip", ["体育新闻/比赛结果.txt", "财经新闻/股票市场.txt"]
    with zipfile.ZipFile(path, "w") as archive:
        for mark in "xy":
            archive.writestr(mark * 21, "words")
    path.write_bytes(
        path.read_bytes().replace(b"x" * 21, names[0].encode("gbk")).replace(b"y" * 21, names[1].encode("gbk"))
    )
    assert read_corpus(path).ids == names


@pytest.mark.parametrize("form", [None, "zip", "gztar"])
def test_a_folder_of_tables_is_read_as_tables(save, save_table, rows_of, english, tmp_path, form):
    save("dump/README.md", "About")
    save_table("dump/1.csv", english[:2])
    save_table("dump/2.parquet", [english[0], english[2]])
    save_table("dump/3.xlsx", [english[0], *english[3:]])
    path = shutil.make_archive(str(tmp_path / "a"), form, tmp_path / "dump") if form else tmp_path / "dump"
    assert rows_of(path) == english[1:]


def test_several_folders_give_distinct_ids_and_their_names_as_labels(save, rows_of):
    paths = [save(f"{name}/1.txt", name).parent for name in ("food", "sport")]
    assert rows_of(paths) == [["food/1.txt", "food", "food"], ["sport/1.txt", "sport", "sport"]]


def test_result_files_are_passed_over(folder, save):
    report = save("news/out/report.html", "<p>Earlier result")
    with open_source([folder], exclude=[folder / "out" / ".." / "out" / "report.html"]) as source:
        assert report not in source.files
        assert [name for batch in source.batches() for name in batch.ids] == [row[0] for row in ROWS]


def test_a_link_to_a_folder_outside_is_followed_once(save, tmp_path):
    target = save("elsewhere/a.txt", "x")
    (tmp_path / "root").mkdir()
    for name in ("root/one", "root/two", "elsewhere/back"):
        (tmp_path / name).symlink_to(target.parent)
    listing = list_files(tmp_path / "root")
    assert listing.files == {"one/a.txt": target}
    assert list(listing.skipped) == ["one/back", "two"]


def test_real_gbk_folder(public_corpora):
    folder = public_corpora / "gbk-folder"
    corpus = read_corpus(folder)
    assert (len(corpus), len(set(corpus.labels))) == (30, 10)
    assert corpus.texts == [(folder / name).read_bytes().decode("gb18030").replace("\r\n", "\n") for name in corpus.ids]


@pytest.mark.parametrize("form", [None, "zip", "gztar"])
def test_many_small_json_files_make_one_batch(save, tmp_path, form):
    for number in range(30):
        save(f"crawl/{number:02}.json", f'{{"id": {number}, "abstract": "Text {number}", "tags": ["a", "b"]}}')
    path = shutil.make_archive(str(tmp_path / "a"), form, tmp_path / "crawl") if form else tmp_path / "crawl"
    with open_source([path], ReadOptions(text_fields=("abstract",), carry=("tags",))) as source:
        (batch,) = source.batches()
    assert sorted(zip(map(int, batch.ids), batch.content, strict=True)) == [(n, f"Text {n}") for n in range(30)]
    assert batch.columns["tags"] == ["a b"] * 30


def test_a_lone_text_file_is_a_document_in_a_folder_and_lines_in_an_archive(save, tmp_path):
    folder = save("new/a.txt", "one\ntwo").parent
    assert read_corpus(folder).texts == ["one\ntwo"]
    assert read_corpus(shutil.make_archive(str(tmp_path / "a"), "zip", folder)).texts == ["one", "two"]


def test_a_maildir_has_no_labels_and_no_bookkeeping(save):
    for name in ("cur/1:2,S", "new/2"):
        save(
            f"box/{name}",
            "From: a@example.org\nMessage-ID: <1@example.org>\nSubject: Hi\n\nTea?\n",
        )
    corpus = read_corpus(save("box/dovecot-uidlist", "3 V1 N3\n").parent)
    assert (corpus.ids, corpus.labels) == (["cur/1:2,S", "new/2"], None)


@pytest.mark.parametrize("content", ["", "%PDF-1.7 cut", "<html>Not found</html>"])
def test_an_unreadable_document_keeps_its_row_and_is_named(save, content):
    save("files/a.txt", "one")
    corpus = read_corpus(save("files/b.pdf", content).parent)
    assert corpus.texts == ["one", ""]
    assert corpus.notices[-1].endswith("b.pdf: unreadable files kept without text: 1")
