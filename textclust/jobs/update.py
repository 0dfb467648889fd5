"""Adding new documents to a model's topics, without the documents that it was fitted on."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textclust.corpus import Documents, count_notices, open_source
from textclust.errors import InputError
from textclust.features.encoder import TextEncoder
from textclust.features.extension import extend_encoder
from textclust.files import refuse_overwriting
from textclust.jobs.folder import earlier_results, model_file, read_summary
from textclust.jobs.predict import open_model
from textclust.jobs.results import ClusterJob, assign_all, check_early, draw_sample, result_folder, write_results
from textclust.jobs.runner import LocalRunner, Runner
from textclust.model import Model, Sample
from textclust.model.growth import grow
from textclust.model.renewal import Renewal
from textclust.pipeline import Extras, Result, digest
from textclust.progress import notify, stage, timed

_NOVEL = 0.9  # one in ten documents of a usual batch has a higher novelty
_FEWEST_TO_JUDGE = 10


def update(model: Model, documents: Documents | Sample, threads: int = 1, extras: Extras = Extras()) -> Result:  # noqa: B008 (frozen)
    """The grown model, and the new documents in it. Of the extras, `embeddings`, `terms` and `identify` count."""
    _check_updatable(model, has_embeddings=extras.embeddings is not None)
    if not isinstance(documents, Sample):
        documents = Sample.draw_from(documents, model.settings.sample, threads)
    sample, encoder = documents.completed(), model.encoder
    if isinstance(encoder, TextEncoder):
        vectors = None if extras.embeddings is None else extras.embeddings[sample.rows]
        encoder, features = extend_encoder(
            encoder, sample.documents, sample.weights(), model.settings.ignore, vectors, threads
        )
    elif extras.terms and not encoder.accepts(list(extras.terms)):
        raise InputError("The matrix has other terms than the model. Give one with the same columns.")
    else:
        features = encoder.encode(sample.documents.content).merged(sample.weights())
    if not features.usable.any():
        raise InputError(f"None of the {sample.n_rows:,} documents has a usable term. Check the column that was read.")

    with stage("finding new topics"):
        growth = grow(replace(model, encoder=encoder), features, threads)
    with stage("describing"):
        grown = Renewal(before=model, growth=growth, sample=sample, features=features, identify=extras.identify).model()
        model_id = digest(grown.rule, (grown.unedited or grown.tree).paths)
        grown = replace(grown, model_id=model_id, novelty=model.novelty.updated(grown.rule, features))
        result = Result.of(grown, sample, features, threads)
    is_in_doubt = _misfit_notices(result) and grown.structure != "none"
    return replace(result, model=replace(grown, structure="weak")) if is_in_doubt else result


def run_update(
    folder: Path, job: ClusterJob, threads: int, runner: Runner | None = None, embed: str | None = None
) -> dict[str, Any]:
    """Write the job's result folder and return its summary. The settings are those of the model in `folder`."""
    runner, model = runner or LocalRunner(threads), open_model(folder, job.inputs, "update", embed)
    _check_updatable(model, has_embeddings=False)
    if job.output.exists() and job.output.samefile(model_file(folder).parent) and earlier_results(job.output):
        raise InputError(f"An update leaves {folder} as it is. Give -o a new folder.")
    refuse_overwriting([model_file(job.output)], [model_file(folder)])
    job = replace(job, settings=replace(model.settings, ignore=()), is_edited=bool(model.edits))
    options = replace(job.source_options(), fitted_fields=model.text_fields)
    # A rerun may replace a folder whose edits all came from the model.
    inherits_edits = (read_summary(job.output) or {}).get("edits") == [edit.to_dict() for edit in model.edits]
    with (
        timed() as timings,
        open_source(job.inputs, options, earlier_results(job.output) + earlier_results(folder)) as source,
        result_folder(job, source.files, replaces_edits=inherits_edits) as staging,
    ):
        notify(*source.notices)
        sample = draw_sample(source, runner, model.settings.sample)
        notify(*count_notices(sample.skipped))
        check_early(job, sample)
        result = update(model, sample, threads, Extras(terms=source.terms))
        notify(*_misfit_notices(result))
        tally, documents = assign_all(job, staging, source, result, runner)
        about = {
            "n_fitted": int(result.features.usable.sum()),
            "cleaning": result.features.cleaning,
            "violations": [],
            "questions": [],
            "notices": [*source.notices, *count_notices(sample.skipped), *_misfit_notices(result)],
            **job.record(),
            "timings": timings,
        }
        return write_results(job, staging, result.model, tally, about, documents)


def _misfit_notices(result: Result) -> list[str]:
    """Every document gets the best of the old topics, even where none is any good."""
    assignment, weights = result.assignment, result.sample.weights()
    in_old = np.isin(assignment.cluster, [topic.cluster for topic in result.model.tree.main if not topic.new])
    n_misfits = weights[in_old & (assignment.novelty > _NOVEL)].sum()
    if n_misfits < max(_FEWEST_TO_JUDGE, weights[in_old].sum() / 2):
        return []
    return [
        f"{n_misfits / weights[in_old].sum():.0%} of the documents that went to old topics fit them far worse than "
        "the earlier ones did, and form no new topic. Check the input, or cluster it by itself."
    ]


def _check_updatable(model: Model, has_embeddings: bool) -> None:
    if model.rule.terms is None:
        raise InputError(
            f"An update tells new topics by their words, and this model was fitted on {model.encoder.kind}. Use "
            "`predict`, whose novelty shows what does not fit, or cluster the old and new documents together."
        )
    if has_embeddings and model.rule.vectors is None:
        raise InputError("This model was fitted without embeddings, and cannot use them. Leave them out.")
    if model.rule.vectors is not None and model.settings.embed is None and not has_embeddings:
        raise InputError("This model was fitted with embeddings given in Python. Update it there, with the new ones.")
