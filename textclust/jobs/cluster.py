"""The main job: sample a dump, fit, assign every document, write the result folder."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from textclust.corpus import Documents, ReadOptions, Source, open_source
from textclust.errors import InputError
from textclust.files import MODEL_FILE, REPORT_FILE, SUMMARY_FILE, refuse_overwriting, staged
from textclust.jobs.assignments import check_format, write_assignments
from textclust.jobs.folder import earlier_results, refuse_foreign
from textclust.jobs.guidance import Knowledge
from textclust.jobs.runner import LocalRunner, Runner
from textclust.jobs.summary import Shown, describe_model
from textclust.model import Sample, Settings, fit_model, prepare, write_model
from textclust.progress import notify, stage, timed


@dataclass(frozen=True)
class ClusterJob:
    """Everything that decides a run's result files."""

    inputs: Sequence[str]
    output: Path
    settings: Settings = field(default_factory=Settings)
    reading: ReadOptions = field(default_factory=ReadOptions)
    known: Path | None = None
    links: Path | None = None
    form: str = "csv"
    report: bool = True
    word_lists: Sequence[Path] = ()  # already in the settings; named so that they are never overwritten
    command: str = ""

    def __post_init__(self) -> None:
        check_format(self.form)

    @property
    def files(self) -> list[str]:
        """The names of the result files. The summary is last: it is the sign that the others are whole."""
        return [f"assignments.{self.form}", MODEL_FILE, *[REPORT_FILE] * self.report, SUMMARY_FILE]


def run_cluster(job: ClusterJob, threads: int, runner: Runner | None = None) -> dict[str, Any]:
    """Write the result folder, and return its summary."""
    with open_source(job.inputs, job.reading, earlier_results(job.output)) as source:
        return cluster_source(job, source, threads, runner)


def cluster_source(
    job: ClusterJob,
    source: Source,
    threads: int,
    runner: Runner | None = None,
    thumbnail: Callable[[str], str] | None = None,
) -> dict[str, Any]:
    """The same for an open source. With `thumbnail`, which draws the document with an id, its rows are photos."""
    runner, settings = runner or LocalRunner(threads), job.settings
    inputs = [*source.files, *job.word_lists, *filter(None, (job.known, job.links))]
    outdated = [path for path in earlier_results(job.output) if path.name not in job.files]
    refuse_overwriting([*(job.output / name for name in job.files), *outdated], inputs)
    refuse_foreign(job.output, job.files)
    notify(*source.notices)
    with timed() as timings, staged(job.output, job.files) as staging:
        guidance = Knowledge.read(job.known, job.links).find_in(source)
        sample = draw_sample(source, runner, settings.sample)
        prepared = prepare(
            sample, settings, threads, guidance, terms=source.terms, kind="photos" if thumbnail else None
        )
        fit = fit_model(prepared, settings, threads, prepared.sample.name)
        tally = write_assignments(fit.assigner, source, runner, staging / job.files[0], job.form, sample.n_rows)
        if tally.n_documents != sample.n_rows:
            raise InputError("The input changed while it was being read. Run again once it is complete.")
        model, scores = fit.assigner.model.with_sizes(tally.sizes), tally.scores()
        write_model(model, staging / MODEL_FILE)
        summary = {
            "n_documents": tally.n_documents,
            "n_unassigned": tally.n_unassigned,
            "n_fitted": len(prepared.encoded.rows),
            **describe_model(model),
            **({} if scores is None else {"scores": scores.to_dict()}),
            "violations": fit.violations,
            "inputs": list(job.inputs),
            "notices": source.notices,
            "command": job.command,
            "files": job.files,
            "timings": timings,
        }
        if job.report:
            with stage("report"):
                from textclust.report import render_report

                page = render_report(summary, Shown.of(fit).documents(model, thumbnail))
                (staging / REPORT_FILE).write_text(page, "utf-8", "replace")
        (staging / SUMMARY_FILE).write_text(json.dumps(summary, ensure_ascii=False, indent=2), "utf-8", "replace")
    for path in outdated:  # such as last time's report, which would now describe another result
        path.unlink(missing_ok=True)
    return summary


def draw_sample(source: Source, runner: Runner, size: int) -> Sample:
    with stage("reading"):
        sample: Sample = runner.reduce(_sample_batch, partial(Sample.draw, size=size), source)
    return sample


def _sample_batch(batch: Documents) -> Sample:
    return Sample.of(batch.content, batch.ids, batch.labels)
