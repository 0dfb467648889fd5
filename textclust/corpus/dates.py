"""Dates as people save them. They are taken as written, in whatever time zone, and Unix times in UTC."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

import numpy as np

from textclust.arrays import Floats, Ints

# A stamp is 2024, 2024-Q1, 2024-03 or 2024-03-04, or 3/4/2024 while the order of its parts is open.
# A space and the hour may follow. What is no date has the empty stamp.

_MONTH_NAMES = (
    "jan january januar janvier janv enero ene gennaio gen janeiro januari январь января янв",
    "feb february februar février févr febrero febbraio fevereiro fev februari февраль февраля фев",
    "mar march märz mär mrz mars marzo março maart mrt март марта мар",
    "apr april avril avr abril abr aprile апрель апреля апр",
    "may mai mayo maggio mag maio mei май мая",
    "jun june juni juin junio giugno giu junho июнь июня июн",
    "jul july juli juillet juil julio luglio lug julho июль июля июл",
    "aug august août agosto ago augustus август августа авг",
    "sep sept september septembre septiembre settembre set setembro сентябрь сентября сен",
    "oct october oktober okt octobre octubre ottobre ott outubro out октябрь октября окт",
    "nov november novembre noviembre novembro ноябрь ноября ноя",
    "dec december dezember dez décembre déc diciembre dic dicembre dezembro декабрь декабря дек",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_HAN_TEN = re.compile(r"(\d?)十(\d?)")
_MINUTES = re.compile(r":\d\d(?::\d\d(?:[.,]\d+)?)?")
_FRACTION = re.compile(r"\.(?<=:\d\d\.)\d+")
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(上午|凌晨|早上|下午|中午|晚上)\s*)?(?<!\d)(\d\d?)(?::\d\d|[时時点點](?:\d\d?分)?(?:\d\d?秒)?)"
    r"(?:\s*([ap])\.?m\b\.?)?(?:\s*(?:z\b|(?:gmt|utc)?[+-]\d\d?(?::?\d\d)?\b|[a-z]{2,4}\b))?(?:\s*\(.*\))?"
)
_WEEKDAY = r"(?:[a-z]{2,9}\.?,? )?{}(?:,? ?\(?(?:[a-z]{2,9}|(?:星期|周|週).)\)?)?,?"
_YEAR_FIRST = r"(\d{4}) ?[-/.年년] ?(\d\d?)(?: ?[-/.月월] ?(\d\d?) ?[日号號일.]?|[月월]份?)?"
_YEAR_LAST = r"(\d\d?)(?:([-/.]) ?(\d\d?))?[-/.] ?(\d{4}|\d\d)"
_QUARTER = re.compile(r"(\d{4})[-/ 年]?[q第]?([1-4])(?:季度|(?<=q.))|q([1-4])[-/ ]?(\d{4})")
_LONGEST = 100  # characters: "Reviewed in the United Kingdom on 4 March 2024" fits
_UNIX_SECONDS = (631_152_000, 2_240_524_800)  # 1990 to 2040
_EXCEL_DAYS = (18_264, 73_051)  # 1950 to 2099


def rounded_times(values: list[str], keep_hours: bool) -> list[str]:
    """The values with zeros for the digits of their clock times, which leaves few distinct ones to read."""
    joined = "\0".join(values)
    if ":" not in joined or joined.count("\0") >= len(values):
        return values
    codes = np.frombuffer(bytearray(_FRACTION.sub("", joined).encode(errors="replace")), np.uint8)
    offsets = [1, 2] if keep_hours else [-2, -1, 1, 2]
    near = (np.flatnonzero(codes == ord(":"))[:, None] + offsets).clip(0, len(codes) - 1)
    codes[near[codes[near] - ord("0") < 10]] = ord("0")
    return codes.tobytes().decode().split("\0")


def number_stamps(numbers: Floats, is_named_date: bool, keep_hours: bool) -> tuple[list[str], Ints]:
    """Stamps, and the place of each number's. Unix times may be in seconds or down to nanoseconds."""
    step = 3600 if keep_hours else 86400
    for unit in (1, 1e3, 1e6, 1e9):
        is_unix = (numbers >= _UNIX_SECONDS[0] * unit) & (numbers < _UNIX_SECONDS[1] * unit)
        numbers = np.where(is_unix, np.floor(numbers / unit / step) * step, numbers)
    distinct, places = np.unique(np.where(numbers >= 1000, numbers, 0), return_inverse=True)
    return [_number_stamp(number, is_named_date) for number in distinct.tolist()], places


@lru_cache(1 << 15)
def text_stamp(text: str, is_named_date: bool) -> str:
    if len(text) > _LONGEST:
        return ""
    text, hour = _MINUTES.sub(":00", unicodedata.normalize("NFKC", text).lower()), ""
    if "年" in text:
        text = _HAN_TEN.sub(lambda ten: (ten[1] or "1") + (ten[2] or "0"), text.translate(_HAN_DIGITS))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)[t ](\d\d)[\d:]*z?$", r"\1-\2-\3 \4:00", text)
    if clock := _CLOCK.search(text):
        is_late = clock[3] == "p" or clock[1] in ("下午", "晚上")
        hour = f" {int(clock[2]) % (12 if clock[3] or is_late else 24) + 12 * is_late:02}"
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    day = _day_stamp(" ".join(text.split()), is_named_date)
    return day and day + hour


def settle_order(stamps: Sequence[str]) -> tuple[list[str] | None, str]:
    """Distinct stamps with those like 3/4/2024 put in the one order that fits the whole column, and that order.

    If no one order does, None and a date to show as an example.
    """
    days = sorted({day for stamp in stamps if re.search("[/.]", day := stamp.partition(" ")[0])})
    if not days:
        return list(stamps), ""
    first, second, last = zip(*(re.split("[/.]", day) for day in days), strict=True)
    orders = {"day/month/year": (last, second, first), "month/day/year": (last, first, second)}
    if max(map(len, last)) == 2 and len(set(first)) < len(set(last)):  # the years vary less than the days
        is_plain = len(set(last)) >= 28 and int(min(first, key=int)) > 12  # a month's days, in a few recent years
        orders = ({} if is_plain else orders) | {"year/month/day": (first, second, last)}
    readings = {order: list(map(_stamp, *parts)) for order, parts in orders.items()}
    misses = {order: reading.count("") for order, reading in readings.items()}
    # A slip among many dates is forgiven, but not a column that mixes two orders.
    fitting = [order for order in orders if misses[order] <= len(days) // 50]
    if "." in days[0] and "day/month/year" in fitting:  # nobody puts the month first and writes dots
        fitting = ["day/month/year"]
    if len({tuple(readings[order]) for order in fitting}) != 1:
        return None, days[0]
    settled = dict(zip(days, readings[fitting[0]], strict=True))
    parts = (stamp.partition(" ") for stamp in stamps)
    return [settled.get(day, day) and settled.get(day, day) + gap + hour for day, gap, hour in parts], fitting[0]


def _number_stamp(number: float, is_named_date: bool) -> str:
    """Excel's count of days and 202403 could as well be salaries and postcodes, so the column's name decides."""
    if _UNIX_SECONDS[0] <= number < _UNIX_SECONDS[1]:
        return _hour_stamp(date(1970, 1, 1), int(number // 3600))
    if is_named_date and _EXCEL_DAYS[0] <= number < _EXCEL_DAYS[1]:
        return _hour_stamp(date(1899, 12, 30), int(number * 24 + 1e-6))
    if not (1000 if is_named_date else 1900) <= number < 2.1e13 or number % 1:
        return ""
    digits = str(int(number))
    if len(digits) == 4:
        return digits if number < 2100 else ""
    if digits[:2] in ("19", "20") and len(digits) in ((6, 8, 12, 14) if is_named_date else (8, 14)):
        day = _stamp(digits[:4], digits[4:6], digits[6:8])
        return f"{day} {digits[8:10]}".strip() if day and digits[8:10] < "24" else ""
    return ""


def _day_stamp(text: str, is_named_date: bool) -> str:
    if found := re.fullmatch(_WEEKDAY.replace("{}", _YEAR_FIRST), text):
        return _stamp(found[1], found[2], found[3])
    if found := _QUARTER.fullmatch(text):
        return f"{found[1] or found[4]}-Q{found[2] or found[3]}"
    if found := re.fullmatch(r"(\d{4})[年년]", text):
        return found[1]
    words, numbers = re.findall(r"[^\W\d_]+", text), re.findall(r"\d+", text)
    if months := [_MONTHS[word] for word in words if word in _MONTHS]:
        # Excel shortens to 4-Mar-24 and Mar-24. The last name counts, since Tuesday is "mar" in Spanish.
        years = [n for n in numbers if len(n) == 4] or (numbers[-1:] if re.search(r"\D-\d\d$|\d.* \d\d$", text) else [])
        if len(years) == 1 and len(numbers) <= 2:
            numbers.remove(years[0])
            return _stamp(years[0], str(months[-1]), "".join(numbers))
    elif found := re.fullmatch(_WEEKDAY.replace("{}", _YEAR_LAST), text):
        first, mark, second, last = found.groups()
        if not second:
            return _stamp(last, first, "") if len(last) == 4 else ""
        is_version = mark == "." and len(first + second + last) < 6 and not is_named_date  # such as 3.10.12
        if not is_version and (_stamp(last, first, second) or _stamp(last, second, first) or len(last) == 2):
            return mark.replace("-", "/").join([first, second, last])
    return ""


def _stamp(year: str, month: str, day: str | None) -> str:
    """Years of two digits run from 1969, as in POSIX."""
    with suppress(ValueError, OverflowError):
        full_year = int(year) if len(year) > 2 else 1969 + (int(year) - 69) % 100
        if 1000 <= full_year < 2200:
            return date(full_year, int(month), int(day or 1)).isoformat()[: 10 if day else 7]
    return ""


@lru_cache(1 << 15)
def _hour_stamp(origin: date, hours: int) -> str:
    return f"{origin + timedelta(hours // 24)} {hours % 24:02}"
