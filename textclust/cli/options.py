"""The options that several commands share, and how they become settings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from textclust.errors import InputError

if TYPE_CHECKING:
    from textclust.corpus import ReadOptions
    from textclust.jobs.cluster import ClusterJob
    from textclust.model import Settings

Values = dict[str, Any]  # a command's parameters by name; one that it lacks keeps its default

Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Files, folders or archives. Except in batch, - is standard input.")
]
K = Annotated[str, Option("-k", "--clusters", metavar="K", help="The number of clusters, or auto.")]
Folder = Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder for the results.")]

TextField = Annotated[
    list[str] | None, Option(metavar="NAME", help="The column with the text. Repeat to join several.")
]
IdField = Annotated[str | None, Option(metavar="NAME", help="The column with the ids.")]
LabelField = Annotated[str | None, Option(metavar="NAME", help="The column with known topics, used only for scoring.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as gbk. Default: detected.")]
Transpose = Annotated[bool, Option("--transpose", help="A matrix file has documents as columns.")]
Carry = Annotated[list[str] | None, Option(metavar="NAME", help="An input column to copy to the output; '*' is all.")]

Language = Annotated[str, Option(metavar="NAME", help="The Snowball stemmer, or none. Chinese needs no setting.")]
Tokenizer = Annotated[str, Option(metavar="NAME", help="rjieba, jieba or nltk.")]
StopWords = Annotated[Path | None, Option(metavar="FILE", help="More words to ignore, one a line.")]
UserDict = Annotated[Path | None, Option(metavar="FILE", help="Words and phrases to keep whole, in jieba's format.")]

Method = Annotated[
    str, Option(metavar="NAME", help="apcesa, apcesa-paper, selective, ap, fast-ap, ap-kmeans or kmeans.")
]
Members = Annotated[int | None, Option(metavar="M", help="The number of k-means runs. Default: 36 for apcesa.")]
Select = Annotated[bool, Option("--select", help="With apcesa, keep one of each group of similar runs.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Known = Annotated[Path | None, Option(metavar="FILE", help="Topics you know, in the columns id and label.")]
Links = Annotated[Path | None, Option(metavar="FILE", help="Pairs, in the columns a, b and link (must or cannot).")]
Embed = Annotated[str | None, Option(metavar="MODEL", help="Also use this sentence-transformers model or folder.")]
SampleSize = Annotated[int, Option(metavar="N", help="Fit on at most this many documents, then assign the rest.")]

Jobs = Annotated[int | None, Option(metavar="N", help="The number of threads. Default: all cores.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Use this Dask scheduler; local starts one.")]
Format = Annotated[str, Option("--format", metavar="NAME", help="Write assignments as csv, jsonl or parquet.")]
NoReport = Annotated[bool, Option("--no-report", help="Do not write report.html.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress or notices.")]
Json = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]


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
    from textclust.corpus import read_lines
    from textclust.features.analyzer import Analyzer
    from textclust.model import Settings

    k, embed = values["k"].strip().lower(), values.get("embed")
    if k != "auto" and not (k.isdecimal() and len(k) < 20):
        raise InputError(f"-k must be a whole number or auto, not {values['k']!r}.")
    stop_words, user_words = (tuple(read_lines(path)) if (path := values.get(name)) else () for name in _WORD_LISTS)
    analyzer = Analyzer(**_given(values, "tokenizer", "language"), stop_words=stop_words, user_words=user_words)
    return Settings(
        "auto" if k == "auto" else int(k),
        analyzer=analyzer,
        embed=str(Path(embed).resolve()) if embed and Path(embed).is_dir() else embed,  # predict may run elsewhere
        **_given(values, "method", "members", "select", "seed", "sample"),
    )


def read_job(values: Values, inputs: list[str], command: str) -> "ClusterJob":
    from textclust.jobs.cluster import ClusterJob

    return ClusterJob(
        inputs,
        settings=read_settings(values),
        reading=read_options(values),
        report=not values["no_report"],
        word_lists=[values[name] for name in _WORD_LISTS if values.get(name)],
        command=command,
        **_given(values, "output", "known", "links", "form"),
    )


_WORD_LISTS = ("stop_words", "user_dict")


def _given(values: Values, *names: str) -> Values:
    return {name: values[name] for name in names if name in values}
