import pytest

from textclust.errors import InputError
from textclust.features.analyzer import Analyzer
from textclust.features.user_words import parse_entry

ENTRIES = ("ai", "New York", "New York Times 5 nz", "T恤", "雲原生架構 3 n", "node.js", "Wi-Fi", "卡拉OK", "", "R")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("maid rain AI", ["maid", "rain", "ai"]),
        ("new york, NEW  YORK TIMES", ["new york", "new york times"]),
        ("new, york", ["new", "york"]),
        ("renew yorkshire", ["renew", "yorkshir"]),
        ("白色T恤", ["白色", "t恤"]),
        ("采用云原生架构", ["采用", "云原生架构"]),
        ("Node.js wi-fi", ["node.js", "wi fi"]),
        ("卡拉OK", ["卡拉ok"]),
        ("R rust", ["r", "rust"]),
    ],
)
def test_entries_join_whole_words_and_cut_none(terms_of, tokenizer, text, expected):
    assert terms_of(text, tokenizer, user_words=ENTRIES) == expected


def test_a_dictionary_does_not_leak(terms_of, tokenizer):
    assert terms_of("云原生架构", tokenizer, user_words=ENTRIES) == ["云原生架构"]
    assert len(terms_of("云原生架构", tokenizer)) > 1


def test_an_entry_does_not_reach_across_texts():
    words = Analyzer(user_words=ENTRIES).split(["new", "york", "new york", ""])
    assert [words.of_text(i) for i in range(4)] == [["new"], ["york"], ["new york"], []]


def test_an_entry_without_a_word_is_reported(terms_of):
    with pytest.raises(InputError, match=r"\?!"):
        terms_of("cat", user_words=("cat", "?!"))


@pytest.mark.parametrize(("entry", "other"), [("Windows 11", "Windows 95"), ("iPhone 15 Pro", "iPhone case")])
def test_an_entry_with_a_number_is_a_term_of_its_own(terms_of, entry, other):
    (term,) = terms_of(entry, user_words=(f"{entry} 100 nz",))
    assert term not in terms_of(other, user_words=(f"{entry} 100 nz",))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("云计算 5", ("云计算", 5)),
        ("创新办 3 i", ("创新办", 3)),
        ("凱特琳 nz", ("凱特琳", None)),
        ("New York", ("New York", None)),
        ("Edu Trust认证 2000", ("Edu Trust认证", 2000)),
        ("São Tomé", ("São Tomé", None)),
        ("Café Nero", ("Café Nero", None)),
        ("iPhone 15 Pro", ("iPhone 15 Pro", None)),
    ],
)
def test_dictionary_lines(line, expected):
    assert parse_entry(line) == expected


@pytest.mark.parametrize(
    ("entry", "text"), [("A*算法", "用a*算法"), ("AT&T", "at&t"), ("Wi-Fi", "wi fi"), ("TCP/IP", "tcp/ip")]
)
def test_an_entry_with_signs_is_shown_as_typed(terms_of, entry, text):
    assert Analyzer(user_words=(entry,)).split([text]).of_text(0)[-1] == entry
    assert terms_of(text, user_words=(entry,))[-1:] == terms_of(entry, user_words=(entry,)) != []
