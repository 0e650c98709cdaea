"""Builds the labeller's data from PropBank, and the treebanks that hold its words."""
