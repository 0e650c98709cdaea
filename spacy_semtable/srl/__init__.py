"""Semantic role labelling."""

from .frames import Frame

__all__ = ["Frame"]
