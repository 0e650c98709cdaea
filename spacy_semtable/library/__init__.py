"""Folders of documents: reading their files, indexing them, and `Library`."""
