"""Real and rebuilt exports, which lie beside the public corpora."""

import pytest

from textclust.corpus import read_corpus
from textclust.errors import InputError


@pytest.mark.parametrize(
    ("name", "n_documents", "said"),
    [
        ("cases/files/wos_tab.txt", 60, "'TI' + 'AB'"),
        ("cases/files/scopus_full.csv", 60, "'Title' + 'Abstract', ids from 'EID'"),
        ("cases/files/qualtrics.csv", 120, "'Q2', ids from 'ResponseId'"),
        ("cases/files/header_lost.csv", 120, "from 'Details'"),
        ("cases/files/content_type.csv", 120, "from 'Description'"),
        ("cases/files/late.csv", 600, "from 'comment'"),
        ("cases/files/codebook.xlsx", 120, "sheet 'Responses'"),
        ("cases/files/hidden.xlsx", 60, "sheet 'current'"),
        ("cases/files/months.xlsx", 120, "sheet 'Jan'"),
        ("cases/files/err_SPILL.xlsx", 120, "from 'text'"),
        ("cases/files/html.xls", 120, "from 'text'"),
        ("cases/files/iso8859-2.csv", 50, "iso8859-2;"),
        ("cases/files/pad.csv.xz", 6, "CSV"),
        ("cases/files/p_period.parquet", 3, "Parquet"),
        ("cases/files/hive", 6, "labels from 'label'"),
        ("formats/RC_2005-12.zst", 1075, "from 'body', ids from 'id'"),
        ("formats/sst2-validation.arrow", 872, "from 'sentence'"),
        ("formats/tweets.feather", 1500, "from 'text'"),
        ("formats/texts.ods", 2, "sheet 'Sheet1'"),
        ("formats/wos-savedrecs.xls", 50, "from 'Title'"),  # under six rows of titles and totals
    ],
)
def test_exports_are_read(public_corpora, name, n_documents, said):
    corpus = read_corpus(public_corpora.parent / name, columns="*")
    assert len(corpus) == n_documents
    assert said in corpus.notices[0]


@pytest.mark.parametrize("name", ["onebad_zh.csv", "onebad_en.csv", "gbk_euro.csv"])
def test_a_damaged_byte_is_refused_or_counted(public_corpora, name):
    path = public_corpora.parent / "cases/files" / name
    with pytest.raises(InputError, match=r"line \d+.*--encoding"):
        read_corpus(path)
    corpus = read_corpus(path, encoding_errors="replace")
    assert 1 <= "".join(corpus.texts).count("\ufffd") == int(corpus.notices[-1].rpartition(" ")[2]) <= 3


@pytest.mark.parametrize(("name", "label"), [("gbk_0.zip", "正面"), ("gbk_7075.zip", "体育")])
def test_folder_names_in_zip_files(public_corpora, name, label):
    assert label in read_corpus(public_corpora.parent / "cases/files" / name).labels


def test_a_time_zone_that_is_an_offset(public_corpora):
    corpus = read_corpus(public_corpora.parent / "cases/files/tz05.parquet", columns="at")
    assert corpus.columns["at"][0] == "2024-01-01 00:00:00.000000+05:30"
