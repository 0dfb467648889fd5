import re

import rjieba

from textclust.features.analyzer import Analyzer


def test_both_builds_of_jieba_agree(bundled):
    texts = bundled["chinese"]
    rust, python = Analyzer("rjieba").split(texts), Analyzer("jieba").split(texts)
    assert [rust.of_text(i) for i in range(len(texts))] == [python.of_text(i) for i in range(len(texts))]


def test_words_are_those_of_the_segmenter_on_each_run(bundled):
    texts = [text for text in bundled["chinese"] if "著" not in text]
    words = Analyzer().split(texts)
    found = [word for i in range(len(texts)) for word in words.of_text(i) if re.match("[一-鿿]", word)]
    assert found == [word for text in texts for run in re.findall("[一-鿿]+", text) for word in rjieba.cut(run)]


def test_a_long_run_is_read_the_same_wherever_it_stands():
    run, analyzer = "经济发展国际贸易人工智能" * 300, Analyzer()
    alone = analyzer.split([run]).of_text(0)
    assert "".join(alone) == run
    assert analyzer.split(["小猫咪", run]).of_text(1) == alone


def test_segmented_text_keeps_its_words(bundled, terms_of, tokenizer):
    sample = [" ".join(rjieba.cut(text)) for text in bundled["chinese"]]
    assert terms_of("内卷 新质生产力 研究", tokenizer, sample=sample) == ["内卷", "新质生产力", "研究"]
    assert terms_of("内卷", tokenizer, sample=sample) == ["内卷"]
    assert terms_of("经济发展国际贸易", tokenizer, sample=sample) == ["经济", "发展", "国际贸易"]


def test_spaces_for_punctuation_or_after_each_character_mark_no_words(bundled):
    texts = bundled["chinese"]
    for sample in (texts, [re.sub(r"\W", " ", text) for text in texts], [" ".join(text) for text in texts], ["很好"]):
        assert not Analyzer().adapted_to(sample).lessons.segmented
