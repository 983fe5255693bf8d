"""The map as a player remembers it, built from percepts alone."""

import numpy as np
from numpy.typing import NDArray

from orebound.golem.grid import TileGrid
from orebound.golem.rules import FATAL, MARKS, STENCH, Percepts


class RememberedMap:
    def __init__(self, grid: TileGrid) -> None:
        self.grid = grid
        self.marks = bytearray(len(grid.tiles))
        self.visited: set[int] = set()  # stood on, and survived

    def note(self, percepts: Percepts) -> None:
        self.percepts = percepts  # the latest
        tile = percepts.tile
        self.marks[tile] = self.marks[tile] & ~STENCH | percepts.marks  # a stench can lift
        self.marks[percepts.swung_at] |= percepts.swing_marks
        if not percepts.marks & FATAL:
            self.visited.add(tile)

    def planes(self) -> NDArray[np.uint8]:
        """0 or 1 for each of the MARKS, as [row, column, mark]."""
        marks = np.frombuffer(self.marks, np.uint8).reshape(*self.grid.shape, 1)
        return np.unpackbits(marks, axis=-1, count=len(MARKS), bitorder="little")
