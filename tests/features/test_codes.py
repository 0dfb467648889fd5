import numpy as np
import pytest

from textclust.features.analyzer import Analyzer


def tickets(*figures, pattern="Error {} today"):
    return [pattern.format(figure) for figure in figures for _ in range(20)]


def codes_in(texts):
    return set(Analyzer().adapted_to(texts).lessons.codes)


@pytest.mark.parametrize(
    "codes",
    [
        ("404", "500", "403"),
        ("ERR-404", "ERR-500"),
        ("v2.4.1", "v2.5.0"),
        ("2.4.1", "10.15.7"),
        ("CVE-2021-44228", "ORA_00942", "CVE-2014-0160"),
        tuple(f"E-{number}" for number in range(10)),
    ],
)
@pytest.mark.parametrize("pattern", ["Error {}.", "({}) again", "出现{}错误"])
def test_shared_codes_are_terms(terms_of, codes, pattern):
    sample = tickets(*codes, pattern=pattern)
    for code in codes:
        assert code.lower() in terms_of(pattern.format(code), sample=sample)
        assert code.lower() in terms_of(code.swapcase(), sample=sample)


@pytest.mark.parametrize(
    "figure",
    [
        *("$499", "499€", "499 euros", "EUR 499", "499元", "4.99", "1,499", "1.499.000", "125%", "100"),
        *("2024", "mid-2024", "Jan-15", "2024-06-15", "15.06.2024", "15.06.24", "6/15/2024", "12:30"),
        *("#4711", "555-0199", "mp3-player"),
    ],
)
def test_prices_dates_and_other_figures_are_no_codes(figure):
    assert codes_in(tickets(figure)) == set()


@pytest.mark.parametrize("pattern", ["Order {} is late", "See INC-{}"])
@pytest.mark.parametrize("n_texts", [100, 10_000])
def test_serial_numbers_are_no_codes_even_where_they_repeat(pattern, n_texts):
    serials = np.random.default_rng(0).integers(100, 1000, n_texts)
    assert codes_in([pattern.format(serial) for serial in serials] + tickets(*[404] * 10)) == {"404"}


@pytest.mark.parametrize("text", ["$404", "404.50", "1,404", "404%", "#404", "555-404-0199", "9.99", "1/3", "12"])
def test_other_numbers_are_no_terms_though_they_hold_a_code(terms_of, text):
    assert terms_of(f"cat {text} 404", sample=tickets(404, 503)) == ["cat", "404"]


def test_a_name_with_one_number_is_the_bare_name(terms_of):
    sample = tickets("COVID-19")
    assert Analyzer().adapted_to(sample).split(["COVID-19"]).of_text(0) == ["COVID-19"]
    assert terms_of("COVID-19", sample=sample) == terms_of("covid", sample=sample) == ["covid"]


def test_a_code_can_be_stopped_or_be_part_of_an_entry(terms_of):
    sample = tickets(404, 737)
    assert terms_of("404 737", stop_words=("404",), sample=sample) == ["737"]
    assert terms_of("Boeing 737", user_words=("Boeing 737 10",), sample=sample) == ["boeing 737"]


@pytest.mark.parametrize("seed", range(3))
def test_figures_read_the_same_alone_and_in_a_batch(seed):
    rng = np.random.default_rng(seed)
    pieces = ["404", "ERR", "v2", "1", *"-_.,$%# \n元"]
    texts = ["".join(rng.choice(pieces, length)) for length in rng.integers(0, 9, 300)]
    analyzer = Analyzer().adapted_to(tickets(404, "ERR-404", "ERR-1", "v2.1"))
    together = analyzer.split(texts)
    assert [together.of_text(i) for i in range(300)] == [analyzer.split([text]).of_text(0) for text in texts]
