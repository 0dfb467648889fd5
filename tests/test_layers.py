import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "textclust"
HELPERS = ["errors", "arrays", "compiled", "progress", "parallel", "weighting", "files", "saved"]
ON_ARRAYS = ["scores", "affinity", "ensemble", "methods"]
LAYERS = [
    *HELPERS,
    *ON_ARRAYS,
    "corpus",
    "features",
    "topics",
    "model",
    "pipeline",
    "report",
    "jobs",
    "estimators",
    "cli",
]


def imported_by(layer):
    """The parts of textclust that it imports, at any depth. A name taken from the package itself counts as a part."""
    names = set()
    for path in [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return {name.split(".")[1] for name in names if name.startswith("textclust.")} - {layer}


def test_every_part_has_a_place():
    parts = {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")}
    assert parts - {"__init__", "__main__"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_package_imports_only_from_those_above_it(layer):
    allowed = set(LAYERS[: LAYERS.index(layer)]) - {"estimators"} - ({"files"} if layer in ON_ARRAYS else set())
    assert imported_by(layer) <= allowed
