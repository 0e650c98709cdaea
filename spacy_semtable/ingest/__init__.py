"""Turns users' files into passages."""
