"""Malmo's observations: stats, line of sight, nearby entities, a grid and the inventory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.game import things

FULL_AIR = 300
RAY_LENGTH = 50.0
MISS, BLOCK, MOB, ITEM = range(4)
Cell = tuple[int, int, int]


class Grid(NamedTuple):
    """Inclusive corners (x, y, z), from the cell of the player's feet."""

    low: Cell = (0, 0, 0)
    high: Cell = (0, 0, 0)

    @property
    def shape(self) -> Cell:
        x, y, z = (high - low + 1 for low, high in zip(self.low, self.high))
        return y, z, x

    def part(self, blocks: NDArray[np.uint8], inner: "Grid") -> NDArray[np.uint8]:
        """Of blocks that fill this grid, those in a smaller one."""
        x, y, z = (
            slice(low - origin, high - origin + 1)
            for low, high, origin in zip(inner.low, inner.high, self.low)
        )
        return blocks[y, z, x]


class Stats(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    yaw: float = 0.0
    pitch: float = 0.0
    life: float = 0.0
    food: float = 0.0
    air: float = 0.0
    mob_kills: float = 0.0
    damage_dealt: float = 0.0


class Ray(NamedTuple):
    """The first thing under the crosshair. Water is not seen."""

    hit: float = MISS
    kind: float = 0  # a creature for a mob, else a thing
    distance: float = 0.0
    in_range: float = False
    x: float = 0.0  # where a block is met, or where an entity stands
    y: float = 0.0
    z: float = 0.0


class Body(NamedTuple):
    """A living mob, or a row of `Senses.items`."""

    kind: float  # a creature for a mob, else a thing
    x: float
    y: float
    z: float
    amount: float  # life, or quantity


class Senses(NamedTuple):
    stats: Stats
    ray: Ray
    mobs: list[Body]  # all in the arena: the task file says how many of them the agent is shown
    items: NDArray[np.float64]
    blocks: NDArray[np.uint8]  # the task's grid, as [y, z, x]
    inventory: NDArray[np.int64]  # by thing

    @classmethod
    def blank(cls, grid: Grid) -> "Senses":
        items, inventory = np.zeros((0, len(Body._fields))), np.zeros(len(things.THINGS), np.int64)
        return cls(Stats(), Ray(), [], items, np.zeros(grid.shape, np.uint8), inventory)
