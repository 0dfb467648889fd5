"""Saving a model from Python, without ever leaving a result folder at odds with itself."""

import os
from pathlib import Path

from textclust.errors import InputError
from textclust.files import staged_file
from textclust.jobs.folder import earlier_results, model_file
from textclust.model import Model, write_model


def save_model(model: Model, path: Path, threads: int) -> None:
    """Write a model file. In place of a result folder's own model, an edited copy of it rewrites the whole folder."""
    target = Path(os.path.realpath(model_file(path)))
    if target not in earlier_results(target.parent):
        with staged_file(model_file(path)) as staging:
            write_model(model, staging, target.parent)
        return
    from textclust.jobs.edit import editable_summary, run_edit

    summary = editable_summary(target.parent)
    if summary["model_id"] != model.model_id or target != model_file(target.parent):
        raise InputError(
            f"{target} is a result of `cluster`, and the other files of its folder would not match this model. "
            "Save it under another path."
        )
    done, wanted = summary["edits"], [edit.to_dict() for edit in model.edits]
    shared = next(
        (at for at, (a, b) in enumerate(zip(done, wanted, strict=False)) if a != b), min(len(done), len(wanted))
    )
    run_edit(target.parent, model.edits[shared:], len(done) - shared, threads=threads, embed=model.settings.embedder)
