"""What makes a poor keyword: debris, and words that repeat another."""

import re

# No letter at all; a number with a unit or suffix (1990s, 20th, 3.5m); a code that switches between digits and letters.
_DEBRIS = re.compile(r"^[\W\d_]*$|^\d[\d.,:]+\D{0,3}$|^\d(?:st|nd|rd|th)$|\d{5}|\d[a-z]+\d|^.{41}", re.DOTALL)
_DERIVED = re.compile(r"(?:.?er|ish|ian|i)s?")
_HAN = re.compile("[㐀-鿿]")


def is_debris(term: str) -> bool:
    """True for what nobody would call a word."""
    return bool(_DEBRIS.search(term.lower()))


def join_pair(first: str, second: str) -> str:
    """Two words as a phrase. Chinese takes no space."""
    return first + second if _HAN.search(first[-1] + second[0]) else f"{first} {second}"


def repeats(first: str, second: str) -> bool:
    """True if the keywords share a word or nearly so, as Israel and Israeli do, or 基金 and 基金经理."""
    first, second = first.lower(), second.lower()
    if not (first.isascii() and second.isascii()) and _HAN.search(first) and _HAN.search(second):
        return first in second or second in first
    if first.replace(" ", "") == second.replace(" ", ""):
        return True
    return any(a[:3] == b[:3] and _same_root(a, b) for a in first.split() for b in second.split())


def _same_root(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    root = shorter.removesuffix("s")
    if shorter == longer or (longer.startswith(root) and _DERIVED.fullmatch(longer, len(root))):
        return True
    needed = max(4, len(shorter) - 2, len(longer) - 4)
    return shorter[:needed] == longer[:needed] and (shorter + longer).isalpha()
