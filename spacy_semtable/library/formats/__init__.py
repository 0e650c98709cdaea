"""A reader for each type of file."""
