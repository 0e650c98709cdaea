"""Finds the reader's training data in a local folder, or builds it from its public sources."""

from .manifest import reader_data

__all__ = ["reader_data"]
