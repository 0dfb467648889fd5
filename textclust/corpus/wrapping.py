"""Finding the paragraphs of a text, also where its lines were broken to fit a page."""

import re
from itertools import pairwise

UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff60“”"  # Chinese and Japanese, with their punctuation
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_ENDS_SENTENCE = re.compile(r"""[.!?:;。！？：；…]["'”’)）」』\]]*$""")
_LIST_ITEM = re.compile(
    r"[-*•·▪●○■□◆\uf0a7\uf0b7]\s|[•●■◆]|\(?(?:\d{1,2}|[a-z])[.)]\s|[(（]?[\d一二三四五六七八九十]{1,3}[、）]"
)
_FIRST_WORD = re.compile(f"[{UNSPACED}]|[^\\s{UNSPACED}]+")
_MARGINS = range(40, 141)  # the widths, in Latin letters, at which programs and people break lines
_FULL = 0.8  # of the margin: in proportional type, full lines differ this much in their number of letters
_FULL_AFTER_SENTENCE = 0.92  # here a new paragraph is likelier, so less room is enough to show one


def paragraphs(text: str, is_wrapped: bool = False) -> list[str]:
    """A blank line ends a paragraph. So does any other line end, unless the text was wrapped there."""
    lines = [line.rstrip() for line in text.splitlines()]
    widths = sorted(width(line) for line in lines if line)
    margin = widths[int(0.85 * len(widths))] if widths else 0  # a few lines, such as URLs, run over
    if not (is_wrapped or _looks_wrapped(lines, margin)):
        return [line.lstrip() for line in lines if line]
    found: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if line and before and _runs_on(before, line, margin):
            _continue(found[-1], line.lstrip())
        elif line:
            found.append([line.lstrip()])
    return ["".join(parts) for parts in found]


def width(text: str) -> int:
    """In Latin letters. A Chinese character takes three bytes, and the room of two."""
    return len(text) if text.isascii() else len(text) + (len(text.encode(errors="replace")) - len(text)) // 2


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text[-8:]))


def _looks_wrapped(lines: list[str], margin: int) -> bool:
    """Whether most long lines stop in mid-sentence, in a text that does end its sentences."""
    long = [(line, after) for line, after in pairwise(lines) if after and width(line) >= _FULL * margin - 10]
    broken = sum(not ends_sentence(line) for line, _ in long)
    has_sentences = any(re.search(r"[.!?](?:\s|$)|[。！？]", line) for line in lines)
    return margin in _MARGINS and has_sentences and 2 * broken >= len(long) > 0


def _runs_on(before: str, line: str, margin: int) -> bool:
    start = line.lstrip()
    is_ended = ends_sentence(before)
    is_indented = len(line) - len(start) > len(before) - len(before.lstrip())
    if _LIST_ITEM.match(start) or (is_ended and is_indented):
        return False
    is_before_heading = is_ended and not ends_sentence(line) and 2 * width(line) < margin
    is_after_headline = before.isascii() and before.isupper() and start[0].isupper() and not line.isupper()
    if is_before_heading or is_after_headline:
        return False
    if start[0].islower() and not is_ended and 2 * width(before) > margin:
        return True
    word = _FIRST_WORD.match(start)
    needed = width(before) + 1 + width(word[0] if word else "")
    return needed > (_FULL_AFTER_SENTENCE if is_ended else _FULL) * margin


def _continue(parts: list[str], line: str) -> None:
    last = parts[-1]
    is_joined = (_IS_UNSPACED(last[-1]) and _IS_UNSPACED(line[0])) or (last[-1] == "-" and last[-2:-1].isalpha())
    parts.append(line if is_joined else " " + line)
