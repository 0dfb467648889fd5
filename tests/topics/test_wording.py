import pytest

from textclust.topics.wording import is_debris, repeats


@pytest.mark.parametrize(
    "pair", ["Israel/Israeli", "Turkey/Turkish", "Jews/Jewish", "web part/webpart", "oil/oil prices", "基金/基金经理"]
)
def test_near_repeats(pair):
    first, second = pair.split("/")
    assert repeats(first, second)
    assert repeats(second, first)


@pytest.mark.parametrize("pair", ["car/card", "Java/JavaScript", "Iran/Iraq", "C++/C#", "球队/球员", "term10/term11"])
def test_different_words(pair):
    assert not repeats(*pair.split("/"))


def test_names_with_digits_are_no_debris():
    words = ["5G", "MP3", "C++", "X11", "猫", "3.14", "1990s", "21st", "1993Apr20", "x" * 50]
    assert [word for word in words if not is_debris(word)] == words[:5]
