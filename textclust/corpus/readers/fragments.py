"""Telling a file of one document a line from one whose lines are only pieces of documents."""

import re
from collections import Counter
from itertools import pairwise

_FEWEST_LINES = 6
_FIELD = re.compile(r'\s*(%\w |[A-Z][A-Z\d] |[A-Z][A-Z\d ]{3}- |<\w+[ >]|\w+\s*=|"?\w[\w /-]{0,24}"?[:：](?!//|\d))')
_NO_TEXT = re.compile(r"\s*(</?[A-Za-z][^<>]*>|[\[\]{}],?|[\d:.,]+ --> [\d:.,]+.*)\s*")  # tag, bracket, subtitle time
_STOP_WITHIN = re.compile(r"[^\W\d]{2}[.!?][\"”]? +[\"“]?(\w)")
_ENDS_SENTENCE = re.compile(r"[.!?…。！？][\"'”’)）]?$")


def fragment_kind(head: str) -> str | None:
    """What the lines are evidently pieces of, if anything. Short, lower-case or unpunctuated lines are no evidence."""
    lines = [line.rstrip() for line in head.split("\n")[:1000]]
    filled = list(filter(None, lines))
    if len(filled) < _FEWEST_LINES:
        return None
    has_gaps = "" in lines[:-2]
    if _are_fields(filled, has_gaps) or sum(bool(_NO_TEXT.fullmatch(line)) for line in filled) >= 0.2 * len(filled):
        return "records"
    return "wrapped prose" if _are_wrapped(lines, filled, has_gaps) else None


def _are_fields(lines: list[str], has_gaps: bool) -> bool:
    """Fields come round in a fixed order. The speakers of a chat and the levels of a log do not."""
    names = [found[1] for line in lines if (found := _FIELD.match(line))]
    recurring = {name for name, count in Counter(names).items() if count > 1}
    names = [name for name in names if name in recurring]
    steps = Counter(step for step in pairwise(names) if step[0] != step[1])
    usual = {name: count for (name, _), count in reversed(steps.most_common())}
    is_ordered = sum(usual.values()) >= max(0.75 * steps.total(), 0.4 * len(names))
    return len(recurring) >= 3 - has_gaps and len(names) >= 0.3 * len(lines) and is_ordered


def _are_wrapped(lines: list[str], filled: list[str], has_gaps: bool) -> bool:
    """Many lines reach a common margin and go on in the next, while sentences end in the middle of lines."""
    margin = sorted(map(len, filled))[int(0.9 * len(filled))]
    going_on = [
        following.lstrip()
        for line, following in pairwise(lines)
        if following and 0.75 * margin <= len(line) <= 1.15 * margin and not _ENDS_SENTENCE.search(line)
    ]
    if sum("。" in line[:-2] for line in filled) >= 0.2 * len(filled):  # no capitals, so paragraphs must show
        has_paragraphs = has_gaps or any(line[0].isspace() for line in filled)
        return margin <= 60 and has_paragraphs and len(going_on) >= 0.4 * len(filled)
    n_stops = sum(any(map(str.isupper, _STOP_WITHIN.findall(line))) for line in filled)
    n_continued = sum(line[0].islower() for line in going_on)
    return margin <= 200 and n_continued >= 0.3 * len(filled) and n_stops >= 0.08 * len(filled)
