"""The one pipeline, from documents to a model. The command line, the estimator and `compare` all call `fit`."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from textclust.affinity.constraints import Violation
from textclust.arrays import Floats, Ints, Keys, find_keys
from textclust.corpus import Documents
from textclust.corpus.documents import Content
from textclust.errors import InputError
from textclust.features.encoded import Features
from textclust.features.encoder import TextEncoder
from textclust.features.matrix_encoder import MatrixEncoder
from textclust.methods import Rule
from textclust.model import Assignment, Guidance, Model, Sample, Settings
from textclust.model.describing import Describer, Identify
from textclust.model.fitted import Encoder
from textclust.model.grouping import group_rows
from textclust.model.guidance import known_names
from textclust.model.novelty import Novelty
from textclust.progress import stage

Assign: TypeAlias = Callable[[Content, Keys, Floats | None], Assignment]


@dataclass(frozen=True)
class Result:
    """A model with the sample that it was fitted on, and the sample's features and assignment."""

    model: Model
    sample: Sample
    features: Features
    assignment: Assignment
    violations: list[Violation] = field(default_factory=list)  # by place among the guidance's documents

    @classmethod
    def of(cls, model: Model, sample: Sample, features: Features, threads: int = 1) -> "Result":
        return cls(model, sample, features, model.judge(features, sample.keys, threads))

    def assigner(self) -> Assign:
        """`model.assign`, but given the documents' keys it reads only those beyond the sample. It pickles small."""
        return partial(_assign, self.model, self.sample.keys, self.assignment)


@dataclass(frozen=True)
class Extras:
    """What may come with the documents."""

    guidance: Guidance | None = None
    embeddings: Floats | None = None  # one for each row of the input
    terms: Sequence[str] | None = None  # the names of a matrix's columns
    text_fields: tuple[str, ...] = ()  # the columns that the texts came from
    is_photos: bool = False
    identify: Identify = Sample.id_at
    earlier: Result | None = None  # a fit of the same sample with the same text options, whose features are reused


def fit(documents: Documents | Sample, settings: Settings, threads: int = 1, extras: Extras = Extras()) -> Result:
    """Sizes in the result are estimated from the sample, until `Model.with_sizes` is given the true ones."""
    guidance = extras.guidance

    # 1. Sample: a stream of documents arrives already drawn.
    sample = documents if isinstance(documents, Sample) else Sample.draw_from(documents, settings.sample, threads)
    sample = sample.completed(guidance.named if guidance else None)

    # 2. Clean and encode.
    sample, encoder, features = _encode(sample, settings, extras, threads)
    named = _named_places(sample, guidance)

    # 3. Cluster, on one or more levels, and learn the rule for other documents.
    constraints = guidance.on_rows(features.row_of[named], len(features.rows)) if guidance else None
    grouping = group_rows(features, settings, constraints, threads)
    clustering, rule = grouping.clustering, grouping.rule(features)

    # 4. Describe the clusters as topics.
    with stage("describing"):
        named_labels = grouping.labels(features, clustering.outcome)[named]
        names = known_names(guidance.constraints, guidance.class_names, named_labels) if guidance else {}
        describer = Describer(sample, features, grouping, encoder.spellings, extras.identify)
        tree, bins = describer.topics(0, names, threads)
        model = Model(
            settings=settings,
            encoder=encoder,
            rule=rule,
            bins=bins,
            tree=tree,
            novelty=Novelty.fit(rule, features),
            structure=clustering.structure,
            choice=clustering.choice,
            diagnostics=clustering.diagnostics(),
            model_id=digest(rule, tree.paths),
            next_id=len(tree.topics),
            text_fields=extras.text_fields,
        )

        # 5. Assign the sample, and set its outliers aside.
        result = _without_outliers(Result.of(model, sample, features, threads), named, threads)
    return replace(result, violations=guidance.violations(named_labels) if guidance else [])


def digest(rule: Rule, paths: Ints) -> str:
    """An id for a fit: the same for the same documents in the same topics."""
    return hashlib.sha256(rule.keys.tobytes() + paths[rule.labels].astype("<i4").tobytes()).hexdigest()[:16]


def _named_places(sample: Sample, guidance: Guidance | None) -> Ints:
    return np.empty(0, np.intp) if guidance is None else guidance.places_in(sample)


def _encode(sample: Sample, settings: Settings, extras: Extras, threads: int) -> tuple[Sample, Encoder, Features]:
    """A text that is in the sample only for being frequent leaves it again, unless it needs a cluster of its own."""
    if extras.earlier is not None:
        return extras.earlier.sample, extras.earlier.model.encoder, extras.earlier.features
    documents, weights, named = sample.documents, sample.weights(), _named_places(sample, extras.guidance)
    encoder: Encoder
    if isinstance(documents.content, list):
        vectors = None if extras.embeddings is None else extras.embeddings[sample.rows]
        encoder, features = TextEncoder.fit(documents, weights, settings.text_options(), named, vectors, threads)
    else:
        encoder = MatrixEncoder.fit(documents.content, extras.terms, extras.is_photos)
        features = encoder.encode(documents.content).merged(weights)
    if not features.usable.any():
        raise InputError(
            f"None of the {sample.n_rows:,} documents has a usable term: all are blank or non-answers, or hold only "
            "punctuation, numbers, single letters or stop words. Check that the right column was read."
        )
    needless = (
        ~sample.is_drawn() & features.usable & ~np.isin(features.per_document(features.leaders), features.standalone)
    )
    needless[named] = False
    if needless.any():
        return _encode(sample.take(np.flatnonzero(~needless)), settings, extras, threads)
    return sample, encoder, features


def _without_outliers(result: Result, named: Ints, threads: int) -> Result:
    """Fix how badly a document must fit to be an outlier. Those that guided the fit never are."""
    model, sample, assignment = result.model, result.sample, result.assignment
    named = np.unique(named[assignment.bin[named] >= 0])
    model = replace(model, named_keys=sample.keys[named], named_bins=assignment.bin[named])
    if not model.settings.outliers:
        return replace(result, model=model)
    weights, free = sample.weights(), np.setdiff1d(np.flatnonzero(assignment.bin >= 0), named)
    worst_first = free[np.argsort(-assignment.misfit[free], kind="stable")]
    count = np.searchsorted(
        weights[worst_first].cumsum(), model.settings.outliers * weights[assignment.bin >= 0].sum() + 0.5
    )
    # Halfway between two documents, so that rounding on another machine moves neither.
    around = assignment.misfit[worst_first[max(count - 1, 0) : count + 1]]
    threshold = float(around.mean() if count else assignment.misfit[assignment.bin >= 0].max() + 1e-6)
    return Result.of(replace(model, outlier_misfit=threshold), sample, result.features, threads)


def _assign(
    model: Model, sampled: Keys, answers: Assignment, content: Content, keys: Keys, vectors: Floats | None
) -> Assignment:
    places, is_sampled = find_keys(sampled, keys)
    assignment = answers.take(places)
    if len(rest := np.flatnonzero(~is_sampled)):
        others = Documents(content).take(rest).content
        assignment.put(rest, model.assign(others, None if vectors is None else vectors[rest]))
    return assignment
