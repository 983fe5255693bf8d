"""The platform's tiles, numbered row by row from the top left, and the ways between them."""

from collections.abc import Container
from functools import cache

MAX_SIDE = 32
# Left, forward, right and back, as changes of row and column. The player always faces right.
DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))


class TileGrid:
    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns = self.shape = rows, columns
        self.tiles = range(rows * columns)
        # For each tile, where each direction leads: None is over the edge.
        self.ways = [[self.offset(tile, *way) for way in DIRECTIONS] for tile in self.tiles]
        self.neighbours = [[each for each in ways if each is not None] for ways in self.ways]

    def place(self, tile: int) -> tuple[int, int]:
        """Its row and column."""
        return divmod(tile, self.columns)

    def offset(self, tile: int, down: int, right: int) -> int | None:
        row, column = self.place(tile)
        inside = 0 <= row + down < self.rows and 0 <= column + right < self.columns
        return tile + down * self.columns + right if inside else None

    def distances(self, start: int, floor: Container[int]) -> dict[int, int]:
        """Moves to each tile that can be entered by way of `floor`, nearest first."""
        distances, queue = {start: 0}, [start]
        for tile in queue:
            for neighbour in self.neighbours[tile]:
                if neighbour not in distances:
                    distances[neighbour] = distances[tile] + 1
                    if neighbour in floor:
                        queue.append(neighbour)
        return distances


@cache
def grid_of(rows: int, columns: int) -> TileGrid:
    return TileGrid(rows, columns)
