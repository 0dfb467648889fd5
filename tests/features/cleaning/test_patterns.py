import random

import pytest

from textclust.features.cleaning.non_answers import are_non_answers
from textclust.features.cleaning.patterns import Pieces

OWN = "The kettle leaks around its handle."
OLD = "Your invoice for the ladder is overdue."
HEADERS = "From: Help Desk <desk@example.com>\nSent: Monday 4 March\nTo: Accounts\n"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"{OWN}\n\nOn Monday, Help Desk <desk@example.com> wrote:\n> {OLD}\n>\n> > Older still", OWN),
        (f"{OWN}\n\nOn Monday, 4 March, Help Desk <\ndesk@example.com> wrote:\n\n> {OLD}\n", OWN),
        (f"{OWN}\n\nOn Monday, Help Desk wrote:\n> {OLD}".replace("\n", "\r\n"), OWN),
        (f"{OWN}\n-----Original Message-----\n{HEADERS}Subject: Invoice\n\n{OLD}", OWN),
        (f"{OWN}\n\n{HEADERS}Subject: Invoice\n\n{OLD}", OWN),
        (f"> {OLD}\n\n{OWN}", OWN),
        (f"{OWN}\nSent from my Galaxy", OWN),
        (f"{OWN}\n\nCheers,\nTom\n\n> {OLD}\n____\nkitchen mailing list", OWN),
        (f"Dear Ms Berg,\n{OWN}\n\nKind regards,\nTom Price\nLarch House", OWN),
        (f"Sehr geehrte Damen und Herren,\n{OWN}\n\nMit freundlichen Grüßen\nEinkauf", OWN),
        (f"Bonjour,\n{OWN}\n\nCordialement,\nService clients", OWN),
        (f"Kitchen\n\nHi there! {OWN}\n-- \nTom Price", f"Kitchen {OWN}"),
        (f"{HEADERS}Subject: Kitchen\n\n{OWN}", f"Kitchen {OWN}"),
        ("水壶的把手附近一直漏水。\n\n在 3月4日，客服 写道：\n> 您的发票已经逾期。", "水壶的把手附近一直漏水。"),
        ("The ket-\ntle leaks around its han-\r\n  dle.", OWN),
        (f"{OWN} [image: logo.png] _x000D_", OWN),
        (f"{OWN} © 2019 Larch Press. All rights reserved.", OWN),
        # What is passed on, or answered with next to nothing, is the message.
        (
            f"FYI, please handle today\n---------- Forwarded message ---------\n{HEADERS}\n{OLD}",
            f"FYI please handle today {OLD}",
        ),
        (f"Forwarding this customer mail today\n\n> {OLD}", f"Forwarding this customer mail today {OLD}"),
        (f"Please handle today\n\n{HEADERS}Subject: FW: Ladder\n\n{OLD}", f"Please handle today FW Ladder {OLD}"),
        (f"Any news?\n\nOn Monday, Help Desk wrote:\n> {OLD}", f"Any news? {OLD}"),
        (f"> {OLD}", OLD),
    ],
)
def test_what_is_left_of_a_mail(fitted, uncleaned, text, kept):
    assert fitted([text]).terms == uncleaned(kept)


@pytest.mark.parametrize(
    "text",
    [
        "From: Lisbon\nTo: Porto\nThe train was late again",
        "Sorting a list fails in the shell:\n>>> sorted(rows, key=price)",
        "The reading was far too high:\n>50 degrees on both sensors",
        "Hi speed cables, hello world programs",
        "The Anglo-\nSaxon chronicle",
    ],
)
def test_what_only_looks_like_mail_stays(fitted, uncleaned, text):
    assert fitted([text]).terms == uncleaned(text)


def test_a_quote_stays_where_the_answers_below_take_it_up(bundled, fitted, uncleaned):
    texts = bundled["english"]
    related = [f"> {text}\n{' '.join(text.split()[5:25])}" for text in texts]
    assert fitted(related).terms == uncleaned(*related)
    shuffled = random.Random(0).sample(texts, len(texts))
    assert fitted([f"> {quote}\n{text}" for quote, text in zip(shuffled, texts, strict=True)]).terms == uncleaned(
        *texts
    )


def test_handles_go_even_if_unseen(tickets, fitted, uncleaned):
    texts, _ = tickets
    fit = fitted([f"@{['LarchAir', 'quill_help', 'Marlowby'][at % 3]} {text}" for at, text in enumerate(texts)])
    assert fit.terms == uncleaned(*texts)
    assert fit.read(f"RT @stranger: {OWN} @other", "回复@小明:水壶漏水") == uncleaned(OWN, "水壶漏水")
    code = "Rollback is skipped:\n@Transactional\npublic void save() {\n}"
    assert fit.read(code, "@LarchAir") == uncleaned(code, "@LarchAir")


@pytest.mark.parametrize("shape", ["@{} {}", "{} Is @{} to blame?"])
def test_annotations_stay(tickets, fitted, uncleaned, shape):
    names = {"printer": "Transactional", "salary": "Autowired", "parking": "Scheduled"}
    pairs = [(names[topic], text)[:: 1 if shape[0] == "@" else -1] for text, topic in zip(*tickets, strict=True)]
    for terms, pair in zip(fitted([shape.format(*pair) for pair in pairs]).terms, pairs, strict=True):
        assert set(uncleaned(" ".join(pair))[0]) <= set(terms)


def test_pieces_make_up_the_text():
    rng = random.Random(0)
    parts = ["\n", "\n> ", "@ann ", "RT ", HEADERS, " wrote:", "[deleted]", "word", "©", "Subject: ", "\r\n", "回复"]
    texts = ["".join(rng.choices(parts, k=rng.randrange(12))) for _ in range(500)]
    pieces = Pieces.of(texts)
    assert ["".join(pieces.texts[a:b]) for a, b in zip(pieces.firsts, pieces.firsts[1:], strict=False)] == texts


def test_a_non_answer_is_the_whole_text():
    non_answers = ["N/A", " n.a. ", "Same as above", "[deleted]", "[No abstract available]", "I don’t know.", "无"]
    non_answers += [
        "（空）",
        "(跳过)",
        "暂时没有建议",
        "Nothing to add, thanks!",
        "ＮＯＮＥ",
        "no\ncomments",
        "Prefer not to say",
    ]
    answers = ["No parking", "None of the printers work", "Not sure why I was charged", "Deleted my photos", "无线网络"]
    answers += [
        "没有热水",
        "Good",
        "",
        "...",
        "Same as above, and the lift is broken",
        "More",
        "👍",
        "More feedback",
        "404",
    ]
    assert are_non_answers(non_answers + answers).tolist() == [True] * len(non_answers) + [False] * len(answers)
