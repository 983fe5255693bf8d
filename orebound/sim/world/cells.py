"""Reads and writes single blocks. Only `world` and `render` know how a cell is packed."""

from orebound.game import things
from orebound.sim.compiled import compiled
from orebound.sim.world.state import HEIGHT, WINDOW, World


@compiled
def slot_of(cx: int, cz: int) -> int:
    return (cz & (WINDOW - 1)) * WINDOW + (cx & (WINDOW - 1))


@compiled
def cell_of(x: int, y: int, z: int) -> int:
    return y << 8 | (z & 15) << 4 | (x & 15)


@compiled
def is_loaded(world: World, x: int, z: int) -> bool:
    chunk = world.chunks[slot_of(x >> 4, z >> 4)]
    return chunk.loaded and chunk.cx == x >> 4 and chunk.cz == z >> 4


@compiled
def block_at(world: World, x: int, y: int, z: int) -> int:
    """Air above and below the world. The caller keeps to loaded chunks."""
    if not 0 <= y < HEIGHT:
        return things.AIR
    return world.cells[slot_of(x >> 4, z >> 4), cell_of(x, y, z)] & 255


@compiled
def top_at(world: World, x: int, z: int) -> int:
    """A height from which the column's chunk holds only air."""
    return world.chunks[slot_of(x >> 4, z >> 4)].top


@compiled
def set_block(world: World, x: int, y: int, z: int, block: int) -> None:
    """Does nothing outside the loaded world. Light follows at the next `settle_light`."""
    if not (0 <= y < HEIGHT and is_loaded(world, x, z)):
        return
    slot = slot_of(x >> 4, z >> 4)
    world.cells[slot, cell_of(x, y, z)] = block
    world.chunks[slot].top = max(world.chunks[slot].top, y + 1)
    world.chunks[slot].edited = True
