import json
from pathlib import Path

import pytest

from textclust.features.analyzer import Analyzer
from textclust.features.tokenized import Tokenized


@pytest.fixture(params=["rjieba", "jieba", "nltk"])
def tokenizer(request):
    return request.param


@pytest.fixture(scope="session")
def terms_of():
    """A function from a text, and an analyzer's settings, to the text's terms in order.

    `sample` are texts to adapt the analyzer to.
    """

    def terms_of(text, *settings, sample=None, **named_settings):
        analyzer = Analyzer(*settings, **named_settings)
        tokenized = Tokenized.of([text], analyzer if sample is None else analyzer.adapted_to(sample))
        return [tokenized.terms[term] for term in tokenized.term_ids[tokenized.words.ids] if term]

    return terms_of


@pytest.fixture(scope="session")
def bundled():
    """The texts of the bundled corpora, by language."""
    return {
        path.stem: [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]
        for path in (Path(__file__).parents[2] / "corpora").glob("*.jsonl")
    }
