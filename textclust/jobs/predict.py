"""Assigning new documents with a saved model."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from textclust.corpus import ReadOptions, count_notices, open_source
from textclust.errors import InputError
from textclust.features.matrix_encoder import MatrixEncoder
from textclust.files import FORMATS, refuse_overwriting, staged_file
from textclust.jobs.assignments import BatchWork, write_assignments
from textclust.jobs.folder import earlier_results, is_assignments, model_file, refuse_result_file
from textclust.jobs.formats import check_format
from textclust.jobs.runner import LocalRunner, Runner
from textclust.model import Model, read_model
from textclust.progress import notify


def run_predict(
    model_path: Path,
    inputs: Sequence[str],
    output: Path,
    options: ReadOptions,
    form: str | None,
    threads: int,
    runner: Runner | None = None,
    embed: str | None = None,
) -> dict[str, Any]:
    """Write the assignments to `output`, by default in the format that its name suggests, and return their counts."""
    form, model = _form(output, form), open_model(model_path, inputs, "predict", embed)
    if is_photos := model.encoder.kind == "photos":
        from textclust.jobs.photos import open_photos
    own_files = earlier_results(model_path) + [output] * is_assignments(output)
    options = replace(options, fitted_fields=model.text_fields, unit=model.settings.unit)
    with (
        nullcontext(open_photos(inputs, threads)[0]) if is_photos else open_source(inputs, options, own_files) as source
    ):
        refuse_overwriting([output], [*source.files, model_file(model_path)])
        refuse_result_file(output)
        if source.terms and isinstance(model.encoder, MatrixEncoder) and not model.encoder.accepts(source.terms):
            raise InputError(f"{inputs[0]} has other terms than the model. Give a matrix with the same columns.")
        notify(*source.notices)
        if model.encoder.kind == "texts" and model.rule.vectors is not None and model.settings.embed is None:
            notify("The model was fitted with embeddings given in Python. Without them, it goes by words alone.")
        work = BatchWork(model=model, carried=source.carried, with_text=form == "xlsx" or options.unit != "document")
        with staged_file(output) as path:
            tally = write_assignments(work, source, runner or LocalRunner(threads), path, form)
    notify(*count_notices(tally.skipped))
    scores = tally.scores(model)
    return {
        "n_documents": tally.n_documents,
        "unassigned": tally.unassigned(model),
        "scores": scores and scores.to_dict(),
    }


def open_model(path: Path, inputs: Sequence[str], command: str, embed: str | None = None) -> Model:
    """The model of a result folder or a file, which the user may have named after the inputs."""
    if model_file(path).suffix != ".npz" or not os.path.lexists(model_file(path)):
        for given in inputs:
            if given.endswith(".npz") or earlier_results(Path(given)):
                raise InputError(f"The model comes first, then the documents: textclust {command} {given} {path}")
    model = read_model(model_file(path), embed=embed)
    if embed is not None and model.rule.vectors is None:
        raise InputError("This model was fitted without embeddings, and cannot use them. Leave --embed out.")
    notify(*model.notices)
    return model


def _form(output: Path, form: str | None) -> str:
    suffix = output.suffix.lower().removeprefix(".")
    if form is None and suffix not in (*FORMATS, "", "txt"):
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(f"Cannot write a .{suffix} file. End the name in one of {endings}, or give --format.")
    if str(output) == "-":
        raise InputError("The assignments cannot go to standard output. Give -o a file name.")
    form = form or (suffix if suffix in FORMATS else "csv")
    check_format(form)
    return form
