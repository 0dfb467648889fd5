import math
import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from textclust.corpus.dates import number_stamps, rounded_times, settle_order, text_stamp
from textclust.corpus.numbers import read_number

DAYS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d.%m.%y", "%m/%d/%y"),
    *("%d/%m/%y", "%y/%m/%d", "%B %d, %Y", "%d %b %Y", "%d-%b-%y", "%A, %B %d, %Y", "%Y %b %d", "%Y年%m月%d日"),
    *("%a %m/%d/%Y", "Reviewed in the United States on %B %d, %Y", "%d %b %y"),
]
TIMES = [
    *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S.%f+08:00", "%Y-%m-%d %H:%M:%S -0800", "%m/%d/%Y %I:%M %p"),
    *("%a, %d %b %Y %H:%M:%S +0100 (CET)", "%a %b %d %H:%M:%S +0000 %Y", "%a %b %d %H:%M:%S %Y", "%Y%m%dT%H%M%SZ"),
    *("%Y年%m月%d日 %H时%M分", "%B %d, %Y at %I:%M%p", "%I:%M %p · %b %d, %Y", "%d.%m.%Y, %H:%M", "%Y-%m-%d %H:%M UTC"),
    *("%a %b %d %Y %H:%M:%S GMT+0800 (China Standard Time)", "%d-%b-%Y %H:%M:%S.%f", "%Y/%m/%d %I:%M:%S %p GMT+8"),
]


def moments():
    rng = random.Random(0)
    return [datetime(2022, 6, 1, tzinfo=UTC) + timedelta(seconds=rng.randrange(60_000_000)) for _ in range(200)]


def read(texts, keep_hours=True):
    return settle_order([text_stamp(text, False) for text in rounded_times(texts, keep_hours)])


def number_stamp(number, is_named_date):
    return number_stamps(np.array([number]), is_named_date, keep_hours=True)[0][0]


@pytest.mark.parametrize("form", DAYS + TIMES)
def test_what_strftime_writes_is_read_back(form):
    expected = [moment.strftime("%Y-%m-%d" if form in DAYS else "%Y-%m-%d %H") for moment in moments()]
    texts = [moment.strftime(form) for moment in moments()]
    assert read(texts)[0] == expected
    assert [stamp[:10] for stamp in read(texts, keep_hours=False)[0]] == [stamp[:10] for stamp in expected]


@pytest.mark.parametrize(
    ("text", "stamp"),
    [
        ("2024年3月", "2024-03"),
        ("2024年", "2024"),
        ("二〇二四年十二月二十一日", "2024-12-21"),
        ("２０２４年３月４日 星期一 下午3：05", "2024-03-04 15"),
        ("2024년 3월 4일", "2024-03-04"),
        ("March 3rd, 2024", "2024-03-03"),
        ("4. März 2024", "2024-03-04"),
        ("mar., 2 de abril de 2024", "2024-04-02"),
        ("Mar-24", "2024-03"),
        ("03/2024", "2024-03"),
        ("Q3 2024", "2024-Q3"),
        ("2024年第三季度", "2024-Q3"),
        *((text, "") for text in ("3.10.12", "Marketing 2024", "2024-02-30", "May", "March 4", "12:30", "555-1234")),
    ],
)
def test_single_dates(text, stamp):
    assert text_stamp(text, False) == stamp


def test_numbers_that_are_dates():
    for moment in moments():
        hour = f"{moment:%Y-%m-%d %H}"
        assert {number_stamp(moment.timestamp() * unit, False) for unit in (1, 1e3, 1e6, 1e9)} == {hour}
        serial = (moment - datetime(1899, 12, 30, tzinfo=UTC)) / timedelta(1)
        assert (number_stamp(serial, True), number_stamp(serial, False)) == (hour, "")
        assert number_stamp(float(f"{moment:%Y%m%d}"), False) == hour[:10]
        assert number_stamp(float(f"{moment:%Y%m%d%H%M%S}"), False) == hour
    assert [number_stamp(number, False) for number in (2019, 5, 2019.5, 200001)] == ["2019", "", "", ""]


@pytest.mark.parametrize("texts", [["03/04/2024", "05/04/2024"], ["13/04/2024", "04/13/2024"], ["1-2-24", "2-3-24"]])
def test_an_order_that_the_column_does_not_settle_is_not_guessed(texts):
    assert read(texts)[0] is None


def test_one_date_settles_the_order_for_all():
    assert read(["03/04/2024", "13/04/2024"]) == (["2024-04-03", "2024-04-13"], "day/month/year")
    assert read(["03/04/2024", "04/13/2024"]) == (["2024-03-04", "2024-04-13"], "month/day/year")


def test_numbers_as_people_save_them():
    texts = ["4,5", " 4.5 ", "4.5 out of 5 stars", "4.5/5", "$4.50", "4,50 €", "4.5%", "4.5分", "45e-1"]
    assert set(map(read_number, texts)) == {4.5}
    assert set(map(read_number, ["1,234.5", "1.234,5", "1 234,5"])) == {1234.5}
    assert all(math.isnan(read_number(text)) for text in ["", "007", "nan", "inf", "1e999", "1.2.3", "1_000", "five"])
