"""The options that several commands share, and how they become settings."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from textclust.errors import InputError

if TYPE_CHECKING:
    from textclust.corpus import ReadOptions
    from textclust.jobs.cluster import ClusterJob
    from textclust.model import Settings

Values = dict[str, Any]  # a command's parameters by name; one that it lacks keeps its default
Command = Callable[..., None]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path, readable=False)  # the readers give the better message


def option(names: str, metavar: str | None, text: str, **more: Any) -> Decorator:
    """An option that takes a value or, without a `metavar`, a flag."""
    kind = {"FILE": PATH, "DIR": PATH, "N": int, "M": int}.get(metavar or "")
    shown = more.get("default") is not None
    return click.option(
        *names.split(), metavar=metavar, help=text, type=kind, is_flag=not metavar, show_default=shown, **more
    )


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def method(default: str) -> Decorator:
    return option(
        "--method", "NAME", "apcesa, apcesa-paper, selective, ap, fast-ap, ap-kmeans or kmeans.", default=default
    )


inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
k = option("-k --clusters k", "K", "The number of clusters, or auto.", default="auto")
folder = option("-o --output", "DIR", "The folder for the results.", required=True)
seed = option("--seed", "N", "The same seed gives the same result.", default=0)
carry = option("--carry", "NAME", "An input column to copy to the output; '*' is all.", multiple=True)
scheduler = option("--scheduler", "ADDRESS", "Use this Dask scheduler; local starts one.")
as_json = option("--json as_json", None, "Print JSON instead of a table.")

labelled = together(
    option("--id-field", "NAME", "The column with the ids."),
    option("--label-field", "NAME", "The column with known topics, used only for scoring."),
    option("--encoding", "NAME", "The input's encoding, such as gbk. Default: detected."),
)
reading = together(
    option("--text-field", "NAME", "The column with the text. Repeat to join several.", multiple=True),
    labelled,
    option("--transpose", None, "A matrix file has documents as columns."),
)
fitting = together(
    option("--language", "NAME", "The Snowball stemmer, or none. Chinese needs no setting.", default="english"),
    option("--tokenizer", "NAME", "rjieba, jieba or nltk.", default="rjieba"),
    option("--stop-words", "FILE", "More words to ignore, separated by lines or commas."),
    option("--user-dict", "FILE", "Words and phrases to keep whole, in jieba's format."),
    option("--members", "M", "The number of k-means runs. Default: 36 for apcesa."),
    option("--select", None, "With apcesa, keep one of each group of similar runs."),
    seed,
    option("--embed", "MODEL", "Also use this sentence-transformers model or folder."),
    option("--sample", "N", "Fit on at most this many documents, then assign the rest.", default=50_000),
)
guidance = together(
    option("--known", "FILE", "Topics you know, in the columns id and label."),
    option("--links", "FILE", "Pairs, in the columns a, b and link (must or cannot)."),
)
writing = together(
    option("--format form", "NAME", "Write assignments as csv, jsonl or parquet.", default="csv"),
    option("--no-report", None, "Do not write report.html."),
)
running = together(
    option("--jobs", "N", "The number of threads. Default: all cores."),
    option("-q --quiet", None, "Show no progress or notices."),
)
clustering = together(
    inputs, k, folder, reading, carry, method("apcesa"), fitting, guidance, writing, scheduler, running
)


def read_options(values: Values) -> "ReadOptions":
    from textclust.corpus import ReadOptions

    return ReadOptions(
        text_fields=tuple(values.get("text_field") or ()),
        id_field=values.get("id_field"),
        label_field=values.get("label_field"),
        encoding=values.get("encoding"),
        carry=tuple(values.get("carry") or ()),
        transpose=values.get("transpose", False),
    )


def read_settings(values: Values) -> "Settings":
    from textclust.corpus import read_lines, read_stop_words
    from textclust.features.analyzer import Analyzer
    from textclust.features.embeddings import with_full_path
    from textclust.model import Settings

    k, embed = values["k"].strip().lower(), values.get("embed")
    if k != "auto" and not (k.isdecimal() and len(k) < 20):
        raise InputError(f"-k must be a whole number or auto, not {values['k']!r}.")
    stop_words = tuple(read_stop_words(path)) if (path := values.get("stop_words")) else ()
    user_words = tuple(read_lines(path)) if (path := values.get("user_dict")) else ()
    analyzer = Analyzer(**_given(values, "tokenizer", "language"), stop_words=stop_words, user_words=user_words)
    return Settings(
        "auto" if k == "auto" else int(k),
        analyzer=analyzer,
        embed=embed and with_full_path(embed),
        **_given(values, "method", "members", "select", "seed", "sample"),
    )


def read_job(values: Values) -> "ClusterJob":
    from textclust.jobs.cluster import ClusterJob

    return ClusterJob(
        list(values["inputs"]),
        settings=read_settings(values),
        reading=read_options(values),
        report=not values["no_report"],
        word_lists=[values[name] for name in _WORD_LISTS if values.get(name)],
        command=shlex.join(["textclust", *sys.argv[1:]]),
        **_given(values, "output", "known", "links", "form"),
    )


_WORD_LISTS = ("stop_words", "user_dict")


def _given(values: Values, *names: str) -> Values:
    return {name: values[name] for name in names if name in values}
