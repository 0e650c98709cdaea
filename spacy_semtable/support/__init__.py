"""Scores sentences from their tables, picks the facts and says why."""
