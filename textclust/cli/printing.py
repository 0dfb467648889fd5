"""Results, on standard output."""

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
        _news(summary),
        _choice(summary),
        _levels(levels, main, depth),
        _verdict(summary),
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
    """Each topic under its parent, the largest first. Below the main level, an only child would say nothing new."""
    children = defaultdict(list)
    for topic in sorted((topic for level in levels for topic in level["clusters"]), key=lambda topic: -topic["size"]):
        children[topic["parent"]].append(topic)
    is_update = "new" in children[None][0]

    def rows(parent: int | None, indent: str) -> Iterator[list[object]]:
        for topic in children[parent]:
            if topic["level"] > main and len(children[parent]) == 1:
                yield from rows(topic["cluster"], indent)
                continue
            is_last = topic is children[parent][-1]
            branch, below = ("", "") if parent is None else ("└ ", "  ") if is_last else ("├ ", "│ ")
            before = [_share_before(topic)] if is_update else []
            name, keywords = indent + branch + topic["name"], ", ".join(topic["keywords"][:8])
            yield [topic["cluster"], topic["size"], *before, f"{topic['share']:.1%}", name, keywords]
            yield from rows(topic["cluster"], indent + below)

    shares = ["before", "now"] if is_update else ["share"]
    print_table(["cluster", "size", *shares, "name", "keywords"], list(rows(None, "")))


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
    return kinds and f"Set aside: {kinds}. The report has examples, and --raw keeps it all."


def _documents(counts: Summary) -> str:
    reasons = ", ".join(f"{count:,} {_REASONS[reason]}" for reason, count in counts["unassigned"].items())
    return counted(counts["n_documents"], "document") + (reasons and f" ({reasons}, in cluster -1)")
