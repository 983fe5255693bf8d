"""The original's view of the remembered map: a 3x3 window, and bonuses for exploring."""

from functools import cache

from orebound.golem.grid import TileGrid
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import BREEZE, FELL, GLITTER, KILLED, MAULED, SEEN, STENCH, SWING, SWUNG

KNOWN_PIT = -10_000
_LETTERS = {"B": BREEZE, "F": FELL, "G": GLITTER, "K": KILLED, "M": MAULED, "S": STENCH}
_TOKENS = [
    "".join(letter for letter, mark in _LETTERS.items() if marks & mark)
    or ("C" if marks & SEEN else "U")
    for marks in range(256)
]


def state_key(remembered: RememberedMap) -> str:
    """Nine tokens: the front row first, each row from the player's left."""
    marks, window = remembered.marks, _window(remembered.grid, remembered.percepts.tile)
    return " ".join(["W" if tile is None else _TOKENS[marks[tile]] for tile in window])


def with_bonuses(values: dict[int, float], remembered: RememberedMap) -> dict[int, float]:
    """The values of the allowed actions, leaning toward the unknown as the original's code does."""
    marks, percepts, grid = remembered.marks, remembered.percepts, remembered.grid
    unknown = [tile for tile, mark in enumerate(marks) if not mark & ~SWUNG]
    scores = {}
    for action, value in values.items():
        target = grid.ways[percepts.tile][action % SWING]
        assert target is not None
        if action >= SWING:
            bonus = 150.0 * (target in unknown) if percepts.marks & STENCH else -500
        else:
            distance = sum(map(_distances(grid, target).__getitem__, unknown))
            bonus = 10_000 / ((len(unknown) + 1) * (distance + 1))
            if target in unknown:
                bonus += 2 if percepts.marks & (STENCH | BREEZE) else 2 + 100 / (len(unknown) + 1)
        scores[action] = KNOWN_PIT if action < SWING and marks[target] & FELL else value + bonus
    return scores


@cache
def _window(grid: TileGrid, tile: int) -> list[int | None]:
    return [grid.offset(tile, down, right) for right in (1, 0, -1) for down in (-1, 0, 1)]


@cache
def _distances(grid: TileGrid, tile: int) -> dict[int, int]:
    return grid.distances(tile, grid.tiles)
