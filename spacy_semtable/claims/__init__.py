"""Checking statements against passages: the `semtable_check` pipe, verdicts and differences."""
