import importlib
import sys

import numba
import pytest

SOURCES = {
    "kernel_constants": "import numpy as np\nSTEP = 1\nTABLE = np.array([10])\nOTHER = 100\nUNUSED = 0\n",
    "kernel_callee": "from textclust.compiled import kernel\n@kernel\ndef callee():\n    return 1000\n",
    "kernel_caller": """
import kernel_constants
from kernel_callee import callee
from kernel_constants import STEP, TABLE
from textclust.compiled import kernel

@kernel
def total():
    def inner():
        return STEP
    return inner() + TABLE[0] + kernel_constants.OTHER + callee()
""",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import the modules afresh, as a new run would. Gives the kernel's result, and whether it came from disk."""
    for name, source in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def fresh():
        total = importlib.import_module("kernel_caller").total
        result = total(), bool(total.stats.cache_hits)
        for name in SOURCES:
            del sys.modules[name]
        return result

    assert fresh() == (1111, False)
    return fresh


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        ("kernel_constants", "STEP = 1", "STEP = 2", (1112, False)),
        ("kernel_constants", "[10]", "[20]", (1121, False)),
        ("kernel_constants", "OTHER = 100", "OTHER = 200", (1211, False)),
        ("kernel_callee", "1000", "2000", (2111, False)),
        ("kernel_constants", "UNUSED = 0", "UNUSED = 5", (1111, True)),
    ],
)
def test_a_kernel_is_compiled_again_only_when_what_it_uses_has_changed(run, tmp_path, module, old, new, expected):
    (tmp_path / f"{module}.py").write_text(SOURCES[module].replace(old, new))
    assert run() == expected
    assert run() == (expected[0], True)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:500] + bytes(99) + data[599:]]
)
def test_a_damaged_cache_mends_itself(run, tmp_path, damage):
    for path in tmp_path.glob("__pycache__/*.nb?"):
        path.write_bytes(damage(path.read_bytes()))
    assert run() == (1111, False)
    assert run() == (1111, True)
