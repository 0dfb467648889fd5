"""Assigning new documents with a saved model."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from textclust.corpus import ReadOptions, open_source
from textclust.errors import InputError
from textclust.files import FORMATS, refuse_overwriting, staged_file
from textclust.jobs.assignments import Tally, check_format, write_assignments
from textclust.jobs.folder import earlier_results, is_assignments, model_file, refuse_result_file
from textclust.jobs.runner import LocalRunner, Runner
from textclust.model import read_model
from textclust.progress import notify


def run_predict(
    model_path: Path,
    inputs: Sequence[str],
    output: Path,
    reading: ReadOptions,
    form: str | None,
    threads: int,
    runner: Runner | None = None,
) -> Tally:
    """Write the assignments to `output`, by default in the format that its name suggests."""
    suffix = output.suffix.lower().removeprefix(".")
    if form is None and suffix not in (*FORMATS, "", "txt"):
        raise InputError(f"Cannot write a .{suffix} file. End the name in .csv, .jsonl or .parquet, or give --format.")
    if str(output) == "-":
        raise InputError("The assignments cannot go to standard output. Give -o a file name.")
    form = form or (suffix if suffix in FORMATS else "csv")
    check_format(form)
    if model_file(model_path).suffix != ".npz" or not os.path.lexists(model_file(model_path)):
        for given in inputs:
            if given.endswith(".npz") or earlier_results(Path(given)):
                raise InputError(f"The model comes first, then the documents: textclust predict {given} {model_path}")
    model = read_model(model_file(model_path))
    if is_photos := model.encoder.kind == "photos":
        from textclust.jobs.photos import open_photos
    own_files = earlier_results(model_path) + [output] * is_assignments(output)
    with (
        nullcontext(open_photos(inputs, threads)[0]) if is_photos else open_source(inputs, reading, own_files) as source
    ):
        refuse_overwriting([output], [*source.files, model_file(model_path)])
        refuse_result_file(output)
        if source.terms is not None and not model.encoder.accepts(source.terms):
            raise InputError(f"{inputs[0]} has other terms than the model. Give a matrix with the same columns.")
        notify(*source.notices)
        if model.encoder.kind == "texts" and model.rule.vectors is not None and model.settings.embed is None:
            notify("The model was fitted with embeddings given in Python. Without them, it goes by words alone.")
        with staged_file(output) as path:
            return write_assignments(model, source, runner or LocalRunner(threads), path, form)
