import json
import pickle
from collections import Counter
from datetime import datetime, timedelta

import numpy as np
import pytest
from scipy.stats import hypergeom

from textclust.errors import InputError
from textclust.topics.breakdown import break_down, breakdown_table
from textclust.topics.chance import _surprise, changes, standouts
from textclust.topics.counts import MAX_GROUPS, Counts
from textclust.topics.following import followed_columns

MAIN_OF = {0: 0, 1: 0, 2: 7, 5: 9}  # topic 3 was dropped
NAMES = {0: "late", 7: "lost", 9: "rude"}


def finish(counts):
    return break_down(counts, MAIN_OF, NAMES)


def one(values, name="x", topics=None):
    topics = np.zeros(len(values), int) if topics is None else np.array(topics)
    return finish(Counts.of({name: values}, topics))[0].summary()


def times(n, days, seed=0):
    seconds = np.random.default_rng(seed).integers(days * 86400, size=n)
    return [datetime(2024, 1, 1) + timedelta(seconds=int(second)) for second in seconds]


@pytest.fixture(scope="module")
def export():
    rng, n = np.random.default_rng(0), 12_000
    columns = {
        "region": rng.choice(np.array(["north", "south", "东", None]), n).tolist(),
        "sent": [f"{moment:%d/%m/%Y %H:%M:%S}" for moment in times(n, 300)],
        "stars": rng.integers(1, 6, n).astype(str).tolist(),
        "price": rng.normal(20, 90, n).round(3).astype(str).tolist(),
    }
    return columns, rng.choice([-1, 0, 1, 2, 3, 5], n)


def test_counts_and_means_equal_a_group_by(export):
    columns, topics = export
    main = np.array([MAIN_OF.get(topic, -1) for topic in topics])
    breakdowns = finish(Counts.of(columns, topics))
    rows = list(zip(*breakdown_table(breakdowns).values(), strict=True))
    months = [f"{text[6:10]}-{text[3:5]}" for text in columns["sent"]]
    for name, values in {"region": columns["region"], "sent": months, "stars": columns["stars"]}.items():
        totals = Counter(values)
        assert {(row[1], row[2]): row[3:] for row in rows if row[0] == name} == {
            (value, topic): (NAMES.get(topic), count, pytest.approx(count / totals[value], abs=1e-6))
            for (value, topic), count in Counter(zip(values, main.tolist(), strict=True)).items()
        }
    prices, by_price = np.array(columns["price"], float), breakdowns[3].summary()
    assert by_price["mean"] == pytest.approx(prices.mean(), abs=1e-6)
    for cluster in by_price["clusters"]:
        assert cluster["mean"] == pytest.approx(prices[main == cluster["cluster"]].mean(), abs=1e-6)
    edges = [float(value.split()[0]) for value in by_price["values"]]
    assert by_price["totals"] == np.histogram(prices, [*edges, np.inf])[0].tolist()
    assert sum(by_price["totals"]) == len(prices)


def test_batches_order_pickling_and_saving_change_nothing(export):
    columns, topics = export
    parts = [
        pickle.loads(pickle.dumps(Counts.of({k: [v[i] for i in rows] for k, v in columns.items()}, topics[rows])))
        for rows in np.split(np.random.default_rng(1).permutation(len(topics)), [1, 3, 500, 7000])
    ]
    whole, merged = finish(Counts.of(columns, topics)), finish(Counts.from_bytes(sum(parts, Counts()).to_bytes()))
    assert breakdown_table(merged) == breakdown_table(whole)
    assert json.dumps([b.summary() for b in merged]) == json.dumps([b.summary() for b in whole])
    with pytest.raises(InputError, match="damaged"):
        Counts.from_bytes(parts[3].to_bytes()[:-9])


def test_the_counts_do_not_grow_with_the_rows():
    def size(n):
        columns = {"sent": [str(moment) for moment in times(n, 90)]}
        return len(pickle.dumps(Counts.of(columns, np.arange(n) % 3)))

    assert size(40_000) < 1.05 * size(11_000) < 20_000


def test_too_many_groups_are_refused_as_soon_as_they_show():
    halves = [Counts.of({"user": [f"{x}{i}" for i in range(MAX_GROUPS)]}, np.zeros(MAX_GROUPS, int)) for x in "ab"]
    with pytest.raises(InputError, match="'user' has over 10,000 distinct"):
        halves[0] + halves[1]


@pytest.mark.parametrize(
    ("days", "first"),
    [
        (1, "2024-01-01 00:00"),
        (20, "2024-01-01"),
        (60, "2024-W01"),
        (400, "2024-01"),
        (2000, "2024-Q1"),
        (4000, "2024"),
    ],
)
def test_the_period_suits_the_span(days, first):
    assert one([str(moment) for moment in times(500, days)])["values"][0] == first


def test_strays_and_gaps_among_dates():
    entry = one([*(str(moment) for moment in times(300, 200)), "1970-01-01", "soon", "2024", *[None, "N/A"] * 200])
    assert (entry["period"], entry["values"][:2], entry["n_blank"]) == ("month", ["1970-01", "2024-01"], 402)
    assert one(["2024-01-01 00:00:00", "2024-02-01 00:00:00"])["values"] == ["2024-01", "2024-02"]


def test_ambiguous_dates_are_listed_as_written_with_a_message():
    entry = one(["03/04/2024 10:15", "03/04/2024 11:00", "05/06/2024 09:00"])
    assert (entry["kind"], entry["values"]) == ("group", ["03/04/2024", "05/06/2024"])
    assert "ambiguous" in entry["notices"][0]


def test_the_kind_of_a_column():
    assert one(["North", "north ", "North", "NA"])["values"] == ["North", "NA"]
    assert one(["10", "5", "5.0", "5", "n/a"])["values"] == ["5", "10"]
    assert one(["45000", "45100"], "salary")["kind"] == "number"
    assert one(["45000", "45100"], "Order date")["values"] == ["2023-03", "2023-06"]
    assert {one(["1.1", "1.10"], name)["kind"] for name in ("appVersion", "store_id", "storeId")} == {"group"}
    assert one([None, " "])["findings"] == ["The column 'x' has no values."]


def test_the_bound_is_safe_and_close_to_fishers_test():
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.lognormal(2, 1.5, (12, 9)))
    totals, sizes = counts.sum(axis=1), counts.sum(axis=0)
    exact = -hypergeom.logsf(counts - 1, counts.sum(), sizes, totals[:, None])
    bound = _surprise(counts, totals, sizes, counts.sum())
    assert (bound <= exact + 1e-6).all()
    assert np.abs(bound - exact)[exact > 6].max() < 0.1


@pytest.mark.parametrize("n_rows", [200, 5000])
def test_unrelated_columns_rarely_yield_a_finding(n_rows):
    rng = np.random.default_rng(0)
    alarms = np.zeros(2)
    for _ in range(400):
        chances = np.outer(rng.dirichlet(np.ones(12)), rng.dirichlet(np.ones(20)))
        counts = rng.multinomial(n_rows, chances.ravel()).reshape(chances.shape)
        counts = counts[counts.any(axis=1)]
        alarms += [bool(test(counts, counts.sum(axis=1))) for test in (standouts, changes)]
    assert (alarms <= 20).all()


def test_a_steady_rise_is_found_though_no_single_turn_is_sure():
    rising = np.array([8, 10, 11, 13, 14, 16, 17, 19, 20, 22, 23, 25])
    counts = np.column_stack([rising, *[(300 - rising) // 9] * 9])
    assert {topic: change.direction for topic, change in changes(counts, counts.sum(axis=1)).items()} == {0: "rising"}
    assert changes(counts[::-1], counts.sum(axis=1)[::-1])[0].direction == "falling"


def test_trends_and_standouts_are_found_and_told():
    by_month = {0: [400, 400, 400, 400, 400], 2: [0, 0, 0, 0, 44], 5: [5, 5, 60, 5, 5]}
    rows = [(f"2024-0{m + 1}-15", topic) for topic, ns in by_month.items() for m, n in enumerate(ns) for _ in range(n)]
    dates, topics = map(list, zip(*rows, strict=True))
    assert one(dates, "date", topics)["findings"] == [
        'By date, "lost" (7) is rising: 0% of the rows before 2024-05, 10% since.',
        'By date, "rude" (9) peaked in 2024-03: 13% of the rows there, 1.2% elsewhere.',
    ]
    assert one(["ab"[topic == 2] for topic in topics], "shop", topics)["standouts"][0] == {
        "value": "b",
        "cluster": 7,
        "count": 44,
        "share": 1.0,
        "elsewhere": 0.0,
    }


def test_only_a_column_that_the_clusters_follow_is_named():
    rng = np.random.default_rng(0)
    labels = rng.integers(12, size=600)
    columns = {
        "shop": np.where(rng.random(600) < 0.9, labels % 3, 0).astype(str).tolist(),
        "town": rng.integers(50, size=600).astype(str).tolist(),
        "id": [str(row) for row in range(600)],
        "same": ["x"] * 600,
    }
    (sentence,) = followed_columns(columns, labels)
    assert "--ignore 'shop'" in sentence
    assert followed_columns(columns, np.zeros(600, int)) == []
