"""The index of a Library's passages, and its search."""
