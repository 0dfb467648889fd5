"""Whole runs, from files to result files: one dump, many dumps, photos, predictions and comparisons."""
