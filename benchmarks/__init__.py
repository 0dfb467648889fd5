"""Benchmarks on public corpora. Run each from the project folder, as in `python -m benchmarks.headline`."""
