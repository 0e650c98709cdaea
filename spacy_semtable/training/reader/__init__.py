"""Trains the default model from random weights."""
