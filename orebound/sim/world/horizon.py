"""Which chunks the player needs."""

import math

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, kernel, signed
from orebound.sim.world.cells import is_loaded, slot_of
from orebound.sim.world.pages import has_room
from orebound.sim.world.state import World
from orebound.sim.world.storage import VIEW_DISTANCE

# A loaded chunk is resident wherever its light could reach what is in view.
LIGHT_DISTANCE = VIEW_DISTANCE + 13
LOOK_AHEAD = 4  # blocks beyond need that a walker's chunks are loaded: batches are cheaper
_CHUNKS_OUT = (LIGHT_DISTANCE + LOOK_AHEAD) // 16 + 1
MOST_MISSING = (2 * _CHUNKS_OUT + 1) ** 2


@compiled
def gap_squared(world: World, cx: int, cz: int) -> int:
    """From the player's column to a chunk."""
    x, z = world.land.centre_x, world.land.centre_z
    gap_x = max(cx * 16 - x - 1, x - cx * 16 - 16, 0)
    return gap_x**2 + max(cz * 16 - z - 1, z - cz * 16 - 16, 0) ** 2


@compiled
def _is_missing(world: World, cx: int, cz: int, loaded: bool, ahead: int) -> bool:
    """Among the chunks that are loaded, or among the others."""
    land, distance = world.land, (LIGHT_DISTANCE if loaded else VIEW_DISTANCE) + ahead
    if is_loaded(world, cx * 16, cz * 16) != loaded:
        return False
    if loaded and land.chunks[slot_of(cx, cz)].resident:
        return False
    return gap_squared(world, cx, cz) < distance**2


@compiled
def _list(world: World, loaded: bool, ahead: int, places: NDArray[np.int64] | None) -> int:
    count, middle_x, middle_z = 0, world.land.centre_x >> 4, world.land.centre_z >> 4
    for cz in range(middle_z - _CHUNKS_OUT, middle_z + _CHUNKS_OUT + 1):
        for cx in range(middle_x - _CHUNKS_OUT, middle_x + _CHUNKS_OUT + 1):
            if _is_missing(world, cx, cz, loaded, ahead):
                if places is not None:
                    places[count, 0], places[count, 1] = cx, cz
                count += 1
    return count


@compiled
def needs_chunks(world: World) -> bool:
    """Whether the player has come within sight of a missing chunk, or the pool has run low."""
    x, z, land = math.floor(world.player.x), math.floor(world.player.z), world.land
    if x != land.centre_x or z != land.centre_z:
        land.centre_x, land.centre_z = x, z
        for loaded in (False, True):
            if _list(world, loaded, signed(0), None):
                return True
    return not has_room(world, 1)


@kernel
def measure_gaps(worlds: np.ndarray, index: int, squares: NDArray[np.int64]) -> None:
    """How far each resident chunk is from the player, squared, by slot."""
    for slot, chunk in enumerate(worlds[index].land.chunks):
        if chunk.resident:
            squares[slot] = gap_squared(worlds[index], chunk.cx, chunk.cz)


@kernel
def list_missing(worlds: np.ndarray, index: int, places: NDArray[np.int64]) -> tuple[int, int]:
    """Writes the new chunks to `places`, then the evicted ones. Gives where each kind ends."""
    world, new, end = worlds[index], 0, 0
    for loaded in (False, True):
        new = end
        if _list(world, loaded, signed(0), None):
            end += _list(world, loaded, signed(LOOK_AHEAD), places[end:])
    return new, end
