"""Cluster documents into named topics."""
