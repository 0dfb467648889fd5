"""The commands. Each parses its arguments, runs a job and prints the result."""

import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from textclust.cli import options as o
from textclust.cli import tables
from textclust.cli.progress import shown

app = typer.Typer(
    help="Cluster English and Chinese documents into named topics.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("textclust", version("textclust"))
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command("batch", help="Cluster each dump on its own, into a subfolder of DIR. A rerun skips what is finished.")
@app.command("cluster", help="Cluster documents, and write assignments, a summary, a model and a report.")
def cluster_or_batch(
    context: typer.Context,
    inputs: o.Inputs,
    output: o.Folder,
    k: o.K = "auto",
    text_field: o.TextField = None,
    id_field: o.IdField = None,
    label_field: o.LabelField = None,
    encoding: o.Encoding = None,
    transpose: o.Transpose = False,
    carry: o.Carry = None,
    language: o.Language = "english",
    tokenizer: o.Tokenizer = "rjieba",
    stop_words: o.StopWords = None,
    user_dict: o.UserDict = None,
    method: o.Method = "apcesa",
    members: o.Members = None,
    select: o.Select = False,
    seed: o.Seed = 0,
    known: o.Known = None,
    links: o.Links = None,
    embed: o.Embed = None,
    sample: o.SampleSize = 50_000,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    form: o.Format = "csv",
    no_report: o.NoReport = False,
    quiet: o.Quiet = False,
) -> None:
    """The two commands take the same options."""
    values = dict(locals())
    from textclust.cli.session import session

    job = o.read_job(values, inputs, _command())
    if context.command.name == "batch":
        from textclust.cli.batch import report_batch
        from textclust.jobs.batch import run_batch

        with session(quiet, jobs, scheduler) as (threads, runner):
            outcomes = run_batch(job, threads, runner)
        report_batch(outcomes, output)
    else:
        from textclust.jobs.cluster import run_cluster

        with session(quiet, jobs, scheduler) as (threads, runner):
            summary = run_cluster(job, threads, runner)
        tables.print_summary(summary, output)


@app.command()
def predict(
    model: Annotated[Path, typer.Argument(metavar="DIR", help="A result folder, or a model file.")],
    inputs: o.Inputs,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The file for the assignments.")],
    text_field: o.TextField = None,
    id_field: o.IdField = None,
    label_field: o.LabelField = None,
    encoding: o.Encoding = None,
    transpose: o.Transpose = False,
    carry: o.Carry = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    form: Annotated[
        str | None, typer.Option("--format", metavar="NAME", help="csv, jsonl or parquet. Default: by FILE's name.")
    ] = None,
    quiet: o.Quiet = False,
) -> None:
    """Assign new documents with a saved model."""
    values = dict(locals())
    from textclust.cli.session import session
    from textclust.jobs.predict import run_predict

    with session(quiet, jobs, scheduler) as (threads, runner):
        tally = run_predict(model, inputs, output, o.read_options(values), form, threads, runner)
    tables.print_prediction(tally, output)


@app.command()
def evaluate(
    predicted: Annotated[str, typer.Argument(help="Assignments, or the result folder that holds them.")],
    truth: Annotated[str, typer.Argument(help="Known topics: a labelled corpus, or a table of id and label.")],
    id_field: o.IdField = None,
    label_field: o.LabelField = None,
    encoding: o.Encoding = None,
    as_json: o.Json = False,
) -> None:
    """Score any assignment against known topics. The options describe TRUTH."""
    from textclust.jobs.evaluate import run_evaluate

    with shown():
        result = run_evaluate(predicted, truth, encoding, id_field, label_field)
    if as_json:
        print(json.dumps(result))
    else:
        tables.print_evaluation(result)


@app.command()
def compare(
    inputs: o.Inputs,
    k: o.K = "auto",
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", "--methods", metavar="NAME", help="Repeat, or separate by commas. Default: all."),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="How many seeds to run each method with.")] = 3,
    text_field: o.TextField = None,
    id_field: o.IdField = None,
    label_field: o.LabelField = None,
    encoding: o.Encoding = None,
    transpose: o.Transpose = False,
    language: o.Language = "english",
    tokenizer: o.Tokenizer = "rjieba",
    stop_words: o.StopWords = None,
    user_dict: o.UserDict = None,
    members: o.Members = None,
    select: o.Select = False,
    seed: o.Seed = 0,
    embed: o.Embed = None,
    sample: o.SampleSize = 50_000,
    jobs: o.Jobs = None,
    as_json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Score methods, over several seeds, on a labelled corpus."""
    values = dict(locals())
    from textclust.cli.session import session
    from textclust.jobs.compare import run_compare
    from textclust.methods import METHODS

    names = [name.strip() for listed in methods or METHODS for name in listed.split(",")]
    with session(quiet, jobs) as (threads, _):
        results = run_compare(inputs, o.read_settings(values), o.read_options(values), names, seeds, threads)
    if as_json:
        print(json.dumps([asdict(result) for result in results]))
    else:
        tables.print_comparison(results)


@app.command()
def images(
    folder: Annotated[str, typer.Argument(help="A folder of photos. Its subfolders are known topics.")],
    output: o.Folder,
    k: o.K = "auto",
    method: o.Method = "ap-kmeans",
    seed: o.Seed = 0,
    known: o.Known = None,
    links: o.Links = None,
    jobs: o.Jobs = None,
    form: o.Format = "csv",
    no_report: o.NoReport = False,
    quiet: o.Quiet = False,
) -> None:
    """Cluster photos by colour, texture and edges."""
    values = dict(locals())
    from textclust.cli.session import session
    from textclust.jobs.photos import run_images

    with session(quiet, jobs) as (threads, _):
        summary = run_images(o.read_job(values, [folder], _command()), threads)
    tables.print_summary(summary, output)


def _command() -> str:
    return shlex.join(["textclust", *sys.argv[1:]])
