"""Readers, downloads and conversion of training data."""
