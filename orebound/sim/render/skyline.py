"""How high a rising ray must be followed before it is clear of every chunk in its way.

Each frame tabulates that by the ray's bearing and steepness, which spares the sky its many steps.
"""

import math

import numpy as np

from orebound.compiled import compiled, inlined
from orebound.sim.render.framebuffer import Vector
from orebound.sim.render.lanes import (
    Floats,
    absolute,
    floats,
    gather,
    ints,
    maximum,
    where,
)
from orebound.sim.world.cells import slot_of
from orebound.sim.world.state import World
from orebound.sim.world.storage import VIEW_DISTANCE

SECTORS, STEEPNESSES = 32, 32
# A ray's steepness is rise / (rise + run). These are the slopes at which its classes part.
_PARTS = np.linspace(0, 1 - 1e-6, STEEPNESSES + 1)
_SLOPES = (_PARTS / (1 - _PARTS)).astype(np.float32)
_SECTOR_MARGIN = 0.01  # for rounding


@compiled
def measure_skyline(skyline: np.ndarray, world: World, x: float, y: float, z: float) -> None:
    """Fills `skyline` [sector, steepness] with whole blocks above the eye (x, y, z)."""
    for sector in range(SECTORS):
        for steepness in range(STEEPNESSES):
            skyline[sector, steepness] = 0
    for cz in range(math.floor(z - VIEW_DISTANCE) >> 4, (math.floor(z + VIEW_DISTANCE) >> 4) + 1):
        for cx in range(
            math.floor(x - VIEW_DISTANCE) >> 4, (math.floor(x + VIEW_DISTANCE) >> 4) + 1
        ):
            height = world.land.chunks[slot_of(cx, cz)].top - y
            _add_chunk(skyline, cx * 16 + 8 - x, cz * 16 + 8 - z, np.float32(height))


@inlined
def clear_height(skyline: np.ndarray, ray: Vector, run: Floats) -> Floats:
    """`run` is the length of a ray's level part."""
    along = ray[0] / (absolute(ray[0]) + absolute(ray[2]))
    sector = ints(where(ray[2] > 0, 1 + along, 3 - along) * (SECTORS / 4)) & (SECTORS - 1)
    rise = maximum(ray[1], 0)
    steepness = ints(rise / (rise + run) * (STEEPNESSES - 0.001))
    return floats(gather(skyline, sector * STEEPNESSES + steepness))


@compiled
def _add_chunk(skyline: np.ndarray, x: float, z: float, height: np.float32) -> None:
    """(x, z) is the chunk's middle."""
    near = np.float32(math.sqrt(max(abs(x) - 8, 0) ** 2 + max(abs(z) - 8, 0) ** 2))
    far = np.float32(math.sqrt((abs(x) + 8) ** 2 + (abs(z) + 8) ** 2))
    if height <= 0 or near >= VIEW_DISTANCE - 1:
        return
    first, last = _sectors(x, z) if near > 1 else (0, SECTORS - 1)
    for sector in range(first, last + 1):
        heights = skyline[sector & (SECTORS - 1)]
        for steepness in range(STEEPNESSES):
            leaves_at = np.int32(min(height, far * _SLOPES[steepness + 1]))
            enters = near * _SLOPES[steepness] < height
            heights[steepness] = max(heights[steepness], np.int32(leaves_at + 1 if enters else 0))


@compiled
def _sectors(x: float, z: float) -> tuple[int, int]:
    middle = lowest = highest = _bearing(x, z)
    for corner in range(4):
        bearing = _bearing(x - 8 + 16 * (corner & 1), z - 8 + 8 * (corner & 2))
        bearing += SECTORS * ((bearing < middle - SECTORS / 2) - (bearing > middle + SECTORS / 2))
        lowest, highest = min(lowest, bearing), max(highest, bearing)
    return math.floor(lowest - _SECTOR_MARGIN), math.floor(highest + _SECTOR_MARGIN)


@compiled
def _bearing(x: float, z: float) -> float:
    """Rises from 0 to SECTORS around the compass, as in `clear_height`."""
    along = x / (abs(x) + abs(z))
    return (1 + along if z > 0 else 3 - along) * (SECTORS / 4)
