"""Rebuilds the shipped models from the corpora."""
