import gzip
import json

import pytest
import Stemmer

from textclust.features import stop_words
from textclust.features.analyzer import Analyzer

# Model-written.
TEXTS = {
    "english": [
        "The war was over, and the man went back to his houses.",
        "We have not seen the bill for this month, but it should be there.",
        "They were told that the war would end if he agreed.",
    ],
    "german": [
        "Die Häuser sind alt, aber wir wollen sie nicht verkaufen.",
        "Ich habe die Rechnung für diesen Monat noch nicht bekommen.",
        "Das Haus war zu klein und wurde von einem Nachbarn gekauft.",
    ],
    "french": [
        "Les maisons sont vieilles, mais nous ne voulons pas les vendre.",
        "Je n'ai pas encore reçu la facture de ce mois.",
        "La maison était trop petite et elle a été vendue à un voisin.",
    ],
    "spanish": [
        "Las casas son viejas, pero no queremos venderlas.",
        "Todavía no he recibido la factura de este mes.",
        "La casa era muy pequeña y fue vendida a un vecino con su jardín.",
    ],
    "portuguese": [
        "As casas são velhas, mas não queremos vendê-las.",
        "Ainda não recebi a fatura deste mês.",
        "A casa era muito pequena e foi vendida a um vizinho com o seu jardim.",
    ],
    "swedish": ["Husen är gamla, men vi vill inte sälja dem.", "Jag har inte fått någon faktura för den här månaden."],
    "finnish": ["Talot ovat vanhoja, mutta emme myy niitä.", "En ole vielä saanut laskua, joka oli myöhässä."],
    "russian": ["Дома старые, но мы не хотим их продавать.", "Я ещё не получил счёт за этот месяц."],
    "ukrainian": ["Будинки старі, але ми не хочемо їх продавати.", "Я ще не отримав рахунок за цей місяць."],
    "greek": ["Τα σπίτια είναι παλιά, αλλά δεν θέλουμε να τα πουλήσουμε.", "Δεν έχω λάβει ακόμα τον λογαριασμό."],
    "chinese": ["房子很旧，但是我们不想卖。"],
    "japanese": ["家は古いですが、売りたくありません。"],
}


@pytest.mark.parametrize("language", TEXTS)
def test_a_few_sentences_name_their_language(language):
    analyzer = Analyzer().adapted_to(TEXTS[language])
    assert analyzer.languages == language
    assert any(language.title() in notice for notice in analyzer.notices) == (language not in ("english", "chinese"))


def test_the_bundled_corpora(bundled):
    assert {name: Analyzer().adapted_to(texts).languages for name, texts in bundled.items()} == {
        name: name for name in bundled
    }


@pytest.mark.parametrize("name", ["tweet", "stackoverflow", "uci-news"])
def test_short_english_texts_are_english(public_corpora, name):
    with gzip.open(public_corpora / f"{name}.jsonl.gz") as lines:
        assert Analyzer().adapted_to([json.loads(line)["text"] for line in lines]).languages == "english"


@pytest.mark.parametrize("sample", [[], [""], ["123"], ["men dog tag", "die cast van", "de la Cruz"] * 50])
def test_without_evidence_the_language_is_english(sample):
    assert Analyzer().adapted_to(sample).languages == "english"


def test_a_stray_text_does_not_add_its_language(bundled):
    assert Analyzer().adapted_to([TEXTS["german"][0], *bundled["english"]]).languages == "english"


def test_every_snowball_language_has_a_list():
    assert {stop_words.usual_name(name) for name in Stemmer.algorithms()} <= set(stop_words.by_language())


@pytest.mark.parametrize("language", ["auto", "german", "DE"])
def test_found_or_given_a_language_is_stopped_and_stemmed(terms_of, tokenizer, language):
    terms = terms_of("Die Häuser und das Haus für ein Jahr", tokenizer, language, sample=TEXTS["german"])
    assert terms == ["haus", "haus", "jahr"]


def test_a_given_language_is_not_overruled(terms_of):
    assert terms_of("die Häuser", language="none", sample=TEXTS["german"]) == ["die", "häuser"]


def test_elided_words_are_dropped(terms_of):
    assert terms_of("jusqu'à l'école, lorsqu'il n'y a qu'un aujourd'hui", language="french") == ["écol"]


def test_english_words_in_another_script_are_read_as_english(terms_of):
    assert terms_of("книги и the books", sample=TEXTS["russian"]) == ["книг", "book"]


def test_in_a_mixed_corpus_each_word_goes_to_its_own_language(terms_of):
    sample = [*TEXTS["english"], *TEXTS["german"], *TEXTS["russian"]]
    assert set(Analyzer().adapted_to(sample).languages.split(", ")) == {"english", "german", "russian"}
    expected = ["haus", "hous", "agre", "книг", "war"]
    assert terms_of("die Häuser the houses agreed и книги war", sample=sample) == expected
