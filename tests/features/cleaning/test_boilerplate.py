import random
from itertools import permutations

import pytest

from textclust import read_corpus

FOOTERS = [
    "Sent from my phone",
    "Best regards\nFacilities desk, Larch House\nIf you received this in error, tell us and delete all copies.",
    "Quillbird Mail keeps your inbox tidy. Try it free for thirty days!",
]
HAN_FOOTERS = [
    "来源：青柏日报",
    "未经书面授权，任何单位和个人不得转载。",
    "扫描二维码关注我们的公众号，获取更多精彩内容",
]
ERROR = "Error: the connection to the licence server was closed before a reply arrived"
FILLERS = [
    "Good morning.",
    "This started on Monday.",
    "A colleague sees it too.",
    "It is urgent.",
    "Restarting is useless.",
]


def person(rng):
    return " ".join("".join(rng.choices("bdgklmnprst", k=3)).title() + "ora" for _ in range(2))


def signed(texts, footers):
    return [f"{text}\n{footers[at % len(footers)]}" for at, text in enumerate(texts)]


@pytest.mark.parametrize(("language", "footers"), [("english", FOOTERS), ("chinese", HAN_FOOTERS)])
@pytest.mark.parametrize("count", [36, 100])
def test_footers_go_from_fitted_and_unseen_texts(bundled, fitted, uncleaned, language, footers, count):
    texts = bundled[language]
    fit = fitted(signed(texts[:count], footers))
    assert fit.terms == uncleaned(*texts[:count])
    assert fit.read(*signed(texts[count:], footers)) == uncleaned(*texts[count:])


def test_set_phrases_of_a_topic_stay_while_footers_go(tickets, fitted, uncleaned):
    texts, _ = tickets
    assert fitted(texts).terms == fitted(signed(texts, [*FOOTERS, ""])).terms == uncleaned(*texts)


def test_names_and_numbers_inside_a_signature_go_with_it(bundled, fitted, uncleaned):
    rng, texts = random.Random(0), bundled["english"]
    signature = "{}\nWith our very best wishes,\n{}\nLarch House support team, case {} is now on file with us."
    assert fitted([signature.format(text, person(rng), rng.randrange(999)) for text in texts]).terms == uncleaned(
        *texts
    )


@pytest.mark.parametrize(
    "frame",
    [
        "{site} Herald: {text}",
        "{text} | {site} Herald",
        "[12/03/2024, 14:22:05.120] {site} Berg: {text}",
        "### What {site} did wrong\n{text}\n### Steps to reproduce it\n### Anything else to tell {site}",
        "Home | {site} shop | Basket | Gift cards | Store finder | Sign in\n{text}\nAbout {site} | Careers | Privacy",
    ],
)
def test_other_frames(bundled, fitted, uncleaned, frame):
    texts, sites = bundled["english"], ["Larchwood", "Quillbird", "Marlowby"]
    assert fitted([frame.format(site=sites[at % 3], text=text) for at, text in enumerate(texts)]).terms == uncleaned(
        *texts
    )


def test_a_passage_that_comes_with_a_topic_stays(tickets, fitted, uncleaned):
    notice = "The display asks me to open the rear door and remove the sheet."
    texts = [f"{text} {notice}" if topic == "printer" else text for text, topic in zip(*tickets, strict=True)]
    assert fitted(texts).terms == uncleaned(*texts)


@pytest.mark.parametrize("shape", ["{before} {error}", "{error}\n{before}", '{before} It says "{error}". {after}'])
def test_a_shared_error_message_stays_whatever_is_written_around_it(fitted, uncleaned, shape):
    rng = random.Random(0)
    errors = [
        ERROR,
        "Upload failed because the chosen file exceeds the size limit",
        "Access denied for this shared folder",
    ]
    texts = {
        shape.format(before=" ".join(rng.sample(FILLERS, 3)), error=error, after=rng.choice(FILLERS)): error
        for error in errors * 40
    }
    for terms, error in zip(fitted(signed(texts, FOOTERS[1:])).terms, texts.values(), strict=True):
        assert set(uncleaned(error)[0]) <= set(terms)
        assert "quillbird" not in terms


def test_a_story_that_a_few_sites_reprint_stays(bundled, fitted, uncleaned):
    texts = bundled["english"]
    texts = [*texts[6:], *(f"{' '.join(other.split()[:9])}. {texts[0]}" for other in texts[1:6])]
    assert fitted(texts).terms == uncleaned(*texts)


def test_a_text_that_is_only_boilerplate_keeps_it(bundled, fitted, uncleaned):
    assert fitted(signed(bundled["english"], FOOTERS)).read(FOOTERS[2]) == uncleaned(FOOTERS[2])


def test_a_few_words_of_a_footer_stay_inside_a_sentence(bundled, fitted, uncleaned):
    text = (
        "The shop on the corner lets all new customers try it free for thirty minutes before they have to pay anything"
    )
    assert fitted(signed(bundled["english"], FOOTERS)).read(text) == uncleaned(text)


def test_variants_of_a_template_are_read_as_one_text(bundled, fitted, uncleaned):
    rng = random.Random(0)
    shapes = ["Thanks {}, your parcel {} is on its way to you.", "User {} logged in from terminal {}"]
    regulars = [person(rng) for _ in range(20)]
    texts = [shape.format(rng.choice(regulars), rng.randrange(10**5)) for shape in shapes * 60]
    fit = fitted([*texts, *bundled["english"]])
    unseen = fit.read(*(shape.format("Will Baker", 7) for shape in shapes))
    assert unseen == uncleaned(*(shape.format("", "") for shape in shapes))
    assert fit.terms[:120] == unseen * 60
    complaint = "Thanks, you say that your parcel is on its way to me, but the courier left nothing at my door."
    assert fit.read(complaint) == uncleaned(complaint)


def test_a_slot_with_few_values_is_the_topic(fitted):
    things = ["kettle", "ladder", "guitar"]
    texts = [f"Order {number}: the {things[number % 3]} arrived broken and I want it replaced" for number in range(90)]
    assert all(
        uncut in terms for uncut, terms in zip(["kettl", "ladder", "guitar"] * 30, fitted(texts).terms, strict=True)
    )


def test_an_advertisement_goes_from_the_middle_of_texts(bundled, fitted, uncleaned):
    texts = bundled["english"]
    assert fitted([text.replace(". ", f". {FOOTERS[2]} ", 1) for text in texts[:60]] + texts[60:]).terms == uncleaned(
        *texts
    )


@pytest.mark.parametrize("shape", ["{thing} gives us trouble. {rest}", "{rest} We have trouble with the {thing}"])
def test_a_subject_stays_though_nothing_else_tells_the_topic(fitted, uncleaned, shape):
    things = ["Coffee machine", "Front door", "Desk lamp"]
    texts = [shape.format(thing=thing, rest=" ".join(rest)) for thing in things for rest in permutations(FILLERS, 2)]
    for terms, text in zip(fitted(texts).terms, texts, strict=True):
        assert set(uncleaned(next(thing for thing in things if thing in text))[0]) <= set(terms)


@pytest.mark.parametrize("seed", range(4))
def test_usual_openings_of_questions_stay(public_corpora, fitted, uncleaned, seed):
    corpus = read_corpus(public_corpora / "stackoverflow.jsonl.gz")
    topics = {"sharepoint", "wordpress", "excel", "osx", "visual-studio"}
    texts = [text for text, label in zip(corpus.texts, corpus.labels, strict=True) if label in topics]
    random.Random(seed).shuffle(texts)
    assert fitted(texts[:600]).terms == uncleaned(*texts[:600])


def test_a_name_goes_with_a_byline_that_is_no_longer(bundled, fitted, uncleaned):
    rng, texts = random.Random(0), bundled["english"]
    assert fitted([f"{person(rng)}, Quillbird Gazette:\n{text}" for text in texts]).terms == uncleaned(*texts)
