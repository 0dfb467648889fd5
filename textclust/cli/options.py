"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path, readable=False)  # the readers give the better message


def option(names: str, metavar: str | None, text: str, **more: Any) -> Decorator:
    """An option that takes a value or, without a `metavar`, a flag."""
    kind = {"FILE": PATH, "DIR": PATH, "NEWDIR": PATH, "N": int, "M": int}.get(metavar or "")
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
k = option("-k --clusters k", "K", "The number of clusters, one for each level (5,20,80), or auto.", default="auto")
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
    option("--encoding-errors", "MODE", "strict, or replace to read past damaged bytes.", default="strict"),
    option("--where", "COLUMN=VALUE", "Read only the rows with this value. Repeatable.", multiple=True),
    option("--sheet", "NAME", "The sheet of a workbook, or the table of a database."),
    option("--header-row", "N", "The row with the column names, from 1; 0 for none. Default: detected."),
    option("--input-format", "NAME", "The input's format, such as csv or lines. Default: detected."),
    option("--record", "NAME", "The XML element that is a document. Default: detected."),
    option("--transpose", None, "A matrix file has documents as columns."),
)
fitting = together(
    option("--ignore", "COLUMN", "Mute the words that give this column away. Repeatable.", multiple=True),
    option("--outliers", "SHARE", "Set aside this share of the worst-fitting documents, such as 0.05."),
    option("--raw", None, "Keep boilerplate, quoted replies, handles and non-answers."),
    option("--unit", "NAME", "Cluster each document, paragraph or sentence.", default="document"),
    option("--language", "NAME", "The language for stems and stop words, none, or auto.", default="auto"),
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
    option("--format form", "NAME", "Write assignments as csv, jsonl, parquet or xlsx.", default="csv"),
    option("--no-report", None, "Do not write report.html."),
)
running = together(
    option("--jobs", "N", "The number of threads. Default: all cores."),
    option("-q --quiet", None, "Show no progress or notices."),
)
moved_embed = option("--embed", "MODEL", "Where the model's embedding model is now, if it has moved.")
breaking_down = option("--by", "COLUMN", "Break the topics down by a group, date or number. Repeatable.", multiple=True)
clustering = together(
    inputs, k, folder, breaking_down, reading, carry, method("apcesa"), fitting, guidance, writing, scheduler, running
)
editing = together(
    option("--rename", "ID=NAME", "Give a topic a name. Repeatable, as are the next three.", multiple=True),
    option("--merge", "ID,ID...", "Make these topics one, with the first id.", multiple=True),
    option("--split", "ID=N", "Cluster a topic's documents into N new topics.", multiple=True),
    option("--drop", "ID", "Move a topic's documents to cluster -1.", multiple=True),
    option("--level", "N", "Make this level the main one. 1 is the coarsest."),
    option("--edits", "FILE", "Apply the edits in this file, such as one saved from the report."),
    click.option("--undo", count=True, help="Take back the last edit. Repeat for more."),
)
