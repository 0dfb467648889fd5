import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_corpora():
    """The folder of public benchmark corpora, which may not be shipped with the project."""
    folder = os.environ.get("TEXTCLUST_CORPORA")
    if not folder:
        pytest.skip("TEXTCLUST_CORPORA is not set")
    return Path(folder).resolve()
