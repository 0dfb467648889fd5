import pytest

from textclust.corpus import read_corpus, read_labels, read_lines
from textclust.errors import InputError

SIMPLIFIED = ["今天股市大幅下跌，银行股领跌", "球队在决赛中获得冠军", "央行宣布降低存款利率", "前锋在比赛中打进两球"]
TRADITIONAL = ["今天股市大幅下跌，銀行股領跌", "球隊在決賽中獲得冠軍", "央行宣布降低存款利率", "前鋒在比賽中打進兩球"]
WESTERN = ["The café serves crème brûlée", "It’s a naïve model of Zürich", "A “fair” price is 5 €", "Plain words"]
CASES = [(SIMPLIFIED, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "gbk")]
CASES += [(TRADITIONAL, "big5"), (WESTERN, "cp1252"), (WESTERN, "utf-16-le"), (WESTERN, "utf-16-be")]


@pytest.mark.parametrize(("texts", "encoding"), CASES, ids=[case[1] for case in CASES])
def test_every_kind_of_file_reads_alike_in_every_encoding(save, save_table, texts, encoding):
    table = [["id", "text"], *([str(number), text] for number, text in enumerate(texts))]
    for name in ("a.csv", "a.tsv", "a.jsonl", "a.json"):
        assert read_corpus(save_table(name, table, encoding)).texts == texts
    lines = save("a.txt", "\r\n".join(texts), encoding)
    assert read_corpus(lines).texts == read_lines(lines) == texts
    assert read_labels(save_table("b.csv", [["id", "label"], *table[1:]], encoding)) == (list("0123"), texts)
    save("folder/b.txt", "other")
    assert read_corpus(save("folder/a.txt", " ".join(texts), encoding).parent).texts == [" ".join(texts), "other"]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_first_non_ascii_character_after_a_megabyte(save, encoding):
    texts = ["plain words and more plain words"] * 40_000 + SIMPLIFIED
    assert read_corpus(save("late.txt", "\n".join(texts), encoding)).texts == texts


@pytest.mark.parametrize(
    ("name", "start", "row"), [("a.txt", "", "é %s\n"), ("a.csv", "text\n", "é %s\n"), ("a.jsonl", "", '"é %s"\n')]
)
def test_undecodable_bytes_far_into_a_file_name_their_line(save, name, start, row):
    good = (start + row % ("word " * 20) * 5000).encode()
    line = good.count(b"\n") + 1
    with pytest.raises(InputError, match=rf"{name}, line {line}: .*--encoding"):
        read_corpus(save(name, good + row.encode() % b"\xff"))


def test_named_encoding_wins_and_is_stated(save):
    corpus = read_corpus(save("a.txt", "é\n"), encoding="latin-1")
    assert corpus.texts == ["Ã©"]
    assert "iso8859-1" in corpus.notices[0]


@pytest.mark.parametrize("encoding", ["klingon", "base64", "utf-8", "utf-16"])
def test_wrong_or_unknown_encoding_is_a_message(save, encoding):
    with pytest.raises(InputError, match="--encoding"):
        read_corpus(save("a.txt", SIMPLIFIED[0], "gbk"), encoding=encoding)


@pytest.mark.parametrize(("texts", "encoding"), [(SIMPLIFIED, "utf-8"), (WESTERN, "utf-8"), (SIMPLIFIED, "gbk")])
@pytest.mark.parametrize("row", [0, 5, 399])
def test_one_damaged_byte_garbles_nothing(save, texts, encoding, row):
    lines = [text.encode(encoding) for text in texts * 100]
    lines[row] += b"\xff."
    path = save("a.txt", b"\n".join(lines))
    with pytest.raises(InputError, match="--encoding-errors replace"):
        read_corpus(path)
    corpus = read_corpus(path, encoding=encoding, encoding_errors="replace")
    assert corpus.texts == [text + "\ufffd." * (at == row) for at, text in enumerate(texts * 100)]
    assert corpus.notices[-1].endswith("damaged characters replaced: 1")
