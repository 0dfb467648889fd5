"""The commands. Each runs a job and prints the result."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from textclust.cli import options, printing, values
from textclust.cli.inheriting import as_typed, inherited
from textclust.cli.progress import shown
from textclust.cli.session import session

result_folder = click.argument("folder", metavar="DIR", type=options.PATH)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="textclust", message="%(prog)s %(version)s")
def app() -> None:
    """Cluster documents into named topics."""


@app.command(short_help="Cluster documents: the main job.")
@options.clustering
def cluster(**given: Any) -> None:
    """Cluster documents, and write assignments, topics, a summary, a model and a report.

    An INPUT is a table, a dump, a text file, a folder, an archive, a matrix, or - for standard input.
    """
    from textclust.jobs.cluster import run_cluster

    job = values.read_job(given)
    with session(given) as (threads, runner):
        summary = run_cluster(job, threads, runner)
    printing.print_summary(summary, job.output)


@app.command()
@options.clustering
def batch(**given: Any) -> None:
    """Cluster each dump on its own, into a subfolder of DIR. A rerun skips what is finished."""
    from textclust.cli.batch import report_batch
    from textclust.jobs.batch import run_batch

    job = values.read_job(given)
    with session(given) as (threads, runner):
        outcomes = run_batch(job, threads, runner)
    report_batch(outcomes, job.output)


@app.command()
@result_folder
@options.inputs
@options.option("-o --output", "FILE", "The file for the assignments.", required=True)
@options.option("--format form", "NAME", "csv, jsonl, parquet or xlsx. Default: by FILE's name.")
@options.together(options.reading, options.carry, options.moved_embed, options.scheduler, options.running)
def predict(folder: Path, inputs: list[str], output: Path, form: str | None, **given: Any) -> None:
    """Assign new documents with a saved model. DIR is a result folder or a model file."""
    from textclust.jobs.predict import run_predict

    with session(given) as (threads, runner):
        counts = run_predict(folder, inputs, output, values.read_options(given), form, threads, runner, given["embed"])
    printing.print_prediction(counts, output)


@app.command(short_help="Rename, merge, split or drop topics.")
@result_folder
@options.editing
@options.option("-o --output", "DIR", "Write here, and leave DIR as it is.")
@options.running
def edit(folder: Path, output: Path | None, **given: Any) -> None:
    """Change the topics of a result folder, and rewrite all its files. Other topics keep their ids and names.

    The order is: undo, the file of edits, merges, splits, renames, drops, the level.
    """
    from textclust.jobs.edit import read_edits, run_edit

    edits = [*(read_edits(given["edits"], folder) if given["edits"] else ()), *values.read_edit_options(given)]
    if not (edits or given["undo"] or given["edits"]):
        raise click.UsageError("Name an edit, such as --rename 3=Refunds or --merge 2,5.")
    with session(given) as (threads, _):
        summary = run_edit(folder, edits, given["undo"], output, threads)
    printing.print_summary(summary, output or folder)


@app.command(short_help="Add new documents to the topics, and find new ones.")
@result_folder
@options.inputs
@options.option("-o --output", "NEWDIR", "The folder for the new rows and the grown model.", required=True)
@options.together(options.breaking_down, options.reading, options.carry, options.moved_embed, options.writing)
@options.together(options.scheduler, options.running)
def update(folder: Path, **given: Any) -> None:
    """Give new documents to the topics of DIR, unless they form a new topic. DIR stays as it is.

    DIR is a result folder or a model file. The old documents are not needed. --by, --carry, --format and the reading
    options are those of the result folder, unless you give them again.
    """
    from textclust.jobs.folder import model_file, read_summary
    from textclust.jobs.update import run_update
    from textclust.progress import notify

    source_of = click.get_current_context().get_parameter_source
    before = inherited(read_summary(folder) or {}, given["inputs"])
    taken = {name: value for name, value in before.items() if source_of(name) is ParameterSource.DEFAULT}
    job = values.read_job(given | taken)
    with session(given) as (threads, runner):
        if taken:
            notify(f"As in {folder}: {as_typed(taken)}. To do without, give {model_file(folder)} in place of {folder}.")
        summary = run_update(folder, job, threads, runner, given["embed"])
    printing.print_summary(summary, job.output)


@app.command()
@click.argument("predicted")
@click.argument("truth")
@options.labelled
@options.option("--level", "N", "Score this level, from 1 for the coarsest. Default: the main one.")
@options.as_json
def evaluate(predicted: str, truth: str, level: int | None, as_json: bool, **given: Any) -> None:
    """Score any assignment against known topics.

    PREDICTED is a result folder or a table of assignments. TRUTH, which the options describe, is a labelled corpus or
    a table of id and label.
    """
    from textclust.jobs.evaluate import run_evaluate

    with shown():
        result = run_evaluate(predicted, truth, values.read_options(given), level)
    if as_json:
        print(json.dumps(result))
    else:
        printing.print_evaluation(result)


@app.command()
@options.inputs
@options.k
@options.option("--method --methods methods", "NAME", "Repeat, or separate by commas. Default: all.", multiple=True)
@options.option("--seeds", "N", "How many seeds to run each method with.", default=3)
@options.together(options.reading, options.fitting, options.as_json, options.running)
def compare(inputs: list[str], methods: list[str], seeds: int, as_json: bool, **given: Any) -> None:
    """Score methods, over several seeds, on a labelled corpus."""
    from textclust.jobs.compare import run_compare
    from textclust.methods import METHODS

    names = [name.strip() for listed in methods or METHODS for name in listed.split(",")]
    settings, read_options = values.read_settings(given), values.read_options(given)
    with session(given) as (threads, _):
        results = run_compare(inputs, settings, read_options, names, seeds, threads)
    if as_json:
        print(json.dumps([asdict(result) for result in results]))
    else:
        printing.print_comparison(results)


@app.command()
@click.argument("folder")
@options.together(options.k, options.folder, options.method("ap-kmeans"), options.seed)
@options.together(options.guidance, options.writing, options.running)
def images(folder: str, **given: Any) -> None:
    """Cluster photos by colour, texture and edges. Subfolders are known topics, used only for scoring."""
    from textclust.jobs.photos import run_images

    job = values.read_job(given | {"inputs": [folder]})
    with session(given) as (threads, _):
        summary = run_images(job, threads)
    printing.print_summary(summary, job.output)
    if job.settings.counts is None:
        print("The number of clusters was found automatically; -k sets it.")
