"""Telling a file of one document a line from one whose lines are only pieces of documents."""

import re
from collections import Counter
from itertools import groupby, pairwise

from textclust.corpus.names import ABSTRACT, TEXT, usual_columns

_FEWEST_LINES = 6
_WIDEST_MARGIN = 200
_FIELD = re.compile(r'\s*(%\w |[A-Z][A-Z\d] |[A-Z][A-Z\d ]{3}- |<\w+[ >]|\w+\s*=|"?\w[\w /-]{0,24}"?[:：](?!//|\d))')
_NO_TEXT = re.compile(r"\s*(</?[A-Za-z][^<>]*>|[\[\]{}],?|[\d:.,]+ --> [\d:.,]+.*)\s*")  # tag, bracket, subtitle time
_OPENS_RECORDS = re.compile(r"\[Script Info\]|CREATE TABLE .*\(|@(?i:relation) \S+")  # subtitles, SQL dumps, ARFF
_CLOCK = re.compile(r"\d:\d\d")
_LONGEST_CAPTION = 80
_STOP_WITHIN = re.compile(r"[^\W\d]{2}[.!?][\"”]? +[\"“]?(\w)")
_ENDS_SENTENCE = re.compile(r"[.!?…。！？][\"'”’)）]?$")


def fragment_kind(head: str) -> str | None:
    """What the lines are evidently pieces of, if anything. Short, lower-case or unpunctuated lines are no evidence."""
    lines = [line.rstrip() for line in head.split("\n")[:1000]]
    filled = list(filter(None, lines))
    if len(filled) < _FEWEST_LINES:
        return None
    has_gaps = "" in lines[:-2]
    n_without_text = sum(bool(_NO_TEXT.fullmatch(line)) for line in filled)
    is_markup = filled[0].startswith("<") and (n_without_text > 1 or _NO_TEXT.fullmatch(filled[0]))
    if is_markup or n_without_text >= 0.2 * len(filled) or any(map(_OPENS_RECORDS.fullmatch, filled[:50])):
        return "records"
    if _are_fields(filled, has_gaps) or _have_captions(filled):
        return "records"
    return "wrapped prose" if _are_wrapped(lines, filled, has_gaps) else None


def _are_fields(lines: list[str], has_gaps: bool) -> bool:
    """Some fields come equally often and in a fixed order. The speakers of a chat and the levels of a log do not."""
    names = [found[1] for line in lines if (found := _FIELD.match(line))]
    n_texts = sum(map(names.count, usual_columns(names, (*TEXT, *ABSTRACT))))
    if max(3, 0.2 * len(lines)) <= n_texts <= 0.5 * len(lines):  # one line of each record is marked as its text
        return True
    runs = [name for name, _ in groupby(names)]  # a record may have several authors
    counts = Counter(runs)
    peers = ({name for name in counts if 0.8 * most <= counts[name] <= most} for most in set(counts.values()) - {1})
    fields = max(peers, key=len, default=set())
    steps = Counter(pairwise(name for name in runs if name in fields))
    usual = {name: count for (name, following), count in reversed(steps.most_common()) if name != following}
    is_ordered = sum(usual.values()) >= 0.85 * steps.total()
    is_common = len(names) >= 0.3 * sum(not line[0].isspace() for line in lines)
    return is_ordered and is_common and len(fields) >= (2 if has_gaps and len(counts) == 2 else 3)


def _have_captions(lines: list[str]) -> bool:
    """Lines with only a time and a speaker stand between the texts, as in chats and transcripts."""
    places = [at for at, line in enumerate(lines) if len(line) <= _LONGEST_CAPTION and _CLOCK.search(line)]
    speakers = {re.sub(r"\d", "", lines[at]) for at in places}
    n_adjacent = sum(after - at == 1 for at, after in pairwise(places))
    return len(places) >= max(0.2 * len(lines), 2 * len(speakers), 5 * n_adjacent, 5)


def _are_wrapped(lines: list[str], filled: list[str], has_gaps: bool) -> bool:
    """Many lines reach a common margin and go on in the next, while sentences end within lines or at gaps."""
    margin = sorted(map(len, filled))[int(0.9 * len(filled))]
    if margin > _WIDEST_MARGIN:
        return False
    going_on = [
        following.lstrip()
        for line, following in pairwise(lines)
        if following and 0.75 * margin <= len(line) <= 1.15 * margin and not _ENDS_SENTENCE.search(line)
    ]
    if sum("。" in line for line in filled) >= 0.15 * len(filled):  # no capitals, so paragraphs must show
        has_paragraphs = has_gaps or any(line[0].isspace() for line in filled)
        return margin <= 60 and has_paragraphs and len(going_on) >= 0.3 * len(filled)
    n_stops = sum(any(map(str.isupper, _STOP_WITHIN.findall(line))) for line in filled)
    n_stops += sum(not following and bool(_ENDS_SENTENCE.search(line)) for line, following in pairwise(lines))
    n_continued = sum(line[0].islower() for line in going_on)
    return n_continued >= 0.3 * len(filled) and n_stops >= 0.08 * len(filled)
