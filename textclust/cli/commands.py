"""The commands. Each runs a job and prints the result."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from textclust.cli import options, tables
from textclust.cli.progress import shown
from textclust.cli.session import session


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="textclust", message="%(prog)s %(version)s")
def app() -> None:
    """Cluster English and Chinese documents into named topics."""


@app.command(short_help="Cluster documents: the main job.")
@options.clustering
def cluster(**values: Any) -> None:
    """Cluster documents, and write assignments, a summary, a model and a report.

    An INPUT is a table, a text file, a folder, an archive, a matrix, or - for standard input.
    """
    from textclust.jobs.cluster import run_cluster

    job = options.read_job(values)
    with session(values) as (threads, runner):
        summary = run_cluster(job, threads, runner)
    tables.print_summary(summary, job.output)


@app.command()
@options.clustering
def batch(**values: Any) -> None:
    """Cluster each dump on its own, into a subfolder of DIR. A rerun skips what is finished."""
    from textclust.cli.batch import report_batch
    from textclust.jobs.batch import run_batch

    job = options.read_job(values)
    with session(values) as (threads, runner):
        outcomes = run_batch(job, threads, runner)
    report_batch(outcomes, job.output)


@app.command()
@click.argument("model", metavar="DIR", type=options.PATH)
@options.inputs
@options.option("-o --output", "FILE", "The file for the assignments.", required=True)
@options.option("--format form", "NAME", "csv, jsonl or parquet. Default: by FILE's name.")
@options.together(options.reading, options.carry, options.scheduler, options.running)
def predict(model: Path, inputs: list[str], output: Path, form: str | None, **values: Any) -> None:
    """Assign new documents with a saved model. DIR is a result folder or a model file."""
    from textclust.jobs.predict import run_predict

    with session(values) as (threads, runner):
        tally = run_predict(model, inputs, output, options.read_options(values), form, threads, runner)
    tables.print_prediction(tally, output)


@app.command()
@click.argument("predicted")
@click.argument("truth")
@options.labelled
@options.as_json
def evaluate(predicted: str, truth: str, as_json: bool, **values: Any) -> None:
    """Score any assignment against known topics.

    PREDICTED is a result folder or a table of assignments. TRUTH, which the options describe, is a labelled corpus or
    a table of id and label.
    """
    from textclust.jobs.evaluate import run_evaluate

    with shown():
        result = run_evaluate(predicted, truth, values["encoding"], values["id_field"], values["label_field"])
    if as_json:
        print(json.dumps(result))
    else:
        tables.print_evaluation(result)


@app.command()
@options.inputs
@options.k
@options.option("--method --methods methods", "NAME", "Repeat, or separate by commas. Default: all.", multiple=True)
@options.option("--seeds", "N", "How many seeds to run each method with.", default=3)
@options.together(options.reading, options.fitting, options.as_json, options.running)
def compare(inputs: list[str], methods: list[str], seeds: int, as_json: bool, **values: Any) -> None:
    """Score methods, over several seeds, on a labelled corpus."""
    from textclust.jobs.compare import run_compare
    from textclust.methods import METHODS

    names = [name.strip() for listed in methods or METHODS for name in listed.split(",")]
    settings, reading = options.read_settings(values), options.read_options(values)
    with session(values) as (threads, _):
        results = run_compare(inputs, settings, reading, names, seeds, threads)
    if as_json:
        print(json.dumps([asdict(result) for result in results]))
    else:
        tables.print_comparison(results)


@app.command()
@click.argument("folder")
@options.together(options.k, options.folder, options.method("ap-kmeans"), options.seed)
@options.together(options.guidance, options.writing, options.running)
def images(folder: str, **values: Any) -> None:
    """Cluster photos by colour, texture and edges. Subfolders are known topics, used only for scoring."""
    from textclust.jobs.photos import run_images

    job = options.read_job(values | {"inputs": [folder]})
    with session(values) as (threads, _):
        summary = run_images(job, threads)
    tables.print_summary(summary, job.output)
    if job.settings.k is None:
        print("The number of clusters was found automatically; -k sets it.")
