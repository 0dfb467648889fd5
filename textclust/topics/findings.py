"""What a breakdown shows, in a few sentences."""

from collections.abc import Mapping
from typing import Any

_MOST = 6  # sentences of each kind
_PLACES = {"date": "peaked in", "group": "stands out in", "number": "stands out at"}
_ROWS_FOR_A_MEAN = 10  # the highest and lowest means would otherwise be those of the smallest topics


def findings(
    entry: Mapping[str, Any], trends: Mapping[int, Any], names: Mapping[int, str], sizes: Mapping[int, int]
) -> list[str]:
    """Sentences on a column's entry in the summary. The trends come strongest first."""
    column, period = entry["column"], entry["period"]

    def called(topic: int) -> str:
        return f'"{names[topic]}" ({topic})'

    if entry["n_values"] < 2:
        return [f"The column {column!r} has {'one ' + (period or 'value') if entry['n_values'] else 'no values'}."]
    lines = []
    means = sorted((c["mean"], c["cluster"]) for c in entry["clusters"] if c["mean"] is not None)
    if len(means := [pair for pair in means if sizes[pair[1]] >= _ROWS_FOR_A_MEAN]) > 1:
        (low, lowest), (high, highest) = means[0], means[-1]
        lines.append(
            f"Mean {column}: {_amount(entry['mean'])} in all, from {_amount(low)} in {called(lowest)} "
            f"to {_amount(high)} in {called(highest)}."
        )
    said = {}
    for topic, trend in trends.items():
        how = {"peaked": "rose, then fell", "dipped": "fell, then rose"}.get(trend["direction"])
        said[topic] = (
            f"By {column}, {called(topic)} {how or 'is ' + trend['direction']}: {_percent(trend['before'])} "
            f"of the rows before {trend['since']}, {_percent(trend['after'])} since."
        )
    # A topic's strongest standout says more than a rise and a fall. For dates, only trends are told: each test has
    # its own allowance of false alarms.
    told = set()
    for standout in entry["standouts"]:
        topic = standout["cluster"]
        if topic not in told and (not period or trends.get(topic, {}).get("direction") == "peaked"):
            told.add(topic)
            where = f"{_PLACES[entry['kind']]} {standout['value']}"
            said[topic] = (
                f"By {column}, {called(topic)} {where}: {_percent(standout['share'])} of the rows there, "
                f"{_percent(standout['elsewhere'])} elsewhere."
            )
    if not said:
        return [*lines, f"By {column}, no topic {'rises or falls' if period else 'stands out'} by more than chance."]
    more = [f"By {column}, the summary has more such topics."] if len(said) > _MOST else []
    return [*lines, *list(said.values())[:_MOST], *more]


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 or share == 0 else f"{share:.1%}"


def _amount(number: float) -> str:
    return f"{number:,.2f}" if abs(number) >= 1 else f"{number:.3g}"
