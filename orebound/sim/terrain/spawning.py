"""The game's choice of where the player starts."""

from collections.abc import Callable
from random import Random

import numpy as np

from orebound.game import things
from orebound.game.constants import SEA_LEVEL
from orebound.sim.terrain.source import Start, Terrain

MAX_STEPS = 1000
STRIDE = 64
OFFSETS = (-10, -6)  # from the spawn to the player, on each axis
_IS_GROUND = things.IS_SOLID & ~things.IS_LEAVES & ~things.IS_LOG
_BARE = np.where(_IS_GROUND, np.arange(len(things.THINGS)), things.AIR)


def start_near(
    terrain: Terrain,
    seed: int,
    random: Random,
    x: int,
    z: int,
    may_be_grass: Callable[[int, int], bool] = lambda x, z: True,
) -> Start:
    """Wanders from (x, z) to grass. The player lands near that, on whatever is there."""
    for _ in range(MAX_STEPS):
        if may_be_grass(x, z) and _is_grass(terrain, seed, x, z):
            break
        x += random.randrange(STRIDE) - random.randrange(STRIDE)
        z += random.randrange(STRIDE) - random.randrange(STRIDE)
    return Start.on_column(x + random.randint(*OFFSETS), z + random.randint(*OFFSETS))


def _is_grass(terrain: Terrain, seed: int, x: int, z: int) -> bool:
    """Whether grass lies under the first air above the sea's level, before anything has grown."""
    blocks, tops, _ = terrain.chunks(seed, np.array([[x >> 4, z >> 4]]))
    column = [*_BARE[blocks[0, SEA_LEVEL + 1 : tops[0], z & 15, x & 15]], things.AIR, things.AIR]
    return bool(column[column.index(things.AIR, 1) - 1] == things.GRASS)
