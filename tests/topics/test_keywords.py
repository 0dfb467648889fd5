import gzip
import json

import numpy as np
import pytest
from scipy import sparse

from textclust.features.analyzer import Analyzer
from textclust.features.tokenized import Tokenized
from textclust.topics.descriptions import describe_matrix, describe_texts
from textclust.topics.keywords import merge_keywords

OTHER = ["the soup needs salt", "bread and soup for lunch", "salt the bread"]


def keywords_of(*clusters):
    texts = [text for texts in clusters for text in texts]
    labels = np.repeat(np.arange(len(clusters)), [len(texts) for texts in clusters])
    tokenized = Tokenized.of(texts, Analyzer().adapted_to(texts))
    return [found.keywords for found in describe_texts(tokenized, labels, len(clusters), np.ones_like(labels))]


def test_words_keep_their_commonest_spelling_and_real_capitals():
    texts = ["Batteries power the NASA probe", "Batteries were sent to Paris by NASA", "a battery left Paris today"]
    assert set(keywords_of(texts, OTHER)[0][:3]) == {"batteries", "NASA", "Paris"}


def test_a_noun_among_small_words_keeps_its_capital():
    assert keywords_of(["there is a Papierstau", "it was the Papierstau"] * 3, OTHER)[0] == ["Papierstau"]


def test_a_letter_in_a_name_is_written_as_most_documents_have_it():
    texts = [
        f"on the OS {letter}, {word}" for letter, word in zip("xXXX", ("fonts", "mail", "keys", "disks"), strict=True)
    ]
    assert keywords_of(texts, OTHER)[0][0] == "OS X"


@pytest.mark.parametrize("courtesy", ["Hallo", "Bonjour", "Cordialement", "Saludos", "Grüße"])
def test_a_courtesy_is_no_keyword(courtesy):
    assert keywords_of([f"{courtesy}, router"] * 5, OTHER)[0] == ["router"]


@pytest.mark.parametrize("case", [str.title, str.upper])
def test_headline_capitals_are_dropped(case):
    texts = [case(text) for text in ("new rocket leaves earth", "huge rocket fails again", "why that rocket matters")]
    assert keywords_of(texts, OTHER)[0][0] == "rocket"


def test_a_set_phrase_replaces_both_its_words():
    texts = [f"the prime minister is {word}" for word in ("late", "ill", "abroad", "speaking")]
    found = keywords_of(texts, OTHER)[0]
    assert found[0] == "prime minister"
    assert not {"prime", "minister"} & set(found)


@pytest.mark.parametrize("texts", [["cats, dogs"] * 5, ["cats and dogs"] * 5, ["cats", "dogs"] * 5])
def test_no_phrase_crosses_punctuation_a_stop_word_or_documents(texts):
    assert sorted(keywords_of(texts, OTHER)[0]) == ["cats", "dogs"]


def test_chinese_keeps_its_script_and_takes_no_space():
    texts = [f"{start}總統選舉的{end}" for start, end in zip("這那該此", ("結果", "日期", "爭議", "新聞"), strict=True)]
    assert keywords_of(texts, OTHER)[0][0] == "總統選舉"


def test_one_character_words_survive_but_units_do_not():
    assert keywords_of([f"我的猫，{price}元" for price in range(20, 28)], OTHER)[0] == ["猫"]


def test_filler_loses_to_topic_words():
    space = [f"he said the orbit was {word}" for word in ("low", "high", "round", "stable")]
    food = [f"he said the soup was {word}" for word in ("hot", "cold", "thin", "salty")]
    for found, topic in zip(keywords_of(space, food), ("orbit", "soup"), strict=True):
        assert found[0] == topic
        assert "said" not in found


def test_debris_and_near_repeats_are_left_out():
    text = "5G, 1993, 20th, 1993Apr20, x9f3k, https://example.com/page, <b>Israel</b>, Israeli, &amp; bob@example.com"
    found = {word.lower() for word in keywords_of([text] * 4, OTHER)[0]}
    assert found in ({"5g", "israel"}, {"5g", "israeli"})


@pytest.mark.parametrize("code", ["404", "ERR-404", "v2.4.1", "H1N1", "0x80070005", "🔥"])
def test_a_code_or_emoji_that_a_cluster_shares_is_a_keyword(code):
    places = ["laptop", "phone", "kiosk", "tablet", "desktop", "server", "router", "printer", "scanner", "watch"]
    texts = [f"{first} error {code}, {second}" for first in places for second in places]
    assert any(code in word.split() for word in keywords_of(texts, [f"error, {text}" for text in OTHER] * 30)[0][:2])


def test_a_redaction_is_no_keyword():
    assert keywords_of(["XXXX XXXX, loan, XX"] * 9, OTHER)[0] == ["loan"]


def test_a_name_that_the_segmenter_cut_is_put_together():
    texts = [f"{start}，王楚钦{end}" for start in ("今天", "昨晚") for end in ("夺冠", "回应", "晋级")]
    assert keywords_of(texts, OTHER)[0][0] == "王楚钦"


def test_a_cluster_with_any_term_has_keywords():
    assert keywords_of(["soup"]) == [["soup"]]
    assert keywords_of(["soup"], ["soup"]) == [["soup"], ["soup"]]
    assert keywords_of(["20th"], ["!!!"], [], ["the " * 40_000 + "comets"]) == [["20th"], [], [], ["comets"]]
    assert keywords_of(["..."]) == [[]]


def test_unassigned_documents_are_ignored():
    tokenized = Tokenized.of(["comet", "soup", "noise noise"], Analyzer())
    described = describe_texts(tokenized, np.array([1, 0, -1]), 2, np.array([1, 1, 50]))
    assert [found.keywords for found in described] == [["soup"], ["comet"]]


@pytest.mark.parametrize("k", [2, 7, 300])
def test_matrix_keywords_find_planted_terms_and_leave_the_matrix_alone(k):
    random = np.random.default_rng(k)
    labels = random.permutation(np.arange(6 * k) % k)
    dense = np.hstack([2 * np.eye(k)[labels], random.integers(-1, 3, (6 * k, 20))]).astype(np.float32)
    counts, terms = sparse.csr_array(dense), [f"w{i}" for i in range(k + 20)]
    assert [found.keywords[0] for found in describe_matrix(counts, terms, labels, k)] == terms[:k]
    assert np.array_equal(counts.toarray(), dense)


def test_merged_keywords_favour_shared_words_and_large_clusters():
    lists = [["pitcher", "team", "player"], ["hockey", "team", "players"]]
    assert merge_keywords(lists, [100, 120]) == ["hockey", "team", "pitcher", "players"]
    assert merge_keywords(lists, [120, 100])[0] == "pitcher"
    assert merge_keywords([[], []], [1, 1]) == []


def test_news_topics_are_evident(public_corpora):
    with gzip.open(public_corpora / "bbc.jsonl.gz") as lines:
        rows = [json.loads(line) for line in lines]
    topics = ["business", "entertainment", "politics", "sport", "tech"]
    found = keywords_of(*([row["text"] for row in rows if row["label"] == topic] for topic in topics))
    for words, expected in zip(found, ["economy", "film", "Labour", "match", "software"], strict=True):
        assert len(words) == 10
        assert expected in words
        assert not {"said", "Mr", "year"} & set(words)
