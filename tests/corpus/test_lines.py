import csv

import pytest

from textclust.corpus import read_corpus

TEXTS = ['"Well, he said it twice', "Prices rose, then fell\u2028again", "今天股市大幅下跌", 'A disk of size 5"']
LABELS = ["a", "b", "b", "a"]


def test_prose_with_commas_and_quotes_stays_whole(save):
    texts = ["summary", *TEXTS, "one\ttab"]
    corpus = read_corpus(save("a.txt", "\r\n \r\n".join(texts)))
    assert (corpus.texts, corpus.ids, corpus.labels) == (texts, list("123456"), None)


@pytest.mark.parametrize("form", ["{label}\t{text}\n", "{text}\t{label}\r\n"])
def test_label_at_either_end(save, form):
    texts = [text.replace('5"', "five") for text in TEXTS[:3]] + ["a text with\ta tab in it"]
    lines = [form.format(label=label, text=text) for label, text in zip(LABELS, texts, strict=True)]
    corpus = read_corpus(save("a.txt", "".join(lines)))
    assert (corpus.texts, corpus.labels) == (texts, LABELS)


@pytest.mark.parametrize(("quoting", "more"), [(csv.QUOTE_ALL, []), (csv.QUOTE_MINIMAL, [""])])
def test_labelled_lines_saved_by_a_spreadsheet(save_table, quoting, more):
    rows = [[label, text, *more] for label, text in zip(LABELS, TEXTS, strict=True)]
    corpus = read_corpus(save_table("a.txt", rows, "utf-16", quoting=quoting))
    assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)
