"""Results, on standard output."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textclust.cli.tables import counted, print_table, printable

if TYPE_CHECKING:
    from textclust.jobs.compare import Comparison

Summary = dict[str, Any]

_SCORES = {"nmi": "NMI", "ami": "AMI", "ari": "ARI", "f_measure": "F-measure"}
_WIDEST_CONFUSION = 30
_LONGEST_TREE = 80  # lines; beyond this the levels below the main one would push the rest off the screen
_MORE_KEYWORDS = 4  # beside those of the name; clusters.csv has all
_REASONS = {
    "blank": "blank",
    "no terms": "with no usable word",
    "non-answer": "non-answers",
    "outlier": "outliers",
    "dropped": "in dropped topics",
}


def print_summary(summary: Summary, folder: Path) -> None:
    levels = summary["levels"]
    main = next(level["level"] for level in levels if level["main"])
    depth = len(levels) if sum(level["n_clusters"] for level in levels) <= _LONGEST_TREE else main
    _print_topics(levels[:depth], main)
    print(f"\n{_documents(summary)}; {counted(summary['n_clusters'], 'cluster')}.")
    lines = [
        _base(summary),
        _news(summary),
        _choice(summary),
        _levels(levels, main, depth),
        _verdict(summary),
        _doubts(summary),
        _cleaning(summary["cleaning"]),
        *summary["questions"],
    ]
    lines += [finding for breakdown in summary["breakdowns"] for finding in breakdown["findings"]]
    if summary["diagnostics"].get("pooled") and "members" not in summary["diagnostics"]:
        lines.append(
            f"The documents were pooled into {summary['diagnostics']['n_points']:,} points to bound AP's memory."
        )
    if violations := summary["violations"]:
        first = ", ".join(f"{pair['link']}-link {pair['a']} and {pair['b']}" for pair in violations[:3])
        lines.append(f"{counted(len(violations), 'constraint')} could not be honoured (see the summary): {first}.")
    for line in filter(None, lines):
        print(printable(line))
    if "scores" in summary:
        _print_scores(summary["scores"])
    print(printable(f"Wrote {', '.join(summary['files'])} to {folder}"))


def print_prediction(counts: Summary, path: Path) -> None:
    if counts["scores"]:
        _print_scores(counts["scores"])
    print(printable(f"Wrote {path}: {_documents(counts).replace('no usable word', 'no word that the model knows')}."))


def print_evaluation(scores: dict[str, Any]) -> None:
    columns = ["topic", "size", "cluster", "precision", "recall", "f1"]
    print_table(columns, [[topic[name] for name in columns] for topic in scores["topics"]])
    confusion = scores["confusion"]
    if len(confusion["clusters"]) <= _WIDEST_CONFUSION:
        print()
        rows = [[str(topic), *counts] for topic, counts in zip(confusion["topics"], confusion["counts"], strict=True)]
        print_table(["topic by cluster", *map(str, confusion["clusters"])], rows)
    else:
        print("\nThe confusion table is too wide to print; --json has it.")
    print(f"\nScored {counted(scores['n_documents'], 'document')}.")
    _print_scores(scores)


def print_comparison(results: Sequence["Comparison"]) -> None:
    print_table(
        ["method", "clusters", "NMI", "spread", "ARI", "accuracy", "ARI between seeds", "seconds"],
        [
            [r.method, round(r.n_clusters), r.nmi, r.nmi_spread, r.ari, r.accuracy, r.seed_agreement, r.seconds]
            for r in results
        ],
    )


def _print_scores(scores: dict[str, Any]) -> None:
    names = ("nmi", "ami", "ari", "accuracy", "purity", "entropy", "f_measure")
    print("Against the known topics:", ", ".join(f"{_SCORES.get(name, name)} {scores[name]:.3f}" for name in names))


def _print_topics(levels: list[Summary], main: int) -> None:
    """Each topic under its parent, largest first. Of a parent and an only child, the one nearer the main level."""
    children = defaultdict(list)
    for topic in sorted((topic for level in levels for topic in level["clusters"]), key=lambda topic: -topic["size"]):
        children[topic["parent"]].append(topic)
    is_update = "new" in children[None][0]

    has_quality = any(topic["quality"] is not None for level in levels for topic in level["clusters"])

    def rows(parent: int | None, indent: str) -> Iterator[list[object]]:
        for topic in children[parent]:
            is_last = topic is children[parent][-1]
            while topic["level"] < main and len(children[topic["cluster"]]) == 1:
                topic = children[topic["cluster"]][0]
            if topic["level"] > main and len(children[parent]) == 1:
                yield from rows(topic["cluster"], indent)
                continue
            branch, below = ("", "") if parent is None else ("└ ", "  ") if is_last else ("├ ", "│ ")
            before = [_share_before(topic)] if is_update else []
            quality = ["-" if topic["quality"] is None else f"{topic['quality']:.2f}"] * has_quality
            figures = [topic["cluster"], topic["size"], *before, f"{topic['share']:.1%}", *quality]
            yield [*figures, indent + branch + topic["name"], _more_keywords(topic)]
            yield from rows(topic["cluster"], indent + below)

    shares = ["before", "now"] if is_update else ["share"]
    print_table(["cluster", "size", *shares, *["quality"] * has_quality, "name", "more keywords"], list(rows(None, "")))


def _more_keywords(topic: Summary) -> str:
    named = set(re.split(r", |^Mixed: ", topic["name"]))
    return ", ".join([keyword for keyword in topic["keywords"] if keyword not in named][:_MORE_KEYWORDS])


def _base(summary: Summary) -> str:
    if not summary["n_unassigned"]:
        return ""
    return f"Shares are of the {counted(summary['n_documents'] - summary['n_unassigned'], 'document')} in a topic."


def _doubts(summary: Summary) -> str:
    from textclust.methods.clustering import CLEAR_QUALITY

    qualities = [topic["quality"] for topic in summary["clusters"]]
    count = sum(quality is not None and quality < CLEAR_QUALITY for quality in qualities)
    if not count or summary["structure"] == "none":
        return ""
    return (
        f"{count} of the {counted(len(qualities), 'cluster')} {'is' if count == 1 else 'are'} doubtful, with a quality "
        f"under {CLEAR_QUALITY}: other runs group those documents differently."
    )


def _choice(summary: Summary) -> str:
    is_chosen = summary["k_choice"] and not summary["edits"] and "new" not in summary["clusters"][0]
    return f"Chose k = {summary['n_clusters']}; -k sets another." if is_chosen and summary["n_clusters"] > 1 else ""


def _levels(levels: list[Summary], main: int, depth: int) -> str:
    if len(levels) == 1:
        return ""
    counts = ", ".join(str(level["n_clusters"]) for level in levels)
    rest = " The finer topics are in clusters.csv and the report." * (depth < len(levels))
    return f"The {len(levels)} levels have {counts} topics. The `cluster` column is level {main}.{rest}"


def _share_before(topic: Summary) -> str:
    return "new" if topic["new"] else "-" if topic["share_before"] is None else f"{topic['share_before']:.1%}"


def _news(summary: Summary) -> str:
    if "new" not in summary["clusters"][0]:
        return ""
    new = ", ".join(f'"{topic["name"]}" ({topic["cluster"]})' for topic in summary["clusters"] if topic["new"])
    return (
        f"New: {new}."
        if new
        else "No new topic was found. One that has few documents or no words of its own can be missed."
    )


def _verdict(summary: Summary) -> str:
    if summary["structure"] == "weak":
        return "Warning: the evidence for these topics is weak. Read some of their documents before you rely on them."
    if summary["structure"] != "none":
        return ""
    if summary["n_clusters"] == 1:
        return (
            "No topics were found: the documents group no better than chance. All are in one cluster; -k forces more."
        )
    return (
        "Warning: the documents group no better than chance. These clusters are arbitrary, and their names mean little."
    )


def _cleaning(cleaning: Summary) -> str:
    kinds = ", ".join(f"{kind} in {counted(entry['documents'], 'document')}" for kind, entry in cleaning.items())
    return kinds and f"Cleaning found {kinds}. The report has examples; --raw turns it off."


def _documents(counts: Summary) -> str:
    reasons = ", ".join(f"{count:,} {_REASONS[reason]}" for reason, count in counts["unassigned"].items())
    return counted(counts["n_documents"], "document") + (reasons and f" ({reasons}, in cluster -1)")
