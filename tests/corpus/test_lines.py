import csv
import random
import sys
import textwrap

import pytest

from textclust.corpus import read_corpus
from textclust.errors import InputError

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


PROSE = (
    "The harbour closed early on Friday. Boats that had left at dawn waited beyond the wall until the wind fell. " * 3
)
CHINESE = "周五港口提前关闭。清晨出海的渔船在堤外等候，直到风势减弱才陆续靠岸。" * 4


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("".join(f"Name: Ann {n}\nRated: {n}\nSaid: too late\n" for n in range(9)), "records"),
        ("".join(f"Q: why {n}\nA: because\n\n" for n in range(9)), "records"),
        ("".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nHello there\n\n" for n in range(9)), "records"),
        ("".join(f"0:00:0{n}.000,0:00:0{n}.900\nHello there\n\n" for n in range(9)), "records"),
        ("".join(f"{'张李'[n % 3 > 0]}三 2024-01-02 10:0{n}:00\n快递还没到\n" for n in range(9)), "records"),
        ("".join(f"[02-Jan-24 10:0{n} AM] ann\nhello\n" + "again\n" * (n % 2) for n in range(9)), "records"),
        ("".join(f"[{n}]张三.港口[J].学报\n摘要:港口提前关闭\n" for n in range(9)), "records"),
        ("".join(f"- id: {n}\n  text: too late\n" for n in range(9)), "records"),
        ("@relation notes\n@data\n" + "'too late',a\n" * 9, "records"),
        ("[Script Info]\n[Events]\n" + "Dialogue: Hello there\n" * 9, "records"),
        ("CREATE TABLE a (\n t text\n);\n" + "INSERT INTO a VALUES ('late')\n" * 9, "records"),
        ("\n\n".join([textwrap.fill(PROSE)] * 5), "wrapped prose"),
        (textwrap.fill(PROSE * 5), "wrapped prose"),
        ("\n".join([textwrap.fill(CHINESE, 30, initial_indent="　　")] * 5), "wrapped prose"),
    ],
    ids=range(14),
)
def test_lines_that_are_pieces_are_refused_until_the_format_is_named(save, text, kind):
    with pytest.raises(InputError, match=f"pieces of {kind}.*--input-format lines"):
        read_corpus(path := save("a.txt", text))
    assert read_corpus(path, input_format="lines").texts == list(filter(None, text.split("\n")))
    assert read_corpus(path, input_format="document").texts == [text]


def test_the_paragraphs_of_wrapped_prose(save):
    corpus = read_corpus(save("a.txt", "\n\n".join([textwrap.fill(PROSE)] * 5)), unit="paragraph")
    assert [text.split() for text in corpus.texts] == [PROSE.split()] * 5


@pytest.mark.parametrize(
    "prefixes",
    [
        [""],
        ["10:02 Ann: "],
        ["", "", "at 8:30 "],
        ["text: "],
        ["Ann: ", "Bo: ", "Cy: "],
        ["INFO: "] * 9 + ["WARN: ", "ERROR: "],
    ],
)
def test_short_unpunctuated_lines_chats_and_logs_are_documents(save, prefixes):
    rng, words = random.Random(0), PROSE.lower().replace(".", "").split()
    lines = [rng.choice(prefixes) + " ".join(rng.choices(words, k=12))[:50].strip() for _ in range(200)]
    assert read_corpus(save("a.txt", "\n".join(lines))).texts == lines


def test_lines_are_read_without_polars(save, monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)  # it hangs in a forked process
    assert read_corpus(save("a.txt", "\n".join(TEXTS))).texts == TEXTS
