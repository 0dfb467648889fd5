"""Writing a result folder: what `cluster`, `update` and `edit` share."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from textclust.corpus import ReadOptions, Source, count_notices
from textclust.errors import InputError
from textclust.files import (
    BREAKDOWN_FILE,
    CLUSTERS_FILE,
    EDITS_FILE,
    MODEL_FILE,
    REPORT_FILE,
    SUMMARY_FILE,
    refuse_overwriting,
    staged,
)
from textclust.jobs.assignments import BatchWork, write_assignments
from textclust.jobs.folder import earlier_results, refuse_edited, refuse_foreign
from textclust.jobs.formats import check_format, write_csv
from textclust.jobs.runner import Runner
from textclust.jobs.shown import Shown
from textclust.jobs.summary import describe_run, topic_table
from textclust.jobs.tally import Tally
from textclust.jobs.workbook import check_rows
from textclust.model import Model, Sample, Settings, write_model
from textclust.pipeline import Result
from textclust.progress import notify, stage
from textclust.report import ReportDocuments, render_report
from textclust.topics.breakdown import breakdown_table
from textclust.topics.counts import Counts

Thumbnail = Callable[[str], str]  # draws the photo with an id


@dataclass(frozen=True)
class ClusterJob:
    """Everything that decides a run's result files."""

    inputs: Sequence[str]
    output: Path
    settings: Settings = field(default_factory=Settings)
    read_options: ReadOptions = field(default_factory=ReadOptions)
    known: Path | None = None
    links: Path | None = None
    by: Sequence[str] = ()
    form: str = "csv"
    report: bool = True
    word_lists: Sequence[Path] = ()  # already in the settings; named so that they are never overwritten
    command: str = ""
    is_edited: bool = False

    def __post_init__(self) -> None:
        check_format(self.form)

    @property
    def files(self) -> list[str]:
        """The names of the result files. The summary is last: it is the sign that the others are whole."""
        optional = {BREAKDOWN_FILE: bool(self.by), EDITS_FILE: self.is_edited, REPORT_FILE: self.report}
        wanted = [name for name, is_wanted in optional.items() if is_wanted]
        return [f"assignments.{self.form}", CLUSTERS_FILE, MODEL_FILE, *wanted, SUMMARY_FILE]

    def source_options(self) -> ReadOptions:
        """The user's reading options, with the columns that the job itself needs."""
        columns = dict.fromkeys(self.settings.ignore, "--ignore") | dict.fromkeys(self.by, "--by")
        carry = self.read_options.carry or (("*",) if self.form == "xlsx" else ())
        return replace(self.read_options, carry=carry, columns=columns, groups=True, unit=self.settings.unit)

    def record(self) -> dict[str, Any]:
        """For the summary: what it takes to read the inputs again."""
        return {
            "inputs": list(self.inputs),
            "read_options": asdict(self.read_options),
            "by": list(self.by),
            "working_folder": os.path.relpath(Path.cwd(), os.path.realpath(self.output)),
            "command": self.command,
        }


@contextmanager
def result_folder(job: ClusterJob, inputs: Sequence[Path], replaces_edits: bool = False) -> Iterator[Path]:
    """A staging folder for the job's files. Once they are whole they replace all those of the last run."""
    outdated = [path.name for path in earlier_results(job.output) if path.name not in job.files]
    side_files = [*job.word_lists, *filter(None, (job.known, job.links))]
    refuse_overwriting([job.output / name for name in (*job.files, *outdated)], [*inputs, *side_files])
    refuse_foreign(job.output, job.files)
    with staged(job.output, job.files, outdated) as staging:
        if not replaces_edits:
            refuse_edited(job.output)
        yield staging


def draw_sample(source: Source, runner: Runner, size: int) -> Sample:
    with stage("reading"):
        sample: Sample = runner.reduce(Sample.of, partial(Sample.draw, size=size), source)
    if not sample.n_rows:
        counts = "; ".join(count_notices(sample.skipped))
        raise InputError(f"No document is left to cluster ({counts}). Check the input, and the values of any --where.")
    return sample


def check_early(job: ClusterJob, sample: Sample) -> None:
    """Refuse before the fit what could not be written after it."""
    if job.form == "xlsx":
        check_rows(sample.n_rows)
    Counts.of({name: sample.documents.columns[name] for name in job.by}, np.zeros(len(sample), np.int32))


def assign_all(
    job: ClusterJob, staging: Path, source: Source, result: Result, runner: Runner, thumbnail: Thumbnail | None = None
) -> tuple[Tally, Callable[[], ReportDocuments] | None]:
    """Write the assignments. The function, if there is to be a report, gives its documents."""
    named = source.carried if job.read_options.carry else ()
    shown = Shown(result, columns=[*job.by, *named]) if job.report else None
    with_text = job.form == "xlsx" or job.settings.unit != "document"  # a passage is nowhere else to be found
    work = BatchWork(
        model=result.model,
        assign=result.assigner(),
        carried=[name for name in source.carried if not (with_text and (name,) == source.text_fields)],
        with_text=with_text,
        by=job.by,
        picker=shown.picker if shown else None,
    )
    with ThreadPoolExecutor(1) as beside:
        if shown and runner.has_spare_thread:
            beside.submit(shown.lay_out)  # should it fail, it fails again when the report asks for the map
        tally = write_assignments(work, source, runner, staging / job.files[0], job.form, shown, result.sample.n_rows)
    if tally.n_documents != result.sample.n_rows:
        raise InputError("The input changed while it was being read. Run again once it is complete.")
    return tally, partial(shown.documents, result.model, thumbnail) if shown else None


def write_results(
    job: ClusterJob,
    staging: Path,
    model: Model,
    tally: Tally,
    about: dict[str, Any],
    documents: Callable[[], ReportDocuments] | None,
) -> dict[str, Any]:
    """Write every file but the assignments, and return the summary. `about` is what only the job can say."""
    model = model.with_sizes(tally.sizes)
    write_model(model, staging / MODEL_FILE, job.output)
    write_csv(topic_table(model.tree, tally.quotes), staging / CLUSTERS_FILE)
    breakdowns = tally.breakdowns(model)
    if job.by:
        write_csv(breakdown_table(breakdowns), staging / BREAKDOWN_FILE)
    summary = describe_run(model, tally, breakdowns)
    summary |= {name: value for name, value in about.items() if name not in summary} | {"files": job.files}
    notify(*(notice for breakdown in summary["breakdowns"] for notice in breakdown["notices"]))
    if job.is_edited:
        _write_json({"model": model.model_id, "edits": summary["edits"]}, staging / EDITS_FILE)
    if documents is not None:
        with stage("report"):
            (staging / REPORT_FILE).write_text(render_report(summary, documents()), "utf-8", "replace")
    _write_json(summary | {"tally": tally.pack()}, staging / SUMMARY_FILE)
    return summary


def _write_json(value: dict[str, Any], path: Path) -> None:
    # The standard library indents in Python, which takes long for a large confusion table.
    path.write_bytes(msgspec.json.format(json.dumps(value, ensure_ascii=False).encode(errors="replace")))
