"""What a fitted `TextClusterer` can tell: the topics of texts, tables of them, and figures."""

from typing import Any, Literal

from textclust.arrays import Ints
from textclust.corpus import Documents, as_texts
from textclust.estimators import frames
from textclust.estimators.figures import draw
from textclust.estimators.fitted_topics import FittedTopics
from textclust.estimators.frames import Columns
from textclust.features.embeddings import as_vectors
from textclust.jobs.summary import topic_table
from textclust.model import Assignment
from textclust.topics.breakdown import Breakdown, break_down, breakdown_table
from textclust.topics.counts import Counts


class TopicQueries(FittedTopics):
    """None of these changes the model."""

    _library: str  # whose data frames the fit was given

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
        """The table of breakdown.csv, as a data frame. `by` names columns of a data frame, or has a value per row.

        Of a data frame, only the rows that match the fit's `where` count.
        """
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

    def _assign(self, documents: Documents, embeddings: Any) -> Assignment:
        vectors = None if embeddings is None else as_vectors(embeddings, len(documents))
        return self._in_slices(self._model.assign, documents, vectors)

    def _breakdowns(self, texts: Any, by: Columns, embeddings: Any) -> list[Breakdown]:
        documents = self._documents(texts, self._where, by=by)
        names = {topic.cluster: topic.name for topic in self.clusters_}
        counted = Counts.of(documents.columns, self._assign(documents, embeddings).cluster)
        return break_down(counted, {cluster: cluster for cluster in names}, names)
