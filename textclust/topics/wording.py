"""What makes a poor keyword: debris, and words that repeat another."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from textclust.features.characters import HAN, KATAKANA, UNSPACED, kind_of
from textclust.topics.roles import SMALL_WORDS

# Encoded data, a redaction, or signs alone.
_JUNK = re.compile(r"^.{41}|^xx+$|^[\W_]*$", re.DOTALL)
# No letter at all; a number with a unit or suffix (1990s, 20th, 3.5m); a code that switches between digits and letters.
_CODE = re.compile(r"^[\W\d_]*$|^\d[\d.,:]+\D{0,3}$|^\d(?:st|nd|rd|th)$|\d{5}|\d[a-z]+\d")
# As terms. They are frequent enough to pass for a description of most of a cluster.
_VAGUE = frozenset(
    """
    back come day give go help keep know like look made make new peopl re say see take tell thank think time today told
    use way week year yesterday 今天 近日 目前 现在 时候 东西 感觉 觉得 进行 表示 真的 记者
    """.split()  # noqa: SIM905
)
# The glue of Chinese headlines ("says", "after", "suffers"), and their tags for pictures. They go with a kind of news.
_EMPTY = frozenset([*"称后前时起中内遭获拟欲致现推图人", "组图", "图文"])
_DERIVED = re.compile(r"(?:.?er|ish|ian|i)s?")
_HAN = re.compile("[㐀-鿿]")


def is_debris(term: str, shared: bool = False) -> bool:
    """True for what nobody would call a word. A code is one if many documents have it."""
    return not is_emoji(term) and bool(_JUNK.search(term.lower()) or (not shared and _CODE.search(term.lower())))


def worth(term: str) -> float:
    """Under 1 for a term that seldom says what a text is about. A lone Chinese character is often a piece of a word."""
    if term in _EMPTY:
        return 0.02  # a last resort
    return 0.5 if term in _VAGUE or (len(term) == 1 and not is_emoji(term)) else 1


def is_emoji(term: str) -> bool:
    return bool(term) and unicodedata.category(term[0]) == "So"


def join_words(words: Sequence[str]) -> str:
    """Words as a phrase. Chinese and Japanese take no spaces."""
    text = words[0]
    for before, word in pairwise(words):
        kinds = kind_of(before[0]), kind_of(word[0])
        if kinds == (UNSPACED, UNSPACED):  # overlapping pairs of letters
            text += word[next((n for n in range(len(word), 0, -1) if before.endswith(word[:n])), 0) :]
        else:
            text += word if {kind_of(before[-1]), kinds[1]} & {HAN, KATAKANA, UNSPACED} else " " + word
    return text


def repeats(first: str, second: str) -> bool:
    """True if the keywords share a word or nearly so, as Israel and Israeli do, or 基金 and 基金经理."""
    (one, has_han, words), (other, other_has_han, other_words) = _taken_apart(first), _taken_apart(second)
    if has_han and other_has_han:
        return one in other or other in one
    if words.keys().isdisjoint(other_words):
        return one == other
    return one == other or any(_same_root(a, b) for a in words.values() for b in other_words.values())


@lru_cache(256)  # each keyword is compared with a dozen others
def _taken_apart(keyword: str) -> tuple[str, bool, dict[str, str]]:
    """Its letters, whether any are Chinese, and its content words by their first three letters."""
    words = keyword.lower().split()
    return "".join(words), bool(_HAN.search(keyword)), {word[:3]: word for word in words if word not in SMALL_WORDS}


def without_repeats(words: Iterable[str], limit: int) -> list[str]:
    kept: list[str] = []
    for word in words:
        if len(kept) < limit and not any(repeats(word, earlier) for earlier in kept):
            kept.append(word)
    return kept


def _same_root(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    root = shorter.removesuffix("s")
    if shorter == longer or (longer.startswith(root) and _DERIVED.fullmatch(longer, len(root))):
        return True
    needed = max(4, len(shorter) - 2, len(longer) - 4)
    return shorter[:needed] == longer[:needed] and (shorter + longer).isalpha()
