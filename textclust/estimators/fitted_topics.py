"""What can be done with the topics of a fitted `TextClusterer`."""

import copy
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from textclust.arrays import Floats, Ints
from textclust.corpus import Documents, ReadOptions
from textclust.errors import InputError
from textclust.estimators.frames import Columns, Conditions, conditions, is_frame, read_documents
from textclust.features.embeddings import as_vectors
from textclust.jobs.shown import Shown
from textclust.jobs.summary import find_quotes
from textclust.jobs.update import update
from textclust.model import Assignment, Model, Sample
from textclust.model.editing import cut, edited, split_topic, undone
from textclust.model.sample import document_keys
from textclust.parallel import CHUNK_CHARACTERS, count_threads, run_all, text_slices
from textclust.pipeline import Extras, Result
from textclust.topics.edits import Edit


class FittedTopics:
    """Each edit returns a copy, and keeps the ids and names of the topics that it does not touch."""

    n_jobs: int | None
    _model: Model
    _bins: Ints | None  # of the fitted texts, which a loaded model does not know
    _bins_before_splits: tuple[Ints | None, ...] = ()
    _where: Conditions = ()  # which rows of a data frame were fitted

    def rename(self, names: Mapping[int, str]) -> Self:
        """A copy in which these topics have new names."""
        return self._edited(*(Edit("rename", id=cluster, name=str(name)) for cluster, name in names.items()))

    def merge(self, clusters: Iterable[int]) -> Self:
        """A copy in which these topics are one, with the first id."""
        ids = list(dict.fromkeys(clusters))
        if len(ids) == 1:
            self._fitted().tree[ids[0]]  # nothing to merge, but it must exist
        return self._edited(*[Edit("merge", ids=ids)] * (len(ids) > 1))

    def cut(self, n_clusters: int) -> Self:
        """A copy with fewer main topics, merged along `tree_`. Each group keeps its lowest id."""
        return self._changed(cut(self._fitted(), n_clusters))

    def drop(self, clusters: int | Iterable[int]) -> Self:
        """A copy in which the texts of these topics, and of all below them, go to cluster -1."""
        ids = clusters if isinstance(clusters, Iterable) else [clusters]
        return self._edited(*(Edit("drop", id=cluster) for cluster in ids))

    def with_level(self, level: int) -> Self:
        """A copy in which this level is the main one. Level 1 is the coarsest."""
        return self._edited(Edit("level", level=level))

    def split(self, cluster: int, n_parts: int, texts: Any, embeddings: Any = None) -> Self:
        """A copy with new topics in the place of this one. Give the fitted texts again: a model holds none."""
        model, threads = self._fitted(), count_threads(self.n_jobs)
        documents = self._documents(texts, self._where)
        if self._bins is not None and len(documents) != len(self._bins):
            raise InputError(f"A split needs the {len(self._bins):,} fitted texts again, and got {len(documents):,}.")
        sample = Sample.draw_from(documents, model.settings.sample, threads).completed()
        vectors = None if embeddings is None else as_vectors(embeddings, len(documents))
        sampled = None if vectors is None else vectors[sample.rows]
        model = split_topic(
            model, Edit("split", id=cluster, into=n_parts), sample, threads, Sample.position_at, sampled
        )
        features = model.encoder.encode(sample.documents.content, sampled).merged(sample.weights())
        changed = copy.copy(self)
        changed._adopt_result(Result.of(model, sample, features, threads), documents, vectors)
        changed._bins_before_splits = (*self._bins_before_splits, self._bins)
        return changed

    def update(self, texts: Any, embeddings: Any = None, *, where: Mapping[str, Any] | None = None) -> Self:
        """A copy that has learned these new texts, and the new topics among them. Its `labels_` are theirs.

        Of a data frame it reads the rows that match `where`, which is by default that of the fit.
        """
        matching = conditions(where) if where is not None else self._where
        model, documents = self._fitted(), self._documents(texts, matching)
        if not len(documents):
            raise InputError("There are no texts to add.")
        vectors = None if embeddings is None else as_vectors(embeddings, len(documents))
        extras = Extras(embeddings=vectors, identify=Sample.position_at)
        result = update(model, documents, count_threads(self.n_jobs), extras)
        changed = copy.copy(self)
        changed._adopt_result(result, documents, vectors)
        vars(changed).update(ids_=documents.ids, cleaning_=result.features.cleaning, violations_=[], _where=matching)
        return changed

    def undo(self) -> Self:
        """A copy without the last edit."""
        model, changed = undone(self._fitted()), copy.copy(self)
        if len(model.splits) < len(self._model.splits):
            changed._bins, changed._bins_before_splits = (
                (None, *self._bins_before_splits)[-1],
                self._bins_before_splits[:-1],
            )
        return changed._changed(model)

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self._model

    def _documents(self, texts: Any, where: Conditions = (), **wanted: Columns) -> Documents:
        """Texts or a data frame, read as the fitted ones were."""
        model = self._fitted()
        where = () if where == self._where and not is_frame(texts) else where  # plain texts were chosen already
        options = ReadOptions(fitted_fields=model.text_fields, unit=model.settings.unit, where=where)
        return read_documents(texts, options, **wanted)[0]

    def _edited(self, *edits: Edit) -> Self:
        model = self._fitted()
        for edit in edits:
            model = edited(model, edit)
        return self._changed(model)

    def _changed(self, model: Model) -> Self:
        changed, before, after = copy.copy(self), self._model.tree, model.tree
        changed._adopt(model)
        if before.main_level != after.main_level or not np.array_equal(before.paths, after.paths):
            for outdated in ("labels_", "level_labels_", "confidence_", "runner_up_", "reasons_", "violations_"):
                changed.__dict__.pop(outdated, None)
            if self._bins is not None:
                changed.level_labels_ = after.paths[self._bins]
                changed.labels_ = changed.level_labels_[:, after.main_level - 1]
        return changed

    def _adopt(self, model: Model) -> None:
        tree = model.tree
        self._model, self.clusters_, self.n_clusters_ = model, tree.main, len(tree.main)
        self.levels_, self.main_level_ = [tree.level(level + 1) for level in range(tree.n_levels)], tree.main_level
        self.k_choice_, self.diagnostics_, self.tree_ = model.choice, model.diagnostics, tree.linkage(model.bins)
        self.structure_, self.language_ = model.structure, model.language

    def _adopt_result(self, result: Result, documents: Documents, vectors: Floats | None) -> None:
        """Take over a model, and assign the documents that its sample was drawn from."""
        assign = result.assigner()
        assignment = self._in_slices(lambda texts, part: assign(texts, document_keys(texts), part), documents, vectors)
        self.labels_, self.level_labels_, self._bins = assignment.cluster, assignment.levels, assignment.bin
        self.confidence_, self.runner_up_, self.reasons_ = (
            assignment.confidence,
            assignment.runner_up,
            assignment.reason,
        )
        self._shown: Shown | None = Shown.of_sample(result)
        self._quotes = find_quotes(result.model, result.sample.documents, result.sample.keys)
        sizes = np.bincount(assignment.bin[assignment.bin >= 0], minlength=len(result.model.bins))
        self._adopt(result.model.with_sizes(sizes))

    def _in_slices(
        self, assign: Callable[[list[str], Floats | None], Assignment], documents: Documents, vectors: Floats | None
    ) -> Assignment:
        texts = documents.content
        slices = text_slices(texts, 4 * CHUNK_CHARACTERS)
        threads = count_threads(self.n_jobs) if len(slices) > 1 else 1
        parts = run_all(lambda rows: assign(texts[rows], None if vectors is None else vectors[rows]), slices, threads)
        return Assignment.concatenate(parts)
