from collections import Counter

import pytest

from textclust.corpus import Documents, ReadOptions, open_source


@pytest.fixture
def read():
    """All the documents of a path with all their columns. `counts` is by what was counted."""

    def documents_of(path, **options):
        with open_source([path], ReadOptions(carry=("*",), **options)) as source:
            return Documents.concatenate(list(source.batches()))

    return documents_of


@pytest.fixture
def counted():
    def count(documents, words):
        return sum(Counter({key: number for key, number in documents.counts.items() if words in key[0]}).values())

    return count
