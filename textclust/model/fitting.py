"""From a sample to a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textclust.affinity import Constraints
from textclust.affinity.constraints import Violation
from textclust.arrays import Floats, Ints, Keys, find_keys
from textclust.errors import InputError
from textclust.features.tokenized import Tokenized
from textclust.methods import METHODS, Clustering, Task, cluster_rows
from textclust.model.encoders import Encoded, Encoder, Kind, encode_texts
from textclust.model.fitted import Assignment, Cluster, Model
from textclust.model.sample import Content, Sample, document_keys, take
from textclust.model.settings import Settings
from textclust.parallel import run_all
from textclust.progress import notify, stage
from textclust.topics import matrix_keywords, name_clusters, text_keywords
from textclust.topics.profiles import profile_clusters


@dataclass(frozen=True)
class Guidance:
    """What the user knows about some documents. The constraints number them as `documents` lists them."""

    documents: Sample
    constraints: Constraints
    class_names: list[str]

    @classmethod
    def among(cls, texts: list[str], constraints: Constraints, class_names: list[str]) -> "Guidance":
        """From constraints that number all the texts."""
        rows = np.flatnonzero(constraints.groups >= 0)
        local = Constraints.build(
            len(rows),
            must_link=np.searchsorted(rows, constraints.must_link),
            cannot_link=np.searchsorted(rows, constraints.cannot_link),
            known=constraints.known[rows],
            names=[f"text {row}" for row in rows],
        )
        return cls(replace(Sample.of(take(texts, rows)), rows=rows), local, class_names)


@dataclass(frozen=True)
class Prepared:
    """A sample as rows, on which any number of methods and seeds can run."""

    sample: Sample
    encoder: Encoder
    encoded: Encoded
    tokenized: Tokenized | None
    guidance: Guidance | None

    def cluster(self, settings: Settings, threads: int) -> Clustering:
        constraints = None
        if self.guidance is not None:
            rows = np.where(self.encoded.usable, self.encoded.usable.cumsum() - 1, -1)
            constraints = _on_rows(self.guidance, rows[self.guided_places()], len(self.encoded.rows))
        task = Task(
            self.encoded.rows, settings.k, constraints, settings.members, settings.select, settings.seed, threads
        )
        return cluster_rows(task, METHODS[settings.method], count_copies=True)

    def guided_places(self) -> Ints:
        assert self.guidance is not None
        return np.searchsorted(self.sample.keys, self.guidance.documents.keys)

    def labels(self, clustering: Clustering) -> Ints:
        """The cluster of every document of the sample."""
        labels = np.full(len(self.encoded.usable), -1, np.int32)
        labels[self.encoded.usable] = clustering.labels
        return labels


@dataclass(frozen=True)
class Assigner:
    """A model that already has the answers for its sample, and so reads only the other documents."""

    model: Model
    keys: Keys
    answers: Assignment

    def assign(self, documents: Content, vectors: Floats | None = None) -> Assignment:
        places, is_sampled = find_keys(self.keys, document_keys(documents))
        assignment = self.answers.take(places)
        if len(rest := np.flatnonzero(~is_sampled)):
            assignment.put(rest, self.model.assign(take(documents, rest), None if vectors is None else vectors[rest]))
        return assignment


@dataclass(frozen=True)
class Fit:
    prepared: Prepared
    clustering: Clustering
    assigner: Assigner
    featured: Ints  # the exemplars and typical documents, as positions in the sample
    violations: list[dict[str, Any]]
    name_of: Callable[[int], str | int]


def prepare(
    sample: Sample,
    settings: Settings,
    threads: int,
    guidance: Guidance | None = None,
    embeddings: Floats | None = None,
    terms: Sequence[str] | None = None,
    kind: Kind | None = None,
) -> Prepared:
    """Turn the sample, and every document that guidance names, into rows. `embeddings` go by input row."""
    if sample.is_partial:
        notify(f"Fitting on {len(sample.keys):,} of the {sample.n_rows:,} documents; --sample sets its size.")
    protected = np.empty(0, np.intp)
    if guidance is not None:
        sample = Sample.concatenate([sample, guidance.documents], sample.n_rows).distinct()
        protected = np.searchsorted(sample.keys, guidance.documents.keys)
    documents, tokenized = sample.documents, None
    if isinstance(documents, list):
        vectors = None if embeddings is None else embeddings[sample.rows]
        encoder, encoded, tokenized = encode_texts(documents, settings, protected, vectors, threads)
    else:
        if settings.embed is not None:
            raise InputError("--embed needs texts, and the input has none. Leave it out.")
        if not documents.data.any():
            raise InputError("The matrix holds only zeros. Check the export.")
        encoder = Encoder.of_matrix(documents, terms, kind)
        encoded = encoder.encode(documents, settings)
    if not encoded.usable.any():
        raise InputError(
            f"None of the {sample.n_rows:,} documents has a usable term: all are blank, or hold only punctuation, "
            "numbers, single letters or stop words. Check that the right column was read."
        )
    return Prepared(sample, encoder, encoded, tokenized, guidance)


def fit_model(prepared: Prepared, settings: Settings, threads: int, name_of: Callable[[int], str | int]) -> Fit:
    """Cluster and describe. `name_of` gives the id of a position in the sample. Sizes are those within the sample."""
    clustering = prepared.cluster(settings, threads)
    with stage("describing"):
        labels, k, encoded = prepared.labels(clustering), len(clustering.rule.sizes), prepared.encoded
        steps: list[Callable[[], Any]] = [
            lambda: _keywords(prepared, clustering, labels),
            lambda: (profile_clusters(clustering), clustering.diagnostics()),
        ]
        keywords, (profiles, diagnostics) = run_all(lambda step: step(), steps, threads)
        names, violations = _apply_guidance(prepared, labels, name_clusters(keywords))
        places, sizes = np.flatnonzero(encoded.usable)[clustering.first], np.bincount(clustering.labels)
        clusters = [
            Cluster(
                cluster=number,
                name=names[number],
                size=int(sizes[number]),
                keywords=keywords[number],
                exemplar=name_of(places[profiles.exemplars[number]]),
                typical=[name_of(place) for place in places[profiles.typical[number]]],
                cohesion=round(float(profiles.cohesion[number]), 4),
                agreement=None if profiles.agreement is None else round(float(profiles.agreement[number]), 4),
            )
            for number in range(k)
        ]
        model = Model(
            *(settings, prepared.encoder, clustering.rule, clusters, np.arange(k), profiles.similarity),
            *(_usual_fit(clustering, encoded), clustering.choice, diagnostics),
        )
        featured = places[np.concatenate([profiles.exemplars, *profiles.typical])]
        assigner = Assigner(model, prepared.sample.keys, model.assign_encoded(encoded, threads))
    return Fit(prepared, clustering, assigner, featured, violations, name_of)


def find_violations(constraints: Constraints, labels: Ints) -> list[Violation]:
    """The broken pairs. A known document without terms counts once, and not against each other one of its class."""
    placed = np.where(labels >= 0, constraints.known, -1)
    lost = np.flatnonzero(placed != constraints.known).tolist()
    strays: list[Violation] = [(int(np.argmax(placed == constraints.known[row])), row, "must") for row in lost]
    return replace(constraints, known=placed).violations(labels) + strays


def _on_rows(guidance: Guidance, rows: Ints, n_rows: int) -> Constraints:
    constraints, names = guidance.constraints, guidance.class_names
    usable_classes = set(constraints.known[rows >= 0].tolist())
    if lost := [name for number, name in enumerate(names) if number not in usable_classes]:
        raise InputError(f"No document with the known label {lost[0]!r} has a usable term. Label another one.")
    return constraints.merged(rows, n_rows)


def _keywords(prepared: Prepared, clustering: Clustering, labels: Ints) -> list[list[str]]:
    k = len(clustering.rule.sizes)
    if prepared.tokenized is not None:
        return text_keywords(prepared.tokenized, labels, k)
    if clustering.rows.counts is not None:
        return matrix_keywords(clustering.rows.counts, prepared.encoder.spellings, clustering.outcome.labels, k)
    return [[] for _ in range(k)]


def _apply_guidance(prepared: Prepared, labels: Ints, names: list[str]) -> tuple[list[str], list[dict[str, Any]]]:
    """The names, with known labels naming their clusters, and the constraints that could not be honoured."""
    if (guidance := prepared.guidance) is None:
        return names, []
    constraints, labels = guidance.constraints, labels[prepared.guided_places()]
    for known, label in set(zip(constraints.known.tolist(), labels.tolist(), strict=True)):
        if known >= 0 and label >= 0:
            names[label] = guidance.class_names[known]
    name = guidance.documents.name
    return names, [{"a": name(a), "b": name(b), "link": link} for a, b, link in find_violations(constraints, labels)]


def _usual_fit(clustering: Clustering, encoded: Encoded) -> Floats:
    rows = encoded.rows.take(slice(2000))
    fit = clustering.rule.judge(rows)[2] * encoded.known_share[: len(rows)]
    return np.asarray(np.quantile(fit, np.linspace(0, 1, 1000)))
