"""Editing the topics of a result folder, and rewriting all its files to match."""

import json
from collections.abc import Iterator, Sequence
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from textclust.corpus import ReadOptions
from textclust.errors import InputError
from textclust.files import MODEL_FILE, REPORT_FILE, SUMMARY_FILE
from textclust.jobs import migration
from textclust.jobs.assignments import regrouped
from textclust.jobs.folder import earlier_results, read_summary
from textclust.jobs.formats import read_frames, write_frames
from textclust.jobs.rereading import InputsGoneError, Rewritten, from_inputs
from textclust.jobs.results import ClusterJob, result_folder, write_results
from textclust.jobs.summary import workbook_sheets
from textclust.jobs.tally import Tally
from textclust.model import Model, Sample, read_model
from textclust.model.editing import edited, undone
from textclust.progress import notify
from textclust.topics.edits import Edit

if TYPE_CHECKING:
    from textclust.report import ReportDocuments


def read_edits(path: Path, folder: Path) -> list[Edit]:
    """The edits of a file, but for those at its start that the folder already has."""
    try:
        values = json.loads(path.read_text("utf-8-sig"))
        model_id, edits = values["model"], list(values["edits"])
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f'{path} is no file of edits: it must be JSON with "model" and a list of "edits".') from error
    summary = editable_summary(folder)
    if model_id != summary["model_id"]:
        raise InputError(
            f"{path} holds edits for another model ({model_id}), whose ids mean other topics than in {folder}."
        )
    done = summary["edits"]
    return [Edit.from_dict(edit) for edit in (edits[len(done) :] if edits[: len(done)] == done else edits)]


def run_edit(
    folder: Path,
    edits: Sequence[Edit],
    n_undone: int = 0,
    output: Path | None = None,
    threads: int = 1,
    embed: Any = None,
) -> dict[str, Any]:
    """Undo the last edits, apply these, and return the new summary."""
    summary, in_place = editable_summary(folder), output is None or (output.exists() and output.samefile(folder))
    before = model = read_model(folder / MODEL_FILE, embed=embed)
    if (model.model_id, [edit.to_dict() for edit in model.edits]) != (summary["model_id"], summary["edits"]):
        raise InputError(f"The model in {folder} is not the one that its summary describes. Run `cluster` again.")
    undone_kinds = {edit.edit for edit in model.edits[len(model.edits) - n_undone :]}
    for _ in range(n_undone):
        model = undone(model)
    job = _job(summary, model, (output or folder).absolute(), is_edited=bool(model.edits or edits))
    home, kinds = (folder / summary["working_folder"]).resolve(), {edit.edit for edit in edits}
    with result_folder(job, [], replaces_edits=in_place) as staging:
        if editable_summary(folder) != summary:
            raise InputError(f"Another run has just changed {folder}. Look at it, and edit again.")
        tally, rewritten = Tally.unpack(summary["tally"]), None
        if undone_kinds - {"rename"} or kinds & {"split", "level"}:
            try:
                is_same = partial(_is_assigned_as_in, (folder / job.files[0]).absolute(), job.form, before)
                rewritten = from_inputs(
                    job, staging, model, edits, home, tally, threads, earlier_results(folder), is_same
                )
            except InputsGoneError:
                if "split" in kinds or not _keeps_rows_together(before, _with_edits(model, edits)):
                    raise
                notify("The inputs are gone or have changed, so `confidence` and `runner_up` were not worked out anew.")
        model, tally, documents = rewritten or _from_results(
            job, staging, folder, before, _with_edits(model, edits), tally
        )
        about = {name: value for name, value in summary.items() if name != "tally"}
        with chdir(home if home.is_dir() else "."):
            return write_results(job, staging, model, tally, about | job.record(), documents)


def editable_summary(folder: Path) -> dict[str, Any]:
    summary = read_summary(folder)
    if summary is None:
        raise InputError(
            f"{folder} is no result folder: it has no {SUMMARY_FILE}. Give the folder that `cluster` wrote."
        )
    return summary if "tally" in summary else migration.present_summary(summary, folder)


def _job(summary: dict[str, Any], model: Model, output: Path, is_edited: bool) -> ClusterJob:
    options = {name: _tuples(value) for name, value in summary["read_options"].items()}
    return ClusterJob(
        inputs=summary["inputs"],
        output=output,
        settings=model.settings,
        read_options=ReadOptions(**options),
        by=summary["by"],
        form=Path(summary["files"][0]).suffix.removeprefix("."),
        report=REPORT_FILE in summary["files"],
        command=summary["command"],
        is_edited=is_edited,
    )


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _with_edits(model: Model, edits: Sequence[Edit]) -> Model:
    for edit in edits:
        model = edited(model, edit)
    return model


def _keeps_rows_together(before: Model, after: Model) -> bool:
    """Whether each row's finest topic before tells its finest topic after."""
    old, new = before.tree.leaves, after.tree.leaves
    return len(old) == len(new) and bool((new[old < 0] < 0).all()) and len({*zip(old, new, strict=True)}) == len({*old})


def _is_assigned_as_in(path: Path, form: str, model: Model, sample: Sample) -> bool:
    """Whether the sampled rows have the ids and topics that the assignments give them."""
    try:
        written = pl.concat(frame.select("id", "cluster") for frame in read_frames(path, form))[sample.rows]
    except (pl.exceptions.PolarsError, FileNotFoundError, ValueError, IndexError):
        return False
    ids = [sample.id_at(place) for place in range(len(sample))]
    agrees = model.assign(sample.documents.content).cluster == written["cluster"].to_numpy()
    return written["id"].to_list() == ids and bool(agrees.mean() >= migration.ASSIGNED_ALIKE)


def _from_results(job: ClusterJob, staging: Path, folder: Path, before: Model, after: Model, tally: Tally) -> Rewritten:
    """Rewrite the assignments and the report's documents from the folder's own."""
    path, is_first_release = folder / job.files[0], "tally" not in (read_summary(folder) or {})

    def frames() -> Iterator[pl.DataFrame]:
        sizes = np.zeros(before.next_id + 1, np.int64)
        try:
            for frame in read_frames(path, job.form):
                sizes += np.bincount(frame["cluster"].to_numpy() + 1, minlength=len(sizes))
                yield regrouped(migration.with_reasons(frame) if is_first_release else frame, before.tree, after.tree)
        except (pl.exceptions.PolarsError, FileNotFoundError, ValueError, TypeError, IndexError):
            sizes[0] = -1
        if sizes.sum() != tally.n_documents or any(
            sizes[topic.cluster + 1] != topic.size for topic in before.tree.main
        ):
            raise InputError(f"{path} is missing, or was changed since it was written. Put it back, or cluster again.")

    def documents() -> "ReportDocuments":
        from textclust.report import read_documents

        moves = dict(zip(before.tree.leaves.tolist(), after.tree.leaves.tolist(), strict=True))
        read = migration.report_documents if is_first_release else read_documents
        return read((folder / REPORT_FILE).read_text("utf-8")).moved(moves)

    write_frames(frames(), staging / job.files[0], job.form, lambda: workbook_sheets(after, tally))
    return after, tally, documents if job.report else None
