"""Picks the few passages that are worth a closer look."""
