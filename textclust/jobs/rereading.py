"""The edits that need the documents: reading a run's inputs again, and making sure that they are the same."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from textclust.corpus import Source, open_source
from textclust.errors import InputError
from textclust.jobs.results import ClusterJob, Thumbnail, assign_all, draw_sample
from textclust.jobs.runner import LocalRunner
from textclust.jobs.tally import Tally
from textclust.model import Model, Sample
from textclust.model.editing import edited, split_topic
from textclust.pipeline import Result
from textclust.topics.edits import Edit

if TYPE_CHECKING:
    from textclust.report import ReportDocuments

Rewritten = tuple[Model, Tally, Callable[[], "ReportDocuments"] | None]


class InputsGoneError(InputError):
    """The inputs of a run cannot be read again as they were."""


def from_inputs(
    job: ClusterJob,
    staging: Path,
    model: Model,
    edits: Sequence[Edit],
    home: Path,
    old: Tally,
    threads: int,
    own_files: list[Path],
    is_same: Callable[[Sample], bool],
) -> Rewritten:
    """Read the inputs again, split what is to be split, and assign every row anew.

    `is_same` tells the inputs by their sample, for a folder that has no checksums of them.
    """
    runner = LocalRunner(threads)
    with _reopened(job, model, home, [path.absolute() for path in own_files], threads) as (source, thumbnail):
        sample = draw_sample(source, runner, model.settings.sample).completed()
        if sample.n_rows != old.n_documents or not (any(old.checksums) or is_same(sample)):
            raise _changed(job)
        for edit in edits:
            model = split_topic(model, edit, sample, threads) if edit.edit == "split" else edited(model, edit)
        features = model.encoder.encode(sample.documents.content).merged(sample.weights())
        result = Result.of(model, sample, features, threads)
        tally, documents = assign_all(job, staging, source, result, runner, thumbnail)
        if any(old.checksums) and tally.checksums != old.checksums:
            raise _changed(job)
        shown = documents and documents()  # while the paths of photos still hold
    return model, tally, None if shown is None else lambda: shown


@contextmanager
def _reopened(
    job: ClusterJob, model: Model, home: Path, own_files: list[Path], threads: int
) -> Iterator[tuple[Source, Thumbnail | None]]:
    """The inputs, from the folder that the run started in or, if they are not there, from this one."""
    starts = [
        start for start in (home, Path.cwd()) if all((start / Path(name).expanduser()).exists() for name in job.inputs)
    ]
    if not starts:
        where = "came from standard input" if "-" in job.inputs else f"are no longer at {', '.join(job.inputs)}"
        raise InputsGoneError(f"This edit needs the documents, which {where}. Put them back, or cluster them again.")
    with chdir(starts[0] if starts[0].is_dir() else "."):
        if model.encoder.kind == "photos":
            from textclust.jobs.photos import open_photos

            yield open_photos(job.inputs, threads, own_files)
        else:
            options = replace(job.source_options(), columns=dict.fromkeys(job.by, "--by"))
            with open_source(job.inputs, options, own_files) as source:
                yield source, None


def _changed(job: ClusterJob) -> InputsGoneError:
    return InputsGoneError(
        f"This edit needs the documents, and {', '.join(job.inputs)} changed since they were clustered. "
        "Put back the earlier version, or cluster again."
    )
