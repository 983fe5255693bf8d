"""Which chunks the player needs."""

import math

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, kernel
from orebound.sim.world.cells import is_loaded
from orebound.sim.world.state import World
from orebound.sim.world.storage import VIEW_DISTANCE

_CHUNKS_OUT = VIEW_DISTANCE // 16 + 1
MOST_MISSING = (2 * _CHUNKS_OUT + 1) ** 2


@compiled
def _is_missing(world: World, cx: int, cz: int, distance: int) -> bool:
    x, z = world.land.centre_x, world.land.centre_z
    gap_x, gap_z = (
        max(cx * 16 - x - 1, x - cx * 16 - 16, 0),
        max(cz * 16 - z - 1, z - cz * 16 - 16, 0),
    )
    return gap_x**2 + gap_z**2 < distance**2 and not is_loaded(world, cx * 16, cz * 16)


@compiled
def needs_chunks(world: World) -> bool:
    """Whether the player has come within sight of a chunk that is not loaded."""
    x, z = math.floor(world.player.x), math.floor(world.player.z)
    if x == world.land.centre_x and z == world.land.centre_z:
        return False
    world.land.centre_x, world.land.centre_z = x, z
    for cz in range((z >> 4) - _CHUNKS_OUT, (z >> 4) + _CHUNKS_OUT + 1):
        for cx in range((x >> 4) - _CHUNKS_OUT, (x >> 4) + _CHUNKS_OUT + 1):
            if _is_missing(world, cx, cz, VIEW_DISTANCE):
                return True
    return False


@kernel
def list_missing(worlds: np.ndarray, index: int, distance: int, places: NDArray[np.int64]) -> int:
    """Writes the missing chunks within `distance` to `places`, and returns how many there are."""
    world, count = worlds[index], 0
    middle_x, middle_z = world.land.centre_x >> 4, world.land.centre_z >> 4
    for cz in range(middle_z - _CHUNKS_OUT, middle_z + _CHUNKS_OUT + 1):
        for cx in range(middle_x - _CHUNKS_OUT, middle_x + _CHUNKS_OUT + 1):
            if _is_missing(world, cx, cz, distance):
                places[count, 0], places[count, 1] = cx, cz
                count += 1
    return count
