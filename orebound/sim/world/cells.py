"""Reads and writes single blocks. Only `world` and `render` know how a cell is packed.

From the lowest bit up, a cell holds the block (7 bits), whether that is a cube (1), how far its
sky light falls short of 15 (4), and its block light (4). So zero is sunlit air.

A cell's address is its place in `world.land.cells`, flattened.
"""

from typing import Any

import numpy as np

from orebound.compiled import compiled
from orebound.game import things
from orebound.sim.world.state import World
from orebound.sim.world.storage import HEIGHT, MAX_DOUBTS, WINDOW

BLOCK_BITS, CUBE_BIT, SHADOW_BITS, GLOW_BITS = 0x7F, 0x80, 0xF00, 0xF000
SHADOW_SHIFT, GLOW_SHIFT = 8, 12
LIGHT_BITS = SHADOW_BITS | GLOW_BITS
FULL_LIGHT = 15
# The bits of an address that hold each coordinate.
X_BITS, Y_BITS, Z_BITS = 0x0F000F, 0x00FF00, 0xF000F0
SLOT_SHIFT, CELL_BITS, LAYER = 16, 0xFFFF, 256

# In compiled code `int` keeps a small unsigned type, whose differences would wrap.
signed: Any = np.int64

assert len(things.THINGS) <= BLOCK_BITS
BARE_CELL = (np.arange(len(things.THINGS)) | things.IS_SOLID * CUBE_BIT).astype(np.uint16)


@compiled
def slot_of(cx: int, cz: int) -> int:
    return (cz & (WINDOW - 1)) * WINDOW + (cx & (WINDOW - 1))


@compiled
def cell_of(x: int, y: int, z: int) -> int:
    return y << 8 | (z & 15) << 4 | (x & 15)


@compiled
def address_of(x: int, y: int, z: int) -> int:
    return slot_of(x >> 4, z >> 4) << SLOT_SHIFT | cell_of(x, y & (HEIGHT - 1), z)


@compiled
def read(world: World, address: int) -> int:
    return signed(world.land.cells[address >> SLOT_SHIFT & 255, address & CELL_BITS])


@compiled
def write(world: World, address: int, cell: int) -> None:
    slot = address >> SLOT_SHIFT & 255
    world.land.cells[slot, address & CELL_BITS] = cell
    world.land.chunks[slot].top = max(world.land.chunks[slot].top, (address & Y_BITS) // LAYER + 1)


@compiled
def cell_at(world: World, x: int, y: int, z: int) -> int:
    """Sunlit air above and below the world. The caller keeps to loaded chunks."""
    return read(world, address_of(x, y, z)) if 0 <= y < HEIGHT else 0


@compiled
def is_loaded(world: World, x: int, z: int) -> bool:
    chunk = world.land.chunks[slot_of(x >> 4, z >> 4)]
    return chunk.loaded and chunk.cx == x >> 4 and chunk.cz == z >> 4


@compiled
def block_at(world: World, x: int, y: int, z: int) -> int:
    """Air above and below the world. The caller keeps to loaded chunks."""
    return cell_at(world, x, y, z) & BLOCK_BITS


@compiled
def top_at(world: World, x: int, z: int) -> int:
    """A height from which the column's chunk holds only air."""
    return world.land.chunks[slot_of(x >> 4, z >> 4)].top


@compiled
def set_block(world: World, x: int, y: int, z: int, block: int) -> None:
    """Does nothing outside the loaded world. Light follows at the next `settle_light`."""
    if not (0 <= y < HEIGHT and is_loaded(world, x, z)):
        return
    address = address_of(x, y, z)
    write(world, address, read(world, address) & LIGHT_BITS | BARE_CELL[block])
    world.land.chunks[address >> SLOT_SHIFT].edited = True
    doubt_light(world, address)


@compiled
def doubt_light(world: World, address: int) -> None:
    """Queues a cell whose light may be wrong or, if the queue is full, its whole chunk."""
    doubts = world.land.doubts
    if doubts.count < MAX_DOUBTS:
        doubts.addresses[(doubts.first + doubts.count) & (MAX_DOUBTS - 1)] = address
        doubts.count += 1
    else:
        doubts.slots[address >> SLOT_SHIFT] = doubts.overflowed = True
        write(world, address, read(world, address))  # raises the chunk's top over the cell
