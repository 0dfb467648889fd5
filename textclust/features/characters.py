"""What each character is. Tables indexed by code point let kernels handle Unicode at the speed of ASCII."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textclust.arrays import Ints

CodePoints = NDArray[np.uint32]

# Kinds from LETTER up can start a word.
UNSEEN, SPACE, PUNCTUATION, HYPHEN, APOSTROPHE, PLUS, SHARP, INVISIBLE, MARK = range(9)
LETTER, HAN, KATAKANA, UNSPACED, EMOJI, FLAG_LETTER = range(9, 15)

_SIGNS = {"-": HYPHEN, "‐": HYPHEN, "_": HYPHEN, "'": APOSTROPHE, "’": APOSTROPHE, "+": PLUS, "#": SHARP}
_SCRIPTS = {
    ("CJK UNIFIED", "IDEOGRAPHIC NUMBER", "IDEOGRAPHIC ITERATION"): HAN,
    ("KATAKANA",): KATAKANA,
    ("HIRAGANA", "THAI", "LAO ", "KHMER", "MYANMAR"): UNSPACED,
}
_FIRST_EMOJI = "\u2600"  # the few before it, such as © and ▶, mostly serve as signs and bullets
_EMOJI_STYLE = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")  # colour and skin tone
# Regional forms that OpenCC's character table leaves alone.
_HAN_VARIANTS = {"著": "着", "妳": "你", "牠": "它", "衞": "卫"}

# Filled as characters are met: describing all of Unicode would take seconds.
KINDS = np.zeros(sys.maxunicode + 1, np.uint8)
SIMPLIFIED = np.zeros(sys.maxunicode + 1, np.uint32)  # a Han character's simplified form; any other is itself
DECOMPOSED = np.zeros(sys.maxunicode + 1, np.uint64)  # the caseless NFKD form, as up to three 21-bit code points


@dataclass(frozen=True)
class Characters:
    """Texts laid end to end, each followed by a line break."""

    points: CodePoints
    kinds: NDArray[np.uint8]
    starts: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Characters":
        points = encode("\n".join([*texts, ""]))
        starts = np.zeros(len(texts) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, out=starts[1:])
        return cls(points, kinds_of(points), starts)


def encode(text: str) -> CodePoints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(points: CodePoints) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


def kinds_of(points: CodePoints) -> NDArray[np.uint8]:
    """The kind of each character. Afterwards all tables know these characters."""
    kinds = look_up(KINDS, points)
    if not kinds.all():
        seen = np.zeros(int(points.max()) + 1, np.bool_)
        seen[points[kinds == UNSEEN]] = True
        for point in np.flatnonzero(seen).tolist():
            _describe(point)
        kinds = look_up(KINDS, points)
    return kinds


def look_up(table: NDArray[Any], points: CodePoints) -> NDArray[Any]:
    """`table[points]`, in blocks, since numpy first widens all indices to 64 bits."""
    values = np.empty(len(points), table.dtype)
    for start in range(0, len(points), 65536):
        block = slice(start, start + 65536)
        table.take(points[block], out=values[block], mode="wrap")
    return values


def tidy(words: Sequence[str]) -> list[str]:
    """Words without line breaks, in their usual form: NFKC, no invisible characters, straight apostrophes."""
    points = encode("\n".join([*words, ""]))
    kinds = kinds_of(points)
    shown = kinds != INVISIBLE
    shown[1:] |= kinds[:-1] == EMOJI  # here they say how the emoji is drawn
    shown[:-1] |= (kinds[1:] == EMOJI) & (points[:-1] == 0x200D)
    visible = decode(points[shown])
    return unicodedata.normalize("NFKC", visible.replace("’", "'")).split("\n")[:-1]


def fold(words: Sequence[str]) -> list[str]:
    """Tidy words without case and in simplified script, so that spellings of one word are equal."""
    points = encode("\n".join([*words, ""]).casefold().replace("i̇", "i"))
    has_emoji = (kinds_of(points) == EMOJI).any()
    folded = decode(look_up(SIMPLIFIED, points))
    return (_EMOJI_STYLE.sub("", folded) if has_emoji else folded).split("\n")[:-1]


def kind_of(character: str) -> int:
    if KINDS[point := ord(character)] == UNSEEN:
        _describe(point)
    return int(KINDS[point])


def _describe(point: int) -> None:
    character = chr(point)
    usual = unicodedata.normalize("NFKC", character)
    kind = _classify(character, usual)
    SIMPLIFIED[point] = ord(_simplify(_simplify(usual[0]))) if kind == HAN else point
    parts = unicodedata.normalize("NFKD", usual.casefold())
    DECOMPOSED[point] = sum(ord(part) << 21 * i for i, part in enumerate(parts)) if len(parts) <= 3 else point
    KINDS[point] = kind  # last: other threads take it as the sign that the rest is there


def _classify(character: str, usual: str) -> int:
    if character.isspace() or character == "\u200b":
        return SPACE
    category = unicodedata.category(usual if len(usual) == 1 else character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return INVISIBLE
    if category[0] == "M":
        return MARK
    if category in ("So", "Sk", "Cn") and character >= _FIRST_EMOJI and _is_emoji(usual):
        return FLAG_LETTER if "🇦" <= character <= "🇿" else EMOJI
    if category[0] not in "LN" or " " in usual or "⁄" in usual:
        return _SIGNS.get(usual, PUNCTUATION)
    name = unicodedata.name(usual[0], "")
    return next((kind for prefixes, kind in _SCRIPTS.items() if name.startswith(prefixes)), LETTER)


def _is_emoji(sign: str) -> bool:
    import regex  # the standard library lacks this property

    return bool(regex.fullmatch(r"\p{Emoji}", sign))


def _simplify(character: str) -> str:
    return _HAN_VARIANTS.get(character) or str(_converter().convert(character))[0]


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
