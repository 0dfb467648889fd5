"""The main job: sample a dump, fit, assign every document, write the result folder."""

from typing import Any

from textclust.corpus import Source, count_notices, open_source
from textclust.jobs.folder import earlier_results
from textclust.jobs.guidance import find_guidance
from textclust.jobs.results import (
    ClusterJob,
    Thumbnail,
    assign_all,
    check_early,
    draw_sample,
    result_folder,
    write_results,
)
from textclust.jobs.runner import LocalRunner, Runner
from textclust.model import Guidance, Sample
from textclust.pipeline import Extras, Result, fit
from textclust.progress import notify, timed
from textclust.topics.following import followed_columns

__all__ = ["ClusterJob", "cluster_source", "run_cluster"]


def run_cluster(job: ClusterJob, threads: int, runner: Runner | None = None) -> dict[str, Any]:
    """Write the result folder, and return its summary."""
    with open_source(job.inputs, job.source_options(), earlier_results(job.output)) as source:
        return cluster_source(job, source, threads, runner)


def cluster_source(
    job: ClusterJob, source: Source, threads: int, runner: Runner | None = None, thumbnail: Thumbnail | None = None
) -> dict[str, Any]:
    """The same for an open source. With `thumbnail`, its rows are photos."""
    runner, notices = runner or LocalRunner(threads), []

    def note(texts: list[str]) -> None:
        notices.extend(texts)
        notify(*texts)

    settings, unused = job.settings.in_effect(has_texts=not source.is_matrix)
    with timed() as timings, result_folder(job, source.files) as staging:
        note(source.notices + unused)
        guidance = find_guidance(job.known, job.links, source)
        sample = draw_sample(source, runner, settings.sample)
        note(count_notices(sample.skipped))
        check_early(job, sample)
        if sample.is_partial:
            notify(f"Fitting on {len(sample):,} of the {sample.n_rows:,} documents; --sample sets its size.")
        extras = Extras(
            guidance=guidance, terms=source.terms, text_fields=source.text_fields, is_photos=bool(thumbnail)
        )
        result = fit(sample, settings, threads, extras)
        note(result.model.notices)
        tally, documents = assign_all(job, staging, source, result, runner, thumbnail)
        about = {
            "n_fitted": int(result.features.usable.sum()),
            "cleaning": result.features.cleaning,
            "violations": _violations(result, guidance),
            "questions": _questions(job, source, result),
            "notices": notices,
            **job.record(),
            "timings": timings,
        }
        return write_results(job, staging, result.model, tally, about, documents)


def _violations(result: Result, guidance: Guidance | None) -> list[dict[str, Any]]:
    pairs = guidance.named_pairs(result.violations, Sample.id_at) if guidance else []
    return [{"a": a, "b": b, "link": link} for a, b, link in pairs]


def _questions(job: ClusterJob, source: Source, result: Result) -> list[str]:
    """Whether the user wants to ignore a column that the clusters mostly repeat."""
    columns = result.sample.documents.columns
    ignored = [columns[name] for name in job.settings.ignore]
    groups = {name: columns[name] for name in source.group_columns if columns[name] not in ignored}
    return followed_columns(groups, result.assignment.cluster)
