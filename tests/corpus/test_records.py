import json

import pytest

from textclust.corpus import read_corpus
from textclust.errors import InputError

RECORDS = [{"id": "a", "text": "one"}, {"id": "b", "text": "two"}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps({"count": 2, "result": {"items": RECORDS}}, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        '{"id": ["a", "b"], "text": ["one", "two"]}',
        '{"id": {"0": "a", "1": "b"}, "text": {"0": "one", "1": "two"}}',
        '{"columns": ["id", "text"], "index": [0, 1], "data": [["a", "one"], ["b", "two"]]}',
        '{"a": {"text": "one"}, "b": {"text": "two"}}',
        '{"a": "one", "b": "two"}',
        '{"id": "a", "text": "one"}\r\n\r\n\ufeff{"ID": "b", "Text": "two"}',
    ],
)
def test_shapes_of_json(save, rows_of, text):
    assert rows_of(save("a.json", text)) == [["a", "one", None], ["b", "two", None]]


@pytest.mark.parametrize("number", ["1e5", "1.50", "123456789012345678901234567890", "-7"])
def test_numbers_stay_as_typed(save, rows_of, number):
    assert rows_of(save("a.jsonl", f'{{"id": {number}, "text": "x", "label": 1}}\n' * 2)) == [[number, "x", "1"]] * 2


def test_missing_and_odd_texts_keep_their_rows(save):
    lines = ['{"text": "half \\ud83d"}', '{"text": null}', '{"text": NaN}', "{}", '{"text": ["a", "b"]}', '"bare"']
    assert read_corpus(save("a.jsonl", "\n".join(lines))).texts == ["half \ufffd", "", "", "", "a b", "bare"]


@pytest.mark.usefixtures("small_blocks")
def test_nested_field_that_first_appears_late(save):
    path = save("a.jsonl", '{"text": "x"}\n' * 99 + '{"text": "y", "meta": {"desk": "z"}}\n')
    assert read_corpus(path, label_field="meta.desk").labels == [None] * 99 + ["z"]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("bad", ['{"text": "cut', "[1, 2]", '{"text": "a"} x', "[" * 5000])
def test_broken_line_is_named(save, bad):
    with pytest.raises(InputError, match=r"a\.jsonl, line 101:"):
        read_corpus(save("a.jsonl", '{"text": "x"}\n\n' * 50 + bad + '\n{"text": "x"}\n'))


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(("end", "line"), [("", 51), ('{"text": ', 52)])
def test_array_that_is_cut_short(save, end, line):
    with pytest.raises(InputError, match=rf"a\.json, line {line}:"):
        read_corpus(save("a.json", "[\n" + '{"text": "x"},\n' * 50 + end))


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("n_first", [1, 99])
def test_a_text_that_moves_to_another_key_is_read_and_counted(save, n_first):
    corpus = read_corpus(save("a.jsonl", '{"text": "x"}\n' * n_first + '{"body": "y"}\n' * 3))
    assert corpus.texts == ["x"] * n_first + ["y"] * 3
    assert corpus.notices[-1].endswith("rows with 'body' read as 'text': 3")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(("start", "between", "end"), [("[", ",", ",\n]"), ("", "\n", "")])
@pytest.mark.parametrize("indent", [None, 1])
def test_long_runs_of_records_with_awkward_strings(save, start, between, end, indent):
    texts = [f'{n} "}}],[{{ \\ NaN' + "\\" * (n % 3) for n in range(30)]
    records = (json.dumps({"text": text, "more": [{"a": float("nan")}]}, indent=indent) for text in texts)
    assert read_corpus(save("a.json", start + between.join(records) + end)).texts == texts


def test_formatted_runs_of_a_message_are_its_text(save):
    path = save("a.json", '{"messages": [{"text": ["See", {"type": "bold", "text": "this"}]}, {"text": "No"}]}')
    assert read_corpus(path).texts == ["See this", "No"]


def test_of_several_lists_the_only_one_with_texts_is_read(save):
    corpus = read_corpus(save("a.json", '{"participants": [{"name": "Ann"}], "messages": [{"content": "late"}]}'))
    assert corpus.texts == ["late"]
    assert corpus.notices[-1].endswith("records under 'participants' skipped: 1")


def test_usual_names_hold_inside_a_wrapper(save):
    posts = [
        {"title": f"Box {n}", "selftext": f"It came late {n}", "html": f"<p>It came late {n}</p>"} for n in range(4)
    ]
    path = save("a.json", json.dumps([{"kind": "t3", "data": post} for post in posts]))
    assert read_corpus(path).texts == [f"{post['title']}\n{post['selftext']}" for post in posts]
