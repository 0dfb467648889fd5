import re
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from textclust import TextClusterer, read_corpus
from textclust.features.analyzer import Analyzer
from textclust.features.tokenized import Tokenized
from textclust.topics.descriptions import Description, describe_matrix, describe_texts, describe_union, distinct, mixed

OTHER = ["the soup needs salt", "bread and soup for lunch", "salt the bread"]
ASIDES = ["today", "Monday", "tonight", "office", "home", "lately", "upstairs", "yesterday", "evening", "Friday"]
CHINESE_ASIDES = ["今天", "昨天", "早上", "晚上", "家里", "公司", "周末", "中午"]


def names_of(*clusters, copies=None, analyzer=None, **options):
    texts = [text for texts in clusters for text in texts]
    labels = np.repeat(np.arange(len(clusters)), [len(texts) for texts in clusters])
    tokenized = Tokenized.of(texts, (analyzer or Analyzer()).adapted_to(texts))
    copies = np.ones_like(labels) if copies is None else np.array(copies)
    return [found.name for found in describe_texts(tokenized, labels, len(clusters), copies, **options)]


def varied(*wordings, asides=ASIDES):
    """Each wording among other words, so that no clause is repeated whole."""
    return [f"{aside} and {wording} and {asides[i - 1]}" for i, aside in enumerate(asides) for wording in wordings]


def made_up_words(count, start=0):
    return ["".join("bdfgklmnpr"[int(digit)] + "o" for digit in f"{n:04}") for n in range(start, start + count)]


@pytest.mark.parametrize(
    ("wordings", "name"),
    [
        (["app not working", "app not working", "app isn't working", "app does not work"], "app not working"),
        (["cannot log in to my account"], "cannot log in to my account"),
        (["verify my identity", "verify my identity", "identity, verify"], "verify my identity"),
        (["no refund"], "no refund"),
        (["top up"], "top up"),
        (["too small"], "too small"),
        (["Xbox 360"], "Xbox 360"),
        (["app working"] * 9 + ["app not working"], "app working"),
    ],
)
def test_a_name_is_the_phrase_that_the_documents_use(wordings, name):
    assert names_of(varied(*wordings), OTHER)[0].split(", ")[0] == name


@pytest.mark.parametrize("wording", ["苹果不新鲜", "无法登录", "没有收到退款", "登录不了", "不太满意"])
def test_chinese_keeps_its_negation(wording):
    texts = [f"{aside}和{wording}而且{CHINESE_ASIDES[i - 1]}" for i, aside in enumerate(CHINESE_ASIDES)]
    assert names_of(texts, OTHER)[0].split(", ")[0] == wording


@pytest.mark.parametrize(
    ("language", "wording"),
    [
        ("german", "Drucker funktioniert nicht"),
        ("french", "imprimante ne fonctionne pas"),
        ("spanish", "tarjeta no funciona"),
        ("russian", "принтер не работает"),
    ],
)
def test_other_languages_keep_their_negation(language, wording):
    texts = [f"{aside} {wording} {ASIDES[i - 1]}" for i, aside in enumerate(ASIDES)]
    assert names_of(texts, OTHER, analyzer=Analyzer(language=language))[0].split(", ")[0] == wording


def test_a_word_that_is_negated_in_varied_company_keeps_its_negation():
    texts = [f"{aside} is not working" for aside in ASIDES]
    assert names_of(texts, OTHER)[0].split(", ")[0] == "not working"


def test_a_word_that_many_documents_deny_is_not_shown_bare():
    texts = varied("apples, fresh", "apples, fresh", "apples, not fresh")
    assert "fresh" not in names_of(texts, OTHER)[0]


def test_a_word_that_only_sometimes_follows_does_not_join_the_name():
    texts = [f"invoice not received {aside}" for aside in ASIDES[:4] for _ in range(4)]
    assert names_of(texts, OTHER)[0] == "invoice not received"


def test_thai_is_not_shown_as_pairs_of_letters():
    assert names_of([f"{aside} เครื่องพิมพ์ {aside}" for aside in ASIDES], OTHER)[0] == "เครื่องพิมพ์"


def test_opposites_get_different_names():
    first, second = names_of(varied("app working"), varied("app not working"), OTHER)[:2]
    assert (first.split(", ")[0], second.split(", ")[0]) == ("app working", "app not working")


@pytest.mark.parametrize("text", ["I cannot log in to my account", "Where is my refund", "我的快递怎么还没有到"])
def test_copies_count_in_full_and_a_repeated_text_is_its_own_name(text):
    articles = ["bank shares fell", "bank shares rose", "shares of the bank"]
    assert names_of([text, *articles], OTHER, copies=[3000, 1, 1, 1, 1, 1, 1])[0] == text
    assert "shares" in names_of([text, *articles], OTHER)[0]


def test_a_template_is_named_by_its_message_and_not_by_its_greeting():
    texts = [f"Dear customer, your order has shipped and will arrive soon. Thanks, {aside}" for aside in ASIDES]
    assert names_of(texts, OTHER)[0] == "your order has shipped and will arrive soon"


def test_a_template_is_read_across_the_gap_that_its_number_left():
    assert names_of(["Your order # has shipped."] * 5, OTHER)[0] == "Your order … has shipped"
    assert names_of(["Order shipped. Has it come?"] * 5, OTHER)[0].startswith("Order shipped")


def test_a_quote_does_not_end_in_an_article():
    assert names_of(["Temper tantrums from the '60s"] * 5, OTHER)[0].split(", ")[0] == "Temper tantrums"


def test_a_long_repeated_clause_is_cut():
    words = made_up_words(30)
    assert names_of([" ".join(words)] * 3, OTHER)[0] == " ".join(words[:9]) + "…"


def test_the_users_stop_words_are_never_shown():
    for texts in (["refund from Acme store"] * 5, varied("refund Acme store")):
        assert "acme" not in names_of(texts, OTHER, analyzer=Analyzer(stop_words=("acme",)))[0].lower()


def test_half_a_number_completes_no_name():
    assert "5" not in names_of(varied("charged 5.99"), OTHER)[0]


def test_a_catch_all_is_named_as_mixed():
    words = made_up_words(400)
    strays = [f"{first} {second}" for first, second in zip(words[::2], words[1::2], strict=True)]
    assert names_of(varied("acai berry") + strays, OTHER)[0].startswith("Mixed: acai berry")
    assert names_of(varied("acai berry") + strays[:5], OTHER)[0].startswith("acai berry")


def test_a_broad_topic_is_named_by_examples():
    random, words = np.random.default_rng(0), made_up_words(40)
    name = names_of([", ".join(random.choice(words, 3, replace=False)) for _ in range(300)], OTHER)[0]
    assert name.endswith(", etc.")
    assert not name.startswith("Mixed")


@pytest.mark.parametrize("seed", range(10))
def test_an_unmarked_name_is_mentioned_by_most_of_its_cluster(seed):
    random, clusters = np.random.default_rng(seed), []
    for cluster in range(8):
        words = made_up_words(3 * 2**cluster, start=400 * cluster)
        clusters.append([" ".join(random.choice(words, random.integers(1, 5))) for _ in range(random.integers(5, 90))])
    names = names_of(*clusters)
    assert 0 < sum(not re.search("Mixed|etc", name) for name in names) < len(names)
    for name, texts in zip(names, clusters, strict=True):
        shown = set(re.findall(r"\w+", name))
        assert re.search("Mixed|etc", name) or np.mean([bool(shown & set(text.split())) for text in texts]) >= 0.5


@pytest.mark.parametrize("tokenizer", ["rjieba", str.split])
def test_any_jumble_of_words_gets_a_name_made_of_them(tokenizer):
    pool = "not no can't is the up too nicht get I app App WORK log 404 3.5 C , . 🔥 不 不了 猫 登录 的 うごか ไม่"
    for seed in range(60):
        random = np.random.default_rng(seed)
        words = random.choice(pool.split(), random.integers(1, 8))
        sizes = random.integers(0, 12, 3) + np.array([1, 0, 0])
        clusters = [[" ".join(random.choice(words, random.integers(0, 7))) for _ in range(size)] for size in sizes]
        copies = random.choice([1, 1, 1, 50], sizes.sum())
        names = names_of(*clusters, copies=copies, analyzer=Analyzer(tokenizer=tokenizer), parents=np.array([4, 4, 9]))
        for name, texts in zip(names, clusters, strict=True):
            assert set(re.sub(r"^Mixed: |, etc\.$|[, …]", "", name).lower()) <= set("".join(texts).lower())


def test_siblings_are_named_by_what_sets_them_apart():
    strangers = [[f"{word} {aside}" for aside in ASIDES] for word in made_up_words(20)]
    cards = [varied(f"card, card, card, {word}", "card, card, card") for word in ("stolen", "expired")]
    parents = np.array([7, 7, *range(10, 30)])
    assert [name.split(", ")[0] for name in names_of(*cards, *strangers)[:2]] == ["card", "card"]
    first, second = names_of(*cards, *strangers, parents=parents)[:2]
    assert "stolen" in first
    assert "expired" in second


def test_a_name_that_says_no_more_than_another_or_is_taken_grows():
    plain = varied("exchange rate") + ["exchange rate, euro"] * 3
    assert names_of(plain, OTHER)[0] == "exchange rate"
    assert names_of(plain, varied("exchange rate, wrong"), OTHER)[0] == "exchange rate, euro"
    assert names_of(plain, OTHER, taken=["Mixed: Exchange Rate (4)"])[0] == "exchange rate, euro"


@pytest.mark.parametrize("n_known", [0, 20])
def test_topics_share_a_name_just_if_they_have_the_same_documents(n_known):
    corpus = read_corpus(Path(__file__).parents[2] / "corpora" / "english.jsonl")
    known = corpus.labels[:n_known] + [None] * (len(corpus.texts) - n_known)
    fitted = TextClusterer(n_clusters=[4, 6, 8]).fit(corpus.texts, known=known if n_known else None)
    named = [
        (topic.name, tuple(fitted.level_labels_[:, topic.level - 1] == topic.cluster))
        for level in fitted.levels_
        for topic in level
    ]
    assert len({name for name, _ in named}) == len({rows for _, rows in named}) == len(set(named)) < len(named)


def test_an_only_child_of_a_split_has_the_name_of_its_parent():
    texts = read_corpus(Path(__file__).parents[2] / "corpora" / "english.jsonl").texts
    fitted = TextClusterer(n_clusters=[2, 3]).fit(texts)
    coarse, fine = fitted.split(fitted.levels_[0][0].cluster, 3, texts).levels_
    assert len({topic.name for topic in coarse} & {topic.name for topic in fine}) >= 3


@pytest.mark.parametrize("is_one_topic", [True, False])
def test_many_stories_are_mixed_unless_they_share_their_other_words(is_one_topic):
    random, stories, words = np.random.default_rng(0), made_up_words(60), made_up_words(3000, start=100)

    def texts(heads, pool):
        return [", ".join([head, *random.choice(pool, 2)]) for head in heads for _ in range(8)]

    own, others = (words[:150], words[150:]) if is_one_topic else (words[:300], words[:300])
    name = names_of(texts(stories, own), texts(made_up_words(70, start=5000), others))[0]
    assert (name.endswith(", etc."), name.startswith("Mixed: ")) == (is_one_topic, not is_one_topic)


def test_a_variant_of_a_phrase_does_not_speak_for_all():
    logs = [f"{'gateway ' * (i % 5 < 2)}failed password, {word}" for i, word in enumerate(made_up_words(50))]
    logs[::2] = [log.replace(",", f" {word},") for log, word in zip(logs[::2], made_up_words(25, 100), strict=True)]
    assert names_of(logs, OTHER)[0].split(", ")[0] == "failed password"


def test_a_flood_elsewhere_does_not_make_common_words_telling():
    clusters = [varied(f"firm, {word}", "firm", "firm") for word in made_up_words(4)]
    floods = [["where is my refund"] * 3000, ["I cannot log in"] * 3000]
    assert [name.split(", ")[0] for name in names_of(*clusters, *floods)[:4]] == made_up_words(4)


def test_the_prefix_of_a_log_names_nothing():
    lines = ["disk full", "password failed", "process killed by the kernel, memory was short, see the dump, restart"]
    logs = [[f"INFO [main] Server - {line}"] * 20 for line in lines]
    assert names_of(*logs)[:2] == ["disk full", "password failed"]


def test_the_glue_of_chinese_headlines_names_nothing():
    headlines = varied("组图，总统，称", "组图，总理，称", asides=CHINESE_ASIDES)
    assert set(names_of(headlines, OTHER)[0].split(", ")[:2]) == {"总统", "总理"}


def test_a_corpus_without_topics_is_not_named_by_keywords():
    random, words = np.random.default_rng(0), made_up_words(500)
    fitted = TextClusterer().fit([" ".join(random.choice(words, 30)) for _ in range(200)])
    assert [topic.name for topic in fitted.clusters_] == ["All documents"]


def test_a_matrix_is_named_by_its_columns():
    counts = sparse.csr_array(np.eye(41)[[0] * 10 + list(range(1, 41))])
    described = describe_matrix(counts, made_up_words(41), np.repeat([0, 1], [10, 40]), 3)
    assert described[0].name == made_up_words(1)[0]
    assert described[1].name.startswith("Mixed: ")
    assert described[2] == Description(name="", keywords=[])


@pytest.mark.parametrize(
    ("names", "sizes", "expected"),
    [
        (["Spring, bean", "Hibernate (4)"], [5, 9], "Hibernate, Spring, bean"),
        (["app not working", "not received, etc."], [9, 5], "app not working, not received"),
        (["Mixed: cats, dogs", "soup"], [9, 5], "Mixed: cats, soup, dogs"),
        (["Mixed: cats", "soup"], [5, 9], "soup, cats"),
        (["game, win, etc.", "soup"], [9, 5], "game, soup, win, etc."),
        (ASIDES, [1] * 10, "Mixed: today, Monday, tonight"),
    ],
)
def test_a_union_takes_from_each_name(names, sizes, expected):
    assert describe_union([Description(name=name, keywords=["word"]) for name in names], sizes).name == expected


def test_a_union_of_clusters_without_keywords_has_no_name():
    parts = [Description(name=f"Cluster {n}", keywords=[]) for n in range(2)]
    assert describe_union(parts, [1, 1]) == Description(name="", keywords=[])


def test_names_are_made_distinct_by_their_ids():
    names = distinct(["soup", "soup", "Cluster 9", "", "tea"], [0, 4, 5, 9, 11], taken=["tea"])
    assert names == ["soup", "soup (4)", "Cluster 9", "Cluster 9 (9)", "tea (11)"]


def test_a_name_is_marked_as_mixed_once():
    assert mixed(mixed("game, win, etc.")) == "Mixed: game, win"
