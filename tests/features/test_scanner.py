import re
import unicodedata

import numpy as np
import pytest

from textclust.features.analyzer import Analyzer

LETTERS = "abCZéßЖяΩक한7Ａ𝐛"
MARKS = "\u0301\u093f"
GAPS = " \t\r\u3000\u00a0-_"
WORD = re.compile(
    f"[{LETTERS}]#|[{LETTERS}](?:[{LETTERS}{MARKS}\u00ad]|['’](?=[{LETTERS}]))*(?:\\+\\+)?|[^{GAPS}\u00ad]".replace(
        "-_", r"\-_"
    )
)
DASH = re.compile(r"(?<=\s)[-_](?=\s|$)")


def words_by_regex(text):
    """Words, with one empty string for each stretch of punctuation that follows a word."""
    words = []
    for match in WORD.findall(DASH.sub(",", text)):
        if match[0] in LETTERS:
            words.append(unicodedata.normalize("NFKC", match.replace("\u00ad", "").replace("’", "'")))
        elif words and words[-1]:
            words.append("")
    return words


@pytest.mark.parametrize("seed", range(5))
def test_words_match_a_regular_expression(seed):
    rng = np.random.default_rng(seed)
    alphabet = list(2 * LETTERS + MARKS + GAPS + "\u00ad'’+++#,。!©")
    texts = ["".join(rng.choice(alphabet, length)) for length in rng.integers(0, 40, 400)]
    words = Analyzer().split(texts)
    assert [words.of_text(i) for i in range(len(words))] == [words_by_regex(text) for text in texts]


@pytest.mark.parametrize("seed", range(3))
def test_any_characters_read_the_same_alone_and_in_a_batch(seed):
    rng = np.random.default_rng(seed)
    blocks = [(0, 128), (128, 0x3400), (0xE00, 0xE60), (0x3000, 0x3100), (0x4E00, 0x4F00), (0xF900, 0x20100)]
    texts = ["".join(chr(rng.integers(*blocks[i])) for i in rng.integers(6, size=30)) for _ in range(100)]
    analyzer = Analyzer()
    together = analyzer.split(texts)
    assert [together.of_text(i) for i in range(100)] == [analyzer.split([text]).of_text(0) for text in texts]
    assert len(analyzer.terms(together.spellings)) == len(together.spellings)


def test_many_distinct_words_keep_their_spellings():
    expected = [f"w{number:x}" for number in np.random.default_rng(0).integers(40_000, size=60_000)]
    assert Analyzer().split([" ".join(expected)]).of_text(0) == expected


def test_no_texts():
    assert len(Analyzer().split([])) == 0


def test_a_short_line_ends_a_phrase_and_a_wrapped_one_does_not():
    words = Analyzer().split(["Big news\n" + "very " * 9 + "long\nline"]).of_text(0)
    assert words == ["Big", "news", "", *["very"] * 9, "long", "line"]
