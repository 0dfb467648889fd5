"""Documents cut into their paragraphs or sentences, each of which is then a document."""

import re
from dataclasses import replace

import numpy as np

from textclust.corpus.documents import Documents
from textclust.corpus.wrapping import ends_sentence, paragraphs, width
from textclust.errors import InputError

UNITS = ("document", "paragraph", "sentence")

# A heading alone has too few words to be placed, and says what the paragraph under it is about.
_WIDEST_HEADING = 60
_STOP = re.compile(
    r"""[。！？]+[”’」』）)"]*"""
    r"""|[.!?…]++["'”’)\]]*+(?:\[\d+\])*+(?=\s)"""
    r"""|[.!?](?<=[\u3400-\u9fff].)[.!?]*+(?=[\u3400-\u9fff])"""  # Chinese typed with ASCII marks
)
_LAST_WORD = re.compile(r"(?<![\w.'’])[\w.]+$")
_BEFORE_A_NAME = frozenset("mr mrs ms dr prof st mt sen rep gov gen col lt capt rev hon messrs vs v cf e.g i.e".split())  # noqa: SIM905
_BEFORE_A_NUMBER = frozenset(
    "no nos fig figs eq vol p pp ch sec art ref approx ca jan feb mar apr jun jul aug sep sept oct nov dec".split()  # noqa: SIM905
)
_MAY_END_A_SENTENCE = frozenset("etc al inc corp co ltd bros jr sr dept est min max mln resp".split())  # noqa: SIM905
# After "U.S." a capital usually goes on with the name, unless the word is one of these.
_OPENS_A_SENTENCE = re.compile(r"(?:The|This|That|These|There|It|He|She|We|They|I|But|However|In|A)\s")


def check_unit(unit: str) -> None:
    if unit not in UNITS:
        raise InputError(f"Unknown unit {unit!r}. Choose one of: {', '.join(UNITS)}.")


def split_passages(documents: Documents, unit: str) -> Documents:
    """The passages, with ids such as "DOC#1" and the label and columns of their document. A blank one keeps a row."""
    check_unit(unit)
    if unit == "document":
        return documents
    if not isinstance(documents.content, list):
        raise InputError(f"A matrix has no {unit}s. Leave the unit out.")
    split = _headed_paragraphs if unit == "paragraph" else _sentences
    passages = [split(text) or [""] for text in documents.content]
    owners = documents.ids or [str(row) for row in range(1, len(documents) + 1)]
    repeated = documents.take(np.repeat(np.arange(len(documents)), [len(own) for own in passages]))
    return replace(
        documents,
        content=[passage for own in passages for passage in own],
        ids=[f"{owner}#{n}" for owner, own in zip(owners, passages, strict=True) for n in range(1, len(own) + 1)],
        labels=repeated.labels,
        columns=repeated.columns,
    )


def _headed_paragraphs(text: str) -> list[str]:
    found: list[str] = []  # from the end, so that several headings in a row all join
    for paragraph in reversed(_with_words(paragraphs(text))):
        if found and _is_heading(paragraph, found[-1]):
            found[-1] = f"{paragraph}\n{found[-1]}"
        else:
            found.append(paragraph)
    return found[::-1]


def _is_heading(line: str, under: str) -> bool:
    """A short line without a stop, over at least twice as much prose. A list of short points is no row of headings."""
    is_prose = ends_sentence(under.replace(",", ".")) and width(under) >= max(_WIDEST_HEADING, 2 * width(line))
    return (
        width(line) <= _WIDEST_HEADING and not ends_sentence(line.rstrip(":：")) and is_prose and under.count("\n") < 2
    )


def _sentences(text: str) -> list[str]:
    found = []
    for paragraph in paragraphs(text):
        start = 0
        for stop in _STOP.finditer(paragraph):
            before = paragraph[max(start, stop.start() - 20) : stop.start()].lstrip()
            if _is_end(before, stop[0], paragraph[stop.end() : stop.end() + 20].lstrip()):
                found.append(paragraph[start : stop.end()].strip())
                start = stop.end()
        found.append(paragraph[start:].strip())
    return _with_words(found)


def _is_end(before: str, stop: str, after: str) -> bool:
    """A lower-case word after a full stop starts a sentence too: people type their answers that way."""
    if stop != ".":
        return stop[-1] in "!?。！？" or not after[:1].islower()  # as in: "Why?" she asked
    last = _LAST_WORD.search(before)
    word = last[0] if last else ""
    if word.lower() in _BEFORE_A_NAME or (word == before and word.isdigit()):  # the number of a list item
        return False
    if word.lower() in _BEFORE_A_NUMBER and after[:1].isdigit():
        return False
    if word.lower() in _MAY_END_A_SENTENCE:
        return after[:1].isupper()
    is_initials = re.fullmatch(r"[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]", word)
    return not is_initials or bool(_OPENS_A_SENTENCE.match(after))


def _with_words(passages: list[str]) -> list[str]:
    """Without rules and stray punctuation. Emoji stay."""
    return [passage for passage in passages if re.search(r"[^\W_]|[\u2600-\u27bf\U0001f000-\U0001faff]", passage)]
