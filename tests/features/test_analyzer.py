import unicodedata

import pytest

from textclust.errors import InputError
from textclust.features.analyzer import Analyzer


@pytest.mark.parametrize(
    "text", ["", " \t\r\n\u3000", "?!… —。、", "12 3.5 1,000 ２０２４", "the of and", "© ™ → ★", "\0\ufeff"]
)
def test_text_without_content_has_no_terms(terms_of, tokenizer, text):
    assert terms_of(text, tokenizer) == []


@pytest.mark.parametrize(
    ("traditional", "simplified"),
    [
        ("經濟發展與國際貿易", "经济发展与国际贸易"),
        ("醫院裡的醫生說頭髮", "医院里的医生说头发"),
        ("臺灣颱風", "台湾台风"),
        ("隨著時間，他看著窗外，接著說", "随着时间，他看着窗外，接着说"),
    ],
)
def test_both_chinese_scripts_give_the_same_terms(terms_of, tokenizer, traditional, simplified):
    assert terms_of(traditional, tokenizer) == terms_of(simplified, tokenizer) != []


@pytest.mark.parametrize("word", ["著名", "著作", "显著", "顯著", "著作权"])
def test_folding_does_not_cut_words_apart(word):
    assert Analyzer().split([word]).of_text(0) == [word]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("猫，税。貓", ["猫", "税", "猫"]),
        ("苹果发布iPhone 15 Pro and new chips", ["苹果", "发布", "iphon", "pro", "new", "chip"]),
        ("ＡＩ芯片 AI", ["ai", "芯片", "ai"]),
        ("C++, C# and 5G.", ["c++", "c#", "5g"]),
        ("学习C++和Ｃ＃，５Ｇ网络", ["学习", "c++", "c#", "5g", "网络"]),
        ("system computer fire", ["system", "comput", "fire"]),
        ("don't can't won’t I'm we've they'll it's DON'T shouldn't've cannot", []),
        ("the dog's bone, the dogs’ bones, the dog’s", ["dog", "bone", "dog", "bone", "dog"]),
        ("'quoted' \"words\"", ["quot", "word"]),
        ("soft\u00adware \ufeffﬁre", ["softwar", "fire"]),
        ("plan b #launch", ["plan", "launch"]),
        ("cat\0dog", ["cat", "dog"]),
    ],
)
def test_terms(terms_of, tokenizer, text, expected):
    assert terms_of(text, tokenizer) == expected


@pytest.mark.parametrize(
    "noise",
    [
        "https://example.com/path?query=word&other=1#part",
        "HTTP://EXAMPLE.COM",
        "www.example.org/page",
        "first.last+tag@mail.example.com",
        '<a href="page.html" class="link">',
        "</div><br/><BR><h1>",
        '<o:p></o:p><my-widget id="main"></my-widget>',
        '<input disabled type="text">',
        '<!DOCTYPE html><?xml version="1.0"?>',
        "<!-- hidden note -->",
        "<script>var hidden = 1;</script><style>p {color: red}</style>",
        "&amp; &nbsp; &#8212; &#x2014; &quot;",
        "&amp;nbsp; &amp;quot;",
        "&lt;br&gt;",
        "2024 3.14 1,000 50% 12:30",
        "½",
    ],
)
def test_markup_addresses_and_numbers_are_no_terms(terms_of, tokenizer, noise):
    assert terms_of(f"cat {noise} dog", tokenizer) == ["cat", "dog"]


def test_text_around_markup_is_kept(terms_of, tokenizer):
    assert terms_of("访问https://example.com/a新闻", tokenizer) == ["访问", "新闻"]
    assert terms_of("cost < profit and loss > tax", tokenizer) == ["cost", "profit", "loss", "tax"]
    assert terms_of("caf&eacute;", tokenizer) == ["café"]
    assert terms_of("awww.cats purr", tokenizer) == ["awww", "cat", "purr"]


@pytest.mark.parametrize("text", ["cat \ud83d dog", "cat \ud83d dog."])
def test_half_an_emoji_is_punctuation(terms_of, tokenizer, text):
    assert terms_of(text, tokenizer) == ["cat", "dog"]


@pytest.mark.parametrize("text", ["हिन्दी भाषा विज्ञान", "தமிழ் மொழி", "한국어 문장 물", "مَدْرَسَة كتاب", "tiếng việt"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words_are_not_cut_at_marks(terms_of, tokenizer, text, form):
    assert terms_of(unicodedata.normalize(form, text), tokenizer) == unicodedata.normalize("NFKC", text).split()


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("ฉันชอบกินข้าวผัดที่ร้านนี้", "ข้าวผัด"),
        ("私は東京でコンピューターを買いました", "コンピューター"),
        ("きょうはさくらがきれい", "さくら"),
    ],
)
def test_a_sentence_without_spaces_shares_terms_with_its_words(terms_of, tokenizer, sentence, word):
    terms = terms_of(sentence, tokenizer)
    assert len(terms) > 2
    assert set(terms) & set(terms_of(word, tokenizer))
    assert not any(unicodedata.category(term[0]).startswith("M") for term in terms)


def test_half_width_katakana_is_katakana(terms_of, tokenizer):
    assert terms_of("ﾃﾞｰﾀﾍﾞｰｽ", tokenizer) == terms_of("データベース", tokenizer) == ["データベース"]


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("english", "connected connection Connecting"),
        ("german", "Häuser Haus HAUSES"),
        ("german", "Straße STRASSE Straßen"),
        ("French", "l'école écoles d’école"),
        ("spanish", "gato gatos gatas"),
        ("russian", "книга книги КНИГАМИ"),
        ("italian", "dell'albero albero alberi"),
    ],
)
def test_forms_of_a_word_share_a_term(terms_of, tokenizer, language, forms):
    first, *others = terms_of(forms, tokenizer, language)
    assert others == [first, first]


def test_greek_final_sigma_is_stemmed(terms_of):
    assert len(set(terms_of("δρόμος δρόμοι ΔΡΟΜΟΣ δρόμους", language="greek"))) == 1


def test_english_function_words_are_content_in_other_languages(terms_of, tokenizer):
    assert terms_of("but an", tokenizer, "french") == ["but", "an"]


def test_no_stemming(terms_of, tokenizer):
    assert terms_of("Running dogs", tokenizer, "none") == ["running", "dogs"]


@pytest.mark.parametrize("language", ["klingon", "中文", ""])
def test_unknown_language_lists_the_choices(tokenizer, language):
    with pytest.raises(InputError, match="german"):
        Analyzer(tokenizer, language)


def test_unknown_tokenizer_lists_the_choices():
    with pytest.raises(InputError, match=r"spacy.*rjieba"):
        Analyzer("spacy")


@pytest.mark.parametrize("tokenizer", ["rjieba", "jieba", "nltk", str.split])
def test_stop_words_are_normalised_as_text_is(terms_of, tokenizer):
    stop_words = ("ＡＩ", "Chips", "經濟", " C++ ", "", "!")
    assert terms_of("ai CHIPS 经济 c++ cat", tokenizer, stop_words=stop_words) == ["cat"]


def test_a_stop_word_stops_its_other_forms(terms_of, tokenizer):
    assert terms_of("runs running cat", tokenizer, stop_words=("Run",)) == ["cat"]


def test_a_stop_phrase_stops_only_the_phrase(terms_of, tokenizer):
    assert terms_of("New York, new cat, e-mail", tokenizer, stop_words=("new york", "E-Mail")) == ["new", "cat"]


def test_a_function_decides_the_words(terms_of):
    assert terms_of("New York|ＡＩ|貓|42|dogs||a\nb", lambda text: iter(text.split("|"))) == [
        *("new york", "ai", "猫", "42", "dogs", "a b")
    ]


@pytest.mark.parametrize("function", [str.lower, len, lambda text: None, lambda text: [1], lambda text: [b"cat"]])
def test_a_function_must_return_words(terms_of, function):
    with pytest.raises(InputError, match="list of strings"):
        terms_of("cat dog", function)


@pytest.mark.parametrize("unit", ["a", "猫", "龘", "ก", "\u0301", "a'", "<a ", "a@", "&", "<script>" + " " * 40])
@pytest.mark.parametrize("tokenizer", ["rjieba", "nltk"])
def test_long_repeats_leave_their_neighbours_alone(terms_of, tokenizer, unit):
    terms = terms_of(f"cat {unit * (100_000 // len(unit))} dog", tokenizer)
    assert (terms[0], terms[-1]) == ("cat", "dog")
    assert max(map(len, terms)) < 100


def test_long_repeats_with_jieba(terms_of):
    assert "".join(terms_of("猫" * 20_000, "jieba")) == "猫" * 20_000


def test_a_ten_megabyte_line(terms_of):
    assert terms_of("elephant crocodil " * 560_000) == ["eleph", "crocodil"] * 560_000


def test_contractions_typed_without_an_apostrophe(terms_of, tokenizer):
    assert terms_of("I dont know, it DOESNT print, Im ill", tokenizer) == terms_of(
        "I don't know, it DOESN'T print, I'm ill", tokenizer
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pizza🍕🍟好吃😋", ["pizza", "🍕", "🍟", "好吃", "😋"]),
        ("👍🏽 👍 ❤️ ❤", ["👍", "👍", "❤", "❤"]),
        ("🇩🇪🇫🇷", ["🇩🇪", "🇫🇷"]),
        ("👩🏽\u200d🚀👩", ["👩\u200d🚀", "👩"]),
    ],
)
def test_emoji_are_terms(terms_of, tokenizer, text, expected):
    assert terms_of(text, tokenizer) == expected


def test_emoji_are_shown_as_written():
    written = ["👩🏽\u200d🚀", "❤️\u200d🔥", "✌️"]
    assert Analyzer().split(["".join(written)]).of_text(0) == written
