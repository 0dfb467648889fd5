"""Real files, as they are published."""

import pytest

from textclust.corpus import read_corpus

SAMPLES = {
    "formats/enwiki-pages-articles.xml": 24,
    "formats/wiki_00": 6,
    "formats/Posts.xml": 254,
    "formats/cc-whirlwind.warc.gz": 1,
    "formats/cc-whirlwind.warc.wet.gz": 1,
    "formats/ccnet-sample.warc.wet": 3,
    "formats/news_sohusite_xml.smarty.dat": 181,
    "formats/reut2-000.sgm": 223,
    "formats/pubmed1.xml": 2,
    "formats/pubmed4.xml": 1,
    "formats/pubmed.nbib": 10,
    "formats/cnki-estudy.txt": 20,
    "formats/scopus.ris": 6,
    "formats/scopus.bib": 3,
    "formats/wos-plaintext.txt": 45,
    "formats/guardian.rss": 55,
    "formats/announcements.mbox": 49,
    "formats/announcement.eml": 1,
    "formats/manifesto.docx": 1,
    "formats/udhr-english.pdf": 1,
    "formats/udhr-chinese.pdf": 1,
    "formats/quotes.db": 100,
    "cases/files/savedrecs.txt": 60,
    "cases/files/refs.ris": 60,
    "cases/files/pubmed.txt": 60,
    "cases/files/cnki.txt": 60,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_document_has_text_without_markup(public_corpora, name):
    texts = read_corpus(public_corpora.parent / name).texts
    assert len(texts) == SAMPLES[name]
    assert all(texts)
    assert [mark for mark in ("</", "{{", "[[", "&amp;", "&nbsp;", "\ufffd", "\r") if mark in "".join(texts)] == []


def test_chinese_pdf_has_whole_words_and_sentences(public_corpora, read):
    passages = read(public_corpora.parent / "formats/udhr-chinese.pdf", unit="sentence").content
    assert "《宣言》全文如下：" in passages
    assert any(passage.startswith("这一具有历史意义的") and "教育机构加以传播" in passage for passage in passages)


@pytest.mark.parametrize("name", [name for name in SAMPLES if "enwiki" not in name])
def test_nothing_is_skipped_or_doubted(public_corpora, read, name):
    assert not read(public_corpora.parent / name).counts
