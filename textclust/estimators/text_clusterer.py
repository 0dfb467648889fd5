"""Texts in, named clusters out."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags

from textclust.corpus import ReadOptions
from textclust.errors import InputError
from textclust.estimators import frames
from textclust.estimators.frames import Columns
from textclust.estimators.parameters import RandomState, WordList, read_analyzer, read_seed
from textclust.estimators.topic_queries import TopicQueries
from textclust.features.embeddings import as_vectors
from textclust.features.tokenizers import TokenizerFunction
from textclust.jobs.folder import model_file
from textclust.jobs.summary import topic_entry
from textclust.model import Guidance, Sample, Settings, read_model
from textclust.model.guidance import Known, Links
from textclust.model.settings import DEFAULT_SAMPLE, ClusterCounts
from textclust.parallel import count_threads
from textclust.pipeline import Extras, fit


class TextClusterer(TopicQueries, ClusterMixin, BaseEstimator):
    """Cluster texts into named topics. It gives what `textclust cluster` gives.

    Parameters
    ----------
    n_clusters : int, a list of them for nested levels, or "auto"
    method : "apcesa", "apcesa-paper", "selective", "ap", "fast-ap", "ap-kmeans" or "kmeans"
    n_members, select, random_state, n_jobs
        As for `APCESA`.
    tokenizer : "rjieba", "jieba", "nltk", or a function from a text to its words
    language : "auto", the name of a language, or "none"
    stop_words, user_dict : a file, or a list of its lines
    embed : a sentence-transformers name or folder, an object with `encode`, or a matrix with a row per text
    sample : int
        Fit on at most this many distinct texts, and assign the rest.
    raw : bool
        Keep boilerplate, quoted replies, handles and non-answers.
    outliers : float
        The share of the worst-fitting texts that go to cluster -1.
    unit : "document", "paragraph" or "sentence"
        With the last two, everything that goes by text goes by passage.

    Attributes
    ----------
    labels_, level_labels_, confidence_, runner_up_, reasons_ : ndarray
        For each fitted text. One with the label -1 has a reason. A loaded model does not have these.
    clusters_, levels_ : list of Topic, and such a list for each level
        Each with its id (`cluster`), name, parent, size, keywords, and typical texts (as positions).
    structure_ : "clear", "weak" or "none"
        Whether the texts group better than chance.
    n_clusters_, k_choice_, diagnostics_, violations_
        As for `APCESA`.

    Examples
    --------
    >>> texts = ["red apple pie", "apple pie recipe", "football match tonight", "late goal in the football match"]
    >>> model = TextClusterer(2).fit(texts)
    >>> bool(model.predict(["an apple pie"])[0] == model.labels_[0])
    True
    """

    def __init__(
        self,
        n_clusters: ClusterCounts = "auto",
        *,
        method: str = "apcesa",
        n_members: int | None = None,
        select: bool = False,
        tokenizer: str | TokenizerFunction = "rjieba",
        language: str = "auto",
        stop_words: WordList = None,
        user_dict: WordList = None,
        embed: Any = None,
        sample: int = DEFAULT_SAMPLE,
        raw: bool = False,
        outliers: float = 0.0,
        unit: str = "document",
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
        self.raw = raw
        self.outliers = outliers
        self.unit = unit
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def fit(
        self,
        texts: Any,
        y: object = None,
        *,
        known: Known = None,
        must_link: Links = None,
        cannot_link: Links = None,
        ignore: Columns = None,
        text_field: str | Sequence[str] | None = None,
        where: Mapping[str, Any] | None = None,
    ) -> Self:
        """Cluster a list, iterator or column of texts, or a pandas or polars data frame. `y` is ignored.

        `known` has a label per text (None where unknown), and the links are pairs of positions. `ignore` has a value
        per text, such as its site, whose telltale words are muted. For a data frame `known`, `ignore` and `text_field`
        may name columns, and `where` maps a column to the value that a row must have.
        """
        options = ReadOptions(text_fields=frames.names_of(text_field), where=frames.conditions(where), unit=self.unit)
        documents, text_fields = frames.read_documents(texts, options, ignore=ignore)
        if frames.is_frame(texts) and frames.is_column_of(texts, known):  # so it follows `where` and `unit`
            known = next(iter(frames.read_documents(texts, options, known=known)[0].columns.values()))
        settings, unused = self._settings(tuple(documents.columns)).in_effect()
        if not len(documents):
            raise InputError("There are no texts to cluster.")
        vectors = as_vectors(self.embed, len(documents)) if self.embed is not None and settings.embed is None else None
        guidance = Guidance.of(documents, known, must_link, cannot_link)
        extras = Extras(guidance=guidance, embeddings=vectors, text_fields=text_fields, identify=Sample.position_at)
        result = fit(documents, settings, count_threads(self.n_jobs), extras)

        self._adopt_result(result, documents, vectors)
        self._library, self.ids_, self.cleaning_ = frames.library_of(texts), documents.ids, result.features.cleaning
        self._where = options.where
        self.violations_ = guidance.named_pairs(result.violations, Sample.position_at) if guidance else []
        unused += [f"{len(self.violations_)} constraints could not be honoured; see violations_."] * bool(
            self.violations_
        )
        for notice in unused:
            warnings.warn(notice, stacklevel=2)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file with all that prediction needs. Saved to its own result folder, it edits that."""
        from textclust.jobs.saving import save_model

        save_model(self._fitted(), Path(path), count_threads(self.n_jobs))

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, tokenizer: TokenizerFunction | None = None, embed: Any = None
    ) -> Self:
        """Open a model file or a result folder. Pass again a tokenizer function or an embedding object."""
        model = read_model(model_file(Path(path)), tokenizer, embed)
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
            embed=settings.embedder,
            sample=settings.sample,
            raw=settings.raw,
            outliers=settings.outliers,
            unit=settings.unit,
            random_state=settings.seed,
        )
        loaded._shown, loaded._bins, loaded._quotes, loaded._library = None, None, {}, "polars"
        loaded._adopt(model)
        return loaded

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        from textclust.report import cluster_table_html

        if not hasattr(self, "clusters_"):
            return str(super()._repr_html_())
        return cluster_table_html([topic_entry(topic) for topic in self.clusters_])

    def _settings(self, ignore: tuple[str, ...]) -> Settings:
        embed = os.fspath(self.embed) if isinstance(self.embed, os.PathLike) else self.embed
        return Settings(
            n_clusters=self.n_clusters,
            method=self.method,
            members=self.n_members,
            select=self.select,
            seed=read_seed(self.random_state),
            sample=self.sample,
            analyzer=read_analyzer(self.tokenizer, self.language, self.stop_words, self.user_dict),
            embed=embed if hasattr(embed, "encode") else None,  # a name has that method too; a matrix is no setting
            raw=self.raw,
            ignore=ignore,
            outliers=self.outliers,
            unit=self.unit,
        )
