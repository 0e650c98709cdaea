"""Labelled claims: their files, generated ones, and the mix that the shipped weights learn from."""
