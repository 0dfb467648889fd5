"""Assigning new documents with a saved model."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from textclust.corpus import ReadOptions, open_source
from textclust.errors import InputError
from textclust.files import refuse_overwriting, staged
from textclust.jobs.assignments import Tally, check_format, write_assignments
from textclust.jobs.folder import FORMATS, model_file
from textclust.jobs.runner import LocalRunner, Runner
from textclust.model import Model, read_model
from textclust.progress import notify


def run_predict(
    model_path: Path,
    inputs: Sequence[str],
    output: Path,
    reading: ReadOptions,
    form: str | None,
    jobs: int,
    runner: Runner | None = None,
) -> Tally:
    """Write the assignments to `output`, by default in the format that its name suggests."""
    suffix = output.suffix.lower().removeprefix(".")
    if form is None and suffix not in (*FORMATS, "", "txt"):
        raise InputError(f"Cannot write a .{suffix} file. End the name in .csv, .jsonl or .parquet, or give --format.")
    form = form or (suffix if suffix in FORMATS else "csv")
    check_format(form)
    model = read_model(model_file(model_path))
    if is_photos := model.encoder.kind == "photos":
        from textclust.jobs.photos import open_photos
    own_files = [output] if not output.is_file() or _is_assignments(output) else []
    with nullcontext(open_photos(inputs, jobs)[0]) if is_photos else open_source(inputs, reading, own_files) as source:
        refuse_overwriting([output], [*source.files, model_file(model_path)])
        if source.terms is not None and model.encoder.kind != "texts" and _other_terms(source.terms, model):
            raise InputError(f"{inputs[0]} has other terms than the model. Give a matrix with the same columns.")
        notify(*source.notices)
        with staged(output.parent, [output.name]) as staging:
            return write_assignments(model, source, runner or LocalRunner(jobs), staging / output.name, form)


def _other_terms(terms: list[str], model: Model) -> bool:
    return model.encoder.spellings[0] != "term 1" and terms != model.encoder.spellings


def _is_assignments(path: Path) -> bool:
    """Whether this is last time's output, which inside an input folder is no document."""
    with path.open("rb") as file:
        return file.read(24).startswith(b"\xef\xbb\xbfid,cluster,confidence")
