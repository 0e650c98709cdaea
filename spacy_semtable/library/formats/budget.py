"""Counts what a file expands to, so that a small file cannot fill the memory."""

from ...text import limits


class Budget:
    def __init__(self) -> None:
        self.blocks = self.cells = self.characters = 0

    def spend(self, blocks: int = 0, cells: int = 0, characters: int = 0) -> None:
        """To be called before they are made."""
        self.blocks += blocks
        self.cells += cells
        self.characters += characters
        limits.check("it", self.blocks, limits.BLOCKS, "paragraphs and rows or more")
        limits.check("it", self.cells, limits.CELLS, "cells or more")
        limits.check("its text", self.characters, limits.TEXT_BYTES, "characters or more")
