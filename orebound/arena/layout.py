"""What stands where when one episode starts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.game import creatures, things

EXTENT = 40  # the most that x and z may be from 0: every such chunk is loaded at once
TOP = 250
FULL_FOOD = 20

# Malmo knows these only as variants of another block.
_UNNAMED = ("granite", "diorite", "andesite", "flowing_water", "flowing_lava")
_NAMED = {name: thing for name, thing in things.BY_NAME.items() if name not in _UNNAMED}
BLOCKS = {
    name: thing
    for name, thing in _NAMED.items()
    if thing == things.AIR or things.SHAPE[thing] != things.NOTHING
}
ITEMS = {name: thing for name, thing in _NAMED.items() if things.HARDNESS[thing] >= 0 and thing}
MOBS = {name: kind for name, kind in creatures.BY_NAME.items() if creatures.IS_MOB[kind]}


class Layout(NamedTuple):
    boxes: NDArray[np.int64]  # rows of (block, x0, y0, z0, x1, y1, z1), filled in order
    position: tuple[float, float, float]
    yaw: float = 0.0
    pitch: float = 0.0
    summoned: Sequence[tuple[int, float, float, float]] = ()  # mobs: kind, x, y, z
    items: Sequence[tuple[int, int, int, int]] = ()  # a thing, and the cell that it lies in
    food: int = FULL_FOOD


def boxes(rows: Iterable[tuple[str, int, int, int, int, int, int]]) -> NDArray[np.int64]:
    """A layout's boxes, from block names and inclusive corners."""
    numbered = [(BLOCKS[name], *corners) for name, *corners in rows]
    return np.array(numbered, np.int64).reshape(-1, 7)
