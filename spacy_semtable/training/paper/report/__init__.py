"""Turns finished runs into the report's tables, figures and text."""
