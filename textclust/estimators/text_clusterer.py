"""Texts in, named clusters out."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags

from textclust.arrays import Ints
from textclust.corpus import Documents, ReadOptions, as_texts
from textclust.errors import InputError
from textclust.estimators import frames
from textclust.estimators.figures import draw
from textclust.estimators.fitted_topics import FittedTopics
from textclust.estimators.frames import Columns
from textclust.estimators.parameters import RandomState, WordList, read_analyzer, read_seed
from textclust.features.embeddings import as_vectors
from textclust.features.tokenizers import TokenizerFunction
from textclust.jobs.folder import model_file
from textclust.jobs.summary import topic_entry, topic_table
from textclust.model import Assignment, Guidance, Sample, Settings, read_model
from textclust.model.guidance import Known, Links
from textclust.model.settings import DEFAULT_SAMPLE, ClusterCounts
from textclust.parallel import count_threads
from textclust.pipeline import Extras, fit
from textclust.topics.breakdown import Breakdown, break_down, breakdown_table
from textclust.topics.counts import Counts


class TextClusterer(FittedTopics, ClusterMixin, BaseEstimator):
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
        per text, such as its site, whose telltale words are muted. For a data frame `ignore` and `text_field` name
        columns, and `where` maps a column to the value that a row must have.
        """
        options = ReadOptions(text_fields=frames.names_of(text_field), where=frames.conditions(where), unit=self.unit)
        documents, text_fields = frames.read_documents(texts, options, ignore=ignore)
        settings, unused = self._settings(tuple(documents.columns)).in_effect()
        if not len(documents):
            raise InputError("There are no texts to cluster.")
        vectors = as_vectors(self.embed, len(documents)) if self.embed is not None and settings.embed is None else None
        guidance = Guidance.of(documents, known, must_link, cannot_link)
        extras = Extras(guidance=guidance, embeddings=vectors, text_fields=text_fields, identify=Sample.position_at)
        result = fit(documents, settings, count_threads(self.n_jobs), extras)

        self._adopt_result(result, documents, vectors)
        self._library, self.ids_, self.cleaning_ = frames.library_of(texts), documents.ids, result.features.cleaning
        self.violations_ = guidance.named_pairs(result.violations, Sample.position_at) if guidance else []
        unused += [f"{len(self.violations_)} constraints could not be honoured; see violations_."] * bool(
            self.violations_
        )
        for notice in unused:
            warnings.warn(notice, stacklevel=2)
        return self

    def predict(self, texts: Any, embeddings: Any = None) -> Ints:
        """The main topic of each text. A fitted text keeps its fitted label."""
        return self.assign(texts, embeddings).cluster

    def assign(self, texts: Any, embeddings: Any = None) -> Assignment:
        """Each text's `cluster`, `levels`, `confidence`, `runner_up`, `novelty` and `reason`.

        A model that was fitted with a matrix of embeddings takes their `embeddings` here, or goes by words alone.
        """
        return self._assign(self._documents(texts), embeddings)

    def assign_frame(self, texts: Any, embeddings: Any = None) -> Any:
        """The columns of assignments.csv as a data frame. Given one, it returns a copy with those columns added."""
        documents = self._documents(texts)
        table = self._assign(documents, embeddings).table(self._model.tree)
        if frames.is_frame(texts) and self._model.settings.unit == "document":
            return frames.with_columns(texts, table)
        ids = {} if documents.ids is None else {"id": documents.ids}
        return frames.new_frame({**ids, "text": documents.content, **table}, frames.library_of(texts))

    def topic_frame(self) -> Any:
        """The table of clusters.csv: a pandas data frame if the model was fitted on pandas data, else a polars one."""
        return frames.new_frame(topic_table(self._fitted().tree, self._quotes), self._library)

    def breakdown(self, texts: Any, by: Columns, embeddings: Any = None) -> Any:
        """The table of breakdown.csv, as a data frame. `by` names columns of a data frame, or has a value per text."""
        return frames.new_frame(breakdown_table(self._breakdowns(texts, by, embeddings)), frames.library_of(texts))

    def findings(self, texts: Any, by: Columns, embeddings: Any = None) -> list[dict[str, Any]]:
        """For each such column, what summary.json says: the topics that stand out, rise or fall, and the means."""
        return [breakdown.summary() for breakdown in self._breakdowns(texts, by, embeddings)]

    def explain(self, text: str, n_terms: int = 10) -> list[tuple[str, float]]:
        """The terms that put a text in its cluster, each with what it adds to the log odds."""
        return self._fitted().explain(as_texts([text])[0], n_terms)

    def plot(self, kind: Literal["map", "tree", "sizes", "k", "confusion"] = "map", truth: Any = None) -> Any:
        """A figure of the report, as a plotly figure. The confusion table needs the fitted texts' known topics."""
        return draw(kind, self._fitted(), self._shown, getattr(self, "labels_", None), truth)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file with all that prediction needs. Saved to the result folder that it came from, it edits that."""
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

    def _assign(self, documents: Documents, embeddings: Any) -> Assignment:
        vectors = None if embeddings is None else as_vectors(embeddings, len(documents))
        return self._in_slices(self._model.assign, documents, vectors)

    def _breakdowns(self, texts: Any, by: Columns, embeddings: Any) -> list[Breakdown]:
        documents = self._documents(texts, by=by)
        names = {topic.cluster: topic.name for topic in self.clusters_}
        counted = Counts.of(documents.columns, self._assign(documents, embeddings).cluster)
        return break_down(counted, {cluster: cluster for cluster in names}, names)
