"""Texts in, named clusters out."""

import copy
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from textclust.arrays import Floats, Ints
from textclust.corpus import as_texts
from textclust.errors import InputError
from textclust.estimators.figures import draw
from textclust.estimators.guidance import Known, Links, read_guidance
from textclust.estimators.parameters import RandomState, WordList, read_analyzer, read_seed
from textclust.features.embeddings import as_vectors, with_full_path
from textclust.features.tokenizers import TokenizerFunction
from textclust.files import staged_file
from textclust.jobs.folder import model_file
from textclust.jobs.summary import Shown
from textclust.model import (
    Assigner,
    Assignment,
    Guidance,
    Model,
    Sample,
    Settings,
    fit_model,
    prepare,
    read_model,
    write_model,
)
from textclust.model.fitting import find_violations
from textclust.model.settings import DEFAULT_SAMPLE
from textclust.parallel import CHUNK_CHARACTERS, count_threads, run_all, text_slices


class TextClusterer(ClusterMixin, BaseEstimator):
    """Cluster English, Chinese or mixed texts. It gives what `textclust cluster` gives.

    Parameters
    ----------
    n_clusters : int or "auto"
    method : "apcesa", "apcesa-paper", "selective", "ap", "fast-ap", "ap-kmeans" or "kmeans"
    n_members, select, random_state, n_jobs
        As for `APCESA`.
    tokenizer : "rjieba", "jieba", "nltk", or a function from a text to its words
    language : the Snowball stemmer's language, or "none"
    stop_words, user_dict : a file, or a list of its lines
    embed : a sentence-transformers name or folder, an object with `encode`, or a matrix with a row per text
    sample : int
        Fit on at most this many distinct texts, and assign the rest.

    Attributes
    ----------
    labels_, confidence_, runner_up_ : ndarray
        For each fitted text. A text with no usable term has the label -1. A loaded model does not have these.
    clusters_ : list of Cluster
        Each with its name, size, keywords, exemplar and typical texts (as positions), cohesion and agreement.
    n_clusters_, k_choice_, diagnostics_, violations_
        As for `APCESA`.
    """

    def __init__(
        self,
        n_clusters: int | Literal["auto"] = "auto",
        *,
        method: str = "apcesa",
        n_members: int | None = None,
        select: bool = False,
        tokenizer: str | TokenizerFunction = "rjieba",
        language: str = "english",
        stop_words: WordList = None,
        user_dict: WordList = None,
        embed: Any = None,
        sample: int = DEFAULT_SAMPLE,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.n_members = n_members
        self.select = select
        self.tokenizer = tokenizer
        self.language = language
        self.stop_words = stop_words
        self.user_dict = user_dict
        self.embed = embed
        self.sample = sample
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def fit(
        self, texts: Any, y: object = None, *, known: Known = None, must_link: Links = None, cannot_link: Links = None
    ) -> Self:
        """Cluster a list, iterator or column of texts. `y` is ignored.

        `known` has a label per text (None where unknown). The links are pairs of positions.
        """
        is_matrix = not (self.embed is None or isinstance(self.embed, PathLike) or hasattr(self.embed, "encode"))
        settings = Settings(
            *(self.n_clusters, self.method, self.n_members, self.select, read_seed(self.random_state), self.sample),
            read_analyzer(self.tokenizer, self.language, self.stop_words, self.user_dict),
            None if is_matrix else with_full_path(self.embed),
        )
        texts, threads = as_texts(texts), count_threads(self.n_jobs)
        if not texts:
            raise InputError("There are no texts to cluster.")
        vectors = as_vectors(self.embed, len(texts)) if is_matrix else None
        constraints, names = read_guidance(len(texts), known, must_link, cannot_link)
        sample = Sample.draw(run_all(lambda rows: Sample.of(texts[rows]), text_slices(texts), threads), self.sample)
        guidance = None if constraints is None else Guidance.among(texts, constraints, names)
        prepared = prepare(sample, settings, threads, guidance, vectors)
        fit = fit_model(prepared, settings, threads, prepared.sample.rows.item)

        assignment = self._assign(fit.assigner, texts, vectors)
        self.labels_, self.confidence_, self.runner_up_ = (
            assignment.cluster,
            assignment.confidence,
            assignment.runner_up,
        )
        self.violations_ = [] if constraints is None else find_violations(constraints, self.labels_)
        self._shown: Shown | None = Shown.of(fit)
        self._adopt(fit.assigner.model.with_sizes(np.bincount(self.labels_[self.labels_ >= 0])))
        if self.violations_:
            warnings.warn(f"{len(self.violations_)} constraints could not be honoured; see violations_.", stacklevel=2)
        return self

    def predict(self, texts: Any, embeddings: Any = None) -> Ints:
        """The cluster of each text. A fitted text keeps its fitted label."""
        return self.assign(texts, embeddings).cluster

    def assign(self, texts: Any, embeddings: Any = None) -> Assignment:
        """Each text's `cluster`, `confidence`, `runner_up` and `novelty`.

        A model that was fitted with a matrix of embeddings takes their `embeddings` here, or goes by words alone.
        """
        check_is_fitted(self)
        texts = as_texts(texts)
        return self._assign(self._model, texts, None if embeddings is None else as_vectors(embeddings, len(texts)))

    def explain(self, text: str, n_terms: int = 10) -> list[tuple[str, float]]:
        """The terms that put a text in its cluster, each with what it adds to the log odds."""
        check_is_fitted(self)
        return self._model.explain(as_texts([text])[0], n_terms)

    def cut(self, n_clusters: int) -> Self:
        """A copy with fewer clusters, merged along the tree."""
        check_is_fitted(self)
        return self._changed(self._model.cut(n_clusters))

    def merge(self, clusters: Iterable[int]) -> Self:
        """A copy in which these clusters are one. Clusters are numbered anew, from the largest."""
        check_is_fitted(self)
        return self._changed(self._model.merged(clusters))

    def rename(self, names: Mapping[int, str]) -> Self:
        """A copy in which these clusters have new names."""
        check_is_fitted(self)
        return self._changed(self._model.renamed(names))

    def plot(self, kind: Literal["map", "tree", "sizes", "k", "confusion"] = "map", truth: Any = None) -> Any:
        """A figure of the report, as a plotly figure. The confusion table needs the fitted texts' known topics."""
        check_is_fitted(self)
        return draw(kind, self._model, self._shown, getattr(self, "labels_", None), truth)

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file with all that prediction needs."""
        check_is_fitted(self)
        with staged_file(model_file(Path(path))) as staging:
            write_model(self._model, staging)

    @classmethod
    def load(cls, path: str | PathLike[str], *, tokenizer: TokenizerFunction | None = None, embed: Any = None) -> Self:
        """Open a model file or a result folder. Pass again a tokenizer function or an embedding object."""
        model = read_model(model_file(Path(path)), tokenizer, with_full_path(embed))
        settings, analyzer = model.settings, model.settings.analyzer
        loaded = cls(
            settings.n_clusters,
            method=settings.method,
            n_members=settings.members,
            select=settings.select,
            tokenizer=analyzer.tokenizer,
            language=analyzer.language,
            stop_words=list(analyzer.stop_words) or None,
            user_dict=list(analyzer.user_words) or None,
            embed=settings.embed,
            sample=settings.sample,
            random_state=settings.seed,
        )
        loaded._shown = None
        loaded._adopt(model)
        return loaded

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        from textclust.report import cluster_table_html

        if not hasattr(self, "clusters_"):
            return str(super()._repr_html_())
        return cluster_table_html([asdict(cluster) for cluster in self.clusters_])

    def _adopt(self, model: Model) -> None:
        self._model, self.clusters_, self.n_clusters_ = model, model.clusters, len(model.clusters)
        self.k_choice_, self.diagnostics_, self.tree_ = model.choice, model.diagnostics, model.tree()

    def _changed(self, model: Model) -> Self:
        changed = copy.copy(self)
        changed._adopt(model)
        if hasattr(self, "labels_") and not np.array_equal(model.groups, self._model.groups):
            renumbered = np.full(self.n_clusters_ + 1, -1, np.int32)
            renumbered[self._model.groups] = model.groups
            changed.labels_ = renumbered[self.labels_]
            for outdated in ("confidence_", "runner_up_", "violations_"):  # `assign` gives the first two anew
                changed.__dict__.pop(outdated, None)
        return changed

    def _assign(self, assigner: Assigner | Model, texts: list[str], vectors: Floats | None) -> Assignment:
        def assign(rows: slice) -> Assignment:
            return assigner.assign(texts[rows], None if vectors is None else vectors[rows])

        slices = text_slices(texts, 4 * CHUNK_CHARACTERS)
        return Assignment.concatenate(run_all(assign, slices, count_threads(self.n_jobs) if len(slices) > 1 else 1))
