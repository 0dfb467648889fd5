import json
import random
import textwrap
from pathlib import Path

import pytest
from scipy import sparse

from textclust.corpus import Documents
from textclust.corpus.passages import split_passages
from textclust.errors import InputError

CORPORA = Path(__file__).parents[2] / "corpora"


def passages(text, unit):
    return split_passages(Documents([text]), unit).content


def bundled(language):
    return [json.loads(line)["text"] for line in (CORPORA / f"{language}.jsonl").read_bytes().splitlines()]


def test_ids_labels_and_columns_follow_the_document():
    documents = Documents(["One. Two.", "", "Three."], ["a", "b", "c"], ["x", None, "y"], {"day": ["1", "2", None]})
    assert split_passages(documents, "sentence") == Documents(
        ["One.", "Two.", "", "Three."],
        ["a#1", "a#2", "b#1", "c#1"],
        ["x", "x", None, "y"],
        {"day": ["1", "1", "2", None]},
    )
    assert split_passages(documents, "document") is documents


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee paid $3.50 at 5 p.m. on Jan. 4.|It was late!|Why?|Nobody knows.",
        "too expensive.|the app crashes.|support never answers",
        "The U.S. Senate met J. K. Rowan, e.g. on Monday.|She left the U.S.|The rest stayed.",
        '"Why?" she asked.|He said "go."|Then... nothing, see Fig. 3 or example.org.',
        "Acme Inc. makes nails, screws etc. and bolts.|I said no.|Version 2.4.1 is out.[3]|Get it.",
        "1. Lower the price.|Thanks",
        "价格太贵。|他说：“物流很慢！”|客服呢？|涨了3.5%",
        "目的 观察疗效.|方法 选择60例患者.|结果 有效",
    ],
)
def test_sentences(marked):
    expected = marked.split("|")
    assert passages((" " if marked.isascii() else "").join(expected), "sentence") == expected


@pytest.mark.parametrize("unit", ["paragraph", "sentence"])
def test_lines_that_are_points_stay_apart(unit):
    points = ["the delivery was late by more than two weeks", "nobody in support ever answered my messages", "price"]
    assert passages("\r\n".join(points), unit) == points
    assert passages("\n-----\n".join(points), unit) == points


def test_a_heading_joins_its_paragraph():
    first, second = bundled("english")[:2]
    assert passages(f"Football\n\n{first}\n{second}\n\nThe end", "paragraph") == [
        f"Football\n{first}",
        second,
        "The end",
    ]


@pytest.mark.parametrize("columns", [60, 72, 100])
@pytest.mark.parametrize(("gap", "indent"), [("\n\n", ""), ("\n", "    ")])
def test_wrapping_changes_no_passage(columns, gap, indent):
    texts = random.Random(columns).sample(bundled("english"), 30)
    wrapped = gap.join(textwrap.fill(text, columns, initial_indent=indent) for text in texts)
    assert passages(wrapped, "paragraph") == texts
    assert passages(wrapped, "sentence") == passages("\n".join(texts), "sentence")


def test_headings_around_full_lines_stay_apart():
    text = "the mill will make paper for the new daily and for two more, and the owner said that he hopes to start soon"
    lines = ["MILL OWNER SEES NEW VENTURES AS LIKELY NEXT YEAR", *textwrap.wrap(f"So {text}.", 57), "Outlook"]
    assert passages("\n".join(lines), "sentence") == [lines[0], f"So {text}.", "Outlook"]


def test_wrapped_chinese_is_joined_without_spaces():
    texts = [text for text in bundled("chinese") if not any(character.isascii() for character in text)][:30]
    wrapped = "\n".join(textwrap.fill(text, 35, initial_indent="\u3000\u3000") for text in texts)
    assert passages(wrapped, "paragraph") == texts


@pytest.mark.parametrize("unit", ["paragraph", "sentence"])
def test_no_letter_is_lost(unit):
    rng = random.Random(0)
    pieces = ["word", "Dr.", "中文", "。", ".", "!", " ", " ", "\n", "\n\n", "- ", "7", '"', "x" * 30]
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=80))
        assert [*filter(str.isalnum, "".join(passages(text, unit)))] == [*filter(str.isalnum, text)]


def test_refusals():
    with pytest.raises(InputError, match="Choose one of"):
        passages("text", "page")
    with pytest.raises(InputError, match="matrix"):
        split_passages(Documents(sparse.csr_array((1, 1))), "sentence")
